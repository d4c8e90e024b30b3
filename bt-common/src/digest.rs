//! The hash by which a save knows a node or a name. Saves hold it, so it may never change.

use core::fmt;
use core::hash::Hasher;

/// A 64-bit FNV-1a hash.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digest(u64);

impl Default for Digest {
    #[inline]
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Digest {
    #[inline]
    pub fn of(text: &str) -> Self {
        Self::default().bytes(text.as_bytes())
    }

    /// Adds one word, and a byte that no text has.
    pub fn then(self, word: &str) -> Self {
        self.bytes(word.as_bytes()).bytes(&[0xff])
    }

    pub fn with(self, other: Self) -> Self {
        self.bytes(&other.0.to_be_bytes())
    }

    #[inline]
    pub fn bytes(self, bytes: &[u8]) -> Self {
        let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Self(bytes.iter().fold(self.0, step))
    }

    /// The last byte of a text hardly reaches the high bits, until they are multiplied once more.
    fn highest<const N: usize>(self) -> [u8; N] {
        let mixed = self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15).to_be_bytes();
        core::array::from_fn(|index| mixed[index])
    }

    pub fn byte(self) -> u8 {
        u8::from_be_bytes(self.highest())
    }

    pub fn short(self) -> u16 {
        u16::from_be_bytes(self.highest())
    }

    pub fn word(self) -> u32 {
        u32::from_be_bytes(self.highest())
    }
}

impl Hasher for Digest {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        *self = self.bytes(bytes);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

impl fmt::Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.write(text.as_bytes());
        Ok(())
    }
}
