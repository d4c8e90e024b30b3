//! Which facts about conditions are certain at each node, in a run or in a tick.

use std::collections::HashMap;

use super::facts::{self, Certainties};
use super::paths::{self, Event, Paths, PointId};
use crate::arena::Arena;
use crate::lower::Machine;
use crate::resolve::{CallId, ConditionName, Fact, NodeId, Period, Tree};

pub(super) struct Proof<'a> {
    pub(super) paths: Paths,
    pub(super) names: &'a Arena<CallId, Vec<ConditionName>>,
    numbers: HashMap<Fact, usize>,
    certain: Certainties,
}

impl<'a> Proof<'a> {
    pub(super) fn new<'f>(
        period: Period,
        wanted: impl Iterator<Item = &'f Fact>,
        names: &'a Arena<CallId, Vec<ConditionName>>,
        tree: &Tree,
        machine: &Machine,
    ) -> Self {
        let mut numbers = HashMap::new();
        for fact in wanted {
            let next = numbers.len();
            numbers.entry(fact.clone()).or_insert(next);
        }
        let paths = paths::build(period, tree, machine);
        let assumed = tree.assumed().into_iter();
        let assumed: Vec<_> = assumed
            .filter_map(|fact| numbers.get(&fact).copied())
            .collect();
        let certain = facts::solve(&paths, numbers.len(), &assumed, |event| match event {
            Event::Checked { condition, held } => {
                let facts = names[condition]
                    .iter()
                    .cloned()
                    .map(|name| Fact { name, held });
                facts
                    .filter_map(|fact| numbers.get(&fact).copied())
                    .collect()
            }
            _ => Vec::new(),
        });
        Self {
            paths,
            names,
            numbers,
            certain,
        }
    }

    /// Whether some path comes to a point without having established a fact.
    pub(super) fn can_lack(&self, point: PointId, fact: &Fact) -> bool {
        self.certain[point]
            .as_ref()
            .is_some_and(|certain| !certain.contains(self.numbers[fact]))
    }

    /// The way into a node at which a fact is not certain, if there is one.
    pub(super) fn breach(&self, node: NodeId, fact: &Fact) -> Option<PointId> {
        let own = self.paths.nodes[node];
        [own.start, own.resume]
            .into_iter()
            .find(|&point| self.can_lack(point, fact))
    }
}

/// For each node, which of these facts a claim on it could name.
#[cfg(test)]
pub(crate) fn proves(
    period: Period,
    facts: &[Fact],
    tree: &Tree,
    machine: &Machine,
) -> Arena<NodeId, Vec<Fact>> {
    let names = names(tree);
    let proof = Proof::new(period, facts.iter(), &names, tree, machine);
    let proved_at = |node| {
        let proved = facts.iter().filter(|it| proof.breach(node, it).is_none());
        proved.cloned().collect()
    };
    tree.nodes.ids().map(proved_at).collect()
}

/// What each call can be called in a claim. Only conditions have names.
pub(super) fn names(tree: &Tree) -> Arena<CallId, Vec<ConditionName>> {
    let scoped = tree.scoped_names();
    tree.calls.map(|call| scoped(call.node, call.names.clone()))
}
