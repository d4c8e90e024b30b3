//! The halt contract, judged by the calls alone.

use std::collections::BTreeSet;

use bt_runtime::Status;

use crate::specimen::{Specimen, specimens};
use crate::trace::{Command, Ending, Script, Step, Trace, require};
use crate::world::{Call, Steer};

/// Follows which actions and controls are inside a run.
struct Runs {
    specimen: &'static Specimen,
    open: BTreeSet<u32>,
    panicked: bool,
}

impl Runs {
    fn check(trace: Trace) {
        let mut runs = Self {
            specimen: trace.specimen,
            open: BTreeSet::new(),
            panicked: false,
        };
        trace.check(|step| runs.step(step));
    }

    fn step(&mut self, step: &Step) -> Result<(), String> {
        let after_panic = std::mem::replace(&mut self.panicked, step.ending == Ending::Panicked);
        if step.command != Command::Tick {
            self.only_halts_in_order(step, after_panic)?;
        }
        for (node, call) in step.calls() {
            self.call(node, call)?;
        }
        if after_panic {
            // A control's `halt` is a hook, which a panic may cost.
            let specimen = self.specimen;
            self.open
                .retain(|&node| specimen.row(node).kind() == "action");
        }
        match step.ending {
            Ending::Panicked => {}
            Ending::Ticked(Status::Running) => {
                require!(step.is_running, "a running tree says that it is idle");
            }
            Ending::Ticked(_) | Ending::Stopped => {
                require!(self.open.is_empty(), "{:?} still run", self.open);
                require!(!step.is_running, "an idle tree says that it is running");
                let listed = [&step.running_nodes[..], &step.walked_running].concat();
                require!(
                    listed.is_empty(),
                    "an idle tree lists {listed:?} as running"
                );
            }
        }
        Ok(())
    }

    fn call(&mut self, node: u32, call: Call) -> Result<(), String> {
        let was_open = self.open.contains(&node);
        match call {
            Call::Start(_) | Call::Steer(Steer::Start) => {
                require!(!was_open, "{node} starts inside its own run");
                self.open.insert(node);
            }
            Call::Tick(_) | Call::Halt | Call::Steer(_) => {
                require!(was_open, "{node} is idle at {call:?}");
            }
            Call::Check(_) | Call::Run(_) | Call::Ask => {}
        }
        if let Call::Start(Status::Success | Status::Failure)
        | Call::Tick(Status::Success | Status::Failure)
        | Call::Halt
        | Call::Steer(Steer::Halt | Steer::Return(Status::Success | Status::Failure)) = call
        {
            self.open.remove(&node);
        }
        if let Call::Run(_) | Call::Steer(Steer::Start | Steer::Halt) = call {
            let below = self.open.iter().find(|&&n| self.specimen.is_below(n, node));
            require!(below.is_none(), "{below:?} runs below {node} at {call:?}");
        }
        Ok(())
    }

    fn only_halts_in_order(&self, step: &Step, after_panic: bool) -> Result<(), String> {
        let tree = self.specimen;
        let mut earlier = Vec::new();
        for (node, call) in step.calls() {
            let is_hook = matches!(tree.row(node).kind(), "on_halted" | "finally");
            let is_halt = matches!(call, Call::Halt | Call::Steer(Steer::Halt));
            require!(is_hook || is_halt, "halting calls {node}.{call:?}");
            for &previous in &earlier {
                // A halt that a panic broke off is finished first, and a hook that it left comes last.
                let is_left = after_panic || tree.position(previous) < tree.position(node);
                require!(
                    previous != node && is_left && !tree.is_below(node, previous)
                        || tree.is_below(previous, node),
                    "{previous} is halted before {node}"
                );
            }
            earlier.push(node);
        }
        Ok(())
    }
}

#[test]
fn each_run_ends_in_one_result_or_one_halt() {
    for specimen in specimens() {
        for script in Script::first(30) {
            Runs::check(script.play(specimen));
        }
    }
}

#[test]
fn after_a_panic_in_any_call_halt_stops_each_running_action_once() {
    for specimen in specimens() {
        for mut script in Script::first(4) {
            script.steps = 16;
            script.observed = script.number % 2 == 1;
            let steps = script.play(specimen).steps;
            for call in 0..steps.iter().flat_map(Step::calls).count() {
                script.panic_at = Some(call);
                let trace = script.play(specimen);
                assert!(
                    trace
                        .steps
                        .iter()
                        .any(|step| step.ending == Ending::Panicked)
                );
                Runs::check(trace);
            }
        }
    }
}

#[test]
fn a_tick_calls_a_leaf_once_and_once_more_for_each_loop_above_it() {
    for specimen in specimens() {
        let limit = |node| {
            let mut limit = Some(1);
            for ancestor in specimen.ancestors(node) {
                match ancestor.kind() {
                    "repeat" | "retry" => limit = limit.map(|limit| limit + 1),
                    "recovery" => limit = None,
                    _ if ancestor.2.contains("Erratic") => limit = None,
                    _ => {}
                }
            }
            limit
        };
        let leaves = specimen.rows.iter().filter(|row| row.is_user_leaf());
        let limits: Vec<_> = leaves
            .filter_map(|row| Some((row.0, limit(row.0)?)))
            .collect();
        for script in Script::first(10) {
            script.play(specimen).check(|step| {
                for &(leaf, limit) in &limits {
                    let ticks = step
                        .calls()
                        .filter(|&(node, call)| node == leaf && call != Call::Halt);
                    let ticks = ticks.count();
                    require!(ticks <= limit, "{leaf} is ticked {ticks} times");
                }
                Ok(())
            });
        }
    }
}
