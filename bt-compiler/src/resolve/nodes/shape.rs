//! Whether a node has the children that its kind takes.

use crate::kinds::{Keyword, Row, Shape};
use crate::resolve::resolver::Resolver;
use crate::resolve::tree::NodeId;

/// A node keeps one bit for each child that it has tried, and ranks all of them on the stack.
const MAX_SCORED: usize = 64;

impl Resolver {
    pub(super) fn count_children(&mut self, id: NodeId, row: &Row, has_brackets: bool) {
        let (word, children) = (row.word, &self.nodes[id].children);
        let (found, whole) = (children.len(), &self.nodes[id].word);
        let extra = |index: usize| {
            children
                .get(index)
                .map_or(whole, |&child| &self.nodes[child].word)
        };
        let (at, problem, fix) = match (row.shape, found) {
            (Shape::Leaf(_), _) if has_brackets => {
                let fix = match row.keyword {
                    Keyword::Cond => {
                        "to run a child only while a condition holds, write `guard(..) { .. }`"
                    }
                    Keyword::Sleep => "to wait before a child, write `delay(..) { .. }`",
                    _ => "to run nodes after it, put them all in a `sequence { .. }`",
                };
                (
                    whole,
                    format!("`{word}` is a leaf, and takes no children"),
                    fix.to_owned(),
                )
            }
            (Shape::Decorator, 0) => (
                whole,
                format!("`{word}` needs a child"),
                "add `{ child }` after it".to_owned(),
            ),
            (Shape::Decorator, 2..) => (
                extra(1),
                format!("`{word}` takes one child, but has {found}"),
                "put them in a `sequence { .. }`".to_owned(),
            ),
            (Shape::Composite | Shape::Scored(_), 0) => (
                whole,
                format!("`{word}` needs at least one child"),
                "add `{ child, .. }` after it".to_owned(),
            ),
            (Shape::Scored(_), _) if found > MAX_SCORED => (
                extra(MAX_SCORED),
                format!("`{word}` takes at most {MAX_SCORED} children, but has {found}"),
                format!("group some of them in a `{word}` of their own"),
            ),
            (Shape::Arms, 0) => (
                whole,
                format!("`{word}` needs at least one arm"),
                "add `{ pattern => node, .. }` after it".to_owned(),
            ),
            (Shape::Parts { min, max, usage }, _) if !(min..=max).contains(&found) => {
                let wanted = match max - min {
                    0 => min.to_string(),
                    1 => format!("{min} or {max}"),
                    _ => format!("at least {min}"),
                };
                let grouping = if found > max {
                    ", and group nodes with `sequence { .. }`"
                } else {
                    ""
                };
                (
                    extra(max),
                    format!("`{word}` takes {wanted} children, but has {found}"),
                    format!("write `{usage}`{grouping}"),
                )
            }
            _ => return,
        };
        self.diagnostics.error(at, problem, fix);
    }
}
