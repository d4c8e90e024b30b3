//! The context and the leaves that the cases are written against.

use std::cell::RefCell;
use std::time::Duration;

use bt_runtime::prelude::*;
use bt_runtime::{Due, SlowStop, StopsSlowly, WrappingClock};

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

    pub(crate) fn score(&self, bit: u32) -> f32 {
        [0.0, 0.5, 1.0, 1.5][((self.flags + 16 * self.mode) >> bit & 3) as usize]
    }

    pub(crate) fn draw(&mut self, number: u32) -> u32 {
        self.listed_answer(&format!("D{number}"))
            .parse()
            .unwrap_or(0)
    }

    /// Notes a call and gives the listed answer. A call out of turn gets `?`, so that the step goes
    /// on and the report shows all of it.
    fn listed_answer(&self, call: &str) -> &'static str {
        let mut calls = self.calls.borrow_mut();
        assert!(calls.len() < 10_000, "the tick does not end: {call}");
        let listed = self.expected.get(calls.len());
        let answer = match listed.and_then(|listed| listed.split_once(':')) {
            Some((name, answer)) if name == call => answer,
            _ => "?",
        };
        calls.push(format!("{call}:{answer}"));
        answer
    }

    fn answer(&self, call: &str) -> Status {
        match self.listed_answer(call) {
            "S" => Status::Success,
            "R" => Status::Running,
            _ => Status::Failure,
        }
    }
}

/// The same time, on a counter that wraps a few steps into each case.
impl WrappingClock for World {
    const HZ: u32 = 1000;

    fn count(&self) -> u32 {
        u32::try_from(self.now.as_millis())
            .unwrap()
            .wrapping_sub(75)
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

macro_rules! action {
    ($name:ident $(: $stop:ty)?, |$number:pat_param| $due:expr) => {
        pub(crate) struct $name(pub(crate) u32);

        impl Action<World $(, $stop)?> for $name {
            fn start(&mut self, world: &mut World) -> Status {
                world.answer(&format!("{}{}.start", stringify!($name), self.0))
            }

            fn tick(&mut self, world: &mut World) -> Status {
                world.answer(&format!("{}{}.tick", stringify!($name), self.0))
            }

            fn halt(&mut self, world: &mut World) {
                let call = format!("{}{}.halt", stringify!($name), self.0);
                world.calls.get_mut().push(call);
            }

            fn next_tick_due(&self, _: &World) -> Due {
                let $number = self.0;
                $due
            }
        }
    };
}

action!(A, |_| Due::NextTick);
action!(B: StopsSlowly, |_| Due::NextTick);
action!(W, |number| match number % 2 {
    0 => Due::After(Duration::from_millis(25)),
    _ => Due::OnChange,
});

impl SlowStop<World> for B {
    fn has_stopped(&mut self, world: &mut World) -> bool {
        world.answer(&format!("B{}.stopped", self.0)) == Status::Success
    }
}
