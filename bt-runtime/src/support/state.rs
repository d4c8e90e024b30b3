//! The state of a tree: a few bytes, which the compiler divides into fields and deadlines.

use super::deadline::PASSED;

/// Where a number is kept. Up to 8 bits lie within one byte, and 16 or 32 start at a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    bit: u32,
    width: u8,
}

#[cfg_attr(optimized, inline(always))]
pub const fn field(bit: u32, width: u8) -> Field {
    Field { bit, width }
}

impl Field {
    /// The place of something that never runs: it takes no room, and reads 0.
    pub const EMPTY: Self = field(0, 0);

    #[cfg_attr(optimized, inline(always))]
    const fn byte(self) -> usize {
        self.bit as usize / 8
    }

    #[cfg_attr(optimized, inline(always))]
    const fn mask(self) -> u8 {
        u8::MAX >> (8 - self.width) << (self.bit % 8)
    }
}

/// All zeros is an idle tree that remembers nothing.
///
/// Bytes have no alignment, so a tree is never padded on their account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State<const BYTES: usize>(pub [u8; BYTES]);

impl<const BYTES: usize> State<BYTES> {
    pub const NEW: Self = Self([0; BYTES]);

    #[cfg_attr(optimized, inline(always))]
    pub fn get(&self, field: Field) -> u32 {
        match field.width {
            0 => 0,
            16 => u16::from_ne_bytes(self.read(field.byte())).into(),
            32 => u32::from_ne_bytes(self.read(field.byte())),
            _ => ((self.0[field.byte()] & field.mask()) >> (field.bit % 8)).into(),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    #[expect(clippy::cast_possible_truncation, reason = "the value fits the field")]
    pub fn set(&mut self, field: Field, value: u32) {
        match field.width {
            16 => self.write(field.byte(), (value as u16).to_ne_bytes()),
            32 => self.write(field.byte(), value.to_ne_bytes()),
            _ => {
                let byte = &mut self.0[field.byte()];
                *byte = *byte & !field.mask() | (value as u8) << (field.bit % 8);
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
        self.0.split_at_checked(byte)?.1.first_chunk()
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn chunk_mut<const N: usize>(&mut self, byte: usize) -> Option<&mut [u8; N]> {
        self.0.split_at_mut_checked(byte)?.1.first_chunk_mut()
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
            let mut state = State([u8::MAX; 8]);
            state.set(field(bit, width), 0);
            for (other, other_width) in fields {
                let full = u32::MAX >> (32 - other_width);
                let expected = if other == bit { 0 } else { full };
                assert_eq!(state.get(field(other, other_width)), expected);
            }
        }
    }

    #[test]
    fn a_counter_stops_at_zero() {
        let (mut state, counter) = (State::<1>::NEW, field(2, 2));
        state.set(counter, 2);
        assert_eq!(
            [(); 4].map(|()| state.spend(counter)),
            [true, true, false, false]
        );
        assert_eq!(state, State::NEW);
    }
}
