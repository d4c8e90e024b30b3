//! Formats the trees inside `bt!`, which rustfmt leaves as they were typed.
//!
//! ```
//! let formatter = bt_fmt::Formatter::new(".".as_ref(), None)?;
//! let formatted = formatter.format_trees("let tree = bt!{sequence{cond(|r|r.ok),success,}};")?;
//! assert_eq!(formatted.text, "let tree = bt! { sequence { cond(|r| r.ok), success } };");
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! | Module | Job |
//! |---|---|
//! | `find` | Finds each `bt!` in a file. |
//! | `tokens` | Reads comments and words from source text. |
//! | `print` | Lays out the compiler's syntax tree. |
//! | `pieces` | Has rustfmt lay out the Rust between the nodes. |
//! | `rustfmt` | Runs that program, and reads its settings. |
//! | `trees` | Puts the steps together, and checks the result before it replaces a tree. |

mod find;
mod pieces;
mod print;
mod rustfmt;
mod tokens;
mod trees;

use std::path::Path;
use std::{io, panic, thread};

use self::rustfmt::Rustfmt;

/// syn needs a deep stack for the deepest tree that `bt!` allows.
const STACK_BYTES: usize = 64 << 20;

/// rustfmt may move a tree, which changes the room that the tree has. That settles in two rounds.
const MAX_ROUNDS: usize = 4;

/// Formats source text by the settings of one folder.
pub struct Formatter {
    rustfmt: Rustfmt,
}

/// The result of formatting one file.
#[derive(Debug)]
pub struct Formatted {
    /// The whole file.
    pub text: String,
    /// Why some of it was left as it was, in source order.
    pub problems: Vec<Problem>,
}

/// Something that could not be formatted.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// The line in the text that was given, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
}

impl Problem {
    fn new(span: proc_macro2::Span, message: String) -> Self {
        let start = span.start();
        Self {
            line: start.line,
            column: start.column + 1,
            message,
        }
    }
}

impl Formatter {
    /// Uses the `rustfmt.toml` that applies in `folder`. Without an `edition`, it takes that of
    /// the nearest `Cargo.toml`, as `cargo fmt` does.
    ///
    /// # Errors
    ///
    /// If rustfmt cannot be run, or refuses its settings.
    pub fn new(folder: &Path, edition: Option<&str>) -> io::Result<Self> {
        Rustfmt::new(folder, edition).map(|rustfmt| Self { rustfmt })
    }

    /// Formats every `bt!` in `source`, and nothing else.
    ///
    /// # Errors
    ///
    /// If rustfmt cannot be run. A tree that does not parse is no error, but a [`Problem`].
    pub fn format_trees(&self, source: &str) -> io::Result<Formatted> {
        // proc-macro2 keeps all the text that a thread has lexed, until that thread ends.
        thread::scope(|scope| {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            let worker = builder.spawn_scoped(scope, || trees::format(source, &self.rustfmt))?;
            worker
                .join()
                .unwrap_or_else(|cause| panic::resume_unwind(cause))
        })
    }

    /// Formats every `bt!` in `source`, and has rustfmt format the rest.
    ///
    /// # Errors
    ///
    /// If rustfmt cannot be run, or cannot parse `source`.
    pub fn format_all(&self, source: &str) -> io::Result<Formatted> {
        let mut formatted = self.format_trees(source)?;
        for _ in 0..MAX_ROUNDS {
            let text = self.rustfmt.format_file(&formatted.text)?;
            if text == formatted.text {
                break;
            }
            formatted.text = self.format_trees(&text)?.text;
            if formatted.text == text {
                break;
            }
        }
        Ok(formatted)
    }
}
