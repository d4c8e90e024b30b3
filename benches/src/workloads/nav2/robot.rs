//! A robot that is ticked every 10 ms, whose servers answer late and sometimes fail.

use std::time::Duration;

use bt_runtime::prelude::*;

use crate::Random;
use crate::crowd::World;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(super) struct Robot {
    now: Duration,
    random: Random,
    requested_plugins: [u8; 5],
    selected_plugins: [u8; 5],
    goal_is_new: bool,
    /// In ticks of driving.
    distance: u16,
    path_length: u16,
    /// While it is, the controller fails, and so does half of what else is tried.
    stuck: bool,
    planner_may_recover: bool,
    controller_may_recover: bool,
    /// For each server, the ticks until it answers.
    pending: [u16; SERVERS],
    /// A hash of the servers that were cancelled, in order.
    cancelled: u32,
}

impl World for Robot {
    fn seeded(seed: u32) -> Self {
        let mut robot = Self {
            now: Duration::ZERO,
            random: Random::seeded(seed),
            requested_plugins: [0; 5],
            selected_plugins: [0; 5],
            goal_is_new: false,
            distance: 0,
            path_length: 0,
            stuck: false,
            planner_may_recover: false,
            controller_may_recover: false,
            pending: [0; SERVERS],
            cancelled: 0,
        };
        robot.take_new_goal();
        robot
    }

    #[inline]
    fn step(&mut self) {
        self.now += Duration::from_millis(10);
        if self.now.subsec_nanos() == 0 {
            self.meet_event();
        }
    }
}

impl Clock for Robot {
    #[inline]
    fn now(&self) -> Duration {
        self.now
    }
}

impl Robot {
    #[cold]
    fn meet_event(&mut self) {
        match self.random.below(40) {
            0 => self.take_new_goal(),
            1 | 2 => self.stuck = true,
            3 => self.requested_plugins[usize::from(self.random.below(5))] ^= 1,
            _ => {}
        }
    }

    fn take_new_goal(&mut self) {
        self.goal_is_new = true;
        self.distance = 500 + 10 * u16::from(self.random.below(200));
    }

    /// Packs hours of rare trouble into a short test.
    #[cfg(test)]
    pub(super) fn have_a_bad_day(&mut self, random: &mut Random) {
        self.now += Duration::from_millis(100);
        self.stuck |= random.one_in(20);
        self.distance = self.distance.min(850);
        self.pending = self.pending.map(|ticks| ticks.min(12));
        match random.below(100) {
            0 => self.take_new_goal(),
            1 => self.distance = 5,
            _ => {}
        }
    }

    #[inline]
    pub(super) fn select_plugin<const PLUGIN: usize>(&mut self) {
        self.selected_plugins[PLUGIN] = self.requested_plugins[PLUGIN];
    }

    #[inline]
    pub(super) fn truncate_path(&mut self) {
        self.path_length = self.distance;
    }

    #[inline]
    pub(super) fn goal_is_new(&self) -> bool {
        self.goal_is_new
    }

    #[inline]
    pub(super) fn goal_is_near(&self) -> bool {
        self.distance < 800
    }

    #[inline]
    pub(super) fn planner_may_recover(&self) -> bool {
        self.planner_may_recover
    }

    #[inline]
    pub(super) fn controller_may_recover(&self) -> bool {
        self.controller_may_recover
    }

    #[inline]
    fn cancel(&mut self, server: Server) {
        self.cancelled = self.cancelled.rotate_left(5) ^ (server as u32 + 1);
    }

    fn answer(&mut self, server: Server) -> Status {
        let failed = self.random.one_in(if self.stuck { 2 } else { 20 });
        match server {
            Server::ComputePath => {
                self.goal_is_new = false;
                self.planner_may_recover = failed && !self.random.one_in(8);
            }
            Server::ValidatePath | Server::FollowPath => {}
            _ => self.stuck &= failed || self.random.one_in(2),
        }
        crate::peers::success_if(!failed)
    }
}

#[derive(Clone, Copy)]
enum Server {
    ValidatePath,
    ComputePath,
    ClearGlobalCostmap,
    ClearLocalCostmap,
    Spin,
    Wait,
    BackUp,
    FollowPath,
}

const SERVERS: usize = Server::FollowPath as usize + 1;

/// Actions that send a request and wait for the answer, which may come in the same tick.
macro_rules! requests {
    ($($name:ident takes $least:literal plus up to $more:literal;)*) => {$(
        #[derive(Clone)]
        pub(super) struct $name;

        impl Action<Robot> for $name {
            #[inline]
            fn start(&mut self, robot: &mut Robot) -> Status {
                let more = u16::from(robot.random.below($more + 1));
                robot.pending[Server::$name as usize] = $least + more;
                self.tick(robot)
            }

            #[inline]
            fn tick(&mut self, robot: &mut Robot) -> Status {
                let pending = &mut robot.pending[Server::$name as usize];
                if *pending == 0 {
                    return robot.answer(Server::$name);
                }
                *pending -= 1;
                Status::Running
            }

            #[inline]
            fn halt(&mut self, robot: &mut Robot) {
                robot.cancel(Server::$name);
            }
        }
    )*};
}

requests! {
    ValidatePath takes 0 plus up to 2;
    ComputePath takes 2 plus up to 10;
    ClearGlobalCostmap takes 0 plus up to 3;
    ClearLocalCostmap takes 0 plus up to 1;
    Spin takes 150 plus up to 50;
    Wait takes 500 plus up to 1;
    BackUp takes 200 plus up to 20;
}

#[derive(Clone)]
pub(super) struct FollowPath;

impl Action<Robot> for FollowPath {
    #[inline]
    fn start(&mut self, robot: &mut Robot) -> Status {
        robot.controller_may_recover = false;
        self.tick(robot)
    }

    #[inline]
    fn tick(&mut self, robot: &mut Robot) -> Status {
        if robot.stuck {
            robot.controller_may_recover = !robot.random.one_in(16);
            return Status::Failure;
        }
        robot.distance -= 1;
        if robot.distance > 0 {
            return Status::Running;
        }
        robot.take_new_goal();
        Status::Success
    }

    #[inline]
    fn halt(&mut self, robot: &mut Robot) {
        robot.cancel(Server::FollowPath);
    }
}
