//! The derives that `bt!` implements itself.

use syn::Meta;

/// A `Serialize` or a `Deserialize` in an item's `derive`, which `bt!` implements itself.
pub(crate) struct Derive {
    pub(crate) direction: Direction,
    pub(crate) path: syn::Path,
    /// The condition of each `cfg_attr` around the derive.
    pub(crate) conditions: Vec<Meta>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Save,
    Load,
}
