//! A robot, its server, and one leaf that is called as a tree would call it.

use std::time::Duration;

use bt_ros2::Timeouts;
use bt_ros2::stand_in::{Event, Network, Plan, Server};
use bt_runtime::SlowStop;
use bt_runtime::prelude::*;
use tokio::time::{Instant, sleep};

use crate::robot::{Fibonacci, Order, Robot, Work, ms};

pub(crate) const BEAT: Duration = ms(10);

pub(crate) const fn secs(count: u64) -> Duration {
    Duration::from_secs(count)
}

/// As `server.py` does: the goal takes `order` milliseconds, and its result holds that number.
pub(crate) fn work(order: i32) -> Plan<Fibonacci> {
    Plan::succeed(vec![order]).after(ms(order.unsigned_abs().into()))
}

pub(crate) fn story(server: &Server<(Event, i32)>) -> String {
    let entries = server
        .log()
        .into_iter()
        .map(|(event, order)| format!("{event:?} {order}"));
    entries.collect::<Vec<_>>().join(", ")
}

/// Calls `is_done` on each beat for up to `seconds`, and gives the whole seconds that it took.
pub(crate) async fn within(seconds: u64, mut is_done: impl FnMut() -> bool) -> Option<u64> {
    let began = Instant::now();
    while began.elapsed() <= secs(seconds) {
        if is_done() {
            return Some(began.elapsed().as_secs());
        }
        sleep(BEAT).await;
    }
    None
}

pub(crate) struct Bench {
    pub(crate) network: Network,
    pub(crate) ros: bt_ros2::Ros,
    pub(crate) server: Server<(Event, i32)>,
    pub(crate) robot: Robot,
}

impl Bench {
    pub(crate) fn new(
        timeouts: Timeouts,
        mut plan: impl FnMut(i32) -> Plan<Fibonacci> + Send + 'static,
    ) -> Self {
        let network = Network::new();
        let server = network
            .action_server("work", move |&order| plan(order))
            .unwrap();
        let ros = network.node("/", "tree").unwrap();
        let robot = Robot::new(&ros, timeouts);
        Self {
            network,
            ros,
            server,
            robot,
        }
    }

    /// Starts a goal, and ticks it for a tenth of a second.
    pub(crate) async fn start(&mut self, order: i32) -> Work {
        let mut leaf = Work::new(Order(order));
        assert_eq!(leaf.start(&mut self.robot), Status::Running);
        for _ in 0..10 {
            assert_eq!(leaf.tick(&mut self.robot), Status::Running);
            sleep(BEAT).await;
        }
        leaf
    }

    pub(crate) async fn finish(&mut self, leaf: &mut Work, seconds: u64) -> Option<u64> {
        within(seconds, || leaf.tick(&mut self.robot) != Status::Running).await
    }

    /// Starts a goal, and gives the seconds until its leaf has a result.
    pub(crate) async fn run(&mut self, order: i32) -> Option<u64> {
        let mut leaf = Work::new(Order(order));
        leaf.start(&mut self.robot);
        self.finish(&mut leaf, 100).await
    }

    pub(crate) async fn stop(&mut self, leaf: &mut Work, seconds: u64) -> Option<u64> {
        leaf.halt(&mut self.robot);
        within(seconds, || leaf.has_stopped(&mut self.robot)).await
    }

    /// The robot's process dies without a word, and another starts after `down`.
    pub(crate) async fn crash(&mut self, down: Duration) {
        self.network.cut_off(&self.ros);
        sleep(down).await;
        self.ros = self.network.node("/", "tree").unwrap();
        self.robot = Robot::new(&self.ros, Timeouts::new());
    }

    pub(crate) fn restart_server(&mut self) {
        self.server.vanish();
        self.server = self
            .network
            .action_server("work", |&order| work(order))
            .unwrap();
    }

    pub(crate) fn story(&self) -> String {
        story(&self.server)
    }
}
