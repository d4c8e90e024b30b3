//! The state of a tree: the place where it rests, and a few bytes that the compiler divides into
//! fields and timers.

use core::fmt;
use core::marker::PhantomData;

use bt_common::field::Field;

use super::place::Place;

#[cfg_attr(optimized, inline(always))]
#[cfg_attr(not(optimized), inline)]
const fn byte(bit: u32) -> usize {
    bit as usize / 8
}

#[cfg_attr(optimized, inline(always))]
#[cfg_attr(not(optimized), inline)]
const fn mask(bit: u32, width: u8) -> u8 {
    u8::MAX >> (8 - width) << (bit % 8)
}

/// All zeros is an idle tree that remembers nothing. `T` has the [`Cells`](super::cells::Cells).
pub struct State<P, const BYTES: usize, T = ()> {
    pub place: P,
    /// Bytes have no alignment, so a tree is never padded on their account. They begin with a bit
    /// for each slow stop.
    pub bytes: [u8; BYTES],
    tree: PhantomData<fn() -> *const T>,
}

// Derives would ask the same of `T`, which is the tree that they are derived for.
impl<P: Place, const BYTES: usize, T> Clone for State<P, BYTES, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Place, const BYTES: usize, T> Copy for State<P, BYTES, T> {}

impl<P: Place, const BYTES: usize, T> fmt::Debug for State<P, BYTES, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State")
            .field("place", &self.place.number())
            .field("bytes", &self.bytes)
            .finish()
    }
}

impl<P: Place, const BYTES: usize, T> State<P, BYTES, T> {
    pub const NEW: Self = Self {
        place: P::IDLE,
        bytes: [0; BYTES],
        tree: PhantomData,
    };

