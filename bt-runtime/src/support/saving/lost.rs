//! What a tree that was loaded afresh had been doing.

use core::cell::RefCell;
use core::fmt;

use bt_common::progress::{Bytes, Loss, for_each_running_name};

/// Where a load that goes on after a loss keeps what it learns. Without one, a loss is an error.
pub(super) type Salvage<'a> = Option<&'a RefCell<Lost>>;

/// What a tree had been doing before it lost its place. It is displayed as the reason for that.
///
/// No `halt`, hook or `release` of that run has been called, or will be.
#[derive(Clone)]
pub struct Lost {
    /// The first loss, with the name of the tree or the subtree that had it.
    reason: Option<(&'static str, Loss)>,
    names: Names,
}

impl Lost {
    /// The label of each node that was running or stopping, in subtrees too, and the name of each
    /// such action, task, subtree, inline tree, control, `finally` and `on_halted`.
    ///
    /// A name is the last word of a type or a function, or of what a closure calls first.
    pub fn running(&self) -> impl Iterator<Item = &str> {
        let names = self
            .names
            .bytes()
            .split_inclusive(|&byte| byte == END_OF_NAME);
        names.filter_map(|name| str::from_utf8(name.strip_suffix(&[END_OF_NAME])?).ok())
    }

    /// Whether [`running`](Self::running) has this label or name.
    #[must_use]
    pub fn was_running(&self, name: &str) -> bool {
        self.running().any(|it| it == name)
    }

    /// Whether [`running`](Self::running) has them all. Without the feature `alloc`, it has room for
    /// 256 bytes.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.names.bytes().len() == self.names.length
    }

    pub(super) fn nothing() -> Self {
        let (reason, names) = (None, Names::default());
        Self { reason, names }
    }

    pub(super) fn has_happened(&self) -> bool {
        self.reason.is_some()
    }

    pub(super) fn blame(&mut self, tree: &'static str, loss: &Loss) {
        self.reason.get_or_insert((tree, *loss));
    }

    pub(super) fn note_running(&mut self, progress: Bytes<'_>) {
        for_each_running_name(progress, &mut |name| {
            (name.chain([END_OF_NAME])).for_each(|byte| self.names.push(byte));
        });
    }
}

impl fmt::Display for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.reason.iter()).try_for_each(|(tree, loss)| write!(f, "in `{tree}`, {loss}"))
    }
}

impl fmt::Debug for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Lost({self}) ")?;
        f.debug_list().entries(self.running()).finish()
    }
}

/// UTF-8 never has this byte.
const END_OF_NAME: u8 = 0xff;

#[derive(Clone, Default)]
struct Names {
    #[cfg(feature = "alloc")]
    room: alloc::vec::Vec<u8>,
    /// The bytes are in rows, since only short arrays are `Default`.
    #[cfg(not(feature = "alloc"))]
    room: [[u8; 32]; 8],
    /// How many bytes were pushed, whether they fitted or not.
    length: usize,
}

#[cfg(feature = "alloc")]
impl Names {
    fn push(&mut self, byte: u8) {
        self.room.push(byte);
        self.length += 1;
    }

    fn bytes(&self) -> &[u8] {
        &self.room
    }
}

#[cfg(not(feature = "alloc"))]
impl Names {
    fn push(&mut self, byte: u8) {
        if let Some(room) = self.room.as_flattened_mut().get_mut(self.length) {
            *room = byte;
        }
        self.length += 1;
    }

    fn bytes(&self) -> &[u8] {
        let room = self.room.as_flattened();
        room.get(..self.length).unwrap_or(room)
    }
}
