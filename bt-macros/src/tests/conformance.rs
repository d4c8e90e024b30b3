//! Holds the reference interpreter to the conformance cases, so that it can be believed.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use super::parse;
use super::reference::Reference;
use super::world::{Command, Leaves, Order, Request};
use crate::outcome::Outcome;
use crate::syntax::{CallId, Purpose, Tree};

/// Leaves that expect the calls of one line of a case.
struct Script<'a> {
    tree: &'a Tree,
    /// The case and the line, for messages.
    place: String,
    flags: u32,
    mode: u32,
    calls: VecDeque<&'a str>,
}

impl Leaves for Script<'_> {
    fn answer(&mut self, call: CallId, request: Request) -> Outcome {
        let source = self.tree.calls[call].source.tokens.to_string();
        let source = source.replace([' ', '(', ')'], "");
        if let Some((negation, bit)) = source.split_once("w.flag") {
            let is_set = self.flags >> bit.parse::<u32>().unwrap() & 1 == 1;
            return outcome(if is_set == negation.ends_with('!') {
                "F"
            } else {
                "S"
            });
        }
        let made = match request {
            Request::Check | Request::Run => source,
            _ => format!("{source}.{}", format!("{request:?}").to_lowercase()),
        };
        let expected = self.calls.pop_front().unwrap_or("no call");
        let (expected, answer) = expected.split_once(':').unwrap_or((expected, "S"));
        assert_eq!(made, expected, "{}", self.place);
        outcome(answer)
    }

    /// The cases' arms are `0`, `1` and so on, and then `_`.
    fn number(&mut self, call: CallId) -> u32 {
        let Purpose::Selector { arms, .. } = &self.tree.calls[call].purpose else {
            unreachable!("no case computes an amount")
        };
        self.mode.min(u32::try_from(arms.len() - 1).unwrap())
    }

    fn orders(&mut self, _: CallId) -> Vec<(Order, usize)> {
        unreachable!("no case has a control")
    }
}

fn outcome(letter: &str) -> Outcome {
    match letter {
        "S" => Outcome::Success,
        "F" => Outcome::Failure,
        "R" => Outcome::Running,
        _ => panic!("`{letter}` is not a status"),
    }
}

fn replay(case: &str) {
    let mut lines = case.lines();
    let name = lines.next().unwrap();
    let tree = parse(lines.next().unwrap().strip_prefix("tree ").unwrap());
    let script = Script {
        tree: &tree,
        place: String::new(),
        flags: 0,
        mode: 0,
        calls: VecDeque::new(),
    };
    let mut reference = Reference::new(&tree, script);
    for (step, line) in lines.enumerate() {
        let (command, rest) = line.split_once('|').unwrap();
        let (calls, result) = rest
            .split_once("->")
            .map_or((rest, None), |(calls, result)| {
                (calls, Some(outcome(result.trim())))
            });
        let script = &mut reference.world.leaves;
        script.place = format!("{name}, step {step}: {line}");
        script.calls = calls.split_whitespace().collect();
        let command = match command.split_whitespace().collect::<Vec<_>>()[..] {
            ["halt"] => Command::Halt,
            ["reset"] => Command::Reset,
            ["tick", flags, mode, now] => {
                (script.flags, script.mode) = (flags.parse().unwrap(), mode.parse().unwrap());
                reference.world.now = Duration::from_millis(now.parse().unwrap());
                Command::Tick
            }
            _ => panic!("{} is not a step", script.place),
        };
        let returned = reference.obey(command);
        let Script { place, calls, .. } = &reference.world.leaves;
        assert!(calls.is_empty(), "{place} did not call {calls:?}");
        assert_eq!(returned, result, "{place}");
    }
}

#[test]
fn the_reference_makes_every_call_of_every_case() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/conformance");
    let mut cases = 0;
    for entry in directory.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "txt") {
            let text = std::fs::read_to_string(path).unwrap().replace('\r', "");
            for case in text.trim_end().split("\n\n") {
                replay(case);
                cases += 1;
            }
        }
    }
    assert!(cases >= 400, "only {cases} cases were found");
}
