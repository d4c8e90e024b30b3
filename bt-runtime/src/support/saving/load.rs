//! Reading a save: the record, which says its format, and the tree in it.

use core::fmt;

use bt_common::progress::{Bytes, Resumption};
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::draft::Draft;
use super::entries::Loading;
use super::format_1::{self, Field};
use super::forms::{ProgressReader, Receiver};
use super::holder::{LoadValues, ValuesReader};
use super::lost::Salvage;
use super::record::{FORMAT, RECORD, damaged, lacks, refusal};
use super::tree::{Holder, SavedTree, agree};

/// The fields of both formats, since a reader must name them before it knows which it has.
const FIELDS: [&str; 6] = ["format", "shape", "state", "timebases", "values", "tree"];

/// # Errors
///
/// If the format fails, or the input is no save from which this tree can go on.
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
struct TreeReader<'a, 'd, T>(&'a mut Draft<'d, T>, Salvage<'a>);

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
        let mut state = T::IDLE;
        let mut links = T::links();
        let mut resumption = Resumption::new(shape, links.as_mut(), T::rate);
        let mut verdict = Ok(());
        let mut resume = |progress: Bytes<'_>| verdict = resumption.read(progress, &mut state);
        let progress = ProgressReader(salvage, &mut resume);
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
            loading.bear(resumption.finish(&mut state, &|node| tree.values().__total(node)))?;
        }
        *tree.state_mut() = state;
        Ok(())
    }
}

/// A subtree was stored as a value if its type was generic then.
impl<'de, T: SavedTree<Values: LoadValues<'de>>> Receiver<'de> for Record<'_, '_, T> {
    fn tree<A: VariantAccess<'de>>(self, content: A) -> Result<(), A::Error> {
        content.newtype_variant_seed(TreeReader(self.0, self.1))
    }
}
