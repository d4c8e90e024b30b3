//! Random trees, and random things to happen to them.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::RangeInclusive;
use std::time::Duration;

use fastrand::Rng;

use super::parse;
use super::world::{Command, Due, Leaves, Order, Request};
use crate::arena::Arena;
use crate::outcome::Outcome;
use crate::resolve::{CallId, Kind, Purpose, Tree};

/// The conditions are few, so that one tree checks the same condition in several places.
pub(super) const CONDITIONS: [&str; 3] = ["A", "B", "C"];

/// In these, `$c` stands for a condition, `$n` a count, `$d` a duration and `$t` a threshold.
const LEAVES: &[&str] = &[
    "cond($c)",
    "cond($c)",
    "cond($c)",
    "cond($c)",
    "action(Act)",
    "action(Act)",
    "action(Act)",
    "action(Act)",
    "action(Act, slow_stop)",
    "action(Act, slow_stop)",
    "action(Act, slow_stop)",
    "subtree(Inner, restart_after_pause)",
    "wait_until($c)",
    "effect(Do)",
    "action(Act)",
    "sleep($d)",
    "sleep($d)",
    "success",
    "failure",
    "running",
];

const VALUE_PARENTS: &[&str] = &[
    "sequence",
    "sequence(stepwise)",
    "reactive_sequence(halt_after)",
    "reactive_sequence(halt_first)",
];

/// What may follow `let value: u8 =`.
const GIVERS: &[&str] = &[
    "cond(|w| w.value)",
    "effect(|w| w.value)",
    "retry($n) { effect(|w| w.value) }",
    "guard($c) { action(|w| w.poll(), stopped = |w| w.is_still()) }",
    "timeout($d) { task(|w| w.work()) }",
];

const ONE: RangeInclusive<usize> = 1..=1;
const ANY: RangeInclusive<usize> = 1..=usize::MAX;

/// Each with how many children it takes.
#[rustfmt::skip]
const PARENTS: &[(&[&str], RangeInclusive<usize>)] = &[
    (&["sequence", "fallback"], ANY),
    (&["sequence(stepwise)", "fallback(stepwise)"], ANY),
    (&["reactive_sequence(halt_after)", "reactive_fallback(halt_after)"], ANY),
    (&["reactive_sequence(halt_first)", "reactive_fallback(halt_first)"], ANY),
    (&["reactive_sequence(halt_first)", "reactive_fallback(halt_first)", "reactive_sequence(halt_after)"], ANY),
    (&["sequence_with_memory"], ANY),
    (&["parallel", "parallel(failure = $t)", "race"], ANY),
    (&["parallel(success = $t)", "parallel(success = $t, failure = $t)"], ANY),
    (&["parallel_all", "parallel_all(failure = $t)"], ANY),
    (&["pipeline_sequence"], ANY),
    (&["round_robin", "round_robin(no_wrap)"], ANY),
    (&["switch(|w| w.mode)", "switch(|w| w.mode, once)"], ANY),
    (&["control(Steer, restart_after_pause)"], ANY),
    (&["utility(halt_first)", "utility(halt_first, inertia = 0.5)", "utility(halt_first, inertia = |w| w.inertia)", "utility(halt_after)", "utility(halt_after, inertia = 0.5)"], ANY),
    (&["utility(once)", "random_fallback(|w| w.draw())", "random_sequence(|w| w.draw())"], ANY),
    (&["pause_while($c)"], ONE),
    (&["repeat($n, every = $d)", "repeat(forever, every = $d)"], ONE),
    (&["if_then_else", "while_do_else"], 2..=3),
    (&["try_catch"], 2..=usize::MAX),
    (&["recovery($n)"], 2..=2),
    (&["inverter", "force_success", "force_failure", "if_skipped(success)", "if_skipped(failure)"], ONE),
    (&["guard($c)", "success_if($c)", "failure_if($c)", "success_if($c, every_tick)", "failure_if($c, every_tick)"], ONE),
    (&["skip_if($c)", "skip_if($c, every_tick)"], ONE),
    (&["skip_if($c)", "skip_if($c, every_tick)", "run_once"], ONE),
    (&["run_once", "run_once(remember)"], ONE),
    (&["repeat($n)", "retry($n)", "repeat(forever)", "retry(forever)"], ONE),
    (&["repeat($n, pause = $d)", "retry($n, pause = $d)", "retry(forever, pause = $d)"], ONE),
    (&["keep_running_until_failure", "repeat_while(Do)"], ONE),
    (&["on_success(Do)", "on_failure(Do)", "on_halted(Do)", "finally(Do)"], ONE),
    (&["on_halted(Do)", "finally(Do)"], ONE),
    (&["timeout($d)", "delay($d)"], ONE),
    (&["cooldown($d)", "cooldown($d, after_halt)", "rate($d)"], ONE),
];

