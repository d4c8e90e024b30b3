//! The code that halts. It jumps by place, so idle parts of a tree cost nothing.
//!
//! A halt begins at the node that owns the place, and goes up through its ancestors as far as a
//! limit. Nodes are numbered in source order, so a limit is one number.

use std::collections::BTreeMap;

use super::assembler::Assembler;
use crate::lower::{Halt, Place, WayId, number};
use crate::plan::code::{Cause, Condition, Exit, Instruction, Job, Label, Name, Slot, Subject};
use crate::plan::layout::{Interval, Places, RegionId};
use crate::resolve::{NodeId, Purpose};

/// Up to this many leaves are halted on the spot, and more by a call to their region's routine.
const MAX_INLINE: u32 = 2;
/// A halt on the spot copies the hooks and releases on its way up. With no limit on those, nested
/// nodes that each have one would take code that grows with the square of their depth.
const MAX_INLINE_CLEAN_UPS: usize = 8;

/// Above the number of any node, so that none but the owner of a place is halted.
const NO_ANCESTORS: usize = u16::MAX as usize;

/// The way up from some places, which they share.
struct Ascent {
    /// The ancestors whose number is at least this are halted.
    from: usize,
    /// Whether the routine's argument may raise `from`.
    from_argument: bool,
    /// The block of each ancestor that has something to do, until it has been written.
    pending: BTreeMap<NodeId, Label>,
    done: Label,
}

