//! Writing the list of a holder's values, without those that the source makes the same.
//!
//! A binary format needs the length of a list first, so the values are offered twice: to a
//! [`Survey`] that decides, and to a [`Listed`].

use core::convert::Infallible;

use bt_common::progress::Listing;
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::keys::{Form, Key};
use super::pack::{Packed, describes_itself, is_nothing};
use super::tree::Holder;

pub trait SaveValues: Holder {
    /// An array with an element for each value.
    fn per_value() -> impl AsMut<[bool]>;

    /// Whether `new` may be called just for a comparison. The storage of a task is claimed once.
    fn can_be_made_again() -> bool;

    /// Offers each value. `base` is what the source of a caller makes of this holder.
    fn offer<O: Output>(&self, base: Option<&Self>, output: &mut O) -> Result<(), O::Error>;
}

/// What a holder offers its values to.
pub trait Output {
    type Error;

    /// `value` is `None` for an empty slot. What the source makes of it is `base` if a caller has
    /// built the holder, and else what `build` gives, unless that needs what was given at run time.
    fn take<V, W: SaveWay<V>>(
        &mut self,
        way: W,
        key: Key<&'static str>,
        value: Option<&V>,
        base: Option<&V>,
        build: impl FnOnce() -> Option<V>,
    ) -> Result<(), Self::Error>;
}

pub(super) struct Survey<'f, 'l> {
    root: u16,
    /// For each value, whether it is saved.
    flags: &'f mut [bool],
    offered: usize,
    /// Empty where the outline is not wanted.
    listings: &'l mut [Listing],
    pub(super) saved: usize,
    unchanged_variables: usize,
    has_a_changed_variable: bool,
}

impl<'f, 'l> Survey<'f, 'l> {
    pub(super) fn of<H: SaveValues>(
        values: &H,
        base: Option<&H>,
        root: u16,
        flags: &'f mut [bool],
        listings: &'l mut [Listing],
    ) -> Self {
        let mut survey = Self {
            root,
            flags,
            offered: 0,
            listings,
            saved: 0,
            unchanged_variables: 0,
            has_a_changed_variable: false,
        };
        let Ok(()) = values.offer(base, &mut survey);
        survey
    }

    pub(super) fn list<H>(self, values: &'f H, base: Option<&'f H>) -> List<'f, H> {
        let names_all = self.has_a_changed_variable;
        List {
            values,
            base,
            root: self.root,
            flags: self.flags,
            entries: self.saved + usize::from(names_all) * self.unchanged_variables,
            names_all,
        }
    }
}

impl Output for Survey<'_, '_> {
    type Error = Infallible;

    #[inline]
    fn take<V, W: SaveWay<V>>(
        &mut self,
        _: W,
        mut key: Key<&'static str>,
        value: Option<&V>,
        base: Option<&V>,
        build: impl FnOnce() -> Option<V>,
    ) -> Result<(), Infallible> {
        let made = (base.is_none() && W::can_be_made_again())
            .then(build)
            .flatten();
        let base = base.or(made.as_ref());
        let saved = value.filter(|value| base.is_none_or(|base| W::differs(value, base)));
        self.offered += 1;
        if let Key::Variable(_) = key {
            self.has_a_changed_variable |= saved.is_some();
            self.unchanged_variables += usize::from(saved.is_none());
        }
        let Some(value) = saved else { return Ok(()) };
        self.flags[self.offered - 1] = true;
        self.saved += 1;
        if let Some(node) = key.node_mut().map(|node| *node + self.root)
            && let Some(listing) = self.listings.get_mut(usize::from(node))
        {
            match key {
                Key::Let(_) | Key::Held(_) => listing.has_given(),
                Key::Slot(_) | Key::Round(_) => listing.runs_with(),
                _ => listing.stores(),
            }
            W::list_nodes(value, base, node + 1, self.listings);
        }
        Ok(())
    }
}

/// The values of a holder, once it has been decided which are saved.
pub(super) struct List<'a, H> {
    values: &'a H,
    base: Option<&'a H>,
    root: u16,
    flags: &'a [bool],
    entries: usize,
    /// With every variable named, a loader can tell one that was deleted from one that was renamed.
    names_all: bool,
}

impl<H: SaveValues> Serialize for List<'_, H> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut listed = Listed {
            list: serializer.serialize_seq(Some(2 * self.entries))?,
            root: self.root,
            flags: self.flags.iter(),
            names_all: self.names_all,
        };
        if self.entries > 0 {
            self.values.offer(self.base, &mut listed)?;
        }
        listed.list.end()
    }
}

struct Listed<'a, S> {
    list: S,
    root: u16,
    flags: core::slice::Iter<'a, bool>,
    names_all: bool,
}

impl<S: SerializeSeq> Output for Listed<'_, S> {
    type Error = S::Error;

    fn take<V, W: SaveWay<V>>(
        &mut self,
        _: W,
        mut key: Key<&'static str>,
        value: Option<&V>,
        base: Option<&V>,
        build: impl FnOnce() -> Option<V>,
    ) -> Result<(), S::Error> {
        let below = key.node_mut().map_or(0, |node| {
            *node += self.root;
            *node + 1
        });
        match (self.flags.next(), value) {
            (Some(true), Some(value)) => {
                let is_wanted = W::USES_A_BASE && base.is_none() && W::can_be_made_again();
                let made = is_wanted.then(build).flatten();
                self.list.serialize_element(&key)?;
                W::write(value, base.or(made.as_ref()), below, &mut self.list)
            }
            _ if self.names_all && matches!(key, Key::Variable(_)) => {
                self.list.serialize_element(&key)?;
                self.list.serialize_element(&Empty(Form::Unchanged))
            }
            _ => Ok(()),
        }
    }
}

pub fn can_be_made_again<V, W: SaveWay<V>>(_: W) -> bool {
    W::can_be_made_again()
}

/// `root` is the number that the first node of an inline tree has.
pub trait SaveWay<V> {
    const USES_A_BASE: bool = true;

    fn can_be_made_again() -> bool {
        true
    }

    fn differs(value: &V, base: &V) -> bool;

    /// Marks the nodes inside an inline tree that have values, so that the outline lists them.
    fn list_nodes(_: &V, _base: Option<&V>, _root: u16, _: &mut [Listing]) {}

    fn write<S: SerializeSeq>(
        value: &V,
        base: Option<&V>,
        root: u16,
        list: &mut S,
    ) -> Result<(), S::Error>;
}

/// A value, in the form that suits it and the format.
pub(super) struct Suited<'a, V>(pub(super) &'a V);

impl<V: Serialize> Serialize for Suited<'_, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if is_nothing(self.0) {
            Empty(Form::Nothing).serialize(serializer)
        } else if describes_itself(&serializer) {
            InForm(Form::Value, self.0).serialize(serializer)
        } else {
            InForm(Form::Packed, &Packed(self.0)).serialize(serializer)
        }
    }
}

pub(super) struct Empty(pub(super) Form);

impl Serialize for Empty {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit_variant(Form::TYPE, self.0 as u32, self.0.name())
    }
}

pub(super) struct InForm<'a, V>(pub(super) Form, pub(super) &'a V);

impl<V: Serialize> Serialize for InForm<'_, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_variant(Form::TYPE, self.0 as u32, self.0.name(), self.1)
    }
}
