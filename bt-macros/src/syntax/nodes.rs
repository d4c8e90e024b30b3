//! Parsing nodes: `#[attributes] "label": kind(arguments) { children }`.
//!
//! After a mistake the parser leaves a *stand-in*, a node of the kind `Invalid`, and goes on from
//! the next comma.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use syn::Token;
use syn::ext::IdentExt;
use syn::parse::ParseStream;

use super::arguments::{self, Arguments};
use super::kinds::{self, Row, Shape};
use super::limits::{MAX_LEVELS, MAX_NODES, PAST_LIMIT_FIX};
use super::parser::{Parser, Position};
use super::tree::{Attributes, Kind, Node, NodeId, Origin, Role};
use super::{arms, attributes, tokens, unknown_kind};

/// The tree is past a limit, which has been reported. Nothing more of it is read.
pub(super) struct TooLarge;

impl Position {
    fn ends(self, input: ParseStream<'_>) -> bool {
        input.is_empty() || (self.angled && input.peek(Token![>]))
    }
}

impl Parser {
    /// Parses nodes up to the end of their list. In a `switch`, it returns the arms' patterns.
    pub(super) fn list(
        &mut self,
        input: ParseStream<'_>,
        at: Position,
        shape: Shape,
    ) -> Result<Vec<TokenStream>, TooLarge> {
        let (mut patterns, has_arms) = (Vec::new(), shape == Shape::Arms);
        while !at.ends(input) {
            let mut written = self.attributes(input);
            let arm = has_arms.then(|| arms::arm(input)).flatten();
            if has_arms && arm.is_none() {
                let fix = "write `pattern => node`, or `_ => node` for everything else";
                self.diagnostics.error(
                    next_token(input),
                    "each child of `switch` needs a pattern",
                    fix,
                );
            }

            let score = match shape {
                Shape::Scored(scores) => self.score(input, scores),
                _ => None,
            };

            let outer_bindings = self.arm_bindings.len();
            self.arm_bindings
                .extend(arm.iter().flat_map(|arm| arm.bindings.clone()));
            written.extend(self.attributes(input));
            let declared = self.let_header(input);
            let outer_values = self.scope.visible.len();
            let was_in_let = self.scope.is_in_let;
            self.scope.is_in_let |= declared.is_some();
            let node = self.node(input, at, written)?;
            self.scope.is_in_let = was_in_let;
            self.scope.visible.truncate(outer_values);
            if let Some(declared) = declared {
                self.declare_let(declared, node);
            }
            self.arm_bindings.truncate(outer_bindings);

            if let Some(arm) = arm {
                self.check_guard(node, &arm);
                self.nodes[node].pattern = Some(tokens::respaced(&arm.tokens));
                patterns.extend(self.bind_self(self.spell_out_self(arm.tokens)));
            }
            if let Some(score) = score {
                self.attach_score(node, &score);
            }
            self.separator(input, at);
        }
        Ok(patterns)
    }

