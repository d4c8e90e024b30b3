//! Where an entry does what a field cannot: it is empty, is removed, or is refused for its type.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::access::{Access, Action, Entry, EntryId, PortType, Reader, Run, Source};
use super::forms::Forms;
use crate::data::{Type, literal};
use crate::format::Format;
use crate::model::{Kind, Program, Timed, Value};
use crate::script::{Expr, Literal};

/// What the run has shown about each node, by [number](crate::model::Node::number).
#[derive(Default)]
pub(super) struct Findings {
    pub(super) notes: HashMap<usize, BTreeSet<String>>,
    /// The `UnsetBlackboard` nodes that remove their key in some use of their tree.
    pub(super) removals: HashSet<usize>,
}

pub(super) fn findings(program: &Program, run: &Run<'_>, forms: &[Forms]) -> Findings {
    let created_by_scripts: HashSet<_> = (run.accesses.iter())
        .filter(|access| matches!(access.action, Action::Write(Source::Script(_))))
        .filter(|access| run.may_be_empty(access))
        .map(|access| access.entry)
        .collect();
    let changing = changing(run);
    let may_be_negative: HashSet<_> = (run.accesses.iter())
        .filter(|access| may_write_a_negative(access))
        .map(|access| access.entry)
        .collect();
    let mut findings = Findings::default();
    for access in &run.accesses {
        let (key, entry, board) = (
            &access.key,
            &run.entries[access.entry],
            &run.boards[access.board],
        );
        let note = match &access.action {
            Action::Connect(PortType::Declared(ty)) => type_clash(key, entry, ty),
            Action::Read(reader) if run.may_be_empty(access) => empty_read(access, entry, *reader),
            Action::Overwrite if run.may_be_empty(access) && entry.first_port.is_none() => {
                Some(format!(
                    "`{key}` may not exist yet when `=` assigns it, and then \
                     BehaviorTree.CPP throws; here `=` is the same as `:=`"
                ))
            }
            Action::Remove if run.is_local(access.board, key, access.entry) => {
                findings.removals.insert(access.node.number);
                Some(format!(
                    "a field cannot be unset, so `{key}` returns to its default value"
                ))
            }
            Action::Remove => Some(format!(
                "in BehaviorTree.CPP, UnsetBlackboard does nothing where `{key}` is remapped or global"
            )),
            Action::Write(Source::Port(PortType::Declared(ty))) => {
                output_clash(key, forms[access.entry], ty)
            }
            Action::Write(Source::SetBlackboard(value))
                if matches!(access.node.kind, Kind::Set { .. })
                    && program.trees[board.tree].format == Format::V4 =>
            {
                let copied = value
                    .key()
                    .map_or(Forms::TEXT, |key| forms[board.keys[key]]);
                let is_untyped = match &entry.first_port {
                    Some(ty) => *ty == PortType::Any,
                    None => created_by_scripts.contains(&access.entry),
                };
                set_clash(key, forms[access.entry], copied, is_untyped)
            }
            _ => None,
        };
        let is_count = matches!(
            (&access.action, &access.node.kind),
            (Action::Read(Reader::Setting), Kind::Counted(..))
        );
        let stale = (is_count && changing.contains(&access.entry)).then(|| {
            format!("`{key}` is read once in a run, where BehaviorTree.CPP reads it on every tick")
        });
        let is_length = matches!((&access.action, &access.node.kind), (Action::Read(Reader::Setting), Kind::Timed(timed, _)) if !matches!(timed, Timed::Rate));
        let negative = (is_length && may_be_negative.contains(&access.entry))
            .then(|| format!("a negative `{key}` counts as 0, where BehaviorTree.CPP throws"));
        for note in note.into_iter().chain(stale).chain(negative) {
            findings
                .notes
                .entry(access.node.number)
                .or_default()
                .insert(note);
        }
    }
    for node in &run.unvisited {
        let note = "the tree is too large to check this use of the subtree for keys that are unset";
        findings
            .notes
            .entry(node.number)
            .or_default()
            .insert(note.to_owned());
    }
    findings
}

/// The entries that may change after they were read: all but those given one literal in one place.
fn changing(run: &Run<'_>) -> HashSet<EntryId> {
    let mut changing: HashSet<_> = (0..run.entries.len())
        .filter(|&entry| !run.entries[entry].is_ever_written)
        .collect();
    let mut seen = HashSet::new();
    for access in &run.accesses {
        if let Action::Write(source) = &access.action
            && (!seen.insert(access.entry) || !is_literal(access, source))
        {
            changing.insert(access.entry);
        }
    }
    changing
}

