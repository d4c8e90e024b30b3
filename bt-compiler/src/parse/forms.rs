//! Parsing what surrounds the root node: nothing, `for Context { .. }`, or a whole `tree` item.

use proc_macro2::{Delimiter, Ident, TokenTree};
use syn::Token;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser as _};
use syn::punctuated::Punctuated;

use super::nodes;
use super::prefixes::begins_a_node;
use crate::ast::{Binding, Body, Context, Head, Item, Variable};
use crate::diagnostics::{Diagnostics, mistake};
use crate::tokens::{self, next_token};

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

pub(super) fn expression(
    input: ParseStream<'_>,
    diagnostics: &mut Diagnostics,
) -> (Head, Option<Body>) {
    let ahead = input.fork();
    let attributes = ahead.call(syn::Attribute::parse_outer);
    let (Ok(attributes), true) = (attributes, ahead.peek(Token![for])) else {
        let (start, roots) = (input.span(), nodes::roots(input));
        return (
            Head::Bare,
            Some(Body {
                braces: None,
                variables: Vec::new(),
                start,
                roots,
            }),
        );
    };
    input.advance_to(&ahead);
    let parsed = match context(input).and_then(|context| Ok((context, body(input, false)?))) {
        Ok((context, body)) => {
            if !input.is_empty() {
                diagnostics.error(
                    next_token(input),
                    "expected the end of the tree",
                    "remove this",
                );
            }
            (Head::Context(attributes, Box::new(context)), Some(body))
        }
        Err(error) => {
            diagnostics.errors.push(error);
            (Head::Bare, None)
        }
    };
    tokens::rest(input);
    parsed
}

/// `Err` if not even the name could be read. With a name, the type is defined whatever follows.
pub(super) fn item(
    input: ParseStream<'_>,
    diagnostics: &mut Diagnostics,
) -> syn::Result<(Head, Option<Body>)> {
    let attributes = input.call(syn::Attribute::parse_outer)?;
    let (begin, visibility) = (input.cursor(), input.parse()?);
    let (before, constness, after): (Option<inline>, _, Option<inline>) =
        (input.parse()?, input.parse()?, input.parse()?);
    if input.parse::<tree>().is_err() {
        diagnostics.error(
            next_token(input),
            "expected `tree`",
            "an item is written `tree Name for Context { .. }`",
        );
        if input.peek2(syn::Ident) {
            input.parse::<TokenTree>()?;
        }
    }
    let mut item = Item {
        attributes,
        keywords: tokens::since(begin, input),
        visibility,
        constness,
        inline: before.or(after).map(|word| word.span),
        name: (input.parse()).map_err(|error| diagnostics.errors.pop().unwrap_or(error))?,
        generics: syn::Generics::default(),
        parentheses: None,
        parameters: Vec::new(),
        context: None,
    };
    let body = header(input, &mut item)
        .and_then(|()| body(input, true))
        .map_err(|error| {
            diagnostics.errors.push(error);
            tokens::until(input, |input| input.peek(syn::token::Brace));
            tokens::group(input, Delimiter::Brace);
        });
    Ok((Head::Item(Box::new(item)), body.ok()))
}

/// `<generics>(parameters) for Context where ..`
fn header(input: ParseStream<'_>, item: &mut Item) -> syn::Result<()> {
    item.generics = input.parse()?;
    item.parentheses = tokens::group(input, Delimiter::Parenthesis);
    if let Some(parentheses) = &item.parentheses {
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
    item.context = Some(context(input)?);
    item.generics.where_clause = input.parse()?;
    Ok(())
}

fn parameter(input: ParseStream<'_>) -> syn::Result<Binding> {
    if input.peek(Token![pub]) {
        let visibility: syn::Visibility = input.parse()?;
        let problem = "a parameter cannot be `pub`";
        return Err(mistake(visibility, problem, KEEP_IT_PRIVATE));
    }
    let (mutability, name): (_, Ident) = (input.parse()?, input.parse()?);
    if input.parse::<Token![:]>().is_err() {
        let problem = format!("`{name}` needs a type, because the tree may store it");
        return Err(mistake(&name, problem, format!("write `{name}: Type`")));
    }
    Ok(Binding {
        mutability,
        name,
        ty: Some(input.parse()?),
    })
}

fn context(input: ParseStream<'_>) -> syn::Result<Context> {
    Ok(Context {
        for_token: input.parse()?,
        ty: input.parse()?,
    })
}

fn body(input: ParseStream<'_>, has_variables: bool) -> syn::Result<Body> {
    if !input.peek(syn::token::Brace) {
        return Err(input.error("expected `{`\nhelp: the root node goes in braces after the context: `for Context { .. }`"));
    }
    let inside;
    let (braces, mut variables) = (syn::braced!(inside in input), Vec::new());
    while has_variables && let Some(let_token) = begins_variable(&inside, &mut variables) {
        variables.push(variable(let_token, &inside).inspect_err(|_| {
            tokens::until(&inside, |input| input.peek(Token![;]));
            let _ = inside.parse::<Token![;]>();
        }));
    }
    let (start, roots) = (inside.span(), nodes::roots(&inside));
    Ok(Body {
        braces: Some(braces.span),
        variables,
        start,
        roots,
    })
}

/// Takes a `let`, and notes as mistakes what may be written before one in Rust but not here.
fn begins_variable(
    input: ParseStream<'_>,
    variables: &mut Vec<syn::Result<Variable>>,
) -> Option<Token![let]> {
    let ahead = input.fork();
    let attributes = ahead.call(syn::Attribute::parse_outer).unwrap_or_default();
    let visibility = ahead.parse().unwrap_or(syn::Visibility::Inherited);
    let let_token = ahead.parse().ok()?;
    input.advance_to(&ahead);
    if let Some(attribute) = attributes.first() {
        let fix = "write a `//` comment, or put the attribute on the item";
        let problem = "a variable cannot have an attribute or a doc comment";
        variables.push(Err(mistake(attribute, problem, fix)));
    }
    if !matches!(visibility, syn::Visibility::Inherited) {
        let problem = "a variable cannot be `pub`";
        variables.push(Err(mistake(visibility, problem, KEEP_IT_PRIVATE)));
    }
    Some(let_token)
}

fn variable(let_token: Token![let], input: ParseStream<'_>) -> syn::Result<Variable> {
    let binding = parameter(input)?;
    let name = &binding.name;
    let missing = |what: &str| {
        let fix = format!("write `let {name}: Type = value;`");
        mistake(name, format!("`{name}` needs {what}"), fix)
    };
    input
        .parse::<Token![=]>()
        .map_err(|_| missing("a first value"))?;
    let is_a_node = begins_a_node(input);
    let value = tokens::expression(input, |input| input.peek(Token![;]));
    if is_a_node && !input.peek(Token![;]) {
        let problem = format!("a node can hand `{name}` on only within a sequence");
        let fix = "put `sequence { .. }` around this `let` and the nodes after it";
        return Err(mistake(name, problem, fix));
    }
    if value.tokens.is_empty() || !input.peek(Token![;]) {
        return Err(missing("a value and a `;`"));
    }
    let semicolon = input.parse::<Token![;]>()?.span;
    Ok(Variable {
        let_token,
        binding,
        value,
        semicolon,
    })
}
