//! How a tree's context is borrowed from the world, for one tick or halt.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryData, QueryItem};
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::{ScheduleSystem, StaticSystemParam, SystemParam, SystemParamItem};
use bevy_time::Time;
use bt_runtime::{Behavior, Clock};

use crate::ticking::{tick_in_parallel, tick_in_turn};

/// What every context is offered. It is a context itself, for a tree that needs no more.
#[non_exhaustive]
pub struct Agent<'a> {
    /// The entity that has the tree.
    pub entity: Entity,
    /// The elapsed [`Time`], which stands still while the game is paused.
    pub now: Duration,
    /// In a halt, the entity may be gone by the time that these are applied.
    pub commands: Commands<'a, 'a>,
    /// Whether this halt is the tree's last chance, as its entity or its context is going.
    ///
    /// An action with a slow stop should then say that it has stopped, so that the hooks above it run.
    pub is_last_call: bool,
}

impl Clock for Agent<'_> {
    fn now(&self) -> Duration {
        self.now
    }
}

/// A context that can write to what trees share. Its trees are ticked one after another.
///
/// Implement it for the context with any lifetime: `impl TreeContext for Guard<'_>`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say how it is borrowed from the world",
    note = "implement `TreeContext` for it, or `ParallelTreeContext` if it only reads its `Params`"
)]
pub trait TreeContext: Sized {
    /// What it needs of the tree's own entity, as in a `Query`. An entity without that is not ticked.
    type Data: IterQueryData + 'static;
    /// What it needs besides, as a system would: resources, and queries of other entities.
    type Params: SystemParam + 'static;
    /// The context itself, with the lifetime `'a`.
    type Borrowed<'a>;

    /// Puts the context together.
    fn borrow<'a>(
        agent: Agent<'a>,
        data: QueryItem<'a, '_, Self::Data>,
        params: &'a mut SystemParamItem<'_, '_, Self::Params>,
    ) -> Self::Borrowed<'a>;

    /// The system that ticks, which a `ParallelTreeContext` replaces.
    #[doc(hidden)]
    fn __ticking<T: RunsOn<Self>, const ONLY_DUE: bool>() -> ScheduleConfigs<ScheduleSystem>
    where
        Self: 'static,
    {
        tick_in_turn::<T, Self, ONLY_DUE>.into_configs()
    }
}

/// A [`TreeContext`] that only reads its `Params`, and whose trees are therefore ticked in parallel.
///
/// The commands of different trees are then applied in no fixed order.
pub trait ParallelTreeContext {
    /// What it needs of the tree's own entity, as in a `Query`. An entity without that is not ticked.
    type Data: IterQueryData + 'static;
    /// What it reads besides, as a system would: resources, and queries of other entities.
    type Params: for<'w, 's> SystemParam<Item<'w, 's>: Sync> + 'static;
    /// The context itself, with the lifetime `'a`.
    type Borrowed<'a>;

    /// Puts the context together.
    fn borrow<'a>(
        agent: Agent<'a>,
        data: QueryItem<'a, '_, Self::Data>,
        params: &'a SystemParamItem<'_, '_, Self::Params>,
    ) -> Self::Borrowed<'a>;
}

#[diagnostic::do_not_recommend]
impl<C: ParallelTreeContext> TreeContext for C {
    type Data = C::Data;
    type Params = C::Params;
    type Borrowed<'a> = C::Borrowed<'a>;

    #[inline]
    fn borrow<'a>(
        agent: Agent<'a>,
        data: QueryItem<'a, '_, C::Data>,
        params: &'a mut SystemParamItem<'_, '_, C::Params>,
    ) -> C::Borrowed<'a> {
        <C as ParallelTreeContext>::borrow(agent, data, params)
    }

    fn __ticking<T: RunsOn<Self>, const ONLY_DUE: bool>() -> ScheduleConfigs<ScheduleSystem>
    where
        Self: 'static,
    {
        tick_in_parallel::<T, C, ONLY_DUE>.into_configs()
    }
}

impl ParallelTreeContext for Agent<'_> {
    type Data = ();
    type Params = ();
    type Borrowed<'a> = Agent<'a>;

    #[inline]
    fn borrow<'a>(agent: Agent<'a>, (): QueryItem<'a, '_, ()>, (): &'a ()) -> Agent<'a> {
        agent
    }
}

/// A tree that an entity can have, and that runs on the context `C` however long that is borrowed.
pub trait RunsOn<C: TreeContext>:
    for<'a> Behavior<C::Borrowed<'a>> + Send + Sync + 'static
{
}

impl<C: TreeContext, T> RunsOn<C> for T where
    T: for<'a> Behavior<C::Borrowed<'a>> + Send + Sync + 'static
{
}

/// All that the context `C` needs besides the components of its entity.
#[derive(SystemParam)]
pub(crate) struct Lender<'w, 's, C: TreeContext + 'static> {
    pub(crate) time: Res<'w, Time>,
    pub(crate) commands: Commands<'w, 's>,
    params: StaticSystemParam<'w, 's, <C as TreeContext>::Params>,
}

impl<C: TreeContext> Lender<'_, '_, C> {
    #[inline]
    pub(crate) fn context<'a, 'w: 'a>(
        &'a mut self,
        entity: Entity,
        data: QueryItem<'w, '_, C::Data>,
        is_last_call: bool,
    ) -> C::Borrowed<'a> {
        let agent = Agent {
            entity,
            now: self.time.elapsed(),
            commands: self.commands.reborrow(),
            is_last_call,
        };
        C::borrow(agent, C::Data::shrink(data), &mut self.params)
    }
}
