//! The clean-up that a node owes once its run is over: its hook, or the release of its values.
//!
//! A halt finds that by going up from a place. But a panic can strike where no node is at a place, as
//! in an effect, or halfway up. So a node whose clean-up needs the context has an *open bit*, set from
//! its start until the clean-up. Whatever is still open after a halt is *swept*, innermost first.
//!
//! Only a caught panic leaves anything to sweep, so where panics abort the runtime makes all of this
//! compile to nothing.

use std::ops::Range;

use super::assembler::Assembler;
use crate::lower::Step;
use crate::plan::code::{Condition, Instruction, Job};
use crate::plan::layout::Interval;
use crate::resolve::{NodeId, ROOT};

impl Assembler<'_> {
    pub(super) fn set_open(&mut self, node: NodeId, is_open: bool) {
        if let Some(bit) = self.layout.open_bits.of(node) {
            self.add(Instruction::SetOpen(bit, is_open));
        }
    }

    /// For a node that was halted, once nothing below it is stopping.
    pub(super) fn clean_up(&mut self, node: NodeId) {
        if self.machine.nodes[node].graph.on_stop.is_empty() {
            return;
        }
        self.sweep_if_any_is_open_below(node);
        self.clean_up_only(node);
    }

    pub(super) fn sweep_if_any_is_open_below(&mut self, node: NodeId) {
        let below = node.0 + 1..self.tree.extent(node).end;
        self.when_open(self.layout.open_bits.of_nodes(below), |assembler| {
            let sweep = assembler.call_of(Job::Sweep(node));
            assembler.add(sweep);
        });
    }

    /// What a halt ends with.
    pub(crate) fn sweep_all(&mut self) {
        if self.tree.values.len() > 0 {
            return self.sweep(ROOT);
        }
        self.when_open(self.layout.open_bits.all(), |assembler| {
            assembler.sweep(ROOT);
        });
    }

    pub(crate) fn sweep_below(&mut self, node: NodeId) {
        for &child in &self.tree.nodes[node].children {
            self.sweep(child);
        }
    }

    /// A node that is stopping is left to `ask_stopping`.
    fn sweep(&mut self, node: NodeId) {
        let cleans_up = |node: NodeId| {
            let flow = &self.machine.nodes[node];
            flow.reachable && !flow.graph.on_stop.is_empty()
        };
        if !cleans_up(node) {
            return self.sweep_below(node);
        }
        if self.tree.extent(node).skip(1).map(NodeId).any(cleans_up) {
            let sweep = self.call_of(Job::Sweep(node));
            self.add(sweep);
        }
        let done = self.label();
        if self.machine.nodes[node].can_be_stopping {
            self.leave_if(self.is_stopping(node), done);
        }
        match self.layout.open_bits.of(node) {
            Some(bit) => self.when_open(bit..bit + 1, |assembler| assembler.clean_up_only(node)),
            None => self.clean_up_only(node),
        }
        self.goto(done);
        self.begin(done);
    }

    fn when_open(&mut self, bits: Range<usize>, body: impl FnOnce(&mut Self)) {
        if !bits.is_empty() {
            self.when(Condition::Open(bits), body);
        }
    }

    /// A bit is cleared before a hook or a `halt`, so that one which panics is not repeated. It is
    /// cleared after the releases, since each takes its value out first and others may be left.
    fn clean_up_only(&mut self, node: NodeId) {
        let flow = &self.machine.nodes[node];
        for (_, step) in flow.steps() {
            if let Step::Control {
                call,
                gave_result: Some(flag),
                ..
            } = *step
            {
                self.set_open(node, false);
                let was_interrupted = Condition::Within(self.slot(flag), vec![Interval::only(0)]);
                self.when(was_interrupted, |assembler| {
                    assembler.add(Instruction::Halt(call));
                });
            }
        }
        for &op in &flow.graph.on_stop {
            self.op(node, op);
        }
        if !self.tree.nodes[node].values.is_empty() {
            self.set_open(node, false);
        }
    }
}
