//! The tree, its context, and the action that a goal is.

use std::time::Duration;

use bt_runtime::prelude::*;
use bt_runtime::{Due, SlowStop};

use crate::base::{Base, Cell, Goal, Path};

bt! {
    /// Plans and drives. A drive that takes too long is cancelled, and once the base has confirmed
    /// that, the robot backs up and tries again. All of it stops when the battery is at `reserve`.
    pub(crate) tree Navigate(destination: Cell, reserve: u8) for Base {
        guard(|base| base.state().battery > self.reserve) {
            recovery(2) {
                sequence {
                    // Planning moves nothing, so dropping its future is all that a halt needs.
                    let path: Path = timeout(1s) {
                        task(|base| base.clone().plan(self.destination))
                    },
                    timeout(6s) {
                        #[uses(wheels)]
                        action(
                            new = |base| -> Goal { base.send("drive", path.clone()) },
                            slow_stop,
                        )
                    },
                },
                #[uses(wheels)]
                action(new = |base| -> Goal { base.back_up() }, slow_stop),
            }
        }
    }
}

impl Clock for Base {
    fn now(&self) -> Duration {
        self.clock.now()
    }
}

impl Action<Base, bt_runtime::StopsSlowly> for Goal {
    fn tick(&mut self, _: &mut Base) -> Status {
        // Only a halt cancels, so a goal that ends during a run has arrived.
        if self.is_over() {
            Status::Success
        } else {
            Status::Running
        }
    }

    fn halt(&mut self, _: &mut Base) {
        self.cancel();
    }

    /// The base notifies the driver when a goal ends, so there is no need to poll.
    fn next_tick_due(&self, _: &Base) -> Due {
        Due::OnChange
    }
}

impl SlowStop<Base> for Goal {
    fn has_stopped(&mut self, _: &mut Base) -> bool {
        self.is_over()
    }
}
