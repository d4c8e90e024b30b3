//! The state of a tree: the place where it rests, and a few bytes that the compiler divides into
//! fields and deadlines.

use super::Place;
use super::deadline::PASSED;

/// Where a number is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// The place of something that never runs: it takes no room, and reads 0.
    Empty,
    /// The place of the whole tree.
    Main,
    /// The first bit and the width. Up to 8 bits lie within one byte, and 16 or 32 start at a byte.
    Bits(u32, u8),
}

#[cfg_attr(optimized, inline(always))]
const fn byte(bit: u32) -> usize {
    bit as usize / 8
}

#[cfg_attr(optimized, inline(always))]
const fn mask(bit: u32, width: u8) -> u8 {
    u8::MAX >> (8 - width) << (bit % 8)
}

/// All zeros is an idle tree that remembers nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State<P, const BYTES: usize> {
    pub place: P,
    /// Bytes have no alignment, so a tree is never padded on their account.
    pub bytes: [u8; BYTES],
}

impl<P: Place, const BYTES: usize> State<P, BYTES> {
    pub const NEW: Self = Self {
        place: P::IDLE,
        bytes: [0; BYTES],
    };

    #[cfg_attr(optimized, inline(always))]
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
    pub fn swap(&mut self, a: Field, b: Field) {
        let (in_a, in_b) = (self.get(a), self.get(b));
        self.set(a, in_b);
        self.set(b, in_a);
    }

    /// Takes one from a counter, unless it is at zero.
    #[cfg_attr(optimized, inline(always))]
    pub fn spend(&mut self, field: Field) -> bool {
        let mut left = self.get(field);
        let spent = spend(&mut left);
        if spent {
            self.set(field, left);
        }
        spent
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn end_wait(&mut self, byte: usize) {
        self.write(byte, PASSED);
    }

    #[cfg_attr(optimized, inline(always))]
    fn read<const N: usize>(&self, byte: usize) -> [u8; N] {
        self.chunk(byte).copied().unwrap_or([0; N])
    }

    #[cfg_attr(optimized, inline(always))]
    fn write<const N: usize>(&mut self, byte: usize, bytes: [u8; N]) {
        if let Some(chunk) = self.chunk_mut(byte) {
            *chunk = bytes;
        }
    }

    // These always find their bytes. Unlike slicing, they leave no panic behind at any `opt-level`.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn chunk<const N: usize>(&self, byte: usize) -> Option<&[u8; N]> {
        self.bytes.split_at_checked(byte)?.1.first_chunk()
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn chunk_mut<const N: usize>(&mut self, byte: usize) -> Option<&mut [u8; N]> {
        self.bytes.split_at_mut_checked(byte)?.1.first_chunk_mut()
    }
}

/// Takes one from a counter, unless it is at zero.
#[cfg_attr(optimized, inline(always))]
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
            let mut state = State {
                place: (),
                bytes: [u8::MAX; 8],
            };
            state.set(Field::Bits(bit, width), 0);
            for (other, other_width) in fields {
                let full = u32::MAX >> (32 - other_width);
                let expected = if other == bit { 0 } else { full };
                assert_eq!(state.get(Field::Bits(other, other_width)), expected);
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
