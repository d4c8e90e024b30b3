//! Reads files, and replaces them whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process;

use crate::report::{Location, Result};

/// The path without links and dots, also of a file that is yet to be created.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let in_folder = || {
        let folder = Path::new(".").join(path.parent()?).canonicalize().ok()?;
        Some(folder.join(path.file_name()?))
    };
    path.canonicalize()
        .ok()
        .or_else(in_folder)
        .unwrap_or_else(|| path.to_owned())
}

/// `None` if there is no such file. A pipe or a device counts as none.
pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    let bytes = path.is_file().then(|| fs::read(path)).transpose();
    bytes.map_err(|error| Location::of_file(path).error(format!("cannot read the file: {error}")))
}

/// Returns where `to_keep` was put, which is done before the file is touched.
pub(super) fn replace(path: &Path, text: &str, to_keep: Option<&[u8]>) -> Result<Option<PathBuf>> {
    let steps = || -> io::Result<_> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(path, text).map(|()| None);
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let keep = |bytes| {
            let copy = unused_name(path);
            write_whole(&copy, bytes, old.as_ref()).map(|()| copy)
        };
        let kept = to_keep.map(keep).transpose()?;
        write_whole(&resolved(path), text.as_bytes(), old.as_ref())?;
        Ok(kept)
    };
    steps()
        .map_err(|error| Location::of_file(path).error(format!("cannot write the module: {error}")))
}

/// An earlier copy may hold other work, so none is ever replaced.
fn unused_name(path: &Path) -> PathBuf {
    let (mut name, mut number) = (with_suffix(path, ".bak"), 1);
    while name.symlink_metadata().is_ok() {
        number += 1;
        name = with_suffix(path, &format!(".bak{number}"));
    }
    name
}

fn write_whole(path: &Path, bytes: &[u8], old: Option<&fs::Metadata>) -> io::Result<()> {
    let draft = with_suffix(path, &format!(".{}.tmp", process::id()));
    let mut file = File::create_new(&draft)?;
    // Root, as in a container, must not take a user's file. Others may lack the right to give it back.
    #[cfg(unix)]
    if let Some(old) = old {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(&file, Some(old.uid()), Some(old.gid()));
    }
    let outcome = (old.map_or(Ok(()), |old| file.set_permissions(old.permissions())))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all());
    // Windows does not rename a file that is open.
    drop(file);
    let outcome = outcome.and_then(|()| fs::rename(&draft, path));
    outcome.inspect_err(|_| _ = fs::remove_file(&draft))
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
