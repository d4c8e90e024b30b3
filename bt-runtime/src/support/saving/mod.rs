//! `Serialize` and `Deserialize` for a tree. `bt-runtime/SAVE-FORMAT.md` defines what they write and read.
//!
//! | Module | Has |
//! |---|---|
//! | `traits` | What the compiler implements for each tree |
//! | `save`, `load` | The record around the state, whose bytes `bt_common::progress` makes |
//! | `offers`, `entries`, `forms` | Writing and reading the list of values |
//! | `pack`, `unpack` | A value in a binary format, where it must be possible to skip it |
//! | `format_1` | Reading what earlier releases wrote |

#![expect(
    clippy::missing_errors_doc,
    reason = "the errors are those of the format"
)]

mod entries;
mod format_1;
mod forms;
mod keys;
mod load;
mod offers;
mod or_fresh;
mod pack;
mod rounds;
mod save;
mod traits;
mod unpack;
mod ways;

pub use core::convert::AsMut;
pub use core::marker::Copy;
pub use core::result::Result::{self, Ok};

pub use bt_common::identity::{Identity, Limit, Mark};
pub use bt_common::kinds::Kind;
pub use bt_common::progress::Shape;
pub use bt_common::terms::Finding;
pub use serde::de::SeqAccess;
pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use self::entries::{Draft, Entries, start_afresh};
pub use self::format_1::Tuple;
pub use self::keys::{Key, Name};
pub use self::load::load;
pub use self::offers::{Output, can_be_made_again};
pub use self::or_fresh::{Lost, OrFresh};
pub use self::rounds::{Position, position_of, round_at};
pub use self::save::save;
pub use self::traits::{
    Description, Holder, KnownTree, LoadValue, LoadValues, Report, SaveValue, SaveValues,
    SavedTree, UnknownTree,
};
pub use self::ways::{AsPart, AsTree, AsValue, Bare, NotAtAll, OtherBare, OtherSubtree, Subtree};
