//! The states that a search has come to, and the best way to each that it knows.

use std::hash::Hash;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

use super::queue::Cost;
use crate::bounds::hashed_bytes;
use crate::model::Phase;

/// States are numbered in the order in which they were found.
pub(super) type StateId = usize;

/// What it took to reach a state.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) cost: Cost,
    /// How much of `max_events` is spent. It stays at 0 if there is no such bound.
    pub(super) events: usize,
}

/// A state's moves are in two sets, because the cheapest way to it may not end in a tick.
#[derive(Clone, Copy)]
pub(super) enum Moves {
    /// Those that can be made however the state was reached.
    Any,
    /// A halt, a reload and a restart.
    AfterTick,
}

/// How far one set of a state's moves has come. There are millions of these, so they are narrow.
#[derive(Clone, Copy)]
struct Progress {
    /// The ticks, other moves and events of the last way that was put in the queue.
    queued: [u32; 3],
    /// The fewest events with which the moves have been tried.
    tried: u32,
}

const UNTOUCHED: Progress = Progress {
    queued: [u32::MAX; 3],
    tried: u32::MAX,
};

#[derive(PartialEq, Eq, Hash)]
enum Key<K> {
    Of(K, Phase),
    /// In a search without keys, each state is like no other.
    Unique(StateId),
}

pub(super) struct Seen<K> {
    states: IndexMap<Key<K>, [Progress; 2], FxBuildHasher>,
    heap: usize,
    heap_of_last: usize,
}

impl<K: Eq + Hash> Seen<K> {
    pub(super) fn new() -> Self {
        Self {
            states: IndexMap::default(),
            heap: 0,
            heap_of_last: 0,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    pub(super) fn contains(&self, key: K, phase: Phase) -> bool {
        self.states.contains_key(&Key::Of(key, phase))
    }

    /// Finds a state, or adds it.
    pub(super) fn id(&mut self, key: Option<K>, phase: Phase) -> StateId {
        let key = key.map_or(Key::Unique(self.len()), |key| Key::Of(key, phase));
        let entry = self.states.entry(key);
        let id = entry.index();
        if let Entry::Vacant(new) = entry {
            if std::mem::needs_drop::<K>() {
                self.heap_of_last = hashed_bytes(new.key());
                self.heap += self.heap_of_last;
            }
            new.insert([UNTOUCHED; 2]);
        }
        id
    }

    /// Whether a new way to a state is worth putting in the queue. One that takes longer still is, if
    /// it leaves more events to happen.
    pub(super) fn improves(&mut self, id: StateId, moves: Moves, label: Label) -> bool {
        let progress = &mut self.states[id][moves as usize];
        let new = [label.cost.ticks, label.cost.other_moves, label.events].map(narrow);
        let [ticks, other_moves, events] = progress.queued;
        let is_better = (new[0], new[1]) < (ticks, other_moves) || new[2] < events;
        let improves = is_better && new[2] < progress.tried;
        if improves {
            progress.queued = new;
        }
        improves
    }

    /// Whether the moves should be tried now. The queue gives the cheapest way first, so a later one
    /// counts only if it leaves more events to happen.
    pub(super) fn begins(&mut self, id: StateId, moves: Moves, label: Label) -> bool {
        let (tried, events) = (
            &mut self.states[id][moves as usize].tried,
            narrow(label.events),
        );
        let begins = events < *tried;
        if begins {
            *tried = events;
        }
        begins
    }

    /// What the newest state keeps on the heap, which stands for any that is waiting.
    pub(super) fn heap_of_last(&self) -> usize {
        self.heap_of_last
    }

    pub(super) fn bytes(&self) -> usize {
        // The map keeps a hash beside each key, and a position in its table.
        let entry = size_of::<Key<K>>() + 2 * size_of::<usize>() + size_of::<[Progress; 2]>();
        self.len() * entry + self.heap
    }
}

fn narrow(count: usize) -> u32 {
    u32::try_from(count).expect("no search has the memory for a story of 2³² moves")
}
