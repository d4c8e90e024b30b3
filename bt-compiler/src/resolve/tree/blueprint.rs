//! What an `inline tree` hands to each tree that inlines it.
//!
//! A *blueprint* is the item's source, which the caller reads again with the same parser. So a new
//! kind or option needs nothing here. The caller never compiles the Rust in it, and only counts
//! its calls: reading the same source gives each call the same number.
//!
//! The source travels as one string. Inside a `macro_rules!`, tokens would be linted, searched by
//! an editor, and read for `$`. A string has no lines, so what people are shown travels beside it:
//!
//! ```text
//! { 7061 1 "inline tree Pick for Arm { action(Reach) }" "src/arm.rs" [(12 "Reach")] [] [] }
//! ```

use std::rc::Rc;

use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{LitInt, LitStr, braced, bracketed, parenthesized};

use crate::diagnostics::Lint;

/// Stands before the parentheses that take the place of an invisible group.
const INVISIBLE: &str = "__bt_invisible";
/// Stands for `$crate`, which no text can spell.
const DOLLAR_CRATE: &str = "__bt_crate";

pub(crate) struct Blueprint {
    /// A hash that is equal for two blueprints only if they describe the same nodes.
    pub(crate) fingerprint: u64,
    /// How many nodes it brings, with those of the trees that it inlines.
    pub(crate) size: usize,
    /// `None` for a tree with a mistake in it, which was reported where it is defined.
    pub(crate) source: Option<String>,
    pub(crate) file: String,
    /// One for each node that is written in the source.
    pub(crate) captions: Vec<Caption>,
    /// The warnings that were given where the tree is defined, by the number of their node.
    pub(crate) warned: Vec<(usize, Lint)>,
    /// The blueprints of the trees that this one inlines, whose names a caller may be unable to reach.
    pub(crate) inlined: Vec<Rc<Blueprint>>,
}

/// What the table of nodes shows of one node, which a string of source would not keep.
pub(crate) struct Caption {
    pub(crate) line: usize,
    pub(crate) arguments: String,
    pub(crate) pattern: Option<String>,
}

impl Blueprint {
    /// The item's tokens, all at one span.
    pub(crate) fn tokens(&self, span: Span) -> Option<TokenStream> {
        Some(restored(self.source.as_ref()?.parse().ok()?, span))
    }
}

/// Replaces the two things that would not survive being printed and read again.
pub(crate) fn spelt_out(tokens: TokenStream) -> TokenStream {
    let word = |text| TokenTree::from(Ident::new(text, Span::call_site()));
    let replaced = tokens.into_iter().flat_map(|tree| match tree {
        TokenTree::Group(group) => {
            let (mark, delimiter) = match group.delimiter() {
                Delimiter::None => (Some(word(INVISIBLE)), Delimiter::Parenthesis),
                visible => (None, visible),
            };
            let group = Group::new(delimiter, spelt_out(group.stream()));
            [mark, Some(group.into())]
        }
        TokenTree::Ident(name) if name == "$crate" => [None, Some(word(DOLLAR_CRATE))],
        other => [None, Some(other)],
    });
    replaced.flatten().collect()
}

fn restored(tokens: TokenStream, span: Span) -> TokenStream {
    let mut is_invisible = false;
    let trees = tokens.into_iter().filter_map(|tree| {
        let mut tree = match tree {
            TokenTree::Ident(mark) if mark == INVISIBLE => {
                is_invisible = true;
                return None;
            }
            TokenTree::Group(group) => {
                let delimiter = if std::mem::take(&mut is_invisible) {
                    Delimiter::None
                } else {
                    group.delimiter()
                };
                Group::new(delimiter, restored(group.stream(), span)).into()
            }
            other => other,
        };
        tree.set_span(span);
        Some(tree)
    });
    trees.collect()
}

impl ToTokens for Blueprint {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let fingerprint = Literal::u64_unsuffixed(self.fingerprint);
        let size = Literal::usize_unsuffixed(self.size);
        let Some(source) = &self.source else {
            return tokens.extend(quote!({ #fingerprint #size }));
        };
        let captions = self.captions.iter().map(|caption| {
            let line = Literal::usize_unsuffixed(caption.line);
            let (arguments, pattern) = (&caption.arguments, &caption.pattern);
            quote!((#line #arguments #pattern))
        });
        let warned = self.warned.iter().map(|&(node, lint)| {
            let (node, lint) = (Literal::usize_unsuffixed(node), lint.name());
            quote!(#node #lint)
        });
        let (file, inlined) = (&self.file, &self.inlined);
        tokens.extend(quote!({
            #fingerprint #size #source #file [#(#captions)*] [#(#warned)*] [#(#inlined)*]
        }));
    }
}

impl Parse for Blueprint {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let fields;
        braced!(fields in input);
        let mut blueprint = Self {
            fingerprint: fields.parse::<LitInt>()?.base10_parse()?,
            size: fields.parse::<LitInt>()?.base10_parse()?,
            source: optional_text(&fields)?,
            file: optional_text(&fields)?.unwrap_or_default(),
            captions: Vec::new(),
            warned: Vec::new(),
            inlined: Vec::new(),
        };
        if blueprint.source.is_some() {
            blueprint.captions = list(&fields, caption)?;
            blueprint.warned = list(&fields, warning)?;
            blueprint.inlined = list(&fields, |input| input.parse().map(Rc::new))?;
        }
        Ok(blueprint)
    }
}

fn caption(input: ParseStream<'_>) -> syn::Result<Caption> {
    let fields;
    parenthesized!(fields in input);
    Ok(Caption {
        line: fields.parse::<LitInt>()?.base10_parse()?,
        arguments: fields.parse::<LitStr>()?.value(),
        pattern: optional_text(&fields)?,
    })
}

fn warning(input: ParseStream<'_>) -> syn::Result<(usize, Lint)> {
    let node = input.parse::<LitInt>()?.base10_parse()?;
    let name = input.parse::<LitStr>()?.value();
    let lint = Lint::ALL.into_iter().find(|lint| lint.name() == name);
    Ok((node, lint.ok_or_else(|| input.error("unknown warning"))?))
}

fn optional_text(input: ParseStream<'_>) -> syn::Result<Option<String>> {
    Ok(input.parse::<Option<LitStr>>()?.map(|text| text.value()))
}

fn list<T>(
    input: ParseStream<'_>,
    entry: fn(ParseStream<'_>) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let entries;
    bracketed!(entries in input);
    std::iter::from_fn(|| (!entries.is_empty()).then(|| entry(&entries))).collect()
}
