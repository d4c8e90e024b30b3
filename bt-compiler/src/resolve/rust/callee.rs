//! Telling closures, functions and values apart.

use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::parse::{ParseStream, Parser as _};
use syn::{Expr, Token};

use super::receiver::find_self;
use super::{names, value_type};
use crate::resolve::resolver::Resolver;
use crate::resolve::tree::{Callee, Closure, Fragment, Function, Item, Parameter, Purpose};
use crate::tokens::{self, bare_path, ends_in_lower_case, is_mark, is_word, visible};

impl Resolver {
    /// `None` if the fragment cannot serve the purpose, which has been reported.
    pub(crate) fn callee(&mut self, fragment: &Fragment, purpose: &Purpose) -> Option<Callee> {
        if !is_closure(fragment) {
            self.note_field_uses(fragment);
            self.plain_arguments.push(fragment.tokens.clone());
            self.refuse_values(fragment, purpose.can_be_new())?;
        }
        if matches!(purpose, Purpose::Inline) {
            self.refuse_self(fragment, purpose)?;
            return self.inlined_value(fragment);
        }
        if matches!(purpose, Purpose::Task(_)) {
            self.refuse_borrowing_future(fragment)?;
            return self.function(fragment, "a `task`").map(Callee::Function);
        }
        let needs_value = matches!(purpose, Purpose::Subtree | Purpose::Control);
        if is_closure(fragment) && needs_value {
            let fix = if purpose.can_be_new() {
                "a closure belongs in `cond(..)`, `effect(..)` or `action(..)`; if it builds the tree, write `new =` before it"
            } else {
                "a closure belongs in `cond(..)`, `effect(..)` or `action(..)`"
            };
            return self.diagnostics.refuse(
                &fragment.tokens,
                "expected a value, found a closure",
                fix,
            );
        }
        if is_closure(fragment) {
            return self.function(fragment, "a leaf").map(Callee::Function);
        }

        self.refuse_statements(fragment)?;
        let path = bare_path(fragment);
        let function = Callee::Function(Function::Path(fragment.tokens.clone()));
        let names_function = !needs_value && path.is_some_and(ends_in_lower_case);
        let Some(item) = &self.item else {
            // One word may be a local variable, and only `for` can type the call of a function.
            let is_callable =
                path.is_some_and(|path| path.get_ident().is_none()) && self.names_context;
            return Some(if names_function && is_callable {
                function
            } else {
                Callee::Value(None)
            });
        };

        let name = path.and_then(syn::Path::get_ident);
        let is_named = |it: &&Parameter| name.is_some_and(|name| names::is_same(name, &it.name));
        if let Some(parameter) = item.parameters.iter().find(is_named) {
            return Some(Callee::Value(Some(parameter.ty.to_token_stream())));
        }
        if let Some(variable) = item.variables.iter().find(|it| Some(&it.name) == name) {
            let problem = format!("only a closure can see the variable `{}`", variable.name);
            let fix = format!("write a closure that uses `self.{}`", variable.name);
            return self.diagnostics.refuse(&fragment.tokens, problem, fix);
        }
        self.refuse_self(fragment, purpose)?;
        match purpose {
            _ if names_function => Some(function),
            _ if !purpose.signature().is_amount() => self.typed_value(fragment),
            _ if path.is_some() => Some(Callee::Constant),
            _ => Some(Callee::Value(None)),
        }
    }

    fn refuse_self(&mut self, value: &Fragment, purpose: &Purpose) -> Option<()> {
        let Some(found) = find_self(value.tokens.clone()).filter(|_| self.item.is_some()) else {
            return Some(());
        };
        let instead = if purpose.can_be_new() {
            "to build it from `self` when each run starts, write `new = |_|` before it"
        } else {
            "to read `self` when the node runs, write a closure"
        };
        let fix =
            format!("a value is built once and sees a parameter by its plain name; {instead}");
        self.diagnostics
            .refuse(found, "a value cannot use `self`", fix)
    }

    /// Reads what must be a closure or the path of a function.
    pub(crate) fn function(&mut self, fragment: &Fragment, what: &str) -> Option<Function> {
        if is_closure(fragment) {
            return self.closure(fragment).map(Box::new).map(Function::Closure);
        }
        self.refuse_values(fragment, false)?;
        let path = bare_path(fragment).filter(|path| ends_in_lower_case(path));
        let mut parameters = self.item.iter().flat_map(|item| &item.parameters);
        if path.is_some_and(|path| !parameters.any(|parameter| path.is_ident(&parameter.name))) {
            return Some(Function::Path(fragment.tokens.clone()));
        }
        let problem = format!("{what} must be a closure or a function");
        self.diagnostics
            .refuse(&fragment.tokens, problem, "write `|ctx| ..`")
    }

