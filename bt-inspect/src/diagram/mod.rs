//! Diagrams in other tools' languages.

mod dot;
mod mermaid;

use bt_runtime::Node;

pub(crate) use self::dot::Dot;
pub(crate) use self::mermaid::Mermaid;
use crate::text::{self, Visible};

/// A long closure would otherwise make its box as wide as the rest of the diagram.
const COLUMNS: usize = 36;

/// The lines in a node's box: its label, then its kind and arguments.
fn caption(node: &Node) -> Vec<String> {
    let lines = text::label_lines(node).chain([text::call(node)]);
    lines.flat_map(|line| wrap(&line)).collect()
}

/// The lines on the edge that leads to an arm of a `switch`.
fn pattern(node: &Node) -> Option<Vec<String>> {
    Some(wrap(&Visible(node.pattern()?).to_string()))
}

fn wrap(line: &str) -> Vec<String> {
    let lines = textwrap::wrap(line, COLUMNS);
    lines.into_iter().map(String::from).collect()
}
