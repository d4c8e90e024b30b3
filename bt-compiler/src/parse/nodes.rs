//! Parsing nodes: `#[attributes] "label": kind(arguments) { children }`.
//!
//! After a mistake the parser notes it on the node, and goes on from the next comma.

use proc_macro2::extra::DelimSpan;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenTree};
use syn::Token;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser as _};

use super::{prefixes, unknown_kind};
use crate::ast::{Argument, Arguments, Children, Node, Prefix};
use crate::diagnostics::Diagnostics;
use crate::kinds::{self, Keyword, Shape};
use crate::limits::{self, PAST_LIMIT_FIX};
use crate::tokens::{self, next_token};

/// The nodes at the top of a tree.
pub(super) fn roots(input: ParseStream<'_>) -> Vec<Node> {
    let roots = NodeParser::default().list(
        input,
        Nesting {
            level: 1,
            is_angled: false,
        },
        Shape::Composite,
    );
    tokens::rest(input);
    roots
}

#[derive(Default)]
struct NodeParser {
    /// The mistakes that no node has taken yet.
    diagnostics: Diagnostics,
    count: usize,
    /// The tree is past a limit, so nothing more of it is read.
    is_too_large: bool,
}

/// Where a list of nodes stands.
#[derive(Clone, Copy)]
struct Nesting {
    level: usize,
    /// Whether a `>` ends the list, rather than the end of a group.
    is_angled: bool,
}

impl Nesting {
    fn ends(self, input: ParseStream<'_>) -> bool {
        input.is_empty() || (self.is_angled && input.peek(Token![>]))
    }
}

impl NodeParser {
    fn list(&mut self, input: ParseStream<'_>, at: Nesting, shape: Shape) -> Vec<Node> {
        let mut nodes = Vec::new();
        while !at.ends(input) && !self.is_too_large {
            let mut node = self.up_to_the_word(input, shape);
            if let Some(limit) = limits::passed_by(self.count, at.level) {
                self.diagnostics.error(&node.word, limit, PAST_LIMIT_FIX);
                self.is_too_large = true;
            } else {
                self.count += 1;
                self.word_and_after(input, at, &mut node);
                node.comma = self.separator(input, at);
            }
            node.mistakes_after = self.take_mistakes();
            nodes.push(node);
        }
        nodes
    }

    fn take_mistakes(&mut self) -> Vec<syn::Error> {
        std::mem::take(&mut self.diagnostics.errors)
    }

    fn up_to_the_word(&mut self, input: ParseStream<'_>, shape: Shape) -> Node {
        let (start, mut attributes) = (input.span(), self.attributes(input));
        let prefix = match shape {
            Shape::Arms => prefixes::arm(input).map(|arm| Prefix::Arm(Box::new(arm))),
            Shape::Scored(scores) => prefixes::score(input, scores, &mut self.diagnostics)
                .map(Box::new)
                .map(Prefix::Score),
            _ => None,
        };
        if shape == Shape::Arms && prefix.is_none() {
            let fix = "write `pattern => node`, or `_ => node` for everything else";
            self.diagnostics.error(
                next_token(input),
                "each child of `switch` needs a pattern",
                fix,
            );
        }
        attributes.extend(self.attributes(input));
        let (binding, label) = (prefixes::let_binding(input), self.label(input));
        attributes.extend(self.attributes(input));

        let word = input
            .fork()
            .call(Ident::parse_any)
            .ok()
            .filter(|word| word != "move");
        Node {
            start,
            attributes,
            prefix,
            binding,
            label,
            has_word: word.is_some() && !input.peek2(Token![::]) && !input.peek2(Token![.]),
            word: word.unwrap_or_else(|| Ident::new("invalid", next_token(input).span())),
            arguments: None,
            children: None,
            comma: None,
            mistakes: self.take_mistakes(),
            mistakes_after: Vec::new(),
        }
    }

