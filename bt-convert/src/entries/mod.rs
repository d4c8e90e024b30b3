//! Works out what BehaviorTree.CPP's blackboards would hold as the trees run.
//!
//! An *entry* is one value in one blackboard: each use of a subtree has a blackboard of its own,
//! and a remapped key is another name for the caller's entry. Unlike a Rust field, an entry may be
//! empty, and it keeps the [form](Forms) of the first value that it was given. Both show. After
//! `a := 2; b := 1 + 1`, joining `a` to text gives `2` and joining `b` gives `2.000000`; and a
//! `Switch` on an empty entry takes its default, even if it has a case for 0.
//!
//! [`visit`] lists every access in the order of a first run, [`forms`] follows the values through
//! that list, [`notes`] says where a field cannot do the same, and [`rewrite`] changes the nodes
//! whose meaning has now become clear. Before all that, [`misfits`] tries the models against the list.

mod access;
mod forms;
mod misfits;
mod notes;
mod record;
mod rewrite;
mod visit;

use std::collections::{HashMap, HashSet};

pub(crate) use self::forms::Forms;
pub(crate) use self::misfits::drop_wrong_types;
use crate::data::Type;
use crate::model::{Program, TreeId};
use crate::script::Expr;
use crate::stubs::Stubs;

/// What is known of each tree's keys, over all uses of the tree.
pub(crate) struct Entries {
    forms: Vec<HashMap<String, Forms>>,
    booleans: Vec<HashSet<String>>,
}

impl Entries {
    pub(crate) fn of_key(&self, tree: TreeId, key: &str) -> Forms {
        self.forms[tree].get(key).copied().unwrap_or(Forms::UNKNOWN)
    }

    /// Whether a port has made the key a C++ `bool`.
    pub(crate) fn is_boolean(&self, tree: TreeId, key: &str) -> bool {
        self.booleans[tree].contains(key)
    }

    pub(crate) fn of_expr(&self, tree: TreeId, expr: &Expr) -> Forms {
        Forms::of_expr(expr, &|key| self.of_key(tree, key))
    }
}

pub(crate) fn resolve(program: &mut Program, stubs: &Stubs) -> Entries {
    let run = visit::run(program, stubs);
    let enumerators = rewrite::enumerators(program, &run);
    let forms = forms::of_entries(&run, &enumerators);

    let mut entries = Entries {
        forms: vec![HashMap::new(); program.trees.len()],
        booleans: vec![HashSet::new(); program.trees.len()],
    };
    for board in &run.boards {
        for (key, &entry) in &board.keys {
            *entries.forms[board.tree].entry(key.clone()).or_default() |= forms[entry];
            if run.entries[entry].declared_type() == Some(&Type::Bool) {
                entries.booleans[board.tree].insert(key.clone());
            }
        }
    }
    let findings = notes::findings(program, &run, &forms);
    program.enumerators = enumerators;
    rewrite::program(program, &mut entries, findings);
    entries
}
