//! What the compiler implements for a tree that derives serde's traits.
//!
//! A *holder* is the struct that has a tree's parameters, variables and leaves: the tree itself, or
//! for an `inline tree` the struct that a caller stores. A *slot* holds a value for a run.

use bt_common::progress::{Link, Listing, Shape};
use bt_common::terms::{Fault, Fields, Finding, View};

pub struct Description {
    pub name: &'static str,
    pub shape: Shape<'static>,
    /// The fingerprints that the tree may have had in format 1, before or after an upgrade of its source.
    pub fingerprints: &'static [u64],
    /// How many wrapping clocks the tree has.
    pub clocks: usize,
}

pub trait SavedTree: Sized {
    type Values: Holder;
    type State: Fields + Copy;

    const DESCRIPTION: &'static Description;
    const IDLE: Self::State;

    /// The `HZ` of one of its wrapping clocks.
    fn rate(clock: usize) -> u32;

    /// An array with a [`Link::BLANK`] for each node.
    fn links() -> impl AsMut<[Link]>;

    /// An array with a default listing for each node.
    fn listings() -> impl AsMut<[Listing]>;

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

    fn links() -> impl AsMut<[Link]> {
        T::links()
    }

    fn listings() -> impl AsMut<[Listing]> {
        T::listings()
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

pub trait Holder {
    /// Reports what the state has to agree with. `root` is the number of this tree's first node.
    fn __inspect(&self, root: u16, report: &mut Report<'_>);

    /// The count of a loop, if that is a constant or a stored value.
    fn __total(&self, node: u16) -> Option<u32>;
}

/// Takes a finding and its node.
pub type Report<'a> = dyn FnMut(u16, Finding) + 'a;

pub(super) fn agree(view: View<'_>, values: &dyn Holder) -> Result<(), Fault> {
    let mut verdict = Ok(());
    values.__inspect(0, &mut |node, finding| {
        verdict = verdict.and_then(|()| view.check_finding(node, finding));
    });
    verdict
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

/// Method lookup comes to this trait, through one more `&`, for a type that is no [`KnownTree`] or
/// no [`Holder`]. An inline tree that is no holder is reported where its values are saved.
pub trait UnknownTree {
    fn __inspect(&self, _: u16, _: &mut Report<'_>) {}

    fn __total(&self, _: u16) -> Option<u32> {
        None
    }

    fn __is_busy(&self, _: bool) -> bool {
        false
    }
}

impl<T> UnknownTree for &T {}
