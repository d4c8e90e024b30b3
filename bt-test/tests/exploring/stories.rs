//! What a counterexample and a report say, and playing a story again.

use bt_runtime::Change;
use bt_runtime::prelude::*;
use bt_test::{Step, explore};

use crate::faults::{Cowers, Fight, Leaks, World, fight};
use crate::panic_of;

/// Without the file and the line of each node.
fn told(text: &impl ToString) -> String {
    let text = text.to_string();
    let lines = text
        .lines()
        .map(|line| line.split("  bt-test/tests").next().unwrap());
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn a_story_has_the_claim_the_events_and_what_the_nodes_did() {
    let explorer = fight(Leaks::new()).describe(|w| format!("held: {}", w.held));
    let story = explorer.run().unwrap_err();
    assert_eq!(told(&story), include_str!("leak.txt").trim_end());
    assert_eq!(format!("{story:?}"), story.to_string());
    assert_eq!(panic_of(|| explorer.check()), story.to_string());
}

#[test]
fn a_circle_is_told_once() {
    let story = fight(Cowers::new()).run().unwrap_err();
    assert_eq!(told(&story), include_str!("circle.txt").trim_end());
}

#[test]
fn a_story_fails_again_until_the_tree_is_mended() {
    for story in [fight(Leaks::new()).run(), fight(Cowers::new()).run()] {
        fight(Fight::new())
            .play(story.unwrap_err().steps())
            .unwrap();
    }
    let steps = [Step::Tick, Step::event("shot at"), Step::Tick];
    assert_eq!(
        fight(Leaks::new()).play(&steps).unwrap_err().claim(),
        Some("spot is free")
    );
    assert_eq!(
        fight(Cowers::new()).play(&steps).unwrap_err().claim(),
        Some("call is made")
    );
    fight(Cowers::new()).play(&[Step::Ticks(2)]).unwrap();
}

#[test]
fn a_step_that_names_no_event_is_refused_with_the_nearest() {
    let message = panic_of(|| fight(Fight::new()).play(&[Step::event("shoot at")]));
    assert_eq!(
        message,
        r#"no event is called "shoot at": did you mean "shot at"?"#
    );
}

#[test]
fn events_of_one_name_are_told_apart() {
    let explorer = fight(Fight::new()).event("shot at", |w| w.drivers = 2);
    let story = explorer.run().unwrap_err();
    assert_eq!(story.steps(), [Step::event("shot at (2)"), Step::Tick]);
    assert!(explorer.play(story.steps()).is_err());
}

#[test]
fn a_story_is_saved_as_a_page_in_which_names_stay_text() {
    let explorer = fight(Fight::new()).always("<script>calm()", |w| !w.under_fire);
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("story.html");
    explorer.run().unwrap_err().replay().save(&path).unwrap();
    let page = std::fs::read_to_string(path).unwrap();
    assert!(page.contains("calm()") && !page.contains("<script>calm()"));
}

bt! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    tree Flee for World { fallback { success, #[allow(unreachable_node)] failure } }

    #[derive(Clone, PartialEq, Eq, Hash)]
    tree Built for World { fallback { cond(|w| w.way == 0), "inside": effect(|w| w.way = 0) } }

    #[derive(Clone, PartialEq, Eq, Hash)]
    tree Frozen for World {
        fallback {
            "afraid": guard(|w| w.under_fire) { "flee": subtree(Flee::new()) },
            guard(|w| w.held == 0) { sequence { subtree(new = |_| Built::new()), running } },
        }
    }
}

#[test]
fn a_report_says_what_never_happened() {
    let explorer = explore(Frozen::new(), World::default());
    let report = explorer.event("nothing", |w| w.held = 0).check();
    let never_ran: Vec<_> = report.never_ran().iter().map(ToString::to_string).collect();
    assert_eq!(
        never_ran[..3],
        ["\"flee\": subtree(Flee::new())", "fallback", "success"]
    );
    assert_eq!(report.never(Change::Succeeded)[0].kind(), "fallback");
    assert_eq!(told(&report), include_str!("report.txt").trim_end());
}
