//! Sharing by path.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::{Error, Result};

/// What has been loaded and is still held by someone.
pub struct Cache<T>(Mutex<Entries<T>>);

struct Entries<T> {
    by_path: HashMap<PathBuf, Weak<T>>,
    kept: HashSet<Arc<T>>,
}

impl<T> Cache<T> {
    /// What the file gave before, or else what `load` makes of it. Loads of other files go on meanwhile.
    pub fn get(&self, path: &Path, load: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let key = path.canonicalize().map_err(Error::Read)?;
        if let Some(found) = self.lock().by_path.get(&key).and_then(Weak::upgrade) {
            return Ok(found);
        }
        let loaded = Arc::new(load()?);
        let by_path = &mut self.lock().by_path;
        if by_path.len() == by_path.capacity() {
            by_path.retain(|_, entry| entry.strong_count() > 0);
        }
        let entry = by_path.entry(key).or_default();
        Ok(entry.upgrade().unwrap_or_else(|| {
            *entry = Arc::downgrade(&loaded);
            loaded
        }))
    }

    /// Holds on to a handle that goes where its use cannot be followed.
    pub fn keep(&self, item: Arc<T>) -> T
    where
        T: Clone + Eq + Hash,
    {
        self.lock().kept.insert(item.clone());
        T::clone(&item)
    }

    pub fn clear(&self) {
        *self.lock() = Entries::default();
    }

    fn lock(&self) -> MutexGuard<'_, Entries<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self { by_path: HashMap::new(), kept: HashSet::new() }
    }
}