    fn word_and_after(&mut self, input: ParseStream<'_>, at: Nesting, node: &mut Node) {
        let shape = if node.has_word {
            let _ = input.call(Ident::parse_any);
            node.arguments = self.parentheses(input, &node.word);
            match kinds::find(&node.word.to_string()) {
                Some(row) => Some(row.shape),
                None => self.unknown(input, at, &node.word),
            }
        } else {
            self.not_a_node(input, at);
            None
        };
        if shape.is_some() && input.peek(syn::token::Bracket) {
            self.diagnostics.error(
                next_token(input),
                "children go in `{ }` or `< >`",
                "replace the `[ ]`",
            );
        }
        node.mistakes.extend(self.take_mistakes());
        node.children = shape.and_then(|shape| self.children(input, at.level + 1, shape));
    }

    fn not_a_node(&mut self, input: ParseStream<'_>, at: Nesting) {
        let first = next_token(input);
        let fix = match first {
            _ if at.ends(input) || input.peek(Token![,]) => {
                "write one here, such as `action(..)`".into()
            }
            TokenTree::Group(_) => {
                "remove the brackets; to group nodes, write `sequence { .. }`".into()
            }
            _ if input.peek(Token![!]) => "to negate a node, write `inverter { .. }`".into(),
            _ => unknown_kind::bare_leaf_fix(None),
        };
        self.diagnostics.error(first, "expected a node", fix);
        if tokens::group(input, Delimiter::Brace).is_none() {
            skip_node(input, at);
        }
    }

    /// Reports a word that is no kind. If children follow, says how they were probably meant.
    fn unknown(&mut self, input: ParseStream<'_>, at: Nesting, word: &Ident) -> Option<Shape> {
        let has_children =
            input.peek(Token![<]) || (input.peek(syn::token::Brace) && !is_struct_literal(input));
        let guess = unknown_kind::guess(&word.to_string(), has_children);
        if let Some((problem, fix)) = unknown_kind::declaration(&word.to_string()) {
            self.diagnostics.error(word, problem, fix);
            tokens::until(input, |input| input.peek(Token![;]));
            let _ = input.parse::<Token![;]>();
        } else {
            self.diagnostics
                .error(word, format!("unknown node kind `{word}`"), guess.fix);
        }
        if !has_children {
            skip_node(input, at);
        }
        has_children.then(|| guess.row.map_or(Shape::Composite, |row| row.shape))
    }

