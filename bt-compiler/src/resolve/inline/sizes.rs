//! Finding a tree with too many nodes before the trees that it inlines are built.
//!
//! A tree that inlines the one before it twice is twice as large, so a few short lines can pass the
//! limit. Each tree on the way there is valid, and takes rustc its full time. Where they are in one
//! `bt!`, their sizes can be added up first.

use std::collections::{BTreeSet, HashMap};

use super::splice::past_the_limit;
use crate::limits::MAX_NODES;
use crate::resolve::resolver::Resolver;
use crate::resolve::tree::{Item, NodeId};

/// The first tree of a `bt!` that its neighbours take past the limit.
pub(crate) struct Excess {
    pub(crate) error: syn::Error,
    /// The positions of that tree and of those below it that inline others.
    pub(crate) trees: BTreeSet<usize>,
}

/// Takes the trees of one `bt!` after their first reading.
pub(crate) fn excess(trees: &[&Resolver]) -> Option<Excess> {
    let parts = parts_among(trees);
    // A tree's size is known once those of its parts are, which in a cycle is never.
    let mut sizes: Vec<Option<usize>> = vec![None; trees.len()];
    let is_ready = |sizes: &[Option<usize>], tree: usize| {
        sizes[tree].is_none() && parts[tree].iter().all(|&(_, part)| sizes[part].is_some())
    };
    while let Some(tree) = (0..trees.len()).find(|&tree| is_ready(&sizes, tree)) {
        let mut size = trees[tree].nodes.len();
        for &(node, part) in &parts[tree] {
            size += sizes[part]?;
            if size > MAX_NODES {
                return Some(Excess {
                    error: past_the_limit(&trees[tree].nodes[node].word),
                    trees: with_all_parts(tree, &parts),
                });
            }
        }
        sizes[tree] = Some(size);
    }
    None
}

/// For each tree, each `inline` node that names one of the others, and the position of that one.
fn parts_among(trees: &[&Resolver]) -> Vec<Vec<(NodeId, usize)>> {
    let named = trees.iter().enumerate().filter_map(|(position, tree)| {
        let item = certain_item(tree).filter(|item| item.inline.is_some())?;
        Some((item.name.to_string(), position))
    });
    let named: HashMap<_, _> = named.collect();
    let parts_of = |tree: &&Resolver| {
        let uses = tree.lookup.uses.iter();
        let uses = uses.filter(|_| certain_item(tree).is_some());
        let parts = uses.filter_map(|&(node, wanted)| {
            let name = tree.lookup.wanted[wanted].get_ident()?.to_string();
            Some((node, *named.get(&name)?))
        });
        parts.collect()
    };
    trees.iter().map(parts_of).collect()
}

/// Only rustc knows whether an item with a `cfg` exists.
fn certain_item(tree: &Resolver) -> Option<&Item> {
    let is_condition =
        |it: &syn::Attribute| it.path().is_ident("cfg") || it.path().is_ident("cfg_attr");
    (tree.item.as_ref()).filter(|item| !item.attributes.iter().any(is_condition))
}

fn with_all_parts(tree: usize, parts: &[Vec<(NodeId, usize)>]) -> BTreeSet<usize> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![tree]);
    while let Some(tree) = pending.pop() {
        if !parts[tree].is_empty() && found.insert(tree) {
            pending.extend(parts[tree].iter().map(|&(_, part)| part));
        }
    }
    found
}