    /// A copy of the state whose type does not name its tree, and so cannot be compared by its cells.
    pub(crate) fn without_cells(self) -> State<P, BYTES> {
        State {
            place: self.place,
            bytes: self.bytes,
            tree: PhantomData,
        }
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    pub fn get(&self, field: Field) -> u32 {
        match field {
            Field::Empty => 0,
            Field::Main => self.place.number(),
            Field::Bits(bit, 16) => u16::from_ne_bytes(self.read(byte(bit))).into(),
            Field::Bits(bit, 32) => u32::from_ne_bytes(self.read(byte(bit))),
            Field::Bits(bit, width) => {
                ((self.bytes[byte(bit)] & mask(bit, width)) >> (bit % 8)).into()
            }
        }
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    #[expect(clippy::cast_possible_truncation, reason = "the value fits the field")]
    pub fn set(&mut self, field: Field, value: u32) {
        match field {
            Field::Empty => {}
            Field::Main => self.place = P::numbered(value),
            Field::Bits(bit, 16) => self.write(byte(bit), (value as u16).to_ne_bytes()),
            Field::Bits(bit, 32) => self.write(byte(bit), value.to_ne_bytes()),
            Field::Bits(bit, width) => {
                let shared = &mut self.bytes[byte(bit)];
                *shared = *shared & !mask(bit, width) | (value as u8) << (bit % 8);
            }
        }
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    pub fn swap(&mut self, a: Field, b: Field) {
        let (in_a, in_b) = (self.get(a), self.get(b));
        self.set(a, in_b);
        self.set(b, in_a);
    }

    /// Takes one from a counter, unless it is at zero.
    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    pub fn spend(&mut self, field: Field) -> bool {
        // A narrow counter is tested and lowered where it lies, with no shift. That hides its range
        // from the optimizer, which could otherwise leave out the masks, and so it takes more flash.
        if let Field::Bits(bit, width @ ..=8) = field
            && !cfg!(optimized_for_size)
        {
            let shared = &mut self.bytes[byte(bit)];
            let spent = *shared & mask(bit, width) != 0;
            if spent {
                *shared = shared.wrapping_sub(1 << (bit % 8));
            }
            return spent;
        }
        let mut left = self.get(field);
        let spent = spend(&mut left);
        if spent {
            self.set(field, left);
        }
        spent
    }

    /// Whether any bit from `first` to `last` is set.
    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    pub fn any(&self, first: u32, last: u32) -> bool {
        let (from_first, to_last) = (u8::MAX << (first % 8), u8::MAX >> (7 - last % 8));
        match self.bytes.get(byte(first)..=byte(last)).unwrap_or_default() {
            [] => false,
            [only] => only & from_first & to_last != 0,
            [head, middle @ .., tail] => {
                middle
                    .iter()
                    .fold(head & from_first | tail & to_last, |all, byte| all | byte)
                    != 0
            }
        }
    }

    /// An *open bit* says that a node still owes its clean-up. Only a caught panic makes that matter.
    #[inline(always)]
    pub fn set_open(&mut self, bit: u32, is_open: bool) {
        if cfg!(panic = "unwind") {
            self.set(Field::Bits(bit, 1), is_open.into());
        }
    }

    #[inline(always)]
    pub fn any_is_open(&self, first: u32, last: u32) -> bool {
        cfg!(panic = "unwind") && self.any(first, last)
    }

    /// Clears all but the first bits, which are about what is still stopping.
    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    pub fn forget(&mut self, kept_bits: u32) {
        self.place = P::IDLE;
        if let Some([partly, others @ ..]) = self.bytes.get_mut(byte(kept_bits)..) {
            *partly &= !(u8::MAX << (kept_bits % 8));
            others.fill(0);
        }
    }
}

/// The bytes of any tree's state, so that the code for timers need not name its parameters.
pub trait StateBytes {
    /// Always finds its bytes. Unlike slicing, it leaves no panic behind at any `opt-level`.
    fn chunk<const N: usize>(&self, byte: usize) -> Option<&[u8; N]>;

    fn chunk_mut<const N: usize>(&mut self, byte: usize) -> Option<&mut [u8; N]>;

    #[inline(always)]
    fn word(&self, byte: usize) -> u32 {
        u32::from_ne_bytes(self.read(byte))
    }

    #[inline(always)]
    fn set_word(&mut self, byte: usize, word: u32) {
        self.write(byte, word.to_ne_bytes());
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn read<const N: usize>(&self, byte: usize) -> [u8; N] {
        self.chunk(byte).copied().unwrap_or([0; N])
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn write<const N: usize>(&mut self, byte: usize, bytes: [u8; N]) {
        if let Some(chunk) = self.chunk_mut(byte) {
            *chunk = bytes;
        }
    }
}

impl<P, const BYTES: usize, T> StateBytes for State<P, BYTES, T> {
    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn chunk<const N: usize>(&self, byte: usize) -> Option<&[u8; N]> {
        self.bytes.split_at_checked(byte)?.1.first_chunk()
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn chunk_mut<const N: usize>(&mut self, byte: usize) -> Option<&mut [u8; N]> {
        self.bytes.split_at_mut_checked(byte)?.1.first_chunk_mut()
    }
}

/// Takes one from a counter, unless it is at zero.
#[cfg_attr(optimized, inline(always))]
#[cfg_attr(not(optimized), inline)]
pub fn spend(left: &mut u32) -> bool {
    let spent = *left != 0;
    if spent {
        *left -= 1;
    }
    spent
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_leave_their_neighbours_alone() {
        let fields = [(0, 3), (3, 1), (4, 4), (8, 8), (16, 16), (32, 32)];
        for (bit, width) in fields {
            let mut state = State::<(), 8>::NEW;
            state.bytes.fill(u8::MAX);
            state.set(Field::Bits(bit, width), 0);
            for (other, other_width) in fields {
                let full = u32::MAX >> (32 - other_width);
                let expected = if other == bit { 0 } else { full };
                assert_eq!(state.get(Field::Bits(other, other_width)), expected);
            }
        }
    }

    #[test]
    fn a_range_of_bits_is_tested_and_kept_exactly() {
        for bit in 0..32 {
            let mut state = State::<(), 4>::NEW;
            state.set(Field::Bits(bit, 1), 1);
            for first in 0..32 {
                assert!(
                    (first..32).all(|last| state.any(first, last) == (first..=last).contains(&bit))
                );
                let mut reset = state;
                reset.forget(first);
                assert_eq!(reset.any(0, 31), bit < first);
            }
        }
    }

    #[test]
    fn a_counter_stops_at_zero() {
        let (mut state, counter) = (State::<(), 1>::NEW, Field::Bits(2, 2));
        state.set(counter, 2);
        assert_eq!(
            [(); 4].map(|()| state.spend(counter)),
            [true, true, false, false]
        );
        assert_eq!(state, State::NEW);
    }
}
