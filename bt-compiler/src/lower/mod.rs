//! From fifty kinds to one machine. This is where each kind gets its meaning, and no later stage
//! knows one from another.
//!
//! 1. From the leaves up, [`rules`] writes each node's [`graph`] of steps, [`ending`] adds the
//!    steps that halt its children when it ends, and [`reach`] finds what it can do.
//! 2. From the root down, [`preemption`] says which steps halt, or wait for, another branch.

mod builder;
mod choices;
mod composites;
mod concurrent;
mod decorators;
mod ending;
mod graph;
mod leaves;
mod machine;
mod preemption;
mod print;
mod reach;
mod round_robin;
mod rules;
mod state;
mod time;
mod values;

use self::builder::Builder;
pub(crate) use self::builder::number;
pub(crate) use self::graph::*;
pub(crate) use self::machine::*;
pub(crate) use self::state::*;
pub(crate) use self::time::is_paused_from_above;
use crate::arena::Arena;
use crate::resolve::{NodeId, ROOT, Tree};

pub(crate) fn lower(tree: &Tree) -> Machine {
    lower_until_settled(tree, false)
}

/// A machine that makes the same calls, and can also be in the states that only loading leads to.
/// Each action has a place from which it starts again. And a save outlives a change to a literal
/// duration or score, so a literal of 0 takes no place away.
///
/// The proofs go by the other machine, so that a derive cannot change them.
pub(crate) fn lower_for_saving(tree: &Tree) -> Machine {
    lower_until_settled(tree, true)
}

fn lower_until_settled(tree: &Tree, is_for_saving: bool) -> Machine {
    // A leaf that may have to wait can return `Running`, which changes the graphs above it. Which
    // leaves those are is known only from those graphs, so such a tree is lowered again.
    let mut may_wait = tree.nodes.map(|_| false);
    loop {
        let mut machine = apply_rules(tree, &may_wait, is_for_saving);
        mark_reachable(&mut machine, tree);
        preemption::add(&mut machine, tree);
        let mut is_settled = true;
        for (node, flow) in machine.nodes.iter() {
            if !flow.waits_for.is_empty() {
                is_settled &= std::mem::replace(&mut may_wait[node], true);
            }
        }
        if is_settled {
            return machine;
        }
    }
}

fn apply_rules(tree: &Tree, may_wait: &Arena<NodeId, bool>, is_for_saving: bool) -> Machine {
    let mut machine = Machine {
        is_for_saving,
        nodes: number_slow_stops(tree),
        counters: Arena::default(),
        timers: Arena::default(),
        ways_for_hooks: Arena::default(),
    };
    // Children come first, because a rule spends no state on results that they cannot give.
    for node in tree.nodes.ids().rev() {
        let mut builder = Builder::new(&mut machine, tree, node, may_wait[node]);

        builder.graph.start = builder.rule();
        builder.add_endings();
        builder.add_releases();
        let (graph, notes) = (builder.graph, builder.notes);
        (machine.nodes[node].graph, machine.nodes[node].notes) = (graph, notes);
        reach::analyse(node, &mut machine, tree);
    }
    for (id, timer) in machine.timers.iter() {
        machine.nodes[timer.owner].timers.push(id);
    }
    machine
}

fn number_slow_stops(tree: &Tree) -> Arena<NodeId, Flow> {
    let slow = tree.calls.values().filter(|call| call.stops_slowly);
    let mut slow: Vec<_> = slow.map(|call| call.node.0).collect();
    slow.sort_unstable();
    let before = |node: usize| slow.partition_point(|&earlier| earlier < node);
    let extents = tree.nodes.ids().map(|node| tree.extent(node));
    let flows = extents.map(|extent| Flow {
        slow_stops: before(extent.start)..before(extent.end),
        ..Flow::default()
    });
    flows.collect()
}

fn mark_reachable(machine: &mut Machine, tree: &Tree) {
    machine.nodes[ROOT].reachable = true;
    for node in tree.nodes.ids() {
        let flow = &machine.nodes[node];
        if flow.reachable {
            for child in flow.children_in(&flow.possible, node, tree) {
                machine.nodes[child].reachable = true;
            }
        }
    }
}
