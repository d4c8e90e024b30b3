//! Formats the trees of one file, and checks each before it replaces what was typed.

use std::io;

use bt_compiler::ast::{Fragment, Input, Node, Prefix};
use proc_macro2::{Delimiter, TokenStream};
use syn::parse::Parser;
use syn::punctuated::Punctuated;

use crate::find::{self, Macro};
use crate::pieces::Pieces;
use crate::print::{Parsed, Printed, print};
use crate::rustfmt::{Rustfmt, Style};
use crate::tokens::{Content, has_windows_lines};
use crate::{Formatted, Problem};

/// A nested `bt!` has no place until the tree around it is laid out. So each round formats the
/// trees of one level, and the next one looks inside those.
pub(crate) fn format(source: &str, rustfmt: &Rustfmt) -> io::Result<Formatted> {
    let mut formatted = Formatted {
        text: source.to_owned(),
        problems: Vec::new(),
    };
    if rustfmt.is_disabled || !may_have_trees(source) {
        return Ok(formatted);
    }
    // For each round so far, whether each of its trees was formatted.
    let mut rounds: Vec<Vec<bool>> = Vec::new();
    loop {
        let mut macros = match formatted.text.parse::<TokenStream>() {
            Ok(tokens) => find::outermost(tokens),
            Err(error) => {
                let message = "a bracket, string or comment is not closed, or a character is not \
                               Rust's, so no tree in this file is formatted";
                formatted
                    .problems
                    .push(Problem::new(error.span(), message.to_owned()));
                break;
            }
        };
        for round in &rounds {
            let done = macros.iter().zip(round).filter(|(_, is_done)| **is_done);
            macros = done.flat_map(|(it, _)| it.nested()).collect();
        }
        let has_nested = macros.iter().any(|it| !it.nested().is_empty());
        let file = File {
            source: &formatted.text,
            rustfmt,
        };
        let (text, results) = file.replace(&macros)?;
        formatted.text = text;
        rounds.push(results.iter().map(Result::is_ok).collect());
        formatted
            .problems
            .extend(results.into_iter().filter_map(Result::err));
        if !has_nested {
            break;
        }
    }
    formatted.problems.sort();
    Ok(formatted)
}

/// A file with no tree is none of our business, even if it is not Rust.
fn may_have_trees(source: &str) -> bool {
    source
        .split("bt")
        .skip(1)
        .any(|after| after.trim_start().starts_with('!'))
}

struct File<'a> {
    source: &'a str,
    rustfmt: &'a Rustfmt,
}

type Outcome<T> = Result<T, Problem>;

impl File<'_> {
    /// The file with these trees formatted, and what became of each.
    fn replace(&self, macros: &[Macro]) -> io::Result<(String, Vec<Outcome<()>>)> {
        let line_ending = if has_windows_lines(self.source) {
            "\r\n"
        } else {
            "\n"
        };
        let margins = self.margins(macros);
        let printed = self.print_all(macros, &margins)?;

        let (mut text, mut from, mut outcomes) = (String::new(), 0, Vec::new());
        for (index, (found, printed)) in macros.iter().zip(printed).enumerate() {
            text += &self.source[from..found.place.start];
            from = found.place.end;
            let next = macros
                .get(index + 1)
                .map_or(self.source.len(), |it| it.place.start);
            let before = text.rsplit('\n').next().unwrap_or_default();
            let after = self.source[from..next].lines().next().unwrap_or_default();
            let style = self.rustfmt.style;
            let room = style
                .max_width
                .saturating_sub(style.width(before) + style.width(after));

            let old = &self.source[found.place.clone()];
            let new = printed.and_then(|printed| {
                let new = in_brackets(found, &printed, margins[index], room, style);
                let new = self.bang(found).to_owned() + &new.replace('\n', line_ending);
                check(found, old, new)
            });
            text += new.as_deref().unwrap_or(old);
            outcomes.push(new.map(drop));
        }
        Ok((text + &self.source[from..], outcomes))
    }

    /// The `!`, with any comment beside it.
    fn bang(&self, found: &Macro) -> &str {
        let text = &self.source[found.place.start..found.group.span().byte_range().start];
        if text.trim() == "!" { "!" } else { text }
    }

    /// The indentation of the line on which each macro begins.
    fn margins(&self, macros: &[Macro]) -> Vec<&str> {
        let (mut margins, mut from) = (Vec::<&str>::new(), 0);
        for found in macros {
            let gap = &self.source[from..found.place.start];
            margins.push(match (gap.rsplit_once('\n'), margins.last()) {
                // It is on the line where the last one ends.
                (None, Some(last)) => last,
                (split, _) => {
                    let line = split.map_or(gap, |(_, line)| line);
                    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
                }
            });
            from = found.place.end;
        }
        margins
    }

    fn print_all(&self, macros: &[Macro], margins: &[&str]) -> io::Result<Vec<Outcome<Printed>>> {
        let style = self.rustfmt.style;
        let parse = |found| Ok(Parsed::new(self.source, found, parse_with_nested(found)?));
        let parsed: Vec<Outcome<_>> = macros.iter().map(parse).collect();
        let mut pieces = Pieces::new(self.source);
        loop {
            let print = |(parsed, margin): (&Outcome<Parsed>, &&str)| match parsed {
                Ok(parsed) => {
                    let depth = style.width(margin) / style.tab_spaces;
                    print(self.source, parsed, depth, style, &mut pieces).map(Ok)
                }
                Err(problem) => Some(Err(problem.clone())),
            };
            let printed: Vec<_> = parsed.iter().zip(margins).map(print).collect();
            if let Some(printed) = printed.into_iter().collect() {
                return Ok(printed);
            }
            match pieces.lay_out_wanted(self.rustfmt) {
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    return self.isolate(macros, margins, &error);
                }
                result => result?,
            }
        }
    }

    /// Finds the trees whose Rust rustfmt refuses, by halves, and prints the others.
    fn isolate(
        &self,
        macros: &[Macro],
        margins: &[&str],
        error: &io::Error,
    ) -> io::Result<Vec<Outcome<Printed>>> {
        if let [found] = macros {
            // The later lines show the Rust in its disguise.
            let message = error
                .to_string()
                .lines()
                .next()
                .unwrap_or_default()
                .to_owned();
            return Ok(vec![Err(Problem::new(found.group.span(), message))]);
        }
        let half = macros.len() / 2;
        let mut printed = self.print_all(&macros[..half], &margins[..half])?;
        printed.extend(self.print_all(&macros[half..], &margins[half..])?);
        Ok(printed)
    }
}

