//! How each part of a tree is disguised as a Rust statement, and is read back from rustfmt's
//! layout of that statement.

use std::ops::Range;

use bt_compiler::ast::{Binding, Item};
use proc_macro2::{Group, TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Meta, MetaList, Token};

use super::{Printer, end, last_line, start};
use crate::tokens::is_comment;

impl Printer<'_> {
    /// rustfmt's layout of `code`, or `code` itself while that is not known.
    pub(super) fn statement(&mut self, depth: usize, code: String) -> String {
        if let Some(text) = self.pieces.statement(depth, &code) {
            return text.to_owned();
        }
        self.unknown += 1;
        code
    }

    /// A node's `(arguments)`. The `item in list` of a `for_each` is disguised as an assignment.
    pub(super) fn arguments(
        &mut self,
        group: &Group,
        item: Option<&str>,
        column: usize,
        depth: usize,
    ) -> String {
        let close = start(group.span_close());
        let is_in = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word == "in");
        if let Some(item) = item
            && let Some(word) = group.stream().into_iter().find(is_in)
        {
            let list = self.source[end(word.span())..close].trim_start();
            let target = "y".repeat(self.style.width(last_line(item)) + 1) + " =";
            let text = self.call(
                close - list.len()..close,
                &format!("{target} "),
                column,
                depth,
            );
            return text.replacen(&target, &format!("{item} in"), 1);
        }
        self.call(end(group.span_open())..close, "", column, depth)
    }

    /// `(before inside)`, as the arguments of a call whose name ends in `column`.
    fn call(&mut self, inside: Range<usize>, before: &str, column: usize, depth: usize) -> String {
        let name = "x".repeat(column.saturating_sub(depth * self.style.tab_spaces).max(1));
        let code = format!("{name}({before}{});", self.take(inside));
        between(&self.statement(depth, code), &name, ";").to_owned()
    }

    /// `pattern if guard`, as an arm of a `match` one level further out.
    pub(super) fn arm(&mut self, place: Range<usize>, depth: usize) -> String {
        let code = format!("match x {{\n{} => {{}}\n}}", self.take(place));
        between(&self.statement(depth - 1, code), "{", "=>").to_owned()
    }

    /// A score, as an argument that a comment forces on to a line of its own.
    pub(super) fn score(&mut self, place: Range<usize>, depth: usize) -> String {
        let code = format!("score(\n//\n{},\n);", self.take(place));
        let call = self.statement(depth - 1, code);
        between(&call, "//", ")").trim_end_matches(',').to_owned()
    }

    pub(super) fn type_of(&mut self, ty: &syn::Type, depth: usize) -> String {
        let code = format!("let _: {};", self.take(ty.span().byte_range()));
        between(&self.statement(depth, code), ":", ";").to_owned()
    }

    pub(super) fn binding(&mut self, binding: &Binding, depth: usize) -> String {
        let mutability = if binding.mutability.is_some() {
            "mut "
        } else {
            ""
        };
        match &binding.ty {
            Some(ty) => format!("{mutability}{}: {}", binding.name, self.type_of(ty, depth)),
            None => format!("{mutability}{}", binding.name),
        }
    }

    /// `None` for a doc comment.
    pub(super) fn attribute(&mut self, attribute: &syn::Attribute, depth: usize) -> Option<String> {
        let place = attribute.span().byte_range();
        if is_comment(&self.source[place.clone()]) {
            return None;
        }
        // rustfmt leaves `#[guarded_by(!is_near)]` as it was typed, but not such a call.
        if let Meta::List(list) = &attribute.meta
            && !is_plain(list)
            && list
                .parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated)
                .is_ok()
            && let (Some(name), syn::MacroDelimiter::Paren(brackets)) =
                (list.path.get_ident(), &list.delimiter)
        {
            let column = self.column_after(depth, &format!("#[{name}"));
            let inside = end(brackets.span.open())..start(brackets.span.close());
            return Some(format!("#[{name}{}]", self.call(inside, "", column, depth)));
        }
        let code = format!("{}\nstruct X;", self.take(place));
        Some(between(&self.statement(depth, code), "", "struct X").to_owned())
    }

    /// The head of an item with its `{`, as that of a function which returns the context.
    pub(super) fn item_head(&mut self, item: &Item, depth: usize) -> String {
        let title = format!("{} {}", spaced(item.keywords.clone()), item.name);
        let mut take = |span: Option<proc_macro2::Span>| {
            span.map(|it| self.take(it.byte_range()))
                .unwrap_or_default()
        };
        let generics = take(
            item.generics
                .lt_token
                .zip(item.generics.gt_token)
                .and_then(|(open, close)| open.span.join(close.span)),
        );
        let parameters = take(item.parentheses.as_ref().map(Group::span));
        let context = take(item.context.as_ref().map(|context| context.ty.span()));
        let clause = item.generics.where_clause.as_ref();
        let clause = take(clause.and_then(|it| it.where_token.span.join(it.span())));

        // `fn ` is three columns, `->` is one less than `for`, and a function must have `()`.
        let (added, parentheses) = if parameters.is_empty() {
            (4, "()")
        } else {
            (2, &*parameters)
        };
        let name = "x".repeat(self.style.width(&title) - added);
        let code = format!("fn {name}{generics}{parentheses} -> {context} {clause} {{\nx;\n}}");
        let text = self.statement(depth, code);
        let Ok(function) = syn::parse_str::<syn::ItemFn>(&text) else {
            return text;
        };
        let syn::ReturnType::Type(arrow, _) = &function.sig.output else {
            return text;
        };
        let (parentheses, arrow) = (function.sig.paren_token.span.join(), arrow.span());
        let kept_to = if parameters.is_empty() {
            start(parentheses)
        } else {
            end(parentheses)
        };
        [
            &title,
            &text[end(function.sig.ident.span())..kept_to],
            &text[end(parentheses)..start(arrow)],
            "for",
            &text[end(arrow)..end(function.block.brace_token.span.open())],
        ]
        .concat()
    }
}

/// What is after the first `open` and before the last `close`, without white space around it.
fn between<'a>(text: &'a str, open: &str, close: &str) -> &'a str {
    let after = text.split_once(open).map_or(text, |(_, after)| after);
    after
        .rsplit_once(close)
        .map_or(after, |(inside, _)| inside)
        .trim()
}

/// Whether an attribute's arguments are only words, strings and lists of those.
fn is_plain(list: &MetaList) -> bool {
    let entries = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
    entries.is_ok_and(|entries| {
        entries.iter().all(|entry| match entry {
            Meta::Path(_) => true,
            Meta::List(list) => is_plain(list),
            Meta::NameValue(pair) => matches!(pair.value, Expr::Lit(_)),
        })
    })
}

/// Keywords such as `pub(in crate::arm) const tree`.
fn spaced(keywords: TokenStream) -> String {
    let mut text = String::new();
    for token in keywords {
        match token {
            TokenTree::Group(group) => text.extend(["(", &spaced(group.stream()), ")"]),
            TokenTree::Ident(word) if !text.is_empty() && !text.ends_with(':') => {
                text.extend([" ", &word.to_string()]);
            }
            token => text += &token.to_string(),
        }
    }
    text
}
