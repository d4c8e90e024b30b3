//! Loading a tree that starts afresh where a patch has taken away its place.

use core::cell::RefCell;
use core::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::entries::start_afresh;
use super::holder::LoadValues;
use super::load::load_with;
use super::lost::Lost;
use super::record::refusal;
use super::tree::{SavedTree, agree};
use super::ways::AsTree;

/// A tree that is loaded idle, with its parameters and variables, if it cannot go on from its save.
///
/// An `OrFresh` is saved just as its tree is, so it can go around the tree of a game that has shipped. A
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

    /// Takes what was lost, so that what the lost run held is freed only once.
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
        let lost = RefCell::new(Lost::nothing());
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
