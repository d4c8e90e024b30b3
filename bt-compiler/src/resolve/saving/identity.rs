//! What each node *is*, summed up in hashes by which a save finds it again after a patch.
//!
//! These types are the twins of those in the runtime's `saving/progress/identity.rs`, which explains
//! them. Saves hold the hashes, so what goes into them may never change.

use std::collections::{BTreeMap, BTreeSet};

use super::wording::{Digest, Wording};
use crate::arena::Arena;
use crate::resolve::tree::{
    Amount, Callee, Keyword, Kind, Node, NodeId, Period, Purpose, ROOT, Tree,
};

pub(crate) struct Identities {
    pub(crate) nodes: Arena<NodeId, Identity>,
    pub(crate) fingerprint: u32,
}

#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub(crate) struct Identity {
    /// The runtime's name for its kind.
    pub(crate) kind: String,
    pub(crate) end: usize,
    pub(crate) text: u16,
    pub(crate) gist: u16,
    pub(crate) tag: u16,
    pub(crate) label: String,
    pub(crate) name: String,
    pub(crate) is_closure: bool,
    pub(crate) heading: u16,
    pub(crate) is_keeper: bool,
    pub(crate) lead: u8,
    pub(crate) surroundings: Option<[u8; 3]>,
    pub(crate) limit: Limit,
    pub(crate) proves: bool,
    pub(crate) holds_a_proof: bool,
    pub(crate) uses: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    None,
    Literal(u32),
    Value,
    Closure,
}

/// What a node has from all that is below it.
#[derive(Clone, Default)]
struct Sum {
    text: Digest,
    gist: Digest,
    /// The name of the first leaf that acts.
    lead: String,
    holds_a_proof: bool,
}

impl Tree {
    pub(crate) fn identities(&self) -> Identities {
        let (wordings, provers) = (self.wordings(), self.provers());
        let sums = self.sums(&wordings, &provers);
        let storing = self.calls.values().filter(|call| call.is_a_stored_value());
        let storing: BTreeSet<_> = storing.map(|call| call.node).collect();
        let mut resources = BTreeMap::new();
        let identities = self.nodes.iter().map(|(id, node)| {
            let (wording, sum, remembers) = (&wordings[id], &sums[id], remembers(node.kind));
            let label = node.label.clone().unwrap_or_default();
            let lead = if remembers || wording.name.is_empty() {
                &sum.lead
            } else {
                &wording.name
            };
            let uses = node.attributes.uses.iter().map(|resource| {
                let next = resources.len();
                *resources.entry(resource.to_string()).or_insert(next)
            });
            Identity {
                kind: kind_name(node),
                end: self.extent(id).end,
                text: sum.text.short() >> 5,
                gist: sum.gist.short() >> 5,
                tag: match (label.as_str(), wording.tag) {
                    ("", None) => 0,
                    ("", Some(tag)) => (tag.short() & !1).max(2),
                    (label, _) => Digest::of(label).short() | 1,
                },
                label,
                name: wording.name.clone(),
                is_closure: wording.is_closure,
                heading: wording.text.short(),
                is_keeper: remembers || storing.contains(&id),
                lead: Digest::of(lead).byte(),
                surroundings: None,
                limit: self.limit(id),
                proves: provers.contains(&id),
                holds_a_proof: sum.holds_a_proof,
                uses: uses.collect(),
            }
        });
        let mut nodes = identities.collect();
        self.add_surroundings(&mut nodes, &wordings, &sums);
        let fingerprint = sums[ROOT].text.word();
        Identities { nodes, fingerprint }
    }

    fn sums(
        &self,
        wordings: &Arena<NodeId, Wording>,
        provers: &BTreeSet<NodeId>,
    ) -> Arena<NodeId, Sum> {
        let mut sums = self.nodes.map(|_| Sum::default());
        for id in self.nodes.ids().rev() {
            let (wording, children) = (&wordings[id], &self.nodes[id].children);
            let mut sum = Sum {
                text: wording.text,
                gist: wording.gist.unwrap_or_default(),
                lead: String::from(if wording.acts { &wording.name } else { "" }),
                holds_a_proof: provers.contains(&id),
            };
            for &child in children {
                let label = self.nodes[child].label.as_deref().unwrap_or_default();
                let tag = wordings[child].tag.unwrap_or_default();
                sum.text = sum.text.then(label).with(tag).with(sums[child].text);
                sum.gist = sum.gist.with(sums[child].gist);
                sum.holds_a_proof |= sums[child].holds_a_proof;
                if sum.lead.is_empty() {
                    sum.lead.clone_from(&sums[child].lead);
                }
            }
            // A step is still that step with a decorator around it.
            if let (None, &[only]) = (wording.gist, children.as_slice()) {
                sum.gist = sums[only].gist;
            }
            sums[id] = sum;
        }
        sums
    }

