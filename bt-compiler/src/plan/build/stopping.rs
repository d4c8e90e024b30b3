//! The code for stops that take time.
//!
//! Each slow stop has one bit, which is set from its halt until it says that it has stopped. That
//! is all the state there is. Its place is given up as after any halt, and a node is stopping if it
//! is at no place while a bit below it is set. The bits are in source order, so that is one test.

use super::assembler::Assembler;
use crate::plan::code::{Condition, Exit, Instruction, Job, Label, Slot};
use crate::plan::layout::stopping_bit;
use crate::request::Request;
use crate::resolve::{CallId, NodeId, Purpose, ROOT};

impl Assembler<'_> {
    /// Whether an action at or below a node is stopping.
    pub(super) fn is_stopping(&self, node: NodeId) -> Condition {
        Condition::Stopping(self.machine.nodes[node].slow_stops.clone())
    }

    fn set_stopping(&mut self, leaf: NodeId, is_stopping: bool) {
        let bit = stopping_bit(self.machine.nodes[leaf].slow_stops.start);
        self.add(Instruction::Set(Slot::Field(bit), is_stopping.into()));
    }

    /// The bit is set first, so that after a panic the action is asked, and is not halted again.
    pub(super) fn begin_to_stop(&mut self, leaf: NodeId, call: CallId) {
        self.set_stopping(leaf, true);
        self.add(Instruction::Halt(call));
        self.when(Condition::HasStopped(call), |assembler| {
            assembler.set_stopping(leaf, false);
        });
    }

    /// What a tick and a halt begin with.
    pub(crate) fn ask_if_any_is_stopping(&mut self) {
        if self.machine.nodes[ROOT].can_be_stopping {
            let ask = self.call_of(Job::AskStopping);
            self.when(self.is_stopping(ROOT), |assembler| {
                assembler.add(Instruction::TickAgain);
                assembler.add(ask);
            });
        }
    }

    /// Asks each action at or below a node that is stopping, and finishes the halts that are over.
    pub(crate) fn ask_stopping(&mut self, node: NodeId) {
        let flow = &self.machine.nodes[node];
        if !(flow.reachable && flow.can_be_stopping) {
            return;
        }
        self.when(self.is_stopping(node), |assembler| {
            match flow.graph.work.filter(|_| !flow.forks) {
                Some(call) => assembler.ask_leaf(node, call),
                None => assembler.ask_children(node),
            }
        });
    }

    fn ask_leaf(&mut self, leaf: NodeId, call: CallId) {
        self.ask_for_a_result_in_pause(leaf, call);
        // A tree asks its own actions when it is halted again.
        if matches!(self.tree.calls[call].purpose, Purpose::Subtree) {
            self.add(Instruction::Halt(call));
        }
        self.when(Condition::HasStopped(call), |assembler| {
            assembler.set_stopping(leaf, false);
            assembler.clean_up(leaf);
            assembler.report_halt_of_only(leaf);
        });
    }

    /// Only a pause leaves a leaf that is stopping at a place.
    fn ask_for_a_result_in_pause(&mut self, leaf: NodeId, call: CallId) {
        let (Some(counter), Some(places), Some(parent)) = (
            self.machine.nodes[leaf].graph.result_in_pause,
            self.layout.places(leaf),
            self.tree.nodes[leaf].parent,
        ) else {
            return;
        };
        let (slot, may_be_paused, is_paused) = (self.slot(counter), self.label(), self.label());
        let targets @ [success, failure, done] = [self.label(), self.label(), self.label()];
        self.if_in_a_run(parent, ROOT, may_be_paused, done);
        self.begin(may_be_paused);
        self.exit(Exit::If(self.rests_within(places), is_paused, done));
        self.begin(is_paused);
        self.exit(Exit::Call {
            call,
            request: Request::ResultInPause,
            targets,
        });
        for (label, value) in [(success, 1), (failure, 2)] {
            self.begin(label);
            self.add(Instruction::Set(slot, value));
            self.goto(done);
        }
        self.begin(done);
    }

    /// Goes to `success` or `failure`, in place of the `start` that follows, if the leaf has come to
    /// that result in a pause.
    pub(super) fn give_a_result_from_a_pause(
        &mut self,
        leaf: NodeId,
        success: Label,
        failure: Label,
    ) {
        if let Some(counter) = self.machine.nodes[leaf].graph.result_in_pause {
            for (label, value) in [(success, 1), (failure, 2)] {
                let has_it = self.equals(counter, value);
                self.leave_if(has_it, label);
            }
        }
    }

    fn ask_children(&mut self, node: NodeId) {
        for &child in &self.tree.nodes[node].children {
            self.ask_stopping(child);
        }
        let (all_stopped, was_halted, done) = (self.label(), self.label(), self.label());
        self.exit(Exit::If(self.is_stopping(node), done, all_stopped));
        self.begin(all_stopped);
        self.if_in_a_run(node, ROOT, done, was_halted);

        self.begin(was_halted);
        self.clean_up(node);
        self.report_halt_of_only(node);
        self.goto(done);
        self.begin(done);
    }

    fn report_halt_of_only(&mut self, node: NodeId) {
        self.add(Instruction::ReportHalt {
            node,
            from: node.0,
            from_argument: false,
        });
    }
}
