//! Registering a type of tree.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_app::{App, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, InternedSystemSet, ScheduleLabel};

use crate::component::Loaded;
use crate::halting::{self, Registration, go_on_stopping};
use crate::ticking::restart_loaded;
use crate::{BehaviorTree, RunsOn, Stopping, TreeContext};

/// The systems that tick trees, of every type.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TreeSystems;

/// Ticks each entity's tree of the type `T` on the context `C`, and halts it when it goes.
///
/// By default every tree is ticked in each `Update`. One that has a result starts again in the next.
#[must_use]
pub struct TreePlugin<T, C> {
    schedule: InternedScheduleLabel,
    sets: Vec<InternedSystemSet>,
    sleeps_until_due: bool,
    types: PhantomData<fn(T, C)>,
}

impl<T: RunsOn<C>, C: TreeContext> TreePlugin<T, C> {
    /// A plugin with the defaults.
    pub fn new() -> Self {
        Self {
            schedule: Update.intern(),
            sets: vec![TreeSystems.intern()],
            sleeps_until_due: false,
            types: PhantomData,
        }
    }

    /// Ticks in another schedule. In `FixedUpdate` the trees go by the fixed time.
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        self.schedule = schedule.intern();
        self
    }

    /// Ticks in this set, besides [`TreeSystems`], so that this type has an order or a condition.
    pub fn in_set(mut self, set: impl SystemSet) -> Self {
        self.sets.push(set.intern());
        self
    }

    /// Ticks only the trees that are due.
    ///
    /// A tree then sees a change only if [`BehaviorTree::wake`] follows it.
    pub fn sleep_until_due(mut self) -> Self {
        self.sleeps_until_due = true;
        self
    }
}

impl<T: RunsOn<C>, C: TreeContext> Default for TreePlugin<T, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: RunsOn<C>, C: TreeContext + 'static> Plugin for TreePlugin<T, C> {
    fn build(&self, app: &mut App) {
        assert!(
            !app.world().contains_resource::<Registration<T>>(),
            "`{}` has a `TreePlugin` already, and a second would tick it twice",
            type_name::<T>()
        );
        halting::register::<T, C>(app.world_mut());

        let tick = if self.sleeps_until_due {
            C::__ticking::<T, true>()
        } else {
            C::__ticking::<T, false>()
        };
        // With the conditions, a context's resources need not exist until a tree does.
        let systems = (
            go_on_stopping::<T, C>.run_if(any_with_component::<Stopping<T>>),
            restart_loaded::<T, C>.run_if(any_with_component::<Loaded<T>>),
            tick.run_if(any_with_component::<BehaviorTree<T>>),
        );
        let systems = systems.chain_ignore_deferred();
        let systems = self
            .sets
            .iter()
            .fold(systems, |systems, &set| systems.in_set(set));
        app.add_systems(self.schedule, systems);
    }
}
