//! Taking a place, keeping it and giving it up.
//!
//! Whenever the user's code is called it may panic, so at each call the state names exactly the
//! actions that are running. A place is therefore taken before `start` and given up straight after
//! a result. Where nothing in between can panic, the optimizer removes the stores.

use super::assembler::Assembler;
use crate::lower::Place;
use crate::plan::code::{Cause, Condition, Exit, Instruction, Label, Slot};
use crate::plan::layout::{Interval, Places, RegionId, forks_around};
use crate::resolve::NodeId;

/// Which tick of a run some code belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tick {
    First,
    Later,
    Any,
}

impl Assembler<'_> {
    pub(crate) fn places(&self, node: NodeId) -> Places {
        (self.layout.places(node)).expect("a node that can run has places")
    }

    pub(super) fn place_slot(&self, region: RegionId) -> Slot {
        Slot::Field(self.layout.regions[region].field)
    }

    /// An interval that reaches the end of its region needs one comparison rather than two.
    pub(super) fn open_ended(&self, Places { region, interval }: Places) -> Interval {
        if interval.last == self.layout.last_place(region) {
            Interval::at_least(interval.first)
        } else {
            interval
        }
    }

    pub(super) fn rests_within(&self, places: Places) -> Condition {
        Condition::Within(
            self.place_slot(places.region),
            vec![self.open_ended(places)],
        )
    }

    /// Jumps by whether a node is in a run, given that its ancestors before `top` are.
    pub(super) fn if_in_a_run(&mut self, node: NodeId, top: NodeId, yes: Label, no: Label) {
        let forks = forks_around(node, self.tree, self.machine).take_while(|&fork| fork >= top);
        for witness in forks.chain([node]).collect::<Vec<_>>() {
            let Some(places) = self.layout.places_in_a_run(witness) else {
                return self.goto(no);
            };
            let (agrees, otherwise) = (self.label(), self.label());
            self.exit(Exit::If(self.rests_within(places), agrees, otherwise));
            self.begin(otherwise);
            // A panic can leave the only place below the witness in the preemptor's field.
            self.exit(match self.layout.regions[places.region].preemptor {
                Some(preemptor) => {
                    let is_there = Condition::Within(Slot::Field(preemptor), vec![places.interval]);
                    Exit::If(is_there, agrees, no)
                }
                None => Exit::Goto(no),
            });
            self.begin(agrees);
        }
        self.goto(yes);
    }

    /// Where a node keeps its place during its first tick, if the region's own may be occupied.
    pub(crate) fn preemptor(&self, node: NodeId) -> Option<Slot> {
        self.layout.number_of(node, Place::Working)?;
        let preemptor = self.layout.regions[self.places(node).region].preemptor?;
        (!self.machine.nodes[node].graph.on_rest.is_empty()).then_some(Slot::Field(preemptor))
    }

    /// Moves a node to one of its places, if it has that one, in a tick that may yet end its run.
    pub(super) fn claim(&mut self, node: NodeId, place: Place, tick: Tick) {
        if let Some(number) = self.layout.number_of(node, place) {
            let preemptor = self.preemptor(node).filter(|_| tick == Tick::First);
            let slot = preemptor.unwrap_or(self.place_slot(self.places(node).region));
            self.add(Instruction::Set(slot, number));
        }
    }

    /// Halts what a node displaces, and leaves the node at a place.
    pub(super) fn come_to_rest(&mut self, node: NodeId, place: Place) {
        let displaced = &self.machine.nodes[node].graph.on_rest;
        self.halt_all(node, displaced, Cause::Rival(node));
        self.claim(node, place, Tick::Later);
        if let Some(preemptor) = self.preemptor(node) {
            self.add(Instruction::Set(preemptor, 0));
        }
    }

    /// Writes what comes before a node returns `Running`, other than from a wait. Only a preemptor has
    /// anything to do.
    pub(super) fn settle(&mut self, node: NodeId, tick: Tick) {
        if tick != Tick::Later && self.preemptor(node).is_some() {
            self.come_to_rest(node, Place::Working);
        }
    }

    /// Writes what comes before a node gives any result but `Running`. A preemptor leaves its rival as
    /// it found it.
    pub(super) fn release(&mut self, node: NodeId, tick: Tick) {
        if self.layout.number_of(node, Place::Working).is_none() {
            return;
        }
        let places = self.places(node);
        let leave = Instruction::Set(self.place_slot(places.region), 0);
        match (self.preemptor(node), tick) {
            (None, _) | (_, Tick::Later) => self.add(leave),
            (Some(preemptor), Tick::First) => self.add(Instruction::Set(preemptor, 0)),
            (Some(preemptor), Tick::Any) => {
                self.add(Instruction::Set(preemptor, 0));
                self.when(self.rests_within(places), |assembler| assembler.add(leave));
            }
        }
    }
}
