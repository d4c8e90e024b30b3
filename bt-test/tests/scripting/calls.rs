//! Giving leaves their answers, ticking, and asserting the calls.

use std::time::Duration;

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::WrappingClock;
use bt_runtime::prelude::*;
use bt_test::{Anything, script};

use crate::panic_of;

/// No test can make one, so nothing here has a context.
pub(crate) enum Robot {}

impl Robot {
    fn is_charged(&self) -> bool {
        match *self {}
    }

    fn work(&mut self) -> Status {
        match *self {}
    }

    fn beep(&mut self) {
        match *self {}
    }

    fn get<T>(&self) -> T {
        match *self {}
    }
}

impl Clock for Robot {
    fn now(&self) -> Duration {
        self.get()
    }
}

impl WrappingClock for Robot {
    const HZ: u32 = 32_768;

    fn count(&self) -> u32 {
        self.get()
    }
}

struct Dock {
    speed: f32,
}

impl Action<Robot> for Dock {
    fn tick(&mut self, _: &mut Robot) -> Status {
        unreachable!("{}", self.speed)
    }
}

mod arm {
    use super::{Robot, Status, bt};

    bt! {
        #[scripted]
        #[derive(Debug)]
        #[requires(Robot::is_charged)]
        pub(crate) inline tree Pick for Robot {
            sequence {
                "reach": action(|r| -> Status { r.work() }, stopped = |r| r.get()),
                "grip": effect(Robot::beep),
            }
        }
    }
}

bt! {
    #[cfg_attr(test, derive(Debug), cfg_attr(all(), scripted))]
    pub(crate) tree Lift for Robot {
        guard(Robot::is_charged) {
            parallel { "left": inline(arm::Pick::new()), "right": inline(arm::Pick::new()) }
        }
    }

    #[scripted]
    tree Patrol<A>(speed: f32, tries: u32, task: A) for Robot where A: Action<Robot> {
        finally(Robot::beep) {
            fallback {
                guard(|r| r.is_charged()) { retry(tries) { "patrol": timeout(30s) { action(task) } } },
                action(Dock { speed }),
            }
        }
    }

    #[scripted]
    tree Choose for Robot {
        switch(|r| r.get::<Option<u8>>()) {
            None => utility {
                |r| r.get() => "eat": action(Robot::work),
                0.5 => "nap": task(|_| async {}),
            },
            Some(_) => for_each(stop: u8 in |r| r.get::<Vec<u8>>()) {
                sequence {
                    let next: u8 = "plan": effect(|_| *stop + 1),
                    subtree(new = |_| Patrol::<Dock>::new(1.0, (*next).into(), Dock { speed: 1.0 })),
                }
            },
        }
    }

    #[scripted]
    #[wrapping_clock]
    pub(crate) tree Blink for impl WrappingClock { sequence { sleep(250ms), "flash": effect(|_| ()) } }

    #[cfg_attr(any(), scripted)]
    tree Unscripted for Robot { effect(Robot::beep) }
}

#[test]
fn leaves_are_named_by_method_parameter_type_and_path() {
    let mut script = script::<Patrol<Dock>>();
    script
        .set("is_charged", [true, true, true, false])
        .set("tries", 2);
    script.set("task", Running).set("Dock", [Running, Success]);
    assert_eq!(script.tick(), Running);
    assert_eq!(script.calls(), ["check is_charged", "start task"]);
    script.advance(Duration::from_secs(29)).tick();
    assert_eq!(script.calls(), ["check is_charged", "tick task"]);
    script.advance(Duration::from_secs(1)).tick();
    assert_eq!(
        script.calls(),
        ["check is_charged", "halt task", "start task"]
    );
    script.tick();
    assert_eq!(
        script.calls(),
        ["check is_charged", "halt task", "start Dock"]
    );
    assert!(script.leaves().is_running("Dock { speed }"));
    assert_eq!(script.tick(), Success);
    assert_eq!(script.calls(), ["tick Dock", "run beep"]);
    assert_eq!(Unscripted::NODES.len(), 1);
}