    fn separator(&mut self, input: ParseStream<'_>, at: Position) {
        if at.ends(input) || input.parse::<Token![,]>().is_ok() {
            return;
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
    }

    fn node(
        &mut self,
        input: ParseStream<'_>,
        at: Position,
        mut written: Vec<syn::Attribute>,
    ) -> Result<NodeId, TooLarge> {
        let label = self.label(input);
        written.extend(self.attributes(input));
        let attributes = attributes::of_node(&written, &mut self.diagnostics);

        let first = next_token(input);
        let word = input
            .fork()
            .call(Ident::parse_any)
            .ok()
            .filter(|word| word != "move");
        let id = self.push_node(
            word.clone()
                .unwrap_or_else(|| Ident::new("invalid", first.span())),
            at,
        )?;
        (self.nodes[id].label, self.nodes[id].attributes) = (label, attributes);

        let (Some(word), false) = (word, input.peek2(Token![::]) || input.peek2(Token![.])) else {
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
            return Ok(id);
        };
        // A keyword could not end a path.
        let name = input.fork().parse::<Ident>().ok();
        self.kind_words
            .extend(name.filter(|name| !name.to_string().starts_with("r#")));
        let _ = input.call(Ident::parse_any);
        let parentheses = tokens::group(input, Delimiter::Parenthesis);
        self.nodes[id].arguments = parentheses
            .as_ref()
            .map(|group| tokens::one_line(&group.stream()))
            .unwrap_or_default();

        if let Some(row) = kinds::find(&word.to_string()) {
            self.nodes[id].role = row.shape.role();
            let (outer_values, has_item) = (self.scope.visible.len(), row.word == "for_each");
            let mut parentheses = parentheses;
            if has_item {
                parentheses = self.item_header(id, parentheses.as_ref());
            }
            let arms = self.children(input, id, at, row.shape)?;
            self.scope.visible.truncate(outer_values);
            if parentheses.is_some() || !has_item {
                self.read_kind(id, row, parentheses.as_ref(), arms);
            }
            self.splice(id, at)?;
        } else {
            self.unknown(input, id, at)?;
        }
        Ok(id)
    }

    fn unknown(
        &mut self,
        input: ParseStream<'_>,
        id: NodeId,
        at: Position,
    ) -> Result<(), TooLarge> {
        let word = self.nodes[id].word.clone();
        let has_children =
            input.peek(Token![<]) || (input.peek(syn::token::Brace) && !is_struct_literal(input));
        let guess = unknown_kind::guess(&word.to_string(), has_children);
        if let Some((problem, fix)) = unknown_kind::declaration(&word.to_string()) {
            self.diagnostics.error(&word, problem, fix);
            tokens::until(input, |input| input.peek(Token![;]));
            let _ = input.parse::<Token![;]>();
        } else {
            self.diagnostics
                .error(&word, format!("unknown node kind `{word}`"), guess.fix);
        }
        if has_children {
            self.children(
                input,
                id,
                at,
                guess.row.map_or(Shape::Composite, |row| row.shape),
            )?;
        } else {
            skip_node(input, at);
        }
        Ok(())
    }

    /// `None` if there are no brackets at all.
    fn children(
        &mut self,
        input: ParseStream<'_>,
        parent: NodeId,
        outer: Position,
        shape: Shape,
    ) -> Result<Option<Vec<TokenStream>>, TooLarge> {
        let at = Position {
            parent: Some(parent),
            level: outer.level + 1,
            angled: false,
        };
        if let Ok(open) = input.parse::<Token![<]>() {
            let patterns = self.list(input, Position { angled: true, ..at }, shape)?;
            if input.parse::<Token![>]>().is_err() {
                self.diagnostics.error(
                    open,
                    "this `<` is never closed",
                    "add a `>` after the last child",
                );
            }
            return Ok(Some(patterns));
        }
        if input.peek(syn::token::Bracket) {
            self.diagnostics.error(
                next_token(input),
                "children go in `{ }` or `< >`",
                "replace the `[ ]`",
            );
        }
        let Some(inside) = brackets(input) else {
            return Ok(None);
        };
        let patterns = self.list(&inside, at, shape);
        tokens::rest(&inside);
        patterns.map(Some)
    }

    fn read_kind(
        &mut self,
        id: NodeId,
        row: &Row,
        parentheses: Option<&Group>,
        arms: Option<Vec<TokenStream>>,
    ) {
        let errors = self.diagnostics.errors.len();
        let unread = parentheses
            .map(|group| tokens::read(self.spell_out_self(group.stream()), arguments::split))
            .unwrap_or_default();
        let wants_children = arms.is_none() && !matches!(row.shape, Shape::Leaf(_));
        if wants_children
            && unread
                .iter()
                .any(|argument| argument.name.is_none() && starts_with_kind(&argument.value.tokens))
        {
            let fix = format!(
                "write `{} {{ .. }}`; parentheses hold a node's arguments",
                row.word
            );
            return self
                .diagnostics
                .error(parentheses, "children go in `{ }` or `< >`", fix);
        }
        self.count_children(id, row, arms.is_some());

        // Rust that cannot compile stays out of the expansion, where it would be reported again.
        let (patterns, children) = (
            arms.as_ref().map_or(0, Vec::len),
            self.nodes[id].children.len(),
        );
        let lacks_patterns = row.shape == Shape::Arms && (patterns == 0 || patterns < children);
        if lacks_patterns
            || unread
                .iter()
                .any(|argument| self.uses_arm_binding(id, &argument.value))
        {
            return;
        }
        let mut arguments = Arguments {
            parser: self,
            node: id,
            unread,
            arms: arms.unwrap_or_default(),
            offered: Vec::new(),
        };
        let kind = (row.read)(&mut arguments);
        arguments.finish();
        if let Some(kind) = kind.filter(|_| self.diagnostics.errors.len() == errors) {
            self.nodes[id].kind = kind;
        }
    }

    /// Adds a node that stays a stand-in unless its kind and arguments are read without a mistake.
    pub(super) fn push_node(&mut self, word: Ident, at: Position) -> Result<NodeId, TooLarge> {
        let limit = match () {
            () if self.nodes.len() == MAX_NODES => Some("have at most 10,000 nodes"),
            () if at.level > MAX_LEVELS => Some("be at most 128 levels deep"),
            () => None,
        };
        if let Some(limit) = limit {
            self.diagnostics
                .error(word, format!("a tree may {limit}"), PAST_LIMIT_FIX);
            return Err(TooLarge);
        }
        let id = self.nodes.push(stand_in(word, at.parent));
        if let Some(parent) = at.parent {
            self.nodes[parent].children.push(id);
        }
        Ok(id)
    }

    fn label(&mut self, input: ParseStream<'_>) -> Option<String> {
        if input.peek(Ident::peek_any) && input.peek2(Token![:]) && !input.peek2(Token![::]) {
            let word = input.call(Ident::parse_any).ok()?;
            self.diagnostics
                .error(&word, "a label is a string", format!("write `\"{word}\":`"));
            input.parse::<Token![:]>().ok()?;
            return Some(word.to_string());
        }
        let label = input.parse::<Option<syn::LitStr>>().ok()??;
        if input.parse::<Token![:]>().is_err() {
            self.diagnostics.error(
                &label,
                "expected `:` after a label",
                "write `\"label\": node`",
            );
        }
        Some(label.value())
    }

    pub(super) fn attributes(&mut self, input: ParseStream<'_>) -> Vec<syn::Attribute> {
        input
            .call(syn::Attribute::parse_outer)
            .unwrap_or_else(|error| {
                self.diagnostics.errors.push(error);
                Vec::new()
            })
    }
}

pub(super) fn stand_in(word: Ident, parent: Option<NodeId>) -> Node {
    Node {
        kind: Kind::Invalid,
        word,
        role: Role::Constant,
        arguments: String::new(),
        options: Vec::new(),
        label: None,
        pattern: None,
        score: None,
        attributes: Attributes::default(),
        origin: Origin::Alone,
        parent,
        children: Vec::new(),
        values: Vec::new(),
    }
}

/// Something to point at: the next token, or the bracket that closes the group.
pub(super) fn next_token(input: ParseStream<'_>) -> TokenTree {
    input.cursor().token_tree().map_or_else(
        || Ident::new("end", input.span()).into(),
        |(token, _)| token,
    )
}

fn brackets(input: ParseStream<'_>) -> Option<syn::parse::ParseBuffer<'_>> {
    use syn::parse::discouraged::AnyDelimiter;
    (input.peek(syn::token::Brace) || input.peek(syn::token::Bracket))
        .then(|| input.parse_any_delimiter().ok())
        .flatten()
        .map(|(_, _, inside)| inside)
}

fn skip_node(input: ParseStream<'_>, at: Position) {
    tokens::until(input, |input| at.ends(input) || input.peek(Token![,]));
}

/// Whether the braces that come next hold `field: value` or `field`, rather than nodes.
fn is_struct_literal(input: ParseStream<'_>) -> bool {
    brackets(&input.fork()).is_some_and(|inside| {
        let is_alone =
            inside.peek2(Token![,]) || inside.cursor().ident().is_some_and(|(_, rest)| rest.eof());
        let is_field = inside.peek(syn::Ident)
            && (inside.peek2(Token![:])
                || is_alone && !starts_with_kind(&next_token(&inside).into()));
        tokens::rest(&inside);
        is_field
    })
}

fn starts_with_kind(tokens: &TokenStream) -> bool {
    matches!(tokens.clone().into_iter().next(), Some(TokenTree::Ident(word)) if kinds::find(&word.to_string()).is_some())
}