/// The rows of `PARENTS`, by their first entry, that make the order of halting hard when they meet.
const DELICATE: [&str; 7] = [
    "reactive_sequence(halt_first)",
    "on_halted(Do)",
    "parallel",
    "control(Steer, restart_after_pause)",
    "utility(halt_first)",
    "pause_while($c)",
    "timeout($d)",
];

/// The source of a tree of about `size` nodes. Its only errors are conflicts between its `#[uses]`.
pub(super) fn tree(seed: u64, size: RangeInclusive<usize>) -> String {
    nodes(seed, size, false)
}

/// A random tree, which for one seed in four is an item, which hands on values.
pub(super) fn tree_or_item(seed: u64, size: RangeInclusive<usize>) -> String {
    if seed.is_multiple_of(4) {
        format!("tree Random for World {{ {} }}", nodes(seed, size, true))
    } else {
        tree(seed, size)
    }
}

fn nodes(seed: u64, size: RangeInclusive<usize>, has_values: bool) -> String {
    let mut rng = Rng::with_seed(seed);
    let size = rng.usize(size);
    // With a few kinds in each tree, those meet in every way. With all, hardly two would meet twice.
    let mut parents = vec![rng.usize(..5)];
    if rng.u8(..4) == 0 {
        let is_delicate = |&index: &usize| DELICATE.contains(&PARENTS[index].0[0]);
        parents.extend(
            (0..PARENTS.len())
                .filter(is_delicate)
                .filter(|_| rng.u8(..4) > 0),
        );
    }
    parents.extend((0..rng.usize(1..=8)).map(|_| rng.usize(..PARENTS.len())));
    let leaves = (0..rng.usize(3..=12)).map(|_| LEAVES[rng.usize(..LEAVES.len())]);
    let mut writer = Writer {
        leaves: leaves.collect(),
        rng,
        parents,
        size,
        has_values,
    };
    let root = writer.node(size);
    writer.never_skipped(root)
}

struct Writer {
    rng: Rng,
    /// Indices of `PARENTS`.
    parents: Vec<usize>,
    leaves: Vec<&'static str>,
    size: usize,
    has_values: bool,
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn node(&mut self, size: usize) -> String {
        let mut text = String::new();
        if self.rng.bool() {
            write!(text, "#[uses(r{})] ", self.rng.usize(..=self.size / 5)).unwrap();
        }
        if size <= 1 {
            let leaf = self.leaves[self.rng.usize(..self.leaves.len())];
            return text + &self.fill_in(leaf, 0);
        }

        if self.has_values && self.rng.u8(..3) == 0 {
            return text + &self.with_value(size);
        }

        let (headings, counts) = &PARENTS[self.parents[self.rng.usize(..self.parents.len())]];
        let heading = self.pick(headings);
        let is_scored = heading.starts_with("utility") || heading.starts_with("random");
        let widest = match size {
            ..=300 => 4,
            _ if is_scored => 64,
            _ => 200,
        };
        let count = self
            .rng
            .usize(2..=widest)
            .min(size - 1)
            .clamp(*counts.start(), *counts.end());
        let mut sizes = vec![1; count];
        let favourite = self.rng.usize(..count);
        for _ in count + 1..size {
            sizes[if self.rng.bool() {
                self.rng.usize(..count)
            } else {
                favourite
            }] += 1;
        }
        let children = sizes.into_iter().enumerate().map(|(index, size)| {
            let child = self.node(size);
            match heading.split('(').next() {
                Some("switch") if index + 1 == count => format!("_ => {child}"),
                Some("switch") => format!("{index} => {child}"),
                Some("if_then_else" | "while_do_else") if index == 0 => self.never_skipped(child),
                Some("random_fallback" | "random_sequence") if self.rng.bool() => child,
                _ if is_scored => {
                    let score = self.pick(&[
                        "0",
                        "0.5",
                        "1.0",
                        "|w| w.score",
                        "|w| w.score",
                        "|w| w.score",
                        "|w| w.score",
                    ]);
                    format!("{score} => {child}")
                }
                Some("control") => self.never_skipped(child),
                Some("pipeline_sequence") if self.rng.u8(..3) == 0 => {
                    format!("{} {{ {child} }}", self.fill_in("rate($d)", 1))
                }
                _ => child,
            }
        });
        let children = children.collect::<Vec<_>>().join(", ");
        format!("{text}{} {{ {children} }}", self.fill_in(heading, count))
    }

    fn with_value(&mut self, size: usize) -> String {
        let user = self.node(size - 1);
        if self.rng.bool() {
            return format!("for_each(item: u8 in |w| &w.items) {{ {user} }}");
        }
        let (parent, giver) = (self.pick(VALUE_PARENTS), self.pick(GIVERS));
        let giver = self.fill_in(giver, 0);
        format!("{parent} {{ let value: u8 = {giver}, {user} }}")
    }

