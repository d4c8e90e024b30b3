//! Slow stops, pauses, restarts and sleep between ticks.

use std::time::Duration;

use bt_inspect::{Detail, Inspector, Profile, Recorder, State};
use bt_runtime::prelude::*;
use bt_runtime::{Change, Due, Event, Host, Observer};

use crate::trees::{Braking, Rover, Trip};
use crate::without_sources;

fn states<B>(tree: &Inspector<B>) -> Vec<State> {
    tree.view().states().map(|(_, state)| state).collect()
}

#[test]
fn a_node_is_stopping_through_ticks_and_halts_until_it_has_stopped() {
    let (mut tree, mut rover) = (
        Inspector::new(Braking::new()).detail(Detail::Labels),
        Rover::default(),
    );
    tree.tick(&mut rover);
    tree.halt(&mut rover);
    assert_eq!(
        without_sources(tree.changes()),
        "tick 1     stopping     \"drive\"\ntick 1     stopping   timeout\n"
    );
    tree.tick(&mut rover);
    tree.halt(&mut rover);
    assert!(tree.changes().is_empty());
    assert_eq!(
        tree.view().to_string(),
        "stopping   timeout\nstopping   └─ \"drive\"\n"
    );
    assert_eq!(tree.coverage().never_halted().len(), 2);

    rover.drive = Status::Success;
    tree.halt(&mut rover);
    assert_eq!(states(&tree), [State::Halted; 2]);
}

#[test]
fn a_stop_that_no_observer_hears_of_is_read_off_the_tree() {
    let (mut tree, mut rover) = (Inspector::new(Braking::new()), Rover::default());
    tree.tick(&mut rover);
    tree.reset(&mut rover);
    assert_eq!(states(&tree), [State::Stopping; 2]);
    rover.drive = Status::Success;
    tree.reset(&mut rover);
    assert_eq!(states(&tree), [State::Halted; 2]);
}

#[test]
fn a_recorder_and_a_profile_count_a_slow_stop_as_part_of_its_run() {
    let (mut tree, mut rover) = (Braking::new(), Rover::default());
    let (mut recorder, mut profile) = (Recorder::new(&tree), Profile::new(&tree));
    tree.tick_with(
        &mut rover,
        &mut (recorder.tick(), profile.observer((), Duration::ZERO)),
    );
    for (second, drive, state) in [
        (1, Status::Running, State::Stopping),
        (5, Status::Success, State::Halted),
    ] {
        let now = Duration::from_secs(second);
        rover.drive = drive;
        tree.halt_with(
            &mut rover,
            &mut (recorder.halt(), profile.observer((), now)),
        );
        assert!(recorder.view().states().all(|(_, shown)| shown == state));
    }
    for (_, totals) in profile.iter() {
        assert_eq!(
            (totals.runs, totals.halted, totals.time.as_secs()),
            (1, 1, 5)
        );
    }
}

#[test]
fn a_second_start_of_a_running_action_is_no_halt() {
    struct ActionsOnly<O>(O);

    impl<O: Observer> Observer for ActionsOnly<O> {
        fn observe(&mut self, event: Event<'_>) {
            if event.change == Change::Started && event.node().kind() == "action" {
                self.0.observe(event);
            }
        }
    }

    let (mut recorder, mut profile) = (Recorder::new(&Trip::new()), Profile::new(&Trip::new()));
    for _ in 0..2 {
        let both = (recorder.tick(), profile.observer((), Duration::ZERO));
        Trip::new().tick_with(&mut Rover::default(), &mut ActionsOnly(both));
    }
    assert_eq!(recorder.coverage().never_halted().len(), 2);
    let counts: Vec<_> = profile
        .iter()
        .map(|(_, totals)| (totals.runs, totals.halted))
        .collect();
    assert_eq!(counts, [(1, 0), (2, 0)]);
}

