//! What a claim can call each condition, and when two names mean the same one.
//!
//! A *look-alike* is a path that is spelt like another but was written by another macro. Two such
//! are the same if they name a function or a type, and differ if they name local variables, or begin
//! with the `$crate` of different crates. A macro cannot tell which. So look-alikes count as
//! different unless a claim would otherwise name nothing, and then rustc is made to check that they
//! are the same.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

use super::names::free_variables;
use crate::diagnostics::Lint;
use crate::host::{Hygiene, hygiene};
use crate::resolve::resolver::Resolver;
use crate::resolve::tree::{
    Call, CallId, Callee, Claim, Closure, ConditionName, Function, Item, PathName, Purpose, Tree,
    ValueId,
};
use crate::tokens::{
    bare_path, begins_arguments, is_block, is_lower_case, is_mark, regroup, spelling, unwrapped,
};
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
    fn meaning(call: &Call) -> ([Option<String>; 2], Vec<Hygiene>, Vec<ValueId>) {
        let callee = match &call.callee {
            Callee::Function(Function::Closure(closure)) => closure_text(closure),
            _ => unformatted(&call.source.tokens),
        };
        let text = [Some(callee), call.view.as_ref().map(closure_text)];
        (text, captures(call), call.named_values.clone())
    }

    fn check_label(&mut self, label: &ConditionName, calls: &[CallId]) {
        let first = &self.calls[calls[0]];
        let (meant, line) = (Self::meaning(first), self.nodes[first.node].line());
        for &other in &calls[1..] {
            if Self::meaning(&self.calls[other]) != meant {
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

/// A closure's text without the braces around its body, which a formatter may add to only one of two.
fn closure_text(closure: &Closure) -> String {
    let mut body = unwrapped(closure.body.tokens.clone());
    while let [only @ TokenTree::Group(block)] = &Vec::from_iter(body.clone())[..]
        && is_block(only)
    {
        body = unwrapped(block.stream());
    }
    format!(
        "|{}|{}",
        unformatted(&closure.parameter),
        unformatted(&body)
    )
}

/// The spelling of some tokens without their trailing commas, but for the one that makes `(a,)` a tuple.
fn unformatted(tokens: &TokenStream) -> String {
    fn trimmed(tokens: &TokenStream) -> Vec<TokenTree> {
        let mut trees = Vec::from_iter(tokens.clone());
        for index in 0..trees.len() {
            let (before, [TokenTree::Group(group), ..]) = trees.split_at(index) else {
                continue;
            };
            let mut inside = trimmed(&group.stream());
            let may_be_a_tuple_of_one = group.delimiter() == Delimiter::Parenthesis
                && !begins_arguments(before)
                && inside.iter().filter(|it| is_mark(it, ",")).count() == 1;
            inside.pop_if(|last| is_mark(last, ",") && !may_be_a_tuple_of_one);
            trees[index] = regroup(group, inside.into_iter().collect()).into();
        }
        trees
    }
    spelling(&trimmed(tokens).into_iter().collect())
}

/// The macro that wrote each variable which a condition takes from around the tree.
fn captures(call: &Call) -> Vec<Hygiene> {
    let parameters = call
        .view
        .as_ref()
        .map(|view| words(&view.parameter))
        .unwrap_or_default();
    let view = call.view.iter().flat_map(|view| &view.body.parsed);
    let uses = call
        .source
        .parsed
        .iter()
        .chain(view)
        .flat_map(free_variables);
    uses.filter(|used| {
        used.is_plain && is_lower_case(&used.name) && !parameters.contains(&used.name)
    })
    .map(|used| hygiene(used.name.span()))
    .collect()
}

impl Tree {
    /// Where a claim names only a look-alike, makes one condition of all that are spelt like it.
    pub(crate) fn unite_look_alikes(&mut self) {
        let required = self
            .item
            .iter()
            .flat_map(Item::requires)
            .map(|claim| &claim.fact.name);
        let names = self.own_calls().flat_map(|(_, call)| &call.names);
        let known: BTreeSet<_> = names.chain(required).collect();
        let spellings: BTreeSet<_> = known
            .iter()
            .filter_map(|name| without_hygiene(name))
            .collect();
        let unknown = claims(self)
            .map(|claim| &claim.fact.name)
            .filter(|name| !known.contains(name));
        let unknown: BTreeSet<_> = unknown.filter_map(without_hygiene).collect();
        for united in unknown.intersection(&spellings) {
            self.unite(united);
        }
    }

    /// Renames each look-alike, and leaves their paths with the first for rustc to compare.
    fn unite(&mut self, united: &ConditionName) {
        let rename = |name: &mut ConditionName| {
            let is_alike = without_hygiene(name).as_ref() == Some(united);
            if is_alike {
                name.clone_from(united);
            }
            is_alike
        };
        let mut paths = Vec::new();
        for claim in self
            .nodes
            .values_mut()
            .flat_map(|node| &mut node.attributes.claims)
        {
            if rename(&mut claim.fact.name) && claim.required_by.is_none() {
                paths.push(claim.name.clone());
            }
        }
        let inline = self.item.iter_mut().flat_map(|item| &mut item.inline);
        for required in inline.flat_map(|inline| &mut inline.requires) {
            rename(&mut required.fact.name);
        }
        let own = self
            .calls
            .values_mut()
            .filter(|call| self.nodes[call.node].part().is_none());
        // A condition has at most one name that is a path.
        let mut alike = own.filter_map(|call| call.names.iter_mut().any(rename).then_some(call));
        if let Some(first) = alike.next() {
            paths.extend(alike.map(|call| call.source.tokens.clone()));
            first.look_alikes = paths;
        }
    }
}

fn claims(tree: &Tree) -> impl Iterator<Item = &Claim> {
    tree.nodes.values().flat_map(|node| &node.attributes.claims)
}

/// `None` for a name that is not a path.
fn without_hygiene(name: &ConditionName) -> Option<ConditionName> {
    match name {
        ConditionName::Path(path) => Some(ConditionName::Path(path.text.clone().into())),
        _ => None,
    }
}
