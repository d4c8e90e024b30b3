//! When trees are ticked, and what their leaves can reach.

use std::time::Duration;

use bevy_app::{App, FixedUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_ecs::system::SystemParamItem;
use bevy_time::{Fixed, Time, Virtual};
use bt_bevy::{Agent, BehaviorTree, ParallelTreeContext, TreePlugin, behavior_tree, loaded_tree};
use bt_runtime::prelude::*;

use crate::game::{FRAME, Guard, Log, Speed, app, errors_of, log};

bt! {
    #[derive(serde::Serialize, serde::Deserialize)]
    tree Nap for Guard<'_> {
        guard(|g| g.speed.0 == 0) {
            finally(|g| g.note("up")) { sleep(1s) }
        }
    }
}

fn napping(plugin: TreePlugin<Nap, Guard<'static>>) -> (App, Entity) {
    let mut app = app();
    app.add_plugins(plugin);
    let guard = app
        .world_mut()
        .spawn((Speed(0), behavior_tree(Nap::new())))
        .id();
    (app, guard)
}

/// Plays until the nap ends. Gives the time then, and how many frames have ticked the tree.
fn until_up(app: &mut App, guard: Entity) -> (Duration, usize) {
    let last_tick = |app: &App| {
        app.world()
            .entity(guard)
            .get_ref::<BehaviorTree<Nap>>()
            .unwrap()
            .last_changed()
    };
    let mut ticks = 0;
    for _ in 0..100 {
        let before = last_tick(app);
        app.update();
        ticks += usize::from(last_tick(app) != before);
        if log(app) == "up" {
            return (app.world().resource::<Time>().elapsed(), ticks);
        }
    }
    panic!("the nap never ended");
}

#[test]
fn every_frame_ticks_unless_trees_may_sleep() {
    let (mut app, guard) = napping(TreePlugin::new());
    assert_eq!(until_up(&mut app, guard), (10 * FRAME, 11));
    let (mut app, guard) = napping(TreePlugin::new().sleep_until_due());
    assert_eq!(until_up(&mut app, guard), (10 * FRAME, 3));
}

#[test]
fn a_sleeper_sees_a_change_when_it_is_woken() {
    let (mut app, guard) = napping(TreePlugin::new().sleep_until_due());
    app.update();
    app.update();
    app.world_mut().entity_mut(guard).insert(Speed(1));
    app.update();
    assert_eq!(log(&mut app), "");
    app.world_mut()
        .get_mut::<BehaviorTree<Nap>>(guard)
        .unwrap()
        .wake();
    assert_eq!(until_up(&mut app, guard), (3 * FRAME, 1));
}

#[test]
fn a_pause_holds_the_timers() {
    let (mut app, guard) = napping(TreePlugin::new());
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    (0..20).for_each(|_| app.update());
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    assert_eq!(until_up(&mut app, guard), (10 * FRAME, 10));
}

#[test]
fn a_fixed_schedule_goes_by_the_fixed_time() {
    let (mut app, guard) = napping(TreePlugin::new().in_schedule(FixedUpdate));
    app.insert_resource(Time::<Fixed>::from_duration(4 * FRAME));
    assert_eq!(until_up(&mut app, guard), (16 * FRAME, 4));
}

#[test]
fn a_set_can_hold_one_type_back() {
    #[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
    struct Naps;

    let (mut app, guard) = napping(TreePlugin::new().in_set(Naps));
    app.configure_sets(
        Update,
        Naps.run_if(|time: Res<Time>| time.elapsed() >= 5 * FRAME),
    );
    assert_eq!(until_up(&mut app, guard), (15 * FRAME, 11));
}

#[test]
fn a_loaded_tree_keeps_what_was_left_of_its_wait() {
    let (mut old, guard) = napping(TreePlugin::new());
    (0..8).for_each(|_| old.update());
    let tree: &Nap = old.world().get::<BehaviorTree<Nap>>(guard).unwrap();
    let saved: Nap = postcard::from_bytes(&postcard::to_allocvec(tree).unwrap()).unwrap();
    let saved_at = old.world().resource::<Time>().elapsed();

    let (mut new, guard) = napping(TreePlugin::new());
    new.world_mut()
        .entity_mut(guard)
        .insert(loaded_tree(saved, saved_at));
    assert_eq!(until_up(&mut new, guard), (3 * FRAME, 4));
}

#[derive(Component)]
struct Player(u8);

#[derive(Component)]
struct Alarmed;

struct Camera<'a> {
    agent: Agent<'a>,
    speed: &'a Speed,
    players: &'a Query<'a, 'a, &'static Player>,
}

impl ParallelTreeContext for Camera<'_> {
    type Data = &'static Speed;
    type Params = Query<'static, 'static, &'static Player>;
    type Borrowed<'a> = Camera<'a>;

    fn borrow<'a>(
        agent: Agent<'a>,
        speed: QueryItem<'a, '_, Self::Data>,
        players: &'a SystemParamItem<'_, '_, Self::Params>,
    ) -> Camera<'a> {
        Camera {
            agent,
            speed,
            players,
        }
    }
}

bt! {
    tree Watch for Camera<'_> {
        sequence {
            cond(|c| c.players.iter().any(|player| player.0 < c.speed.0)),
            effect(|c| _ = c.agent.commands.entity(c.agent.entity).insert(Alarmed)),
        }
    }
}

#[test]
fn parallel_trees_read_other_entities_and_send_commands() {
    let mut app = app();
    app.add_plugins(TreePlugin::<Watch, Camera>::new());
    let cameras = (0..2000).map(|n| {
        (
            Speed(u8::try_from(n % 4).unwrap()),
            behavior_tree(Watch::new()),
        )
    });
    app.world_mut().spawn_batch(cameras);
    app.world_mut().spawn(Player(2));
    app.update();
    let mut alarmed = app.world_mut().query_filtered::<&Speed, With<Alarmed>>();
    let speeds: Vec<_> = alarmed.iter(app.world()).map(|speed| speed.0).collect();
    assert_eq!(speeds, [3; 500]);
}

#[test]
fn a_tree_without_its_plugin_is_an_error() {
    let errors = errors_of(&mut app(), |world| {
        world.spawn(behavior_tree(Nap::new()));
    });
    assert!(matches!(&errors[..], [error] if error.contains("Nap`: add its `TreePlugin`")));
}

#[test]
fn resources_need_not_exist_before_a_tree_does() {
    let mut app = app();
    app.add_plugins(TreePlugin::<Nap, Guard>::new());
    app.world_mut().remove_resource::<Log>();
    app.update();
    let guard = app
        .world_mut()
        .spawn((Speed(0), behavior_tree(Nap::new())))
        .id();
    app.init_resource::<Log>();
    assert_eq!(until_up(&mut app, guard), (11 * FRAME, 11));
}