#[test]
fn the_host_and_a_restart_reach_the_tree() {
    /// Sleeps until it is woken if it has a waker, and moves its context at a restart.
    struct Sleeper;

    impl Behavior<Duration> for Sleeper {
        fn tick(&mut self, _: &mut Duration) -> Status {
            Status::Running
        }

        fn halt(&mut self, _: &mut Duration) {}

        fn reset(&mut self, _: &mut Duration) {}

        fn is_running(&self) -> bool {
            true
        }

        fn tick_hosted(&mut self, nap: &mut Duration, host: Host<'_>) -> (Status, Due) {
            let due = host
                .given_waker()
                .map_or(Due::After(*nap), |_| Due::OnChange);
            (Status::Running, due)
        }

        fn after_restart(&mut self, nap: &mut Duration, then: Duration, now: Duration) {
            *nap = now.saturating_sub(then);
        }
    }

    let (mut tree, mut nap) = (Inspector::new(Sleeper), Duration::ZERO);
    tree.after_restart(&mut nap, Duration::from_secs(1), Duration::from_secs(3));
    assert_eq!(
        tree.tick_scheduled(&mut nap).1,
        Due::After(Duration::from_secs(2))
    );
    let host = Host::new().waker(std::task::Waker::noop());
    assert_eq!(
        (tree.tick_hosted(&mut nap, host).1, tree.ticks()),
        (Due::OnChange, 2)
    );

    let (mut tree, mut beside) = (Inspector::new(Trip::new()), Recorder::new(&Trip::new()));
    tree.tick_hosted(
        &mut Rover::default(),
        Host::new().observer(&mut beside.tick()),
    );
    assert_eq!(states(&tree), [State::Running; 2]);
    assert_eq!(beside.view().to_string(), tree.view().to_string());
}

#[test]
fn a_tree_that_sleeps_between_ticks_says_the_same_through_an_inspector() {
    let mut tree = Inspector::new::<Rover>(bt! { for Rover { sleep(10s) } }).with_clock();
    let mut rover = Rover::default();
    tree.tick_scheduled(&mut rover);
    rover.now = Duration::from_secs(4);
    assert_eq!(
        tree.tick_scheduled(&mut rover),
        (Status::Running, Due::After(Duration::from_secs(6)))
    );
}

#[test]
fn a_failure_that_waited_for_a_slow_stop_still_names_its_cause() {
    let mut tree = Inspector::new(bt! {
        for Rover {
            reactive_sequence {
                "charged": cond(|r| r.charged),
                subtree(Inspector::new(Braking::new()), slow_stop),
            }
        }
    });
    let mut rover = Rover::default();
    tree.tick(&mut rover);
    rover.charged = false;
    tree.tick(&mut rover);
    assert_eq!(states(&tree)[..2], [State::Running, State::Failed]);
    assert_eq!(states(&tree)[2..], [State::Stopping; 3]);

    (rover.charged, rover.drive) = (true, Status::Success);
    assert_eq!(tree.tick(&mut rover), Status::Failure);
    let failure = tree.last_failure().unwrap();
    assert_eq!(
        (failure.tick(), failure.cause().label()),
        (3, Some("charged"))
    );
}

#[test]
fn through_slow_stops_and_pauses_the_view_agrees_with_a_plain_tree() {
    bt! {
        tree Busy for fastrand::Rng {
            reactive_fallback(halt_first) {
                guard(|r| r.clone().u8(..9) < 2) { action(|_| Status::Running) },
                pause_while(|r| r.clone().u8(..4) == 3) {
                    race {
                        sequence {
                            action(|r| r.bool()),
                            action(|_| Status::Running, halt = |_| (), stopped = |r| r.bool()),
                        },
                        repeat(4) { success },
                    }
                },
            }
        }
    }
    let (mut plain, mut inspected) = (Busy::new(), Inspector::new(Busy::new()));
    let [mut random, mut same_random] = [7, 7].map(fastrand::Rng::with_seed);
    let mut ticks_stopping = 0;
    for tick in 0..3_000 {
        assert_eq!(inspected.tick(&mut random), plain.tick(&mut same_random));
        match (random.u8(..12), same_random.u8(..12)) {
            (0, _) => _ = (inspected.halt(&mut random), plain.halt(&mut same_random)),
            (1, _) => _ = (inspected.reset(&mut random), plain.reset(&mut same_random)),
            _ => {}
        }
        let mut running = Vec::new();
        plain.walk(&mut |visit| running.push(visit.running));
        let states = states(&inspected);
        let is_in_a_run = |state: &State| matches!(state, State::Running | State::Stopping);
        let shown: Vec<_> = states.iter().map(is_in_a_run).collect();
        assert_eq!(shown, running, "at tick {tick}:\n{}", inspected.view());
        ticks_stopping += u32::from(states.contains(&State::Stopping));
    }
    assert!(ticks_stopping > 100);
}
