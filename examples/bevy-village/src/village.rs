//! What the villagers share, and what happens to them.

#![expect(clippy::needless_pass_by_value, reason = "systems take `Res` by value")]

use std::ops::Range;
use std::time::Duration;

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_time::Time;
use bt_bevy::{BehaviorTree, TreeSystems};
use serde::{Deserialize, Serialize};

use crate::routine::Routine;
use crate::villager::{Body, Id};

const RAIN: Range<Duration> = Duration::from_secs(18)..Duration::from_secs(22);

/// When one villager in ten moves away.
const EXODUS: Duration = Duration::from_secs(28);

#[derive(Resource, Default)]
pub(crate) struct Weather {
    pub(crate) is_raining: bool,
}

#[derive(Component, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scythe {
    pub(crate) holder: Option<Id>,
}

/// The scythes that nobody holds.
#[derive(Resource, Default)]
pub(crate) struct Shed(pub(crate) Vec<Entity>);

pub(crate) fn plugin(app: &mut App) {
    let exodus = emigrate.run_if(|time: Res<Time>| time.elapsed() == EXODUS);
    let systems = (
        (grow_needs, change_weather).before(TreeSystems),
        exodus.after(TreeSystems),
    );
    app.init_resource::<Weather>().add_systems(Update, systems);
}

fn grow_needs(time: Res<Time>, mut bodies: Query<&mut Body>) {
    let seconds = time.delta_secs();
    for mut body in &mut bodies {
        body.hunger += 0.04 * seconds;
        body.fatigue += 0.02 * seconds;
        body.chores += 0.04 * seconds;
    }
}

fn change_weather(
    time: Res<Time>,
    mut weather: ResMut<Weather>,
    mut routines: Query<&mut BehaviorTree<Routine>>,
) {
    if weather.is_raining != RAIN.contains(&time.elapsed()) {
        weather.is_raining ^= true;
        // A tree knows of its own timers and actions, but not that a guard's answer has changed.
        for mut routine in &mut routines {
            routine.wake();
        }
    }
}

/// A despawn halts the tree, so a mower who leaves returns the scythe.
fn emigrate(mut commands: Commands, villagers: Query<(Entity, &Id)>) {
    for (entity, _) in villagers.iter().filter(|(_, id)| id.0 % 10 == 0) {
        commands.entity(entity).despawn();
    }
}
