//! The numbers of the places, and which bits remember them.
//!
//! Places are numbered from 1 in source order, so a node owns a range of them, and one number says
//! where the whole tree rests. Only children that run side by side need more: each is a *region*,
//! with a number of its own, and their parent is a single place in the region around them.
//!
//! ```text
//! sequence { action(A), race { action(B), sleep(1s) }, action(C) }
//! ```
//!
//! The main region has the places 1 (`A`), 2 (the race) and 3 (`C`). `B` and the `sleep` are each
//! place 1 of a region of their own. A region that holds 0 is idle.

mod open_bits;
pub(super) mod packing;
pub(crate) mod terms;
pub(super) mod value_stores;

use std::ops::Range;

pub(crate) use bt_common::field::Field;
use bt_common::field::Within;

use self::open_bits::OpenBits;
use crate::arena::{Arena, id};
use crate::lower::{CounterId, CounterName, Halt, Machine, Place, TimerId, number};
use crate::outcome::Outcome;
use crate::resolve::{NodeId, ROOT, Tree};

id!(RegionId);

pub(crate) struct Layout {
    /// The size of the state, without [`Field::Main`].
    pub(crate) bytes: usize,
    /// How many of the first bits a reset leaves alone. They begin with one for each slow stop.
    pub(crate) kept_bits: usize,
    pub(crate) open_bits: OpenBits,
    pub(crate) nodes: Arena<NodeId, Numbers>,
    /// The root's region comes first, if anything can run.
    pub(crate) regions: Arena<RegionId, Region>,
    /// `None` for a counter that is not needed between ticks.
    pub(crate) counters: Arena<CounterId, Option<Field>>,
    /// The first byte of each timer that can be reached.
    pub(crate) timers: Arena<TimerId, Option<usize>>,
}

/// The numbers from `first` to `last`. A `last` of `u32::MAX` says that no greater one can occur.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interval {
    pub(crate) first: u32,
    pub(crate) last: u32,
}

impl Interval {
    pub(crate) fn only(number: u32) -> Self {
        Self {
            first: number,
            last: number,
        }
    }

    pub(crate) fn contains(self, number: u32) -> bool {
        (self.first..=self.last).contains(&number)
    }

    pub(super) fn at_least(first: u32) -> Self {
        Self {
            first,
            last: u32::MAX,
        }
    }
}

/// Some neighbouring places.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Places {
    pub(crate) region: RegionId,
    pub(crate) interval: Interval,
}

pub(crate) struct Region {
    pub(super) top: NodeId,
    /// What each number stands for, from 1 on.
    pub(crate) places: Vec<(NodeId, Place)>,
    /// Where the region rests, or 0 while it is idle.
    pub(crate) field: Field,
    /// Holds the place of a node that is starting while a rival that it may displace still runs.
    /// If the start panics, both must be found and halted.
    pub(crate) preemptor: Option<Field>,
}

/// The places of one node.
#[derive(Default)]
pub(crate) struct Numbers {
    /// `None` if the node has no places, and neither has anything below it.
    region: Option<RegionId>,
    /// The node's own places, and then those of everything below it in its region. Even an empty range
    /// lies between those of its siblings.
    all: Range<u32>,
    own: Vec<Place>,
}

impl Layout {
    /// Numbers the places. The fields are left for `packing` to give out.
    pub(super) fn new(tree: &Tree, machine: &Machine) -> Self {
        let mut layout = Self {
            bytes: 0,
            kept_bits: 0,
            open_bits: OpenBits::new(tree, machine),
            nodes: tree.nodes.map(|_| Numbers::default()),
            regions: Arena::default(),
            counters: machine.counters.map(|_| None),
            timers: machine.timers.map(|_| None),
        };
        if machine.nodes[ROOT].rests {
            let region = layout.add_region(ROOT);
            layout.number(ROOT, region, tree, machine);
        }
        layout
    }

    fn add_region(&mut self, top: NodeId) -> RegionId {
        self.regions.push(Region {
            top,
            places: Vec::new(),
            field: Field::Main,
            preemptor: None,
        })
    }

    fn number(&mut self, node: NodeId, region: RegionId, tree: &Tree, machine: &Machine) {
        let (flow, first) = (&machine.nodes[node], self.last_place(region) + 1);
        let own = flow.places();
        (self.regions[region].places).extend(own.iter().map(|&place| (node, place)));
        for &child in &tree.nodes[node].children {
            if !(machine.nodes[child].reachable && machine.nodes[child].rests) {
                let next = self.last_place(region) + 1;
                self.nodes[child].all = next..next;
                continue;
            }
            let region = if flow.forks {
                self.add_region(child)
            } else {
                region
            };
            self.number(child, region, tree, machine);
        }
        self.nodes[node] = Numbers {
            region: Some(region),
            all: first..self.last_place(region) + 1,
            own,
        };
    }

