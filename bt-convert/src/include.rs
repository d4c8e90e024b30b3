//! Finds the file that an `<include>` names.

use std::path::{Path, PathBuf};

use crate::report::{Message, Result, Severity};
use crate::xml::Element;

/// `folders` are those of `--trees`.
pub(crate) fn path(
    element: &Element,
    folders: &[PathBuf],
    notes: &mut Vec<Message>,
) -> Result<PathBuf> {
    let at = &element.at;
    let written = element
        .attribute("path")
        .ok_or_else(|| at.error("<include> needs a `path`"))?;
    if let Some(package) = element.attribute("ros_pkg") {
        return in_package(&at.file, package, written, folders).ok_or_else(|| {
            at.error(format!(
                "cannot find {written} of the ROS package `{package}`: name its folder with --trees"
            ))
        });
    }
    let beside = at.file.with_file_name("").join(written);
    if beside.is_file() {
        return Ok(beside);
    }
    let in_folders = folders.iter().map(|folder| folder.join(written));
    let mut elsewhere = [PathBuf::from(written)].into_iter().chain(in_folders);
    let path = elsewhere.find(|path| path.is_file()).ok_or_else(|| {
        at.error(format!(
            "the included file {} does not exist, and the working directory and the --trees folders have no {written}",
            beside.display()
        ))
    })?;
    notes.push(at.message(Severity::Note, format!(
        "the include is not beside this file, so {} is taken: BehaviorTree.CPP looks in the working \
         directory only for a tree that is loaded as text",
        path.display()
    )));
    Ok(path)
}

/// Without ROS to ask, this looks where a source checkout would have the package.
fn in_package(from: &Path, package: &str, written: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let from = from.canonicalize().unwrap_or_else(|_| from.to_owned());
    let beside = from
        .ancestors()
        .map(|folder| folder.join(package).join(written));
    let name = Path::new(written).file_name().unwrap_or_default();
    let in_folders = folders
        .iter()
        .flat_map(|folder| [folder.join(written), folder.join(name)]);
    beside.chain(in_folders).find(|path| path.is_file())
}