    fn fill_in(&mut self, heading: &str, children: usize) -> String {
        let mut pieces = heading.split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (placeholder, rest) = piece.split_at(1);
            match placeholder {
                "c" => text += self.pick(&CONDITIONS),
                "n" => text += self.pick(&["0", "1", "2", "2", "3", "300", "|w| w.count"]),
                "d" => text += self.pick(&["0ms", "1ms", "2ms", "4ms", "|w| w.time"]),
                _ => text += &self.rng.usize(1..=children).to_string(),
            }
            text += rest;
        }
        // Nested, a long recovery of a task that always fails would make a tick of billions of calls.
        text.replace("recovery(300)", "recovery(1)")
    }

    fn never_skipped(&mut self, node: String) -> String {
        if node.contains("skip_if") || node.contains("run_once ") {
            format!(
                "if_skipped({}) {{ {node} }}",
                self.pick(&["success", "failure"])
            )
        } else {
            node
        }
    }
}

/// Leaves that answer at random. Each has leanings of its own, so that some runs go a long way.
pub(super) struct Dice<'a> {
    tree: &'a Tree,
    rng: Rng,
    /// The chances in eight that a call returns `Running` if it can, and that it otherwise succeeds.
    leanings: Arena<CallId, (u8, u8)>,
    /// What scores are made of. It changes with some of the other answers, also in mid-tick.
    mood: u64,
}

impl<'a> Dice<'a> {
    pub(super) fn new(tree: &'a Tree, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let leanings = tree.calls.map(|_| (rng.u8(1..7), rng.u8(1..8)));
        Self {
            tree,
            rng,
            leanings,
            mood: seed,
        }
    }
}

impl Leaves for Dice<'_> {
    fn answer(&mut self, call: CallId, request: Request) -> Outcome {
        let (runs, succeeds) = self.leanings[call];
        if self.rng.u8(..4) == 0 {
            self.mood = self.rng.u64(..);
        }
        if matches!(request, Request::Start | Request::Tick) && self.rng.u8(..8) < runs {
            Outcome::Running
        } else if self.rng.u8(..8) < succeeds {
            Outcome::Success
        } else {
            Outcome::Failure
        }
    }

    fn number(&mut self, call: CallId) -> u32 {
        match &self.tree.calls[call].purpose {
            Purpose::Selector { arms, .. } => self.rng.u32(..u32::try_from(arms.len()).unwrap()),
            _ if matches!(
                self.tree.nodes[self.tree.calls[call].node].kind,
                Kind::Choice { .. }
            ) =>
            {
                self.rng.u32(..)
            }
            _ => self.rng.u32(..4),
        }
    }

    fn score(&self, call: CallId) -> f32 {
        let scores = [0.0, 0.5, 0.5, 1.0, 1.5, 2.0, -1.0, f32::NAN, f32::INFINITY];
        scores[Rng::with_seed(self.mood ^ call.0 as u64).usize(..scores.len())]
    }

    fn due(&self, call: CallId) -> Due {
        [
            Due::NextTick,
            Due::After(Duration::from_millis(3)),
            Due::OnChange,
        ][call.0 % 3]
    }

    fn orders(&mut self, control: CallId) -> Vec<(Order, usize)> {
        let children = self.tree.nodes[self.tree.calls[control].node]
            .children
            .len();
        let orders = (0..self.rng.u8(..4)).map(|_| {
            let order = if self.rng.u8(..4) == 0 {
                Order::Halt
            } else {
                Order::Tick
            };
            (order, self.rng.usize(..children))
        });
        orders.collect()
    }
}

/// Mostly ticks, each with its time. The clock may stand still, and now and then goes back.
pub(super) fn commands(seed: u64) -> impl Iterator<Item = (Command, Duration)> {
    let (mut rng, mut now) = (Rng::with_seed(!seed), 0_u64);
    std::iter::repeat_with(move || {
        now = if rng.u8(..20) == 0 {
            now.saturating_sub(3)
        } else {
            now + rng.u64(..3)
        };
        let command = match rng.u8(..20) {
            0 => Command::Halt,
            1 => Command::Reset,
            _ => Command::Tick,
        };
        (command, Duration::from_millis(now))
    })
}

#[test]
fn random_trees_have_every_kind_of_node() {
    let mut unseen: BTreeSet<_> = crate::kinds::words().collect();
    // The tests in `inlining` move parts of these trees into that.
    unseen.remove("inline");
    for seed in 0..100 {
        for node in parse(&tree_or_item(seed, 20..=20)).nodes.values() {
            unseen.remove(node.word.to_string().as_str());
        }
    }
    assert!(unseen.is_empty(), "{unseen:?} never occurred");
}
