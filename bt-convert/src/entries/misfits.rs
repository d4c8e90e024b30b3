//! Where a model gives a port a type that the tree's own values do not have.
//!
//! BehaviorTree.CPP takes types from the C++, and never from a model, so a tree runs there however
//! wrong its model is. The tree is therefore believed, and the port's type is guessed from its uses.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::access::{Action, Run, Source};
use super::visit;
use crate::data::{Type, cpp, literal};
use crate::model::{Kind, Program, TreeId, Value};
use crate::palette::PortModel;
use crate::report::{Location, Report};
use crate::script::{Expr, Literal};
use crate::stubs::Stubs;

/// A word travels at least one copy in a round, and nearly all do in the first.
const ROUNDS: usize = 16;

/// A port's model, by where it is kept.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Modelled {
    Node { stub: usize, port: usize },
    Subtree { tree: TreeId, port: usize },
}

/// The first value that does not fit each port, and where it is given.
type Misfits = BTreeMap<Modelled, (Location, String)>;

pub(crate) fn drop_wrong_types(program: &mut Program, stubs: &mut Stubs, report: &mut Report) {
    for (modelled, (at, text)) in misfits(program, stubs) {
        let (id, model) = match modelled {
            Modelled::Node { stub, port } => {
                let stub = &mut stubs.all[stub];
                (&stub.id, stub.ports[port].model.as_mut())
            }
            Modelled::Subtree { tree, port } => {
                let tree = &mut program.trees[tree];
                (
                    &tree.id,
                    tree.model
                        .as_mut()
                        .map(|model| &mut Rc::make_mut(model).ports[port]),
                )
            }
        };
        if let Some(PortModel { name, cpp_type, .. }) = model
            && let Some(ty) = cpp_type.take()
        {
            report.warn(&at, format!(
                "the model of `{id}` says that `{name}` is `{ty}`, which `{text}` does not fit, \
                 so its type is guessed from its uses"
            ));
        }
    }
    drop_wrong_defaults(stubs, report);
}

/// A node's default is often prose, or the name of a constant.
fn drop_wrong_defaults(stubs: &mut Stubs, report: &mut Report) {
    for stub in &mut stubs.all {
        for port in stub.ports.iter_mut().filter(|port| port.is_ever_left_out) {
            let Some(model) = &mut port.model else {
                continue;
            };
            let ty = declared(model);
            let is_wrong = |text: &mut String| {
                !text.contains('{') && ty.as_ref().is_some_and(|ty| !literal::fits(text, ty))
            };
            if let Some(text) = model.default.take_if(is_wrong) {
                port.is_ever_absent = true;
                report.warn(&stub.first_use, format!(
                    "the model of `{}` gives `{}` the default `{text}`, which is not of its type, \
                     so the port is `None` where it is left out",
                    stub.id, port.name
                ));
            }
        }
    }
}

fn declared(model: &PortModel) -> Option<Type> {
    cpp::parse(model.cpp_type.as_deref()?)
}

fn misfits(program: &Program, stubs: &Stubs) -> Misfits {
    let mut misfits = Misfits::new();
    let mut try_on = |modelled, model: &PortModel, at: &Location, text: &str| {
        // A subtree's literal is stored as it is written, so none of it is lost to a type.
        let is_whole = |ty| {
            matches!(modelled, Modelled::Node { .. })
                || text.is_empty()
                || !literal::loses_a_part(text, ty)
        };
        if declared(model)
            .as_ref()
            .is_some_and(|ty| !(literal::fits(text, ty) && is_whole(ty)))
        {
            misfits
                .entry(modelled)
                .or_insert_with(|| (at.clone(), text.to_owned()));
        }
    };
    let run = visit::run(program, stubs);
    let words = words(&run);

    for node in program.trees.iter().flat_map(|tree| tree.root.walk()) {
        for (modelled, model, value) in connections(&node.kind, stubs) {
            if let Value::Literal(text) = value {
                try_on(modelled, model, &node.at, &text);
            }
        }
        if let Kind::Call(call) = &node.kind {
            for (modelled, model) in subtree_ports(program, call.tree) {
                if let Some((_, Value::Literal(text))) =
                    call.remapped.iter().find(|(name, _)| *name == model.name)
                {
                    try_on(modelled, model, &node.at, text);
                }
            }
        }
    }
    for access in &run.accesses {
        let Some(word) = words[access.entry] else {
            continue;
        };
        let ports = connections(&access.node.kind, stubs).into_iter();
        let ports = ports.filter(|(.., value)| {
            value.key() == Some(&access.key) && matches!(access.action, Action::Connect(_))
        });
        let of_tree = subtree_ports(program, run.boards[access.board].tree)
            .filter(|(_, model)| model.name == access.key);
        for (modelled, model) in ports
            .map(|(modelled, model, _)| (modelled, model))
            .chain(of_tree)
        {
            try_on(modelled, model, &access.node.at, word);
        }
    }
    misfits
}

/// The ports of a custom node that have a model, each with its key or the literal that the tree gives it.
fn connections<'a>(kind: &Kind, stubs: &'a Stubs) -> Vec<(Modelled, &'a PortModel, Value)> {
    let Kind::Custom(custom) = kind else {
        return Vec::new();
    };
    let stub = stubs.index_of(custom);
    let ports = stubs.all[stub].ports.iter().enumerate();
    let ports = ports.filter_map(|(index, port)| {
        let value = port
            .value(custom)
            .filter(|value| port.is_given(custom) || value.key().is_some())?;
        Some((
            Modelled::Node { stub, port: index },
            port.model.as_ref()?,
            value,
        ))
    });
    ports.collect()
}

fn subtree_ports(program: &Program, tree: TreeId) -> impl Iterator<Item = (Modelled, &PortModel)> {
    let ports = program.trees[tree]
        .model
        .iter()
        .flat_map(|model| &model.ports);
    (ports.enumerate()).map(move |(port, model)| (Modelled::Subtree { tree, port }, model))
}

/// For each entry, the first text that it is given which is neither a number nor a truth.
fn words<'a>(run: &Run<'a>) -> Vec<Option<&'a str>> {
    let is_word = |text: &&str| {
        ![Type::F64, Type::Bool]
            .iter()
            .any(|ty| literal::fits(text, ty))
    };
    let mut words = vec![None; run.entries.len()];
    for _ in 0..ROUNDS {
        let mut has_changed = false;
        for access in &run.accesses {
            let word = match access.action {
                Action::Write(
                    Source::SetBlackboard(Value::Literal(text))
                    | Source::Script(Expr::Literal(Literal::Text(text))),
                ) => Some(text.as_str()).filter(is_word),
                Action::Write(
                    Source::SetBlackboard(Value::Key(key)) | Source::Script(Expr::Key(key)),
                ) => words[run.boards[access.board].keys[key]],
                _ => None,
            };
            if words[access.entry].is_none() && word.is_some() {
                (words[access.entry], has_changed) = (word, true);
            }
        }
        if !has_changed {
            break;
        }
    }
    words
}
