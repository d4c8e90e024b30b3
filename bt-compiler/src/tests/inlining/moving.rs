//! Writes a random tree twice: in one piece, and with some parts of it in inline trees.
//!
//! No claim may cross the edge of a part but through `#[requires]`. So in the flat tree each
//! condition is named after its part, and a requirement is a `#[guarded_by]` on that part's root.

use std::fmt;

use fastrand::Rng;

use crate::arena::Arena;
use crate::outcome::Outcome;
use crate::resolve::{ConditionName, Fact, NodeId, Period, ROOT, Tree};
use crate::tests::parse;
use crate::tests::random::{self, CONDITIONS};
use crate::{check, lower};

/// One of [`CONDITIONS`], and whether it held.
type Said = (&'static str, bool);

pub(super) struct Mission {
    tree: Tree,
    notes: Arena<NodeId, Notes>,
    has_resources: bool,
}

#[derive(Default)]
struct Notes {
    is_part: bool,
    requires: Option<Said>,
    claims: Vec<(Period, Said)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Flat,
    Split,
}

impl Mission {
    pub(super) fn random(seed: u64) -> Self {
        let (tree, mut rng) = (parse(&random::tree(seed, 4..=30)), Rng::with_seed(seed));
        let machine = lower::lower(&tree);
        // What nothing reaches is not judged in place, but an inline tree is also judged by itself.
        let notes = machine.nodes.map(|flow| Notes {
            is_part: flow.reachable && !flow.can(Outcome::Skipped) && rng.u8(..3) == 0,
            ..Notes::default()
        });
        // One refusal would hide another, so a tree has either resources or claims.
        let has_resources = seed.is_multiple_of(3);
        let mut mission = Self {
            tree,
            notes,
            has_resources,
        };
        if !has_resources {
            mission.add_claims(&mut rng);
        }
        mission
    }

    /// Most are ones that the flat tree proves. Nodes come after what is above them, so a part's
    /// requirement is known before the claims inside it are chosen.
    fn add_claims(&mut self, rng: &mut Rng) {
        let doubtful = rng
            .bool()
            .then(|| NodeId(rng.usize(..self.tree.nodes.len())));
        for node in self.tree.nodes.ids() {
            let is_doubtful = doubtful == Some(node);
            if self.notes[node].is_part {
                let proved =
                    self.candidates(node, self.part_above(node), Period::Tick, is_doubtful);
                let unchecked = |(name, _): &Said| !self.checks(Some(node), name);
                self.notes[node].requires = proved.into_iter().find(unchecked);
            }
            if is_doubtful || rng.u8(..3) == 0 {
                let period = if rng.bool() {
                    Period::Run
                } else {
                    Period::Tick
                };
                let proved = self.candidates(node, self.part_of(node), period, is_doubtful);
                self.notes[node]
                    .claims
                    .extend(rng.choice(proved).map(|said| (period, said)));
            }
        }
    }

    /// What the flat tree proves at a node in the words of a part, or else all that it could claim.
    fn candidates(
        &self,
        node: NodeId,
        part: Option<NodeId>,
        period: Period,
        any: bool,
    ) -> Vec<Said> {
        let required = part.and_then(|part| self.notes[part].requires);
        let all = CONDITIONS
            .into_iter()
            .flat_map(|name| [(name, true), (name, false)]);
        let all: Vec<_> = all
            .filter(|&said| self.checks(part, said.0) || required == Some(said))
            .collect();
        if any || all.is_empty() {
            return all;
        }
        let fact = |(name, held): Said| Fact {
            name: ConditionName::Path(self.flat_name(part, name).into()),
            held,
        };
        let flat = parse(&self.flat());
        let facts = all.iter().copied().map(fact).collect::<Vec<_>>();
        let proved = check::proves(period, &facts, &flat, &lower::lower(&flat));
        all.into_iter()
            .filter(|&said| proved[node].contains(&fact(said)))
            .collect()
    }

    /// The root of the innermost part that has a node.
    fn part_of(&self, node: NodeId) -> Option<NodeId> {
        self.notes[node]
            .is_part
            .then_some(node)
            .or_else(|| self.part_above(node))
    }

    fn part_above(&self, node: NodeId) -> Option<NodeId> {
        self.tree
            .ancestors(node)
            .find(|&above| self.notes[above].is_part)
    }

    fn checks(&self, part: Option<NodeId>, name: &str) -> bool {
        let mut nodes = self.tree.nodes.ids();
        nodes.any(|node| self.condition(node) == Some(name) && self.part_of(node) == part)
    }

    fn condition(&self, node: NodeId) -> Option<&'static str> {
        let first = self.tree.nodes[node].arguments.split(',').next()?.trim();
        CONDITIONS.into_iter().find(|&name| name == first)
    }

    fn flat_name(&self, part: Option<NodeId>, name: &str) -> String {
        match part {
            Some(part) if self.notes[part].requires.is_some_and(|(it, _)| it == name) => {
                self.flat_name(self.part_above(part), name)
            }
            Some(part) => format!("{name}{}", part.0),
            None => name.to_owned(),
        }
    }

    pub(super) fn flat(&self) -> String {
        self.node(ROOT, Form::Flat)
    }

    /// Each inline tree with its root in the flat tree, before any that uses it, and last the caller.
    pub(super) fn split(&self) -> Vec<(NodeId, String)> {
        let parts = self.notes.iter().rev().filter(|(_, notes)| notes.is_part);
        let parts = parts.map(|(root, notes)| {
            let requires = notes
                .requires
                .map(|said| self.attribute("requires", said, root, Form::Split));
            let (requires, body) = (requires.unwrap_or_default(), self.node(root, Form::Split));
            (
                root,
                format!(
                    "{requires}inline tree Part{} for World {{ {body} }}",
                    root.0
                ),
            )
        });
        parts
            .chain([(ROOT, self.child(ROOT, Form::Split))])
            .collect()
    }

    fn child(&self, node: NodeId, form: Form) -> String {
        if form == Form::Split && self.notes[node].is_part {
            format!("inline(Part{}::new())", node.0)
        } else {
            self.node(node, form)
        }
    }

    fn node(&self, id: NodeId, form: Form) -> String {
        let (node, notes) = (&self.tree.nodes[id], &self.notes[id]);
        let mut text = String::new();
        for resource in node.attributes.uses.iter().filter(|_| self.has_resources) {
            text.extend(["#[uses(", &resource.to_string(), ")] "]);
        }
        let required = notes
            .requires
            .filter(|_| form == Form::Flat)
            .map(|said| (Period::Tick, said));
        for (period, said) in required.into_iter().chain(notes.claims.iter().copied()) {
            let word = if period == Period::Run {
                "after"
            } else {
                "guarded_by"
            };
            text += &self.attribute(word, said, id, form);
        }
        text += &match self.condition(id).filter(|_| form == Form::Flat) {
            Some(name) => node
                .heading()
                .replacen(name, &self.flat_name(self.part_of(id), name), 1),
            None => node.heading(),
        };
        let children = node
            .children
            .iter()
            .map(|&child| match &self.tree.nodes[child].pattern {
                Some(pattern) => format!("{pattern} => {}", self.child(child, form)),
                None => self.child(child, form),
            });
        match children.collect::<Vec<_>>().join(", ").as_str() {
            "" => text,
            children => format!("{text} {{ {children} }}"),
        }
    }

    fn attribute(&self, word: &str, (name, held): Said, node: NodeId, form: Form) -> String {
        let name = self.flat_name(self.part_of(node).filter(|_| form == Form::Flat), name);
        format!("#[{word}({}{name})] ", if held { "" } else { "!" })
    }
}

impl fmt::Display for Mission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.flat())?;
        self.split()
            .iter()
            .try_for_each(|(_, source)| writeln!(f, "{source}"))
    }
}
