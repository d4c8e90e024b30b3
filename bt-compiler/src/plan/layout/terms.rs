//! Where a tree keeps each term of a save: the one link between the stored format and the layout.
//!
//! A counter becomes a term by what it means, so `SuccessesLeft` is saved as the successes so far. A
//! count is written here with 0, and gets its number when the tree is saved.

use bt_common::field::{Field, Within};
use bt_common::terms::{Entry, Life, MayStop, Row, Term, WrappingTimer};

use super::{Interval, Layout, bits, forks_around, stopping_bit};
use crate::arena::Arena;
use crate::lower::{
    Counter, CounterName, Flow, Lifetime, Machine, OnPause, Overlap, Place, Step, Timer, number,
};
use crate::outcome::Outcome;
use crate::resolve::{Clock, NodeId, Tree};

/// What each node keeps, in the order of its terms.
pub(crate) type Entries = Arena<NodeId, Vec<Entry>>;

pub(crate) fn entries(tree: &Tree, machine: &Machine, layout: &Layout) -> Entries {
    let mut writer = Writer {
        tree,
        machine,
        layout,
        entries: tree.nodes.map(|_| Vec::new()),
    };
    writer.places();
    for (id, counter) in machine.counters.iter() {
        let life = writer.life(counter.owner, counter.lifetime);
        if let (Some(field), Some(life)) = (layout.counters[id], life) {
            writer.counter(counter, field, life);
        }
    }
    for (id, timer) in machine.timers.iter() {
        let life = writer.life(timer.owner, timer.lifetime);
        if let (Some(byte), Some(life)) = (layout.timers[id], life) {
            writer.timer(timer, byte, life);
        }
    }
    for entries in writer.entries.values_mut() {
        // `Ok` sorts before `Err`, so timers come last, as their terms do.
        entries.sort_by_key(|entry| match *entry {
            Entry::Place(term, _)
            | Entry::Flag(term, ..)
            | Entry::Count(term, ..)
            | Entry::Countdown(term, ..) => Ok(term),
            _ => Err(()),
        });
    }
    writer.entries
}

pub(crate) fn rows<'a>(
    tree: &Tree,
    machine: &Machine,
    layout: &Layout,
    entries: &'a Entries,
) -> Vec<Row<'a>> {
    let (mut rows, mut next_lasting) = (Vec::new(), NodeId(tree.nodes.len()));
    for node in tree.nodes.ids().rev() {
        let parent = tree.nodes[node].parent.unwrap_or(node);
        rows.push(Row {
            parent: parent.short(),
            fork: forks_around(node, tree, machine).next().map(NodeId::short),
            places: layout.within(layout.places(node)),
            may_stop: may_stop(node, tree, machine),
            end: NodeId(tree.extent(node).end).short(),
            next_lasting: next_lasting.short(),
            entries: &entries[node],
        });
        if entries[node]
            .iter()
            .any(|&entry| outlasts(entry, node, parent))
        {
            next_lasting = node;
        }
    }
    rows.reverse();
    rows
}

/// Whether an entry can mean something while the parent of its node is idle.
fn outlasts(entry: Entry, node: NodeId, parent: NodeId) -> bool {
    match entry {
        Entry::Place(..) | Entry::Implied(..) | Entry::FrozenByAPause(_) | Entry::MidTick(_) => {
            false
        }
        Entry::Open(_) => true,
        Entry::Flag(.., life)
        | Entry::Count(.., life)
        | Entry::Countdown(.., life)
        | Entry::Timer(_, life)
        | Entry::Wrapping(_, life) => {
            !matches!(life, Life::While(owner, ..) if [node, parent].contains(&NodeId(owner.into())))
        }
    }
}

struct Writer<'a> {
    tree: &'a Tree,
    machine: &'a Machine,
    layout: &'a Layout,
    entries: Entries,
}

