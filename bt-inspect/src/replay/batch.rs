//! What a page is told, as JSON. `Batch` in `page/recording.js` describes each field.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use bt_runtime::Role;
use serde_json::{Value, json};

use crate::text::{self, Source, Visible};
use crate::{Outline, Place, State};

/// A copy of a part of a history. A saved page has one batch, and a live page asks for more.
#[derive(Debug)]
pub(crate) struct Batch {
    /// Left out if the page has every node.
    pub outline: Option<Arc<Outline>>,
    /// The states before `first`. Left out if this batch goes on from the ticks that the page has.
    pub initial_states: Option<Vec<State>>,
    pub is_wall_time: bool,
    /// The oldest and newest ticks of the whole history.
    pub oldest: u64,
    pub newest: u64,
    /// The tick in which `stretches` begin, and the first of theirs that has not been dropped.
    pub start: u64,
    pub first: u64,
    pub stretches: Vec<u8>,
}

impl Batch {
    /// `program` tells of a running program, and makes the page a live one unless it is null.
    pub(crate) fn into_json(self, title: &str, program: &Value) -> String {
        let nodes = |outline: Arc<Outline>| outline.places().map(node_row).collect::<Value>();
        let numbers =
            |states: Vec<State>| states.iter().map(|&state| state as u8).collect::<Value>();
        let batch = json!({
            "title": Visible(title).to_string(),
            "program": program,
            "nodes": self.outline.map(nodes),
            "initialStates": self.initial_states.map(numbers),
            "isWallTime": self.is_wall_time,
            "oldest": self.oldest,
            "newest": self.newest,
            "start": self.start,
            "first": self.first,
            "stretches": BASE64_STANDARD.encode(self.stretches),
        });
        batch.to_string()
    }
}

fn node_row(place: Place<'_>) -> Value {
    let node = place.node();
    json!({
        "id": place.id,
        "parent": place.parent().map(|parent| parent.id),
        "role": role_name(node.role()),
        "kind": node.kind(),
        "args": Visible(node.arguments()).to_string(),
        "label": text::label_lines(node).collect::<Vec<_>>().join("\n"),
        "pattern": Visible(node.pattern().unwrap_or_default()).to_string(),
        "source": Source(node).to_string(),
    })
}

fn role_name(role: Role) -> &'static str {
    match role {
        Role::Condition => "condition",
        Role::Effect => "effect",
        Role::Action => "action",
        Role::Subtree => "subtree",
        Role::Constant => "constant",
        _ => "control",
    }
}
