//! How generated code picks the way in which a value is saved, and finds that there is none.
//!
//! A macro cannot ask whether a type has a trait. But rustc passes over an inherent constant whose
//! bounds do not hold, and then finds the constant of a trait.

use core::marker::PhantomData;

use serde::Serialize;

use super::entries::LoadWay;
use super::forms::LoadValue;
use super::holder::LoadValues;
use super::offers::{SaveValues, SaveWay};
use super::tree::SavedTree;
use super::ways::{AsTree, AsValue, NotAtAll};
use crate::support::diagnostics::checked::{Decoy, Fits, Impossible, checks};
use crate::support::type_of::TypeOf;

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

impl<T: Serialize> Bare<T> {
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

// Every use of a way goes through one of these checks, with `C` as the type that the user wrote. So
// each use gets the same error and no other, and rustc prints that once.
checks! {
    Saved<T> where V: SaveWay<T>,
    "`{C}` is saved with its tree, but does not implement `Serialize`", "the tree stores this",
    "derive `Serialize` for it, or keep it in the context",
    "a closure, a function, and a unit struct written as its bare name need no derive, unless `new = ..` builds it";

    Loaded<'de, T> where V: LoadWay<'de, T>,
    "`{C}` is loaded with its tree, but does not implement `Deserialize`", "the tree stores this",
    "derive `Deserialize` for it, or keep it in the context",
    "a closure, a function, and a unit struct written as its bare name need no derive, unless `new = ..` builds it";
}
