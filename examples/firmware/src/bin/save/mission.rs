//! A mission, and a scripted plant for it. The host's tests compile this file too, and open a save
//! that was made from it on the microcontroller, so neither may change.

use bt_runtime::WrappingClock;
use bt_runtime::prelude::*;
use serde::{Deserialize, Serialize};

/// The tick after which the mission is saved. It is then pumping for the second time.
pub(crate) const SAVED_AT: u32 = 23;

bt! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[wrapping_clock]
    pub(crate) tree Mission(litres: u64) for Plant {
        let strokes: i16 = -3;

        repeat(300, pause = 500ms) {
            parallel {
                timeout(2s) {
                    action(|plant| {
                        self.strokes += 1;
                        plant.pump(self.litres, self.strokes)
                    })
                },
                sleep(1200ms),
            }
        }
    }
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Plant {
    ticks: u32,
    pumped: u64,
}

impl Plant {
    /// Ticks the mission once in each tenth of a second.
    pub(crate) fn run(&mut self, mission: &mut Mission, ticks: u32) {
        for _ in 0..ticks {
            self.ticks += 1;
            assert_eq!(mission.tick(self), Status::Running);
        }
    }

    fn pump(&mut self, litres: u64, strokes: i16) -> Status {
        self.pumped += litres + u64::from(self.ticks);
        if strokes % 8 == 7 {
            Status::Success
        } else {
            Status::Running
        }
    }
}

/// It wraps in the 25th tick.
impl WrappingClock for Plant {
    const HZ: u32 = 1000;

    fn count(&self) -> u32 {
        (self.ticks * 100).wrapping_sub(2500)
    }
}

/// The mission and its plant as they are at the save.
pub(crate) fn until_the_save() -> (Mission, Plant) {
    let (mut mission, mut plant) = (Mission::new(5_000_000_000), Plant::default());
    plant.run(&mut mission, SAVED_AT);
    (mission, plant)
}

/// Panics unless `loaded` goes on as a mission that was never saved does.
pub(crate) fn assert_goes_on(mut loaded: Mission) {
    let ((mut steady, mut plant), (_, mut other_plant)) = (until_the_save(), until_the_save());
    assert!(loaded.is_running());
    for _ in 0..100 {
        plant.run(&mut steady, 1);
        other_plant.run(&mut loaded, 1);
        assert_eq!((&loaded, &other_plant), (&steady, &plant));
    }
}
