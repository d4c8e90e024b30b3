//! What nodes with several children do.

use super::Reference;
use crate::outcome::Outcome::{self, Failure, Running, Skipped, Success};
use crate::plan::Cause;
use crate::resolve::{Amount, CallId, Kind, NodeId};
use crate::tests::world::{Event, Interpreter, Leaves, Order};

fn unless_all_skipped(skips: usize, children: &[NodeId], outcome: Outcome) -> Outcome {
    if skips == children.len() {
        Skipped
    } else {
        outcome
    }
}

impl<L: Leaves> Reference<'_, L> {
    pub(super) fn sequence(
        &mut self,
        node: NodeId,
        steps: &[NodeId],
        passes: Outcome,
        stepwise: bool,
    ) -> Outcome {
        while let Some(&child) = steps.get(self.runs[node].at) {
            let at_once = !self.is_under_way(child);
            let outcome = self.tick(child);
            if outcome != passes && outcome != Skipped {
                return outcome;
            }
            let run = &mut self.runs[node];
            run.at += 1;
            if outcome == Skipped {
                run.skips += 1;
            } else if stepwise && at_once && run.at < steps.len() {
                self.tick_again();
                return Running;
            }
        }
        unless_all_skipped(self.runs[node].skips, steps, passes)
    }

    pub(super) fn sequence_with_memory(&mut self, node: NodeId) -> Outcome {
        let children = self.children(node);
        self.runs[node].at = self.memories[node].at;
        let outcome = self.sequence(node, children, Success, false);
        self.memories[node].at = self.runs[node].at % children.len();
        outcome
    }

    pub(super) fn try_catch(&mut self, node: NodeId) -> Outcome {
        let (&catch, steps) = self.children(node).split_last().unwrap();
        if !self.is_under_way(catch) {
            match self.sequence(node, steps, Success, false) {
                Failure => {}
                other => return other,
            }
        }
        match self.tick(catch) {
            Running => Running,
            _ => Failure,
        }
    }

    pub(super) fn reactive(&mut self, node: NodeId, passes: Outcome) -> Outcome {
        let (children, mut skips) = (self.children(node), 0);
        for (index, &child) in children.iter().enumerate() {
            let outcome = self.tick_contender(child);
            if outcome == Skipped {
                skips += 1;
            } else if outcome != passes {
                let cause = self.cause_after(node, child, outcome);
                self.halt_all(&children[index + 1..], cause);
                return outcome;
            }
        }
        unless_all_skipped(skips, children, passes)
    }

    pub(super) fn parallel(
        &mut self,
        node: NodeId,
        success: Option<u32>,
        failure: Option<u32>,
    ) -> Outcome {
        let children = self.children(node);
        let needed = success.map_or(children.len(), |needed| needed as usize);
        let mut skips = 0;
        for &child in children {
            skips += usize::from(self.is_skipped_in_parallel(node, child));
            if self.waits_up_to.is_some() {
                return Running;
            }
            let run = &self.runs[node];
            let excused = if success.is_none() { skips } else { 0 };
            if run.finished.len() - run.failures + excused >= needed {
                return Success;
            }
            if run.failures == failure.unwrap_or(1) as usize
                || children.len() - run.failures < needed
            {
                return Failure;
            }
        }
        unless_all_skipped(skips, children, Running)
    }

    pub(super) fn parallel_all(&mut self, node: NodeId, failure: Option<u32>) -> Outcome {
        let children = self.children(node);
        let mut skips = 0;
        for &child in children {
            skips += usize::from(self.is_skipped_in_parallel(node, child));
            if self.waits_up_to.is_some() {
                return Running;
            }
        }
        let run = &self.runs[node];
        if run.finished.len() + skips < children.len() {
            Running
        } else if run.failures >= failure.unwrap_or(1) as usize {
            Failure
        } else {
            unless_all_skipped(skips, children, Success)
        }
    }

    /// Ticks a child unless it has finished, and counts its result.
    fn is_skipped_in_parallel(&mut self, node: NodeId, child: NodeId) -> bool {
        if self.runs[node].finished.contains(&child) {
            return false;
        }
        let outcome = self.tick(child);
        if let Success | Failure = outcome {
            self.runs[node].finished.push(child);
            self.runs[node].failures += usize::from(outcome == Failure);
        }
        outcome == Skipped
    }

    pub(super) fn pipeline(&mut self, node: NodeId, starts: bool) -> Outcome {
        let children = self.children(node);
        for &child in children {
            if starts && matches!(self.tree.nodes[child].kind, Kind::Rate(_)) {
                self.memories[child].wait = None;
            }
        }
        let mut skips = 0;
        for (index, &child) in children.iter().enumerate() {
            match self.tick(child) {
                Failure => return Failure,
                Skipped => skips += 1,
                Running if index >= self.runs[node].at => {
                    self.runs[node].at = index;
                    return Running;
                }
                Running if self.waits_up_to.is_some() => return Running,
                _ => {}
            }
        }
        unless_all_skipped(skips, children, Success)
    }

    /// As in Nav2, a failure counts for the run and a skip only for its tick.
    pub(super) fn round_robin(&mut self, node: NodeId, wraps: bool) -> Outcome {
        let children = self.children(node);
        let mut skips = 0;
        while self.runs[node].failures + skips < children.len() {
            let outcome = self.tick(children[self.memories[node].at]);
            match outcome {
                Running => return Running,
                Failure => self.runs[node].failures += 1,
                Skipped => skips += 1,
                _ => {}
            }
            let next = (self.memories[node].at + 1) % children.len();
            self.memories[node].at = next;
            if next == 0 && !wraps {
                break;
            }
            if outcome == Success {
                return Success;
            }
        }
        self.memories[node].at = 0;
        unless_all_skipped(skips, children, Failure)
    }

    pub(super) fn if_then_else(&mut self, node: NodeId) -> Outcome {
        let children = self.children(node);
        if self.runs[node].at == 0 {
            self.runs[node].at = match self.tick(children[0]) {
                Success => 1,
                Failure => 2,
                other => return other,
            };
        }
        children
            .get(self.runs[node].at)
            .map_or(Failure, |&branch| self.tick(branch))
    }

    pub(super) fn while_do_else(&mut self, node: NodeId) -> Outcome {
        let (&test, branches) = self.children(node).split_first().unwrap();
        match self.tick(test) {
            Success => self.tick_only(node, branches, 0),
            Failure => self.tick_only(node, branches, 1),
            other => other,
        }
    }

    pub(super) fn switch(
        &mut self,
        node: NodeId,
        selector: CallId,
        once: bool,
        starts: bool,
    ) -> Outcome {
        if once && starts {
            self.tick_again();
        }
        if starts || !once {
            self.runs[node].at = self.world.number(selector) as usize;
        }
        self.tick_only(node, self.children(node), self.runs[node].at)
    }

    /// Halts the other branches, and then ticks the chosen one, or fails if there is none.
    fn tick_only(&mut self, node: NodeId, branches: &[NodeId], chosen: usize) -> Outcome {
        let cause = match branches.get(chosen) {
            Some(_) => Cause::Choice(node),
            None => Cause::Ending(node, Failure),
        };
        for (index, &branch) in branches.iter().enumerate() {
            if index != chosen {
                self.halt(branch, cause);
            }
        }
        let is_under_way = branches
            .get(chosen)
            .is_some_and(|&branch| self.is_under_way(branch));
        if !is_under_way
            && chosen < branches.len()
            && branches.iter().any(|&branch| self.has_stopping(branch))
        {
            return Running;
        }
        branches
            .get(chosen)
            .map_or(Failure, |&branch| self.tick(branch))
    }

    pub(super) fn recovery(&mut self, node: NodeId, repairs: Amount<u32>, starts: bool) -> Outcome {
        let [task, repair] = self.children(node).try_into().unwrap();
        if starts {
            self.runs[node].left = Some(self.count(repairs));
        }
        loop {
            if !self.is_under_way(repair) {
                match (self.tick(task), &mut self.runs[node].left) {
                    (Failure, Some(left @ 1..)) => *left -= 1,
                    (outcome, _) => return outcome,
                }
            }
            match self.tick(repair) {
                Success => {}
                Running => return Running,
                _ => return Failure,
            }
        }
    }

    pub(super) fn control(&mut self, node: NodeId, control: CallId, starts: bool) -> Outcome {
        for (order, index) in self.world.leaves.orders(control) {
            let child = self.children(node)[index];
            self.world.events.push(Event::Running(
                child,
                self.is_under_way(child) || self.is_running(child),
            ));
            match order {
                Order::Halt => self.halt(child, Cause::Choice(node)),
                Order::Tick => {
                    let result = if self.waits_up_to.is_some() {
                        Running
                    } else {
                        self.tick(child)
                    };
                    self.world.events.push(Event::Result(child, result));
                }
            }
        }
        if starts {
            self.tick_again();
        }
        self.want(self.world.leaves.due(control));
        let outcome = self.world.work(control, starts);
        // A control cannot be made to return `Running`, so its result ends the wait.
        self.waits_up_to.take_if(|_| outcome != Running);
        outcome
    }
}
