//! Writes a program around a seeded tree of a given size.

use std::fmt;

use bt_benches::Random;

/// The two ways to write a tree.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    Expression,
    Item,
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Expression => "expression",
            Self::Item => "item",
        })
    }
}

/// Every leaf is a closure of its own. They call functions that are not inlined, so that the code
/// size is the tree's.
pub(crate) fn program(form: Form, nodes: u32) -> String {
    let tree = Generator::new().node(nodes);
    let (item, expression) = match form {
        Form::Expression => (String::new(), format!("bt! {{ for World {{ {tree} }} }}")),
        Form::Item => (
            format!("bt! {{ tree Tree for World {{ {tree} }} }}"),
            "Tree::new()".to_owned(),
        ),
    };
    let start = format!("let mut tree = {expression}; assert_eq!(tree.nodes().len(), {nodes});");
    around(&item, &start)
}

/// A program with a `World` and some items. `start` begins its `main`, and makes a `tree` to tick.
pub(crate) fn around(items: &str, start: &str) -> String {
    format!(
        "#![allow(dead_code)]
use std::hint::black_box;
use std::time::Duration;

use bt_runtime::prelude::*;

struct World;

impl World {{
    #[inline(never)]
    fn holds(&self, leaf: u32) -> bool {{ black_box(leaf) > 0 }}
    #[inline(never)]
    fn apply(&mut self, leaf: u32) -> bool {{ black_box(leaf) > 1 }}
    #[inline(never)]
    fn give(&mut self, leaf: u32) -> Option<u32> {{ black_box(Some(leaf)) }}
    #[inline(never)]
    fn work(&mut self, leaf: u32) -> Status {{ black_box((leaf, Status::Running)).1 }}
    #[inline(never)]
    fn stop(&mut self, leaf: u32) {{ black_box(leaf); }}
}}

impl Clock for World {{
    #[inline(never)]
    fn now(&self) -> Duration {{ black_box(Duration::ZERO) }}
}}

{items}

fn main() {{
    {start}
    black_box(black_box(&mut tree).tick(&mut World));
    black_box(&mut tree).halt(&mut World);
}}
"
    )
}

struct Generator {
    random: Random,
    leaves: u32,
}

impl Generator {
    fn new() -> Self {
        Self {
            random: Random::seeded(0),
            leaves: 0,
        }
    }

    /// A node with `size - 1` nodes below it.
    fn node(&mut self, size: u32) -> String {
        match size {
            1 => match self.random.below(5) {
                0 | 1 => format!("cond(|w| w.holds({}))", self.next_leaf()),
                2 => format!("effect(|w| w.apply({}))", self.next_leaf()),
                _ => self.action(),
            },
            2 => {
                let kind = self.pick(&["inverter", "retry(3)", "repeat(2)", "timeout(2s)"]);
                format!("{kind} {{ {} }}", self.action())
            }
            _ => self.composite(size),
        }
    }

    fn composite(&mut self, size: u32) -> String {
        let kind = self.pick(&[
            "sequence",
            "sequence",
            "sequence",
            "fallback",
            "fallback",
            "reactive_sequence(halt_after)",
            "reactive_fallback(halt_after)",
            "parallel",
        ]);
        let below = size - 1;
        let count = below.min(2 + u32::from(self.random.below(5)));
        let children: Vec<String> = (0..count)
            .map(|child| self.node(below / count + u32::from(child < below % count)))
            .collect();
        format!("{kind} {{\n{}\n}}", children.join(",\n"))
    }

    fn action(&mut self) -> String {
        let leaf = self.next_leaf();
        format!("action(|w| w.work({leaf}), halt = |w| w.stop({leaf}))")
    }

    fn next_leaf(&mut self) -> u32 {
        self.leaves += 1;
        self.leaves
    }

    fn pick<const N: usize>(&mut self, kinds: &[&'static str; N]) -> &'static str {
        kinds[usize::from(self.random.below(u8::MAX)) % N]
    }
}
