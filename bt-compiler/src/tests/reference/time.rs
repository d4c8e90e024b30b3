//! Waits, and the nodes that are about time.

use std::time::Duration;

use super::Reference;
use crate::outcome::Outcome::{self, Failure, Running, Skipped, Success};
use crate::plan::Cause;
use crate::resolve::{Amount, CallId, Kind, NodeId};
use crate::tests::world::{Due, Leaves};

/// In nanoseconds. A pause during which the clock goes back can move `began` below zero.
#[derive(Clone, Copy)]
pub(super) struct Wait {
    began: i128,
    length: i128,
}

fn nanos(duration: Duration) -> i128 {
    duration.as_nanos().try_into().unwrap()
}

impl<L: Leaves> Reference<'_, L> {
    fn now(&self) -> i128 {
        nanos(self.world.now)
    }

    pub(super) fn wait(&mut self, length: Amount<Duration>) -> Wait {
        self.tick_again();
        Wait {
            length: nanos(self.world.duration(length)),
            began: self.now(),
        }
    }

    /// The wait from now until the next multiple of `period` after the end of the `last` one.
    pub(super) fn next_beat(&mut self, last: Option<Wait>, period: Amount<Duration>) -> Wait {
        let mut wait = self.wait(period);
        if let Some(last) = last.filter(|last| wait.length > 0 && last.length > 0) {
            let late = (self.now() - last.began - last.length).max(0);
            wait.began -= late % wait.length;
        }
        wait
    }

    pub(super) fn lasts(&mut self, wait: Option<Wait>) -> bool {
        let left = wait
            .filter(|wait| wait.length > 0)
            .map(|wait| wait.began + wait.length - self.now());
        let left = left.filter(|left| *left > 0);
        if let Some(left) = left {
            self.want(Due::After(Duration::from_nanos(left.try_into().unwrap())));
        }
        left.is_some()
    }

    /// For a wait that begins with the run.
    pub(super) fn still_waits(
        &mut self,
        node: NodeId,
        length: Amount<Duration>,
        starts: bool,
    ) -> bool {
        if starts {
            self.runs[node].wait = Some(self.wait(length));
        }
        self.lasts(self.runs[node].wait)
    }

    pub(super) fn timeout(
        &mut self,
        node: NodeId,
        limit: Amount<Duration>,
        starts: bool,
    ) -> Outcome {
        let begins = starts || self.runs[node].has_waited;
        if !self.still_waits(node, limit, begins) && !begins {
            return Failure;
        }
        let outcome = self.tick(self.child(node));
        self.runs[node].has_waited = self.waits_up_to.is_some();
        outcome
    }

    pub(super) fn cooldown(
        &mut self,
        node: NodeId,
        length: Amount<Duration>,
        after_halt: bool,
        starts: bool,
    ) -> Outcome {
        let results: &[_] = if after_halt && !starts {
            &[Success, Failure, Skipped]
        } else {
            &[Success, Failure]
        };
        self.rest_after(node, results, length).unwrap_or(Failure)
    }

    pub(super) fn rate(&mut self, node: NodeId, period: Amount<Duration>) -> Outcome {
        let parent = self.tree.nodes[node].parent;
        if parent.is_some_and(|parent| matches!(self.tree.nodes[parent].kind, Kind::Pipeline)) {
            self.rest_after(node, &[Success], period).unwrap_or(Running)
        } else {
            self.tick(self.child(node))
        }
    }

    /// Ticks the child, unless it gave one of these results less than `length` ago.
    fn rest_after(
        &mut self,
        node: NodeId,
        results: &[Outcome],
        length: Amount<Duration>,
    ) -> Option<Outcome> {
        if !self.is_under_way(self.child(node)) && self.lasts(self.memories[node].wait) {
            return None;
        }
        let outcome = self.tick(self.child(node));
        if results.contains(&outcome) {
            self.memories[node].wait = Some(self.wait(length));
        }
        Some(outcome)
    }

    pub(super) fn pause_while(&mut self, node: NodeId, condition: CallId) -> Outcome {
        let (child, now) = (self.child(node), self.now());
        match (self.world.holds(condition), self.runs[node].paused_at) {
            (true, Some(_)) => return Running,
            (true, None) => {
                self.tick_again();
                self.runs[node].paused_at = Some(now);
                self.suspend(child, Cause::Pause(node));
                return Running;
            }
            (false, Some(_)) if self.has_stopping(node) => return Running,
            (false, Some(then)) => {
                self.tick_again();
                self.runs[node].paused_at = None;
                self.put_back_timers(child, now - then);
            }
            (false, None) => {}
        }
        self.tick(child)
    }

    /// Halts the leaves and controls that run below a pause.
    fn suspend(&mut self, node: NodeId, cause: Cause) {
        if !self.running[node] {
            return;
        }
        if matches!(self.tree.nodes[node].kind, Kind::Work(_) | Kind::Control(_)) {
            self.halt_alone(node, cause);
            self.put_off[node] = true;
        }
        for &child in self.children(node) {
            self.suspend(child, cause);
        }
    }

    fn put_back_timers(&mut self, top: NodeId, paused_for: i128) {
        for node in self.tree.extent(top).map(NodeId) {
            let is_rate = matches!(self.tree.nodes[node].kind, Kind::Rate(_));
            let (run, memory) = (&mut self.runs[node], &mut self.memories[node]);
            let waits = run
                .wait
                .iter_mut()
                .chain(memory.wait.iter_mut().filter(|_| is_rate));
            for moment in waits.map(|wait| &mut wait.began).chain(&mut run.paused_at) {
                *moment += paused_for;
            }
        }
    }
}
