//! Loading a tree that starts afresh where a patch has taken away its place.

use core::cell::RefCell;
use core::fmt;
use core::ops::{Deref, DerefMut};

use bt_common::progress::{Bytes, Loss, for_each_running_name};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::load::{load_with, refusal};
use super::traits::agree;
use super::{AsTree, LoadValues, SavedTree, start_afresh};

/// A tree that is loaded idle, with its parameters and variables, if it cannot go on from its save.
///
/// It is saved just as the tree is, so it can be put around the tree of a game that has shipped. A
/// save that is damaged is still an error.
///
/// ```
/// use bt_runtime::OrFresh;
/// use bt_runtime::prelude::*;
///
/// bt! {
///     #[derive(serde::Serialize, serde::Deserialize)]
///     tree Routine for () { running }
/// }
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Villager {
///     gold: u32,
///     mind: OrFresh<Routine>,
/// }
///
/// fn after_loading(villager: &mut Villager) {
///     if let Some(lost) = villager.mind.take_lost() {
///         println!("{lost}");
///         lost.running().for_each(|name| println!("{name} was running"));
///     }
///     villager.mind.tick(&mut ());
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct OrFresh<T> {
    tree: T,
    lost: Option<Lost>,
}

impl<T> OrFresh<T> {
    /// Holds a tree that has lost nothing.
    pub const fn new(tree: T) -> Self {
        Self { tree, lost: None }
    }

    /// What was lost, if the tree was loaded afresh.
    pub const fn lost(&self) -> Option<&Lost> {
        self.lost.as_ref()
    }

    /// The same, but only once, so that what the lost run held is freed only once.
    pub const fn take_lost(&mut self) -> Option<Lost> {
        self.lost.take()
    }

    /// The tree.
    pub fn into_inner(self) -> T {
        self.tree
    }
}

impl<T> From<T> for OrFresh<T> {
    fn from(tree: T) -> Self {
        Self::new(tree)
    }
}

impl<T> Deref for OrFresh<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.tree
    }
}

impl<T> DerefMut for OrFresh<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.tree
    }
}

/// Only the trees are compared.
impl<T: PartialEq> PartialEq for OrFresh<T> {
    fn eq(&self, other: &Self) -> bool {
        self.tree == other.tree
    }
}

impl<T: Eq> Eq for OrFresh<T> {}

impl<T: Serialize> Serialize for OrFresh<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.tree.serialize(serializer)
    }
}

impl<'de, T: SavedTree<Values: LoadValues<'de>>> Deserialize<'de> for OrFresh<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let lost = RefCell::new(Lost {
            reason: None,
            names: Names::default(),
        });
        let mut tree: T = load_with(deserializer, Some(&lost))?;
        let lost = Some(lost.into_inner()).filter(Lost::has_happened);
        if let Some(lost) = &lost {
            start_afresh(AsTree, Some(&mut tree), || None);
            // A subtree that came in a parameter cannot be built again, and may still be running.
            let view = T::DESCRIPTION.shape.table.view(tree.state());
            agree(view, tree.values()).map_err(|_| refusal(T::DESCRIPTION.name, lost))?;
        }
        Ok(Self { tree, lost })
    }
}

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
    /// In rows, since only short arrays are `Default`.
    #[cfg(not(feature = "alloc"))]
    room: [[u8; 32]; 8],
    /// Of all that was pushed, whether it fitted or not.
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
