//! Trees and worlds that are not `Clone + Eq + Hash`.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use bt_runtime::prelude::*;
use bt_test::{Step, explore, explore_anew, explore_by};

use crate::panic_of;

#[derive(Clone, Debug, Default)]
struct Rail {
    at: f32,
    speed: f32,
    is_slippery: bool,
    now: Duration,
}

impl Clock for Rail {
    fn now(&self) -> Duration {
        self.now
    }
}

bt! {
    #[derive(Clone, Debug)]
    tree Slide(speed: f32) for Rail {
        sequence {
            finally(|r| r.speed = 0.0) { sequence { effect(|r| r.speed = self.speed), wait_until(|r| r.at >= 1.0) } },
            repeat(forever) { sleep(1min) },
        }
    }
}

#[test]
fn floats_are_told_apart_by_a_key() {
    let slide = |limit: f32| {
        explore_by(Slide::new(0.25), Rail::default(), |tree, rail| {
            format!("{tree:?} {rail:?}")
        })
        .clock(|r| &mut r.now)
        .between_ticks(|r| r.at += r.speed * if r.is_slippery { 2.0 } else { 1.0 })
        .event("rain", |r| r.is_slippery = true)
        .always("on the rail", move |r| r.at <= limit)
    };
    slide(1.25).check();
    let story = slide(1.0).run().unwrap_err();
    assert_eq!(story.steps()[..2], [Step::Tick, Step::event("rain")]);
    assert_eq!(story.ticks(), 4);
}

struct Frame<'a> {
    map: &'a [bool],
    at: &'a mut usize,
}

/// It borrows too.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Level<'a> {
    map: &'a [bool],
    at: usize,
}

bt! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    tree March for Frame<'_> { guard(|f| f.map[*f.at]) { action(|f| { *f.at += 1; Status::Running }) } }

    #[derive(Clone, PartialEq, Eq, Hash)]
    tree Lent for Level<'_> { subtree(March::new(), on = |l| &mut Frame { map: l.map, at: &mut l.at }) }
}

#[test]
fn a_borrowed_context_is_lent_by_a_tree_around_it() {
    let map = vec![true, true, false, true];
    let march = || explore(Lent::new(), Level { map: &map, at: 0 });
    march().check();
    let story = march()
        .event("pushed", |l| l.at = 3.min(l.at + 1))
        .run()
        .unwrap_err();
    assert_eq!(story.ticks(), 2);
    assert!(story.to_string().contains("index out of bounds"), "{story}");
}

#[derive(Clone, Default)]
struct Link {
    polls: Rc<Cell<u8>>,
    is_cut: bool,
}

async fn send(polls: Rc<Cell<u8>>) {
    for _ in 0..3 {
        polls.set(polls.get() + 1);
        let mut has_waited = false;
        let once = |_: &mut std::task::Context<'_>| {
            if std::mem::replace(&mut has_waited, true) {
                Poll::Ready(())
            } else {
                Poll::Pending
            }
        };
        std::future::poll_fn(once).await;
    }
    polls.set(0);
}

bt! {
    #[derive(Clone)]
    tree Upload for Link { guard(|l| !l.is_cut) { task(|l| send(l.polls.clone()), local) } }
}

#[test]
fn a_task_goes_on_where_it_was_when_paths_are_played_anew() {
    let upload =
        || explore_anew(|| (Upload::new(), Link::default())).event("cut", |l| l.is_cut = true);
    let paths = upload()
        .always("at most three", |l| l.polls.get() <= 3)
        .check();
    let merged = upload()
        .key(|tree, l| (tree.is_running(), l.polls.get(), l.is_cut))
        .check();
    assert!(merged.states() <= paths.states() && merged.never_ran().is_empty());

    let story = upload()
        .at_rest("not half sent", |l| l.polls.get() != 2)
        .run()
        .unwrap_err();
    assert_eq!(story.steps(), [Step::Ticks(2), Step::Halt]);
}

#[test]
fn cloning_a_task_is_refused() {
    let message = panic_of(|| explore_by(Upload::new(), Link::default(), |_, l| l.is_cut).run());
    assert!(message.contains("use `explore_anew"), "{message}");
}

#[test]
fn an_expression_is_explored_anew_and_refuses_to_hide_its_timers() {
    let build = || {
        (
            bt! { for Rail { sequence { sleep(1h), effect(|r| r.at = 2.0) } } },
            Rail::default(),
        )
    };
    let explorer = || explore_anew(build).always("at home", |r| r.at < 1.0);
    let story = explorer()
        .between_ticks(|r| r.now += Duration::from_secs(1800))
        .run();
    assert_eq!(story.unwrap_err().ticks(), 3);

    let message = panic_of(|| explorer().clock(|r| &mut r.now).run());
    assert!(
        message.starts_with("the explorer cannot see the timer of `sleep` at"),
        "{message}"
    );
}

bt! {
    #[derive(Debug)]
    tree Patient for Rail { timeout(1h) { task(|_| std::future::pending::<()>()) } }
}

#[test]
fn a_task_times_out_by_the_clock() {
    let explorer = explore_anew(|| (Patient::new(), Rail::default())).clock(|r| &mut r.now);
    let report = explorer.key(|tree, _| format!("{tree:?}")).check();
    assert!(
        report
            .never(bt_runtime::Change::Failed)
            .iter()
            .all(|node| node.kind() == "task"),
        "{report}"
    );
}

#[test]
fn clones_that_share_state_are_refused_and_not_told_as_a_story() {
    let tree = bt! { for Link { action(|l| { l.polls.set(l.polls.get() + 1); Status::Running }) } };
    let explorer = explore_by(tree, Link::default(), |_, l| l.polls.get());
    let message = panic_of(|| explorer.always("not two", |l| l.polls.get() != 2).run());
    assert!(message.contains("must not share state"), "{message}");
}

#[derive(Clone, PartialEq, Eq)]
struct Colliding(u8);

impl Hash for Colliding {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

bt! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    tree Count for Colliding { repeat(forever) { effect(|c| c.0 += 1) } }
}

#[test]
fn states_that_hash_alike_are_still_different() {
    let story = explore(Count::new(), Colliding(0))
        .always("few", |c| c.0 < 40)
        .run()
        .unwrap_err();
    assert_eq!(story.ticks(), 40);
    assert!(
        story
            .to_string()
            .contains("2-40. tick: Running\n        succeeded"),
        "{story}"
    );
}
