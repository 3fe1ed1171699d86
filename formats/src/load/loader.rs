//! One load: a given file and all that it refers to.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tercet_core::{Shader, Texture};

use super::Assets;
use super::files::{self, Scope};
use crate::error::Locate;
use crate::limits::Limits;
use crate::{Error, Result, read};

/// Its methods for each kind of file leave the naming of that file, in errors, to `run` and `follow`.
pub struct Loader<'a> {
    pub assets: &'a Assets,
    pub limits: Limits,
    scope: Scope,
    /// The files met so far, whether they were read or shared.
    visited: Mutex<Vec<PathBuf>>,
}

impl<'a> Loader<'a> {
    /// Loads a file that the user gave.
    pub fn run<T>(
        assets: &'a Assets,
        path: &Path,
        load: impl FnOnce(&Self, &Path) -> Result<T>,
    ) -> Result<T> {
        let scope = Scope::new(path, &assets.roots);
        let loader =
            |scope| Self { assets, limits: Limits::default(), scope, visited: vec![path.into()].into() };
        scope.and_then(|scope| load(&loader(scope), path)).in_file(path)
    }

    /// Loads a file that the file `from` refers to.
    pub fn follow<T>(
        &self,
        from: &Path,
        reference: &str,
        load: impl FnOnce(&Self, &Path) -> Result<T>,
    ) -> Result<T> {
        let path = self.scope.resolve(from, reference)?;
        self.visited().push(path.clone());
        load(self, &path).in_file(&path)
    }

    pub fn visited(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.visited.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The files met after the first `count`, sorted, each once.
    pub fn visited_since(&self, count: usize) -> Vec<PathBuf> {
        let mut files = self.visited()[count..].to_vec();
        files.sort_unstable();
        files.dedup();
        files
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        files::read(path, &self.limits)
    }

    pub fn texture(&self, path: &Path) -> Result<Arc<Texture>> {
        self.assets.textures.get(path, || Ok(read::image::read(&self.bytes(path)?, &self.limits)?.into()))
    }

    pub fn shader(&self, path: &Path) -> Result<Arc<Shader>> {
        let check = |source: &str| Shader::new(source).map_err(|error| Error::Engine(error.into()));
        self.assets.shaders.get(path, || check(&read::text(&self.bytes(path)?)?))
    }
}
