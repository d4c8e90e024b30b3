//! The ways in which a value is saved: whole, as a tree, as the values of an inline tree, or not at all.

use bt_common::progress::Listing;
use serde::de::SeqAccess;
use serde::ser::SerializeSeq;
use serde::{Deserializer, Serialize};

use super::draft::Draft;
use super::entries::{Entries, LoadWay};
use super::format_1;
use super::forms::{LoadValue, Skipper, ValueReader};
use super::holder::{LoadValues, PartReader, ValuesReader};
use super::keys::Form;
use super::load::{Record, load};
use super::offers::{Empty, InForm, SaveValues, SaveWay, Suited, Survey};
use super::pack::digest;
use super::save::Whole;
use super::tree::SavedTree;
use super::tuple::TupleWay;

/// A value that is saved whole, by its own `Serialize`.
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

impl<V: Serialize> SaveWay<V> for AsValue {
    const USES_A_BASE: bool = false;

    #[inline]
    fn differs(value: &V, base: &V) -> bool {
        // A value that cannot be written counts as changed, so that its error is heard.
        size_of::<V>() != 0
            && digest(base, usize::MAX).is_none_or(|made| digest(value, made.0) != Some(made))
    }

    fn write<S: SerializeSeq>(
        value: &V,
        _: Option<&V>,
        _: u16,
        list: &mut S,
    ) -> Result<(), S::Error> {
        list.serialize_element(&Suited(value))
    }
}

impl<T: SavedTree<Values: SaveValues>> SaveWay<T> for AsTree {
    fn can_be_made_again() -> bool {
        T::Values::can_be_made_again()
    }

    fn differs(tree: &T, base: &T) -> bool {
        let mut knows_something = false;
        for tree in [tree, base] {
            let view = T::DESCRIPTION.shape.table.view(tree.state());
            view.for_each_term(&mut |_, _| knows_something = true);
        }
        knows_something || AsPart::differs(tree.values(), base.values())
    }

    fn write<S: SerializeSeq>(
        tree: &T,
        base: Option<&T>,
        _: u16,
        list: &mut S,
    ) -> Result<(), S::Error> {
        list.serialize_element(&InForm(Form::Tree, &Whole(tree, base)))
    }
}

impl<H: SaveValues> SaveWay<H> for AsPart {
    fn can_be_made_again() -> bool {
        H::can_be_made_again()
    }

    fn differs(part: &H, base: &H) -> bool {
        Survey::of(part, Some(base), 0, H::per_value().as_mut(), &mut []).saved > 0
    }

    fn list_nodes(part: &H, base: Option<&H>, root: u16, listings: &mut [Listing]) {
        Survey::of(part, base, root, H::per_value().as_mut(), listings);
    }

    fn write<S: SerializeSeq>(
        part: &H,
        base: Option<&H>,
        root: u16,
        list: &mut S,
    ) -> Result<(), S::Error> {
        let mut flags = H::per_value();
        let survey = Survey::of(part, base, root, flags.as_mut(), &mut []);
        list.serialize_element(&InForm(Form::Part, &survey.list(part, base)))
    }
}

impl<V> SaveWay<V> for NotAtAll {
    #[inline]
    fn differs(_: &V, _: &V) -> bool {
        false
    }

    fn write<S: SerializeSeq>(_: &V, _: Option<&V>, _: u16, list: &mut S) -> Result<(), S::Error> {
        list.serialize_element(&Empty(Form::Unchanged))
    }
}

impl<'de, V: LoadValue<'de>> LoadWay<'de, V> for AsValue {
    const USES_A_BASE: bool = false;

    fn read<A: SeqAccess<'de>>(
        entries: &mut Entries<'_, A>,
        draft: &mut Draft<'_, V>,
    ) -> Result<(), A::Error> {
        entries.receive(ValueReader(draft)).map(drop)
    }

    fn start_afresh(value: &mut V, build: impl FnOnce() -> Option<V>) {
        if let Some(built) = build() {
            *value = built;
        }
    }
}

impl<'de, T: SavedTree<Values: LoadValues<'de>>> LoadWay<'de, T> for AsTree {
    fn read<A: SeqAccess<'de>>(
        entries: &mut Entries<'_, A>,
        draft: &mut Draft<'_, T>,
    ) -> Result<(), A::Error> {
        entries
            .receive(Record(draft, entries.loading.salvage))
            .map(drop)
    }

    fn start_afresh(tree: &mut T, _: impl FnOnce() -> Option<T>) {
        *tree.state_mut() = T::IDLE;
        tree.values_mut().start_afresh();
    }
}

impl<'de, H: LoadValues<'de>> LoadWay<'de, H> for AsPart {
    fn read<A: SeqAccess<'de>>(
        entries: &mut Entries<'_, A>,
        draft: &mut Draft<'_, H>,
    ) -> Result<(), A::Error> {
        let root = entries.key.node_mut().map_or(0, |node| *node + 1);
        entries
            .receive(PartReader(ValuesReader(draft, entries.loading, root)))
            .map(drop)
    }

    fn start_afresh(part: &mut H, _: impl FnOnce() -> Option<H>) {
        part.start_afresh();
    }
}

impl<'de, V> LoadWay<'de, V> for NotAtAll {
    fn read<A: SeqAccess<'de>>(
        entries: &mut Entries<'_, A>,
        _: &mut Draft<'_, V>,
    ) -> Result<(), A::Error> {
        entries.receive(Skipper(None, 0)).map(drop)
    }

    fn start_afresh(_: &mut V, _: impl FnOnce() -> Option<V>) {}
}

impl<'de, V: LoadValue<'de>> TupleWay<'de, V> for AsValue {
    fn read<D: Deserializer<'de>>(deserializer: D) -> Result<V, D::Error> {
        V::load(deserializer)
    }
}

impl<'de, T: SavedTree<Values: LoadValues<'de>>> TupleWay<'de, T> for AsTree {
    fn read<D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        load(deserializer)
    }
}

impl<'de, H: LoadValues<'de>> TupleWay<'de, H> for AsPart {
    fn read<D: Deserializer<'de>>(deserializer: D) -> Result<H, D::Error> {
        format_1::values(deserializer)
    }
}
