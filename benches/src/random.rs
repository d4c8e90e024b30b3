/// A xorshift generator. It is four bytes, since every agent of a crowd carries one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Random(u32);

impl Random {
    /// A generator whose numbers depend on `seed` alone.
    #[must_use]
    pub fn seeded(seed: u32) -> Self {
        // Spreads neighbouring seeds apart, and avoids zero, which xorshift never leaves.
        Self(seed.wrapping_add(1).wrapping_mul(0x9E37_79B9).max(1))
    }

    /// Any number but 0.
    #[inline]
    pub fn bits(&mut self) -> u32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0
    }

    /// A number in `0..limit`.
    #[inline]
    pub fn below(&mut self, limit: u8) -> u8 {
        let [scaled, ..] = ((self.bits() >> 8) * u32::from(limit)).to_be_bytes();
        scaled
    }

    /// True once in `times`, on average.
    #[inline]
    pub fn one_in(&mut self, times: u8) -> bool {
        self.below(times) == 0
    }
}
