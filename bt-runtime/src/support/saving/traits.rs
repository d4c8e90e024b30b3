//! What the compiler implements for a tree that derives serde's traits.
//!
//! A *holder* is the struct that has a tree's parameters, variables and leaves: the tree itself, or
//! for an `inline tree` the struct that a caller stores. A *slot* holds a value for a run.

use bt_common::progress::Shape;
use bt_common::terms::{Fault, Fields, View};
use serde::de::SeqAccess;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Draft, Entries, Finding, Output, Tuple};

pub struct Description {
    pub name: &'static str,
    pub shape: Shape<'static>,
    /// Those that it may have had in format 1, before it took the steps of an upgrade.
    pub fingerprints: &'static [u64],
    /// How many wrapping clocks it has.
    pub clocks: usize,
}

pub trait SavedTree: Sized {
    type Values: Holder;
    type State: Fields + Copy;

    const DESCRIPTION: &'static Description;
    const IDLE: Self::State;

    /// The `HZ` of one of its wrapping clocks.
    fn rate(clock: usize) -> u32;

    /// An array with an element for each node.
    fn per_node<T: Copy>(blank: T) -> impl AsMut<[T]>;

    fn state(&self) -> &Self::State;

    fn state_mut(&mut self) -> &mut Self::State;

    fn values(&self) -> &Self::Values;

    fn values_mut(&mut self) -> &mut Self::Values;

    fn idle_with(values: Self::Values) -> Self;
}

#[cfg(feature = "alloc")]
impl<T: SavedTree> SavedTree for alloc::boxed::Box<T> {
    type Values = T::Values;
    type State = T::State;

    const DESCRIPTION: &'static Description = T::DESCRIPTION;
    const IDLE: T::State = T::IDLE;

    fn rate(clock: usize) -> u32 {
        T::rate(clock)
    }

    fn per_node<E: Copy>(blank: E) -> impl AsMut<[E]> {
        T::per_node(blank)
    }

    fn state(&self) -> &T::State {
        T::state(self)
    }

    fn state_mut(&mut self) -> &mut T::State {
        T::state_mut(self)
    }

    fn values(&self) -> &T::Values {
        T::values(self)
    }

    fn values_mut(&mut self) -> &mut T::Values {
        T::values_mut(self)
    }

    fn idle_with(values: T::Values) -> Self {
        Self::new(T::idle_with(values))
    }
}

#[diagnostic::on_unimplemented(
    message = "this inline tree is saved with the tree that inlines it, but does not derive serde's traits",
    label = "its leaves are stored here",
    note = "add `#[derive(Serialize, Deserialize)]` to the `inline tree`"
)]
pub trait Holder {
    /// Reports what the state has to agree with. `root` is the number of this tree's first node.
    fn inspect(&self, root: u16, report: &mut Report<'_>);

    /// The count of a loop, if that is a constant or a stored value.
    fn total(&self, node: u16) -> Option<u32>;
}

/// Takes a finding and its node.
pub type Report<'a> = dyn FnMut(u16, Finding) + 'a;

pub(super) fn agree(view: View<'_>, values: &dyn Holder) -> Result<(), Fault> {
    let mut verdict = Ok(());
    values.inspect(0, &mut |node, finding| {
        verdict = verdict.and_then(|()| view.check_finding(node, finding));
    });
    verdict
}

#[diagnostic::on_unimplemented(
    message = "this inline tree is saved with the tree that inlines it, but does not derive serde's traits",
    label = "its leaves are stored here",
    note = "add `#[derive(Serialize, Deserialize)]` to the `inline tree`"
)]
pub trait SaveValues: Holder {
    /// An array with an element for each value.
    fn per_value() -> impl AsMut<[bool]>;

    /// Whether `new` may be called just for a comparison. The storage of a task is claimed once.
    fn can_be_made_again() -> bool;

    /// Offers each value. `base` is what the source of a caller makes of this holder.
    fn offer<O: Output>(&self, base: Option<&Self>, output: &mut O) -> Result<(), O::Error>;
}

#[diagnostic::on_unimplemented(
    message = "this inline tree is saved with the tree that inlines it, but does not derive serde's traits",
    label = "its leaves are stored here",
    note = "add `#[derive(Serialize, Deserialize)]` to the `inline tree`"
)]
pub trait LoadValues<'de>: Holder + Sized {
    const NAME: &'static str;
    const VARIABLES: &'static [&'static str];
    /// How many values it had in format 1.
    const COUNT: usize;

    /// Reads the entries into the draft, which it builds if that is empty.
    fn load<A: SeqAccess<'de>>(
        draft: &mut Draft<'_, Self>,
        entries: &mut Entries<'_, A>,
    ) -> Result<(), A::Error>;

    fn load_tuple<A: SeqAccess<'de>>(tuple: &mut Tuple<A>) -> Result<Self, A::Error>;

    /// Empties the slots and builds the leaves anew, for a tree that has lost its place.
    fn start_afresh(&mut self);
}

/// `Serialize`, with a message for a leaf that lacks it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is saved with its tree, but does not implement `Serialize`",
    label = "the tree stores this",
    note = "derive `Serialize` for it, or keep it in the context",
    note = "a closure, a function, and a unit struct written as its bare name need no derive, unless `new = ..` builds it"
)]
pub trait SaveValue {
    fn save<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
}

#[diagnostic::do_not_recommend]
impl<V: Serialize> SaveValue for V {
    fn save<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize(serializer)
    }
}

/// `Deserialize`, with a message for a leaf that lacks it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is loaded with its tree, but does not implement `Deserialize`",
    label = "the tree stores this",
    note = "derive `Deserialize` for it, or keep it in the context",
    note = "a closure, a function, and a unit struct written as its bare name need no derive, unless `new = ..` builds it"
)]
pub trait LoadValue<'de>: Sized {
    fn load<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
}

#[diagnostic::do_not_recommend]
impl<'de, V: Deserialize<'de>> LoadValue<'de> for V {
    fn load<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}

/// `Subtree::is_busy` for a tree with no one type of context, which cannot ask `Behavior`.
pub trait KnownTree {
    fn __is_busy(&self, is_slow: bool) -> bool;
}

#[cfg(feature = "alloc")]
impl<T: KnownTree> KnownTree for alloc::boxed::Box<T> {
    fn __is_busy(&self, is_slow: bool) -> bool {
        T::__is_busy(self, is_slow)
    }
}

/// Method lookup comes to this, through one more `&`, for any type that is not a [`KnownTree`].
pub trait UnknownTree {
    fn __is_busy(&self, _: bool) -> bool {
        false
    }
}

impl<T> UnknownTree for &T {}