    fn parentheses(&mut self, input: ParseStream<'_>, word: &Ident) -> Option<Arguments> {
        let group = tokens::group(input, Delimiter::Parenthesis);
        if kinds::find(&word.to_string()).is_none_or(|row| row.keyword != Keyword::ForEach) {
            return group.map(|group| Arguments {
                item: None,
                list: tokens::read(group.stream(), arguments),
                group,
            });
        }
        let with_item = |group: Group| {
            let header = |input: ParseStream<'_>| {
                let item = prefixes::binding(input)?;
                input.parse::<Token![in]>()?;
                Ok((Some(item), arguments(input)))
            };
            let (item, list) = header.parse2(group.stream()).unwrap_or_default();
            Arguments { group, item, list }
        };
        let arguments = group.map(with_item);
        if arguments.as_ref().is_none_or(|it| it.item.is_none()) {
            let problem = "`for_each` needs a name and a type for its item, and a closure that gives the items";
            self.diagnostics.error(
                word,
                problem,
                "write `for_each(item: Type in |ctx| &ctx.list)`",
            );
        }
        arguments
    }

    /// `None` if there are no brackets at all.
    fn children(&mut self, input: ParseStream<'_>, level: usize, shape: Shape) -> Option<Children> {
        let is_angled = input.peek(Token![<]);
        let at = Nesting { level, is_angled };
        if let Ok(open) = input.parse::<Token![<]>() {
            let nodes = self.list(input, at, shape);
            let close = input.span();
            if input.parse::<Token![>]>().is_err() {
                self.diagnostics.error(
                    open,
                    "this `<` is never closed",
                    "add a `>` after the last child",
                );
            }
            return Some(Children {
                is_angled,
                open: open.span,
                close,
                nodes,
            });
        }
        let (span, inside) = brackets(input)?;
        let nodes = self.list(&inside, at, shape);
        tokens::rest(&inside);
        Some(Children {
            is_angled,
            open: span.open(),
            close: span.close(),
            nodes,
        })
    }

    fn separator(&mut self, input: ParseStream<'_>, at: Nesting) -> Option<Span> {
        if at.ends(input) {
            return None;
        }
        if let Ok(comma) = input.parse::<Token![,]>() {
            return Some(comma.span);
        }
        if let Ok(semicolon) = input.parse::<Token![;]>() {
            self.diagnostics.error(
                semicolon,
                "expected `,` between nodes, found `;`",
                "replace it with `,`",
            );
        } else if input.peek(Ident::peek_any) || input.peek(syn::Lit) || input.peek(Token![#]) {
            self.diagnostics.error(
                next_token(input),
                "expected `,` between nodes",
                "add a `,` before this",
            );
        } else {
            self.diagnostics.error(
                next_token(input),
                "expected `,` or the end of the children",
                "remove this",
            );
            let _ = input.parse::<TokenTree>();
            skip_node(input, at);
            let _ = input.parse::<Token![,]>();
        }
        None
    }

    fn label(&mut self, input: ParseStream<'_>) -> Option<syn::LitStr> {
        if input.peek(Ident::peek_any) && input.peek2(Token![:]) && !input.peek2(Token![::]) {
            let word = input.call(Ident::parse_any).ok()?;
            self.diagnostics
                .error(&word, "a label is a string", format!("write `\"{word}\":`"));
            input.parse::<Token![:]>().ok()?;
            return Some(syn::LitStr::new(&word.to_string(), word.span()));
        }
        let label = input.parse::<Option<syn::LitStr>>().ok()??;
        if input.parse::<Token![:]>().is_err() {
            self.diagnostics.error(
                &label,
                "expected `:` after a label",
                "write `\"label\": node`",
            );
        }
        Some(label)
    }

    fn attributes(&mut self, input: ParseStream<'_>) -> Vec<syn::Attribute> {
        input
            .call(syn::Attribute::parse_outer)
            .unwrap_or_else(|error| {
                self.diagnostics.errors.push(error);
                Vec::new()
            })
    }
}

fn arguments(input: ParseStream<'_>) -> Vec<Argument> {
    let mut arguments = Vec::new();
    while !input.is_empty() {
        let is_named =
            input.peek(Ident::peek_any) && input.peek2(Token![=]) && !input.peek2(Token![==]);
        let name = is_named
            .then(|| input.call(Ident::parse_any).ok())
            .flatten();
        if is_named {
            let _ = input.parse::<Token![=]>();
        }
        let value = tokens::expression(input, |input| input.peek(Token![,]));
        let _ = input.parse::<Token![,]>();
        arguments.push(Argument { name, value });
    }
    arguments
}

fn brackets(input: ParseStream<'_>) -> Option<(DelimSpan, syn::parse::ParseBuffer<'_>)> {
    use syn::parse::discouraged::AnyDelimiter;
    (input.peek(syn::token::Brace) || input.peek(syn::token::Bracket))
        .then(|| input.parse_any_delimiter().ok())
        .flatten()
        .map(|(_, span, inside)| (span, inside))
}

fn skip_node(input: ParseStream<'_>, at: Nesting) {
    tokens::until(input, |input| at.ends(input) || input.peek(Token![,]));
}

/// Whether the braces that come next hold `field: value` or `field`, rather than nodes.
fn is_struct_literal(input: ParseStream<'_>) -> bool {
    brackets(&input.fork()).is_some_and(|(_, inside)| {
        let is_alone =
            inside.peek2(Token![,]) || inside.cursor().ident().is_some_and(|(_, rest)| rest.eof());
        let is_field = inside.peek(syn::Ident)
            && (inside.peek2(Token![:])
                || is_alone && !kinds::starts_with_kind(&next_token(&inside).into()));
        tokens::rest(&inside);
        is_field
    })
}
