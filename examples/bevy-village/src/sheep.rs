//! Sheep compete for nothing, so they are ticked in parallel. Their tree is so small that it shows
//! what `bt-bevy` adds to a tick.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_ecs::system::SystemParamItem;
use bt_bevy::{Agent, ParallelTreeContext};
use bt_runtime::prelude::*;

use crate::village::Weather;

#[derive(Component)]
pub(crate) struct Appetite {
    pause: Duration,
    mouthfuls: u32,
}

impl Appetite {
    pub(crate) fn of(sheep: u32) -> Self {
        Self {
            pause: Duration::from_millis((500 + sheep % 2000).into()),
            mouthfuls: 0,
        }
    }
}

pub(crate) struct Sheep<'a> {
    pub(crate) now: Duration,
    pub(crate) appetite: Mut<'a, Appetite>,
    pub(crate) weather: &'a Weather,
}

impl ParallelTreeContext for Sheep<'_> {
    type Data = &'static mut Appetite;
    type Params = Res<'static, Weather>;
    type Borrowed<'a> = Sheep<'a>;

    fn borrow<'a>(
        agent: Agent<'a>,
        appetite: QueryItem<'a, '_, Self::Data>,
        weather: &'a SystemParamItem<'_, '_, Self::Params>,
    ) -> Sheep<'a> {
        Sheep {
            now: agent.now,
            appetite,
            weather,
        }
    }
}

impl Clock for Sheep<'_> {
    fn now(&self) -> Duration {
        self.now
    }
}

bt! {
    pub(crate) tree Graze for Sheep<'_> {
        guard(|s| !s.weather.is_raining) {
            sequence {
                sleep(|s| s.appetite.pause),
                effect(|s| s.appetite.mouthfuls += 1),
            }
        }
    }
}
