//! Hunting for shapes whose planned code or expansion grows faster than the tree.
//!
//! A shape is a small random tree, repeated in a row or nested in itself, under a few ancestors that
//! have much to do with what runs below them. In some shapes each copy also has a value or an inline
//! tree.

use std::time::Instant;

use fastrand::Rng;

use super::inlining::Library;
use super::{random, seeds};
use crate::plan::{self, Block, Goal};
use crate::walk::each_token;
use crate::{lower, resolve};

/// The most planned code for one node, in [statements](Block::size).
const MAX_PER_NODE: usize = 150;

/// `@` is where the rest goes.
const SURROUNDINGS: [&str; 12] = [
    "@",
    "guard(A) { @ }",
    "reactive_fallback(halt_first) { @, action(Act) }",
    "reactive_fallback(halt_first) { @, action(Act, slow_stop) }",
    "reactive_sequence { cond(A), @, action(Act) }",
    "parallel { @, action(Act) }",
    "race { action(Act), @ }",
    "timeout(1s) { on_halted(Do) { @ } }",
    "repeat(3) { @ }",
    "recovery(2) { @, action(Act) }",
    "pause_while(B) { @ }",
    "switch(|w| w.mode) { 0 => action(Act), _ => @ }",
];

const ROWS: [&str; 12] = [
    "sequence",
    "fallback(stepwise)",
    "reactive_sequence",
    "reactive_fallback",
    "reactive_fallback(halt_first)",
    "sequence_with_memory",
    "parallel",
    "parallel(success = 2)",
    "pipeline_sequence",
    "round_robin",
    "switch(|w| w.mode)",
    "control(Steer)",
];

/// Children of a `sequence`. `$i` is the number of the copy, and the value `first` is always in sight.
const VALUES_AND_PARTS: [&str; 8] = [
    "let v$i: u8 = effect(|w| w.next(*first))",
    "let v$i: u8 = effect(|w| w.take(*first), release = |w| w.give_back(*v$i))",
    "let v$i: u8 = action(|w| w.plan(*first), halt = |w| w.cancel(*first))",
    "action(new = |_| Go::new(*first))",
    "for_each(item: u8 in |w| &w.list) { action(|w| w.go(*item, *first)) }",
    "inline(Part::new())",
    "inline(Whole::new(), on = |w| &mut w.arms[*first])",
    "inline(new = |_| Whole::new())",
];

const PARTS: [&str; 2] = [
    "inline tree Part for W { guard(A) { timeout(1s) { action(Act) } } }",
    "inline tree Whole for W { sequence { let v: u8 = effect(next), inline(Part::new()) } }",
];

struct Shape {
    around: String,
    /// The parent of the copies. With none, they are nested.
    row: Option<&'static str>,
    motif: String,
}

impl Shape {
    fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
        let around = pick(&SURROUNDINGS).replace('@', pick(&SURROUNDINGS));
        let (row, wrapper) = (pick(&ROWS), pick(&SURROUNDINGS[1..]));
        let small = format!("if_skipped(failure) {{ {} }}", random::tree(seed, 1..=4));
        let (row, motif) = match seed % 4 {
            0 => (
                None,
                wrapper.replace('@', &format!("sequence {{ {small}, @ }}")),
            ),
            1 => (Some(row), format!("sequence {{ cond(A), {small} }}")),
            _ => (Some(row), wrapper.replace('@', &small)),
        };
        Self { around, row, motif }
    }

    /// The copies are nested or in one `sequence`, so that each sees the values of all before it.
    fn with_values_and_parts(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
        let first = "sequence { let first: u8 = effect(next), @ }";
        let around = first.replace('@', pick(&SURROUNDINGS));
        // Neighbouring seeds try each of them in a row, and then nested.
        let turn = usize::try_from(seed / 2).unwrap();
        let child = VALUES_AND_PARTS[turn % VALUES_AND_PARTS.len()];
        let (row, motif) = if seed.is_multiple_of(2) {
            (Some("sequence"), format!("{child}, action(Act)"))
        } else {
            let nest = format!("sequence {{ {child}, @ }}");
            (None, pick(&SURROUNDINGS).replace('@', &nest))
        };
        Self { around, row, motif }
    }

    /// Two numbers of copies, both past that at which a fast path shares its guards. The limit on
    /// depth allows few more nested ones.
    fn sizes(&self) -> [usize; 2] {
        if self.row.is_some() {
            [60, 120]
        } else {
            [29, 38]
        }
    }

    fn source(&self, copies: usize) -> String {
        let copy = |number: usize| self.motif.replace("$i", &number.to_string());
        let Some(row) = self.row else {
            let nest = |tree: String, number| tree.replace('@', &copy(number));
            let tree = (0..copies).fold(self.around.clone(), nest);
            return tree.replace('@', "action(Act)");
        };
        let children = (1..=copies).map(|number| match row {
            "switch(|w| w.mode)" if number == copies => format!("_ => {}", self.motif),
            "switch(|w| w.mode)" => format!("{number} => {}", self.motif),
            _ => copy(number),
        });
        let children = children.collect::<Vec<_>>().join(", ");
        self.around.replace('@', &format!("{row} {{ {children} }}"))
    }
}

