//! Whatever the analysis claims about a random tree must hold whenever the reference runs it.

use std::collections::{BTreeMap, HashSet};

use proc_macro2::Ident;

use super::random::{self, CONDITIONS, Dice};
use super::reference::Reference;
use super::world::{Event, Interpreter, Request};
use super::{parse, seeds};
use crate::arena::Arena;
use crate::check;
use crate::diagnostics::{Diagnostics, Lint};
use crate::lower::{self, Machine};
use crate::outcome::Outcome::{self, Failure, Running, Skipped, Success};
use crate::resolve::{ConditionName, Fact, Kind, NodeId, Period, ROOT, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Topic {
    Results,
    Reachability,
    After,
    GuardedBy,
    Exclusion,
    AlwaysRestarts,
}

/// All that the analysis is sure of.
struct Claims {
    machine: Machine,
    after: Arena<NodeId, Vec<Fact>>,
    guarded_by: Arena<NodeId, Vec<Fact>>,
    /// For each node, those that share a resource with it and were proved to keep out of its way.
    excluded: Arena<NodeId, Vec<NodeId>>,
    always_restarts: Arena<NodeId, bool>,
}

impl Claims {
    fn about(tree: &Tree) -> Self {
        let machine = lower::lower(tree);
        let facts = CONDITIONS.map(|name| [true, false].map(|held| fact(name.into(), held)));
        let [after, guarded_by] = [Period::Run, Period::Tick]
            .map(|period| check::proves(period, facts.as_flattened(), tree, &machine));

        let conflicts = check::conflicts(tree, &machine);
        let is_cleared = |resource: &&Ident| {
            conflicts
                .iter()
                .all(|conflict| conflict.resource != *resource)
        };
        let excluded = tree.nodes.iter().map(|(id, node)| {
            let cleared: Vec<_> = node.attributes.uses.iter().filter(is_cleared).collect();
            let is_related = |other: NodeId| {
                tree.extent(id).contains(&other.0) || tree.extent(other).contains(&id.0)
            };
            let others = tree.nodes.iter().filter(|(other, node)| {
                node.attributes
                    .uses
                    .iter()
                    .any(|used| cleared.contains(&used))
                    && !is_related(*other)
            });
            others.map(|(other, _)| other).collect()
        });
        let excluded = excluded.collect();

        let mut diagnostics = Diagnostics::default();
        check::check(tree, &machine, &mut diagnostics);
        let always_restarts = tree.nodes.map(|node| {
            let mut warnings = diagnostics.warnings.iter();
            warnings.any(|warning| {
                warning.lint == Lint::AlwaysRestarts
                    && warning.span.start() == node.word.span().start()
            })
        });
        Self {
            machine,
            after,
            guarded_by,
            excluded,
            always_restarts,
        }
    }
}

fn fact(name: String, held: bool) -> Fact {
    Fact {
        name: ConditionName::Path(name.into()),
        held,
    }
}

/// Follows the events of a tree, and compares them with the claims.
struct Auditor<'a> {
    tree: &'a Tree,
    claims: &'a Claims,
    running: Arena<NodeId, bool>,
    running_before_this_tick: Arena<NodeId, bool>,
    /// The nodes that were halted, and run only until they have stopped.
    stopping: HashSet<NodeId>,
    in_this_run: HashSet<Fact>,
    in_this_tick: HashSet<Fact>,
    /// The nodes for which a claim that says something was put to the test.
    exercised: HashSet<(Topic, NodeId)>,
    broken: Vec<(Topic, NodeId)>,
}

impl<'a> Auditor<'a> {
    fn audit(tree: &'a Tree, claims: &'a Claims, seed: u64) -> Self {
        let mut auditor = Self {
            tree,
            claims,
            running: tree.nodes.map(|_| false),
            running_before_this_tick: Arena::default(),
            stopping: HashSet::new(),
            in_this_run: HashSet::new(),
            in_this_tick: HashSet::new(),
            exercised: HashSet::new(),
            broken: Vec::new(),
        };
        for seed in seed * 4..(seed + 1) * 4 {
            let mut reference = Reference::new(tree, Dice::new(tree, seed));
            auditor.running = tree.nodes.map(|_| false);
            for (command, now) in random::commands(seed).take(25) {
                auditor.in_this_tick.clear();
                auditor.running_before_this_tick = auditor.running.clone();
                reference.world.now = now;
                reference.obey(command);
                for event in reference.world.events.drain(..) {
                    auditor.hear(event);
                }
            }
        }
        auditor
    }

    fn hear(&mut self, event: Event) {
        match event {
            Event::Started(node) => self.started(node),
            Event::Reached(node) => {
                for fact in &self.claims.guarded_by[node] {
                    self.judge(
                        Topic::GuardedBy,
                        node,
                        true,
                        self.in_this_tick.contains(fact),
                    );
                }
            }
            Event::Returned(node, outcome) => self.returned(node, outcome),
            Event::Stopping(node) => drop(self.stopping.insert(node)),
            Event::Halted(node) => self.running[node] = false,
            Event::Called(condition, Request::Check, answer) => {
                let fact = fact(
                    self.tree.calls[condition].source.tokens.to_string(),
                    answer == Success,
                );
                self.in_this_run.insert(fact.clone());
                self.in_this_tick.insert(fact);
            }
            _ => {}
        }
    }

