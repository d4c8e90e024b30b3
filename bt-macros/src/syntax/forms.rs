//! What surrounds the root node: nothing, `for Context { .. }`, or a whole `tree` item.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Token;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser as _};
use syn::punctuated::Punctuated;

use super::kinds::Shape;
use super::nodes::{TooLarge, next_token, stand_in};
use super::parser::{Parser, Position};
use super::scores::begins_a_node;
use super::tree::{
    Attributes, Callee, Clock, Context, Fragment, Inlinable, Item, Kind, Parameter, ROOT, Tree,
    Variable,
};
use super::{attributes, item_attributes, tokens};
use crate::arena::Arena;
use crate::diagnostics::{Diagnostics, Lint};

syn::custom_keyword!(tree);
syn::custom_keyword!(inline);

const KEEP_IT_PRIVATE: &str =
    "remove `pub`, and keep in the context what code outside the tree needs";

/// Whether the input is items, or an attempt at one.
pub(super) fn is_item(input: ParseStream<'_>) -> bool {
    let ahead = input.fork();
    let _ = ahead.call(syn::Attribute::parse_outer);
    let is_visible = !matches!(ahead.parse(), Ok(syn::Visibility::Inherited));
    let is_declared =
        ahead.peek(Token![const]) || ahead.peek(Token![struct]) || ahead.peek(Token![fn]);
    let is_named = ahead.peek(syn::Ident)
        && (ahead.peek2(Token![for]) || ahead.peek2(syn::token::Paren) && ahead.peek3(Token![for]));
    let is_inline = ahead.peek(inline) && (ahead.peek2(syn::Ident) || ahead.peek2(Token![const]));
    is_visible
        || is_declared
        || is_inline
        || is_named
        || ahead.peek(tree) && !ahead.peek2(syn::token::Paren)
}

pub(super) fn expression(parser: &mut Parser, input: ParseStream<'_>) -> Context {
    let ahead = input.fork();
    if ahead.call(syn::Attribute::parse_outer).is_err() || !ahead.peek(Token![for]) {
        parser.root(input, Attributes::default());
        return Context::Inferred;
    }

    let written = parser.attributes(input);
    let outer = attributes::of_node(&written, &mut parser.diagnostics);
    let named = context(input).and_then(|context| match context {
        Context::AnyWith(bounds) => Err(syn::Error::new_spanned(
            bounds,
            "only an item's context can be `impl Trait`\nhelp: name a type, or write `tree Name for impl .. { .. }`",
        )),
        context => Ok((context, body(input)?)),
    });
    match named {
        Ok((context, inside)) => {
            parser.names_context = true;
            parser.root(&inside, outer);
            if !input.is_empty() {
                parser.diagnostics.error(
                    next_token(input),
                    "expected the end of the tree",
                    "remove this",
                );
            }
            context
        }
        Err(error) => {
            parser.diagnostics.errors.push(error);
            Context::Inferred
        }
    }
}

/// `Err` if not even the name could be read. With a name, the type is defined whatever follows.
pub(super) fn item(parser: &mut Parser, input: ParseStream<'_>) -> syn::Result<Context> {
    parser.names_context = true;
    let (attributes, visibility) = (input.call(syn::Attribute::parse_outer)?, input.parse()?);
    let (before, constness, after): (Option<inline>, _, Option<inline>) =
        (input.parse()?, input.parse()?, input.parse()?);
    if input.parse::<tree>().is_err() {
        parser.diagnostics.error(
            next_token(input),
            "expected `tree`",
            "an item is written `tree Name for Context { .. }`",
        );
        if input.peek2(syn::Ident) {
            input.parse::<TokenTree>()?;
        }
    }
    let name = input
        .parse()
        .map_err(|error| parser.diagnostics.errors.pop().unwrap_or(error))?;
    let generics = syn::Generics::default();
    let mut item = Item {
        attributes,
        code_attributes: Vec::new(),
        is_deprecated: false,
        serde_derives: Vec::new(),
        entity_mapping: super::entities::EntityMapping::default(),
        visibility,
        constness,
        inline: before.or(after).map(|word| Inlinable::at(word.span)),
        name,
        generics,
        parameters: Vec::new(),
        variables: Vec::new(),
        clock: Clock::Exact,
        field_uses: Vec::new(),
    };

    let header = header(input, &mut item);
    attributes::clock(&mut item, &mut parser.diagnostics);
    attributes::requirements(&mut item, &mut parser.diagnostics);
    let allowed = item_attributes::share_out(&mut item, &mut parser.diagnostics);
    parser.item = Some(item);
    match header.and_then(|context| Ok((context, body(input)?))) {
        Ok((context, inside)) => {
            parser.variables(&inside);
            parser.root(
                &inside,
                Attributes {
                    allowed,
                    ..Attributes::default()
                },
            );
            Ok(context)
        }
        Err(error) => {
            parser.diagnostics.errors.push(error);
            tokens::until(input, |input| input.peek(syn::token::Brace));
            tokens::group(input, Delimiter::Brace);
            Ok(Context::AnyWith(TokenStream::new()))
        }
    }
}

