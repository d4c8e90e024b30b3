//! Finds the ROS 2 that the environment has set up, and refuses a release that is not known.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::{env, fs};

use crate::Error;

/// The versions of `rcl` in Jazzy and Kilted. `rcl/layouts.rs` is tested against each.
const KNOWN_VERSIONS: [&str; 2] = ["9.2.", "10.1."];

/// The file of `rcl` under the first of `prefixes`, which is `AMENT_PREFIX_PATH`, that has one.
pub(crate) fn find_rcl(prefixes: Option<&OsStr>) -> Result<PathBuf, Error> {
    let prefixes = prefixes.ok_or_else(|| Error::NoRos("`AMENT_PREFIX_PATH` is not set".into()))?;
    let (manifest, prefix) = env::split_paths(prefixes)
        .find_map(|prefix| {
            Some((
                fs::read_to_string(prefix.join("share/rcl/package.xml")).ok()?,
                prefix,
            ))
        })
        .ok_or_else(|| Error::NoRos("the package `rcl` is not on `AMENT_PREFIX_PATH`".into()))?;
    let version = version_in(&manifest).unwrap_or("of no stated version");
    if !KNOWN_VERSIONS
        .iter()
        .any(|known| version.starts_with(known))
    {
        return Err(Error::UnknownRelease(version.into()));
    }
    if !cfg!(all(
        target_os = "linux",
        target_pointer_width = "64",
        target_endian = "little"
    )) {
        return Err(Error::NoRos(
            "only 64-bit, little-endian Linux is supported".into(),
        ));
    }
    Ok(prefix.join("lib/librcl.so"))
}

fn version_in(manifest: &str) -> Option<&str> {
    Some(
        manifest
            .split_once("<version>")?
            .1
            .split_once('<')?
            .0
            .trim(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_known_release_is_loaded() {
        let prefix = env::temp_dir().join(format!("bt-ros2-{}", uuid::Uuid::new_v4()));
        let path = env::join_paths([&prefix.join("overlay"), &prefix]).unwrap();
        let no_ros = |path| {
            find_rcl(path)
                .unwrap_err()
                .to_string()
                .contains("source its `setup.bash`")
        };
        assert!(no_ros(None) && no_ros(Some(&path)));

        fs::create_dir_all(prefix.join("share/rcl")).unwrap();
        let find = |version: &str| {
            let manifest =
                format!("<?xml version=\"1.0\"?><package><version>{version}</version></package>");
            fs::write(prefix.join("share/rcl/package.xml"), manifest).unwrap();
            find_rcl(Some(&path))
        };
        for version in ["5.3.9", "10.2.0", "10.10.1"] {
            assert_eq!(find(version), Err(Error::UnknownRelease(version.into())));
        }
        if cfg!(target_os = "linux") {
            assert_eq!(find("9.2.7"), Ok(prefix.join("lib/librcl.so")));
        }
        fs::remove_dir_all(prefix).unwrap();
    }
}
