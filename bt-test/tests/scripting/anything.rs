//! Exploring leaves that may answer anything.

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::prelude::*;
use bt_test::{AnyOf, Anything, Step, script};

use crate::calls::{Blink, Lift, Robot};

fn yes(_: &Robot) -> bool {
    true
}

fn act(_: &mut Robot) -> Status {
    Running
}

bt! {
    #[scripted]
    tree Buy(tries: u32) for Robot {
        retry(tries) { sequence { "pay": effect(|_| ()), timeout(1min) { "ship": action(act) } } }
    }

    #[scripted]
    tree Unguarded for Robot { sequence { "clear": cond(yes), "drive": action(act) } }

    #[scripted]
    tree Stuck for Robot { fallback { "try": action(act), running } }

    #[scripted]
    tree Ordered for Robot { parallel { sequence { sleep(1s), "soon": effect(|_| ()) }, sequence { sleep(1h), "late": effect(|_| ()) } } }
}

#[test]
fn a_timer_that_runs_out_has_an_order_paid_twice() {
    let buy = |tries: &[u32]| {
        let mut script = script::<Buy>();
        script
            .set("tries", AnyOf(tries.to_vec()))
            .set("ship", AnyOf([Running, Success]));
        script
            .any_timers()
            .count("pay", 2)
            .explore()
            .always("paid once", |l| l.starts("pay") <= 1)
    };
    buy(&[0, 1]).check();
    let story = buy(&[1, 2]).run().unwrap_err();
    let runs_out = Step::event("timeout(1min) runs out");
    assert_eq!(
        story.steps()[..3],
        [Step::Answers(vec![1, 0]), Step::Tick, runs_out]
    );
    assert_eq!(
        buy(&[1, 2]).play(story.steps()).unwrap_err().to_string(),
        story.to_string()
    );
}

#[test]
fn timers_keep_their_order_unless_they_may_answer_anything() {
    let mut script = script::<Ordered>();
    script.count("soon", 1).count("late", 1);
    let in_order = |l: &bt_test::Leaves| l.starts("late") <= l.starts("soon");
    script.explore().always("in order", in_order).check();
    assert_eq!(
        script
            .any_timers()
            .explore()
            .always("in order", in_order)
            .run()
            .unwrap_err()
            .ticks(),
        2
    );
}

#[test]
fn a_wrapping_timer_runs_out_in_either_way() {
    let mut script = script::<Blink>();
    let flashes = |l: &bt_test::Leaves| l.starts("flash") == 1;
    script
        .count("flash", 1)
        .explore()
        .eventually("flashes", flashes)
        .check();
    script
        .any_timers()
        .explore()
        .eventually("flashes", flashes)
        .check();
}

#[test]
fn claims_see_answers_stops_and_the_result() {
    let mut lift = script::<Lift>();
    lift.anything().remember("is_charged");
    let is_guarded =
        |l: &bt_test::Leaves| l.last("is_charged") == Some(Success) || !l.is_running("reach");
    let story = lift
        .explore()
        .always("guarded", is_guarded)
        .run()
        .unwrap_err();
    assert!(story.to_string().contains("stopping"), "{story}");
    lift.set_stopped("reach", true)
        .explore()
        .always("guarded", is_guarded)
        .check();

    let mut drive = script::<Unguarded>();
    drive
        .set("clear", true)
        .set("drive", Anything)
        .remember("drive");
    let is_honest = |l: &bt_test::Leaves| l.result().is_none() || l.result() == l.last("drive");
    drive.explore().at_rest("honest", is_honest).check();
    let story = drive
        .explore()
        .at_rest("never fails", |l| l.result() != Some(Failure))
        .run();
    assert_eq!(story.unwrap_err().ticks(), 1);
}

#[test]
fn eventually_fails_only_where_no_answer_can_help() {
    let mut stuck = script::<Stuck>();
    let ends = |l: &bt_test::Leaves| l.result().is_some();
    stuck
        .set("try", AnyOf([Running, Success]))
        .explore()
        .eventually("ends", ends)
        .check();
    let story = stuck
        .set("try", Anything)
        .explore()
        .eventually("ends", ends)
        .run()
        .unwrap_err();
    assert_eq!(
        story.steps(),
        [Step::Answers(vec![2]), Step::Tick, Step::Tick]
    );
}

#[test]
fn a_leaf_with_no_answer_is_a_story() {
    let story = script::<Unguarded>()
        .set("clear", Anything)
        .explore()
        .run()
        .unwrap_err();
    assert!(story.to_string().contains("has no answer"), "{story}");
}
