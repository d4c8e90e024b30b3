//! Working out the [`Identity`] of each node. Saves hold its hashes, so what goes into them may never
//! change.

use std::collections::{BTreeMap, BTreeSet};

use bt_common::digest::Digest;
use bt_common::identity::{Identity, Limit, Mark, tag_of_label};

use super::wording::Wording;
use crate::arena::Arena;
use crate::resolve::tree::{
    Amount, Callee, Keyword, Kind, Node, NodeId, Period, Purpose, ROOT, Tree,
};

/// The texts and lists that the identities of a tree borrow.
pub(crate) struct Particulars {
    wordings: Arena<NodeId, Wording>,
    /// A number for each resource in a node's `#[uses]`.
    uses: Arena<NodeId, Vec<u16>>,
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
    pub(crate) fn particulars(&self) -> Particulars {
        let mut resources = BTreeMap::new();
        let mut number = |resource: String| {
            let next = u16::try_from(resources.len()).unwrap_or(u16::MAX);
            *resources.entry(resource).or_insert(next)
        };
        let uses = self.nodes.values().map(|node| {
            let names = node.attributes.uses.iter().map(ToString::to_string);
            names.map(&mut number).collect()
        });
        Particulars {
            wordings: self.wordings(),
            uses: uses.collect(),
        }
    }

    /// The identity of each node, and the fingerprint of the whole tree.
    pub(crate) fn identities<'a>(
        &'a self,
        particulars: &'a Particulars,
    ) -> (Arena<NodeId, Identity<'a>>, u32) {
        let (wordings, provers) = (&particulars.wordings, self.provers());
        let sums = self.sums(wordings, &provers);
        let storing = self.calls.values().filter(|call| call.is_a_stored_value());
        let storing: BTreeSet<_> = storing.map(|call| call.node).collect();
        let identities = self.nodes.iter().map(|(id, node)| {
            let (wording, sum, kind) = (&wordings[id], &sums[id], stored_kind(node));
            let label = node.label.as_deref().unwrap_or_default();
            let lead = if kind.remembers() || wording.name.is_empty() {
                &sum.lead
            } else {
                &wording.name
            };
            Identity {
                kind,
                mark: Mark {
                    text: sum.text.short() >> 5,
                    gist: sum.gist.short() >> 5,
                },
                tag: match (label, wording.tag) {
                    ("", None) => 0,
                    ("", Some(tag)) => (tag.short() & !1).max(2),
                    (label, _) => tag_of_label(label.bytes()),
                },
                label,
                name: &wording.name,
                is_closure: wording.is_closure,
                heading: wording.text.short(),
                is_keeper: kind.remembers() || storing.contains(&id),
                lead: Digest::of(lead).byte(),
                surroundings: None,
                limit: self.limit(id),
                proves: provers.contains(&id),
                holds_a_proof: sum.holds_a_proof,
                uses: &particulars.uses[id],
            }
        });
        let mut nodes = identities.collect();
        self.add_surroundings(&mut nodes, wordings, &sums);
        (nodes, sums[ROOT].text.word())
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
        nodes: &mut Arena<NodeId, Identity<'_>>,
        wordings: &Arena<NodeId, Wording>,
        sums: &Arena<NodeId, Sum>,
    ) {
        let mut above = self.nodes.map(|_| (Digest::default(), Digest::default()));
        let mut twins = BTreeMap::<_, Vec<NodeId>>::new();
        for (id, node) in self.nodes.iter() {
            let (mut path, mut before) = above[id];
            path = match node.kind {
                Kind::Inline(_) => path.with(wordings[id].text),
                _ if node.children.len() > 1 => path.then(&format!("{:?}", nodes[id].kind)),
                _ => path,
            };
            if nodes[id].tag != 0 {
                path = path.then(&nodes[id].tag.to_string());
            }
            for &child in &node.children {
                above[child] = (path, std::mem::replace(&mut before, sums[child].text));
            }
            if nodes[id].is_keeper {
                let looks = (nodes[id].kind, nodes[id].mark.gist);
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
                    let extent = self.extent(*outer);
                    !(nearest.iter().flatten()).any(|twin| extent.contains(&twin.0))
                };
                let branch = self.ancestors(id).take_while(is_alone).last().unwrap_or(id);
                let (path, before) = above[id];
                nodes[id].surroundings = Some([path, sums[branch].text, before].map(Digest::byte));
            }
        }
    }
}

fn stored_kind(node: &Node) -> Keyword {
    match (node.kind, node.keyword) {
        (Kind::Invalid, _) | (_, None) => Keyword::Success,
        (Kind::Choice { draw: None, .. }, _) => Keyword::UtilityOnce,
        (_, Some(keyword)) => keyword,
    }
}
