//! The steps whose plain translation would make a steady tick do needless work for every child.

use super::assembler::{Assembler, Scratch};
use super::frame::Frame;
use crate::lower::{Chooser, CounterId, CounterName, Keys, Op, Overlap, Step, number};
use crate::plan::Goal;
use crate::plan::code::{Condition, Exit, Instruction, Label, Lead, Slot};
use crate::plan::layout::{Interval, is_told_by_a_place};
use crate::resolve::{Amount, NodeId};

impl Assembler<'_> {
    /// Notes that a run is in its first tick. Children that run together are started only in that tick.
    pub(super) fn note_first_tick(&mut self, node: NodeId) {
        let flow = &self.machine.nodes[node];
        if flow.graph.overlap != Overlap::Parallel {
            return;
        }
        let is_first_tick = self.local_of(node, Scratch::IsFirstTick);
        self.add(Instruction::Set(is_first_tick, 1));
        // The children are idle already. Writing that down lets later passes drop the tests for it.
        if flow.forks && self.goal == Goal::Speed {
            for &child in &self.tree.nodes[node].children {
                if let Some(places) = self.layout.places(child) {
                    self.add(Instruction::Set(self.place_slot(places.region), 0));
                }
            }
        }
    }

    /// Whether a child that runs beside others has finished. Its place nearly always tells, and has
    /// to be read anyway, so the flag is read only for a child that may rest at no place.
    pub(super) fn if_finished(&mut self, flag: CounterId, position: usize, yes: Label, no: Label) {
        let node = self.machine.counters[flag].node;
        let child = self.tree.nodes[node].children[position];
        let flow = &self.machine.nodes[child];
        if let Some(places) = self.layout.places(child).filter(|_| flow.reachable) {
            self.leave_if(self.rests_within(places), no);
        }
        let is_set = |slot| Condition::Within(slot, vec![Interval::at_least(1)]);
        if is_told_by_a_place(flag, self.tree, self.machine) {
            let is_first_tick = self.local_of(node, Scratch::IsFirstTick);
            self.exit(Exit::If(is_set(is_first_tick), no, yes));
        } else {
            let flag = self.slot(flag);
            self.exit(Exit::If(is_set(flag), yes, no));
        }
    }

    /// The test of whether a counter has a value. A key is 0 if its child takes no part.
    pub(super) fn equals(&mut self, counter: CounterId, value: u32) -> Condition {
        match self.machine.counters[counter].name {
            CounterName::Key(_) => Condition::TakesNoPart(self.slot(counter)),
            _ => Condition::Within(self.slot(counter), vec![Interval::only(value)]),
        }
    }

    pub(super) fn key_slots(&mut self, keys: Keys) -> Vec<Slot> {
        let positions = 0..keys.count;
        positions.map(|at| self.slot(keys.of(at))).collect()
    }

    /// The slot of a key, if its node chooses again after a child has ended. Only the keys of its
    /// ancestors are in use at the same time.
    pub(super) fn lasting_key(&self, counter: CounterId) -> Option<Slot> {
        let contends = |node: &NodeId| self.machine.nodes[*node].graph.overlap.contends();
        let counter = &self.machine.counters[counter];
        let CounterName::Key(position) = counter.name else {
            return None;
        };
        let above = self.tree.ancestors(counter.node).filter(contends);
        let in_use: usize = above.map(|node| self.tree.nodes[node].children.len()).sum();
        contends(&counter.node).then_some(Slot::Key(in_use + position))
    }

    /// What a node adds to the score of its running child, if it ever does.
    fn inertia(&self, node: NodeId) -> Option<Amount<f32>> {
        (self.machine.nodes[node].steps()).find_map(|(_, step)| match *step {
            Step::Do {
                op: Op::Favour(_, inertia),
                ..
            } => Some(inertia),
            _ => None,
        })
    }

    /// The local that says which child wins ties, if a node ever favours one. It counts from 1.
    pub(crate) fn favourite(&mut self, node: NodeId) -> Option<Slot> {
        (self.inertia(node)).map(|_| self.local_of(node, Scratch::Favourite))
    }

    pub(crate) fn favour(&mut self, node: NodeId, key: CounterId, inertia: Amount<f32>) {
        let CounterName::Key(position) = self.machine.counters[key].name else {
            unreachable!("only a key is favoured");
        };
        let (key, favourite) = (self.slot(key), self.local_of(node, Scratch::Favourite));
        self.add(Instruction::Favour(key, inertia));
        self.add(Instruction::Set(favourite, number(position + 1)));
    }

    /// The running child nearly always stays the best, which is quicker to confirm than it is to
    /// find the best. If it does, this goes where the choice would have. Otherwise it carries on.
    pub(super) fn confirm_lead(&mut self, frame: &Frame) {
        let (node, flow) = (frame.node, &self.machine.nodes[frame.node]);
        let choice = flow.steps().find_map(|(_, step)| match step {
            Step::Choose {
                by: Chooser::Highest(keys),
                targets,
            } => Some((*keys, targets)),
            _ => None,
        });
        let (Some((keys, targets)), Some(inertia)) = (choice, self.inertia(node)) else {
            return;
        };
        let children = self.tree.nodes[node].children.iter().enumerate();
        let children: Vec<_> = children
            .filter(|(_, child)| self.machine.nodes[**child].rests)
            .filter_map(|(position, &child)| Some((self.layout.places(child)?.interval, position)))
            .collect();
        if children.is_empty() {
            return;
        }

        let arms = (children.iter()).map(|&(places, at)| (places, frame.label(targets[at])));
        let (arms, stays, otherwise) = (arms.collect(), self.label(), self.label());
        let lead = Lead {
            first_key: self.slot(keys.of(0)),
            count: keys.count,
            inertia,
            place: self.place_slot(self.places(node).region),
            children,
        };
        self.exit(Exit::If(Condition::Leads(lead), stays, otherwise));
        self.begin(stays);
        self.dispatch_on_place(node, arms, None);
        self.begin(otherwise);
    }
}
