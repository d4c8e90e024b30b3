//! `Serialize` and `Deserialize` for a tree. `bt-runtime/SAVE-FORMAT.md` defines what they write and read.
//!
//! | Module | Has |
//! |---|---|
//! | `tree` | What the compiler implements for each tree |
//! | `save`, `load` | The record around the state, whose bytes `bt_common::progress` makes |
//! | `offers` | Writing the list of values |
//! | `holder`, `entries`, `forms` | Reading that list, one entry of it, and what an entry stores |
//! | `ways`, `picking` | Saving a value whole or as a tree, and choosing between those |
//! | `pack`, `unpack` | A value in a binary format, where it must be possible to skip it |
//! | `format_1`, `tuple` | Reading what earlier releases wrote |

#![expect(
    clippy::missing_errors_doc,
    reason = "the errors are those of the format"
)]

mod draft;
mod entries;
mod format_1;
mod forms;
mod holder;
mod keys;
mod load;
mod lost;
mod offers;
mod or_fresh;
mod pack;
mod picking;
mod record;
mod rounds;
mod save;
mod tree;
mod tuple;
mod unpack;
mod ways;

pub use core::convert::AsMut;
pub use core::result::Result::{self, Ok};

pub use bt_common::identity::{Identity, Limit, Mark};
pub use bt_common::kinds::Keyword;
pub use bt_common::progress::{Link, Listing, Shape};
pub use bt_common::terms::Finding;
pub use serde::de::SeqAccess;
pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use self::draft::Draft;
pub use self::entries::{Entries, start_afresh};
pub use self::forms::LoadValue;
pub use self::holder::LoadValues;
pub use self::keys::Key;
pub use self::load::load;
pub use self::lost::Lost;
pub use self::offers::{Output, SaveValues, can_be_made_again};
pub use self::or_fresh::OrFresh;
pub use self::picking::{Bare, Loaded, OtherBare, OtherSubtree, Saved, Subtree};
pub use self::rounds::{position_of, round_at};
pub use self::save::save;
pub use self::tree::{Description, Holder, KnownTree, Report, SavedTree, UnknownTree};
pub use self::tuple::Tuple;
pub use self::ways::{AsPart, AsTree, AsValue};
