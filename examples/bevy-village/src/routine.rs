//! What a villager does all day.

use std::time::Duration;

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bt_runtime::Due;
use bt_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::villager::{Deed, Place, Villager};

bt! {
    /// One villager's mind. It is plain data, so it can be cloned or saved in mid-run.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, MapEntities)]
    #[without_entities(WalkTo)]
    pub(crate) tree Routine for Villager<'_> {
        reactive_fallback {
            "shelter": guard(|v| v.weather.is_raining) {
                sequence {
                    action(WalkTo(Place::Home)),
                    effect(|v| v.did(Deed::Sheltered)),
                    running,
                }
            },
            // With `once`, the scores are read only between tasks. Without it, every change in a
            // need would be a reason to wake the villager.
            utility(once) {
                |v| v.body.hunger => sequence {
                    action(WalkTo(Place::Tavern)),
                    sleep(|v| v.seconds(1..=3)),
                    effect(|v| {
                        v.body.hunger = 0.0;
                        v.did(Deed::Ate);
                    }),
                },
                |v| v.body.fatigue => sequence {
                    action(WalkTo(Place::Home)),
                    sleep(|v| v.seconds(4..=8)),
                    effect(|v| {
                        v.body.fatigue = 0.0;
                        v.did(Deed::Slept);
                    }),
                },
                |v| v.body.chores => sequence {
                    action(WalkTo(Place::Field)),
                    retry(5, pause = 1s) {
                        on_failure(|v| v.did(Deed::Queued)) {
                            sequence {
                                let scythe: Entity = effect(
                                    Villager::take_scythe,
                                    release = |v| v.return_scythe(*scythe),
                                ),
                                "mow": sleep(|v| v.seconds(3..=6)),
                            }
                        }
                    },
                    effect(|v| {
                        v.body.chores = 0.0;
                        v.did(Deed::Mowed);
                    }),
                },
                0.7 => "idle": random_fallback(|v| v.dice.u32(..)) {
                    3.0 => sequence {
                        action(WalkTo(Place::River)),
                        retry(3, pause = |v| v.seconds(1..=2)) { effect(|v| v.dice.u8(0..3) == 0) },
                        effect(|v| v.did(Deed::Fished)),
                    },
                    on_success(|v| v.did(Deed::Dawdled)) { sleep(|v| v.seconds(1..=4)) },
                },
            },
        }
    }
}

impl Routine {
    pub(crate) fn is_mowing(&self) -> bool {
        self.running_nodes().any(|node| node.label() == Some("mow"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct WalkTo(Place);

/// The time from one step of a walk to the next.
const STRIDE: Duration = Duration::from_millis(250);

impl Action<Villager<'_>> for WalkTo {
    fn tick(&mut self, villager: &mut Villager<'_>) -> Status {
        let now = villager.now();
        let body = &mut *villager.body;
        if now < body.next_step {
            return Status::Running;
        }
        let ahead = body.address(self.0) - body.position;
        if ahead == 0 {
            return Status::Success;
        }
        body.position += ahead.signum();
        body.next_step = now + STRIDE;
        Status::Running
    }

    // Without this, a walker would be due in every frame.
    fn next_tick_due(&self, villager: &Villager<'_>) -> Due {
        Due::After(villager.body.next_step.saturating_sub(villager.now()))
    }
}
