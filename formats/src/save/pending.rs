//! Files that are written in two steps, so that several can fail or succeed together.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::Locate;
use crate::{Error, Result};

/// Bytes that are on disk beside their destination, and not yet in its place. Dropping it leaves no trace.
///
/// A symbolic link is followed, and a pipe or a device such as `/dev/stdout` is written directly, at the commit.
#[derive(Debug)]
#[must_use = "the file is not in place until it is committed"]
pub struct PendingFile {
    path: PathBuf,
    way: Way,
}

#[derive(Debug)]
enum Way {
    Rename { new: TempPath, to: PathBuf, replaces: bool },
    Direct(File, Vec<u8>),
}

impl PendingFile {
    /// Does all that is likely to fail.
    pub fn new(path: impl AsRef<Path>, bytes: Vec<u8>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self { path: path.into(), way: prepare(path, bytes).map_err(Error::Write).in_file(path)? })
    }

    /// Whether it will take the place of an existing file.
    pub fn replaces(&self) -> bool {
        matches!(self.way, Way::Rename { replaces: true, .. })
    }

    /// Puts the file in its place.
    pub fn commit(self) -> Result<()> {
        let written = match self.way {
            Way::Rename { new, to, .. } => new.persist(to).map_err(|failure| failure.error),
            Way::Direct(mut file, bytes) => file.write_all(&bytes),
        };
        written.map_err(Error::Write).in_file(&self.path)
    }
}

fn prepare(path: &Path, bytes: Vec<u8>) -> io::Result<Way> {
    let Some((folder, to)) = replaceable(path)? else {
        return Ok(Way::Direct(File::options().append(true).open(path)?, bytes));
    };
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    let old = fs::metadata(&to).ok();
    if let Some(old) = &old {
        // Renaming asks only the folder's leave, and would overwrite a protected file.
        File::options().write(true).open(&to)?;
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(&bytes)?;
    Ok(Way::Rename { new: new.into_temp_path(), to, replaces: old.is_some() })
}

/// The folder and the ordinary file, present or not, that a path's links end at.
fn replaceable(path: &Path) -> io::Result<Option<(PathBuf, PathBuf)>> {
    match fs::metadata(path) {
        Ok(found) if !found.is_file() => return Ok(None),
        // A loop of links ends here.
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    let mut file = std::path::absolute(path)?;
    loop {
        let folder = file.parent().unwrap_or(&file).canonicalize()?;
        // These name open descriptors, whose owners would never see a new file.
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return Ok(None);
        }
        match file.read_link() {
            Ok(next) => file = folder.join(next),
            Err(_) => return Ok(Some((folder, file))),
        }
    }
}
