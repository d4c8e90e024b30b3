//! Holds the reference interpreter to the conformance cases, so that it can be believed, and the
//! planned code too.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use super::parse;
use super::processor::Processor;
use super::reference::Reference;
use super::world::{Command, Due, Interpreter, Leaves, Order, Request, World};
use crate::lower;
use crate::outcome::Outcome;
use crate::plan::{self, Goal};
use crate::resolve::{CallId, Purpose, ROOT, Tree};

/// Leaves that expect the calls of one line of a case.
struct Script<'a> {
    tree: &'a Tree,
    /// The case and the line, for messages.
    step: String,
    flags: u32,
    mode: u32,
    calls: VecDeque<&'a str>,
}

impl<'a> Script<'a> {
    /// Takes the next call of the line, which must be this one, and gives its answer.
    fn expect(&mut self, made: &str) -> &'a str {
        let expected = self.calls.pop_front().unwrap_or("no call");
        let (expected, answer) = expected.split_once(':').unwrap_or((expected, "S"));
        assert_eq!(made, expected, "{}", self.step);
        answer
    }

    /// The one number in a call's source.
    fn argument(&self, call: CallId) -> u32 {
        let source = self.tree.calls[call].source.tokens.to_string();
        source
            .trim_matches(|character: char| !character.is_ascii_digit())
            .parse()
            .unwrap()
    }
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
        outcome(self.expect(&made))
    }

    /// The cases' arms are `0`, `1` and so on, and then `_`. Their only other number is a draw.
    fn number(&mut self, call: CallId) -> u32 {
        match &self.tree.calls[call].purpose {
            Purpose::Selector { arms, .. } => self.mode.min(u32::try_from(arms.len() - 1).unwrap()),
            _ => self
                .expect(&format!("D{}", self.argument(call)))
                .parse()
                .unwrap(),
        }
    }

    fn score(&self, call: CallId) -> f32 {
        let bits = (self.flags + 16 * self.mode) >> self.argument(call) & 3;
        f32::from(u8::try_from(bits).unwrap()) / 2.0
    }

    fn due(&self, call: CallId) -> Due {
        match self.tree.calls[call]
            .source
            .tokens
            .to_string()
            .starts_with('W')
        {
            false => Due::NextTick,
            true if self.argument(call).is_multiple_of(2) => Due::After(Duration::from_millis(25)),
            true => Due::OnChange,
        }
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
    let tree = parse(case.lines().nth(1).unwrap().strip_prefix("tree ").unwrap());
    let script = || Script {
        tree: &tree,
        step: String::new(),
        flags: 0,
        mode: 0,
        calls: VecDeque::new(),
    };
    play(case, Reference::new(&tree, script()));
    let machine = lower::lower(&tree);
    for goal in [Goal::Speed, Goal::Size] {
        let code = plan::plan(&tree, &machine, goal);
        play(case, Processor::new(&tree, &machine, &code, script()));
    }
}

fn play<'a>(case: &'a str, mut tree: impl Interpreter<Script<'a>>) {
    let mut lines = case.lines();
    let name = lines.next().unwrap();
    for (step, line) in lines.skip(1).enumerate() {
        let (command, rest) = line.split_once('|').unwrap();
        let (calls, answers) = rest.split_once("->").unwrap_or((rest, ""));
        let mut answers = answers.split_whitespace();
        let (result, due) = (answers.next().map(outcome), answers.next().map(due));
        let World {
            leaves: script,
            now: clock,
            ..
        } = tree.world();
        script.step = format!("{name}, step {step}: {line}");
        script.calls = calls.split_whitespace().collect();
        let command = match command.split_whitespace().collect::<Vec<_>>()[..] {
            ["halt"] => Command::Halt,
            ["reset"] => Command::Reset,
            ["tick", flags, mode, now] => {
                (script.flags, script.mode) = (flags.parse().unwrap(), mode.parse().unwrap());
                *clock = Duration::from_millis(now.parse().unwrap());
                Command::Tick
            }
            _ => panic!("{} is not a step", script.step),
        };
        let returned = tree.obey(command);
        let returned = returned.or(tree.is_running(ROOT).then_some(Outcome::Running));
        let answered = tree.due();
        let Script { step, calls, .. } = &tree.world().leaves;
        assert!(calls.is_empty(), "{step} did not call {calls:?}");
        assert_eq!(returned, result, "{step}");
        assert!(due.is_none() || due == answered, "{step} gave {answered:?}");
    }
}

fn due(word: &str) -> Due {
    match word {
        "NextTick" => Due::NextTick,
        "OnChange" => Due::OnChange,
        after => {
            let millis = after.trim_matches(|character: char| !character.is_ascii_digit());
            Due::After(Duration::from_millis(millis.parse().unwrap()))
        }
    }
}

#[test]
#[ignore = "plans every case twice"]
fn the_reference_and_the_planned_code_make_every_call_of_every_case() {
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
    assert!(cases >= 650, "only {cases} cases were found");
}
