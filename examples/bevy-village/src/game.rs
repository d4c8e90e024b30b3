//! An app whose frames all take the same game time.

use std::time::Duration;

use bevy_app::{App, Plugins, TaskPoolPlugin};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bt_bevy::{BehaviorTree, TreePlugin, behavior_tree};

use crate::routine::Routine;
use crate::snapshot::Snapshot;
use crate::village;
use crate::villager::Villager;

pub(crate) type Routines = TreePlugin<Routine, Villager<'static>>;

pub(crate) struct Game(pub(crate) App);

impl Game {
    pub(crate) fn empty<M>(plugins: impl Plugins<M>, frame_length: Duration) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(frame_length))
            // Nothing here runs in `FixedUpdate`.
            .insert_resource(Time::<Fixed>::from_duration(Duration::MAX));
        // No time passes in an app's first frame.
        app.update();
        app.add_plugins(plugins);
        Self(app)
    }

    pub(crate) fn new(start: &Snapshot, routines: Routines, frame_length: Duration) -> Self {
        let mut game = Self::empty((village::plugin, routines), frame_length);
        game.restore(start);
        game
    }

    pub(crate) fn restore(&mut self, snapshot: &Snapshot) {
        snapshot.restore(self.0.world_mut(), behavior_tree);
    }

    pub(crate) fn snapshot(&mut self) -> Snapshot {
        Snapshot::take(self.0.world_mut())
    }

    pub(crate) fn play(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.0.update());
    }

    /// Plays a frame, and counts the trees that it ticks.
    pub(crate) fn ticks_in_a_frame(&mut self) -> usize {
        let before = self.0.world_mut().increment_change_tick();
        self.play(1);
        let world = self.0.world_mut();
        let now = world.change_tick();
        let mut trees = world.query::<Ref<BehaviorTree<Routine>>>();
        trees
            .iter(world)
            .filter(|tree| tree.last_changed().is_newer_than(before, now))
            .count()
    }
}
