//! The halt contract after a caught panic, at each call of many random trees.

use std::panic::{self, AssertUnwindSafe};

use super::processor::Processor;
use super::random::{self, Dice};
use super::world::{Command, Due, Event, Interpreter, Leaves, Order, Request};
use super::{parse, seeds};
use crate::arena::Arena;
use crate::lower;
use crate::outcome::Outcome;
use crate::plan::{self, Goal};
use crate::resolve::{CallId, Kind, Purpose, ROOT, Tree, Trigger};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Life {
    Idle,
    Running,
    Stopping,
}

/// Random leaves that hold each action to the contract, and panic at some calls.
struct Fused<'a> {
    tree: &'a Tree,
    dice: Dice<'a>,
    lives: Arena<CallId, Life>,
    /// How many calls there are before each that panics, the next one last.
    fuses: Vec<u32>,
    /// How often each effect or hook has been called.
    runs: Arena<CallId, usize>,
    breach: Option<String>,
}

impl Fused<'_> {
    fn burn(&mut self) {
        if self.fuses.pop_if(|left| *left == 0).is_some() {
            // Unlike `panic!`, this prints nothing.
            panic::resume_unwind(Box::new(()));
        }
        if let Some(left) = self.fuses.last_mut() {
            *left -= 1;
        }
    }
}

impl Leaves for Fused<'_> {
    fn answer(&mut self, call: CallId, request: Request) -> Outcome {
        let leaf = &self.tree.calls[call];
        if !matches!(leaf.purpose, Purpose::Action) {
            self.runs[call] += 1;
            self.burn();
            return self.dice.answer(call, request);
        }
        let (before, during) = match request {
            Request::Start => (Life::Idle, Life::Running),
            Request::Halt if leaf.stops_slowly => (Life::Running, Life::Stopping),
            Request::Halt => (Life::Running, Life::Idle),
            Request::Stopped => (Life::Stopping, Life::Stopping),
            _ => (Life::Running, Life::Running),
        };
        if std::mem::replace(&mut self.lives[call], during) != before {
            self.breach
                .get_or_insert(format!("{request:?} of node {} out of turn", leaf.node.0));
        }
        self.burn();
        let answer = self.dice.answer(call, request);
        if let (Request::Start | Request::Tick, Outcome::Success | Outcome::Failure)
        | (Request::Stopped, Outcome::Success) = (request, answer)
        {
            self.lives[call] = Life::Idle;
        }
        answer
    }

    fn number(&mut self, call: CallId) -> u32 {
        self.burn();
        self.dice.number(call)
    }

    fn score(&self, call: CallId) -> f32 {
        self.dice.score(call)
    }

    fn due(&self, call: CallId) -> Due {
        self.dice.due(call)
    }

    fn orders(&mut self, control: CallId) -> Vec<(Order, usize)> {
        self.dice.orders(control)
    }
}

#[test]
fn halting_after_a_panic_ends_each_run_exactly_once() {
    let (mut panics, mut while_stopping) = (0, 0);
    for seed in seeds(250) {
        let source = random::tree(seed, 4..=24);
        let tree = parse(&source);
        if !tree
            .nodes
            .values()
            .any(|node| matches!(node.kind, Kind::Work(_)))
        {
            continue;
        }
        let machine = lower::lower(&tree);
        let code = plan::plan(&tree, &machine, Goal::Speed);
        for fuse in 0..24 {
            let leaves = Fused {
                tree: &tree,
                dice: Dice::new(&tree, seed),
                lives: tree.calls.map(|_| Life::Idle),
                fuses: vec![fuse % 3, fuse],
                runs: tree.calls.map(|_| 0),
                breach: None,
            };
            let mut processor = Processor::new(&tree, &machine, &code, leaves);
            let is_stopping =
                |leaves: &Fused<'_>| leaves.lives.values().any(|&life| life == Life::Stopping);
            for (command, now) in random::commands(seed).take(20) {
                processor.world.now = now;
                if panic::catch_unwind(AssertUnwindSafe(|| processor.obey(command))).is_err() {
                    panics += 1;
                    while_stopping += usize::from(is_stopping(&processor.world.leaves));
                    while panic::catch_unwind(AssertUnwindSafe(|| processor.obey(Command::Halt)))
                        .is_err()
                    {}
                    let lives = &processor.world.leaves.lives;
                    assert!(
                        lives.values().all(|&life| life != Life::Running),
                        "seed {seed}, fuse {fuse}:\n{source}"
                    );
                }
                let is_stopping = is_stopping(&processor.world.leaves);
                assert!(
                    !is_stopping || processor.is_running(ROOT),
                    "seed {seed}, fuse {fuse}:\n{source}"
                );
            }
            processor.world.leaves.fuses.clear();
            processor.obey(Command::Halt);
            while processor.is_running(ROOT) {
                processor.obey(Command::Halt);
            }
            assert!(!processor.any_is_set(&code.layout.open_bits.all()));
            for (id, node) in tree.nodes.iter() {
                if let Kind::Hook {
                    effect,
                    on: Trigger::Any,
                } = node.kind
                {
                    let starts = processor
                        .world
                        .events
                        .iter()
                        .filter(|&&event| event == Event::Started(id));
                    assert_eq!(
                        processor.world.leaves.runs[effect],
                        starts.count(),
                        "hooks and runs of node {}, for seed {seed}, fuse {fuse}:\n{source}",
                        id.0
                    );
                }
            }
            assert_eq!(
                processor.world.leaves.breach, None,
                "seed {seed}, fuse {fuse}:\n{source}"
            );
        }
    }
    assert_enough!(
        panics > 2000 && while_stopping > 150,
        "{panics} panics, {while_stopping} in a stop"
    );
}