impl Writer<'_> {
    fn add(&mut self, node: NodeId, entry: Entry) {
        self.entries[node].push(entry);
    }

    fn places(&mut self) {
        // The action in `race { action(A), success }` has a place, but no tick leaves it there.
        let mut outlasts_a_tick = self.tree.nodes.map(|_| false);
        for (node, flow) in self.machine.nodes.iter() {
            let parent = self.tree.nodes[node].parent;
            outlasts_a_tick[node] =
                flow.can(Outcome::Running) && parent.is_none_or(|parent| outlasts_a_tick[parent]);
            let field = self.layout.within(self.layout.places(node)).0;
            for (number, place) in self.layout.own_places(node) {
                let term = term_for(place).filter(|_| outlasts_a_tick[node]);
                let passing = Entry::MidTick(Within(field, number, number));
                self.add(
                    node,
                    term.map_or(passing, |term| Entry::Place(term, number)),
                );
            }
            if let Some(bit) = self.layout.open_bits.of(node) {
                self.add(node, Entry::Open(bits(bit, 1)));
            }
            if flow.reachable && flow.can_be_stopping && self.tree.nodes[node].children.is_empty() {
                let bit = stopping_bit(flow.slow_stops.start);
                self.add(node, Entry::Flag(Term::Stopping, bit, 1, Life::Always));
            }
        }
        for region in self.layout.regions.values() {
            if let Some(preemptor) = region.preemptor {
                self.add(region.top, Entry::MidTick(Within(preemptor, 1, u32::MAX)));
            }
        }
    }

    /// `None` if no tick can end within the lifetime.
    fn life(&self, owner: NodeId, lifetime: Lifetime) -> Option<Life> {
        let interval = match lifetime {
            Lifetime::Tick => return None,
            Lifetime::Tree | Lifetime::Stop => return Some(Life::Always),
            Lifetime::At(place) => Interval::only(self.layout.number_of(owner, place)?),
            Lifetime::Run => self.layout.places_before_a_result(owner)?.interval,
        };
        Some(Life::While(owner.short(), interval.first, interval.last))
    }

    fn counter(&mut self, counter: &Counter, field: Field, life: Life) {
        let (node, children) = (counter.node, &self.tree.nodes[counter.node].children);
        let flag = |term| Entry::Flag(term, field, 1, life);
        let count = |term| Entry::Count(term, field, counter.max, life);
        let countdown = |term| Entry::Countdown(term, field, counter.max, life);
        match counter.name {
            CounterName::RoundsLeft => self.add(node, count(Term::RoundsLeft(0))),
            CounterName::RepairsLeft => self.add(node, count(Term::RepairsLeft(0))),
            CounterName::NextChild => self.add(node, count(Term::NextChild(0))),
            CounterName::SuccessesLeft => self.add(node, countdown(Term::Successes(0))),
            CounterName::FailuresLeft | CounterName::TurnsLeftInRun => {
                self.add(node, countdown(Term::Failures(0)));
            }
            CounterName::SkipsLeft => self.add(node, countdown(Term::Skips(0))),
            CounterName::AnyUnskipped => self.add(node, flag(Term::AnyUnskipped)),
            CounterName::Paused => {
                self.add(node, flag(Term::Paused));
                if let OnPause::UntilTicked(_) = self.machine.nodes[node].graph.on_pause {
                    self.add(node, Entry::FrozenByAPause(field));
                }
            }
            CounterName::BeginsAgain => self.add(node, flag(Term::BeginsAgain)),
            CounterName::GaveResult => self.add(node, flag(Term::GaveResult)),
            CounterName::Finished(child) => self.add(children[child], flag(Term::Finished)),
            CounterName::Tried(child) => self.add(children[child], flag(Term::Tried)),
            CounterName::Result => {
                for (term, value) in [Term::HasRun, Term::HasFailed].into_iter().zip(1..=counter.max) {
                    self.add(node, Entry::Flag(term, field, value, life));
                }
            }
            // The furthest child is always the last one that is running.
            CounterName::Furthest => {
                let machine = self.machine;
                let can_run = |child: &&NodeId| machine.nodes[**child].can(Outcome::Running);
                for (rank, &child) in (0..).zip(children.iter().filter(can_run)) {
                    self.add(child, Entry::Implied(field, rank));
                }
            }
            // A timer that is not armed is left out of a save.
            CounterName::Armed
            // The counters below mean nothing once a tick is over.
            | CounterName::Waited
            | CounterName::RoundIsNew
            | CounterName::TurnsLeftInTick
            | CounterName::Key(_)
            | CounterName::AllSkipped
            | CounterName::AnyRunning
            | CounterName::Unknown => {}
        }
    }

    fn timer(&mut self, timer: &Timer, byte: usize, life: Life) {
        if timer.clock == Clock::Exact {
            return self.add(timer.node, Entry::Timer(byte, life));
        }
        let part = |node: NodeId| self.tree.nodes[node].part();
        let clock = (self.tree.wrapping_roots())
            .position(|root| part(root) == part(timer.node))
            .expect("a timer wraps because its tree does");
        let word = |index: usize| bits(byte * 8 + index * 32, 32);
        let fields = WrappingTimer {
            end: word(0),
            length: timer.is_computed().then(|| word(1)),
            armed: timer.armed.and_then(|armed| self.layout.counters[armed]),
            clock,
        };
        self.add(timer.node, Entry::Wrapping(fields, life));
    }
}

fn term_for(place: Place) -> Option<Term> {
    Some(match place {
        Place::Working | Place::Forever => Term::Running,
        Place::Dormant => Term::ToStart,
        Place::Restarting => Term::ToStartAgain,
        Place::Holding(Outcome::Success) => Term::HoldsSuccess,
        Place::Holding(Outcome::Failure) => Term::HoldsFailure,
        Place::Holding(_) => Term::HoldsSkip,
        Place::Sleeping => Term::Sleeping,
        Place::Watching => Term::Watching,
        Place::BetweenRounds => Term::BetweenRounds,
        Place::BeforeChild(position) => Term::BeforeChild(number(position)),
        Place::Blocked => Term::Blocked,
        Place::Finishing => return None,
    })
}

fn may_stop(node: NodeId, tree: &Tree, machine: &Machine) -> MayStop {
    let Some(parent) = tree.nodes[node].parent else {
        return MayStop::Always;
    };
    let flow = &machine.nodes[parent];
    let is_first = tree.nodes[parent].children[0] == node;
    match flow.graph.overlap {
        Overlap::Free if flow.graph.work.is_some() => MayStop::Always,
        _ if !waits_for_a_child_to_stop(flow) => MayStop::AtTheEnd,
        Overlap::Preempts { .. } | Overlap::TestBesideBranch if is_first => MayStop::AtTheEnd,
        Overlap::Preempts { .. } => MayStop::OnceDisplaced,
        Overlap::Contends { .. } => MayStop::Always,
        Overlap::TestBesideBranch if flow.forks => MayStop::Always,
        _ => MayStop::WhileBlocked,
    }
}

/// A node that is blocked by a branch outside of it gives `Waiting` instead.
fn waits_for_a_child_to_stop(flow: &Flow) -> bool {
    flow.steps().any(|(_, step)| {
        matches!(
            step,
            Step::Wait {
                place: Place::Blocked,
                gives: Outcome::Running,
                ..
            }
        )
    })
}
