//! The component that holds a tree.

use std::any::type_name;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use bevy_ecs::bundle::NoBundleEffect;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use crate::halting::Registration;

/// Gives an entity this tree, in a [`BehaviorTree`]. One of the same type that it had is halted.
pub fn behavior_tree<T: Send + Sync + 'static>(tree: T) -> impl Bundle<Effect: NoBundleEffect> {
    BehaviorTree {
        tree: Some(tree),
        entity: Entity::PLACEHOLDER,
        alarm: Duration::ZERO,
        heir: None,
    }
}

/// As [`behavior_tree`], for a tree that was saved when the elapsed `Time` was `saved_at`.
///
/// Before its first tick it gets [`after_restart`](bt_runtime::Behavior::after_restart): its timers
/// move to the present time, and its running actions start again.
pub fn loaded_tree<T: Send + Sync + 'static>(
    tree: T,
    saved_at: Duration,
) -> impl Bundle<Effect: NoBundleEffect> {
    (behavior_tree(tree), Loaded::<T>(saved_at, PhantomData))
}

/// The component that holds an entity's tree, and dereferences to it.
///
/// Only [`behavior_tree`] makes one, and hides its type. So a running tree cannot be lost to an
/// assignment, of which Bevy would tell nobody:
///
/// ```compile_fail,E0308
/// # use bt_bevy::{BehaviorTree, behavior_tree};
/// fn overwrite<T: Send + Sync>(old: &mut BehaviorTree<T>, new: T) {
///     *old = behavior_tree(new);
/// }
/// ```
#[derive(Component, Debug)]
#[component(on_insert = settle_in::<T>)]
pub struct BehaviorTree<T: Send + Sync + 'static> {
    /// Only `drop` takes it out.
    pub(crate) tree: Option<T>,
    /// Its own. Read from here, it costs nothing in a context that does not keep it.
    pub(crate) entity: Entity,
    /// The elapsed time at which the tree is next due.
    pub(crate) alarm: Duration,
    /// Who gets the tree when this is dropped. It is seldom there, so it is boxed.
    heir: Option<Box<Sender<T>>>,
}

impl<T: Send + Sync> BehaviorTree<T> {
    /// Makes the tree due, after a change to something that its leaves read.
    pub fn wake(&mut self) {
        self.alarm = Duration::ZERO;
    }

    /// Wakes the tree and lends it. Assigning to it halts nothing, which only a rollback wants.
    #[expect(
        clippy::missing_panics_doc,
        reason = "the tree is there until the drop"
    )]
    pub fn tree_mut(&mut self) -> &mut T {
        self.wake();
        self.tree.as_mut().expect("only `drop` takes the tree")
    }

    /// Bevy drops a component that goes. This is how a tree that is still stopping outlives that.
    pub(crate) fn bequeath(&mut self) -> Receiver<T> {
        let (sender, receiver) = channel();
        self.heir = Some(Box::new(sender));
        receiver
    }
}

impl<T: Send + Sync> Deref for BehaviorTree<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.tree.as_ref().expect("only `drop` takes the tree")
    }
}

impl<T: Send + Sync> Drop for BehaviorTree<T> {
    fn drop(&mut self) {
        if let (Some(heir), Some(tree)) = (&self.heir, self.tree.take()) {
            // The heir is gone if the user took the component, and with it the care of the tree.
            let _ = heir.send(tree);
        }
    }
}

impl<T: MapEntities + Send + Sync> MapEntities for BehaviorTree<T> {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.tree_mut().map_entities(mapper);
    }
}

/// Marks a tree that has not had its `after_restart`, and holds the time of its save.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub(crate) struct Loaded<T: Send + Sync + 'static>(pub(crate) Duration, PhantomData<T>);

fn settle_in<T: Send + Sync + 'static>(
    mut world: DeferredWorld<'_>,
    HookContext { entity, .. }: HookContext,
) {
    if let Some(mut tree) = world.get_mut::<BehaviorTree<T>>(entity) {
        tree.entity = entity;
    }
    // Without its plugin a tree would never be ticked, and nothing would say why.
    if !world.contains_resource::<Registration<T>>() {
        world.commands().queue(|_: &mut World| -> Result {
            let tree = type_name::<T>();
            Err(
                format!("nothing ticks a `{tree}`: add its `TreePlugin` before spawning one")
                    .into(),
            )
        });
    }
}