/// On one line if that takes no more than `room`.
fn in_brackets(
    found: &Macro,
    printed: &Printed,
    margin: &str,
    room: usize,
    style: Style,
) -> String {
    // rustfmt would lay out `bt!(sequence { success })` as a struct, but leaves braces alone.
    let is_rust = || {
        let list = Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
        list.parse2(found.group.stream()).is_ok()
    };
    let (open, padding, close) = match found.group.delimiter() {
        Delimiter::Parenthesis if !is_rust() => ("(", "", ")"),
        Delimiter::Bracket if !is_rust() => ("[", "", "]"),
        _ => (" {", " ", "}"),
    };
    (printed.one_line.as_ref())
        .map(|line| format!("{open}{padding}{line}{padding}{close}"))
        .filter(|line| "!".len() + style.width(line) <= room)
        .unwrap_or_else(|| format!("{open}{}\n{margin}{close}", printed.lines))
}

/// The last guard against a fault of the formatter's own.
fn check(found: &Macro, old: &str, new: String) -> Outcome<String> {
    let parses = || {
        let tokens = format!("bt{new}").parse().unwrap_or_default();
        matches!(&find::outermost(tokens)[..], [found] if parse(found).is_ok())
    };
    if old == new || (Content::of(old) == Content::of(&new) && parses()) {
        return Ok(new);
    }
    let message = "formatting this tree would damage it, which is a fault in bt-fmt";
    Err(Problem::new(found.group.span(), message.to_owned()))
}

/// A mistake in a nested tree is found now, while its line is still the one that the user sees.
fn parse_with_nested(found: &Macro) -> Outcome<Input> {
    let input = parse(found)?;
    let mut nested = found.nested();
    while let Some(found) = nested.pop() {
        parse(&found)?;
        nested.extend(found.nested());
    }
    Ok(input)
}

fn parse(found: &Macro) -> Outcome<Input> {
    let input = bt_compiler::parse(found.group.stream());
    let in_rust = || {
        let mut bodies = input.trees.iter().filter_map(|tree| tree.body.as_ref());
        bodies.find_map(|body| {
            let mut variables = body.variables.iter().flatten();
            variables
                .find_map(|it| mistake_in(&it.value))
                .or_else(|| mistake_below(&body.roots))
        })
    };
    let Some(mistake) = input.first_mistake().cloned().or_else(in_rust) else {
        return Ok(input);
    };
    // A mistake at the end of the input has no token to point at.
    let has_place = !mistake.span().byte_range().is_empty();
    let span = if has_place {
        mistake.span()
    } else {
        found.group.span()
    };
    Err(Problem::new(span, mistake.to_string()))
}

/// The compiler passes half-typed Rust on to rustc, so its parser does not report that.
fn mistake_in(fragment: &Fragment) -> Option<syn::Error> {
    if fragment.parsed.is_some() {
        return None;
    }
    let error = syn::parse2::<syn::Expr>(fragment.tokens.clone()).err()?;
    let has_place = !error.span().byte_range().is_empty();
    Some(if has_place {
        error
    } else {
        syn::Error::new_spanned(&fragment.tokens, error)
    })
}

fn mistake_below(nodes: &[Node]) -> Option<syn::Error> {
    nodes.iter().find_map(|node| {
        let score = match &node.prefix {
            Some(Prefix::Score(score)) => Some(&**score),
            _ => None,
        };
        let arguments = node
            .arguments
            .iter()
            .flat_map(|it| &it.list)
            .map(|it| &it.value);
        if arguments.clone().any(|it| it.tokens.is_empty()) {
            return Some(syn::Error::new(
                node.word.span(),
                "an argument of this node is missing",
            ));
        }
        let own = score.into_iter().chain(arguments).find_map(mistake_in);
        own.or_else(|| mistake_below(&node.children.as_ref()?.nodes))
    })
}
