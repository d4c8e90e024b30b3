//! A context that writes down what happens, and values that write down when they are dropped.

use std::cell::RefCell;
use std::fmt::Display;
use std::rc::Rc;
use std::time::Duration;

use bt_runtime::SlowStop;
use bt_runtime::prelude::*;

#[derive(Clone, Default)]
pub(crate) struct Log(Rc<RefCell<Vec<String>>>);

impl Log {
    pub(crate) fn note(&self, event: impl Display) {
        self.0.borrow_mut().push(event.to_string());
    }

    /// All since the last time.
    pub(crate) fn take(&self) -> String {
        self.0.take().join(", ")
    }
}

/// It is neither `Default` nor `Clone`.
pub(crate) struct Token {
    pub(crate) number: u8,
    log: Log,
}

impl Drop for Token {
    fn drop(&mut self) {
        self.log.note(format_args!("drop {}", self.number));
    }
}

#[derive(Default)]
pub(crate) struct World {
    pub(crate) log: Log,
    pub(crate) list: Vec<u8>,
    pub(crate) flag: bool,
    pub(crate) is_done: bool,
    pub(crate) is_still: bool,
    pub(crate) now: Duration,
}

impl World {
    pub(crate) fn with(list: &[u8]) -> Self {
        Self {
            list: list.to_vec(),
            ..Self::default()
        }
    }

    pub(crate) fn token(&self, number: u8) -> Token {
        let log = self.log.clone();
        Token { number, log }
    }

    pub(crate) fn note(&self, verb: &str, number: u8) {
        self.log.note(format_args!("{verb} {number}"));
    }

    /// Runs until `is_done`, which it clears.
    pub(crate) fn work(&mut self, number: u8) -> Status {
        self.note("work", number);
        if std::mem::take(&mut self.is_done) {
            Status::Success
        } else {
            Status::Running
        }
    }
}

impl Clock for World {
    fn now(&self) -> Duration {
        self.now
    }
}

pub(crate) struct Go(pub(crate) Token);

impl Action<World> for Go {
    fn tick(&mut self, world: &mut World) -> Status {
        world.work(self.0.number)
    }

    fn halt(&mut self, world: &mut World) {
        world.note("halt", self.0.number);
    }
}

/// A `Go` that has stopped once the world `is_still`.
pub(crate) struct Glide(pub(crate) Go);

impl Action<World, bt_runtime::StopsSlowly> for Glide {
    fn tick(&mut self, world: &mut World) -> Status {
        self.0.tick(world)
    }

    fn halt(&mut self, world: &mut World) {
        self.0.halt(world);
    }
}

impl SlowStop<World> for Glide {
    fn has_stopped(&mut self, world: &mut World) -> bool {
        world.is_still
    }
}
