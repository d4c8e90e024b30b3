//! Timers count by the time that is left.

use std::hash::Hash;
use std::time::Duration;

use bt_runtime::WrappingClock;
use bt_runtime::prelude::*;
use bt_test::{Explorer, Step, explore};
use serde::{Deserialize, Serialize};

use crate::panic_of;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Oven {
    now: Duration,
    millis: u32,
    is_open: bool,
    is_hot: bool,
    loaves: u8,
}

impl Clock for Oven {
    fn now(&self) -> Duration {
        self.now
    }
}

impl WrappingClock for Oven {
    const HZ: u32 = 1000;

    fn count(&self) -> u32 {
        self.millis
    }
}

macro_rules! trees {
    ($bake:ident, $rest:ident, $prove:ident, $bakery:ident, $beat:ident, $($clock:tt)*) => {
        bt! {
            #[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
            $($clock)*
            tree $bake for Oven { sequence { sleep(1h), effect(|o| o.loaves = 1) } }

            #[derive(Clone, PartialEq, Eq, Hash)]
            $($clock)*
            inline tree $rest for Oven { pause_while(|o| o.is_open) { sleep(7s) } }

            #[derive(Clone, PartialEq, Eq, Hash)]
            $($clock)*
            tree $prove for Oven { timeout(4s) { sleep(3s) } }

            #[derive(Clone, PartialEq, Eq, Hash)]
            $($clock)*
            tree $beat for Oven { repeat(forever, every = 3s) { wait_until(|o| o.is_open) } }

            #[derive(Clone, PartialEq, Eq, Hash)]
            $($clock)*
            tree $bakery for Oven {
                parallel {
                    repeat(forever, every = 2s) { repeat(forever) { inline($rest::new()) } },
                    repeat(forever) { force_success { cooldown(3s) { effect(|o| o.is_hot ^= true) } } },
                    repeat(forever) { subtree($prove::new()) },
                }
            }
        }
    };
}

trees!(Bake, Rest, Prove, Bakery, Beat,);
trees!(CountedBake, CountedRest, CountedProve, CountedBakery, CountedBeat, #[wrapping_clock]);

bt! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    tree Preheat for Oven {
        timeout(30min) { sequence { effect(|o| o.is_hot = true), on_halted(|o| o.is_open = true) { running } } }
    }

    #[derive(Clone, PartialEq, Eq, Hash)]
    tree Order for Oven { race { sequence { sleep(2s), effect(|o| o.loaves = 2) }, sleep(1s) } }
}

fn timed<T: Behavior<Oven> + Clone + Eq + Hash + 'static>(tree: T) -> Explorer<'static, T, Oven> {
    explore(tree, Oven::default()).clock(|o| &mut o.now)
}

fn counted<T: Behavior<Oven> + Clone + Eq + Hash + 'static>(tree: T) -> Explorer<'static, T, Oven> {
    let oven = Oven {
        millis: u32::MAX - 5000,
        ..Oven::default()
    };
    explore(tree, oven).wrapping_clock(Oven::HZ, |o| &mut o.millis)
}

#[test]
fn a_wait_of_an_hour_is_one_step() {
    let exact = timed(Bake::new()).between_ticks(|o| o.now += Duration::from_millis(10));
    let wrapping = counted(CountedBake::new());
    // It is new, asleep, due, halted or done.
    assert_eq!([exact.check().states(), wrapping.check().states()], [5, 5]);
    let stories = [
        exact.always("empty", |o| o.loaves == 0).run(),
        wrapping.always("empty", |o| o.loaves == 0).run(),
    ];
    for story in stories.map(Result::unwrap_err) {
        assert_eq!(story.steps(), [Step::Tick, Step::Wait, Step::Tick]);
        assert!(
            story.to_string().contains("2. wait 3600s, tick: Success"),
            "{story}"
        );
    }
}

