//! The command `bt-fmt`. `README.md` is its manual.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use bt_fmt::{Formatted, Formatter, Problem};
use clap::Parser;
use similar::TextDiff;
use walkdir::{DirEntry, WalkDir};

const AFTER_HELP: &str = "\
The Rust inside a tree is laid out by rustfmt, with the rustfmt.toml that applies to the file.

Exit status:
  0  Everything is formatted.
  1  A tree does not parse, a file could not be read or written, or --check found a difference.
  2  The command line is wrong.";

/// Formats the trees inside bt!, which rustfmt leaves as they were typed
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
struct Arguments {
    /// Files, or folders with .rs files, to format in place [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Write nothing, show a diff, and fail if there is one
    #[arg(long)]
    check: bool,

    /// Run rustfmt on the rest of each file too
    #[arg(long)]
    rustfmt: bool,

    /// The edition of Rust [default: that of the nearest Cargo.toml]
    #[arg(long, value_parser = ["2015", "2018", "2021", "2024"])]
    edition: Option<String>,
}

struct Run {
    arguments: Arguments,
    /// By folder, since each may have a `rustfmt.toml` of its own.
    formatters: HashMap<PathBuf, Formatter>,
    has_failed: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let paths = arguments.paths.clone();
    let mut run = Run {
        arguments,
        formatters: HashMap::new(),
        has_failed: false,
    };
    if paths.is_empty()
        && let Err(error) = run.standard_input()
    {
        run.fail(&format!("<stdin>: error: {error}"));
    }
    for path in &paths {
        let walk = WalkDir::new(path).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || is_source(entry)) {
            match entry {
                Ok(entry) if entry.path().is_dir() => {}
                Ok(entry) => {
                    if let Err(error) = run.file(entry.path()) {
                        run.fail(&format!("{}: error: {error}", entry.path().display()));
                    }
                }
                Err(error) => run.fail(&format!("error: {error}")),
            }
        }
    }
    if run.has_failed {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}

/// A Rust file, or a folder that may hold some. Cargo marks its `target` with `CACHEDIR.TAG`.
fn is_source(entry: &DirEntry) -> bool {
    let (path, kind) = (entry.path(), entry.file_type());
    let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_rust = kind.is_file() && path.extension().is_some_and(|it| it == "rs");
    !is_hidden && (is_rust || kind.is_dir() && !path.join("CACHEDIR.TAG").exists())
}

impl Run {
    fn standard_input(&mut self) -> io::Result<()> {
        let source = read(io::stdin())?;
        let formatted = self.format(Path::new("."), &source)?;
        self.report("<stdin>", &formatted.problems);
        if self.arguments.check {
            self.show_diff("<stdin>", &source, &formatted.text)
        } else {
            print(&formatted.text)
        }
    }

    fn file(&mut self, path: &Path) -> io::Result<()> {
        let name = path.display().to_string();
        // A link stays a link, and the file that it leads to is replaced.
        let path = path.canonicalize()?;
        let folder = path.parent().unwrap_or(&path);
        let source = read(fs::File::open(&path)?)?;
        let mut formatted = self.format(folder, &source)?;
        if self.arguments.check {
            self.show_diff(&name, &source, &formatted.text)?;
        } else if formatted.text != source {
            replace(&path, folder, &formatted.text)?;
            if !formatted.problems.is_empty() {
                // The lines of the messages must be those of the new file.
                formatted = self.format(folder, &formatted.text)?;
            }
        }
        self.report(&name, &formatted.problems);
        Ok(())
    }

    fn format(&mut self, folder: &Path, source: &str) -> io::Result<Formatted> {
        let formatter = match self.formatters.entry(folder.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Formatter::new(folder, self.arguments.edition.as_deref())?)
            }
        };
        if self.arguments.rustfmt {
            formatter.format_all(source)
        } else {
            formatter.format_trees(source)
        }
    }

    fn show_diff(&mut self, name: &str, old: &str, new: &str) -> io::Result<()> {
        if old == new {
            return Ok(());
        }
        self.has_failed = true;
        // After the timeout the diff is still right, but may not be the shortest.
        let diff = TextDiff::configure()
            .timeout(Duration::from_secs(1))
            .diff_lines(old, new);
        print(&diff.unified_diff().header(name, name).to_string())
    }

    fn report(&mut self, name: &str, problems: &[Problem]) {
        for Problem {
            line,
            column,
            message,
        } in problems
        {
            self.fail(&format!("{name}:{line}:{column}: error: {message}"));
        }
    }

    fn fail(&mut self, message: &str) {
        self.has_failed = true;
        // With standard error closed there is nowhere left to complain.
        let _ = writeln!(io::stderr(), "{message}");
    }
}

fn read(mut stream: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        io::Error::other(format!("line {line} is not UTF-8, which Rust requires"))
    })
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Renames a finished file over the old one, so that no failure leaves half of it.
fn replace(path: &Path, folder: &Path, text: &str) -> io::Result<()> {
    let old = fs::metadata(path)?;
    if old.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    // Root, as in a container, must not take a user's file. Others may lack the right to give it back.
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(&file, Some(old.uid()), Some(old.gid()));
    }
    file.as_file().set_permissions(old.permissions())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
