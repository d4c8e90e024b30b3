//! The *mark* of a list's item, which is its hash if it has one. A `for_each` knows an item again by it.

use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

/// Gives the mark of an item that has one.
pub(super) type Mark<T> = fn(&T) -> Option<u32>;

/// `Marks::<T>::__MARK` hashes a `T` that has `Hash`. Any other gets the constant of [`Unmarked`].
pub struct Marks<T>(PhantomData<T>);

impl<T: Hash> Marks<T> {
    pub const __MARK: Mark<T> = |item| {
        let mut hasher = Marker(0x811c_9dc5);
        item.hash(&mut hasher);
        Some(hasher.0)
    };
}

pub trait Unmarked<T> {
    const __MARK: Mark<T> = |_| None;
}

impl<T> Unmarked<T> for Marks<T> {}

/// A polynomial hash, since `core` has no hasher that is not deprecated. It takes a word at a time,
/// so the mark of a small number is one addition.
struct Marker(u32);

impl Hasher for Marker {
    #[inline]
    fn write_u32(&mut self, word: u32) {
        self.0 = self.0.wrapping_mul(0x9e37_79b1).wrapping_add(word);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        let words = words.iter().copied().map(u32::from_ne_bytes);
        for word in words.chain(rest.iter().copied().map(u32::from)) {
            self.write_u32(word);
        }
    }

    fn finish(&self) -> u64 {
        self.0.into()
    }
}
