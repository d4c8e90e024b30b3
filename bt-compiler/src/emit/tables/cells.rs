//! The table of the bits that a tree needs only at times, which `==` and `hash` leave out otherwise.

use std::collections::HashMap;

use proc_macro2::TokenStream;

use crate::emit::number;
use crate::emit::routines::state::field;
use crate::lower::{Lifetime, Machine, TimerId};
use crate::plan::{Code, Field, Interval};
use crate::resolve::{NodeId, Tree};

/// The rows of the runtime's `Cells::CELLS`.
pub(crate) fn cells(tree: &Tree, machine: &Machine, code: &Code) -> Vec<TokenStream> {
    table(tree, machine, code)
        .rows
        .iter()
        .map(Row::tokens)
        .collect()
}

/// The position of each timer's row. A timer that is always needed has none.
pub(super) fn rows_of_timers(
    tree: &Tree,
    machine: &Machine,
    code: &Code,
) -> HashMap<TimerId, usize> {
    table(tree, machine, code).timers
}

fn table<'a>(tree: &'a Tree, machine: &'a Machine, code: &'a Code) -> Table<'a> {
    let mut table = Table {
        tree,
        machine,
        code,
        rows: Vec::new(),
        forks: HashMap::new(),
        timers: HashMap::new(),
    };
    for (id, counter) in machine.counters.iter() {
        if let Some(Field::Bits { bit, width }) = code.layout.counters[id] {
            table.add((bit, width), counter.owner, counter.lifetime);
        }
    }
    for (id, timer) in machine.timers.iter() {
        let Some(byte) = code.layout.timers[id] else {
            continue;
        };
        let bits = (byte * 8, timer.bytes() * 8);
        let row = if let Some(armed) = timer.armed.and_then(|armed| code.layout.counters[armed]) {
            let within = table.add(NO_BITS, timer.owner, timer.lifetime);
            Some(table.row(bits, (armed, Interval::only(1)), within))
        } else {
            table.add(bits, timer.owner, timer.lifetime)
        };
        table.timers.extend(row.map(|row| (id, row)));
    }
    table
}

const NO_BITS: (usize, usize) = (0, 0);

struct Table<'a> {
    tree: &'a Tree,
    machine: &'a Machine,
    code: &'a Code,
    rows: Vec<Row>,
    /// The row that says whether a node that forks is running.
    forks: HashMap<NodeId, Option<usize>>,
    timers: HashMap<TimerId, usize>,
}

impl Table<'_> {
    /// Adds a row, and returns its position, unless the bits are always needed.
    fn add(&mut self, bits: (usize, usize), owner: NodeId, lifetime: Lifetime) -> Option<usize> {
        let layout = &self.code.layout;
        let places = layout.places_before_a_result(owner);
        let mut condition = places.map_or((Field::Empty, Interval::only(1)), |places| {
            self.code.field_and_interval(places)
        });
        match lifetime {
            Lifetime::Tree | Lifetime::Stop => return None,
            Lifetime::At(place) => {
                condition.1 = Interval::only(layout.number_of(owner, place).unwrap_or(u32::MAX));
            }
            Lifetime::Tick | Lifetime::Run => {}
        }
        let within = self.fork_above(owner);
        Some(self.row(bits, condition, within))
    }

    /// Regions share bits, so a node's own is to be believed only if those around it agree.
    fn fork_above(&mut self, node: NodeId) -> Option<usize> {
        let fork = self
            .tree
            .ancestors(node)
            .find(|&above| self.machine.nodes[above].forks)?;
        if !self.forks.contains_key(&fork) {
            let row = self.add(NO_BITS, fork, Lifetime::Run);
            self.forks.insert(fork, row);
        }
        self.forks[&fork]
    }

    fn row(
        &mut self,
        bits: (usize, usize),
        condition: (Field, Interval),
        within: Option<usize>,
    ) -> usize {
        self.rows.push(Row {
            bits,
            condition,
            within,
        });
        self.rows.len() - 1
    }
}

struct Row {
    bits: (usize, usize),
    condition: (Field, Interval),
    within: Option<usize>,
}

impl Row {
    fn tokens(&self) -> TokenStream {
        let ((bit, width), (tested, interval)) = (self.bits, self.condition);
        let [bit, width, first, last] =
            [bit, width, interval.first as usize, interval.last as usize].map(number);
        let tested = field(tested);
        let within =
            (self.within.map(number)).map_or(code!(__bt::None), |row| code!(__bt::Some(#row)));
        code!(__bt::Cell { bits: (#bit, #width), condition: (#tested, #first, #last), within: #within })
    }
}
