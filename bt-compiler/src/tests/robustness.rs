//! Half-typed and mangled input, as an editor sends it on every keystroke.

use fastrand::Rng;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use super::{random, seeds};
use crate::resolve::{self, Callee, Function, Purpose, Tree};
use crate::walk::mentions;

/// Between them they have every piece of the grammar. Random trees supply the kinds.
const SAMPLES: &[&str] = &[
    r#"sequence < "ready": cond(Ready), failure_if(a::Stop) < #[after("ready", !a::Stop)] action(go) > >"#,
    "#[allow(no_effect)] for Robot<'_> { action(move |r: &mut R| -> bool { r.go() }, start = f, halt = |_| (), on = |r| &mut r.arm) }",
    "switch(|r| &r.order, once) { Go { far } if *far > 1 => sleep(1.5s), #[uses(arm)] A | B => subtree(t, on = |r| &mut r.0), _ => running, }",
    "for R { failure_if(|r| match r.a { _ => 1 } < 2) { effect(|r| { r.b } == 1) } }",
    "tree V for R { guard(|r| if r.a { 1 } else { 2 } > r.b) { repeat(|r| { r.n } as u32) { success } } }",
    "/// Docs.
    #[derive(Clone, Default)] #[allow(no_effect, dead_code)]
    pub(crate) const tree T for dyn World { retry(TRIES, pause = 2min) { control(Mine as Mine<u8>) { failure } } }
    tree U for () { parallel(success = 1) { subtree(T::new(), on = |w| w) } }",
    "tree Patrol<'a, K: Copy, const N: usize = 1>(speed: &'a K, mut limit: u8) for impl Drive + Clock where K: Send {
        let laps: u32 = 0;
        on_success(|_| self.laps += self.limit) { timeout(limit) { action(Dock::<K>::new(speed)) } }
    }",
    "tree Round for World { for_each(stop: Stop in |w| &w.stops) { sequence {
        let path: Vec<u8> = retry(3) { task(|w| w.plan(*stop), local) },
        action(new = |_| Go::new(path), on = |w| &mut w.base),
        subtree(new = |w| -> Unload { w.unload() }),
    } } }",
];

/// Tokens that mean something somewhere.
const STRANGERS: &str = r#", ; : :: < > = => -> | || ! # & . .. - ? $ @ 'a _ () {} [] "" "x" b"x" 'c' 0 1 4294967296 1e999s 1.5 0x1s 5h
    self Self for impl dyn tree let const pub where move async as if mut super r#fn forever once halt_first on halt
    success failure sequence switch guard cond after uses allow derive Default"#;