/// What a custom node writes is its own affair.
fn may_write_a_negative(access: &Access<'_>) -> bool {
    match (&access.action, &access.node.kind) {
        (Action::Write(Source::Script(expr)), _) => {
            !matches!(expr, Expr::Literal(Literal::Int(0..)))
        }
        (Action::Write(Source::SetBlackboard(Value::Literal(text))), _) => text.starts_with('-'),
        (Action::Write(Source::SetBlackboard(Value::Key(_))), _) => true,
        (Action::Write(_), Kind::Call(call)) => call.remapped.iter().any(|(port, value)| {
            *port == access.key && matches!(value, Value::Literal(text) if text.starts_with('-'))
        }),
        _ => false,
    }
}

fn is_literal(access: &Access<'_>, source: &Source<'_>) -> bool {
    matches!(
        source,
        Source::Script(Expr::Literal(_)) | Source::SetBlackboard(Value::Literal(_))
    ) || matches!(
        (source, &access.node.kind),
        (Source::Port(_), Kind::Call(_))
    )
}

fn type_clash(key: &str, entry: &Entry, port: &Type) -> Option<String> {
    let name = |ty: &Type| match ty {
        Type::Bool => Some("a boolean"),
        Type::Int(_) => Some("an integer"),
        Type::F32 | Type::F64 => Some("a real"),
        Type::Text => Some("text"),
        Type::List(_) | Type::Opaque(_) => None,
    };
    // Text may be read as anything.
    let first = name(entry.declared_type().filter(|ty| ty.is_scalar())?)?;
    let this = name(port).filter(|&this| this != first)?;
    Some(format!(
        "`{key}` is converted, where BehaviorTree.CPP refuses a tree that uses one key \
         as {first} and then as {this}"
    ))
}

fn output_clash(key: &str, held: Forms, port: &Type) -> Option<String> {
    let (held, written) = match Forms::of_type(port) {
        Forms::TEXT if held.is_number() => ("a number", "text"),
        Forms::WHOLE | Forms::REAL if held == Forms::TEXT => ("text", "a number"),
        Forms::REAL if held == Forms::WHOLE => ("an integer", "a fraction"),
        _ => return None,
    };
    Some(format!(
        "`{key}` is first given {held}, so BehaviorTree.CPP throws when this node writes {written}"
    ))
}

fn set_clash(key: &str, held: Forms, copied: Forms, is_untyped: bool) -> Option<String> {
    if is_untyped && copied == Forms::TEXT {
        return Some(format!(
            "SetBlackboard stores the text in `{key}`, where BehaviorTree.CPP 4.10 \
             leaves an existing entry empty unless a port has given it a type"
        ));
    }
    (copied.may_be(Forms::NUMBER) && held.may_be(Forms::TEXT)).then(|| {
        format!("SetBlackboard copies a number over the text in `{key}`, where BehaviorTree.CPP may throw")
    })
}

fn empty_read(access: &Access<'_>, entry: &Entry, reader: Reader) -> Option<String> {
    // A key that no node writes has a note of its own, which asks the host to set it.
    let is_told_elsewhere = !entry.is_ever_written && !entry.is_ever_removed;
    let there = match reader {
        Reader::Switch if !can_match_a_default(&access.node.kind) => return None,
        Reader::Switch => "a Switch matches no case with it",
        Reader::Check => "the check is a mismatch",
        Reader::SetBlackboard => "SetBlackboard copies no value, and since version 4 fails",
        _ if is_told_elsewhere => return None,
        Reader::Script => "the script throws",
        Reader::Setting => "the node cannot read its port",
        Reader::Port => "the node's `getInput` fails",
    };
    Some(format!(
        "`{}` may be unset here: it then holds its default value, where in BehaviorTree.CPP {there}",
        access.key
    ))
}

fn can_match_a_default(switch: &Kind) -> bool {
    let Kind::Switch { cases, .. } = switch else {
        return false;
    };
    cases.iter().flatten().any(|case| match case {
        Value::Literal(text) => {
            text.is_empty()
                || literal::boolean(text) == Some(false)
                || literal::case_number(text) == Some(0.0)
        }
        Value::Key(_) => true,
    })
}
