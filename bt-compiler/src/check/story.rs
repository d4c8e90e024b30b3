//! Explaining a failed proof: a run that breaks it, and the usual cure.

use std::collections::VecDeque;

use super::paths::{Event, PointId};
use super::proof::Proof;
use crate::arena::Arena;
use crate::lower::{Machine, Place, ToCheckAgain};
use crate::outcome::Outcome;
use crate::resolve::{CallId, Claim, ConditionName, Fact, NodeId, Period, Role, Tree};

/// A longer story keeps its beginning and its end.
const MAX_LINES: usize = 8;

pub(super) struct Narrator<'a> {
    proof: &'a Proof<'a>,
    tree: &'a Tree,
    machine: &'a Machine,
    arrivals: Arena<PointId, Vec<(PointId, Option<Event>)>>,
}

impl<'a> Narrator<'a> {
    pub(super) fn new(proof: &'a Proof<'a>, tree: &'a Tree, machine: &'a Machine) -> Self {
        let mut arrivals = proof.paths.points.map(|_| Vec::new());
        for (from, point) in proof.paths.points.iter() {
            for edge in &point.edges {
                arrivals[edge.to].push((from, edge.event));
            }
        }
        Self {
            proof,
            tree,
            machine,
            arrivals,
        }
    }

    /// The events on a shortest path to `end` that never establishes the fact.
    pub(super) fn path_without(&self, fact: &Fact, end: PointId) -> Vec<Event> {
        let mut onward = self.proof.paths.points.map(|_| None);
        let mut pending = VecDeque::from([end]);
        while let Some(mut point) = pending.pop_front() {
            if self.proof.paths.origins.contains(&point) {
                let mut events = Vec::new();
                while let Some((next, event)) = onward[point].filter(|_| point != end) {
                    events.extend::<Option<Event>>(event);
                    point = next;
                }
                return events;
            }
            for &(from, event) in &self.arrivals[point] {
                let establishes = match event {
                    Some(Event::Checked { condition, held }) => {
                        held == fact.held && self.is_named(condition, &fact.name)
                    }
                    other => matches!(other, Some(Event::Unknown)),
                };
                if !establishes && onward[from].is_none() && self.proof.can_lack(from, fact) {
                    onward[from] = Some((point, event));
                    pending.push_back(from);
                }
            }
        }
        Vec::new()
    }

