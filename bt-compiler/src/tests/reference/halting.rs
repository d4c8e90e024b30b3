//! Halting, stopping, and making way.

use super::{Debt, Reference};
use crate::outcome::Outcome;
use crate::plan::Cause;
use crate::resolve::{CallId, HaltOrder, Kind, NodeId, Purpose, Trigger};
use crate::tests::world::{Event, Leaves, Request};

impl<L: Leaves> Reference<'_, L> {
    pub(super) fn halt(&mut self, node: NodeId, cause: Cause) {
        // The language says only that a rival stops before the hook is called. The compiler stops
        // it before anything under the hook, which an observer can tell.
        let mut halting = self.tree.extent(node).map(NodeId);
        if let Some(parent) = self.tree.nodes[node].parent
            && halting.any(|below| self.running[below] && self.halt_hook(below).is_some())
        {
            self.make_way_for(parent);
        }
        self.halt_alone(node, cause);
    }

    pub(super) fn halt_all(&mut self, nodes: &[NodeId], cause: Cause) {
        for &node in nodes {
            self.halt(node, cause);
        }
    }

    /// Halts a node, and no rival of it.
    pub(super) fn halt_alone(&mut self, node: NodeId, cause: Cause) {
        self.put_off[node] = false;
        if !self.running[node] {
            return;
        }
        self.tick_again();
        for &child in self.children(node) {
            self.halt_alone(child, cause);
        }
        self.world.causes.push((node, cause));
        self.running[node] = false;
        let mut is_stopping = self.has_stopping(node);
        match self.tree.nodes[node].kind {
            Kind::Work(call) => {
                self.world.call(call, Request::Halt);
                is_stopping = self.tree.calls[call].stops_slowly && !self.world.has_stopped(call);
            }
            Kind::RoundRobin { .. } => self.memories[node].at = 0,
            Kind::Cooldown {
                length,
                after_halt: true,
            } => self.memories[node].wait = Some(self.wait(length)),
            _ => {}
        }
        let debt = if self.runs[node].kept.is_some() {
            Debt::Nothing
        } else {
            Debt::Hook
        };
        if is_stopping {
            self.stopping[node] = Some(debt);
            self.world.events.push(Event::Stopping(node));
        } else {
            self.stop(node, debt);
        }
    }

    fn stop(&mut self, node: NodeId, debt: Debt) {
        self.stopping[node] = None;
        if let (Kind::Control(control), Debt::Hook) = (self.tree.nodes[node].kind, debt) {
            self.world.call(control, Request::Halt);
        }
        if let Some(effect) = self.halt_hook(node) {
            self.world.call(effect, Request::Run);
        }
        self.drop_values(node);
        self.world.events.push(Event::Halted(node));
    }

    pub(super) fn drop_values(&mut self, node: NodeId) {
        for &value in self.tree.nodes[node].values.iter().rev() {
            self.world.release(self.tree.values[value].call.unwrap());
        }
    }

    /// What each command begins with.
    pub(super) fn ask_stopping(&mut self, node: NodeId) {
        for &child in self.children(node) {
            self.ask_stopping(child);
        }
        let Some(debt) = self.stopping[node] else {
            return;
        };
        self.tick_again();
        let has_stopped = match self.tree.nodes[node].kind {
            Kind::Work(call) => {
                if matches!(self.tree.calls[call].purpose, Purpose::Subtree) {
                    self.world.call(call, Request::Halt);
                }
                self.world.has_stopped(call)
            }
            _ => !self
                .children(node)
                .iter()
                .any(|&child| self.has_stopping(child)),
        };
        if has_stopped {
            self.stop(node, debt);
        }
    }

    /// Whether a node is stopping, or anything below it.
    pub(super) fn has_stopping(&self, node: NodeId) -> bool {
        self.tree
            .extent(node)
            .any(|below| self.stopping[NodeId(below)].is_some())
    }

    fn halt_hook(&self, node: NodeId) -> Option<CallId> {
        match self.tree.nodes[node].kind {
            Kind::Hook {
                effect,
                on: Trigger::Halt | Trigger::Any,
            } => Some(effect),
            _ => None,
        }
    }

    /// Halts the other children of each node that halts first, above a node that is about to
    /// act. Returns the node's own branch of the outermost of them that has another still stopping.
    pub(super) fn make_way_for(&mut self, node: NodeId) -> Option<NodeId> {
        let (tree, mut branch, mut blocked) = (self.tree, node, None);
        for ancestor in tree.ancestors(node) {
            if let Kind::Reactive { order, .. } | Kind::Utility { order, .. } =
                tree.nodes[ancestor].kind
                && order != HaltOrder::After
            {
                for &other in self
                    .children(ancestor)
                    .iter()
                    .filter(|&&child| child != branch)
                {
                    self.halt(other, Cause::Rival(branch));
                    if self.has_stopping(other) {
                        blocked = Some(branch);
                    }
                }
            }
            branch = ancestor;
        }
        blocked
    }

    /// Makes way for a call, and says whether that has to be put off.
    pub(super) fn must_wait(&mut self, node: NodeId) -> bool {
        self.waits_up_to = self.make_way_for(node);
        self.waits_up_to.is_some()
    }

    /// Why a node that pre-empts halts its other children, once `child` has given `outcome`.
    pub(super) fn cause_after(&self, node: NodeId, child: NodeId, outcome: Outcome) -> Cause {
        match outcome {
            Outcome::Running if self.stopping[child].is_some() => Cause::Choice(node),
            Outcome::Running => Cause::Rival(child),
            result => Cause::Ending(node, result),
        }
    }

    /// Ticks the child of a node that pre-empts, which is as far as a wait below it may reach.
    pub(super) fn tick_contender(&mut self, child: NodeId) -> Outcome {
        let outcome = self.tick(child);
        self.waits_up_to.take_if(|branch| *branch == child);
        outcome
    }
}
