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

/// A node as it is written in the source, on one line: `Mode::Dock => "dock": timeout(30s)`.
pub(crate) struct Written<'a>(pub &'a Node);

impl fmt::Display for Written<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(pattern) = self.0.pattern() {
            write!(f, "{} => ", Visible(pattern))?;
        }
        if let Some(label) = self.0.label() {
            let label = label.replace('\\', r"\\").replace('"', r#"\""#);
            write!(f, "\"{}\": ", Visible(&label))?;
        }
        f.write_str(&call(self.0))
    }
}

/// A node's kind and arguments: `timeout(30s)`.
pub(crate) fn call(node: &Node) -> String {
    match node.arguments() {
        "" => node.kind().to_owned(),
        arguments => format!("{}({})", node.kind(), Visible(arguments)),
    }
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
        };
        style.apply_to(text)
    }

    pub(crate) fn dim<T>(self, text: T) -> StyledObject<T> {
        self.of(State::Idle, text)
    }
}