    pub(crate) fn closure(&mut self, fragment: &Fragment) -> Option<Closure> {
        let Ok(mut closure) = closure_parts.parse2(tokens::unwrapped(fragment.tokens.clone()))
        else {
            let problem =
                "a closure in a tree takes one parameter, the context, and is not `async`";
            let fix = if first_token(fragment).is_some_and(|first| is_word(&first, &["async"])) {
                "a future runs in `task(|ctx| async move { .. })`, and owns what it takes from the context"
            } else {
                "write `|ctx| ..`, or `|_| ..` to ignore it"
            };
            return self.diagnostics.refuse(&fragment.tokens, problem, fix);
        };
        if closure.body.tokens.is_empty() {
            let fix = "write an expression after the second `|`";
            return self
                .diagnostics
                .refuse(&fragment.tokens, "this closure has no body", fix);
        }
        self.refuse_statements(&closure.body)?;
        let fields: Vec<_> = self
            .item
            .iter()
            .flat_map(Item::field_names)
            .filter(|field| !self.is_value(field))
            .cloned()
            .collect();
        let mut uses = fragment
            .parsed
            .iter()
            .flat_map(|parsed| names::uses_of(parsed, &fields));
        if let Some(names::Use { name, .. }) = uses.find(|used| used.is_plain) {
            let problem = format!("a closure sees `{name}` as a field of `self`");
            self.diagnostics
                .error(&name, problem, format!("write `self.{name}`"));
            // So that a parameter does not also count as unused.
            let parameters = self.item.iter_mut().flat_map(|item| &mut item.parameters);
            parameters.for_each(|parameter| parameter.stored |= parameter.name == name);
            return None;
        }
        self.note_uses(fragment);
        closure.body.tokens = self.bind_self(closure.body.tokens)?;
        Some(closure)
    }

    /// Rust that does not parse is passed on in braces, for rustc to report and for an editor to
    /// complete. Braces would make valid Rust of statements, or of nothing, so those are refused here.
    pub(crate) fn refuse_statements(&mut self, fragment: &Fragment) -> Option<()> {
        let tokens = fragment.tokens.clone();
        let is_parsed = fragment
            .parsed
            .as_ref()
            .map(|parsed| !matches!(parsed, Expr::Verbatim(_)));
        if is_parsed == Some(true) {
            return Some(());
        }
        let fix = "several statements go in `{ }`";
        if let Some(semicolon) = tokens.clone().into_iter().find(|token| is_mark(token, ";")) {
            let fix = format!("remove it; {fix}");
            return self
                .diagnostics
                .refuse(semicolon, "an expression cannot have a `;`", fix);
        }
        if is_parsed.is_none() && syn::Block::parse_within.parse2(tokens.clone()).is_ok() {
            return self
                .diagnostics
                .refuse(tokens, "expected one expression", fix);
        }
        Some(())
    }

    fn typed_value(&mut self, fragment: &Fragment) -> Option<Callee> {
        let Some(parsed) = &fragment.parsed else {
            let problem = syn::parse2::<Expr>(fragment.tokens.clone()).err()?;
            let problem = format!("this value is not an expression: {problem}");
            self.diagnostics.error(
                &fragment.tokens,
                problem,
                "write one such as `Type::new(..)`",
            );
            return Some(Callee::HalfTyped);
        };
        let ty = value_type::of(parsed);
        if ty.is_none() {
            let problem = "an item must name the type of each value that it stores, and cannot read this one's";
            let fix = match visible(parsed) {
                Expr::Unary(_) => {
                    "to negate a condition, write `inverter { cond(..) }` or a closure"
                }
                _ => {
                    "add `as Type` after it, which only `Type`, `Type { .. }`, `Type(..)`, `Type::new(..)` \
                     and `Type::default()` can do without; to run it on each tick, write a closure"
                }
            };
            self.diagnostics.error(&fragment.tokens, problem, fix);
        }
        ty.map(|ty| Callee::Value(Some(ty)))
    }
}

pub(crate) fn is_closure(fragment: &Fragment) -> bool {
    first_token(fragment)
        .is_some_and(|first| is_mark(&first, "|") || is_word(&first, &["move", "async"]))
}

fn first_token(fragment: &Fragment) -> Option<TokenTree> {
    tokens::unwrapped(fragment.tokens.clone())
        .into_iter()
        .next()
}

fn closure_parts(input: ParseStream<'_>) -> syn::Result<Closure> {
    // Every node captures by move, whether or not it says so.
    let says_move = input.parse::<Option<Token![move]>>()?.is_some();
    let open: Token![|] = input.parse()?;
    let parameter = syn::Pat::parse_single(input)?.into_token_stream();
    let annotation = input
        .parse::<Option<Token![:]>>()?
        .map(|_| input.parse())
        .transpose()?;
    input.parse::<Option<Token![,]>>()?;
    let close: Token![|] = input.parse()?;
    let output = input
        .parse::<Option<Token![->]>>()?
        .map(|_| input.parse())
        .transpose()?;
    let mut body = tokens::expression(input, |_| false);
    // After `-> Type`, only a block is Rust.
    (body.parsed).take_if(|body| {
        output.is_some() && !matches!(visible(body), Expr::Block(_) | Expr::Verbatim(_))
    });
    Ok(Closure {
        says_move,
        bars: [open.span, close.span],
        parameter,
        annotation,
        output,
        body,
    })
}
