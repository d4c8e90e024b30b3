//! The ways in which a value is saved, and how generated code picks one by the value's type.
//!
//! A macro cannot ask whether a type has a trait. But rustc passes over an inherent constant whose
//! bounds do not hold, and then finds that of a trait.

use core::marker::PhantomData;

use super::{LoadValue, LoadValues, SaveValue, SaveValues, SavedTree};

/// Whole, by its own `Serialize`.
#[derive(Clone, Copy)]
pub struct AsValue;

/// A subtree that `bt!` has made, which leaves out what its caller's source has given it.
#[derive(Clone, Copy)]
pub struct AsTree;

/// The values of an inline tree.
#[derive(Clone, Copy)]
pub struct AsPart;

/// A leaf with no size, which needs no derive.
#[derive(Clone, Copy)]
pub struct NotAtAll;

pub struct Subtree<T>(PhantomData<T>);

impl<T: SavedTree<Values: SaveValues>> Subtree<T> {
    pub const TO_SAVE: AsTree = AsTree;
}

impl<'de, T: SavedTree<Values: LoadValues<'de>>> Subtree<T> {
    pub const TO_LOAD: AsTree = AsTree;
}

pub trait OtherSubtree {
    const TO_SAVE: AsValue = AsValue;
    const TO_LOAD: AsValue = AsValue;
}

impl<T> OtherSubtree for Subtree<T> {}

/// A leaf that is written as a bare name: a unit struct, or a constant, which may have state.
pub struct Bare<T>(PhantomData<T>);

impl<T: SaveValue> Bare<T> {
    pub const TO_SAVE: AsValue = AsValue;
    pub const SAVES_ALL: bool = true;
}

impl<'de, T: LoadValue<'de>> Bare<T> {
    pub const TO_LOAD: AsValue = AsValue;
    pub const LOADS_ALL: bool = true;
}

pub trait OtherBare {
    const TO_SAVE: NotAtAll = NotAtAll;
    const TO_LOAD: NotAtAll = NotAtAll;
    const SAVES_ALL: bool;
    const LOADS_ALL: bool = Self::SAVES_ALL;
}

impl<T> OtherBare for Bare<T> {
    const SAVES_ALL: bool = size_of::<T>() == 0;
}
