//! What a villager does all day.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bt_runtime::prelude::*;

use crate::villager::{Deed, Need, Place, Villager};

bt! {
    /// One villager's mind. It is plain data, so a clone of it is a save of it.
    #[derive(Component, Clone, Debug, PartialEq)]
    pub(crate) tree Routine for Villager<'_> {
        reactive_fallback(halt_first) {
            "shelter": guard(|v| v.village.is_raining()) {
                sequence {
                    action(WalkTo(Place::Home)),
                    effect(|v| v.did(Deed::Sheltered)),
                    running,
                }
            },
            switch(Villager::most_pressing_need, once) {
                Need::Food => sequence {
                    action(WalkTo(Place::Tavern)),
                    sleep(|v| v.seconds(1..=3)),
                    effect(|v| { v.body.hunger = 0; v.did(Deed::Ate) }),
                },
                Need::Rest => sequence {
                    action(WalkTo(Place::Home)),
                    sleep(|v| v.seconds(4..=8)),
                    effect(|v| { v.body.fatigue = 0; v.did(Deed::Slept) }),
                },
                Need::Work => switch(|v| v.dice.u8(0..10), once) {
                    0..6 => sequence {
                        action(WalkTo(Place::Field)),
                        effect(|v| v.village.lend_scythe()),
                        "mow": finally(|v| v.village.return_scythe()) {
                            sleep(|v| v.seconds(3..=6))
                        },
                        effect(|v| v.did(Deed::Mowed)),
                    },
                    6..9 => sequence {
                        action(WalkTo(Place::River)),
                        retry(3, pause = |v| v.seconds(1..=2)) { effect(|v| v.dice.u8(0..3) == 0) },
                        effect(|v| v.did(Deed::Fished)),
                    },
                    _ => on_success(|v| v.did(Deed::Dawdled)) { sleep(|v| v.seconds(1..=4)) },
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

#[derive(Clone, Debug, PartialEq)]
struct WalkTo(Place);

impl Action<Villager<'_>> for WalkTo {
    fn tick(&mut self, villager: &mut Villager<'_>) -> Status {
        let ahead = villager.body.address(self.0) - villager.body.position;
        villager.body.position += ahead.signum();
        if ahead == 0 {
            Status::Success
        } else {
            Status::Running
        }
    }
}

impl Clock for Villager<'_> {
    // Game time, so that a rollback takes every villager's waits back with it.
    fn now(&self) -> Duration {
        self.village.time
    }
}
