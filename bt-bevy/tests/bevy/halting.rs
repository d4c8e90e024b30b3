//! Each way in which a running tree can go.

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bt_bevy::{BehaviorTree, Stopping, TreePlugin, behavior_tree, despawn_when_stopped};
use bt_runtime::prelude::*;

use crate::game::{Guard, Log, Speed, app, errors_of, log};

bt! {
    tree Hide(gives_up: bool) for Guard<'_> {
        sequence {
            let cover: Entity = effect(Guard::reserve),
            finally(|g| g.free(*cover)) {
                action(
                    |_| Status::Running,
                    halt = |g| g.note("halt"),
                    stopped = |g| self.gives_up && g.agent.is_last_call || g.brake(),
                )
            },
        }
    }
}

#[derive(Component)]
struct Frozen;

#[derive(Resource)]
struct Sighting(bool);

/// An app with one guard, who holds the cover.
fn hiding(speed: u8, gives_up: bool) -> (App, Entity) {
    let mut app = app();
    app.world_mut().register_disabling_component::<Frozen>();
    app.add_plugins(TreePlugin::<Hide, Guard>::new());
    let guard = (Speed(speed), behavior_tree(Hide::new(gives_up)));
    let guard = app.world_mut().spawn(guard).id();
    app.update();
    assert_eq!(log(&mut app), "reserve");
    (app, guard)
}

fn frames(app: &mut App, count: usize) -> Vec<String> {
    let frame = |_| {
        app.update();
        log(app)
    };
    (0..count).map(frame).collect()
}

#[test]
fn a_tree_is_halted_once_however_it_goes() {
    let ways: [fn(EntityWorldMut); 11] = [
        |guard| guard.despawn(),
        |mut guard| _ = guard.remove::<BehaviorTree<Hide>>(),
        |mut guard| _ = guard.take::<BehaviorTree<Hide>>(),
        |mut guard| _ = guard.insert(behavior_tree(Hide::new(false))),
        |mut guard| _ = guard.remove::<Speed>(),
        |mut guard| _ = guard.remove::<(Speed, BehaviorTree<Hide>)>(),
        |mut guard| _ = guard.clear(),
        despawn_when_stopped::<Hide>,
        |mut guard| _ = guard.insert(Disabled).remove::<Speed>(),
        |mut guard| _ = guard.insert(Frozen).remove::<Speed>(),
        |mut guard| {
            let child = guard.id();
            guard.world_scope(|world| _ = world.spawn_empty().add_child(child).despawn_children());
        },
    ];
    for (number, way) in ways.into_iter().enumerate() {
        let (mut app, guard) = hiding(0, false);
        way(app.world_mut().entity_mut(guard));
        assert_eq!(log(&mut app), "halt free", "way {number}");
        let _ = app.world_mut().try_despawn(guard);
        assert_eq!(log(&mut app), "", "way {number}");
    }
}

#[test]
fn a_new_value_of_a_component_halts_nothing() {
    let (mut app, guard) = hiding(0, false);
    app.world_mut().entity_mut(guard).insert(Speed(3));
    assert_eq!(frames(&mut app, 1), [""]);
}

#[test]
fn a_tree_starts_again_when_its_context_is_back() {
    let (mut app, guard) = hiding(0, false);
    app.world_mut().entity_mut(guard).remove::<Speed>();
    assert_eq!(frames(&mut app, 2), ["halt free", ""]);
    app.world_mut().entity_mut(guard).insert(Speed(0));
    assert_eq!(frames(&mut app, 1), ["reserve"]);
}

#[test]
fn a_successor_waits_for_a_slow_stop() {
    let (mut app, guard) = hiding(2, false);
    app.add_observer(
        |gone: On<Remove<BehaviorTree<Hide>>>,
         trees: Query<&BehaviorTree<Hide>>,
         mut commands: Commands| {
            commands.insert_resource(Sighting(trees.get(gone.entity).unwrap().is_running()));
        },
    );
    let mut entity = app.world_mut().entity_mut(guard);
    entity
        .remove::<BehaviorTree<Hide>>()
        .insert(behavior_tree(Hide::new(false)));
    assert!(app.world().resource::<Sighting>().0);
    assert_eq!(frames(&mut app, 3), ["halt", "free", "reserve"]);
    assert!(!app.world().entity(guard).contains::<Stopping<Hide>>());
}

#[test]
fn a_replaced_tree_goes_on_stopping() {
    let (mut app, guard) = hiding(2, false);
    app.world_mut()
        .entity_mut(guard)
        .insert(behavior_tree(Hide::new(false)));
    assert_eq!(frames(&mut app, 3), ["halt", "free", "reserve"]);
}

#[test]
fn a_despawn_can_wait_for_a_slow_stop() {
    let (mut app, guard) = hiding(2, false);
    app.world_mut()
        .commands()
        .entity(guard)
        .queue(despawn_when_stopped::<Hide>);
    app.world_mut().flush();
    assert_eq!(frames(&mut app, 1), ["halt"]);
    assert!(app.world().get_entity(guard).is_ok());
    assert_eq!(frames(&mut app, 1), ["free"]);
    assert!(app.world().get_entity(guard).is_err());
}

#[test]
fn a_slow_stop_can_end_on_the_last_call() {
    for is_removed_first in [false, true] {
        let (mut app, guard) = hiding(9, true);
        if is_removed_first {
            app.world_mut()
                .entity_mut(guard)
                .remove::<BehaviorTree<Hide>>();
        }
        let errors = errors_of(&mut app, |world| _ = world.despawn(guard));
        assert_eq!((errors.len(), log(&mut app).as_str()), (0, "halt free"));
    }
}

#[test]
fn a_slow_stop_that_is_cut_short_is_reported() {
    let (mut app, guard) = hiding(9, false);
    let errors = errors_of(&mut app, |world| _ = world.despawn(guard));
    assert!(matches!(&errors[..], [error] if error.contains("despawn_when_stopped")));
    assert_eq!(log(&mut app), "halt");
}

#[test]
fn a_missing_resource_matters_only_to_a_running_tree() {
    let (mut app, guard) = hiding(0, false);
    let bystander = app.world_mut().spawn(Speed(0)).id();
    app.world_mut().remove_resource::<Log>();
    assert_eq!(
        errors_of(&mut app, |world| _ = world.despawn(bystander)).len(),
        0
    );
    assert_eq!(
        errors_of(&mut app, |world| _ = world.despawn(guard)).len(),
        1
    );
}