#[test]
fn it_goes_through_inline_trees_and_their_slow_stops() {
    let mut script = script::<Lift>();
    script
        .set("Robot::is_charged", true)
        .set("reach", Running)
        .set("left/Pick/reach", [Running, Success]);
    script.set_stopped("right/reach", [false, false, true]);
    script.tick();
    assert_eq!(
        script.calls(),
        ["check is_charged", "start left/reach", "start right/reach"]
    );
    script.tick();
    assert_eq!(
        script.calls(),
        [
            "check is_charged",
            "tick left/reach",
            "run left/grip",
            "tick right/reach"
        ]
    );
    script.halt();
    assert_eq!(script.calls(), ["halt right/reach"]);
    script.halt();
    assert!(script.is_running() && script.leaves().is_stopping("reach"));
    script.reset();
    assert!(!script.is_running() && !script.leaves().is_running("reach"));
}

#[test]
fn a_tree_that_can_only_be_inlined_can_be_scripted_alone() {
    let mut script = script::<arm::Pick>();
    assert_eq!(script.set("reach", true).set("grip", false).tick(), Failure);
}

#[test]
fn arms_scores_items_and_subtrees_are_scripted() {
    let mut script = script::<Choose>();
    script
        .set("|r| r.get::<Option<u8>>()", "None")
        .set("eat", Running)
        .set("eat", 0.2)
        .set("nap", Running);
    script.tick();
    assert_eq!(script.calls(), ["start nap"]);
    script.set("eat", 0.9).tick();
    assert_eq!(script.calls(), ["halt nap", "start eat"]);

    script
        .set("|r| r.get::<Option<u8>>()", 1)
        .set("|r| r.get::<Vec<u8>>()", 2)
        .set("Patrol", Success);
    assert_eq!(script.tick(), Running);
    assert_eq!(script.calls(), ["halt eat", "run plan", "start Patrol"]);
    assert_eq!(script.tick(), Success);
    assert_eq!(script.calls(), ["run plan", "start Patrol"]);
}

#[test]
fn a_wrapping_clock_needs_no_rate() {
    let mut script = script::<Blink>();
    let ticks = [0, 249, 1].map(|millis| script.advance(Duration::from_millis(millis)).tick());
    assert_eq!(ticks, [Running, Running, Success]);
}

#[test]
fn mistakes_name_their_cure() {
    let lift = script::<Lift>;
    let messages = [
        panic_of(|| lift().set("grasp", true).tick()),
        panic_of(|| lift().set("rihgt/grip", true).tick()),
        panic_of(|| lift().set("left", true).tick()),
        panic_of(|| lift().set("is_charged", Running).tick()),
        panic_of(|| lift().set("reach", Vec::<bool>::new()).tick()),
        panic_of(|| lift().set_stopped("grip", true).tick()),
        panic_of(|| lift().set("is_charged", true).tick()),
        panic_of(|| lift().set("is_charged", Anything).tick()),
        panic_of(|| lift().leaves().starts("grip")),
        panic_of(|| lift().leaves().is_running("grip")),
        panic_of(|| script::<Patrol<Dock>>().set("tries", Anything).tick()),
    ];
    let expected = [
        r#"no leaf is called "grasp": did you mean "grip"?"#,
        r#"no leaf is called "rihgt/grip": did you mean "right/grip"?"#,
        r#"no leaf is called "left": that is above the leaves, so name one below it, as in "left/reach""#,
        r#""is_charged" (in `guard`) takes `true` or `false`"#,
        r#"the list of answers for "reach" is empty"#,
        r#""left/grip" (in `effect`) has no slow stop"#,
        r#""left/reach" (in `action`) has no answer: `set` it to a `Status`"#,
        r#""is_charged" (in `guard`) may give more than one answer, so `explore()` the script, or `set` one"#,
        r#""grip" is not counted: add `.count("grip", 2)` to the script"#,
        r#""left/grip" (in `effect`) is no action, and so is never running"#,
        r#""tries" (in `retry`) takes a `u32`, or `AnyOf` some"#,
    ];
    assert_eq!(messages, expected);
}