/// `<generics>(parameters) for Context where ..`
fn header(input: ParseStream<'_>, item: &mut Item) -> syn::Result<Context> {
    item.generics = input.parse()?;
    if let Some(parentheses) = tokens::group(input, Delimiter::Parenthesis) {
        let list = |input: ParseStream<'_>| {
            Punctuated::<_, Token![,]>::parse_terminated_with(input, parameter)
        };
        item.parameters = list.parse2(parentheses.stream())?.into_iter().collect();
    }
    if !input.peek(Token![for]) {
        let help = format!(
            "add `for Context` before this, where `Context` is the type that `{}` is ticked with",
            item.name
        );
        return Err(input.error(format!("a `tree` item must name its context\nhelp: {help}")));
    }
    let context = context(input)?;
    item.generics.where_clause = input.parse()?;
    Ok(context)
}

fn parameter(input: ParseStream<'_>) -> syn::Result<Parameter> {
    if input.peek(Token![pub]) {
        let visibility: syn::Visibility = input.parse()?;
        let message = format!("a parameter cannot be `pub`\nhelp: {KEEP_IT_PRIVATE}");
        return Err(syn::Error::new_spanned(visibility, message));
    }
    // Parameters and variables are always writable.
    input.parse::<Option<Token![mut]>>()?;
    let name: Ident = input.parse()?;
    if input.parse::<Token![:]>().is_err() {
        return Err(syn::Error::new(
            name.span(),
            format!(
                "`{name}` needs a type, because the tree may store it\nhelp: write `{name}: Type`"
            ),
        ));
    }
    Ok(Parameter {
        name,
        ty: input.parse()?,
        stored: false,
    })
}

fn context(input: ParseStream<'_>) -> syn::Result<Context> {
    input.parse::<Token![for]>()?;
    let mut ty = input.parse()?;
    while let syn::Type::Group(invisible) = ty {
        ty = *invisible.elem;
    }
    Ok(match ty {
        syn::Type::ImplTrait(any) => Context::AnyWith(any.bounds.into_token_stream()),
        ty => Context::Type(Box::new(ty)),
    })
}

