//! Which steps halt another branch, and which wait for it to stop.
//!
//! A reactive node ticks an earlier child while a later one still runs, and a `utility` any child
//! while another does. To a node in the child that is being ticked, those others are *rivals*.
//!
//! ```text
//! reactive_fallback { sequence { cond(A), action(B), action(C) }, action(D) }
//! ```
//!
//! `D` is a rival of the sequence, of `A` and of `B`. The step that makes way for `B` halts it. So
//! it is no rival of `C`, which cannot start until `B` has. With `halt_after`, `B` and `C` would
//! each halt `D` on coming to rest.
//!
//! The proof of `#[uses]` reads the rivals that are left here, and `plan` reads the steps.

use std::collections::HashMap;
use std::ops::Range;

use super::graph::{Halt, Next, Overlap, Step, WayId};
use super::machine::{Across, Flow, Machine, Reach, Rival, WayForHooks};
use crate::outcome::Outcome;
use crate::resolve::{NodeId, Tree};

pub(super) fn add(machine: &mut Machine, tree: &Tree) {
    let mut pass = Pass {
        machine,
        tree,
        ways: HashMap::new(),
    };
    for node in tree.nodes.ids() {
        if pass.machine.nodes[node].reachable {
            pass.pass_down_rivals(node);
            pass.fill_in_steps(node);
        }
    }
}

struct Pass<'a> {
    machine: &'a mut Machine,
    tree: &'a Tree,
    ways: HashMap<(NodeId, NodeId), Option<WayId>>,
}

