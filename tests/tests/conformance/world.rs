//! The context and the leaves that the cases are written against.

use std::cell::RefCell;
use std::time::Duration;

use bt_runtime::prelude::*;

/// The context of one step.
#[derive(Default)]
pub(crate) struct World {
    pub(crate) flags: u32,
    pub(crate) mode: u32,
    pub(crate) now: Duration,
    /// The calls that the step lists, each with its answer.
    pub(crate) expected: Vec<&'static str>,
    /// The calls so far, in the same notation.
    pub(crate) calls: RefCell<Vec<String>>,
}

impl World {
    pub(crate) fn flag(&self, bit: u32) -> bool {
        self.flags >> bit & 1 == 1
    }

    /// Notes a call and gives the listed answer. A call out of turn fails, so that the step goes
    /// on and the report shows all of it.
    fn answer(&self, call: &str) -> Status {
        let mut calls = self.calls.borrow_mut();
        assert!(calls.len() < 10_000, "the tick does not end: {call}");
        let listed = self.expected.get(calls.len());
        let answer = match listed.and_then(|listed| listed.split_once(':')) {
            Some((name, answer)) if name == call => answer,
            _ => "?",
        };
        calls.push(format!("{call}:{answer}"));
        match answer {
            "S" => Status::Success,
            "R" => Status::Running,
            _ => Status::Failure,
        }
    }
}

impl Clock for World {
    fn now(&self) -> Duration {
        self.now
    }
}

pub(crate) struct C(pub(crate) u32);

impl Condition<World> for C {
    fn check(&mut self, world: &World) -> bool {
        world.answer(&format!("C{}", self.0)) == Status::Success
    }
}

pub(crate) struct E(pub(crate) u32);

impl Effect<World> for E {
    fn run(&mut self, world: &mut World) -> bool {
        world.answer(&format!("E{}", self.0)) == Status::Success
    }
}

pub(crate) struct A(pub(crate) u32);

impl Action<World> for A {
    fn start(&mut self, world: &mut World) -> Status {
        world.answer(&format!("A{}.start", self.0))
    }

    fn tick(&mut self, world: &mut World) -> Status {
        world.answer(&format!("A{}.tick", self.0))
    }

    fn halt(&mut self, world: &mut World) {
        world.calls.get_mut().push(format!("A{}.halt", self.0));
    }
}
