//! One frame of the village.

#![expect(clippy::needless_pass_by_value, reason = "systems take `Res` by value")]

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bt_runtime::prelude::*;

use crate::routine::Routine;
use crate::villager::{Body, Diary, Dice, Id, Village, Villager};

const FRAME: Duration = Duration::from_millis(250);

/// When one villager in ten moves away.
const EXODUS: Duration = Duration::from_secs(17);

pub(crate) fn frame() -> Schedule {
    let mut schedule = Schedule::default();
    let exodus = emigrate.run_if(|village: Res<Village>| village.time == EXODUS);
    schedule.add_systems((pass_time, think, exodus).chain());
    schedule
}

/// The components that a tree may touch.
#[derive(QueryData)]
#[query_data(mutable)]
struct Parts {
    body: &'static mut Body,
    dice: &'static mut Dice,
    diary: &'static mut Diary,
}

impl PartsItem<'_, '_> {
    fn context<'a>(&'a mut self, village: &'a Village) -> Villager<'a> {
        Villager {
            body: &mut self.body,
            dice: &mut self.dice.0,
            diary: &mut self.diary,
            village,
        }
    }
}

fn pass_time(mut village: ResMut<Village>, mut bodies: Query<&mut Body>) {
    village.time += FRAME;
    for mut body in &mut bodies {
        body.hunger += 1;
        body.fatigue += 1;
    }
}

fn think(village: Res<Village>, mut villagers: Query<(&mut Routine, Parts)>) {
    villagers
        .par_iter_mut()
        .for_each(|(mut routine, mut parts)| {
            // Whatever the result, the next tick starts the tree again.
            routine.tick(&mut parts.context(&village));
        });
}

fn emigrate(
    mut commands: Commands,
    village: Res<Village>,
    mut villagers: Query<(Entity, &Id, &mut Routine, Parts)>,
) {
    for (entity, id, mut routine, mut parts) in &mut villagers {
        if id.0 % 10 == 0 {
            // Despawning drops the tree, which halts nothing: a mower would keep the scythe.
            routine.halt(&mut parts.context(&village));
            commands.entity(entity).despawn();
        }
    }
}
