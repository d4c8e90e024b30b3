//! The rule for each kind. This is the last `match` on a kind in the compiler.

use super::builder::Builder;
use super::graph::Next::{self, End};
use super::graph::Test;
use crate::outcome::Outcome::{Failure, Running, Skipped, Success};
use crate::resolve::Kind;

impl Builder<'_> {
    /// Writes the node's steps, and returns the one that a tick of the idle node comes to.
    pub(super) fn rule(&mut self) -> Next {
        let first = match self.tree.nodes[self.node].kind {
            // Kinds that may have something to do before their run begins.
            Kind::Effect(effect) => return self.effect(effect),
            Kind::Work(work) => return self.work(work),
            Kind::Control(control) => return self.control(control),

            Kind::Invalid => self.invalid(),
            Kind::Cond(condition) => {
                self.branch(Test::Holds(condition), End(Success), End(Failure))
            }
            Kind::Constant(Running) => self.forever(),
            Kind::Constant(outcome) => End(outcome),
            Kind::Sleep(length) => self.sleep(length, End(Success)),
            Kind::WaitUntil(condition) => self.wait_until(condition, true, End(Success)),

            Kind::Sequence { passes, stepwise } => self.sequence(passes, stepwise),
            Kind::Reactive { passes, order } => self.reactive(passes, order),
            Kind::SequenceWithMemory => self.sequence_with_memory(),
            Kind::RoundRobin { wraps: true } => self.round_robin(),
            Kind::RoundRobin { wraps: false } => self.round_robin_without_wrap(),
            Kind::IfThenElse => self.if_then_else(),
            Kind::WhileDoElse => self.while_do_else(),
            Kind::Switch { selector, once } => self.switch(selector, once),
            Kind::TryCatch => self.try_catch(),
            Kind::Recovery(repairs) => self.recovery(repairs),
            Kind::Utility { inertia, order } => self.utility(inertia, order),
            Kind::Choice { passes, draw } => self.choice(passes, draw),

            Kind::Parallel { success, failure } => self.parallel(success, failure),
            Kind::ParallelAll { failure } => self.parallel_all(failure),
            Kind::Pipeline => self.pipeline(),

            Kind::Inline(holder) => self.inline(holder),
            Kind::Inverter => self.only_child(&[(Success, End(Failure)), (Failure, End(Success))]),
            Kind::Force(outcome) => self.only_child(&[(outcome.inverted(), End(outcome))]),
            Kind::IfSkipped(outcome) => self.only_child(&[(Skipped, End(outcome))]),
            Kind::Gate {
                condition,
                when,
                result,
                every_tick,
            } => self.gate(condition, when, result, every_tick),
            Kind::Repeat {
                passes,
                rounds,
                pace,
            } => self.repeat(passes, rounds, pace),
            Kind::RepeatWhile(effect) => self.repeat_while(effect),
            Kind::ForEach(items) => self.for_each(items),
            Kind::RunOnce { remember } => self.run_once(remember),
            Kind::Hook { effect, on } => self.hook(effect, on),
            Kind::PauseWhile(condition) => self.pause_while(condition),

            Kind::Timeout(limit) => self.timeout(limit),
            Kind::Delay(length) => {
                let child = self.only_child(&[]);
                self.sleep(length, child)
            }
            Kind::Cooldown { length, after_halt } => self.cooldown(length, after_halt),
            Kind::Rate(period) => self.rate(period),
        };
        self.begin(first)
    }
}
