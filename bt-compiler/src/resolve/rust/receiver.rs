//! `self` in an item's closures, where it stands for the tree's parameters and variables.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};

use super::names;
use crate::diagnostics::suggestion;
use crate::resolve::resolver::Resolver;
use crate::resolve::tree::{Fragment, Item, Variable};
use crate::tokens::{is_group, is_macro_input, is_mark, is_word, regroup};

impl Resolver {
    /// Checks each `self.name` in an item, and makes its `self` the one in generated methods.
    /// Hygiene would otherwise keep the two apart.
    pub(crate) fn bind_self(&mut self, body: TokenStream) -> Option<TokenStream> {
        if self.item.is_none() {
            return Some(body);
        }
        let mut is_sound = true;
        let bound = replace_self(body, &mut |word, after| {
            is_sound &= self.field_of_self(word, after).is_some();
            Ident::new("self", Span::mixed_site().located_at(word.span()))
        });
        is_sound.then_some(bound)
    }

    /// Notes where a value names a parameter or a variable, which it does without `self.`.
    pub(crate) fn note_field_uses(&mut self, value: &Fragment) {
        if let (Some(item), Some(value)) = (&mut self.item, &value.parsed) {
            let fields: Vec<_> = item.field_names().cloned().collect();
            let uses = names::uses_of(value, &fields).into_iter();
            let plain =
                uses.filter(|used| used.is_plain && used.setting != names::Setting::Shorthand);
            item.field_uses.extend(plain.map(|used| used.name));
        }
    }

    fn field_of_self(&mut self, receiver: &Ident, after: &[TokenTree]) -> Option<()> {
        let is_value = matches!(after, [_, TokenTree::Ident(name), ..] if self.is_value(name));
        let item = self.item.as_mut()?;
        let name = match after {
            [dot, TokenTree::Ident(name), ..] if is_mark(dot, ".") => name.clone(),
            [dot, ..] if is_mark(dot, ".") => {
                store_parameters(item);
                return Some(());
            }
            _ => {
                let fix = "name a parameter or a `let` variable, as in `self.speed`";
                return self.diagnostics.refuse(
                    receiver,
                    "`self` cannot be used by itself in a tree",
                    fix,
                );
            }
        };
        item.field_uses.push(name.clone());
        if let Some(parameter) = item
            .parameters
            .iter_mut()
            .find(|parameter| parameter.name == name)
        {
            parameter.stored = true;
        } else if !item.variables.iter().any(|variable| variable.name == name) {
            if self.lost_a_variable {
                return None;
            }
            let declare = format!("declare it before the root node: `let {name}: Type = ..;`");
            let problem = format!("`{}` has no parameter or variable `{name}`", item.name);
            let fix = if is_value {
                format!(
                    "a value that a node hands on is a `&mut` by its plain name: write `*{name}`"
                )
            } else {
                let known = item.field_names().map(Ident::to_string);
                suggestion(&name.to_string(), known, declare)
            };
            self.diagnostics.error(&name, problem, fix);
            if matches!(after.get(2), Some(TokenTree::Group(call)) if call.delimiter() == Delimiter::Parenthesis)
            {
                return None;
            }
            // The name may be half-typed, so the closure stays for an editor to complete. It gets a
            // variable whose type contains this same error, of which rustc has nothing more to say.
            let error = self.diagnostics.errors.last()?.to_compile_error();
            store_parameters(item);
            item.variables.push(Variable {
                name,
                ty: syn::parse_quote!([(); #error]),
                initial: error,
            });
        }
        Some(())
    }
}

/// After `self.`, an editor can offer only what is stored.
fn store_parameters(item: &mut Item) {
    for parameter in &mut item.parameters {
        parameter.stored = true;
    }
}

/// The first `self` that means the tree.
pub(super) fn find_self(tokens: TokenStream) -> Option<Ident> {
    let mut first = None;
    replace_self(tokens, &mut |word, _| {
        first.get_or_insert_with(|| word.clone()).clone()
    });
    first
}

/// Replaces each `self` that means the tree. `replace` also gets the tokens that follow it.
pub(crate) fn replace_self(
    tokens: TokenStream,
    replace: &mut impl FnMut(&Ident, &[TokenTree]) -> Ident,
) -> TokenStream {
    replaced(tokens.clone(), replace).unwrap_or(tokens)
}

/// `None` if there is no such `self`, so that groups without one stay as rustc made them.
fn replaced(
    tokens: TokenStream,
    replace: &mut impl FnMut(&Ident, &[TokenTree]) -> Ident,
) -> Option<TokenStream> {
    let mut trees: Vec<_> = tokens.into_iter().collect();
    let (mut index, mut changed) = (0, false);
    while index < trees.len() {
        let (before, rest) = trees.split_at(index);
        if let Some(length) = length_with_own_self(before, rest) {
            index += length;
            continue;
        }
        let new = match &rest[0] {
            TokenTree::Group(group) => {
                replaced(group.stream(), replace).map(|inside| regroup(group, inside).into())
            }
            TokenTree::Ident(word) if word == "self" => Some(replace(word, &rest[1..]).into()),
            _ => None,
        };
        if let Some(new) = new {
            (trees[index], changed) = (new, true);
        }
        index += 1;
    }
    changed.then(|| trees.into_iter().collect())
}

/// If `rest` begins with Rust in which `self` means something else, how many tokens that has.
fn length_with_own_self(before: &[TokenTree], rest: &[TokenTree]) -> Option<usize> {
    match rest {
        // A module in `self::name`, and a macro's variable in `$self`.
        [word, colon, ..] if is_word(word, &["self"]) && is_mark(colon, ":") => Some(1),
        [dollar, TokenTree::Ident(_), ..] if is_mark(dollar, "$") => Some(2),
        [word, scope, ..] if is_word(word, &["pub"]) && is_group(scope, Delimiter::Parenthesis) => {
            Some(2)
        }
        // An import, but not the bound `use<'a>`.
        [word, next, ..]
            if is_word(word, &["use", "extern"])
                && !is_mark(next, "<")
                && !matches!(next, TokenTree::Literal(_)) =>
        {
            rest.iter().position(|token| is_mark(token, ";"))
        }
        // A function, but not the type `fn(u8)`. Braces before `>` or `,` are a const argument.
        [word, next, ..] if is_word(word, &["fn"]) && !is_group(next, Delimiter::Parenthesis) => {
            (1..=rest.len()).find(|&length| {
                let (last, next) = (&rest[length - 1], rest.get(length));
                is_mark(last, ";")
                    || is_group(last, Delimiter::Brace)
                        && !next.is_some_and(|next| is_mark(next, ">,"))
            })
        }
        [TokenTree::Group(input), ..]
            if is_macro_input(before) && defines_a_tree(input.stream()) =>
        {
            Some(1)
        }
        _ => None,
    }
}

fn defines_a_tree(tokens: TokenStream) -> bool {
    let trees: Vec<_> = tokens.into_iter().collect();
    trees.windows(2).any(|pair| {
        is_word(&pair[0], &["tree"])
            && matches!(pair[1], TokenTree::Ident(_))
            && !is_word(&pair[1], &["as", "in", "if"])
    })
}
