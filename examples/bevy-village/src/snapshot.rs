//! The whole village as a value, for a rollback or a save.

use std::time::Duration;

use bevy_ecs::bundle::NoBundleEffect;
use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use bevy_time::{Time, Virtual};
use bt_bevy::BehaviorTree;
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::routine::Routine;
use crate::village::{Scythe, Shed};
use crate::villager::{Body, Deed, Diary, Dice, Id};

/// Here a scythe's entity is its position in `scythes`, so that villages which are alike are equal.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub(crate) time: Duration,
    pub(crate) scythes: Vec<Scythe>,
    pub(crate) shed: Vec<Entity>,
    /// In the order in which they take their turns.
    pub(crate) villagers: Vec<(Routine, (Id, Body, Dice, Diary))>,
}

fn positions() -> impl Iterator<Item = Entity> {
    (0..).map_while(Entity::from_raw_u32)
}

impl Snapshot {
    pub(crate) fn founding(population: u32, scythes: usize) -> Self {
        let villager = |id: u32| {
            let mut dice = Rng::with_seed(id.into());
            let home = dice.i16(-5..=5);
            let body = Body {
                home,
                position: home,
                next_step: Duration::ZERO,
                hunger: dice.f32(),
                fatigue: dice.f32(),
                chores: dice.f32(),
            };
            (Routine::new(), (Id(id), body, Dice(dice), Diary::default()))
        };
        Self {
            time: Duration::ZERO,
            scythes: vec![Scythe::default(); scythes],
            shed: positions().take(scythes).collect(),
            villagers: (0..population).map(villager).collect(),
        }
    }

    pub(crate) fn take(world: &mut World) -> Self {
        let mut scythes = world.query::<(Entity, &Scythe)>();
        let (entities, scythes): (Vec<_>, _) = scythes
            .iter(world)
            .map(|(entity, it)| (entity, it.clone()))
            .unzip();
        let mut villagers = world.query::<(&BehaviorTree<Routine>, &Id, &Body, &Dice, &Diary)>();
        let villagers = villagers
            .iter(world)
            .map(|(routine, &id, body, dice, diary)| {
                (
                    Routine::clone(routine),
                    (id, body.clone(), dice.clone(), diary.clone()),
                )
            });
        let snapshot = Self {
            time: world.resource::<Time<Virtual>>().elapsed(),
            scythes,
            shed: world.resource::<Shed>().0.clone(),
            villagers: villagers.collect(),
        };
        snapshot.mapped(entities.into_iter().zip(positions()).collect())
    }

    /// The time comes back with everything that the trees had begun, so they are no `loaded_tree`s.
    pub(crate) fn restore<B: Bundle<Effect: NoBundleEffect>>(
        &self,
        world: &mut World,
        component: fn(Routine) -> B,
    ) {
        // The villagers go first, since they return their scythes as they do.
        despawn_all::<Id>(world);
        despawn_all::<Scythe>(world);
        let scythes = world.spawn_batch(self.scythes.clone());
        let Self {
            shed, villagers, ..
        } = self.clone().mapped(positions().zip(scythes).collect());
        world.spawn_batch(
            villagers
                .into_iter()
                .map(|(routine, rest)| (component(routine), rest)),
        );
        world.insert_resource(Shed(shed));

        let mut time = Time::<Virtual>::default();
        time.advance_to(self.time);
        world.insert_resource(time);
    }

    fn mapped(mut self, mut map: EntityHashMap<Entity>) -> Self {
        self.shed.map_entities(&mut map);
        for (routine, _) in &mut self.villagers {
            routine.map_entities(&mut map);
        }
        self
    }

    pub(crate) fn mowers(&self) -> usize {
        self.villagers
            .iter()
            .filter(|(routine, _)| routine.is_mowing())
            .count()
    }

    pub(crate) fn total(&self, deed: Deed) -> u32 {
        self.villagers
            .iter()
            .map(|(_, (.., diary))| diary.0[deed as usize])
            .sum()
    }
}

fn despawn_all<C: Component>(world: &mut World) {
    let mut query = world.query_filtered::<Entity, With<C>>();
    for entity in query.iter(world).collect::<Vec<_>>() {
        world.despawn(entity);
    }
}
