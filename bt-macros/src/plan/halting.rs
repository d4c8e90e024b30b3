//! The code that halts. It jumps by place, so idle parts of a tree cost nothing.

use std::collections::BTreeMap;

use super::assembler::Assembler;
use super::code::{Condition, Instruction, Job, Label, Name, Slot, Subject};
use super::layout::{Places, RegionId, Span};
use crate::lower::{Op, Step, number};
use crate::outcome::Outcome;
use crate::syntax::{NodeId, Purpose};

/// Up to this many leaves are halted on the spot, and more by a call to their region's routine.
const MAX_INLINE: u32 = 2;

/// Above the number of any node, so that none but the owner of a place is halted.
const NO_ANCESTORS: usize = u16::MAX as usize;

/// Which ancestors of a place are halted with it: those whose number is at least this.
#[derive(Clone, Copy)]
struct Limit {
    known: usize,
    /// The routine's argument may raise it.
    from_argument: bool,
}

impl Assembler<'_> {
    /// Halts whichever children of a node are running, left to right.
    pub(super) fn halt_children(&mut self, node: NodeId) {
        let children = &self.tree.nodes[node].children;
        let mut places = children
            .iter()
            .filter_map(|&child| self.layout.nodes[child].places);
        if self.layout.forks(node, self.tree) {
            for &child in children {
                self.interrupt(child);
            }
        } else if let Some(Places { region, span }) = places.next() {
            self.make_way_for_hooks(node);
            let last = places.next_back().map_or(span.last, |last| last.span.last);
            self.halt_within(region, &[Span { last, ..span }], node.0 + 1);
        }
    }

    /// Halts a node in the course of a tick, if it is running.
    pub(super) fn interrupt(&mut self, node: NodeId) {
        self.make_way_for_hooks(node);
        self.halt(node);
    }

    /// Halts a node if it is running.
    pub(super) fn halt(&mut self, node: NodeId) {
        let Some(Places { region, span }) = self.layout.nodes[node].places else {
            return;
        };
        let own = &self.layout.regions[region];
        // After a panic a newcomer may be left beside what it was about to displace. The two share
        // ancestors, whose hooks must not be called twice.
        if let Some(newcomer) = own.newcomer.filter(|_| own.top == node) {
            self.when(
                Condition::Within(Slot::Field(newcomer), vec![Span::at_least(1)]),
                |assembler| {
                    assembler.add(Instruction::Swap(own.place, newcomer));
                    assembler.call_halt_region(region, NO_ANCESTORS);
                    assembler.add(Instruction::Swap(own.place, newcomer));
                },
            );
        }
        self.halt_within(region, &[span], node.0);
    }

    /// Halts what rests in these ascending spans, if anything does, with its ancestors from `from` on.
    pub(super) fn halt_within(&mut self, region: RegionId, spans: &[Span], from: usize) {
        let places = || spans.iter().flat_map(|span| span.first..=span.last);
        let owners = &self.layout.regions[region].owners;
        let is_few = spans
            .iter()
            .map(|span| span.last - span.first + 1)
            .sum::<u32>()
            <= MAX_INLINE;
        if is_few && places().all(|place| !self.layout.forks(owners[place as usize - 1], self.tree))
        {
            return self.halt_places(
                region,
                places(),
                Limit {
                    known: from,
                    from_argument: false,
                },
            );
        }

        let mut joined: Vec<Span> = Vec::new();
        for &span in spans {
            match joined.last_mut() {
                Some(previous) if previous.last + 1 == span.first => previous.last = span.last,
                _ => joined.push(span),
            }
        }
        let joined = joined
            .into_iter()
            .map(|span| self.open_ended(Places { region, span }))
            .collect();
        self.when(
            Condition::Within(self.place_slot(region), joined),
            |assembler| assembler.call_halt_region(region, from),
        );
    }

    fn call_halt_region(&mut self, region: RegionId, from: usize) {
        self.callees.push(Job::HaltRegion(region));
        self.add(Instruction::HaltRegion(region, from));
    }

    pub(super) fn halt_region(&mut self, region: RegionId) {
        let limit = Limit {
            known: self.layout.regions[region].top.0,
            from_argument: true,
        };
        self.halt_places(region, 1..=self.layout.last_place(region), limit);
    }

    fn halt_places(&mut self, region: RegionId, places: impl Iterator<Item = u32>, limit: Limit) {
        let (slot, done) = (self.place_slot(region), self.label());
        let owners = &self.layout.regions[region].owners;
        let places: Vec<_> = places
            .map(|place| (place, owners[place as usize - 1]))
            .collect();
        let arms: Vec<_> = places
            .iter()
            .map(|&(place, _)| (Span::only(place), self.label_for(Name::Halt)))
            .collect();
        self.dispatch(Subject::Slot(slot), arms.clone(), Some(done));

        // The way up is shared: each ancestor with something to do has one block.
        let mut hooks = BTreeMap::new();
        for ((place, owner), (_, label)) in places.into_iter().zip(arms) {
            self.begin(label);
            if self.layout.forks(owner, self.tree) {
                self.tree.nodes[owner]
                    .children
                    .iter()
                    .for_each(|&child| self.halt(child));
            }
            self.vacate(owner, place, slot);
            self.finish_halting(owner, limit, &mut hooks, done);
        }
        while let Some((node, label)) = hooks.pop_last() {
            self.begin(label);
            if limit.from_argument {
                let inside = self.label();
                self.dispatch(
                    Subject::Slot(Slot::Argument),
                    vec![(Span::at_least(number(node.0 + 1)), done)],
                    Some(inside),
                );
                self.begin(inside);
            }
            self.finish_halting(node, limit, &mut hooks, done);
        }
        self.begin(done);
    }

    /// A place is cleared before its action is halted, so that a `halt` that panics is not repeated.
    /// A subtree is the other way round: it sees to that itself, and may have more left to halt.
    fn vacate(&mut self, owner: NodeId, place: u32, slot: Slot) {
        let clear = Instruction::Set(slot, 0);
        let is_epilogue = place != self.places(owner).span.first;
        let Some((_, &(Step::Work(call) | Step::Control(call)))) = self.flows.nodes[owner]
            .steps()
            .next()
            .filter(|_| !is_epilogue)
        else {
            return self.add(clear);
        };
        let order = match self.tree.calls[call].purpose {
            Purpose::Subtree => [Instruction::Halt(call), clear],
            _ => [clear, Instruction::Halt(call)],
        };
        for instruction in order {
            self.add(instruction);
        }
    }

    /// Does what a node does when halted, and goes up to the next ancestor that does something.
    fn finish_halting(
        &mut self,
        node: NodeId,
        limit: Limit,
        hooks: &mut BTreeMap<NodeId, Label>,
        done: Label,
    ) {
        if let Some(op) = self.flows.nodes[node].graph.on_halt {
            self.op(node, op);
        }
        let mut ancestors = self
            .tree
            .ancestors(node)
            .take_while(|ancestor| ancestor.0 >= limit.known);
        let hook = ancestors.find(|&ancestor| self.flows.nodes[ancestor].graph.on_halt.is_some());
        let from = hook.map_or(limit.known, |hook| hook.0 + 1);
        self.add(Instruction::ReportHalt {
            node,
            from,
            from_argument: limit.from_argument,
        });
        let next = hook.map_or(done, |hook| {
            *hooks
                .entry(hook)
                .or_insert_with(|| self.label_for(Name::Halt))
        });
        self.goto(next);
    }

    /// A halt hook is an effect, so under `halt_first` a later branch must be halted before it.
    /// That is still to do only if all that runs below the hook is a wait.
    fn make_way_for_hooks(&mut self, top: NodeId) {
        if !self.layout.nodes[top]
            .rivals
            .iter()
            .any(|rival| rival.halt_first)
        {
            return;
        }
        for hook in self.tree.extent(top).map(NodeId) {
            let flow = &self.flows.nodes[hook];
            if flow.reachable
                && matches!(flow.graph.on_halt, Some(Op::Hook(_)))
                && flow.before_acting.outcomes[Outcome::Running]
            {
                // Regions share bits, so a hook's own is to be believed only if those around it agree.
                let forks = self
                    .tree
                    .ancestors(hook)
                    .filter(|&above| above >= top && self.layout.forks(above, self.tree));
                let witnesses: Vec<_> = forks.chain([hook]).collect();
                self.when_all_run(&witnesses, top);
            }
        }
    }

    fn when_all_run(&mut self, witnesses: &[NodeId], halting: NodeId) {
        let Some((&witness, rest)) = witnesses.split_first() else {
            return self.halt_rivals_first(halting);
        };
        self.when(self.rests_within(self.places(witness)), |assembler| {
            assembler.when_all_run(rest, halting);
        });
    }
}
