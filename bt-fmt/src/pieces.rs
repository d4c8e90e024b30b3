//! Has rustfmt lay out the Rust inside trees.
//!
//! Each *piece* of a tree is disguised as a Rust statement that has the same width and the same
//! indentation. The node `"go": action(Go, halt = stop)` becomes the call
//! `xxxxxxxxxxxx(Go, halt = stop);`. All the pieces of a file go through rustfmt together.

use std::collections::{BTreeSet, HashMap};
use std::{io, mem};

use crate::rustfmt::{Lines, Rustfmt};
use crate::tokens::{Content, nests_deeper};

/// rustfmt's time can double with each level of brackets, so deeper Rust is left as it was typed.
const MAX_BRACKETS: usize = 12;

/// Some Rust, and how many levels its first line is indented.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Piece {
    depth: usize,
    code: String,
}

/// The pieces that have been laid out, and those that are still wanted.
pub(crate) struct Pieces {
    /// A word that is nowhere in the user's file.
    pub(crate) marker: String,
    done: HashMap<Piece, String>,
    wanted: BTreeSet<Piece>,
}

impl Pieces {
    pub(crate) fn new(source: &str) -> Self {
        let mut marker = "bt_fmt_".to_owned();
        while source.contains(&marker) {
            marker += &marker.clone();
        }
        Self {
            marker,
            done: HashMap::new(),
            wanted: BTreeSet::new(),
        }
    }

    /// The layout of a statement, with every line but the first indented. It is `None` until the
    /// next [`Self::lay_out_wanted`].
    pub(crate) fn statement(&mut self, depth: usize, code: &str) -> Option<&str> {
        let piece = Piece {
            depth,
            code: code.to_owned(),
        };
        let done = self.done.get(&piece);
        if done.is_none() {
            self.wanted.insert(piece);
        }
        done.map(String::as_str)
    }

    pub(crate) fn lay_out_wanted(&mut self, rustfmt: &Rustfmt) -> io::Result<()> {
        let (too_deep, wanted): (Vec<_>, Vec<_>) = (mem::take(&mut self.wanted).into_iter())
            .partition(|piece| nests_deeper(&piece.code, MAX_BRACKETS));
        for piece in too_deep {
            self.done.insert(piece.clone(), piece.code);
        }
        if wanted.is_empty() {
            return Ok(());
        }
        // rustfmt leaves a statement as it was typed if it cannot make it fit. After a pass in which
        // everything fits, such a statement no longer depends on how it was typed.
        let tidy = self.pass(&wanted, rustfmt, Lines::Unlimited)?;
        let fitted = self.pass(&tidy, rustfmt, Lines::AsConfigured)?;
        for (piece, fitted) in wanted.into_iter().zip(fitted) {
            // rustfmt drops a comment in some odd places, and has settings that rewrite words.
            let is_whole =
                piece.code == fitted.code || Content::of(&piece.code) == Content::of(&fitted.code);
            let code = if is_whole {
                fitted.code
            } else {
                piece.code.clone()
            };
            self.done.insert(piece, code);
        }
        Ok(())
    }

    /// The pieces are in order of depth. Those of one depth share a function, inside as many
    /// modules as give it the right indentation.
    fn pass(&self, pieces: &[Piece], rustfmt: &Rustfmt, lines: Lines) -> io::Result<Vec<Piece>> {
        let (mut file, mut modules) = (String::new(), 0);
        let separator = format!("//{}", self.marker);
        let groups = || pieces.chunk_by(|one, other| one.depth == other.depth);
        for group in groups() {
            let depth = group[0].depth;
            while modules + 1 < depth {
                file += "mod m {\n";
                modules += 1;
            }
            let indent = rustfmt.style.indent(depth);
            file += "fn f() {\n";
            for piece in group {
                file.extend([&indent, &separator, "\n", &indent, &piece.code, "\n"]);
            }
            file.extend([&indent, &separator, "\n", &indent, "end();\n}\n"]);
        }
        file += &"}\n".repeat(modules);

        let output = rustfmt.format_pieces(&file, lines)?;
        let mut parts = output.split(&separator);
        let mut result = Vec::new();
        for group in groups() {
            // What comes before a group is the end of one function and the start of the next.
            let codes = parts.by_ref().skip(1).take(group.len());
            let depth = group[0].depth;
            result.extend(codes.map(|code| Piece {
                depth,
                code: code.trim().to_owned(),
            }));
        }
        if parts.count() != 1 {
            return Err(io::Error::new(
                io::ErrorKind::InvalidData,
                "rustfmt lost some of it",
            ));
        }
        Ok(result)
    }
}
