//! Which variables a piece of Rust binds and uses, as far as a macro can tell.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser as _};
use syn::visit::{self, Visit};
use syn::{Expr, Pat, Stmt, Token};

use crate::host::hygiene;
use crate::resolve::tree::Fragment;
use crate::tokens::{self, is_lower_case, visible};
use crate::walk::{each_token, mentions};

/// A use of a variable from outside the Rust that was searched.
pub(crate) struct Use {
    pub(crate) name: Ident,
    /// False where the name may mean something else: when it is called, is deep in a macro's input,
    /// or is also bound nearby.
    pub(crate) is_plain: bool,
    pub(crate) setting: Setting,
}

/// What is around a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Other,
    /// The name is also that of a field, as in `Dock { speed }`.
    Shorthand,
    /// The name is read like a variable, in a macro's input.
    Macro,
    /// A format string, in which the name is no token.
    Text,
    /// The variable, or a part of it, is assigned to or borrowed mutably.
    Written,
    /// A method is called on the variable.
    Receiver,
}

/// Where an expression uses these variables.
pub(crate) fn uses_of(expression: &Expr, variables: &[Ident]) -> Vec<Use> {
    if variables.is_empty() {
        return Vec::new();
    }
    let mut uses = free_variables(expression);
    uses.retain(|used| variables.iter().any(|name| is_same(name, &used.name)));
    uses
}

pub(crate) fn free_variables(expression: &Expr) -> Vec<Use> {
    let mut search = Search::default();
    search.visit_expr(expression);
    for used in &mut search.uses {
        used.is_plain &= !search.ever_bound.contains(&used.name);
    }
    search.uses
}

pub(crate) fn bound_by(pattern: &Pat) -> Vec<Ident> {
    let mut search = Search::default();
    search.visit_pat(pattern);
    search.in_scope
}

/// Variables of one spelling are different if different macros wrote them.
pub(crate) fn is_same(one: &Ident, other: &Ident) -> bool {
    one == other && hygiene(one.span()) == hygiene(other.span())
}

/// Whether the body of a closure has a `return` of its own.
pub(crate) fn returns_early(body: &Fragment) -> bool {
    let mut found = Returns(false);
    match &body.parsed {
        Some(Expr::Verbatim(_)) | None => return mentions(&body.tokens, "return"),
        Some(parsed) => found.visit_expr(parsed),
    }
    found.0
}

struct Returns(bool);

impl Visit<'_> for Returns {
    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::Return(_) => self.0 = true,
            Expr::Async(_) | Expr::Closure(_) => {}
            _ => visit::visit_expr(self, expression),
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.0 |= mentions(&call.tokens, "return");
    }
}

#[derive(Default)]
struct Search {
    in_scope: Vec<Ident>,
    ever_bound: BTreeSet<Ident>,
    uses: Vec<Use>,
    is_in_macro: bool,
}

impl Search {
    fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = self.in_scope.len();
        inside(self);
        self.in_scope.truncate(outer);
    }

    fn is_bound(&self, name: &Ident) -> bool {
        self.in_scope.iter().any(|bound| is_same(bound, name))
    }

    fn bind(&mut self, name: &Ident) {
        if !self.is_bound(name) {
            self.in_scope.push(name.clone());
        }
        self.ever_bound.insert(name.clone());
    }

    fn note(&mut self, name: &Ident, is_plain: bool) {
        self.note_in(Setting::Other, name, is_plain);
    }

    fn note_in(&mut self, setting: Setting, name: &Ident, is_plain: bool) {
        if !self.is_bound(name) {
            let name = name.clone();
            self.uses.push(Use {
                name,
                is_plain,
                setting,
            });
        }
    }

    /// The `n` in `"{n}"` and `"{n:>3}"`.
    fn format_string(&mut self, text: &syn::LitStr) {
        for rest in text.value().replace("{{", "").split('{').skip(1) {
            let name = rest.split(['}', ':']).next().unwrap_or_default();
            if is_identifier(name) {
                self.note_in(Setting::Text, &Ident::new(name, text.span()), false);
            }
        }
    }

    /// Rust that is too long to parse: every word counts, unless it is plainly not a use.
    fn unparsed(&mut self, tokens: &TokenStream) {
        each_token(tokens, |token, around| {
            let TokenTree::Ident(name) = token else {
                return;
            };
            if around.follows_mark("|") || around.follows_word(&["let", "mut", "for"]) {
                self.bind(name);
            } else if !around.follows_mark(".") {
                self.note(name, false);
            }
        });
    }
}

