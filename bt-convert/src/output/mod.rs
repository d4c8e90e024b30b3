//! Puts a translation into files, without losing anything that a person wrote.

mod disk;
mod nodes;
mod seal;
mod survey;

use std::path::Path;

pub(crate) use self::nodes::Include;
use crate::report::{Location, Report, Result};
use crate::translate::Translation;

pub(crate) struct Target<'a> {
    pub(crate) generated: &'a Path,
    /// The user's file, if their code is kept apart.
    pub(crate) nodes: Option<&'a Path>,
    pub(crate) include: &'a Include<'a>,
}

impl Target<'_> {
    /// A build formats nothing, so that it neither needs rustfmt nor waits for it.
    fn format(&self, source: &str, file: &Path, report: &mut Report) -> Option<String> {
        match self.include {
            Include::Path => format(
                source,
                &disk::resolved(file).with_file_name(""),
                file,
                report,
            ),
            Include::OutDir(_) => None,
        }
    }
}

/// The text of a module that has its stubs in it, formatted for the working directory.
pub(crate) fn whole(translation: &Translation, input: &Path, report: &mut Report) -> String {
    nodes::ask_to_fill_in(&translation.parts, report);
    let formatted = format(&translation.module, Path::new("."), input, report);
    seal::sealed(formatted.as_ref().unwrap_or(&translation.module))
}

pub(crate) fn write(
    translation: &Translation,
    target: &Target<'_>,
    report: &mut Report,
) -> Result<()> {
    refuse_overlaps(translation, target)?;
    let (path, module) = (target.generated, &translation.module);
    let formatted = target.format(module, path, report);
    let fresh = seal::sealed(formatted.as_ref().unwrap_or(module));
    let old = disk::read(path)?;
    let old_text = old.as_deref().map(seal::text).unwrap_or_default();
    let is_intact = seal::is_intact(&old_text);
    let is_same = seal::content(&old_text) == seal::content(&fresh);
    // Without a formatter, the layout that the file has is the better one.
    let is_current = match formatted {
        Some(_) => old_text == seal::text(fresh.as_bytes()),
        None => is_same && is_intact,
    };
    if !is_current {
        let is_edited = !(old_text.is_empty() || is_same || is_intact);
        if let Some(kept) = disk::replace(path, &fresh, old.as_deref().filter(|_| is_edited))? {
            let text = format!(
                "the file had been edited, so what it held is kept in {}",
                kept.display()
            );
            report.warn(&Location::of_file(path), text);
        }
    }
    let Some(file) = target.nodes else {
        nodes::ask_to_fill_in(&translation.parts, report);
        return Ok(());
    };
    let include = target.include.expression(file, path)?;
    if let Some(source) = disk::read(file)? {
        nodes::review(
            file,
            &seal::text(&source),
            &include,
            &translation.parts,
            report,
        );
        nodes::compare_ports(&old_text, &fresh, &translation.parts, report);
    } else {
        let draft = nodes::first_draft(&include, &translation.parts);
        let draft = target.format(&draft, file, report).unwrap_or(draft);
        disk::replace(file, &draft, None)?;
        report.todo(
            &Location::of_file(file),
            "this new file is yours, and has the stubs",
        );
        nodes::ask_to_fill_in(&translation.parts, report);
    }
    Ok(())
}

pub(crate) fn check(
    translation: &Translation,
    target: &Target<'_>,
    report: &mut Report,
) -> Result<()> {
    refuse_overlaps(translation, target)?;
    let cause = match disk::read(target.generated)?.as_deref().map(seal::text) {
        None => Some("it does not exist"),
        Some(old) => why_stale(&old, &translation.module, target),
    };
    let stale =
        |path, cause| Location::of_file(path).error(format!("the file is out of date: {cause}"));
    if let Some(cause) = cause {
        return Err(stale(target.generated, cause));
    }
    if let Some(file) = target.nodes {
        let source = disk::read(file)?.ok_or_else(|| stale(file, "it does not exist"))?;
        let include = target.include.expression(file, target.generated)?;
        nodes::review(
            file,
            &seal::text(&source),
            &include,
            &translation.parts,
            report,
        );
    }
    Ok(())
}

fn why_stale(old: &str, module: &str, target: &Target<'_>) -> Option<&'static str> {
    let is_same = |module: &str| seal::content(old) == seal::content(module);
    if is_same(module) {
        return None;
    }
    // Some settings of a nightly rustfmt change more than the layout, such as by merging imports.
    let formatted = target.format(module, target.generated, &mut Report::default());
    let module = formatted.as_deref().unwrap_or(module);
    if is_same(module) {
        None
    } else if seal::checksum_in(old) == Some(&seal::checksum_of(module)) {
        Some("it has been edited, though the XML still gives what it gave")
    } else {
        Some("the XML now gives other code")
    }
}

/// The source as `bt-fmt --rustfmt` lays it out in `folder`, or else a warning about `file`.
#[cfg(feature = "cli")]
fn format(source: &str, folder: &Path, file: &Path, report: &mut Report) -> Option<String> {
    let formatter = bt_fmt::Formatter::new(folder, None);
    let cause = match formatter.and_then(|formatter| formatter.format_all(source)) {
        Ok(result) => match result.problems.into_iter().next() {
            None => return Some(result.text),
            Some(problem) => problem.message,
        },
        Err(error) => error.to_string(),
    };
    let text = format!("the Rust is not formatted: {cause}");
    report.warn(&Location::of_file(file), text);
    None
}

#[cfg(not(feature = "cli"))]
fn format(_: &str, _: &Path, _: &Path, _: &mut Report) -> Option<String> {
    None
}

fn refuse_overlaps(translation: &Translation, target: &Target<'_>) -> Result<()> {
    for path in [target.generated].into_iter().chain(target.nodes) {
        let resolved = disk::resolved(path);
        if translation
            .files
            .iter()
            .any(|file| disk::resolved(file) == resolved)
        {
            let text = "the output would overwrite an XML file that is being converted";
            return Err(Location::of_file(path).error(text));
        }
    }
    match target.nodes {
        Some(file) if disk::resolved(file) == disk::resolved(target.generated) => {
            Err(Location::of_file(file).error("your code and the generated code need a file each"))
        }
        _ => Ok(()),
    }
}
