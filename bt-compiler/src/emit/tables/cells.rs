//! The table of the bits that a tree needs only at times, which `==` and `hash` leave out otherwise.

use std::collections::HashMap;

use bt_common::field::{Cell, Field, Within};
use proc_macro2::{Literal, TokenStream};

use crate::emit::number;
use crate::emit::routines::state::field;
use crate::lower::{Lifetime, Machine, TimerId};
use crate::plan::{self, Code, forks_around};
use crate::resolve::{NodeId, Tree};

/// The rows of the runtime's `Cells::CELLS`.
pub(crate) fn cells(tree: &Tree, machine: &Machine, code: &Code) -> Vec<TokenStream> {
    table(tree, machine, code).rows.iter().map(tokens).collect()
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
        if let Some(bits) = code.layout.counters[id] {
            table.add(bits, counter.owner, counter.lifetime);
        }
    }
    for (id, timer) in machine.timers.iter() {
        let Some(byte) = code.layout.timers[id] else {
            continue;
        };
        let bits = plan::bits(byte * 8, timer.bytes() * 8);
        let row = if let Some(armed) = timer.armed.and_then(|armed| code.layout.counters[armed]) {
            let around = table.add(Field::Empty, timer.owner, timer.lifetime);
            Some(table.row(bits, Within(armed, 1, 1), around))
        } else {
            table.add(bits, timer.owner, timer.lifetime)
        };
        table.timers.extend(row.map(|row| (id, row)));
    }
    table
}

struct Table<'a> {
    tree: &'a Tree,
    machine: &'a Machine,
    code: &'a Code,
    rows: Vec<Cell>,
    /// The row that says whether a node that forks is running.
    forks: HashMap<NodeId, Option<usize>>,
    timers: HashMap<TimerId, usize>,
}

impl Table<'_> {
    /// Adds a row, and returns its position, unless the bits are always needed.
    fn add(&mut self, bits: Field, owner: NodeId, lifetime: Lifetime) -> Option<usize> {
        let layout = &self.code.layout;
        let mut test = layout.within(layout.places_before_a_result(owner));
        match lifetime {
            Lifetime::Tree | Lifetime::Stop => return None,
            Lifetime::At(place) => {
                let number = layout.number_of(owner, place).unwrap_or(u32::MAX);
                test = Within(test.0, number, number);
            }
            Lifetime::Tick | Lifetime::Run => {}
        }
        let around = self.row_of_fork(owner);
        Some(self.row(bits, test, around))
    }

    fn row_of_fork(&mut self, below: NodeId) -> Option<usize> {
        let fork = forks_around(below, self.tree, self.machine).next()?;
        if !self.forks.contains_key(&fork) {
            let row = self.add(Field::Empty, fork, Lifetime::Run);
            self.forks.insert(fork, row);
        }
        self.forks[&fork]
    }

    fn row(&mut self, field: Field, test: Within, around: Option<usize>) -> usize {
        let bits = match field {
            Field::Bits(first, width) => (first, width),
            Field::Empty | Field::Main => (0, 0),
        };
        self.rows.push(Cell { bits, test, around });
        self.rows.len() - 1
    }
}

fn tokens(&Cell { bits, test, around }: &Cell) -> TokenStream {
    let Within(tested, first, last) = test;
    let [bit, width, first, last] =
        [bits.0, bits.1.into(), first, last].map(Literal::u32_unsuffixed);
    let tested = field(tested);
    let around = (around.map(number)).map_or(code!(__bt::None), |row| code!(__bt::Some(#row)));
    code!(__bt::Cell { bits: (#bit, #width), test: __bt::Within(#tested, #first, #last), around: #around })
}
