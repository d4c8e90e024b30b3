//! Users' text, made fit to show.

use std::fmt::{self, Write};

use bt_runtime::Node;
use console::{Style, StyledObject};

use crate::State;

/// One line of text, with each character that would act on its surroundings written as its escape.
///
/// `Debug` goes too far: it also escapes the vowel signs of Thai and Hindi.
pub(crate) struct Visible<'a>(pub &'a str);

impl fmt::Display for Visible<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '\0'..='\x1f'
            | '\x7f'..='\u{9f}'
            // Line separators, overrides of the writing direction, and what XML cannot hold.
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{fffe}'..='\u{ffff}' => write!(f, "{}", c.escape_default()),
            _ => f.write_char(c),
        })
    }
}

/// How much of each node's source is shown in text and in diagrams.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Detail {
    /// The label alone, or the kind of a node that has none.
    Labels,
    /// The label, the kind and the arguments. Arguments and patterns are cut at 48 columns.
    #[default]
    Short,
    /// All that is written, however long.
    Full,
}

impl Detail {
    const COLUMNS: usize = 48;

    /// A node's arguments or its pattern.
    pub(crate) fn code(self, code: &str) -> String {
        let code = Visible(code).to_string();
        match self {
            Self::Full => code,
            _ => console::truncate_str(&code, Self::COLUMNS, "…").into_owned(),
        }
    }

    /// A node's kind and arguments, as in `timeout(30s)`, unless its label stands alone.
    pub(crate) fn call(self, node: &Node) -> Option<String> {
        let kind = node.kind();
        match (self, node.arguments()) {
            (Self::Labels, _) if node.label().is_some() => None,
            (Self::Labels, _) | (_, "") => Some(kind.to_owned()),
            (_, arguments) => Some(format!("{kind}({})", self.code(arguments))),
        }
    }
}

/// A node as it is written in the source, on one line: `Mode::Dock => "dock": timeout(30s)`.
pub(crate) struct Written<'a>(pub &'a Node, pub Detail);

impl fmt::Display for Written<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(node, detail) = *self;
        if let Some(pattern) = node.pattern() {
            write!(f, "{} => ", detail.code(pattern))?;
        }
        let label = node.label().map(|label| {
            let label = label.replace('\\', r"\\").replace('"', r#"\""#);
            format!("\"{}\"", Visible(&label))
        });
        let parts: Vec<_> = label.into_iter().chain(detail.call(node)).collect();
        f.write_str(&parts.join(": "))
    }
}

/// The lines that join a node to the rest of a tree in indented text. `is_last` says of the node,
/// and then of each ancestor below the root, whether it is the last child of its parent.
pub(crate) fn branches(is_last: impl Iterator<Item = bool>) -> String {
    let piece = |(height, is_last)| match (height, is_last) {
        (0, false) => "├─ ",
        (0, true) => "└─ ",
        (_, false) => "│  ",
        (_, true) => "   ",
    };
    let pieces: Vec<_> = is_last.enumerate().map(piece).collect();
    pieces.into_iter().rev().collect()
}

/// The lines of a node's label, for formats that can show more than one.
pub(crate) fn label_lines(node: &Node) -> impl Iterator<Item = String> {
    let lines = node.label().unwrap_or_default().lines();
    lines.map(|line| Visible(line).to_string())
}

/// Where a node is written, in the form that editors and terminals make a link of.
pub(crate) struct Source<'a>(pub &'a Node);

impl fmt::Display for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", Visible(self.0.file()), self.0.line())
    }
}

/// The width of the longest word for a [`State`].
pub(crate) const STATE_WIDTH: usize = "succeeded".len();

/// The word for a state, in a tick in which its node has or has not been restarted.
pub(crate) fn state_word(state: State, is_restarted: bool) -> &'static str {
    match state {
        State::Running if is_restarted => "restarted",
        _ => state.word(),
    }
}

/// What follows a node that has been restarted in so many ticks in a row.
pub(crate) fn restart_remark(ticks: u64) -> String {
    match ticks {
        0 | 1 => String::new(),
        _ => format!("  (restarts on each of the last {ticks} ticks)"),
    }
}

/// ANSI colours, or none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Palette {
    pub colored: bool,
}

impl Palette {
    pub(crate) fn of<T>(self, state: State, text: T) -> StyledObject<T> {
        let style = Style::new().force_styling(self.colored);
        let style = match state {
            State::Idle => style.dim(),
            State::Running => style.cyan().bold(),
            State::Succeeded => style.green(),
            State::Failed => style.red(),
            State::Skipped => style.magenta(),
            State::Halted => style.yellow(),
            State::Stopping => style.yellow().bold(),
        };
        style.apply_to(text)
    }

    pub(crate) fn dim<T>(self, text: T) -> StyledObject<T> {
        self.of(State::Idle, text)
    }
}
