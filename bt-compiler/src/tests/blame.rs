//! Holds `bt-inspect`'s choice of the child that decided a result to the reference.
//!
//! The inspector hears only starts and ends. The reference also shows each tick that reaches a
//! node, and so in which of them the node made up its mind, and what it had just been told.

#[path = "../../../bt-inspect/src/blame/rule.rs"]
mod rule;

use self::rule::{Child, deciding_child};
use super::random::{self, Dice};
use super::reference::Reference;
use super::world::{Event, Interpreter};
use super::{parse, seeds};
use crate::outcome::Outcome;
use crate::resolve::{Kind, NodeId, Tree};

/// The twin of the inspector's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Running,
    Succeeded,
    Failed,
    Skipped,
    Halted,
    Stopping,
}

#[derive(Clone, Default)]
struct Run {
    /// What the inspector knows.
    children: Vec<Child>,
    /// The children that gave a result in the last tick in which the node did more than wait.
    told: Vec<Child>,
}

/// Returns whether a child decided.
fn check(tree: &Tree, node: NodeId, result: State, run: &Run, context: &str) -> bool {
    let word = tree.nodes[node].word.to_string();
    let blamed = deciding_child(&word, result, &run.children.iter().copied());
    let with = |state| {
        (run.children.iter())
            .filter(move |child| child.state == state)
            .map(|child| child.id)
    };
    let last = run.told.last();
    let allowed: Vec<Option<usize>> = match (tree.nodes[node].kind, result, last) {
        (Kind::TryCatch, State::Failed, _) => vec![with(result).min()],
        (Kind::RepeatWhile(_) | Kind::ForEach(_), State::Succeeded, _) => vec![None],
        // What a control makes of its children is its own secret.
        (Kind::Control(_), ..) => with(result).map(Some).chain([None]).collect(),
        (Kind::Inverter | Kind::IfSkipped(_), _, Some(last)) => vec![Some(last.id)],
        (_, _, Some(last)) if last.state == result => vec![Some(last.id)],
        // The node counts results, or passes over a skip, so one from before may be what decided.
        (_, _, Some(_)) => with(result).map(Some).chain([None]).collect(),
        (_, _, None) => vec![None],
    };
    assert!(
        allowed.contains(&blamed),
        "n{} has {result:?} because of {blamed:?}, not one of {allowed:?}, {context}",
        node.0
    );
    blamed.is_some()
}

#[test]
fn the_inspector_blames_the_child_that_decided() {
    let (mut by_a_child, mut by_itself) = (0, 0);
    for seed in seeds(1000) {
        let source = random::tree_or_item(seed, 2..=30);
        let (tree, context) = (parse(&source), format!("for seed {seed}:\n{source}"));
        let mut reference = Reference::new(&tree, Dice::new(&tree, seed));
        for (command, now) in random::commands(seed).take(60) {
            reference.world.now = now;
            reference.obey(command);
        }

        let (events, mut runs) = (&reference.world.events, tree.nodes.map(|_| Run::default()));
        for (position, &event) in events.iter().enumerate() {
            let (node, state) = match event {
                Event::Reached(node) => {
                    let mut later = events[position + 1..].iter();
                    let next = later.find(|event| !matches!(event, Event::Dropped(_)));
                    if !matches!(next, Some(&Event::Returned(same, _)) if same == node) {
                        runs[node].told.clear();
                    }
                    continue;
                }
                Event::Started(node) => (node, State::Running),
                Event::Returned(node, Outcome::Success) => (node, State::Succeeded),
                Event::Returned(node, Outcome::Failure) => (node, State::Failed),
                Event::Returned(node, Outcome::Skipped) => (node, State::Skipped),
                Event::Stopping(node) => (node, State::Stopping),
                Event::Halted(node) => (node, State::Halted),
                _ => continue,
            };
            let is_result = matches!(event, Event::Returned(..));
            if state == State::Running {
                runs[node] = Run::default();
            } else if is_result && !tree.nodes[node].children.is_empty() {
                let has_cause = check(&tree, node, state, &runs[node], &context);
                *(if has_cause {
                    &mut by_a_child
                } else {
                    &mut by_itself
                }) += 1;
            }
            if let Some(parent) = tree.nodes[node].parent {
                let Run { children, told } = &mut runs[parent];
                let before = children
                    .iter()
                    .position(|child| child.id == node.0)
                    .map(|at| children.remove(at));
                let stop = before.filter(|before| before.state == State::Stopping);
                let child = Child {
                    id: node.0,
                    state,
                    ended: stop.map_or(position as u64, |stop| stop.ended),
                };
                children.push(child);
                told.extend(is_result.then_some(child));
            }
        }
    }
    assert_enough!(
        by_a_child > 10_000 && by_itself > 1_000,
        "{by_a_child} and {by_itself}"
    );
}
