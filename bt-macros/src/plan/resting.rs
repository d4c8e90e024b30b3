//! Taking a place, keeping it and giving it up.
//!
//! Whenever the user's code is called it may panic, so at each call the state names exactly the
//! actions that are running. A place is therefore taken before `start` and given up straight after
//! a result. Where nothing in between can panic, the optimizer removes the stores.

use super::assembler::Assembler;
use super::code::{Condition, Instruction, Slot};
use super::layout::{Places, RegionId, Span};
use crate::syntax::NodeId;

/// Which tick of a run some code belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tick {
    First,
    Later,
    Any,
}

impl Assembler<'_> {
    pub(super) fn places(&self, node: NodeId) -> Places {
        self.layout.nodes[node]
            .places
            .expect("a node that can run has places")
    }

    pub(super) fn place_slot(&self, region: RegionId) -> Slot {
        Slot::Field(self.layout.regions[region].place)
    }

    /// A span that reaches the end of its region needs one comparison rather than two.
    pub(super) fn open_ended(&self, Places { region, span }: Places) -> Span {
        if span.last == self.layout.last_place(region) {
            Span::at_least(span.first)
        } else {
            span
        }
    }

    pub(super) fn rests_within(&self, places: Places) -> Condition {
        Condition::Within(
            self.place_slot(places.region),
            vec![self.open_ended(places)],
        )
    }

    /// Where a node keeps its place during its first tick, if the region's own may be occupied.
    pub(super) fn newcomer(&self, node: NodeId) -> Option<Slot> {
        let seat = &self.layout.nodes[node];
        let newcomer = self.layout.regions[seat.places?.region].newcomer?;
        (seat.is_place && !self.layout.displaced_by(node, self.flows).is_empty())
            .then_some(Slot::Field(newcomer))
    }

    /// At the start of a run.
    pub(super) fn claim(&mut self, node: NodeId) {
        if self.layout.nodes[node].is_place {
            let Places { region, span } = self.places(node);
            self.add(Instruction::Set(
                self.newcomer(node).unwrap_or(self.place_slot(region)),
                span.first,
            ));
        }
    }

    /// Moves a control that has given its result to its second place.
    pub(super) fn enter_epilogue(&mut self, control: NodeId, tick: Tick) {
        let Places { region, span } = self.places(control);
        let newcomer = self.newcomer(control).filter(|_| tick == Tick::First);
        self.add(Instruction::Set(
            newcomer.unwrap_or(self.place_slot(region)),
            span.last,
        ));
    }

    /// Before `Running` is returned: a newcomer halts what it displaces, and moves in.
    pub(super) fn settle(&mut self, node: NodeId, tick: Tick) {
        if let Some(newcomer) = self.newcomer(node).filter(|_| tick != Tick::Later) {
            let Places { region, span } = self.places(node);
            self.halt_displaced(node);
            self.add(Instruction::Set(self.place_slot(region), span.first));
            self.add(Instruction::Set(newcomer, 0));
        }
    }

    /// Before any other result is returned. A newcomer leaves a later branch as it found it.
    pub(super) fn release(&mut self, node: NodeId, tick: Tick) {
        if !self.layout.nodes[node].is_place {
            return;
        }
        let places = self.places(node);
        let leave = Instruction::Set(self.place_slot(places.region), 0);
        match (self.newcomer(node), tick) {
            (None, _) | (_, Tick::Later) => self.add(leave),
            (Some(newcomer), Tick::First) => self.add(Instruction::Set(newcomer, 0)),
            (Some(newcomer), Tick::Any) => {
                self.add(Instruction::Set(newcomer, 0));
                self.when(self.rests_within(places), |assembler| assembler.add(leave));
            }
        }
    }

    /// Halts the later branch that a node displaces by running.
    ///
    /// The nodes to halt are those that come after this one in the source, because the others
    /// above that branch are this node's ancestors too.
    pub(super) fn halt_displaced(&mut self, node: NodeId) {
        let displaced = self.layout.displaced_by(node, self.flows);
        self.halt_within(self.places(node).region, &displaced, node.0);
    }

    /// Halts the later branch of each `halt_first` ancestor, before a node acts.
    pub(super) fn halt_rivals_first(&mut self, node: NodeId) {
        let rivals = self.layout.nodes[node]
            .rivals
            .iter()
            .rev()
            .filter(|rival| rival.halt_first);
        let rivals: Vec<_> = rivals.map(|rival| rival.places).collect();
        for neighbours in rivals.chunk_by(|a, b| a.region == b.region) {
            let spans: Vec<_> = neighbours.iter().map(|places| places.span).collect();
            self.halt_within(neighbours[0].region, &spans, node.0);
        }
    }
}