    /// The nodes with a condition that an `#[after]` names.
    fn provers(&self) -> BTreeSet<NodeId> {
        let claims = self.nodes.values().flat_map(|node| &node.attributes.claims);
        let after = claims.filter(|claim| claim.period == Period::Run);
        let claimed: BTreeSet<_> = after.map(|claim| &claim.fact.name).collect();
        let scoped = self.scoped_names();
        let conditions = self.calls.values().filter(|call| {
            let names = scoped(call.node, call.names.clone());
            matches!(call.purpose, Purpose::Condition)
                && names.iter().any(|it| claimed.contains(it))
        });
        conditions.map(|call| call.node).collect()
    }

    pub(crate) fn limit(&self, node: NodeId) -> Limit {
        match self.nodes[node].kind {
            Kind::Repeat {
                rounds: Some(count),
                ..
            }
            | Kind::Recovery(count) => match count {
                Amount::Literal(count) => Limit::Literal(count),
                Amount::Computed(call) => match self.calls[call].callee {
                    Callee::Function(_) => Limit::Closure,
                    _ => Limit::Value,
                },
            },
            Kind::Parallel {
                success: Some(count),
                ..
            } if self.nodes[node].keyword == Some(Keyword::Parallel) => Limit::Literal(count),
            _ => Limit::None,
        }
    }

    fn add_surroundings(
        &self,
        nodes: &mut Arena<NodeId, Identity>,
        wordings: &Arena<NodeId, Wording>,
        sums: &Arena<NodeId, Sum>,
    ) {
        let mut above = self.nodes.map(|_| (Digest::default(), Digest::default()));
        let mut twins = BTreeMap::<_, Vec<NodeId>>::new();
        for (id, node) in self.nodes.iter() {
            let (mut path, mut before) = above[id];
            path = match node.kind {
                Kind::Inline(_) => path.with(wordings[id].text),
                _ if node.children.len() > 1 => path.then(&nodes[id].kind),
                _ => path,
            };
            if nodes[id].tag != 0 {
                path = path.then(&nodes[id].tag.to_string());
            }
            for &child in &node.children {
                above[child] = (path, std::mem::replace(&mut before, sums[child].text));
            }
            if nodes[id].is_keeper {
                let looks = (nodes[id].kind.clone(), nodes[id].gist);
                twins.entry(looks).or_default().push(id);
            }
        }
        for twins in twins.values() {
            for (index, &id) in twins.iter().enumerate() {
                // Every save of a game's character has its cooldowns, so they are kept short.
                if twins.len() == 1 && matches!(self.nodes[id].kind, Kind::Cooldown { .. }) {
                    continue;
                }
                let nearest = [twins[..index].last(), twins.get(index + 1)];
                let is_alone = |outer: &NodeId| {
                    let extent = outer.0..nodes[*outer].end;
                    !(nearest.iter().flatten()).any(|twin| extent.contains(&twin.0))
                };
                let branch = self.ancestors(id).take_while(is_alone).last().unwrap_or(id);
                let (path, before) = above[id];
                nodes[id].surroundings = Some([path, sums[branch].text, before].map(Digest::byte));
            }
        }
    }
}

fn remembers(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::SequenceWithMemory
            | Kind::RoundRobin { .. }
            | Kind::RunOnce { .. }
            | Kind::Cooldown { .. }
            | Kind::Rate(_)
    )
}

fn kind_name(node: &Node) -> String {
    match (node.kind, node.keyword) {
        (Kind::Invalid, _) | (_, None) => "Success".into(),
        (Kind::Choice { draw: None, .. }, _) => "UtilityOnce".into(),
        (_, Some(keyword)) => format!("{keyword:?}"),
    }
}
