//! Reading and writing the timers in the bytes of a tree, and of each subtree in it.

use std::cell::Cell;
use std::ops::Range;
use std::time::Duration;

use bt_runtime::__private::terms::{Fields, Wait};
use bt_runtime::__private::timers::{self, Remark, Timers};
use bt_runtime::__private::{self as runtime, Field, State, Upkeep};
use bt_runtime::Behavior;

const EXACT_BYTES: usize = 12;
const COUNT_BYTES: usize = 4;

/// A timer that is in use.
#[derive(Clone, Copy)]
pub(super) struct Timer {
    /// Its node's row in the table of its tree.
    pub(super) node: usize,
    pub(super) lateness: Lateness,
    pub(super) end: End,
}

/// Whether it matters how long ago a wait ended. It does for the beat of `repeat(.., every = ..)`.
#[derive(Clone, Copy)]
pub(super) enum Lateness {
    Ignored,
    /// Only what is left over after whole periods of this length matters.
    Modulo(Duration),
    /// The period is computed, so any lateness may matter.
    Kept,
}

/// What a timer holds.
#[derive(Clone, Copy)]
pub(super) enum End {
    Exact(Wait),
    /// The count of a wrapping clock at which the wait ends.
    AtCount(u32),
    /// The counts that were left when a pause began. It has wrapped below zero if the wait was over.
    CountsLeft(u32),
}

type Change = fn(Timer) -> End;

// The runtime's requests hold no borrows, so a tree shows its timers to a plain function.
thread_local! {
    static CHANGE: Cell<Change> = const { Cell::new(|timer| timer.end) };
}

/// Has each timer that is in use hold what `change` gives for it. The others are cleared, so that a
/// key that is made with `Debug` has no moment in it that is past.
pub(super) fn change_each<W>(tree: &mut impl Behavior<W>, change: Change) {
    CHANGE.set(change);
    tree.__upkeep(
        None,
        Upkeep::VisitTimers(|tree| Bytes(tree).change_each(CHANGE.get())),
    );
}

struct Bytes<'a>(Timers<'a>);

impl Bytes<'_> {
    fn change_each(&mut self, change: Change) {
        for &timers::Timer(node, byte, cell, remarks) in self.0.timers {
            let (byte, is_wrapping) = (byte as usize, remarks.contains(&Remark::Wrapping));
            if !remarks.contains(&Remark::Lasting) && !self.needs(&self.0.cells[cell as usize]) {
                self.clear(bytes_of(&self.0.cells[cell as usize]));
                continue;
            }
            let is_frozen = (remarks.iter())
                .any(|it| matches!(*it, Remark::PausedBy(flag) if self.get(flag) != 0));
            let lateness = remarks.iter().find_map(|remark| match *remark {
                Remark::Beat(period) => Some(period.map_or(Lateness::Kept, Lateness::Modulo)),
                _ => None,
            });
            let (mut window, count) = (self.window(byte), Field::Bits(0, 32));
            let end = match (is_wrapping, is_frozen) {
                (false, _) => End::Exact(window.wait(0, is_frozen)),
                (true, false) => End::AtCount(window.get(count)),
                (true, true) => End::CountsLeft(window.get(count)),
            };
            let (node, lateness) = (node.into(), lateness.unwrap_or(Lateness::Ignored));
            match change(Timer {
                node,
                lateness,
                end,
            }) {
                End::Exact(wait) => window.set_wait(0, wait),
                End::AtCount(new) | End::CountsLeft(new) => window.set(count, new),
            }
            let length = if is_wrapping {
                COUNT_BYTES
            } else {
                EXACT_BYTES
            };
            self.0.bytes[byte..][..length].copy_from_slice(&window.bytes[..length]);
        }
    }

    /// The bytes from one on, as a state of their own, which the runtime knows how to read.
    fn window(&self, byte: usize) -> State<(), EXACT_BYTES> {
        let (mut window, bytes) = (State::NEW, &self.0.bytes[byte..]);
        let length = bytes.len().min(EXACT_BYTES);
        window.bytes[..length].copy_from_slice(&bytes[..length]);
        window
    }

    fn get(&self, field: Field) -> u32 {
        match field {
            Field::Empty => 0,
            Field::Main => self.0.place,
            Field::Bits(bit, width) => self
                .window(bit as usize / 8)
                .get(Field::Bits(bit % 8, width)),
        }
    }

    fn needs(&self, cell: &runtime::Cell) -> bool {
        cell.is_needed(self.0.cells, |field| self.get(field))
    }

    /// Branches that never run together share their bytes, so those that another needs are left.
    fn clear(&mut self, stale: Range<usize>) {
        for byte in stale {
            let is_taken = |cell| bytes_of(cell).contains(&byte) && self.needs(cell);
            if self.0.bytes[byte] != 0 && !self.0.cells.iter().any(is_taken) {
                self.0.bytes[byte] = 0;
            }
        }
    }
}

fn bytes_of(cell: &runtime::Cell) -> Range<usize> {
    let (bit, width) = (cell.bits.0 as usize, usize::from(cell.bits.1));
    bit / 8..(bit + width).div_ceil(8)
}
