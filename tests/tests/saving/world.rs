//! A context whose answers follow from a seed and the number of the step, and from nothing that
//! came before. So a tree that is loaded at some step meets what the one that was saved would have.
//!
//! The kept saves were made in this world, so its answers may never change.

use std::cell::RefCell;
use std::time::Duration;

use bt_runtime::prelude::*;
use bt_runtime::{Children, Control, SlowStop, WrappingClock};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Call {
    Start(Status),
    Tick(Status),
    Halt,
    HasStopped(bool),
    /// Any other call, with a number that shows what the tree remembered.
    Other(u32),
}

/// What happened in one step: each call with the number of its leaf, and the result of a tick.
pub(crate) type Step = (Vec<(u32, Call)>, Option<Status>);

pub(crate) struct World {
    seed: u32,
    pub(crate) step: u32,
    /// Added to both clocks.
    pub(crate) offset: Duration,
    pub(crate) calls: RefCell<Vec<(u32, Call)>>,
}

impl World {
    pub(crate) fn new(seed: u32, step: u32) -> Self {
        Self {
            seed,
            step,
            offset: Duration::ZERO,
            calls: RefCell::default(),
        }
    }

    /// Mostly a tick, and now and then a halt or a reset.
    pub(crate) fn advance(&mut self, tree: &mut dyn Behavior<Self>) -> Step {
        self.step += 1;
        let mut status = None;
        match self.roll(0, 60) {
            0 => tree.halt(self),
            1 => tree.reset(self),
            _ => status = Some(tree.tick(self)),
        }
        (self.calls.take(), status)
    }

    fn roll(&self, leaf: u32, sides: u32) -> u32 {
        let earlier = u32::try_from(self.calls.borrow().len()).unwrap();
        assert!(earlier < 100_000, "the tick does not end");
        let mix = |hash: u32, word: u32| {
            let hash = (hash ^ word).wrapping_mul(0x9e37_79b1);
            hash ^ hash >> 15
        };
        [self.seed, self.step, leaf, earlier, 0]
            .into_iter()
            .fold(1, mix)
            % sides
    }

    pub(crate) fn note(&self, leaf: u32, call: Call) {
        self.calls.borrow_mut().push((leaf, call));
    }

    pub(crate) fn number(&self, leaf: u32, sides: u32) -> u32 {
        let number = self.roll(leaf, sides);
        self.note(leaf, Call::Other(number));
        number
    }

    pub(crate) fn often(&self, leaf: u32) -> bool {
        self.number(leaf, 5) > 0
    }

    pub(crate) fn seldom(&self, leaf: u32) -> bool {
        self.number(leaf, 4) == 0
    }

    pub(crate) fn score(&self, leaf: u32) -> f32 {
        [0.0, 0.5, 1.0, 2.0][((self.step / 3) ^ leaf ^ self.seed) as usize % 4]
    }

    pub(crate) fn work(&self, leaf: u32, call: fn(Status) -> Call) -> Status {
        let status = match self.roll(leaf, 8) {
            0 => Status::Failure,
            1..=3 => Status::Success,
            _ => Status::Running,
        };
        self.note(leaf, call(status));
        status
    }
}

impl Clock for World {
    fn now(&self) -> Duration {
        Duration::from_millis(10) * self.step + self.offset
    }
}

/// It wraps in the tenth step.
impl WrappingClock for World {
    const HZ: u32 = 1000;

    fn count(&self) -> u32 {
        u32::try_from(self.now().as_millis())
            .unwrap()
            .wrapping_sub(100)
    }
}

/// An action with nothing to save.
pub(crate) struct Act<const LEAF: u32>;

impl<const LEAF: u32> Action<World> for Act<LEAF> {
    fn start(&mut self, world: &mut World) -> Status {
        world.work(LEAF, Call::Start)
    }

    fn tick(&mut self, world: &mut World) -> Status {
        world.work(LEAF, Call::Tick)
    }

    fn halt(&mut self, world: &mut World) {
        world.note(LEAF, Call::Halt);
    }
}

/// An action that stops slowly, and counts its halts.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Slow<const LEAF: u32> {
    halts: u32,
}

impl<const LEAF: u32> Action<World, bt_runtime::StopsSlowly> for Slow<LEAF> {
    fn start(&mut self, world: &mut World) -> Status {
        world.work(LEAF, Call::Start)
    }

    fn tick(&mut self, world: &mut World) -> Status {
        world.work(LEAF, Call::Tick)
    }

    fn halt(&mut self, world: &mut World) {
        self.halts = self.halts.wrapping_add(1);
        world.note(LEAF, Call::Other(self.halts));
        world.note(LEAF, Call::Halt);
    }
}

impl<const LEAF: u32> SlowStop<World> for Slow<LEAF> {
    fn has_stopped(&mut self, world: &mut World) -> bool {
        let has_stopped = world.roll(LEAF, 3) == 0;
        world.note(LEAF, Call::HasStopped(has_stopped));
        has_stopped
    }
}

/// A control that ticks its two children in turn, and ends when either does.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct InTurn {
    second: bool,
}

impl Control<World> for InTurn {
    fn tick(&mut self, world: &mut World, children: &mut impl Children<World>) -> Status {
        self.second = !self.second;
        children.tick(self.second.into(), world)
    }

    fn halt(&mut self, world: &mut World) {
        world.note(99, Call::Other(0));
    }
}

/// A tree that these tests can build, run and save.
pub(crate) trait Subject: Behavior<World> + Default + Serialize + DeserializeOwned {}

impl<T: Behavior<World> + Default + Serialize + DeserializeOwned> Subject for T {}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Format {
    Json,
    Postcard,
}

impl Format {
    pub(crate) const ALL: [Self; 2] = [Self::Json, Self::Postcard];

    pub(crate) fn save(self, tree: &impl Serialize) -> Vec<u8> {
        match self {
            Self::Json => serde_json::to_vec(tree).unwrap(),
            Self::Postcard => postcard::to_allocvec(tree).unwrap(),
        }
    }

    pub(crate) fn load<T: DeserializeOwned>(self, save: &[u8]) -> Result<T, String> {
        match self {
            Self::Json => serde_json::from_slice(save).map_err(|error| error.to_string()),
            Self::Postcard => postcard::from_bytes(save).map_err(|error| error.to_string()),
        }
    }
}