    pub(super) fn last_place(&self, region: RegionId) -> u32 {
        number(self.regions[region].places.len())
    }

    pub(super) fn last_main_place(&self) -> u32 {
        let main = self.regions.ids().next();
        main.map_or(0, |main| self.last_place(main))
    }

    /// A node's own places, each with its number.
    pub(crate) fn own_places(&self, node: NodeId) -> impl Iterator<Item = (u32, Place)> {
        let numbers = &self.nodes[node];
        numbers.all.clone().zip(numbers.own.iter().copied())
    }

    pub(crate) fn number_of(&self, node: NodeId, place: Place) -> Option<u32> {
        let Numbers { all, own, .. } = &self.nodes[node];
        Some(all.start + number(own.binary_search(&place).ok()?))
    }

    /// The places at which a node's parent takes it to be running.
    pub(crate) fn places(&self, node: NodeId) -> Option<Places> {
        self.places_after(node, |_| false)
    }

    /// The places at which a node is in a run.
    pub(crate) fn places_in_a_run(&self, node: NodeId) -> Option<Places> {
        self.places_after(node, |place| place == Place::Dormant)
    }

    /// The places at which a node still needs what it keeps for the length of a run.
    pub(crate) fn places_before_a_result(&self, node: NodeId) -> Option<Places> {
        self.places_after(node, |place| place < Place::Working)
    }

    /// The places of a node's children, if they are in its region.
    pub(super) fn places_below(&self, node: NodeId) -> Option<Places> {
        self.places_after(node, |_| true)
    }

    /// The test that a region rests at one of some places.
    pub(crate) fn within(&self, places: Option<Places>) -> Within {
        places.map_or(Within::NEVER, |Places { region, interval }| {
            Within(self.regions[region].field, interval.first, interval.last)
        })
    }

    fn places_after(&self, node: NodeId, leaves_out: impl Fn(Place) -> bool) -> Option<Places> {
        let Numbers { all, own, .. } = &self.nodes[node];
        let left_out = number(own.partition_point(|&place| leaves_out(place)));
        self.in_region_of(node, all.start + left_out..all.end)
    }

    /// The places that a halt covers, if its children share their parent's region.
    pub(super) fn places_halted(&self, halt: &Halt, tree: &Tree) -> Option<Places> {
        let children = &tree.nodes[halt.parent].children[halt.children.clone()];
        let first = &self.nodes[*children.first()?];
        let last = &self.nodes[*children.last()?];
        self.in_region_of(halt.parent, first.all.start..last.all.end)
    }

    fn in_region_of(&self, node: NodeId, numbers: Range<u32>) -> Option<Places> {
        let region = self.nodes[node].region.filter(|_| !numbers.is_empty())?;
        let interval = Interval {
            first: numbers.start,
            last: numbers.end - 1,
        };
        Some(Places { region, interval })
    }
}

/// Whether a counter is the flag of a child that has finished whenever it rests at no place.
/// Nothing reads such a flag, so it is not set and has no bit.
pub(super) fn is_told_by_a_place(counter: CounterId, tree: &Tree, machine: &Machine) -> bool {
    let counter = &machine.counters[counter];
    let CounterName::Finished(position) = counter.name else {
        return false;
    };
    let child = &machine.nodes[tree.nodes[counter.node].children[position]];
    // A child that has to wait ends the tick before its later siblings are started. And a
    // patch may give a child to a node that was running when it was saved.
    let may_be_unstarted =
        machine.nodes[counter.node].can(Outcome::Waiting) || machine.is_for_saving;
    !(may_be_unstarted || child.can(Outcome::Skipped) || child.can_be_stopping)
}

/// The bit that is set while a slow stop is under way.
pub(super) fn stopping_bit(slow_stop: usize) -> Field {
    bits(slow_stop, 1)
}

pub(crate) fn bits(first: usize, width: usize) -> Field {
    Field::Bits(
        number(first),
        width.try_into().expect("no field is wider than a timer"),
    )
}

/// The forks around a node, the nearest first. The node's own place counts only while all of
/// those are running, as [`is_live`](bt_common::field::is_live) explains.
pub(crate) fn forks_around(
    node: NodeId,
    tree: &Tree,
    machine: &Machine,
) -> impl Iterator<Item = NodeId> {
    tree.ancestors(node)
        .filter(|&above| machine.nodes[above].forks)
}
