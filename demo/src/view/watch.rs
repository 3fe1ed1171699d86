//! Notices when files change.
//!
//! It asks by path, so it makes no difference whether an editor writes in place or renames a new file over the
//! old, nor whether the file is on a network drive.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// When a file was made and last written, and its length; `None` while it is missing.
type Stamp = Option<(Option<SystemTime>, Option<SystemTime>, u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|found| (found.created().ok(), found.modified().ok(), found.len()))
}

#[derive(Default)]
pub struct Watch {
    stamps: BTreeMap<PathBuf, Stamp>,
    has_changed: bool,
}

impl Watch {
    /// Watches these files too. Those that it knows keep their stamps, so a change during a load is not missed.
    pub fn add<'a>(&mut self, paths: impl IntoIterator<Item = &'a Path>) {
        for path in paths {
            self.stamps.entry(path.into()).or_insert_with(|| stamp(path));
        }
    }

    /// Watches these files alone.
    pub fn replace(&mut self, paths: &[PathBuf]) {
        self.stamps.retain(|path, _| paths.contains(path));
        self.add(paths.iter().map(PathBuf::as_path));
    }

    /// Whether something changed and has since stayed still for one poll, which lets a save come to its end.
    pub fn poll(&mut self) -> bool {
        let mut is_changing = false;
        for (path, known) in &mut self.stamps {
            let now = stamp(path);
            is_changing |= std::mem::replace(known, now) != now;
        }
        std::mem::replace(&mut self.has_changed, is_changing) && !is_changing
    }
}
