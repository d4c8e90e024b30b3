//! The library's one entry point.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::cargo;
use crate::emit::Layout;
use crate::output::{self, Include, Target};
use crate::report::{Location, Report, Result, Severity};
use crate::stubs::ExtraInput;
use crate::translate::{Input, translate};

/// The settings of a conversion. [`build`](Self::build), [`write`](Self::write),
/// [`check`](Self::check) or [`print`](Self::print) carries it out.
///
/// With the feature `cli`, `write` and `print` format the Rust as `bt-fmt --rustfmt` does.
#[derive(Clone, Debug)]
#[must_use]
pub struct Converter {
    input: Input,
    nodes: Option<PathBuf>,
    least_shown: Severity,
}

impl Converter {
    /// Converts this XML file, with those that it includes.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self {
            input: Input {
                file: file.into(),
                ..Input::default()
            },
            nodes: None,
            least_shown: Severity::Note,
        }
    }

    /// Adds a folder with palettes, or with subtrees that the file does not include. The first
    /// folder that defines an ID wins.
    pub fn trees(mut self, folder: impl Into<PathBuf>) -> Self {
        self.input.folders.push(folder.into());
        self
    }

    /// Converts this tree, and not the file's main one.
    pub fn main(mut self, id: impl Into<String>) -> Self {
        self.input.main = Some(id.into());
        self
    }

    /// Lets a custom node read a key that the XML does not connect to it. The key becomes one more
    /// input among the node's ports.
    pub fn reads(mut self, node: impl Into<String>, key: impl Into<String>) -> Self {
        let (node, key) = (node.into(), key.into());
        self.input.extra_inputs.push(ExtraInput { node, key });
        self
    }

    /// Has the trees wait until this action has stopped, as they do in C++ for a `halt` that blocks.
    /// The action then implements `SlowStop` too.
    pub fn slow_stop(mut self, node: impl Into<String>) -> Self {
        self.input.slow_stops.push(node.into());
        self
    }

    /// Keeps your code (the robot, the custom nodes and their types) in this file, apart from what
    /// is generated. The file is created if it is missing, and is never rewritten.
    pub fn nodes(mut self, file: impl Into<PathBuf>) -> Self {
        self.nodes = Some(file.into());
        self
    }

    /// Has [`build`](Self::build) show only the messages that are at least this grave. Cargo
    /// repeats them on every build, so once you have read the notes, choose [`Severity::Todo`].
    pub fn show(mut self, least: Severity) -> Self {
        self.least_shown = least;
        self
    }

    /// Converts from a `build.rs`. Cargo shows the messages, fails the build on an error, and runs
    /// the script again when an XML file or the file of [`nodes`](Self::nodes) changes.
    ///
    /// The code goes into `OUT_DIR`, under the path of the file of nodes, which includes it. Without
    /// such a file it is one module, named after the XML file: `mission.rs` for `mission.xml`.
    pub fn build(&self) {
        let mut files = BTreeSet::new();
        let report = reporting(|report| {
            let (name, path) = cargo::output(
                self.nodes.as_ref().unwrap_or(&self.input.file),
                self.nodes.is_some(),
            )?;
            files = self.write_to(&path, &Include::OutDir(&name), report)?;
            Ok(())
        });
        files.extend(self.nodes.clone());
        print!(
            "{}",
            cargo::instructions(&report, self.least_shown, &files, &self.input.folders)
        );
    }

    /// Writes the generated code to a file, whole or not at all. If what was there had been edited,
    /// it is first kept in a file beside it, which a message names.
    pub fn write(&self, output: impl AsRef<Path>) -> Report {
        reporting(|report| {
            self.write_to(output.as_ref(), &Include::Path, report)
                .map(drop)
        })
    }

    /// Writes nothing, and fails if [`write`](Self::write) would create a file, or change more
    /// than its layout.
    pub fn check(&self, output: impl AsRef<Path>) -> Report {
        reporting(|report| {
            let translation = translate(&self.input, self.layout(), report)?;
            output::check(
                &translation,
                &self.target(output.as_ref(), &Include::Path),
                report,
            )
        })
    }

    /// Writes one module, with the stubs in it, to a stream. [`nodes`](Self::nodes) has no effect.
    pub fn print(&self, mut stream: impl Write) -> Report {
        reporting(|report| {
            let translation = translate(&self.input, Layout::Whole, report)?;
            let module = output::whole(&translation, &self.input.file, report);
            match stream.write_all(module.as_bytes()) {
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                    let at = Location::of_file(&self.input.file);
                    Err(at.error(format!("cannot print the module: {error}")))
                }
                _ => Ok(()),
            }
        })
    }

    fn layout(&self) -> Layout {
        if self.nodes.is_some() {
            Layout::Split
        } else {
            Layout::Whole
        }
    }

    fn target<'a>(&'a self, generated: &'a Path, include: &'a Include<'a>) -> Target<'a> {
        Target {
            generated,
            nodes: self.nodes.as_deref(),
            include,
        }
    }

    /// Returns the XML files that were read.
    fn write_to(
        &self,
        output: &Path,
        include: &Include<'_>,
        report: &mut Report,
    ) -> Result<BTreeSet<PathBuf>> {
        let translation = translate(&self.input, self.layout(), report)?;
        output::write(&translation, &self.target(output, include), report)?;
        Ok(translation.files)
    }
}

fn reporting(work: impl FnOnce(&mut Report) -> Result<()>) -> Report {
    let mut report = Report::default();
    if let Err(error) = work(&mut report) {
        report.add(error);
    }
    report
}
