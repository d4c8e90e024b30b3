//! Nodes of the `bt!` language.

use super::text::{self, Source};
use crate::model::Skips;

#[derive(Default)]
pub(super) struct Node {
    pub(super) comments: Vec<String>,
    /// Its pattern, if it is an arm of a `switch`.
    pub(super) pattern: Option<String>,
    pub(super) label: Option<String>,
    /// Its kind and arguments, which may take several lines.
    pub(super) head: String,
    pub(super) children: Vec<Node>,
    pub(super) closing_comments: Vec<String>,
    pub(super) can_be_skipped: bool,
}

impl Node {
    pub(super) fn leaf(head: impl Into<String>) -> Self {
        Self {
            head: head.into(),
            ..Self::default()
        }
    }

    pub(super) fn new(head: impl Into<String>, skips: Skips, children: Vec<Self>) -> Self {
        let skippable: Vec<bool> = children.iter().map(|child| child.can_be_skipped).collect();
        let can_be_skipped = match skips {
            Skips::Never => false,
            Skips::OnItsOwn => true,
            Skips::WithAll => !skippable.contains(&false),
            Skips::WithAny | Skips::WithBranch => skippable.contains(&true),
            Skips::WithFirst => skippable[0],
            Skips::WithAllButLast => !skippable[..skippable.len() - 1].contains(&false),
        };
        Self {
            head: head.into(),
            children,
            can_be_skipped,
            ..Self::default()
        }
    }

    /// Puts the node under a decorator that passes a skip on.
    pub(super) fn under(self, head: impl Into<String>) -> Self {
        Self::new(head, Skips::WithAny, vec![self])
    }

    pub(super) fn size(&self) -> usize {
        1 + self.children.iter().map(Self::size).sum::<usize>()
    }

    pub(super) fn levels(&self) -> usize {
        1 + self.children.iter().map(Self::levels).max().unwrap_or(0)
    }

    pub(super) fn write(&self, source: &mut Source, separator: &str) {
        source.comments(&self.comments);
        let pattern = self.pattern.iter().map(|pattern| format!("{pattern} => "));
        let label = self.label.iter().map(|label| text::string(label) + ": ");
        let head = pattern.chain(label).collect::<String>() + &self.head;
        if self.children.is_empty() {
            return source.lines(&(head + separator));
        }
        source.lines(&(head + " {"));
        source.indented(|source| {
            for child in &self.children {
                child.write(source, ",");
            }
            source.comments(&self.closing_comments);
        });
        source.line(format!("}}{separator}"));
    }
}
