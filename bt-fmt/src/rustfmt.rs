//! Runs rustfmt, and reads the settings that it has in a folder.

use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs, thread};

use toml::{Table, Value};
use unicode_width::UnicodeWidthStr;

use crate::tokens::has_windows_lines;

/// These settings would otherwise let rustfmt drop or reorder words inside a tree.
const KEEP_WORDS: &str = "newline_style=Unix,reorder_imports=false,merge_derives=false,\
    use_field_init_shorthand=false,use_try_shorthand=false";

/// The widths that rustfmt derives from `max_width`, unless they are given.
const DERIVED_WIDTHS: [&str; 8] = [
    "array_width",
    "attr_fn_like_width",
    "chain_width",
    "fn_call_width",
    "single_line_if_else_max_width",
    "single_line_let_else_max_width",
    "struct_lit_width",
    "struct_variant_width",
];

/// How long rustfmt may make a line.
#[derive(Clone, Copy)]
pub(crate) enum Lines {
    Unlimited,
    AsConfigured,
}

pub(crate) struct Rustfmt {
    folder: PathBuf,
    edition: String,
    /// The settings for [`Lines::Unlimited`].
    unlimited: String,
    keeps_line_endings: bool,
    pub(crate) style: Style,
    pub(crate) is_disabled: bool,
}

/// The settings that apply to nodes as well as to Rust.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) max_width: usize,
    /// The most that several children may take on their parent's line.
    pub(crate) list_width: usize,
    pub(crate) tab_spaces: usize,
    hard_tabs: bool,
}

impl Style {
    pub(crate) fn indent(self, depth: usize) -> String {
        if self.hard_tabs {
            "\t".repeat(depth)
        } else {
            " ".repeat(depth * self.tab_spaces)
        }
    }

    pub(crate) fn width(self, line: &str) -> usize {
        let between_tabs = line.split('\t').map(|part| part.width() + self.tab_spaces);
        between_tabs.sum::<usize>() - self.tab_spaces
    }
}

impl Rustfmt {
    pub(crate) fn new(folder: &Path, edition: Option<&str>) -> io::Result<Self> {
        let folder = folder.canonicalize()?;
        // rustfmt looks for the settings of a file, which need not exist.
        let printed = text_of(run(
            &folder,
            &["--print-config", "current", "./lib.rs"],
            "",
        )?)?;
        let settings: Table = printed.parse().map_err(io::Error::other)?;
        let number = |name: &str| {
            let value = settings.get(name).and_then(Value::as_integer);
            (value.and_then(|it| usize::try_from(it).ok()))
                .ok_or_else(|| io::Error::other(format!("rustfmt has no setting `{name}`")))
        };
        let flag = |name: &str| settings.get(name).and_then(Value::as_bool) == Some(true);

        let mut unlimited = vec![format!("{KEEP_WORDS},max_width=100000")];
        for name in DERIVED_WIDTHS {
            unlimited.push(format!("{name}={}", number(name)?));
        }
        // 2015 is what rustfmt says when it was told nothing.
        let configured = settings
            .get("edition")
            .and_then(Value::as_str)
            .filter(|it| *it != "2015");
        let edition = (edition.map(str::to_owned))
            .or_else(|| edition_of_package(&folder))
            .unwrap_or_else(|| configured.unwrap_or("2024").to_owned());
        Ok(Self {
            folder,
            edition,
            unlimited: unlimited.join(","),
            keeps_line_endings: settings.get("newline_style").and_then(Value::as_str)
                == Some("Auto"),
            style: Style {
                max_width: number("max_width")?,
                list_width: number("fn_call_width")?,
                tab_spaces: number("tab_spaces")?.max(1),
                hard_tabs: flag("hard_tabs"),
            },
            is_disabled: flag("disable_all_formatting"),
        })
    }

    pub(crate) fn format_file(&self, source: &str) -> io::Result<String> {
        if source.trim().is_empty() {
            return Ok(source.to_owned());
        }
        let mut arguments = vec!["--edition", &self.edition];
        // On standard input, rustfmt's `Auto` does not notice the line endings of Windows.
        if self.keeps_line_endings && has_windows_lines(source) {
            arguments.push("--config=newline_style=Windows");
        }
        let text = text_of(run(&self.folder, &arguments, source)?)?;
        // rustfmt drops a byte order mark from standard input, though it accepts a file with one.
        let has_mark = source.starts_with('\u{feff}');
        Ok(if has_mark {
            format!("\u{feff}{text}")
        } else {
            text
        })
    }

    /// Formats Rust that was taken out of trees. The error's kind is `InvalidData` if rustfmt ran
    /// and refused it.
    pub(crate) fn format_pieces(&self, source: &str, lines: Lines) -> io::Result<String> {
        let settings = match lines {
            Lines::Unlimited => &self.unlimited,
            Lines::AsConfigured => KEEP_WORDS,
        };
        text_of(run(
            &self.folder,
            &["--edition", &self.edition, "--config", settings],
            source,
        )?)
    }
}

fn run(folder: &Path, arguments: &[&str], input: &str) -> io::Result<Output> {
    let mut program = env::var_os("RUSTFMT").map_or_else(|| "rustfmt".into(), PathBuf::from);
    // A relative path starts at the user's folder, and not at the one that rustfmt runs in.
    if program.components().count() > 1 {
        program = path::absolute(program)?;
    }
    let mut child = Command::new(&program)
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| {
            let (program, fix) = (
                program.display(),
                "`rustup component add rustfmt` installs it",
            );
            io::Error::other(format!("cannot run `{program}`: {error}; {fix}"))
        })?;
    let stdin = child.stdin.take();
    thread::scope(|scope| {
        // A write fails only if rustfmt has ended, and then its own message says why.
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output()
    })
}

/// rustfmt also exits with 1 after a complete result, if it left white space at the end of a line.
fn text_of(output: Output) -> io::Result<String> {
    if matches!(output.status.code(), Some(0 | 1)) && !output.stdout.is_empty() {
        return String::from_utf8(output.stdout).map_err(io::Error::other);
    }
    let message = format!(
        "rustfmt failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Err(io::Error::new(io::ErrorKind::InvalidData, message))
}

/// The edition decides what rustfmt can parse, and its style.
fn edition_of_package(folder: &Path) -> Option<String> {
    let mut manifests = folder
        .ancestors()
        .filter_map(|folder| {
            fs::read_to_string(folder.join("Cargo.toml"))
                .ok()?
                .parse::<Table>()
                .ok()
        })
        .peekable();
    let edition = match manifests.peek()?.get("package")?.get("edition") {
        None => return Some("2015".to_owned()),
        Some(Value::String(edition)) => return Some(edition.clone()),
        Some(_) => manifests.find_map(|mut manifest| manifest.remove("workspace"))?,
    };
    Some(edition.get("package")?.get("edition")?.as_str()?.to_owned())
}
