//! The output folder: one writer at a time, and no change until every new file is safely on disk.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

/// Where new files wait until all of them are written.
const STAGING: &str = ".staging";

/// Why a folder cannot take the output.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Another run holds the lock.
    #[error(
        "another limbsmith is writing to {0}\n  help: wait for it, or pass another folder with -o"
    )]
    Busy(PathBuf),
    /// A file of the user's is in the way.
    #[error(
        "{0} exists, and limbsmith did not write it\n  note: nothing was written\n  help: move it, or pass another folder with -o"
    )]
    Foreign(PathBuf),
    /// The system refused.
    #[error("cannot write {path}: {source}")]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
}

/// An output folder, locked against other runs for as long as this lives.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    handle: File,
    /// The folders that were made for it, innermost first. They go again if they stay empty.
    created: Vec<PathBuf>,
}

fn at<T>(path: &Path, result: io::Result<T>) -> Result<T, Error> {
    result.map_err(|source| Error::Io {
        path: path.into(),
        source,
    })
}

impl Folder {
    /// Creates the folder if need be, and locks it.
    pub fn open(path: &Path) -> Result<Folder, Error> {
        let missing = path.ancestors().take_while(|folder| !folder.exists());
        let created = missing.map(Path::to_path_buf).collect();
        at(path, fs::create_dir_all(path))?;
        let handle = at(path, File::open(path))?;
        match handle.try_lock() {
            Ok(()) => Ok(Folder {
                path: path.into(),
                handle,
                created,
            }),
            Err(TryLockError::WouldBlock) => Err(Error::Busy(path.into())),
            Err(TryLockError::Error(error)) => at(path, Err(error)),
        }
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if one of `files` would replace something that is not in `ours`.
    pub fn check_room(&self, files: &[emit::File], ours: &[String]) -> Result<(), Error> {
        for file in files {
            let path = self.path.join(&file.path);
            let is_same = || fs::read(&path).is_ok_and(|bytes| bytes == file.text.as_bytes());
            let is_ours = || !path.is_dir() && (ours.contains(&file.path) || is_same());
            if path.symlink_metadata().is_ok() && !is_ours() {
                return Err(Error::Foreign(path));
            }
        }
        Ok(())
    }

    /// Puts `files` in the place of `ours`, the files of the last run. Others are left alone.
    pub fn replace(&self, files: &[emit::File], ours: &[String]) -> Result<(), Error> {
        self.check_room(files, ours)?;
        let staging = self.path.join(STAGING);
        let outcome = self.stage_and_move(files, &staging);
        // Leftovers do no harm: the next run overwrites and removes them.
        let _ = fs::remove_dir_all(&staging);
        outcome?;
        let is_stale = |old: &&String| files.iter().all(|file| file.path != **old);
        for old in ours.iter().filter(is_stale) {
            self.remove(Path::new(old))?;
        }
        at(&self.path, self.handle.sync_all())
    }

    fn stage_and_move(&self, files: &[emit::File], staging: &Path) -> Result<(), Error> {
        let staged = |index: usize| staging.join(index.to_string());
        at(staging, fs::create_dir_all(staging))?;
        for (index, file) in files.iter().enumerate() {
            let path = self.path.join(&file.path);
            at(&path, write_durably(&staged(index), file.text.as_bytes()))?;
            at(&path, path.parent().map_or(Ok(()), fs::create_dir_all))?;
        }
        for (index, file) in files.iter().enumerate() {
            let path = self.path.join(&file.path);
            at(&path, fs::rename(staged(index), &path))?;
        }
        Ok(())
    }

    /// Removes a file that a stored list names, and the folders that this empties. The list may
    /// have been edited, so a path that leaves the folder is passed over.
    fn remove(&self, relative: &Path) -> Result<(), Error> {
        let is_plain = relative
            .components()
            .all(|part| matches!(part, Component::Normal(_)));
        let folders = || {
            relative
                .ancestors()
                .skip(1)
                .filter(|folder| *folder != Path::new(""))
        };
        let path = self.path.join(relative);
        if is_plain
            && path.is_file()
            && !folders().any(|folder| self.path.join(folder).is_symlink())
        {
            at(&path, fs::remove_file(&path))?;
            let _ = folders().try_for_each(|folder| fs::remove_dir(self.path.join(folder)));
        }
        Ok(())
    }

    /// Replaces one file, so that a crash leaves either its old or its new contents.
    pub(crate) fn save(&self, relative: &Path, bytes: &[u8]) -> Result<(), Error> {
        let path = self.path.join(relative);
        let pending = path.with_extension("new");
        at(&path, path.parent().map_or(Ok(()), fs::create_dir_all))?;
        let saved = write_durably(&pending, bytes).and_then(|()| fs::rename(&pending, &path));
        if saved.is_err() {
            let _ = fs::remove_file(&pending);
        }
        at(&path, saved)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = self.created.iter().try_for_each(fs::remove_dir);
    }
}

fn write_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(path: &str, text: &str) -> emit::File {
        emit::File {
            path: path.into(),
            text: text.into(),
        }
    }

    #[test]
    fn replaces_only_its_own_files() {
        let root = tempfile::tempdir().unwrap();
        let out = root.path().join("out");
        let folder = Folder::open(&out).unwrap();
        folder
            .replace(&[file("f.c", "old"), file("go/f.go", "old")], &[])
            .unwrap();
        fs::write(out.join("main.c"), "mine").unwrap();
        fs::write(root.path().join("outside"), "mine").unwrap();
        let ours = ["f.c", "go/f.go", "../outside"].map(String::from);

        let refusal = folder.replace(&[file("f.c", "new"), file("main.c", "new")], &ours);
        assert!(matches!(refusal, Err(Error::Foreign(_))));
        assert_eq!(fs::read_to_string(out.join("f.c")).unwrap(), "old");

        folder.replace(&[file("f.c", "new")], &ours).unwrap();
        assert_eq!(fs::read_to_string(out.join("f.c")).unwrap(), "new");
        assert_eq!(fs::read_dir(&out).unwrap().count(), 2);
        assert!(root.path().join("outside").exists());
    }

    #[test]
    fn a_second_run_is_refused_and_an_unused_folder_vanishes() {
        let root = tempfile::tempdir().unwrap();
        let out = root.path().join("a/b");
        let first = Folder::open(&out).unwrap();
        assert!(matches!(Folder::open(&out), Err(Error::Busy(_))));
        assert!(out.exists());
        drop(first);
        assert!(!root.path().join("a").exists());
    }
}