/// What the macro receives for an item with this root.
fn input(root: &str) -> proc_macro2::TokenStream {
    let mut library = Library::default();
    for part in PARTS {
        assert!(library.check(part).diagnostics.errors.is_empty());
    }
    library.input(&format!("tree T for W {{ {root} }}"))
}

fn size_per_node(root: &str) -> usize {
    let (tree, diagnostics) = resolve::read(input(root)).trees.remove(0);
    assert!(
        diagnostics.errors.is_empty(),
        "{:?} in {root}",
        diagnostics.errors
    );
    let code = plan::plan(&tree, &lower::lower(&tree), Goal::Speed);
    let blocks = (code.routines.iter()).flat_map(|routine| routine.blocks.values());
    blocks.map(Block::size).sum::<usize>() / tree.nodes.len()
}

fn tokens_in_expansion(root: &str) -> usize {
    let mut count = 0;
    each_token(&crate::expand(input(root), Goal::Speed), |_, _| count += 1);
    count
}

fn shapes(plain: u64) -> impl Iterator<Item = Shape> {
    let others = seeds(2 * VALUES_AND_PARTS.len() as u64).map(Shape::with_values_and_parts);
    seeds(plain).map(Shape::random).chain(others)
}

#[test]
fn planned_code_grows_no_faster_than_the_tree() {
    let mut faults = Vec::new();
    for shape in shapes(48) {
        let [fewer, more] = shape.sizes();
        let [before, after] = [fewer, more].map(|copies| size_per_node(&shape.source(copies)));
        // A node's share of anything quadratic grows as the copies do. A quarter of that is let pass.
        let allowed = before + before * (more - fewer) / fewer / 4 + 2;
        if after > allowed || after > MAX_PER_NODE {
            faults.push(format!("{before}, then {after}: {}", shape.source(2)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The code around a closure, which names its values and reaches its inline tree, is not planned.
#[test]
fn so_does_the_expansion_with_values_and_inline_trees() {
    let mut faults = Vec::new();
    for shape in shapes(0) {
        let [before, after] = [16, 32].map(|copies| tokens_in_expansion(&shape.source(copies)));
        if after > before * 5 / 2 {
            faults.push(format!("{before}, then {after}: {}", shape.source(2)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_closure_declares_only_the_values_that_it_names_or_misspells() {
    let declarations = |body: &str| {
        let root = format!(
            "sequence {{ let target: Pose = effect(find), let speed: u8 = effect(next), effect(|w| {body}) }}"
        );
        let expansion = crate::expand(input(&root), Goal::Speed).to_string();
        [
            "ref mut target",
            "let target : & mut Pose",
            "ref mut speed",
            "let speed : & mut u8",
        ]
        .map(|declaration| expansion.contains(declaration))
    };
    assert_eq!(declarations("w.target(helper)"), [false; 4]);
    assert_eq!(declarations("w.go(*target)"), [true, false, false, false]);
    assert_eq!(declarations("w.go(*tagret)"), [false, true, false, false]);
    assert_eq!(
        declarations(r#"println!("{:0speed$}", 1)"#),
        [false, false, true, false]
    );
}

#[test]
fn so_does_a_row_of_forks_inside_a_loop() {
    let row = |length| {
        let forks = "parallel { success, action(A) },".repeat(length);
        size_per_node(&format!(
            "recovery(2) {{ reactive_fallback {{ {forks} }}, action(B) }}"
        ))
    };
    let (long, longer) = (row(60), row(240));
    assert!(longer <= long + 2, "{long}, {longer}");
}

#[test]
fn so_do_nested_nodes_that_each_halt_and_clean_up() {
    let nest = |depth| {
        let open = "timeout(1s) { on_halted(Do) {".repeat(depth);
        let close = "} }".repeat(depth);
        size_per_node(&format!("{open} action(Act) {close}"))
    };
    let (deep, deeper) = (nest(15), nest(60));
    assert!(deeper <= deep + 2, "{deep}, {deeper}");
}

#[test]
#[ignore = "plans thousands of nodes"]
fn a_priority_list_takes_as_much_for_each_branch_at_any_length() {
    let list = |length| {
        let branch = "sequence { cond(A), action(X), action(Y), action(Z) },";
        size_per_node(&format!(
            "reactive_fallback(halt_first) {{ {} }}",
            branch.repeat(length)
        ))
    };
    let (long, longer) = (list(120), list(480));
    assert!(
        longer <= long + 2 && long <= MAX_PER_NODE,
        "{long}, {longer}"
    );
}

/// Time is too noisy to assert, so this prints the shapes whose expansion slows down the most.
#[test]
#[ignore = "it measures, and asserts nothing"]
fn hunt_for_slow_expansions() {
    let timed = shapes(24).map(|shape| {
        // Four times as many nested copies must stay within the limit on depth.
        let few = if shape.row.is_some() { 100 } else { 9 };
        let [before, after] = [few, 4 * few].map(|copies| {
            let (tokens, start) = (input(&shape.source(copies)), Instant::now());
            let _ = crate::expand(tokens, Goal::Speed);
            start.elapsed()
        });
        (after.div_duration_f64(before), after, shape.source(2))
    });
    let mut timed: Vec<_> = timed.collect();
    timed.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (ratio, time, source) in timed.iter().take(5) {
        println!("4 times the copies took {ratio:.1} times as long, {time:.1?}: {source}");
    }
}
