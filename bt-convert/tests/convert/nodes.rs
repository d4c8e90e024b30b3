//! Every built-in node of format 4, and Nav2's four.

use crate::command::{Folder, file, tree};
use crate::robot::{converted, run};

converted!("../cases/nodes.rs");

#[test]
fn sequences_fallbacks_constants_and_result_decorators() {
    run!(Ordered)
        .tick("a:F b:R -> R")
        .tick("b:S c:F d:F e:S -> F")
        .tick("a:S c:S -> F");
}

#[test]
fn async_nodes_yield_between_children() {
    run!(Stepwise)
        .tick("a:S -> R")
        .tick("b:F -> R")
        .tick("c:S -> S");
}

#[test]
fn reactive_nodes_check_again() {
    run!(Reactive)
        .tick("a:S b:F c:R -> R")
        .tick("a:S b:S c.halt -> S")
        .tick("a:S b:R -> R")
        .tick("a:F b.halt -> F");
}

#[test]
fn sequence_with_memory_resumes_after_a_failure() {
    run!(Remembering).tick("a:S b:F -> F").tick("b:S -> S");
}

#[test]
fn parallels_keep_their_thresholds() {
    run!(Parallels)
        .tick("a:S b:R -> R")
        .tick("b:F c:R d:F c.halt e:F f:S g:R -> R")
        .tick("g:F h:F i:R -> R")
        .tick("i:S -> S")
        .tick("a:F c:R d:S c.halt -> S")
        .tick("a:F c:F e:S f:S -> S");
}

#[test]
fn branches() {
    run!(Branches)
        .tick("a:F c:R -> R")
        .tick("c:S d:S e:R -> R")
        .tick("d:F e.halt f:S g:S h:R -> R")
        .tick("g:F h.halt -> F");
}

#[test]
fn try_catch() {
    run!(Catching).tick("a:S b:S -> S").tick("a:F c:S -> F");
}

#[test]
fn counts_are_literals_endless_or_keys() {
    let mut run = run!(Counting, CountingBlackboard { tries: 2 });
    run.tick("a:S -> R")
        .tick("a:S b:F -> R")
        .tick("b:F -> R")
        .tick("b:S c:F -> R")
        .tick("c:F -> F");
    run.board.tries = -1;
    run.tick("a:S -> R")
        .tick("a:S b:S c:F -> R")
        .tick("c:F -> R")
        .tick("c:F -> R");
}

#[test]
fn run_once_skips_or_remembers() {
    run!(Persisting)
        .tick("a:S b:F c:S -> R")
        .tick("c:S -> R")
        .tick("c:F -> F");
}

#[test]
fn timers_take_milliseconds_and_a_timeout_of_zero_is_none() {
    let mut run = run!(Timing, TimingBlackboard { wait: 20, limit: 0 });
    run.tick("-> R")
        .at(1499)
        .tick("-> R")
        .at(1500)
        .tick("-> R")
        .at(1519)
        .tick("-> R");
    run.at(1520)
        .tick("a:S b:R -> R")
        .at(5000)
        .tick("b:S c:R -> R")
        .at(9000)
        .tick("c:S d:R -> R");
    run.at(9099).tick("d:R -> R").at(9100).tick("d.halt -> F");
}

#[test]
fn nav2_replans_at_a_rate_and_recovers_in_turn() {
    let mut run = run!(Navigating, NavigatingBlackboard { hz: 2.0 });
    run.tick("plan:S smooth:S follow:R -> R")
        .at(249)
        .tick("follow:R -> R");
    run.at(250)
        .tick("plan:S follow:R -> R")
        .at(500)
        .tick("plan:S smooth:S follow:R -> R");
    run.tick("follow:F spin:S plan:F wait:S -> F");
    run!(Wrapping)
        .tick("a:S -> S")
        .tick("b:S -> S")
        .tick("a:F b:F -> F");
}

#[test]
fn switches_match_numbers_text_and_keys() {
    let mut run = run!(
        Switching,
        SwitchingBlackboard {
            gear: -1,
            top: 2.0,
            speed: 2.0
        }
    );
    run.tick("back:R -> R").board.gear = 0;
    run.tick("back.halt idle:S blank:S top:S -> S");
    (run.board.gear, run.board.color, run.board.speed) = (1, "dark green".to_owned(), 0.5);
    run.tick("forward:S green:S half:S -> S");
    (run.board.color, run.board.speed) = ("blue".to_owned(), 0.0);
    run.tick("forward:S other:S odd:S -> S");
    run!(WideSwitches, WideSwitchesBlackboard { n: 6 }).tick("default4:S default5:S case6:S -> S");
    run!(WideSwitches, WideSwitchesBlackboard { n: 4 }).tick("case4:S -> F");
}

#[test]
fn preconditions_have_four_alternatives_and_spare_a_running_child() {
    let mut run = run!(Preconditions, PreconditionsBlackboard {});
    run.tick("b:S e:S -> R").tick("-> R").board.open = true;
    run.tick("f:S -> S").tick("a:S c:S d:S f:R -> R").board.open = false;
    run.tick("f:S -> S");
}

#[test]
fn loops_over_literals_start_afresh() {
    let mut run = run!(Looping, LoopingBlackboard {});
    for _ in 0..2 {
        run.tick("1:S -> R")
            .tick("2:R -> R")
            .tick("2:S -> R")
            .tick("true:S -> R")
            .tick("0.500000:S -> R")
            .tick("-> S");
    }
}

#[test]
fn a_loop_empties_a_shared_queue() {
    let mut run = run!(
        Draining,
        DrainingBlackboard {
            jobs: vec!["wash".to_owned()]
        }
    );
    run.tick("wash:S -> R")
        .tick("-> R")
        .board
        .jobs
        .push("dry".to_owned());
    run.tick("dry:F -> F");
    assert!(run.board.jobs.is_empty());
}

#[test]
fn updates_are_seen_once_by_each_node() {
    let mut run = run!(Watching, WatchingBlackboard {});
    run.tick("same:S -> R").board.step = 1.0;
    run.tick("updated:S a:S b:R -> R").board.step = 0.0;
    run.tick("same:S b:S -> S").tick("same:S -> R");
}

#[test]
fn keys_are_set_copied_and_unset() {
    let mut run = run!(Setting, SettingBlackboard {});
    run.tick("7:S hello:S -> S");
    assert_eq!([run.board.copy, run.board.word], ["7", ""]);
}

#[test]
fn a_reactive_node_says_halt_after_only_if_an_earlier_child_works() {
    let folder = Folder::new("halt_after");
    for (earlier, works) in [
        ("<Condition ID='Ok'/>", false),
        (
            "<Inverter><ScriptCondition code='x == 1' _skipIf='y'/></Inverter>",
            false,
        ),
        ("<Sleep msec='5'/>", false),
        ("<Condition ID='Ok' _onSuccess='x := 1'/>", true),
        ("<ScriptCondition code='x := 1'/>", true),
        ("<Fallback><Condition ID='Ok'/><Fix/></Fallback>", true),
        ("<SubTree ID='U'/>", true),
    ] {
        let node = format!("<ReactiveSequence>{earlier}<Drive/></ReactiveSequence>");
        folder.write(
            "t.xml",
            file(&(tree("T", &node) + &tree("U", "<AlwaysSuccess/>"))),
        );
        assert_eq!(
            folder.convert(&["t.xml"]).contains("(halt_after)"),
            works,
            "{earlier}"
        );
    }
}
