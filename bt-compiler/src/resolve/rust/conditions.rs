//! What a claim can call each condition, and when two names mean the same one.
//!
//! A *look-alike* is a path that is spelt like another but was written by another macro. Two such
//! are the same if they name a function or a type, and differ if they name local variables, or begin
//! with the `$crate` of different crates. A macro cannot tell which. So look-alikes count as
//! different unless a proof needs them to be the same, and then rustc is made to check that they are.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Span, TokenStream};

use super::names::free_variables;
use crate::diagnostics::Lint;
use crate::host::{Hygiene, hygiene};
use crate::resolve::resolver::Resolver;
use crate::resolve::tree::{
    Call, CallId, Claim, ConditionName, Item, PathName, Purpose, Tree, ValueId,
};
use crate::tokens::{bare_path, is_lower_case, spelling, unwrapped};
use crate::walk::words;

/// The name that a path, with any `<Type as Trait>`, gives to a condition.
pub(crate) fn path_name(path: &TokenStream) -> PathName {
    let words = words(path);
    let is_alone = words.len() == 1 && unwrapped(path.clone()).into_iter().count() == 1;
    let private = words.iter().filter(|word| is_alone || *word == "$crate");
    PathName {
        text: spelling(path),
        hygiene: private
            .map(|word| hygiene(word.span()))
            .filter(|own| *own != hygiene(Span::call_site()))
            .collect(),
    }
}

impl Resolver {
    /// Gives each condition its names, and tells it of the claims that name it by its path.
    pub(crate) fn name_conditions(&mut self) {
        let mut named: BTreeMap<ConditionName, Vec<CallId>> = BTreeMap::new();
        for id in self.calls.ids() {
            let call = &mut self.calls[id];
            // A `let` of `bool` succeeds also when it is given `false`.
            let gives_bool = (call.gives).is_some_and(|it| spelling(&self.values[it].ty) == "bool");
            if !matches!(call.purpose, Purpose::Condition) || gives_bool {
                continue;
            }
            let has_path = bare_path(&call.source).is_some() && call.view.is_none();
            let path = has_path.then(|| ConditionName::Path(path_name(&call.source.tokens)));
            let label = self.nodes[call.node]
                .label
                .clone()
                .map(ConditionName::Label);
            call.names = path.into_iter().chain(label).collect();
            // The Rust in an inlined tree is not compiled here.
            for name in call
                .names
                .iter()
                .filter(|_| self.nodes[call.node].part().is_none())
            {
                named.entry(name.clone()).or_default().push(id);
            }
        }

        let mut labels = BTreeSet::new();
        let on_nodes = self.nodes.values().flat_map(|node| &node.attributes.claims);
        for claim in on_nodes.chain(self.item.iter().flat_map(Item::requires)) {
            match (&claim.fact.name, named.get(&claim.fact.name)) {
                (ConditionName::Path(_), _) if claim.required_by.is_some() => {}
                (ConditionName::Path(_), Some(calls)) => {
                    self.calls[calls[0]].mentions.push(claim.name.clone());
                }
                (label, Some(_)) => drop(labels.insert(label.clone())),
                (_, None) => {}
            }
        }
        for label in labels {
            self.check_label(&label, &named[&label]);
        }
    }

    /// Equal for two conditions that are written alike, and whose names mean the same things.
    fn meaning(&self, call: &Call) -> (Vec<String>, Vec<Hygiene>, Vec<ValueId>) {
        let is_named =
            |id: &ValueId| (self.values[*id].name.as_ref()).is_some_and(|name| call.may_name(name));
        let (text, captured) = text_and_captures(call);
        (
            text,
            captured,
            call.sees.iter().copied().filter(is_named).collect(),
        )
    }

    fn check_label(&mut self, label: &ConditionName, calls: &[CallId]) {
        let first = &self.calls[calls[0]];
        let (meant, line) = (self.meaning(first), self.nodes[first.node].line());
        for &other in &calls[1..] {
            if self.meaning(&self.calls[other]) != meant {
                let node = self.calls[other].node;
                let message = format!(
                    "a claim names {label}, which is also the label of a different condition on line {line}, so either one would prove it"
                );
                self.warn(
                    node,
                    Lint::AmbiguousLabel,
                    self.nodes[node].word.span(),
                    message,
                );
            }
        }
    }
}

