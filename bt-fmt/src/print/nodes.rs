//! Lays out nodes and their children.

use std::ops::Range;

use bt_compiler::ast::{Children, Node, Prefix};
use syn::spanned::Spanned;

use super::{Printer, end, start};

impl Printer<'_> {
    /// Prints nodes one under another, and returns the form on one line of a node that is alone.
    pub(super) fn nodes(&mut self, nodes: &[Node], depth: usize) -> Option<String> {
        let has_commas = nodes.len() > 1 || nodes.iter().any(|node| node.prefix.is_some());
        let mut one_line = None;
        for node in nodes {
            one_line = self.node(node, depth);
            if has_commas {
                self.out.push(',');
            }
        }
        one_line.filter(|_| !has_commas)
    }

    fn node(&mut self, node: &Node, depth: usize) -> Option<String> {
        let place = place_of_head(node);
        let leading = node
            .attributes
            .partition_point(|it| start(it.span()) < place.start);
        self.attribute_lines(&node.attributes[..leading], depth);
        let head = self.head(node, &node.attributes[leading..], depth);
        self.entry(place, depth, &head);

        let mut text = head;
        if let Some(children) = &node.children {
            let (open, close) = if children.is_angled {
                (" <", ">")
            } else {
                (" {", "}")
            };
            self.out += open;
            text += open;
            let Some(inside) = self.children_on_one_line(children, &text, depth) else {
                self.is_at_top = true;
                self.nodes(&children.nodes, depth + 1);
                self.close(start(children.close), depth, close);
                return None;
            };
            self.out.extend([&inside, close]);
            text.extend([&inside, close]);
        }
        Some(text).filter(|text| node.attributes.is_empty() && !text.contains('\n'))
    }

    /// What goes between the brackets, if the children are plain leaves that fit after `head`.
    fn children_on_one_line(
        &mut self,
        children: &Children,
        head: &str,
        depth: usize,
    ) -> Option<String> {
        let nodes = &children.nodes;
        let is_plain = |node: &Node| {
            let has_more =
                node.prefix.is_some() || node.binding.is_some() || node.children.is_some();
            !has_more && node.attributes.is_empty()
        };
        if !nodes.iter().all(is_plain)
            || self.has_comments_in(start(children.open)..start(children.close))
            || nodes
                .iter()
                .skip(1)
                .any(|node| self.follows_blank_line(start(node.start)))
        {
            return None;
        }
        if nodes.is_empty() {
            return Some(if children.is_angled { " " } else { "" }.to_owned());
        }
        let leaves: Vec<_> = nodes
            .iter()
            .map(|node| self.head(node, &[], depth + 1))
            .collect();
        let list = leaves.join(", ");
        let width = self.style.width(&list);
        let fits = self.column_after(depth, head) + width + "  },".len() <= self.style.max_width
            && (nodes.len() == 1 || width <= self.style.list_width);
        (fits && !list.contains('\n') && !head.contains('\n')).then(|| format!(" {list} "))
    }

    /// `prefix => let binding = "label": word(arguments)`, with any attributes among those parts.
    fn head(&mut self, node: &Node, attributes: &[syn::Attribute], depth: usize) -> String {
        let unknown = self.unknown;
        let mut parts = Vec::new();
        for attribute in attributes {
            parts.extend(
                self.attribute(attribute, depth)
                    .map(|it| (start(attribute.span()), it)),
            );
        }
        if let Some(prefix) = &node.prefix {
            let place = place_of_prefix(prefix);
            let text = match prefix {
                Prefix::Arm(_) => self.arm(place.clone(), depth),
                Prefix::Score(_) => self.score(place.clone(), depth),
            };
            parts.extend([(place.start, text), (place.start, "=>".to_owned())]);
        }
        if let Some((word, binding)) = &node.binding {
            parts.push((
                start(word.span),
                format!("let {} =", self.binding(binding, depth)),
            ));
        }
        if let Some(label) = &node.label {
            let place = label.span().byte_range();
            parts.push((place.start, self.take(place) + ":"));
        }
        parts.sort_by_key(|(at, _)| *at);

        let mut text = String::new();
        for (_, part) in parts {
            self.append(&mut text, &part, 0, depth);
        }
        let after_word = match (&node.arguments, &node.children) {
            (None, Some(_)) => " {",
            (None, None) => ",",
            (Some(_), _) => "(",
        };
        self.append(&mut text, &node.word.to_string(), after_word.len(), depth);
        if let Some(arguments) = &node.arguments {
            let item = arguments
                .item
                .as_ref()
                .map(|item| self.binding(item, depth + 1));
            if self.unknown == unknown {
                // The ` {` after a node is one column more than the `;` after a statement.
                let column = self.column_after(depth, &text) + usize::from(node.children.is_some());
                text += &self.arguments(&arguments.group, item.as_deref(), column, depth);
            }
        }
        text
    }

    /// Adds a part after a space, or on a new line if it would leave less than `room`.
    fn append(&self, text: &mut String, part: &str, room: usize, depth: usize) {
        if !text.is_empty() {
            let width = self.style.width(part.lines().next().unwrap_or(part));
            if self.column_after(depth, text) + 1 + width + room <= self.style.max_width {
                text.push(' ');
            } else {
                text.extend(["\n", &self.style.indent(depth)]);
            }
        }
        *text += part;
    }
}

fn place_of_prefix(prefix: &Prefix) -> Range<usize> {
    match prefix {
        Prefix::Arm(arm) => arm.tokens.span().byte_range(),
        Prefix::Score(score) => score.tokens.span().byte_range(),
    }
}

/// From after a node's leading attributes up to its children.
fn place_of_head(node: &Node) -> Range<usize> {
    let first = (node
        .prefix
        .as_ref()
        .map(|prefix| place_of_prefix(prefix).start))
    .or_else(|| node.binding.as_ref().map(|(word, _)| start(word.span)))
    .or_else(|| node.label.as_ref().map(|label| start(label.span())))
    .unwrap_or_else(|| start(node.word.span()));
    let last = (node.children.as_ref().map(|children| children.open))
        .or_else(|| {
            node.arguments
                .as_ref()
                .map(|arguments| arguments.group.span())
        })
        .unwrap_or_else(|| node.word.span());
    first..end(last)
}
