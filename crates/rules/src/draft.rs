//! Replacing a file atomically.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A long file goes to the disk in pieces of this size, while the rest is still being computed.
const PIECE: usize = 32 << 20;

/// The new content of a file. Until [`Draft::commit`] succeeds, what was there is left as it was.
pub struct Draft {
    file: File,
    /// The draft, which is deleted if dropped, and the path that it is to take.
    pending: Option<(TempPath, PathBuf)>,
    /// The bytes since the last piece.
    unsynced: usize,
}

impl Draft {
    /// Fails at once if the path cannot be written. Links are followed, and a file keeps its permissions.
    pub fn create(path: &Path) -> io::Result<Draft> {
        let existing = std::fs::metadata(path).ok();
        // A device or a pipe cannot be replaced, and a folder gives its error here.
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(Draft { file: File::create(path)?, pending: None, unsynced: 0 });
        }
        let path = if existing.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
        let folder = path.parent().filter(|folder| folder.is_dir());
        let folder = folder.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "its folder does not exist"))?;
        let (file, draft) =
            tempfile::Builder::new().prefix(".grundy-").make_in(folder, |draft| File::create_new(draft))?.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Draft { file, pending: Some((draft, path)), unsynced: 0 })
    }

    /// Where the draft lies, for a caller that may have to exit without dropping it.
    pub fn path(&self) -> Option<&Path> {
        self.pending.as_ref().map(|(draft, _)| &**draft)
    }

    /// Puts the draft in place. It reaches the disk first, so that a crash leaves the old file or the new one.
    pub fn commit(self) -> io::Result<()> {
        let Some((draft, path)) = self.pending else { return Ok(()) };
        self.file.sync_all()?;
        Ok(draft.persist(path)?)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.pending.is_some() && self.unsynced >= PIECE {
            self.file.sync_data()?;
            self.unsynced = 0;
        }
        self.file.write(bytes).inspect(|written| self.unsynced = self.unsynced.saturating_add(*written))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
