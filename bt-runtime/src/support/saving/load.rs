//! Reading a save: the record, which says its format, and the tree in it.

use core::cell::RefCell;
use core::fmt::{self, Display};

use bt_common::progress::{Bytes, Link, Resumption};
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::entries::{Loading, ValuesReader};
use super::format_1::{self, Field};
use super::traits::agree;
use super::{Draft, Holder, LoadValues, Lost, SavedTree};

pub(super) const FORMAT: u32 = 2;
/// Some formats store this name, and a tree may be renamed.
pub(super) const RECORD: &str = "Tree";
/// Those of both formats, since a reader must name them before it knows which it has.
const FIELDS: [&str; 6] = ["format", "shape", "state", "timebases", "values", "tree"];

/// Where a load that goes on after a loss keeps what it learns. Without one, a loss is an error.
pub(super) type Salvage<'a> = Option<&'a RefCell<Lost>>;

/// # Errors
///
/// Those of the format, and if the input is no save from which this tree can go on.
pub fn load<'de, T: SavedTree<Values: LoadValues<'de>>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    load_with(deserializer, None)
}

pub(super) fn load_with<'de, T: SavedTree<Values: LoadValues<'de>>, D: Deserializer<'de>>(
    deserializer: D,
    salvage: Salvage<'_>,
) -> Result<T, D::Error> {
    let mut draft = Draft::Own(None);
    Record(&mut draft, salvage).deserialize(deserializer)?;
    (draft.into_own()).ok_or_else(|| lacks(T::DESCRIPTION.name, "tree"))
}

pub(super) fn refusal<E: Error>(tree: &str, reason: impl Display) -> E {
    E::custom(format_args!("cannot load `{tree}`: {reason}"))
}

pub(super) fn damaged<E: Error>(tree: &str, fault: impl Display) -> E {
    refusal(tree, format_args!("the save is damaged: {fault}"))
}

pub(super) fn lacks<E: Error>(tree: &str, field: &str) -> E {
    damaged(tree, format_args!("it has no `{field}`"))
}

fn check_format<E: Error>(tree: &str, format: Option<u32>) -> Result<u32, E> {
    match format.ok_or_else(|| lacks(tree, "format"))? {
        format @ 1..=FORMAT => Ok(format),
        format => Err(refusal(
            tree,
            format_args!("the save has format {format}, and this release reads 1 and {FORMAT}"),
        )),
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Key {
    Format,
    Shape,
    State,
    Timebases,
    Values,
    Tree,
}

/// Reads a whole save into a draft.
pub(super) struct Record<'a, 'd, T>(pub(super) &'a mut Draft<'d, T>, pub(super) Salvage<'a>);

impl<'de, T: SavedTree<Values: LoadValues<'de>>> DeserializeSeed<'de> for Record<'_, '_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct(RECORD, &FIELDS, self)
    }
}

impl<'de, T: SavedTree<Values: LoadValues<'de>>> Visitor<'de> for Record<'_, '_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a save of the tree `{}`", T::DESCRIPTION.name)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let name = T::DESCRIPTION.name;
        if check_format(name, fields.next_element()?)? == FORMAT {
            let tree = fields.next_element_seed(TreeReader(self.0, self.1))?;
            return tree.ok_or_else(|| lacks(name, "tree"));
        }
        let mut old = format_1::Reader::<T>::new();
        for field in Field::ALL {
            fields.next_element_seed(old.field(field))?;
        }
        self.0.set(old.finish()?);
        Ok(())
    }

    /// The two formats have only `format` in common, so the fields may come in any order.
    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let name = T::DESCRIPTION.name;
        let (mut seen, mut format) = ([false; FIELDS.len()], None);
        let mut old = format_1::Reader::<T>::new();
        while let Some(key) = (fields.next_key()).map_err(|it| refusal::<A::Error>(name, it))? {
            if core::mem::replace(&mut seen[key as usize], true) {
                let field = FIELDS[key as usize];
                return Err(damaged(name, format_args!("it has `{field}` twice")));
            }
            match key {
                Key::Format => format = Some(check_format(name, Some(fields.next_value()?))?),
                Key::Tree => fields.next_value_seed(TreeReader(self.0, self.1))?,
                Key::Shape => fields.next_value_seed(old.field(Field::Shape))?,
                Key::State => fields.next_value_seed(old.field(Field::State))?,
                Key::Timebases => fields.next_value_seed(old.field(Field::Timebases))?,
                Key::Values => fields.next_value_seed(old.field(Field::Values))?,
            }
        }
        if check_format(name, format)? == 1 {
            self.0.set(old.finish()?);
        } else if !seen[Key::Tree as usize] {
            return Err(lacks(name, "tree"));
        }
        Ok(())
    }
}

/// Reads the pair of a tree's progress and its values into a draft.
pub(super) struct TreeReader<'a, 'd, T>(pub(super) &'a mut Draft<'d, T>, pub(super) Salvage<'a>);

impl<'de, T: SavedTree<Values: LoadValues<'de>>> DeserializeSeed<'de> for TreeReader<'_, '_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_tuple(2, self)
    }
}

impl<'de, T: SavedTree<Values: LoadValues<'de>>> Visitor<'de> for TreeReader<'_, '_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the progress and the values of `{}`",
            T::DESCRIPTION.name
        )
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<(), A::Error> {
        let (Self(draft, salvage), description) = (self, T::DESCRIPTION);
        let (name, shape) = (description.name, description.shape);
        let (mut links, mut state) = (T::per_node(Link::default()), T::IDLE);
        let mut resumption = Resumption::new(shape, links.as_mut(), T::rate);
        let mut verdict = Ok(());
        let progress = ProgressReader(salvage, &mut |it| verdict = resumption.read(it, &mut state));
        (pair.next_element_seed(progress)?).ok_or_else(|| lacks(name, "progress"))?;
        let loading = Loading {
            name,
            shape,
            resumption: &resumption,
            salvage,
        };
        loading.bear(verdict)?;

        let mut values = Draft::lent(draft.get_mut().map(T::values_mut));
        let read = pair.next_element_seed(ValuesReader(&mut values, &loading, 0))?;
        read.ok_or_else(|| lacks(name, "values"))?;
        if let Some(values) = values.into_own() {
            draft.set(T::idle_with(values));
        }
        let tree = draft.get_mut().ok_or_else(|| lacks(name, "values"))?;
        if !loading.is_lost() {
            let agreed = agree(shape.table.view(&state), tree.values());
            loading.bear(agreed.map_err(|fault| resumption.blame(fault)))?;
            loading.bear(resumption.finish(&mut state, &|node| tree.values().total(node)))?;
        }
        *tree.state_mut() = state;
        Ok(())
    }
}

/// Hands on the bytes of a tree's progress, which last no longer than that.
pub(super) struct ProgressReader<'a>(
    pub(super) Salvage<'a>,
    pub(super) &'a mut dyn FnMut(Bytes<'_>),
);

impl ProgressReader<'_> {
    fn take(self, progress: Bytes<'_>) {
        if let Some(lost) = self.0 {
            lost.borrow_mut().note_running(progress);
        }
        (self.1)(progress);
    }
}

impl<'de> DeserializeSeed<'de> for ProgressReader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_str(self)
        } else {
            deserializer.deserialize_bytes(self)
        }
    }
}

impl Visitor<'_> for ProgressReader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the progress of a tree")
    }

    fn visit_str<E>(self, digits: &str) -> Result<(), E> {
        self.take(Bytes::hex(digits));
        Ok(())
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<(), E> {
        self.take(Bytes::plain(bytes));
        Ok(())
    }
}
