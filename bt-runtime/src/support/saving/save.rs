//! Writing a save: `{ format: 2, tree: (progress, values) }`.

use bt_common::progress::Writer;
use serde::ser::{Error, SerializeStruct, SerializeTuple};
use serde::{Serialize, Serializer};

use super::offers::{SaveValues, Survey};
use super::record::{FORMAT, RECORD};
use super::tree::{Holder, SavedTree, agree};

/// # Errors
///
/// If the format fails, or the tree is in no state that could be loaded.
pub fn save<T: SavedTree<Values: SaveValues>, S: Serializer>(
    tree: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut record = serializer.serialize_struct(RECORD, 2)?;
    record.serialize_field("format", &FORMAT)?;
    record.serialize_field("tree", &Whole(tree, None))?;
    record.end()
}

/// A tree, and what its caller's source makes of it.
pub(super) struct Whole<'a, T>(pub(super) &'a T, pub(super) Option<&'a T>);

impl<T: SavedTree<Values: SaveValues>> Serialize for Whole<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (state, values, base) = (self.0.state(), self.0.values(), self.1.map(T::values));
        let (name, shape) = (T::DESCRIPTION.name, T::DESCRIPTION.shape);
        let view = shape.table.view(state);
        (view.check().and_then(|()| agree(view, values)))
            .map_err(|fault| S::Error::custom(format_args!("cannot save `{name}`: {fault}")))?;

        let (mut listings, mut flags) = (T::listings(), T::Values::per_value());
        let listings = listings.as_mut();
        let survey = Survey::of(values, base, 0, flags.as_mut(), listings);
        let list = survey.list(values, base);
        let as_hex = serializer.is_human_readable();
        let mut pair = serializer.serialize_tuple(2)?;
        let mut written = None;
        with_enough_room(&mut |buffer| {
            let mut writer = Writer::new(buffer);
            shape.write(
                state,
                listings,
                T::rate,
                &|node| values.__total(node),
                &mut writer,
            );
            written = Some(pair.serialize_element(&Progress(writer.finish(as_hex)?, as_hex)));
            Ok(())
        });
        written
            .ok_or_else(|| S::Error::custom(format_args!("`{name}` is too large to save")))??;
        pair.serialize_element(&list)?;
        pair.end()
    }
}

/// Fills a buffer, or says how long it has to be.
type Fill<'a> = dyn FnMut(&mut [u8]) -> Result<(), usize> + 'a;

/// Serde takes bytes in one piece. Only a tree that needs a large buffer has one on the stack.
fn with_enough_room(fill: &mut Fill<'_>) {
    #[inline(never)]
    fn with<const LENGTH: usize>(fill: &mut Fill<'_>) -> Result<(), usize> {
        fill(&mut [0; LENGTH])
    }
    let _ = with::<256>(fill).or_else(|length| match length {
        ..=0x400 => with::<0x400>(fill),
        0x401..=0x1000 => with::<0x1000>(fill),
        0x1001..=0x8000 => with::<0x8000>(fill),
        _ => with::<0x8_0000>(fill),
    });
}

/// The bytes, and whether they are digits.
struct Progress<'a>(&'a [u8], bool);

impl Serialize for Progress<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.1 {
            serializer.serialize_str(str::from_utf8(self.0).map_err(S::Error::custom)?)
        } else {
            serializer.serialize_bytes(self.0)
        }
    }
}
