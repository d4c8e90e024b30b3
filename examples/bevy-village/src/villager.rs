//! The components of a villager, and the context that borrows them.

use std::ops::RangeInclusive;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_ecs::system::SystemParamItem;
use bt_bevy::{Agent, TreeContext};
use bt_runtime::Clock;
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::village::{Scythe, Shed, Weather};

/// The tree's context. It is put together for each tick, and owns nothing.
pub(crate) struct Villager<'a> {
    pub(crate) now: Duration,
    pub(crate) id: Id,
    pub(crate) body: &'a mut Body,
    pub(crate) dice: &'a mut Rng,
    pub(crate) diary: &'a mut Diary,
    pub(crate) weather: &'a Weather,
    pub(crate) shed: Mut<'a, Shed>,
    pub(crate) scythes: Query<'a, 'a, &'static mut Scythe>,
}

/// It writes to the shed, so villagers take turns, and the first to ask gets the last scythe.
impl TreeContext for Villager<'_> {
    type Data = (
        &'static Id,
        &'static mut Body,
        &'static mut Dice,
        &'static mut Diary,
    );
    type Params = (
        Res<'static, Weather>,
        ResMut<'static, Shed>,
        Query<'static, 'static, &'static mut Scythe>,
    );
    type Borrowed<'a> = Villager<'a>;

    fn borrow<'a>(
        agent: Agent<'a>,
        (&id, body, dice, diary): QueryItem<'a, '_, Self::Data>,
        (weather, shed, scythes): &'a mut SystemParamItem<'_, '_, Self::Params>,
    ) -> Villager<'a> {
        Villager {
            now: agent.now,
            id,
            body: body.into_inner(),
            dice: &mut dice.into_inner().0,
            diary: diary.into_inner(),
            weather,
            shed: shed.reborrow(),
            scythes: scythes.reborrow(),
        }
    }
}

impl Clock for Villager<'_> {
    fn now(&self) -> Duration {
        self.now
    }
}

impl Villager<'_> {
    /// A random length of time.
    pub(crate) fn seconds(&mut self, range: RangeInclusive<u64>) -> Duration {
        Duration::from_millis(self.dice.u64(range.start() * 1000..=range.end() * 1000))
    }

    pub(crate) fn did(&mut self, deed: Deed) {
        self.diary.0[deed as usize] += 1;
    }

    pub(crate) fn take_scythe(&mut self) -> Option<Entity> {
        let scythe = self.shed.0.pop()?;
        self.scythes.get_mut(scythe).expect("a scythe").holder = Some(self.id);
        Some(scythe)
    }

    pub(crate) fn return_scythe(&mut self, scythe: Entity) {
        let holder = self
            .scythes
            .get_mut(scythe)
            .expect("a scythe")
            .holder
            .take();
        assert_eq!(holder, Some(self.id), "this is someone else's scythe");
        self.shed.0.push(scythe);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
    Queued,
    Fished,
    Dawdled,
    Sheltered,
}

impl Deed {
    pub(crate) const ALL: [Self; 7] = [
        Self::Ate,
        Self::Slept,
        Self::Mowed,
        Self::Queued,
        Self::Fished,
        Self::Dawdled,
        Self::Sheltered,
    ];
}

/// Tells villagers apart across a rollback or a save, which gives them new entities.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Id(pub(crate) u32);

/// The village is one street, so a position is one number.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Body {
    pub(crate) home: i16,
    pub(crate) position: i16,
    pub(crate) next_step: Duration,
    pub(crate) hunger: f32,
    pub(crate) fatigue: f32,
    pub(crate) chores: f32,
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

/// With a generator each, it cannot matter to the others whether a villager is ticked.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
pub(crate) struct Dice(pub(crate) Rng);

impl From<u64> for Dice {
    fn from(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }
}

impl From<Dice> for u64 {
    fn from(dice: Dice) -> Self {
        dice.0.get_seed()
    }
}

/// How often a villager has done each [`Deed`].
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Diary(pub(crate) [u32; Deed::ALL.len()]);