impl Pass<'_> {
    fn pass_down_rivals(&mut self, node: NodeId) {
        let flow = &self.machine.nodes[node];
        let own = self.rivals_among_children(node);
        if flow.rivals.is_empty() && own.iter().all(Option::is_none) {
            return;
        }
        let early_in = |reach: &Reach| {
            let mut children = flow.children_in(reach, node, self.tree);
            children.sort_unstable();
            children
        };
        let before_acting = early_in(&flow.before_acting);
        let before_waiting = flow
            .before_waiting
            .as_ref()
            .map(early_in)
            .unwrap_or_default();
        let (inherited, across) = (flow.rivals.clone(), across(flow));

        for (&child, own) in self.tree.nodes[node].children.iter().zip(own) {
            let inherited = inherited.iter().map(|&rival| Rival {
                across: rival.across.max(across),
                ..rival
            });
            let mut rivals: Vec<_> = inherited.chain(own).collect();
            let is_early =
                [&before_acting, &before_waiting].map(|early| early.binary_search(&child).is_ok());
            keep_those_left(&mut rivals, is_early);
            self.machine.nodes[child].rivals = rivals;
        }
    }

    /// For each child, the siblings that may be running when it is ticked, as one `Rival`.
    fn rivals_among_children(&self, node: NodeId) -> Vec<Option<Rival>> {
        let children = &self.tree.nodes[node].children;
        let (halt_first, in_any_order) = match self.machine.nodes[node].graph.overlap {
            Overlap::Preempts { halt_first, .. } => (halt_first, false),
            Overlap::Contends { halt_first } => (halt_first, true),
            _ => return vec![None; children.len()],
        };
        // The first and the last child with some property tell every child whether another has it.
        let others_with = |has: fn(&Flow) -> bool| {
            let has = |&child: &NodeId| {
                self.machine.nodes[child].reachable && has(&self.machine.nodes[child])
            };
            let first = children.iter().position(has);
            let last = children.iter().rposition(has);
            move |branch| {
                last > Some(branch) || in_any_order && first.is_some_and(|first| first < branch)
            }
        };
        let rests = others_with(|flow| flow.rests);
        let stops = others_with(|flow| flow.can_be_stopping);
        let rivals = (0..children.len()).map(|branch| {
            rests(branch).then_some(Rival {
                meeting: node,
                branch,
                halt_first,
                may_be_running: true,
                may_be_stopping: stops(branch),
                across: Across::Nothing,
            })
        });
        rivals.collect()
    }

    fn fill_in_steps(&mut self, node: NodeId) {
        let flow = &self.machine.nodes[node];
        if flow.rivals.is_empty() {
            return;
        }
        let stopping = flow
            .rivals
            .iter()
            .filter(|rival| rival.halt_first && rival.may_be_stopping);
        let waits_for = stopping.flat_map(|&rival| {
            self.branches(rival)
                .map(move |others| (rival.meeting, others))
        });
        let waits_for = waits_for.map(|(meeting, others)| self.slow_stops(meeting, others));
        self.machine.nodes[node].waits_for = waits_for.filter(|stops| !stops.is_empty()).collect();

        let steps: Vec<_> = self.machine.nodes[node].steps().map(|(id, _)| id).collect();
        for id in steps {
            let flow = &self.machine.nodes[node];
            let mut step = match &flow.graph.steps[id] {
                step @ Step::MakeWay { .. } if flow.before_acting.steps[id] => step.clone(),
                step @ (Step::Halt { .. } | Step::Control { .. }) => step.clone(),
                _ => continue,
            };
            match &mut step {
                Step::MakeWay { halts, .. } => *halts = self.halts(node, |rival| rival.halt_first),
                Step::Halt { halt, .. } => *halt = self.halt(node, halt.children.clone()),
                Step::Control { halts, .. } => {
                    for halt in halts {
                        *halt = self.halt(node, halt.children.clone());
                    }
                }
                _ => {}
            }
            self.machine.nodes[node].graph.steps[id] = step;
        }

        // A leaf makes way before its run begins, and at most clears its `result_in_pause` first.
        let flow = &mut self.machine.nodes[node];
        if flow.graph.result_in_pause.is_some()
            || matches!(flow.graph.start, Next::Step(first) if matches!(flow.graph.steps[first], Step::MakeWay { .. }))
        {
            keep_those_left(&mut flow.rivals, [false, false]);
        }
        if !flow.places().is_empty() {
            // Past a fork, `Running` does not yet mean that the branch wins.
            self.machine.nodes[node].graph.on_rest =
                self.halts(node, |rival| rival.across == Across::Nothing);
        }
    }

    /// Halts some of a node's rivals, innermost first.
    fn halts(&mut self, node: NodeId, wanted: impl Fn(&Rival) -> bool) -> Vec<Halt> {
        let rivals = self.machine.nodes[node].rivals.clone();
        let mut halts = Vec::new();
        let running = rivals.into_iter().filter(|rival| rival.may_be_running);
        for rival in running.filter(wanted).rev() {
            for others in self.branches(rival) {
                halts.push(self.halt(rival.meeting, others));
            }
        }
        halts
    }

    fn branches(&self, rival: Rival) -> impl Iterator<Item = Range<usize>> + use<> {
        let in_any_order = self.machine.nodes[rival.meeting].graph.overlap.contends();
        let earlier = 0..if in_any_order { rival.branch } else { 0 };
        let later = rival.branch + 1..self.tree.nodes[rival.meeting].children.len();
        [earlier, later]
            .into_iter()
            .filter(|others| !others.is_empty())
    }

    fn slow_stops(&self, parent: NodeId, children: Range<usize>) -> Range<usize> {
        let of = |position: usize| {
            &self.machine.nodes[self.tree.nodes[parent].children[position]].slow_stops
        };
        of(children.start).start..of(children.end - 1).end
    }

    fn halt(&mut self, parent: NodeId, children: Range<usize>) -> Halt {
        // A branch that returned `Running` on an earlier tick has displaced its rivals. So they can
        // be running only beside what was started in this tick, and only a fork or a control can
        // start something and halt it in one tick.
        let flow = &self.machine.nodes[parent];
        let is_new = flow.forks
            || flow
                .rivals
                .iter()
                .any(|rival| rival.across == Across::Control);
        let top = match self.tree.nodes[parent].children[children.clone()] {
            [only] => only,
            _ => parent,
        };
        let after_way_for = is_new.then(|| self.way_for_hooks(top, parent)).flatten();
        Halt {
            parent,
            children,
            after_way_for,
        }
    }

    /// How to make way before `parent` halts what runs at or below `top`, if that can be needed.
    /// Halts that are alike share it, which keeps a wide `switch` from growing with its square.
    fn way_for_hooks(&mut self, top: NodeId, parent: NodeId) -> Option<WayId> {
        if let Some(&known) = self.ways.get(&(top, parent)) {
            return known;
        }
        let mut rivals = self.machine.nodes[parent].rivals.iter();
        let mut hooks = Vec::new();
        if rivals.any(|rival| rival.halt_first && rival.may_be_running) {
            // A hook above an action that has started has no rivals left.
            hooks.extend(self.tree.extent(top).map(NodeId).filter(|&node| {
                let flow = &self.machine.nodes[node];
                let can_run = flow.before_acting.outcomes.includes(Outcome::Running);
                flow.reachable && flow.graph.has_halt_hook() && can_run
            }));
        }
        let way = (!hooks.is_empty()).then(|| {
            let halts = self.halts(parent, |rival| rival.halt_first);
            self.machine
                .ways_for_hooks
                .push(WayForHooks { top, hooks, halts })
        });
        self.ways.insert((top, parent), way);
        way
    }
}

fn across(flow: &Flow) -> Across {
    match (flow.forks, flow.graph.work) {
        (false, _) => Across::Nothing,
        (true, None) => Across::Fork,
        (true, Some(_)) => Across::Control,
    }
}

/// Drops the rivals that `halt_first` has already halted and waited for, given whether a node can begin
/// before its branch has acted, and before it has made a call that would have waited.
fn keep_those_left(rivals: &mut Vec<Rival>, [before_acting, before_waiting]: [bool; 2]) {
    rivals.retain_mut(|rival| {
        if rival.halt_first {
            rival.may_be_running &= before_acting;
            rival.may_be_stopping &= before_waiting;
        }
        rival.may_be_running || rival.may_be_stopping
    });
}