fn body(input: ParseStream<'_>) -> syn::Result<syn::parse::ParseBuffer<'_>> {
    if !input.peek(syn::token::Brace) {
        return Err(input.error("expected `{`\nhelp: the root node goes in braces after the context: `for Context { .. }`"));
    }
    let inside;
    syn::braced!(inside in input);
    Ok(inside)
}

impl Parser {
    fn variables(&mut self, input: ParseStream<'_>) {
        while self.begins_variable(input) {
            match variable(input) {
                Ok((variable, initial)) => {
                    let _ = self.refuse_statements(&initial);
                    self.note_field_uses(&initial);
                    self.declare(variable);
                }
                Err(error) => {
                    self.diagnostics.errors.push(error);
                    self.lost_a_variable = true;
                    tokens::until(input, |input| input.peek(Token![;]));
                }
            }
            let _ = input.parse::<Token![;]>();
        }
    }

    /// Takes a `let`, and reports what may be written before one in Rust but not here.
    fn begins_variable(&mut self, input: ParseStream<'_>) -> bool {
        let ahead = input.fork();
        let attributes = ahead.call(syn::Attribute::parse_outer).unwrap_or_default();
        let visibility = ahead.parse().unwrap_or(syn::Visibility::Inherited);
        if ahead.parse::<Token![let]>().is_err() {
            return false;
        }
        input.advance_to(&ahead);
        if let Some(attribute) = attributes.first() {
            let fix = "write a `//` comment, or put the attribute on the item";
            self.diagnostics.error(
                attribute,
                "a variable cannot have an attribute or a doc comment",
                fix,
            );
        }
        if !matches!(visibility, syn::Visibility::Inherited) {
            self.diagnostics
                .error(visibility, "a variable cannot be `pub`", KEEP_IT_PRIVATE);
        }
        true
    }

    fn declare(&mut self, variable: Variable) {
        let Some(item) = &mut self.item else { return };
        let name = &variable.name;
        if item.field_names().any(|declared| declared == name) {
            self.diagnostics.error(
                name,
                format!("`self.{name}` is already declared"),
                "give this variable another name",
            );
        } else {
            item.variables.push(variable);
        }
    }

    /// `outer` is what was written before the braces, which counts as written on the root.
    fn root(&mut self, input: ParseStream<'_>, outer: Attributes) {
        if let Some(at) = self.below {
            return self.root_of_part(input, at, outer);
        }
        let closing = next_token(input);
        let listed = self.list(
            input,
            Position {
                parent: None,
                level: 1,
                angled: false,
            },
            Shape::Composite,
        );
        tokens::rest(input);
        if let Err(TooLarge) = listed {
            (self.nodes, self.calls, self.parts, self.warnings) = Default::default();
            (self.values, self.scope) = Default::default();
            return;
        }
        if self.nodes.len() == 0 {
            return self.diagnostics.error(
                closing,
                "a tree needs a root node",
                "write one, such as `sequence { .. }`",
            );
        }

        let roots: Vec<_> = self
            .nodes
            .ids()
            .filter(|&id| self.nodes[id].parent.is_none())
            .collect();
        if let [_, second, ..] = roots[..] {
            self.diagnostics.error(
                &self.nodes[second].word,
                "a tree has one root node",
                "put the nodes in a `sequence { .. }`",
            );
            self.nodes[ROOT].kind = Kind::Invalid;
            for &stray in &roots[1..] {
                self.nodes[stray].parent = Some(ROOT);
                self.nodes[ROOT].children.push(stray);
            }
        }
        let attributes = &mut self.nodes[ROOT].attributes;
        attributes.claims.extend(outer.claims);
        attributes.uses.extend(outer.uses);
        attributes.allowed.extend(outer.allowed);
        if let Some(renaming) = outer.renamings.first() {
            let problem = "only `inline` can rename a resource";
            self.diagnostics.error(
                &renaming.inner,
                problem,
                "move the attribute onto that node",
            );
        }
    }

    pub(super) fn finish(mut self, context: Context) -> (Tree, Diagnostics) {
        if self.nodes.len() == 0 {
            self.nodes = Arena::from_iter([stand_in(
                Ident::new("invalid", proc_macro2::Span::call_site()),
                None,
            )]);
        }
        self.name_origins();
        self.refuse_strays();
        self.refuse_writes_to_copies();
        self.name_conditions();
        let mut tree = Tree {
            item: self.item,
            context,
            nodes: self.nodes,
            calls: self.calls,
            values: self.values,
            parts: self.parts,
            blueprints: self.lookup.found,
            kind_words: self.kind_words,
            plain_arguments: self.plain_arguments,
        };
        for id in tree.calls.ids() {
            tree.calls[id].may_drop_a_status =
                tree.allows(tree.calls[id].node, Lint::DroppedStatus);
        }
        let mut diagnostics = self.diagnostics;
        tree.refuse_unknown_rate(&mut diagnostics);
        if diagnostics.errors.is_empty() {
            let heard = self
                .warnings
                .into_iter()
                .filter(|warning| !tree.allows(warning.node, warning.lint));
            for warning in heard {
                match warning.lint {
                    // It would let a proof pass, so only `#[allow]` can say that it is meant.
                    Lint::AmbiguousLabel => diagnostics.error(
                        &tree.nodes[warning.node].word,
                        warning.message,
                        "give each condition a label of its own; if either will do, write `#[allow(ambiguous_label)]`",
                    ),
                    _ => diagnostics.warnings.push(warning),
                }
            }
            // Every tree leaves the parser here, so no stand-in can reach a program that compiles.
            if let Some(word) = first_stand_in(&tree) {
                diagnostics.error(
                    word,
                    "`bt!` could not read this node",
                    "check its arguments",
                );
            }
        }
        (tree, diagnostics)
    }
}

/// An `inline` of a tree that has a mistake is not one: that tree has the error.
fn first_stand_in(tree: &Tree) -> Option<&Ident> {
    let half_typed = tree
        .own_calls()
        .filter(|(_, call)| matches!(call.callee, Callee::HalfTyped));
    let invalid = tree
        .nodes
        .iter()
        .filter(|(id, node)| matches!(node.kind, Kind::Invalid) && !tree.parts.contains_key(id));
    let mut nodes = invalid
        .map(|(id, _)| id)
        .chain(half_typed.map(|(_, call)| call.node));
    Some(&tree.nodes[nodes.next()?].word)
}

fn variable(input: ParseStream<'_>) -> syn::Result<(Variable, Fragment)> {
    let Parameter { name, ty, .. } = parameter(input)?;
    let missing = |what: &str| {
        syn::Error::new(
            name.span(),
            format!("`{name}` needs {what}\nhelp: write `let {name}: Type = value;`"),
        )
    };
    input
        .parse::<Token![=]>()
        .map_err(|_| missing("a first value"))?;
    let is_a_node = begins_a_node(input);
    let value = tokens::expression(input, |input| input.peek(Token![;]));
    if is_a_node && !input.peek(Token![;]) {
        let problem = format!(
            "a node can hand `{name}` on only within a sequence\nhelp: put `sequence {{ .. }}` around this `let` and the nodes after it"
        );
        return Err(syn::Error::new(name.span(), problem));
    }
    let initial = value.tokens.clone();
    if initial.is_empty() || !input.peek(Token![;]) {
        return Err(missing("a value and a `;`"));
    }
    Ok((Variable { name, ty, initial }, value))
}
