//! Hunting for shapes whose planned code grows faster than the tree.
//!
//! A shape is a small random tree, repeated in a row or nested in itself, under a few ancestors that
//! have much to do with what runs below them.

use std::time::Instant;

use fastrand::Rng;

use super::{input, parse, random, seeds};
use crate::lower;
use crate::plan::{self, Block, Goal};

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

    /// A number of copies past which a fast path shares its guards, unless the limit on depth
    /// comes first.
    fn many(&self) -> usize {
        if self.row.is_some() { 60 } else { 16 }
    }

    fn source(&self, copies: usize) -> String {
        let Some(row) = self.row else {
            let nest = |tree: String, _| tree.replace('@', &self.motif);
            let tree = (0..copies).fold(self.around.clone(), nest);
            return tree.replace('@', "action(Act)");
        };
        let children = (1..=copies).map(|number| match row {
            "switch(|w| w.mode)" if number == copies => format!("_ => {}", self.motif),
            "switch(|w| w.mode)" => format!("{number} => {}", self.motif),
            _ => self.motif.clone(),
        });
        let children = children.collect::<Vec<_>>().join(", ");
        self.around.replace('@', &format!("{row} {{ {children} }}"))
    }
}

fn size_per_node(source: &str) -> usize {
    let tree = parse(source);
    let code = plan::plan(&tree, &lower::lower(&tree), Goal::Speed);
    let blocks = (code.routines.iter()).flat_map(|routine| routine.blocks.values());
    blocks.map(Block::size).sum::<usize>() / tree.nodes.len()
}

#[test]
fn planned_code_grows_no_faster_than_the_tree() {
    let mut faults = Vec::new();
    for seed in seeds(48) {
        let shape = Shape::random(seed);
        let [before, after] =
            [1, 2].map(|times| size_per_node(&shape.source(times * shape.many())));
        // Twice the copies would double a node's share of anything quadratic. Nesting is allowed
        // that, since a place is below all of the guards, and the limit on depth bounds it.
        let grows = shape.row.is_some() && after > before + before / 4 + 2;
        if grows || after > MAX_PER_NODE {
            faults.push(format!(
                "seed {seed}: {before}, then {after}: {}",
                shape.source(2)
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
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
    let rows = seeds(24)
        .map(Shape::random)
        .filter(|shape| shape.row.is_some());
    let timed = rows.map(|shape| {
        let [before, after] = [100, 400].map(|copies| {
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
