//! One load: a given file and all that it refers to.

use std::path::Path;
use std::sync::Arc;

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
}

impl<'a> Loader<'a> {
    /// Loads a file that the user gave.
    pub fn run<T>(
        assets: &'a Assets,
        path: &Path,
        load: impl FnOnce(&Self, &Path) -> Result<T>,
    ) -> Result<T> {
        let scope = Scope::new(path, &assets.roots);
        scope.and_then(|scope| load(&Self { assets, limits: Limits::default(), scope }, path)).in_file(path)
    }

    /// Loads a file that the file `from` refers to.
    pub fn follow<T>(
        &self,
        from: &Path,
        reference: &str,
        load: impl FnOnce(&Self, &Path) -> Result<T>,
    ) -> Result<T> {
        let path = self.scope.resolve(from, reference)?;
        load(self, &path).in_file(&path)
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