fn text_and_captures(call: &Call) -> (Vec<String>, Vec<Hygiene>) {
    let view = call
        .view
        .iter()
        .flat_map(|view| [&view.parameter, &view.body.tokens]);
    let parts = [&call.source.tokens].into_iter().chain(view);
    let parameters = call
        .view
        .iter()
        .flat_map(|view| words(&view.parameter))
        .collect::<Vec<_>>();
    let parsed = call
        .source
        .parsed
        .iter()
        .chain(call.view.iter().flat_map(|view| &view.body.parsed));
    let captured = parsed.flat_map(free_variables).filter(|used| {
        used.is_plain && is_lower_case(&used.name) && !parameters.contains(&used.name)
    });
    (
        parts.map(spelling).collect(),
        captured.map(|used| hygiene(used.name.span())).collect(),
    )
}

/// Makes one condition of each set of look-alikes for which that helps a proof. `count_errors`
/// judges a tree, and is not called unless a claim names a look-alike.
pub(crate) fn unite_look_alikes(tree: &mut Tree, count_errors: impl Fn(&Tree) -> usize) {
    let mut conditions: BTreeMap<String, BTreeSet<PathName>> = BTreeMap::new();
    let required = tree
        .item
        .iter()
        .flat_map(Item::requires)
        .map(|claim| &claim.fact.name);
    for name in tree
        .own_calls()
        .flat_map(|(_, call)| &call.names)
        .chain(required)
    {
        if let ConditionName::Path(path) = name {
            conditions
                .entry(path.text.clone())
                .or_default()
                .insert(path.clone());
        }
    }
    // For each spelling, whether some claim would name nothing if its look-alikes stayed apart.
    let mut spellings: BTreeMap<String, bool> = BTreeMap::new();
    for claim in claims(tree) {
        if let ConditionName::Path(path) = &claim.fact.name
            && let Some(alike) = conditions.get(&path.text)
            && alike.iter().any(|other| other != path)
        {
            *spellings.entry(path.text.clone()).or_default() |= !alike.contains(path);
        }
    }

    for (text, is_needed) in spellings {
        let apart = (!is_needed).then(|| count_errors(tree));
        if apart == Some(0) {
            continue;
        }
        let united = ConditionName::Path(text.clone().into());
        let former = replace_names(tree, &text, std::iter::repeat(united.clone()));
        if apart.is_some_and(|apart| count_errors(tree) >= apart) {
            replace_names(tree, &text, former.into_iter());
        } else {
            record_look_alikes(tree, &united);
        }
    }
}

fn claims(tree: &Tree) -> impl Iterator<Item = &Claim> {
    tree.nodes.values().flat_map(|node| &node.attributes.claims)
}

/// Replaces each name of this spelling, in conditions and then in claims, and returns the old ones.
fn replace_names(
    tree: &mut Tree,
    text: &str,
    new: impl Iterator<Item = ConditionName>,
) -> Vec<ConditionName> {
    let own: Vec<_> = tree
        .nodes
        .values()
        .map(|node| node.part().is_none())
        .collect();
    let calls = tree.calls.values_mut().filter(|call| own[call.node.0]);
    let claims = tree
        .nodes
        .values_mut()
        .flat_map(|node| &mut node.attributes.claims);
    let inline = tree.item.iter_mut().flat_map(|item| &mut item.inline);
    let claims = claims.chain(inline.flat_map(|inline| &mut inline.requires));
    calls
        .flat_map(|call| &mut call.names)
        .chain(claims.map(|claim| &mut claim.fact.name))
        .filter(|name| matches!(name, ConditionName::Path(path) if path.text == text))
        .zip(new)
        .map(|(name, new)| std::mem::replace(name, new))
        .collect()
}

fn record_look_alikes(tree: &mut Tree, name: &ConditionName) {
    let written =
        claims(tree).filter(|claim| claim.fact.name == *name && claim.required_by.is_none());
    let mut paths: Vec<_> = written.map(|claim| claim.name.clone()).collect();
    let mut conditions = tree
        .own_calls()
        .filter(|(_, call)| call.names.contains(name));
    let first = conditions.next().map(|(id, _)| id);
    paths.extend(conditions.map(|(_, call)| call.source.tokens.clone()));
    if let Some(first) = first {
        tree.calls[first].look_alikes = paths;
    }
}