impl Visit<'_> for Search {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        if is_lower_case(&binding.ident) {
            self.bind(&binding.ident);
        }
        visit::visit_pat_ident(self, binding);
    }

    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::Path(path) => match path.path.get_ident() {
                Some(name) if self.is_in_macro => self.note_in(Setting::Macro, name, false),
                Some(name) => self.note(name, true),
                None => {}
            },
            Expr::Call(call) => {
                match word(&call.func) {
                    Some(function) => self.note(function, false),
                    None => self.visit_expr(&call.func),
                }
                call.args
                    .iter()
                    .for_each(|argument| self.visit_expr(argument));
            }
            Expr::Let(test) => {
                self.visit_expr(&test.expr);
                self.visit_pat(&test.pat);
            }
            Expr::If(branch) => {
                self.scoped(|this| {
                    this.visit_expr(&branch.cond);
                    this.visit_block(&branch.then_branch);
                });
                if let Some((_, otherwise)) = &branch.else_branch {
                    self.visit_expr(otherwise);
                }
            }
            Expr::ForLoop(each) => {
                self.visit_expr(&each.expr);
                self.scoped(|this| {
                    this.visit_pat(&each.pat);
                    this.visit_block(&each.body);
                });
            }
            Expr::Closure(_) | Expr::While(_) => {
                self.scoped(|this| visit::visit_expr(this, expression));
            }
            Expr::Verbatim(tokens) => self.unparsed(tokens),
            _ => {
                let earlier = self.uses.len();
                visit::visit_expr(self, expression);
                if let (Some((name, setting)), Some(first)) =
                    (subject_of(expression), self.uses.get_mut(earlier))
                    && first.name == *name
                    && first.setting == Setting::Other
                {
                    first.setting = setting;
                }
            }
        }
    }

    fn visit_field_value(&mut self, field: &syn::FieldValue) {
        let earlier = self.uses.len();
        self.visit_expr(&field.expr);
        if let (None, [used]) = (field.colon_token, &mut self.uses[earlier..]) {
            used.setting = Setting::Shorthand;
        }
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.scoped(|this| visit::visit_arm(this, arm));
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.scoped(|this| {
            for statement in &block.stmts {
                if let Stmt::Item(syn::Item::Fn(function)) = statement {
                    this.bind(&function.sig.ident);
                }
            }
            visit::visit_block(this, block);
        });
    }

    fn visit_local(&mut self, local: &syn::Local) {
        if let Some(value) = &local.init {
            self.visit_local_init(value);
        }
        self.visit_pat(&local.pat);
    }

    /// An item cannot see the variables around it.
    fn visit_item(&mut self, _: &syn::Item) {}

    /// A macro's input has no known grammar, so it is read for as long as it is a list of expressions.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let is_named = |name| {
            call.path
                .segments
                .last()
                .is_some_and(|last| last.ident == name)
        };
        let mut arguments = leading_expressions
            .parse2(call.tokens.clone())
            .unwrap_or_default();
        if is_named("matches") {
            arguments.truncate(1);
        } else if is_named("stringify") {
            return;
        }
        let was_in_macro = std::mem::replace(&mut self.is_in_macro, true);
        self.scoped(|this| {
            // Backwards, because `n = 3` gives a meaning to the `{n}` before it.
            for argument in arguments.iter().rev() {
                match (visible(argument), word(argument)) {
                    (_, Some(name)) => this.note(name, !was_in_macro),
                    (
                        Expr::Lit(syn::ExprLit {
                            lit: syn::Lit::Str(text),
                            ..
                        }),
                        _,
                    ) => this.format_string(text),
                    (Expr::Assign(named), _) => {
                        this.visit_expr(&named.right);
                        if let Some(name) = word(&named.left) {
                            this.bind(name);
                        }
                    }
                    (other, _) => this.visit_expr(other),
                }
            }
        });
        self.is_in_macro = was_in_macro;
    }
}

#[expect(clippy::unnecessary_wraps, reason = "syn's parsers return a `Result`")]
fn leading_expressions(input: ParseStream<'_>) -> syn::Result<Vec<Expr>> {
    let mut expressions = Vec::new();
    let is_end = |input: ParseStream<'_>| input.peek(Token![,]) || input.peek(Token![;]);
    while let Some(expression) = tokens::expression(input, is_end).parsed {
        expressions.push(expression);
        let _ = input.parse::<TokenTree>();
    }
    tokens::rest(input);
    Ok(expressions)
}

fn word(expression: &Expr) -> Option<&Ident> {
    match visible(expression) {
        Expr::Path(path) => path.path.get_ident(),
        _ => None,
    }
}

/// The variable that an expression begins with, if it may change that.
fn subject_of(expression: &Expr) -> Option<(&Ident, Setting)> {
    let mut place = match expression {
        Expr::MethodCall(call) => return Some((word(&call.receiver)?, Setting::Receiver)),
        Expr::Assign(assignment) => &assignment.left,
        Expr::Binary(binary) if is_assignment(binary.op) => &binary.left,
        Expr::Reference(reference) if reference.mutability.is_some() => &reference.expr,
        _ => return None,
    };
    while let Expr::Field(syn::ExprField { base: whole, .. })
    | Expr::Index(syn::ExprIndex { expr: whole, .. }) = visible(place)
    {
        place = whole;
    }
    Some((word(place)?, Setting::Written))
}

fn is_assignment(operator: syn::BinOp) -> bool {
    let spelling = quote::ToTokens::to_token_stream(&operator).to_string();
    spelling.ends_with('=') && !["==", "!=", "<=", ">="].contains(&spelling.as_str())
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text
            .chars()
            .all(|next| next.is_ascii_alphanumeric() || next == '_')
}