    fn started(&mut self, node: NodeId) {
        let claims = self.claims;
        if node == ROOT {
            self.in_this_run.clear();
        }
        let mut children = self.tree.nodes[node].children.iter();
        let has_dead_child = children.any(|&child| !claims.machine.nodes[child].reachable);
        self.judge(
            Topic::Reachability,
            node,
            has_dead_child,
            claims.machine.nodes[node].reachable,
        );
        for fact in &claims.after[node] {
            self.judge(Topic::After, node, true, self.in_this_run.contains(fact));
        }
        for &other in &claims.excluded[node] {
            self.judge(
                Topic::Exclusion,
                node,
                self.running_before_this_tick[other],
                !self.running[other],
            );
        }
        self.running[node] = true;
        self.stopping.remove(&node);
    }

    fn returned(&mut self, node: NodeId, outcome: Outcome) {
        let (flow, nodes) = (&self.claims.machine.nodes[node], &self.tree.nodes);
        let is_narrowed = !nodes[node].children.is_empty()
            && !Outcome::STATUSES.iter().all(|&status| flow.can(status));
        self.judge(Topic::Results, node, is_narrowed, flow.can(outcome));
        self.running[node] = outcome == Running;

        if self.claims.always_restarts[node]
            && let Some(parent) = nodes[node].parent
            && let Kind::Reactive { passes, .. } = nodes[parent].kind
            && [passes, Skipped].contains(&outcome)
        {
            for &later in nodes[parent].children.iter().filter(|&&child| child > node) {
                self.judge(
                    Topic::AlwaysRestarts,
                    node,
                    self.running_before_this_tick[later],
                    !self.running[later] || self.stopping.contains(&later),
                );
            }
        }
    }

    fn judge(&mut self, topic: Topic, node: NodeId, is_telling: bool, holds: bool) {
        if is_telling {
            self.exercised.insert((topic, node));
        }
        if !holds {
            self.broken.push((topic, node));
        }
    }
}

#[test]
fn every_claim_holds_on_every_trace() {
    let mut exercised = BTreeMap::new();
    for seed in seeds(1500) {
        let source = random::tree_or_item(seed, 3..=24);
        let tree = parse(&source);
        let claims = Claims::about(&tree);
        let auditor = Auditor::audit(&tree, &claims, seed);
        if let Some(&(topic, node)) = auditor.broken.first() {
            let heading = tree.nodes[node].heading();
            panic!(
                "seed {seed} breaks {topic:?} at node {}, `{heading}`, of\n{source}",
                node.0
            );
        }
        for (topic, _) in auditor.exercised {
            *exercised.entry(topic).or_insert(0) += 1;
        }
    }

    println!("nodes whose claims were exercised: {exercised:?}");
    for (topic, enough) in [
        (Topic::Results, 2000),
        (Topic::Reachability, 500),
        (Topic::After, 2000),
        (Topic::GuardedBy, 1400),
        (Topic::Exclusion, 200),
        (Topic::AlwaysRestarts, 70),
    ] {
        assert_enough!(
            exercised.get(&topic) >= Some(&enough),
            "too little {topic:?}"
        );
    }
}

/// Asserts that the audit finds a broken claim on each topic, if the analysis takes every node of
/// one kind for a `twin`.
fn assert_caught(word: &str, twin: Kind, topics: &[Topic]) {
    let mut unbroken = topics.to_vec();
    for seed in 0..5000 {
        let source = random::tree_or_item(seed, 3..=24);
        if !source.contains(word) {
            continue;
        }
        let (tree, mut mistaken) = (parse(&source), parse(&source));
        for id in tree.nodes.ids().filter(|&id| tree.nodes[id].word == word) {
            mistaken.nodes[id].kind = twin;
        }
        let broken = Auditor::audit(&tree, &Claims::about(&mistaken), seed).broken;
        unbroken.retain(|topic| broken.iter().all(|(found, _)| found != topic));
        if unbroken.is_empty() {
            return;
        }
    }
    panic!("mistaking `{word}` broke no claim about {unbroken:?}");
}

const fn sequence(passes: Outcome) -> Kind {
    Kind::Sequence {
        passes,
        stepwise: false,
    }
}

/// A decorator that only ticks its child.
const TRANSPARENT: Kind = sequence(Success);

#[test]
#[ignore = "searches thousands of trees"]
fn an_analysis_that_forgets_about_memory_is_caught() {
    let proofs = [Topic::After, Topic::GuardedBy];
    assert_caught("sequence_with_memory", sequence(Success), &proofs);
    assert_caught("round_robin", sequence(Failure), &proofs);
    assert_caught("run_once", TRANSPARENT, &proofs);
    assert_caught("cooldown", TRANSPARENT, &proofs);
}

#[test]
#[ignore = "searches thousands of trees"]
fn a_wrong_claim_on_any_other_topic_is_caught() {
    assert_caught(
        "inverter",
        TRANSPARENT,
        &[Topic::Results, Topic::Reachability],
    );
    assert_caught("reactive_sequence", sequence(Success), &[Topic::Exclusion]);
    let halts_first = Kind::Reactive {
        passes: Success,
        order: crate::resolve::HaltOrder::First,
    };
    assert_caught("reactive_sequence", halts_first, &[Topic::AlwaysRestarts]);
}

/// The analysis is told that no stop is slow, and the tree's stops are slow all the same.
#[test]
#[ignore = "searches thousands of trees"]
fn an_analysis_that_forgets_about_slow_stops_is_caught() {
    let mut unbroken = vec![Topic::GuardedBy, Topic::Results];
    for seed in 0..5000 {
        let source = random::tree(seed, 3..=24);
        if !source.contains("slow_stop") {
            continue;
        }
        let mistaken = parse(&source.replace(", slow_stop", ""));
        let broken = Auditor::audit(&parse(&source), &Claims::about(&mistaken), seed).broken;
        unbroken.retain(|topic| broken.iter().all(|(found, _)| found != topic));
        if unbroken.is_empty() {
            return;
        }
    }
    panic!("forgetting slow stops broke no claim about {unbroken:?}");
}
