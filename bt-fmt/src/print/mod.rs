//! Lays out the syntax tree of one `bt!`.
//!
//! Printing asks [`Pieces`] for the layout of the Rust that it meets. Where that is not known yet,
//! the printer notes it and carries on, so that one run of rustfmt answers every question. The tree
//! is then printed again. It takes up to three times, since the room for a node's arguments depends
//! on the layout of the pattern or type before them.

mod comments;
mod disguises;
mod nodes;

use std::collections::BTreeMap;
use std::ops::Range;

use bt_compiler::ast::{Head, Input, Tree};
use proc_macro2::Span;
use syn::spanned::Spanned;

use crate::find::Macro;
use crate::pieces::Pieces;
use crate::rustfmt::Style;
use crate::tokens;

/// A `bt!` that has parsed.
pub(crate) struct Parsed {
    input: Input,
    /// Where its closing bracket is.
    close: usize,
    /// The end of each comment, by its start.
    comments: BTreeMap<usize, usize>,
    /// The same for the brackets of each `bt!` in its Rust.
    nested: BTreeMap<usize, usize>,
}

impl Parsed {
    pub(crate) fn new(source: &str, found: &Macro, input: Input) -> Self {
        let close = start(found.group.span_close());
        let inside = end(found.group.span_open())..close;
        let places = tokens::places(source, found.group.stream(), inside).into_iter();
        let comments = places.filter(|place| tokens::is_comment(&source[place.clone()]));
        let nested = found
            .nested()
            .into_iter()
            .map(|it| it.group.span().byte_range());
        Self {
            input,
            close,
            comments: comments.map(|place| (place.start, place.end)).collect(),
            nested: nested.map(|place| (place.start, place.end)).collect(),
        }
    }
}

/// What goes between the brackets of a `bt!`.
pub(crate) struct Printed {
    /// Each line follows a line break.
    pub(crate) lines: String,
    /// The same on one line, if its shape allows that.
    pub(crate) one_line: Option<String>,
}

/// `None` if some of the Rust has yet to be laid out. `depth` is that of the line with the `bt!`.
pub(crate) fn print(
    source: &str,
    parsed: &Parsed,
    depth: usize,
    style: Style,
    pieces: &mut Pieces,
) -> Option<Printed> {
    let mut printer = Printer {
        source,
        style,
        pieces,
        comments: parsed.comments.clone(),
        nested: &parsed.nested,
        out: String::new(),
        is_at_top: true,
        line_comment_end: None,
        unknown: 0,
    };
    let mut one_line = None;
    for tree in &parsed.input.trees {
        one_line = printer.tree(tree, depth + 1);
    }
    printer.comments_before_close(parsed.close, depth + 1);
    let lines = printer.with_nested_macros();
    let is_plain = parsed.comments.is_empty() && parsed.nested.is_empty();
    (printer.unknown == 0).then(|| Printed {
        lines,
        one_line: one_line.filter(|_| is_plain),
    })
}

struct Printer<'a> {
    source: &'a str,
    style: Style,
    pieces: &'a mut Pieces,
    /// The comments that have been neither printed nor handed to rustfmt.
    comments: BTreeMap<usize, usize>,
    nested: &'a BTreeMap<usize, usize>,
    out: String,
    /// Whether the last line was an opening bracket or an attribute, which no blank line follows.
    is_at_top: bool,
    /// How long the output was after the last `//` comment, on whose line nothing more may go.
    line_comment_end: Option<usize>,
    /// How many pieces had no layout yet.
    unknown: usize,
}

fn start(span: Span) -> usize {
    span.byte_range().start
}

fn end(span: Span) -> usize {
    span.byte_range().end
}

fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}

impl Printer<'_> {
    /// Prints a tree, and returns its form on one line if it has one.
    fn tree(&mut self, tree: &Tree, depth: usize) -> Option<String> {
        let body = tree.body.as_ref()?;
        let (head, first) = match &tree.head {
            Head::Bare => return self.nodes(&body.roots, depth),
            Head::Context(attributes, context) => {
                self.attribute_lines(attributes, depth);
                (
                    format!("for {} {{", self.type_of(&context.ty, depth)),
                    context.for_token.span,
                )
            }
            Head::Item(item) => {
                self.attribute_lines(&item.attributes, depth);
                (self.item_head(item, depth), item.keywords.span())
            }
        };
        let braces = body.braces?;
        self.entry(start(first)..start(braces.open()), depth, &head);
        self.is_at_top = true;
        for variable in body.variables.iter().flatten() {
            let place = start(variable.let_token.span)..end(variable.semicolon);
            let code = self.take(place.clone());
            let text = self.statement(depth + 1, code);
            self.entry(place, depth + 1, &text);
        }
        let root = self.nodes(&body.roots, depth + 1);
        self.close(start(braces.close()), depth, "}");
        let is_short = matches!(&tree.head, Head::Context(attributes, _) if attributes.is_empty());
        root.filter(|_| is_short && !head.contains('\n'))
            .map(|root| format!("{head} {root} }}"))
    }

    /// Doc comments are left out here, and are printed as the comments that they are.
    fn attribute_lines(&mut self, attributes: &[syn::Attribute], depth: usize) {
        for attribute in attributes {
            if let Some(text) = self.attribute(attribute, depth) {
                self.entry(attribute.span().byte_range(), depth, &text);
                self.is_at_top = true;
            }
        }
    }

    /// Prints `text` for what is at `place`, after the comments that come before its end.
    fn entry(&mut self, place: Range<usize>, depth: usize, text: &str) {
        self.comments_before_entry(place, depth);
        self.line(depth, text);
    }

    fn close(&mut self, at: usize, depth: usize, bracket: &str) {
        self.comments_before_close(at, depth + 1);
        self.line(depth, bracket);
    }

    fn line(&mut self, depth: usize, text: &str) {
        self.out.extend(["\n", &self.style.indent(depth), text]);
        self.is_at_top = false;
    }

    /// The column in which `text` ends, if it begins a line at `depth`.
    fn column_after(&self, depth: usize, text: &str) -> usize {
        let indent = if text.contains('\n') {
            0
        } else {
            depth * self.style.tab_spaces
        };
        indent + self.style.width(last_line(text))
    }

    /// Takes source text for rustfmt, with the comments in it. The input of a nested `bt!` is
    /// replaced by a marker, so that how it was typed has no effect on the Rust around it.
    fn take(&mut self, place: Range<usize>) -> String {
        while let Some((&comment, _)) = self.comments.range(place.clone()).next() {
            self.comments.remove(&comment);
        }
        let (mut text, mut from) = (String::new(), place.start);
        for (&open, &end) in self.nested.range(place.clone()) {
            text.extend([&self.source[from..open], "{\n", &self.pieces.marker, "\n}"]);
            from = end;
        }
        (text + &self.source[from..place.end]).replace("\r\n", "\n")
    }

    /// The output, with the input of each nested `bt!` in place of its marker.
    fn with_nested_macros(&self) -> String {
        let mut parts = self.out.split(&self.pieces.marker);
        let mut text = parts.next().unwrap_or_default().to_owned();
        for (after, (&open, &end)) in parts.zip(self.nested) {
            text.truncate(text.rfind('{').unwrap_or(text.len()));
            text += &self.source[open..end].replace("\r\n", "\n");
            text += after.split_once('}').map_or(after, |(_, rest)| rest);
        }
        text
    }
}
