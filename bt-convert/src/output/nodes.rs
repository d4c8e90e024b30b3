//! The user's file: its first draft, and what to tell them when the XML has moved on.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::disk;
use super::survey::Survey;
use crate::emit::{self, Need, Part};
use crate::report::{Location, Report, Result, Severity};

/// How the user's file finds the generated one.
pub(crate) enum Include<'a> {
    /// By the path from the one to the other.
    Path,
    /// By this name within cargo's `OUT_DIR`.
    OutDir(&'a str),
}

impl Include<'_> {
    pub(super) fn expression(&self, nodes: &Path, generated: &Path) -> Result<String> {
        if let Self::OutDir(name) = self {
            let name = emit::string(&format!("/{name}"));
            return Ok(format!("concat!(env!(\"OUT_DIR\"), {name})"));
        }
        let folder = disk::resolved(nodes).with_file_name("");
        let path = pathdiff::diff_paths(disk::resolved(generated), folder)
            .ok_or_else(|| Location::of_file(nodes).error("cannot find the file's folder"))?;
        let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
        Ok(emit::string(&names.join("/")))
    }
}

fn prologue(include: &str) -> String {
    format!(
        "\
pub use self::generated::*;

#[allow(dead_code, missing_docs, unreachable_pub, unused_imports)]
#[allow(clippy::all, clippy::pedantic)]
mod generated {{
    include!({include});
}}
"
    )
}

pub(super) fn first_draft(include: &str, parts: &[Part]) -> String {
    let head = "\
// This file is yours: bt-convert created it, and never writes it again.
// The trees, their blackboards and the nodes' ports are generated from the XML.

#[allow(unused_imports)]
use bt_runtime::prelude::*;
";
    let prologue = prologue(include);
    let stubs = parts.iter().map(|part| part.stub.as_str());
    [head, &prologue]
        .into_iter()
        .chain(stubs)
        .collect::<Vec<_>>()
        .join("\n")
}

pub(super) fn ask_to_fill_in(parts: &[Part], report: &mut Report) {
    for part in parts {
        if let Some(todo) = part.todo() {
            report.todo(&part.at, todo);
        }
    }
}

/// Says what the file lacks, and what it has left over. Where it cannot tell, the compiler will.
pub(super) fn review(
    file: &Path,
    source: &str,
    include: &str,
    parts: &[Part],
    report: &mut Report,
) {
    let Some(survey) = Survey::of(source) else {
        return;
    };
    let at = Location::of_file(file);
    let path = include.rsplit('"').nth(1);
    if !path.is_some_and(|path| source.contains(path)) {
        let message = at.message(
            Severity::Warning,
            "this file does not include the generated one: add",
        );
        report.add(message.offering(&prologue(include)));
    }
    for part in parts {
        review_part(part, file, &survey, report);
    }
    let generated: HashSet<_> = parts.iter().filter_map(ports_of).collect();
    for found in &survey.implementations {
        if let Some(ports) = &found.ports
            && !generated.contains(ports)
            && !survey.defined.contains(ports)
        {
            let names_them = |line: &str| {
                let mut words = line.split(|next: char| !next.is_alphanumeric() && next != '_');
                words.any(|word| word == ports)
            };
            let line = source.lines().position(names_them);
            let at = line.map_or(at.clone(), |line| at.on_line(line + 1));
            let text = format!(
                "no tree has the node `{}` any more: remove its `impl`",
                found.target
            );
            report.warn(&at, text);
        }
    }
}

fn review_part(part: &Part, file: &Path, survey: &Survey, report: &mut Report) {
    let name = &part.name;
    let (implemented, missing) = match &part.need {
        Need::Type => (None, format!("the type `{name}`")),
        Need::SlowStop => (Some("SlowStop"), format!("`SlowStop for {name}`")),
        Need::Clock => (Some("Clock"), "`Clock for Robot`".to_owned()),
        Need::Node {
            what, implemented, ..
        } => (Some(*implemented), format!("the {what} `{name}`")),
    };
    let mut all = survey.implementations.iter();
    if let Some(found) =
        all.find(|found| found.target == *name && Some(&*found.implemented) == implemented)
    {
        if found.has_todo {
            ask_to_fill_in(std::slice::from_ref(part), report);
        }
        return;
    }
    let is_defined = survey.defined.contains(name);
    if survey.is_open || survey.imported.contains(name) || (is_defined && implemented.is_none()) {
        return;
    }
    // Pasting the type a second time would be an error.
    let stub = match part.stub.find("\nimpl") {
        Some(start) if is_defined => &part.stub[start + 1..],
        _ => &part.stub,
    };
    let text = format!("add {missing} to {}:", file.display());
    report.add(part.at.message(Severity::Warning, text).offering(stub));
}

fn ports_of(part: &Part) -> Option<&String> {
    match &part.need {
        Need::Node { ports, .. } => ports.as_ref(),
        Need::Type | Need::Clock | Need::SlowStop => None,
    }
}

/// Says how each node's ports differ from those in the generated file that is being replaced.
pub(super) fn compare_ports(old: &str, fresh: &str, parts: &[Part], report: &mut Report) {
    for part in parts {
        let fields_in = |module| fields(module, ports_of(part)?);
        let (Some(before), Some(now)) = (fields_in(old), fields_in(fresh)) else {
            continue;
        };
        let gained = now
            .difference(&before)
            .map(|field| format!("gained `{field}`"));
        let lost = before
            .difference(&now)
            .map(|field| format!("lost `{field}`"));
        let changes: Vec<_> = gained.chain(lost).collect();
        if !changes.is_empty() {
            let text = format!(
                "`{}` has {}, so its stub is now:",
                part.name,
                changes.join(" and ")
            );
            report.add(
                part.at
                    .message(Severity::Warning, text)
                    .offering(&part.stub),
            );
        }
    }
}

/// The `name: Type` of each field of a struct of ports, wherever rustfmt has broken its lines.
fn fields(module: &str, name: &str) -> Option<BTreeSet<String>> {
    let (_, rest) = module.split_once(&format!("\npub struct {name}<'a>"))?;
    let lines = rest.lines().map(str::trim).take_while(|line| *line != "}");
    let code: Vec<_> = lines.filter(|line| !line.starts_with("//")).collect();
    let code = code.join(" ").replace("< ", "<").replace(", >", ">");
    let fields = code.split(" pub ").skip(1);
    Some(
        fields
            .map(|field| field.trim_end_matches(',').to_owned())
            .collect(),
    )
}
