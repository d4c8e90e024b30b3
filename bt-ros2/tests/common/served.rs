//! A tree that is served as the action `served`.

use std::time::Duration;

use bt_ros2::{ActionServer, GoalEnd, Ros, RosClock, ServedTree};
use bt_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::robot::{Fibonacci, ms};

pub(crate) const BRAKING: Duration = ms(500);

pub(crate) struct Belt {
    pub(crate) server: ActionServer<Fibonacci>,
    pub(crate) clock: RosClock,
    still_at: Duration,
    /// Each order with how it ended.
    pub(crate) ends: Vec<(i32, GoalEnd)>,
}

impl Belt {
    pub(crate) fn new(ros: &Ros) -> Self {
        Self {
            server: ros.action_server("served").unwrap(),
            clock: ros.clock().unwrap(),
            still_at: Duration::ZERO,
            ends: Vec::new(),
        }
    }
}

impl Clock for Belt {
    fn now(&self) -> Duration {
        self.clock.now()
    }
}

bt! {
    /// Runs for `order` milliseconds, and takes a while to brake if it is halted. It fails for 0.
    #[derive(Serialize, Deserialize)]
    pub(crate) tree Convey(order: i32) for Belt {
        guard(|_| self.order > 0) {
            race {
                sleep(ms(order.unsigned_abs().into())),
                action(|_| Status::Running, halt = |b| b.still_at = b.now() + BRAKING, stopped = |b| b.now() >= b.still_at),
            }
        }
    }
}

impl ServedTree<Belt> for Convey {
    type Type = Fibonacci;

    fn server(belt: &Belt) -> &ActionServer<Fibonacci> {
        &belt.server
    }

    fn accept(belt: &mut Belt, order: i32) -> Option<Self> {
        (order >= 0 && belt.server.goal_count() < 3).then(|| Self::new(order))
    }

    fn feedback(&self, _: &mut Belt) -> Option<Vec<i32>> {
        Some(vec![self.order])
    }

    fn result(&self, belt: &mut Belt, end: GoalEnd) -> Vec<i32> {
        assert!(!self.is_running());
        belt.ends.push((self.order, end));
        vec![self.order]
    }
}
