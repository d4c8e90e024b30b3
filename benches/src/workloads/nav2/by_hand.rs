//! Nav2's tree as two small machines, a planner and a follower, with the recoveries above them.

use std::time::Duration;

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::prelude::*;

use super::robot::{
    BackUp, ClearGlobalCostmap, ClearLocalCostmap, ComputePath, FollowPath, Robot, Spin,
    ValidatePath, Wait,
};
use crate::deadline::Deadline;

#[derive(Clone, Default)]
pub(super) struct ByHand {
    phase: Phase,
    planner: Planner,
    follower: Follower,
    planner_retried: bool,
    follower_retried: bool,
    recoveries: u8,
    /// The one that is running, or else the next to try.
    recovery: Recovery,
    replan: Deadline,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Idle,
    Navigating,
    Recovering,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Planner {
    #[default]
    Resting,
    Validating,
    Computing,
    Clearing,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Follower {
    #[default]
    WithoutPath,
    Following,
    Clearing,
}

#[derive(Clone, Copy, Default)]
enum Recovery {
    #[default]
    ClearLocal,
    ClearGlobal,
    Spin,
    Wait,
    BackUp,
}

impl Behavior<Robot> for ByHand {
    #[inline(always)]
    fn tick(&mut self, robot: &mut Robot) -> Status {
        if self.phase != Phase::Navigating {
            return self.start_or_recover(robot);
        }
        select_plugins(robot);
        if self.planner != Planner::Resting || self.replan.has_passed(robot) {
            return self.plan_and_follow(robot);
        }
        self.follow(robot)
    }

    #[inline]
    fn halt(&mut self, robot: &mut Robot) {
        match std::mem::take(&mut self.phase) {
            Phase::Idle => {}
            Phase::Navigating => {
                self.halt_planner(robot);
                self.halt_follower(robot);
            }
            Phase::Recovering => self.halt_recovery(robot),
        }
    }

    fn reset(&mut self, robot: &mut Robot) {
        self.halt(robot);
        self.recovery = Recovery::default();
    }

    fn is_running(&self) -> bool {
        self.phase != Phase::Idle
    }
}

#[inline]
fn select_plugins(robot: &mut Robot) {
    robot.select_plugin::<0>();
    robot.select_plugin::<1>();
    robot.select_plugin::<2>();
    robot.select_plugin::<3>();
    robot.select_plugin::<4>();
}

#[inline]
fn old_path_may_do(robot: &mut Robot) -> bool {
    let may_do = !robot.goal_is_new() && robot.goal_is_near();
    if may_do {
        robot.truncate_path();
    }
    may_do
}

/// The whole run.
impl ByHand {
    #[inline(never)]
    fn start_or_recover(&mut self, robot: &mut Robot) -> Status {
        if self.phase == Phase::Idle {
            self.recoveries = 0;
            return self.navigate(robot);
        }
        if robot.goal_is_new() {
            self.halt_recovery(robot);
            return self.navigate(robot);
        }
        let status = match self.recovery {
            Recovery::ClearLocal => ClearLocalCostmap.tick(robot),
            Recovery::ClearGlobal => ClearGlobalCostmap.tick(robot),
            Recovery::Spin => Spin.tick(robot),
            Recovery::Wait => Wait.tick(robot),
            Recovery::BackUp => BackUp.tick(robot),
        };
        match status {
            Running => Running,
            _ => self.after_recovery(status, robot),
        }
    }

    #[inline(never)]
    fn navigate(&mut self, robot: &mut Robot) -> Status {
        self.phase = Phase::Navigating;
        select_plugins(robot);
        let planned = self.start_planning(robot);
        self.after_planner(planned, robot)
    }

    #[inline(never)]
    fn recover(&mut self, robot: &mut Robot) -> Status {
        if self.recoveries == 6 || !(robot.controller_may_recover() || robot.planner_may_recover())
        {
            return self.end(Failure);
        }
        self.recoveries += 1;
        if robot.goal_is_new() {
            return self.navigate(robot);
        }
        self.phase = Phase::Recovering;
        self.start_recovery(robot)
    }

    fn start_recovery(&mut self, robot: &mut Robot) -> Status {
        let status = match self.recovery {
            Recovery::ClearLocal => ClearLocalCostmap.start(robot),
            Recovery::ClearGlobal => ClearGlobalCostmap.start(robot),
            Recovery::Spin => Spin.start(robot),
            Recovery::Wait => Wait.start(robot),
            Recovery::BackUp => BackUp.start(robot),
        };
        match status {
            Running => Running,
            _ => self.after_recovery(status, robot),
        }
    }

    #[inline(never)]
    fn after_recovery(&mut self, status: Status, robot: &mut Robot) -> Status {
        self.recovery = match self.recovery {
            Recovery::ClearLocal if status == Success => {
                self.recovery = Recovery::ClearGlobal;
                return self.start_recovery(robot);
            }
            Recovery::ClearLocal | Recovery::ClearGlobal => Recovery::Spin,
            Recovery::Spin => Recovery::Wait,
            Recovery::Wait => Recovery::BackUp,
            Recovery::BackUp => {
                self.recovery = Recovery::default();
                return self.end(Failure);
            }
        };
        if status == Success {
            self.navigate(robot)
        } else {
            self.start_recovery(robot)
        }
    }

    #[inline]
    fn halt_recovery(&mut self, robot: &mut Robot) {
        match std::mem::take(&mut self.recovery) {
            Recovery::ClearLocal => ClearLocalCostmap.halt(robot),
            Recovery::ClearGlobal => ClearGlobalCostmap.halt(robot),
            Recovery::Spin => Spin.halt(robot),
            Recovery::Wait => Wait.halt(robot),
            Recovery::BackUp => BackUp.halt(robot),
        }
    }

    fn end(&mut self, status: Status) -> Status {
        self.phase = Phase::Idle;
        status
    }
}

/// The planner.
impl ByHand {
    #[inline(never)]
    fn plan_and_follow(&mut self, robot: &mut Robot) -> Status {
        let planned = match self.planner {
            Planner::Resting => self.start_planning(robot),
            Planner::Validating if old_path_may_do(robot) => {
                self.after_validating(ValidatePath.tick(robot), robot)
            }
            Planner::Validating => {
                ValidatePath.halt(robot);
                self.compute(robot)
            }
            Planner::Computing => self.after_computing(ComputePath.tick(robot), robot),
            Planner::Clearing => self.after_clearing_global(ClearGlobalCostmap.tick(robot), robot),
        };
        self.after_planner(planned, robot)
    }

    #[inline]
    fn after_planner(&mut self, planned: Status, robot: &mut Robot) -> Status {
        match planned {
            Running if self.follower == Follower::WithoutPath => Running,
            Running => self.follow(robot),
            Success => {
                self.planner = Planner::Resting;
                self.replan = Deadline::after(Duration::from_secs(1), robot);
                self.follow(robot)
            }
            Failure => {
                self.planner = Planner::Resting;
                self.halt_follower(robot);
                self.recover(robot)
            }
        }
    }

    fn start_planning(&mut self, robot: &mut Robot) -> Status {
        self.planner_retried = false;
        self.plan(robot)
    }

    fn plan(&mut self, robot: &mut Robot) -> Status {
        if old_path_may_do(robot) {
            self.planner = Planner::Validating;
            self.after_validating(ValidatePath.start(robot), robot)
        } else {
            self.compute(robot)
        }
    }

    #[inline]
    fn after_validating(&mut self, status: Status, robot: &mut Robot) -> Status {
        match status {
            Failure => self.compute(robot),
            _ => status,
        }
    }

    fn compute(&mut self, robot: &mut Robot) -> Status {
        self.planner = Planner::Computing;
        self.after_computing(ComputePath.start(robot), robot)
    }

    #[inline]
    fn after_computing(&mut self, status: Status, robot: &mut Robot) -> Status {
        if status != Failure || self.planner_retried || !robot.planner_may_recover() {
            return status;
        }
        self.planner_retried = true;
        self.planner = Planner::Clearing;
        self.after_clearing_global(ClearGlobalCostmap.start(robot), robot)
    }

    #[inline]
    fn after_clearing_global(&mut self, status: Status, robot: &mut Robot) -> Status {
        match status {
            Success => self.plan(robot),
            _ => status,
        }
    }

    #[inline]
    fn halt_planner(&mut self, robot: &mut Robot) {
        match std::mem::take(&mut self.planner) {
            Planner::Resting => {}
            Planner::Validating => ValidatePath.halt(robot),
            Planner::Computing => ComputePath.halt(robot),
            Planner::Clearing => ClearGlobalCostmap.halt(robot),
        }
    }
}

/// The follower.
impl ByHand {
    #[inline]
    fn follow(&mut self, robot: &mut Robot) -> Status {
        if self.follower != Follower::Following {
            return self.start_or_clear(robot);
        }
        match FollowPath.tick(robot) {
            Running => Running,
            status => self.after_following(status, robot),
        }
    }

    #[inline(never)]
    fn start_or_clear(&mut self, robot: &mut Robot) -> Status {
        if self.follower == Follower::Clearing {
            return self.after_clearing_local(ClearLocalCostmap.tick(robot), robot);
        }
        self.follower_retried = false;
        self.start_following(robot)
    }

    fn start_following(&mut self, robot: &mut Robot) -> Status {
        self.follower = Follower::Following;
        match FollowPath.start(robot) {
            Running => Running,
            status => self.after_following(status, robot),
        }
    }

    #[inline(never)]
    fn after_following(&mut self, status: Status, robot: &mut Robot) -> Status {
        if status == Success || self.follower_retried || !robot.controller_may_recover() {
            return self.after_follower(status, robot);
        }
        self.follower_retried = true;
        self.follower = Follower::Clearing;
        self.after_clearing_local(ClearLocalCostmap.start(robot), robot)
    }

    fn after_clearing_local(&mut self, status: Status, robot: &mut Robot) -> Status {
        match status {
            Running => Running,
            Success => self.start_following(robot),
            Failure => self.after_follower(Failure, robot),
        }
    }

    fn after_follower(&mut self, status: Status, robot: &mut Robot) -> Status {
        self.follower = Follower::WithoutPath;
        self.halt_planner(robot);
        match status {
            Success => self.end(Success),
            _ => self.recover(robot),
        }
    }

    #[inline]
    fn halt_follower(&mut self, robot: &mut Robot) {
        match std::mem::take(&mut self.follower) {
            Follower::WithoutPath => {}
            Follower::Following => FollowPath.halt(robot),
            Follower::Clearing => ClearLocalCostmap.halt(robot),
        }
    }
}
