//! Halting a tree as it goes, or as its context does, and seeing a slow stop out.

use std::any::type_name;
use std::marker::PhantomData;
use std::sync::mpsc::Receiver;

use bevy_ecs::archetype::Archetype;
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{FilteredAccess, WorldQuery};
use bevy_ecs::system::{ParamBuilder, QueryParamBuilder, SystemParamValidationError};

use crate::context::Lender;
use crate::{BehaviorTree, RunsOn, TreeContext};

/// Marks an entity whose tree of this type was removed or replaced, and has not yet stopped.
///
/// That tree is halted in each frame until it has. Its successor waits until then.
#[derive(Component, Debug)]
pub struct Stopping<T: Send + Sync + 'static> {
    trees: Vec<T>,
    despawns: bool,
}

/// A command that removes an entity's tree, and despawns the entity once that has stopped:
/// `commands.entity(guard).queue(despawn_when_stopped::<Patrol>)`.
pub fn despawn_when_stopped<T: Send + Sync + 'static>(mut entity: EntityWorldMut<'_>) {
    // One of the halt's own commands may despawn it.
    if entity.remove::<BehaviorTree<T>>().is_despawned() {
        return;
    }
    match entity.get_mut::<Stopping<T>>() {
        Some(mut stopping) => stopping.despawns = true,
        None => entity.despawn(),
    }
}

/// What the observer knows of a type of tree that has its plugin.
#[derive(Resource)]
pub(crate) struct Registration<T: Send + Sync + 'static> {
    tree: ComponentId,
    stopping: ComponentId,
    has_context: Box<dyn Fn(&Archetype) -> bool + Send + Sync>,
    of_type: PhantomData<T>,
}

type Holders<T> = AnyOf<(&'static mut BehaviorTree<T>, &'static mut Stopping<T>)>;

/// Has `halt_what_goes` called just before the tree, or any component of its context, is discarded.
pub(crate) fn register<T: RunsOn<C>, C: TreeContext + 'static>(world: &mut World) {
    let (data, mut access) = (C::Data::init_state(world), FilteredAccess::default());
    C::Data::update_component_access(&data, &mut access);
    let registration = Registration::<T> {
        tree: world.register_component::<BehaviorTree<T>>(),
        stopping: world.register_component::<Stopping<T>>(),
        has_context: Box::new(move |archetype| {
            C::Data::matches_component_set(&data, &|id| archetype.contains(id))
        }),
        of_type: PhantomData,
    };
    let watched = access
        .with_filters()
        .chain([registration.tree, registration.stopping]);
    world.insert_resource(registration);

    // A query leaves out disabled entities unless it names what disables them.
    let mut named = FilteredAccess::default();
    for id in world.resource::<DefaultQueryFilters>().disabling_ids() {
        named.access_mut().add_archetypal(id);
    }
    let even_disabled = QueryParamBuilder::new(|query| query.extend_access(named));
    let halt = (even_disabled, ParamBuilder, ParamBuilder)
        .build_state(world)
        .build_any_system(halt_what_goes::<T, C>);
    world.spawn(Observer::new(halt).with_components(watched));
}

fn halt_what_goes<T: RunsOn<C>, C: TreeContext + 'static>(
    discard: On<'_, '_, Discard<()>>,
    mut holders: Query<'_, '_, (Holders<T>, C::Data)>,
    registration: Res<'_, Registration<T>>,
    // Entities without a tree lead here too, and for them a resource may well be missing.
    lender: Result<Lender<'_, '_, C>, SystemParamValidationError>,
) -> Result {
    let (entity, change) = (discard.entity, discard.trigger());
    let Ok(((tree, stopping), data)) = holders.get_mut(entity) else {
        return Ok(());
    };
    let keeps_context = change.new_archetype.is_some_and(&registration.has_context);
    let goes = |component| !keeps_context || change.components.contains(&component);
    let tree = tree.filter(|tree| goes(registration.tree) && tree.is_running());
    let stopping = stopping.filter(|it| goes(registration.stopping) && !it.trees.is_empty());
    if tree.is_none() && stopping.is_none() {
        return Ok(());
    }

    let mut lender = lender?;
    let is_last_call = !keeps_context || stopping.is_some();
    let (mut is_cut_short, mut inheritance) = (false, None);
    let mut ctx = lender.context(entity, data, is_last_call);
    if let Some(mut stopping) = stopping {
        stopping
            .trees
            .retain_mut(|tree| goes_on_stopping(tree, &mut ctx));
        is_cut_short = !stopping.trees.is_empty();
    }
    if let Some(mut tree) = tree
        && goes_on_stopping(tree.tree_mut(), &mut ctx)
    {
        is_cut_short |= is_last_call;
        inheritance = (!is_last_call).then(|| tree.bequeath());
    }
    drop(ctx);

    if let Some(tree) = inheritance {
        lender
            .commands
            .queue(move |world: &mut World| keep_stopping(world, entity, &tree));
    }
    if is_cut_short {
        Err(cut_short::<T>(entity))
    } else {
        Ok(())
    }
}

fn goes_on_stopping<C>(tree: &mut impl bt_runtime::Behavior<C>, ctx: &mut C) -> bool {
    tree.halt(ctx);
    tree.is_running()
}

fn keep_stopping<T: Send + Sync + 'static>(
    world: &mut World,
    entity: Entity,
    tree: &Receiver<T>,
) -> Result {
    if let Ok(tree) = tree.try_recv() {
        let mut holder = world
            .get_entity_mut(entity)
            .map_err(|_| cut_short::<T>(entity))?;
        let (trees, despawns) = (Vec::new(), false);
        let stopping = holder.entry().or_insert(Stopping { trees, despawns });
        stopping.into_mut().trees.push(tree);
    }
    Ok(())
}

fn cut_short<T>(entity: Entity) -> BevyError {
    BevyError::warning(format!(
        "the `{}` of {entity} lost its context while an action was stopping, so the hooks above \
         that have not run: use `despawn_when_stopped`, or end the stop on `Agent::is_last_call`",
        type_name::<T>()
    ))
}

pub(crate) fn go_on_stopping<T: RunsOn<C>, C: TreeContext + 'static>(
    mut holders: Query<'_, '_, (Entity, &mut Stopping<T>, C::Data)>,
    mut lender: Lender<'_, '_, C>,
) {
    for (entity, mut stopping, data) in &mut holders {
        let mut ctx = lender.context(entity, data, false);
        stopping
            .trees
            .retain_mut(|tree| goes_on_stopping(tree, &mut ctx));
        drop(ctx);
        if stopping.trees.is_empty() {
            lender.commands.entity(entity).queue_silenced(end_stop::<T>);
        }
    }
}

/// An earlier command may have given the entity another tree to stop.
fn end_stop<T: Send + Sync + 'static>(mut entity: EntityWorldMut<'_>) {
    match entity.get::<Stopping<T>>().filter(|it| it.trees.is_empty()) {
        Some(stopped) if stopped.despawns => entity.despawn(),
        Some(_) => _ = entity.remove::<Stopping<T>>(),
        None => {}
    }
}
