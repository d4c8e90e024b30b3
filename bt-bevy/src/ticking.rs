//! The systems that tick.

use bevy_ecs::entity::{Entities, EntityAllocator};
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::StaticSystemParam;
use bevy_ecs::world::CommandQueue;
use bevy_time::Time;
use bt_runtime::{Behavior, Due};
use std::time::Duration;

use crate::component::Loaded;
use crate::context::Lender;
use crate::{Agent, BehaviorTree, ParallelTreeContext, RunsOn, Stopping, TreeContext};

/// A tree does not start while the one that it has replaced is stopping.
type Trees<'w, 's, T, Data> =
    Query<'w, 's, (&'static mut BehaviorTree<T>, Data), Without<Stopping<T>>>;

pub(crate) fn tick_in_turn<T: RunsOn<C>, C: TreeContext + 'static, const ONLY_DUE: bool>(
    mut trees: Trees<'_, '_, T, C::Data>,
    params: StaticSystemParam<'_, '_, C::Params>,
    time: Res<'_, Time>,
    mut commands: Commands<'_, '_>,
) {
    let (now, mut params) = (time.elapsed(), params.into_inner());
    // `for_each` would not inline a tick, and would then fetch more than the context needs.
    for (mut tree, data) in &mut trees {
        if !ONLY_DUE || tree.alarm <= now {
            let agent = Agent {
                entity: tree.entity,
                now,
                commands: commands.reborrow(),
                is_last_call: false,
            };
            let mut ctx = C::borrow(agent, C::Data::shrink(data), &mut params);
            tick::<_, _, ONLY_DUE>(&mut tree, &mut ctx, now);
        }
    }
}

pub(crate) fn tick_in_parallel<
    T: RunsOn<C>,
    C: ParallelTreeContext + 'static,
    const ONLY_DUE: bool,
>(
    mut trees: Trees<'_, '_, T, C::Data>,
    params: StaticSystemParam<'_, '_, C::Params>,
    time: Res<'_, Time>,
    commands: ParallelCommands<'_, '_>,
    (allocator, entities): (&EntityAllocator, &Entities),
) {
    let (now, params) = (time.elapsed(), &*params);
    trees.par_iter_mut().for_each_init(
        || Box::new(Batch(CommandQueue::default(), &commands)),
        move |batch, (mut tree, data)| {
            if !ONLY_DUE || tree.alarm <= now {
                let agent = Agent {
                    entity: tree.entity,
                    now,
                    commands: Commands::new_from_entities(&mut batch.0, allocator, entities),
                    is_last_call: false,
                };
                let mut ctx = C::borrow(agent, C::Data::shrink(data), params);
                tick::<_, _, ONLY_DUE>(&mut tree, &mut ctx, now);
            }
        },
    );
}

/// The commands of one batch of trees, which it hands on as it ends. Looking up the thread's queue
/// for each tree would cost more than most ticks do.
struct Batch<'a>(CommandQueue, &'a ParallelCommands<'a, 'a>);

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        let Self(queue, commands) = self;
        commands.command_scope(|mut commands| commands.append(queue));
    }
}

/// Whatever the result, the next tick starts the tree again.
#[inline]
fn tick<T: Behavior<C> + Send + Sync, C, const ONLY_DUE: bool>(
    holder: &mut BehaviorTree<T>,
    ctx: &mut C,
    now: Duration,
) {
    let Some(tree) = &mut holder.tree else { return };
    if ONLY_DUE {
        holder.alarm = match tree.tick_scheduled(ctx).1 {
            Due::NextTick => Duration::ZERO,
            Due::After(wait) => now.saturating_add(wait),
            Due::OnChange => Duration::MAX,
        };
    } else {
        tree.tick(ctx);
    }
}

type LoadedTree<T> = (&'static mut BehaviorTree<T>, &'static Loaded<T>);

pub(crate) fn restart_loaded<T: RunsOn<C>, C: TreeContext + 'static>(
    mut trees: Query<'_, '_, (Entity, LoadedTree<T>, C::Data)>,
    mut lender: Lender<'_, '_, C>,
) {
    let now = lender.time.elapsed();
    for (entity, (mut tree, loaded), data) in &mut trees {
        let tree = tree.tree_mut();
        tree.after_restart(&mut lender.context(entity, data, false), loaded.0, now);
        lender.commands.entity(entity).try_remove::<Loaded<T>>();
    }
}
