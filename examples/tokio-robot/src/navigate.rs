//! The tree, its context, and the ports that join its goals to that context.

use std::time::Duration;

use bt_runtime::prelude::*;
use tokio::sync::watch;
use tokio::time::Instant;

use crate::base::{BackUp, Base, Cell, ClearCostmap, ComputePath, FollowPath, Path, Spin};
use crate::protocol::{Aborted, Client, Handle};
use crate::remote::{Ports, Remote};

bt! {
    /// Nav2's default strategy: follow a path that is planned anew once a second, and when that
    /// fails, try the next of four remedies. All of it stops when the battery is down to `reserve`.
    pub(crate) tree Navigate(reserve: u8) for Navigator {
        guard(|n| n.battery > self.reserve) {
            recovery(6) {
                pipeline_sequence {
                    rate(1s) {
                        recovery(1) {
                            action(Remote::<ComputePath>::new()),
                            action(Remote::<ClearCostmap>::new()),
                        }
                    },
                    recovery(1) {
                        action(Remote::<FollowPath>::new()),
                        action(Remote::<ClearCostmap>::new()),
                    },
                },
                reactive_fallback {
                    "new destination": cond(|n| n.planned_for != Some(n.destination)),
                    round_robin {
                        "clear": action(Remote::<ClearCostmap>::new()),
                        "spin": action(Remote::<Spin>::new()),
                        "wait": sleep(5s),
                        "back up": action(Remote::<BackUp>::new()),
                    },
                },
            }
        }
    }
}

/// The tree's context: what BehaviorTree.CPP would keep on a blackboard.
pub(crate) struct Navigator {
    pub(crate) destination: Cell,
    pub(crate) battery: u8,
    pub(crate) steps_left: Option<usize>,
    pub(crate) last_abort: Option<Aborted>,
    planned_for: Option<Cell>,
    path: watch::Sender<Path>,
    client: Client<Base>,
    started: Instant,
}

impl Navigator {
    pub(crate) fn new(client: Client<Base>, destination: Cell, battery: u8) -> Self {
        Self {
            destination,
            battery,
            steps_left: None,
            last_abort: None,
            planned_for: None,
            path: watch::Sender::default(),
            client,
            started: Instant::now(),
        }
    }
}

impl Clock for Navigator {
    // Unlike the standard library's `Instant`, tokio's follows the paused clock.
    fn now(&self) -> Duration {
        self.started.elapsed()
    }
}

impl Ports<Navigator> for ComputePath {
    fn send(n: &mut Navigator) -> Handle<Self> {
        n.planned_for = Some(n.destination);
        n.client.send(Self(n.destination))
    }

    fn on_output(n: &mut Navigator, path: Path) {
        n.path.send_replace(path);
    }

    fn on_abort(n: &mut Navigator, aborted: Aborted) {
        n.last_abort = Some(aborted);
    }
}

impl Ports<Navigator> for FollowPath {
    fn send(n: &mut Navigator) -> Handle<Self> {
        n.client.send(Self(n.path.subscribe()))
    }

    fn on_feedback(n: &mut Navigator, steps_left: usize) {
        n.steps_left = Some(steps_left);
    }

    fn on_abort(n: &mut Navigator, aborted: Aborted) {
        n.last_abort = Some(aborted);
    }
}

impl Ports<Navigator> for ClearCostmap {
    fn send(n: &mut Navigator) -> Handle<Self> {
        n.client.send(Self)
    }
}

impl Ports<Navigator> for Spin {
    fn send(n: &mut Navigator) -> Handle<Self> {
        n.client.send(Self)
    }
}

impl Ports<Navigator> for BackUp {
    fn send(n: &mut Navigator) -> Handle<Self> {
        n.client.send(Self)
    }
}
