//! The standard traits of a tree.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;

use bt_runtime::prelude::*;
use bt_runtime::{Children, Control};

use crate::robot::{IsCharged, Robot, Say, Work, ticks};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Forward;

impl<C> Control<C> for Forward {
    fn tick(&mut self, ctx: &mut C, children: &mut impl Children<C>) -> Status {
        children.tick(0, ctx)
    }
}

bt! {
    #[derive(Clone, Copy, Debug, PartialEq)]
    tree Errand(floor: u8) for Robot {
        guard(|r| r.battery >= self.floor) {
            timeout(1s) { control(Forward) { subtree(Walk::new()) } }
        }
    }

    #[derive(Clone, Copy)]
    #[derive(Debug, PartialEq)]
    tree Walk for Robot { action(Work::new("walk", 3)) }
}

#[test]
fn a_copy_of_a_running_tree_is_running_on_its_own() {
    let (mut tree, mut robot) = (Errand::new(0), Robot::default());
    tree.tick(&mut robot);
    let mut copy = tree;
    assert!(copy.is_running());
    tree.halt(&mut robot);
    assert_eq!(ticks(&mut copy, &mut robot, 2), "RS");
    assert_eq!(robot.said(), "walk.start walk.halt walk.tick walk.tick");
}

#[test]
fn equality_compares_parameters_and_progress() {
    let (mut tree, mut twin) = (Errand::new(0), Errand::new(0));
    assert_eq!(tree, twin);
    assert_ne!(tree, Errand::new(1));
    tree.tick(&mut Robot::default());
    assert_ne!(tree, twin);
    twin.tick(&mut Robot::default());
    assert_eq!(tree, twin);
}

#[test]
fn debug_names_the_tree_and_shows_its_values() {
    let text = format!("{:?}", Errand::new(0));
    assert!(
        text.starts_with("Errand") && text.contains("\"walk\""),
        "{text}"
    );
}

#[test]
fn a_tree_can_be_a_key() {
    bt! {
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        tree Key for () { running }
    }
    let mut ticked = Key::new();
    ticked.tick(&mut ());
    assert_eq!(HashSet::from([Key::new(), Key::new(), ticked]).len(), 2);
}

#[test]
fn derives_work_on_more_values_than_a_tuple_holds() {
    bt! {
        #[derive(Clone, Debug, PartialEq)]
        tree Chatter(last: &'static str) for Robot {
            sequence {
                effect(Say("a")), effect(Say("b")), effect(Say("c")), effect(Say("d")),
                effect(Say("e")), effect(Say("f")), effect(Say("g")), effect(Say("h")),
                effect(Say("i")), effect(Say("j")), effect(Say("k")), effect(Say("l")),
                effect(Say("m")), effect(Say(last)),
            }
        }
    }
    let (tree, mut robot) = (Chatter::new("n"), Robot::default());
    tree.clone().tick(&mut robot);
    assert_eq!(robot.said(), "a b c d e f g h i j k l m n");
    assert_ne!(tree, Chatter::new("z"));
}

#[test]
fn derives_on_a_generic_item_ask_nothing_of_the_context() {
    bt! {
        #[derive(Clone, Debug, PartialEq)]
        tree Twice<A: Action<Robot>>(work: A) for Robot { repeat(2) { action(work) } }
    }
    let tree = Twice::new(Work::new("a", 1));
    assert_eq!(tree.clone(), tree);
}

#[test]
fn an_expression_is_clone_when_its_leaves_are() {
    let word = String::from("word");
    let mut tree = bt! {
        for Robot { sequence { action(Work::new("a", 2)), effect(|r| r.say(&word)) } }
    };
    let mut robot = Robot::default();
    tree.tick(&mut robot);
    assert_eq!(tree.clone().tick(&mut robot), Status::Success);
    assert_eq!(robot.said(), "a.start a.tick word");
}

/// Whether a value is `Send` and `Sync`. An inherent method wins where its bound holds.
macro_rules! send_and_sync {
    ($value:expr) => {{
        let probe = Probe(&$value);
        (probe.is_send(), probe.is_sync())
    }};
}

struct Probe<'a, T>(#[expect(dead_code, reason = "only its type matters")] &'a T);

#[expect(clippy::unused_self, reason = "method lookup does the work")]
impl<T> Probe<'_, T>
where
    T: Send,
{
    fn is_send(&self) -> bool {
        true
    }
}

#[expect(clippy::unused_self, reason = "method lookup does the work")]
impl<T> Probe<'_, T>
where
    T: Sync,
{
    fn is_sync(&self) -> bool {
        true
    }
}

trait Otherwise {
    fn is_send(&self) -> bool {
        false
    }

    fn is_sync(&self) -> bool {
        false
    }
}

impl<T> Otherwise for Probe<'_, T> {}

#[test]
fn a_tree_is_send_and_sync_when_what_it_stores_is() {
    bt! {
        tree Counting(count: Cell<u8>) for () { effect(|()| self.count.set(1)) }
        tree Sharing(count: Rc<u8>) for () { cond(|()| *self.count > 0) }
        tree Reading(count: &Rc<u32>) for Robot { action(Work::new("a", **count)) }
    }
    assert_eq!(send_and_sync!(Errand::new(0)), (true, true));
    assert_eq!(send_and_sync!(Counting::new(Cell::new(0))), (true, false));
    assert_eq!(send_and_sync!(Sharing::new(Rc::new(0))), (false, false));
    assert_eq!(send_and_sync!(Reading::new(&Rc::new(0))), (true, true));

    assert_eq!(
        send_and_sync!(bt! { for Robot { cond(IsCharged) } }),
        (true, true)
    );
}

#[test]
fn a_tree_is_send_and_sync_whatever_its_context_is() {
    bt! {
        tree Local for Rc<u8> { cond(|n| **n > 0) }
        tree Any<C> for C { running }
        tree Inner for Rc<u8> { running }
    }
    assert_eq!(send_and_sync!(Local::new()), (true, true));
    assert_eq!(send_and_sync!(Any::<Rc<u8>>::new()), (true, true));
    assert_eq!(
        send_and_sync!(bt! { for Rc<u8> { cond(|n| **n > 0) } }),
        (true, true)
    );
    let viewing = bt! { for (Rc<u8>,) { subtree(Inner::new(), on = |c| &mut c.0) } };
    assert_eq!(send_and_sync!(viewing), (true, true));
}