/// Expands an input, and says whether it was flawless, in which case the result must be Rust.
fn survives(source: &TokenStream) -> bool {
    let input = || quote!(bt_runtime #source);
    let expansion = std::panic::catch_unwind(|| crate::expand(input(), crate::Goal::Speed));
    let expansion = expansion.unwrap_or_else(|_| panic!("the macro panics on\n{source}"));

    let trees = resolve::read(input()).trees;
    if mentions(&expansion, "compile_error") || trees.iter().any(|(tree, _)| is_half_typed(tree)) {
        return false;
    }
    let parsed = match trees.first().expect("no tree is an error").0.item {
        Some(_) => syn::parse2::<syn::File>(expansion).map(drop),
        None => syn::parse2::<syn::Expr>(expansion).map(drop),
    };
    if let Err(error) = parsed {
        panic!("the expansion is not Rust ({error}) for\n{source}");
    }
    true
}

/// Whether some of the user's own Rust does not parse. It is passed on, for rustc to report.
fn is_half_typed(tree: &Tree) -> bool {
    let is_wrong = |expression: TokenStream| syn::parse2::<syn::Expr>(expression).is_err();
    let mut variables = tree.item.iter().flat_map(|item| &item.variables);
    variables.any(|variable| is_wrong(variable.initial.clone()))
        || tree.calls.values().any(|call| {
            let callee = if let Callee::Function(function) = &call.callee { Some(function) } else { None };
            let functions = call.options.values().chain(callee);
            let closures = functions.filter_map(|function| match function {
                Function::Closure(closure) => Some(&**closure),
                Function::Path(_) => None,
            });
            call.source.parsed.is_none()
                || closures.chain(&call.view).chain(&call.new).any(|closure| closure.body.parsed.is_none())
                || matches!(&call.purpose, Purpose::Selector { arms, .. } if is_wrong(quote!(match x { #(#arms => (),)* })))
        })
}

/// The stream cut short at each token, and with each of its groups cut short in the same way.
fn prefixes(stream: &TokenStream) -> Vec<TokenStream> {
    let tokens: Vec<_> = stream.clone().into_iter().collect();
    let mut found = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..index], &tokens[index + 1..]);
        found.push(quote!(#(#before)*));
        if let TokenTree::Group(group) = token {
            for inside in prefixes(&group.stream()) {
                let group = Group::new(group.delimiter(), inside);
                found.push(quote!(#(#before)* #group #(#after)*));
            }
        }
    }
    found
}

fn weight(token: &TokenTree) -> usize {
    match token {
        TokenTree::Group(group) => {
            1 + group
                .stream()
                .into_iter()
                .map(|token| weight(&token))
                .sum::<usize>()
        }
        _ => 1,
    }
}

/// Changes the stream at one token, which is as likely to be deep inside as not.
fn mutate(stream: TokenStream, rng: &mut Rng, strangers: &[TokenTree]) -> TokenStream {
    let mut tokens: Vec<_> = stream.into_iter().collect();
    let stranger = strangers[rng.usize(..strangers.len())].clone();
    let lots = tokens
        .iter()
        .enumerate()
        .flat_map(|(index, token)| std::iter::repeat_n(index, weight(token)));
    let Some(at) = rng.choice(lots.collect::<Vec<_>>()) else {
        return stranger.into();
    };
    let delimiters = [Delimiter::Parenthesis, Delimiter::Brace, Delimiter::Bracket];
    let (delimiter, other) = (delimiters[rng.usize(..3)], rng.usize(..tokens.len()));
    match (tokens[at].clone(), rng.u8(..9)) {
        (TokenTree::Group(group), _) if rng.usize(..weight(&tokens[at])) > 0 => {
            tokens[at] =
                Group::new(group.delimiter(), mutate(group.stream(), rng, strangers)).into();
        }
        (TokenTree::Group(group), 0) => drop(tokens.splice(at..=at, group.stream())),
        (TokenTree::Group(group), 1) => tokens[at] = Group::new(delimiter, group.stream()).into(),
        // How `macro_rules!` passes on a fragment.
        (word @ (TokenTree::Ident(_) | TokenTree::Literal(_)), 0) => {
            tokens[at] = Group::new(Delimiter::None, word.into()).into();
        }
        (token, 1) => tokens[at] = Group::new(delimiter, token.into()).into(),
        (token, 2) => tokens.insert(other, token),
        (_, 3) => tokens.swap(at, other),
        (_, 4) => drop(tokens.drain(at.min(other)..at.max(other))),
        (_, 5) => drop(tokens.remove(at)),
        (_, 6) => tokens.insert(at, stranger),
        _ => tokens[at] = stranger,
    }
    tokens.into_iter().collect()
}

#[test]
#[ignore = "expands hundreds of inputs"]
fn every_prefix_expands() {
    for sample in SAMPLES {
        let sample = sample.parse().unwrap();
        assert!(survives(&sample), "this should be valid:\n{sample}");
        for prefix in prefixes(&sample) {
            survives(&prefix);
        }
    }
    for seed in seeds(4) {
        for prefix in prefixes(&random::tree(seed, 6..=6).parse().unwrap()) {
            survives(&prefix);
        }
    }
}

#[test]
fn every_mutation_expands() {
    let strangers: Vec<_> = STRANGERS
        .parse::<TokenStream>()
        .unwrap()
        .into_iter()
        .collect();
    let (mut tried, mut flawless) = (0, 0);
    for seed in seeds(1000) {
        let mut rng = Rng::with_seed(seed);
        let source = match SAMPLES.get(rng.usize(..SAMPLES.len() + 2)) {
            Some(sample) => sample.parse(),
            None => random::tree_or_item(seed, 2..=8).parse(),
        };
        let mutant = (0..rng.u8(1..=2)).fold(source.unwrap(), |source, _| {
            mutate(source, &mut rng, &strangers)
        });
        tried += 1;
        flawless += usize::from(survives(&mutant));
    }
    assert!(
        flawless * 20 > tried,
        "only {flawless} of {tried} reached the check of their syntax"
    );
}