#[test]
fn time_goes_on_when_events_cease() {
    timed(Bake::new())
        .eventually("baked", |o| o.loaves == 1)
        .max_events(0)
        .check();
    let paused = timed(Rest::new()).event("opened", |o| o.is_open = true);
    let story = paused
        .eventually("closed", |o| !o.is_open)
        .run()
        .unwrap_err();
    assert!(
        story
            .to_string()
            .starts_with("\"closed\" never comes to hold"),
        "{story}"
    );
}

#[test]
fn a_tree_that_runs_for_ever_has_an_end_on_either_clock() {
    let door = |o: &mut Oven| o.is_open ^= true;
    let exact = timed(Bakery::new()).event("door", door).check();
    let wrapping = counted(CountedBakery::new()).event("door", door).check();
    assert!(exact.never_ran().is_empty() && wrapping.never_ran().is_empty());
}

#[test]
fn a_timeout_may_come_before_any_tick() {
    let story = timed(Preheat::new())
        .always("shut", |o| !o.is_open)
        .max_ticks(2)
        .run()
        .unwrap_err();
    assert_eq!(story.ticks(), 2);
    timed(Preheat::new())
        .eventually("aired", |o| o.is_open)
        .check();
}

#[test]
fn a_tick_may_be_late_for_several_timers() {
    let story = timed(Order::new())
        .always("empty", |o| o.loaves == 0)
        .run()
        .unwrap_err();
    assert_eq!(
        story.steps(),
        [Step::Tick, Step::Wait, Step::Wait, Step::Tick]
    );
}

#[test]
fn a_restart_keeps_the_time_left() {
    let oven = Oven {
        now: Duration::from_secs(500),
        ..Oven::default()
    };
    let explorer = explore(Bake::new(), oven).clock(|o| &mut o.now);
    let explorer = explorer.restarts(|o| o.now = Duration::ZERO);
    assert_eq!(explorer.check().states(), 5);
    let steps = [Step::Tick, Step::Restart, Step::Wait, Step::Tick];
    let story = explorer
        .always("empty", |o| o.loaves == 0)
        .play(&steps)
        .unwrap_err();
    assert!(
        story
            .to_string()
            .contains("save, restart and load, wait 3600s"),
        "{story}"
    );
}

#[test]
fn the_wrong_sort_of_clock_is_refused() {
    assert!(panic_of(|| timed(CountedBake::new()).run()).contains("other sort of clock"));
}

#[test]
fn each_time_left_is_a_state_and_so_is_how_late_a_beat_is() {
    fn states<T: Behavior<Oven> + Eq + Hash>(
        explorer: Explorer<'_, T, Oven>,
        second: fn(&mut Oven),
    ) -> usize {
        explorer.event("a second passes", second).check().states()
    }
    let exact = |o: &mut Oven| o.now += Duration::from_secs(1);
    let wrapping = |o: &mut Oven| o.millis = o.millis.wrapping_add(1000);

    // It is new, has 7 to 0 seconds left, or has ended.
    assert_eq!(states(timed(Rest::new()), exact), 1 + 8 + 1);
    assert_eq!(states(counted(CountedRest::new()), wrapping), 1 + 8 + 1);
    // It is new, has 3 to 1 seconds left, is 0 to 2 seconds late, or has ended.
    assert_eq!(states(timed(Beat::new()), exact), 1 + 3 + 3 + 1);
    assert_eq!(states(counted(CountedBeat::new()), wrapping), 1 + 3 + 3 + 1);
}

#[test]
fn a_pause_keeps_the_time_left() {
    let second = Step::event("a second passes");
    let door = || Step::event("door");
    let steps = [
        Step::Tick,
        second.clone(),
        door(),
        Step::Tick,
        second,
        Step::Wait,
        door(),
        Step::Tick,
        Step::Wait,
        Step::Tick,
    ];
    let story = timed(Rest::new())
        .event("door", |o| o.is_open ^= true)
        .event("a second passes", |o| o.now += Duration::from_secs(1))
        .at_rest("it never ends", |_| false)
        .play(&steps);
    let story = story.unwrap_err().to_string();
    assert!(
        story.contains("wait 0ns") && story.contains("wait 6s, tick: Success"),
        "{story}"
    );
}
