//! The components of a villager, the resource they share, and the context that borrows them all.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use bevy_ecs::prelude::*;
use fastrand::Rng;

/// The tree's context. It is put together from the query for each tick, and owns nothing.
pub(crate) struct Villager<'a> {
    pub(crate) body: &'a mut Body,
    pub(crate) dice: &'a mut Rng,
    pub(crate) diary: &'a mut Diary,
    pub(crate) village: &'a Village,
}

impl Villager<'_> {
    /// Scored choice: each need has a score, and the highest wins.
    pub(crate) fn most_pressing_need(&mut self) -> Need {
        let scores = [
            (self.body.hunger, Need::Food),
            (self.body.fatigue, Need::Rest),
            (self.dice.u16(60..120), Need::Work),
        ];
        let best = scores.into_iter().max_by_key(|&(score, _)| score);
        best.map_or(Need::Work, |(_, need)| need)
    }

    /// A random length of time.
    pub(crate) fn seconds(&mut self, range: RangeInclusive<u64>) -> Duration {
        Duration::from_millis(self.dice.u64(range.start() * 1000..=range.end() * 1000))
    }

    pub(crate) fn did(&mut self, deed: Deed) {
        self.diary.0[deed as usize] += 1;
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Need {
    Food,
    Rest,
    Work,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Home,
    Tavern,
    Field,
    River,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Deed {
    Ate,
    Slept,
    Mowed,
    Fished,
    Dawdled,
    Sheltered,
}

impl Deed {
    pub(crate) const ALL: [Self; 6] = [
        Self::Ate,
        Self::Slept,
        Self::Mowed,
        Self::Fished,
        Self::Dawdled,
        Self::Sheltered,
    ];
}

/// Tells villagers apart across a rollback, which gives them new entities.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Id(pub(crate) u32);

/// The village is one street, so a position is one number.
#[derive(Component, Clone, Debug, PartialEq)]
pub(crate) struct Body {
    pub(crate) home: i16,
    pub(crate) position: i16,
    pub(crate) hunger: u16,
    pub(crate) fatigue: u16,
}

impl Body {
    pub(crate) fn address(&self, place: Place) -> i16 {
        match place {
            Place::Home => self.home,
            Place::Tavern => 0,
            Place::Field => 7,
            Place::River => -7,
        }
    }
}

/// With a generator each, the order in which threads reach the villagers cannot matter.
#[derive(Component, Clone, Debug, PartialEq)]
pub(crate) struct Dice(pub(crate) Rng);

/// How often a villager has done each [`Deed`].
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub(crate) struct Diary(pub(crate) [u32; Deed::ALL.len()]);

#[derive(Resource, Default)]
pub(crate) struct Village {
    pub(crate) time: Duration,
    /// Atomic, because parallel ticks share the resource. No tree reads it, which would let the
    /// order of threads decide.
    pub(crate) scythes_out: AtomicUsize,
}

impl Village {
    pub(crate) fn is_raining(&self) -> bool {
        (18..22).contains(&self.time.as_secs())
    }

    pub(crate) fn lend_scythe(&self) {
        self.scythes_out.fetch_add(1, Relaxed);
    }

    pub(crate) fn return_scythe(&self) {
        self.scythes_out.fetch_sub(1, Relaxed);
    }
}