impl Assembler<'_> {
    /// Carries out the halts in a step of `node`.
    pub(crate) fn halt_all(&mut self, node: NodeId, halts: &[Halt], cause: Cause) {
        self.because(cause, |assembler| assembler.halt_in_groups(node, halts));
    }

    fn halt_in_groups(&mut self, node: NodeId, halts: &[Halt]) {
        // A region rests at one place, so halts there that go up equally far need only one test.
        let is_joinable =
            |halt: &Halt| halt.after_way_for.is_none() && !self.machine.nodes[halt.parent].forks;
        let key = |halt: &Halt| {
            let region = self.layout.places(halt.parent)?.region;
            // The ancestors that a later branch does not share with this node all come after it.
            let is_later = !self.machine.nodes[halt.parent].graph.overlap.contends();
            Some((region, if is_later { node } else { halt.parent }.0 + 1))
        };
        let groups = halts.chunk_by(|a, b| is_joinable(a) && is_joinable(b) && key(a) == key(b));
        let groups: Vec<_> = groups.map(|group| (group, key(&group[0]))).collect();
        for (group, key) in groups {
            let (first, Some((region, from))) = (&group[0], key) else {
                continue;
            };
            if let Some(way) = first.after_way_for {
                let call = self.call_of(Job::MakeWay(way));
                self.add(call);
            }
            if self.machine.nodes[first.parent].forks {
                for &child in &self.tree.nodes[first.parent].children[first.children.clone()] {
                    self.halt(child);
                }
                continue;
            }
            let places = group
                .iter()
                .filter_map(|halt| self.layout.places_halted(halt, self.tree));
            let intervals: Vec<_> = places.map(|places| places.interval).collect();
            self.halt_within(region, &intervals, from);
        }
    }

    pub(crate) fn make_way_for_hooks(&mut self, way: WayId) {
        let way = &self.machine.ways_for_hooks[way];
        let needed = self.label();
        let done = self.label();
        for &hook in &way.hooks {
            let next = self.label();
            self.if_in_a_run(hook, way.top, needed, next);
            self.begin(next);
        }
        self.goto(done);
        self.begin(needed);
        self.halt_all(way.top, &way.halts, Cause::Rival(way.top));
        self.goto(done);
        self.begin(done);
    }

    /// Halts the top of a region if it is running.
    pub(crate) fn halt(&mut self, node: NodeId) {
        let Some(Places { region, interval }) = self.layout.places(node) else {
            return;
        };
        let own = &self.layout.regions[region];
        // After a panic a preemptor may be left beside what it was about to displace. The two share
        // ancestors, whose hooks must not be called twice.
        if let Some(preemptor) = own.preemptor {
            let is_there = Condition::Within(Slot::Field(preemptor), vec![Interval::at_least(1)]);
            self.when(is_there, |assembler| {
                assembler.add(Instruction::Swap(own.field, preemptor));
                assembler.call_halt_region(region, NO_ANCESTORS);
                assembler.add(Instruction::Swap(own.field, preemptor));
            });
        }
        self.halt_within(region, &[interval], node.0);
    }

    /// Halts what rests in these ascending intervals, if anything does, with its ancestors from `from` on.
    pub(super) fn halt_within(&mut self, region: RegionId, intervals: &[Interval], from: usize) {
        let numbers = || {
            intervals
                .iter()
                .flat_map(|interval| interval.first..=interval.last)
        };
        let places = &self.layout.regions[region].places;
        let count: u32 = intervals
            .iter()
            .map(|interval| interval.last - interval.first + 1)
            .sum();
        let forks = |number: u32| self.machine.nodes[places[number as usize - 1].0].forks;
        let has_a_long_way_up = |number: u32| {
            let above = self.tree.ancestors(places[number as usize - 1].0);
            let halted = above.take_while(|node| node.0 >= from);
            let graphs = halted.map(|node| &self.machine.nodes[node].graph);
            let clean_ups = graphs.map(|graph| graph.on_halt.len() + graph.on_stop.len());
            clean_ups.sum::<usize>() > MAX_INLINE_CLEAN_UPS
        };
        if count <= MAX_INLINE && !numbers().any(|it| forks(it) || has_a_long_way_up(it)) {
            return self.halt_places(region, numbers(), from, false);
        }

        let mut joined: Vec<Interval> = Vec::new();
        for &interval in intervals {
            match joined.last_mut() {
                Some(previous) if previous.last + 1 == interval.first => {
                    previous.last = interval.last;
                }
                _ => joined.push(interval),
            }
        }
        let joined = joined
            .into_iter()
            .map(|interval| self.open_ended(Places { region, interval }));
        self.when(
            Condition::Within(self.place_slot(region), joined.collect()),
            |assembler| {
                assembler.call_halt_region(region, from);
            },
        );
    }

    fn call_halt_region(&mut self, region: RegionId, from: usize) {
        self.callees.push(Job::HaltRegion(region));
        self.report_cause();
        self.add(Instruction::HaltRegion(region, from));
    }

    pub(crate) fn halt_region(&mut self, region: RegionId) {
        let from = self.layout.regions[region].top.0;
        self.halt_places(region, 1..=self.layout.last_place(region), from, true);
    }

    fn halt_places(
        &mut self,
        region: RegionId,
        numbers: impl Iterator<Item = u32>,
        from: usize,
        from_argument: bool,
    ) {
        let (slot, done) = (self.place_slot(region), self.label());
        let arms: Vec<_> = numbers
            .map(|number| (Interval::only(number), self.label_for(Name::Halt)))
            .collect();
        self.dispatch(Subject::Slot(slot), arms.clone(), Some(done));

        let mut ascent = Ascent {
            from,
            from_argument,
            pending: BTreeMap::new(),
            done,
        };
        for (number, label) in arms {
            self.begin(label);
            self.report_cause();
            let (owner, place) = self.layout.regions[region].places[number.first as usize - 1];
            self.vacate(owner, place, slot);
            if place == Place::Dormant {
                let parent = self.tree.nodes[owner]
                    .parent
                    .filter(|parent| parent.0 >= from);
                self.go_up_to(parent, &mut ascent);
            } else {
                self.finish_halting(owner, place == Place::Working, &mut ascent);
            }
        }
        while let Some((node, label)) = ascent.pending.pop_last() {
            self.begin(label);
            if from_argument {
                let (outside, inside) = (Interval::at_least(number(node.0 + 1)), self.label());
                self.dispatch(
                    Subject::Slot(Slot::Argument),
                    vec![(outside, done)],
                    Some(inside),
                );
                self.begin(inside);
            }
            self.finish_halting(node, false, &mut ascent);
        }
        self.begin(done);
    }

    /// Halts the children or the call at a place, and clears it.
    fn vacate(&mut self, owner: NodeId, place: Place, slot: Slot) {
        let (flow, clear) = (&self.machine.nodes[owner], Instruction::Set(slot, 0));
        if flow.forks && matches!(place, Place::Working | Place::Finishing) {
            for &child in &self.tree.nodes[owner].children {
                self.halt(child);
            }
        }
        let Some(call) = flow
            .graph
            .work
            .filter(|_| matches!(place, Place::Working | Place::Restarting) && !flow.forks)
        else {
            return self.add(clear);
        };
        if flow.can_be_stopping {
            self.add(clear);
            return self.begin_to_stop(owner, call);
        }
        // A place is cleared before its action is halted, so that a `halt` that panics is not
        // repeated. A subtree sees to that itself, and may have more left to halt.
        let order = match self.tree.calls[call].purpose {
            Purpose::Subtree => [Instruction::Halt(call), clear],
            _ => [clear, Instruction::Halt(call)],
        };
        for instruction in order {
            self.add(instruction);
        }
    }

    /// Does what a node does when halted, and goes up to the next ancestor that does something.
    fn finish_halting(&mut self, node: NodeId, was_working: bool, ascent: &mut Ascent) {
        let machine = self.machine;
        for &op in &machine.nodes[node].graph.on_halt {
            self.op(node, op);
        }
        let next = self
            .tree
            .ancestors(node)
            .take_while(|above| above.0 >= ascent.from)
            .find(|&above| {
                let (flow, graph) = (&machine.nodes[above], &machine.nodes[above].graph);
                flow.can_be_stopping || !graph.on_halt.is_empty() || !graph.on_stop.is_empty()
            });
        if machine.nodes[node].can_be_stopping {
            let (stopping, stopped) = (self.label(), self.label());
            self.exit(Exit::If(self.is_stopping(node), stopping, stopped));
            self.begin(stopping);
            self.add(Instruction::ReportStopping(node));
            self.go_up_to(next, ascent);
            self.begin(stopped);
        }
        // A control whose children can be stopping is told in its clean-up instead.
        let flow = &machine.nodes[node];
        let is_told_now = was_working && flow.forks && flow.graph.on_stop.is_empty();
        if let Some(control) = flow.graph.work.filter(|_| is_told_now) {
            self.sweep_if_any_is_open_below(node);
            self.add(Instruction::Halt(control));
        }
        self.clean_up(node);
        self.add(Instruction::ReportHalt {
            node,
            from: next.map_or(ascent.from, |next| next.0 + 1),
            from_argument: ascent.from_argument,
        });
        self.go_up_to(next, ascent);
    }

    fn go_up_to(&mut self, ancestor: Option<NodeId>, ascent: &mut Ascent) {
        let block = |ancestor| {
            *ascent
                .pending
                .entry(ancestor)
                .or_insert_with(|| self.label_for(Name::Halt))
        };
        let target = ancestor.map_or(ascent.done, block);
        self.goto(target);
    }
}