    /// The story of a path to the node that makes a claim, and the cure that suits it.
    pub(super) fn tell(&self, path: &[Event], node: NodeId, claim: &Claim) -> (String, String) {
        let name = &claim.fact.name;
        let checks: Vec<_> = self
            .tree
            .calls
            .iter()
            .filter(|(id, _)| self.is_named(*id, name))
            .map(|(_, call)| call.node)
            .collect();
        let has_check =
            |within: std::ops::Range<usize>| checks.iter().any(|check| within.contains(&check.0));
        let mention = |node: NodeId| self.tree.nodes[node].mention();
        let condition = match name.written() {
            ConditionName::Label(label) => format!("{label:?}: cond(..)"),
            path => format!("cond({path})"),
        };
        let check = if claim.fact.held {
            condition.clone()
        } else {
            format!("inverter {{ {condition} }}")
        };

        let (mut lines, mut cure, mut went_wrong) = (Vec::new(), None, false);
        let resumed = path.iter().rev().find_map(|event| match *event {
            Event::Resumed { child, .. } => Some(child),
            _ => None,
        });
        if let Some(resumed) = resumed {
            let only_waits = self.machine.nodes[resumed].places() == [Place::Dormant];
            let what = if only_waits {
                "has to wait for another branch to stop"
            } else {
                "returns `Running`"
            };
            lines.push(format!("{} {what}, which ends the tick", mention(resumed)));
        }
        for &event in path {
            lines.push(match event {
                Event::Checked { condition, held } => {
                    went_wrong |= self.is_named(condition, name);
                    let node = self.tree.calls[condition].node;
                    let subject = if self.tree.nodes[node].role == Role::Condition { "" } else { "the condition of " };
                    format!("{subject}{} {}", mention(node), if held { "holds" } else { "fails" })
                }
                Event::Worked { node: worker, outcome } => {
                    if went_wrong && outcome == Outcome::Success {
                        let work = self.tree.nodes[worker].heading();
                        cure.get_or_insert(format!("success does not show that the condition changed; check it again: `sequence {{ {work}, {check} }}`"));
                    }
                    format!("{} returns `{outcome:?}`", mention(worker))
                }
                Event::Resumed { node: parent, child } if has_check(parent.0..child.0) => {
                    cure.get_or_insert_with(|| self.cure_for_resuming(parent, &check, claim));
                    format!("on the next tick {} resumes there, and does not check `{name}` again", mention(parent))
                }
                Event::Remembered(parent) => {
                    if has_check(self.tree.extent(parent)) {
                        cure.get_or_insert(format!("put `{check}` outside `{}`, which skips what an earlier run did", self.tree.nodes[parent].word));
                    }
                    format!("{} goes on from where an earlier run left it", mention(parent))
                }
                Event::PassedOver(parent) => format!("{} passes over a child that it dealt with on an earlier tick", mention(parent)),
                Event::Controlled { node: control, child } => format!("{} may tick any child, and ticks {}", mention(control), mention(child)),
                Event::Woke(waiter, Place::Holding(outcome)) => {
                    cure.get_or_insert_with(|| format!("a result that waits for a stop comes on a later tick; check again with `{check}` after `{}`", self.tree.nodes[waiter].word));
                    format!("{} has waited for an action to stop, and gives `{outcome:?}` without checking anything", mention(waiter))
                }
                Event::Woke(waiter, Place::Dormant) => format!("{} has been put off, and is called on this later tick", mention(waiter)),
                Event::Resumed { .. } | Event::Woke(..) | Event::Unknown => continue,
            });
        }
        let (verb, parent) = match claim.period {
            Period::Run => ("starts", "sequence"),
            Period::Tick => ("is ticked", "reactive_sequence"),
        };
        lines.push(format!("{} {verb}", mention(node)));
        let usual = || format!("put `{check}` before this node in a `{parent}`");
        (
            format!("\n{}", numbered(&lines)),
            cure.unwrap_or_else(usual),
        )
    }

    fn cure_for_resuming(&self, parent: NodeId, check: &str, claim: &Claim) -> String {
        let word = &self.tree.nodes[parent].word;
        let guard = match (claim.fact.name.written(), claim.fact.held) {
            (path @ ConditionName::Path(_), true) => format!("`guard({path}) {{ .. }}`"),
            (path @ ConditionName::Path(_), false) => {
                format!("`failure_if({path}, every_tick) {{ .. }}`")
            }
            _ => format!("`reactive_sequence {{ {check}, .. }}`"),
        };
        let ToCheckAgain::Use(instead) = self.machine.nodes[parent].notes.to_check_again else {
            return format!(
                "`{word}` checks only when a run starts; add `every_tick` to its arguments"
            );
        };
        format!(
            "a condition under `{word}` is not checked again; use `{instead}`, or put the node under {guard}"
        )
    }

    fn is_named(&self, condition: CallId, name: &ConditionName) -> bool {
        self.proof.names[condition].contains(name)
    }
}

pub(super) fn numbered(lines: &[String]) -> String {
    let mut lines: Vec<_> = lines
        .iter()
        .zip(1..)
        .map(|(line, number)| format!("  {number}. {line}"))
        .collect();
    if lines.len() > MAX_LINES {
        lines.splice(
            MAX_LINES / 2..=lines.len() - MAX_LINES / 2,
            ["  ..".to_owned()],
        );
    }
    format!("note: it can happen like this:\n{}", lines.join("\n"))
}
