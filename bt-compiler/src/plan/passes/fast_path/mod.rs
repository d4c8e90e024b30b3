//! Putting a fast path in front of a tick.
//!
//! Most ticks are *steady*: the guards hold, the actions go on running, and nothing starts or
//! stops. The *general* code, which can do any tick, asks where the tree rests again at each node
//! that has something to check. The fast path is a copy of its steady paths that asks once, and
//! then knows. Wherever a tick turns out not to be steady, it is handed over to the general code.
//!
//! ```text
//! general:  at A? ─no─> check c ─false─> at B? ─no─> check d ─false─> at C? ─yes─> tick C
//! fast:     jump by place ─C─> check c ─false─> check d ─false─> tick C
//! ```
//!
//! | File | Does |
//! |---|---|
//! | `survey` | Finds the blocks that can be on a steady path, and what they go on to read. |
//! | `known` | Holds what a path has learned, and folds the tests that this decides. |
//! | `sharing` | Decides which places get a copy of their guards, and which share one. |
//! | `trace` | Follows the general code with what is known, and keeps the steady paths. |
//! | `usual` | Finds a place that is worth testing for before a jump. |
//! | `write` | Makes blocks of those paths, and joins them to the general code. |

mod known;
mod sharing;
mod survey;
mod trace;
mod usual;
mod write;

use std::collections::BTreeSet;

pub(crate) use self::survey::Greatest;
use self::survey::Survey;
use crate::plan::code::Blocks;
use crate::resolve::CallId;

/// The tick with its fast path, or `None` if no tick of it is steady.
pub(crate) fn add_to(
    general: &Blocks,
    greatest: &Greatest,
    controls: &BTreeSet<CallId>,
) -> Option<Blocks> {
    let survey = Survey::of(general, greatest);
    let copies = trace::trace(&survey)?;
    Some(write::write(&survey, &copies, controls))
}
