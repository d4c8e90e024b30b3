//! What the closures and values of an expression take from their surroundings.

use std::cell::Cell;
use std::rc::Rc;

use bt_runtime::prelude::*;

use crate::robot::{Robot, Say, Work, ms, ticks, ticks_at};

#[test]
fn captures_move_so_that_a_function_can_return_its_tree() {
    fn announcer(limit: u8, word: String) -> impl Behavior<Robot> {
        bt! { for Robot { sequence { cond(|r| r.battery > limit), effect(|r| r.say(&word)) } } }
    }
    let (mut tree, mut robot) = (announcer(5, "full".to_owned()), Robot::with_battery(6));
    assert_eq!(tree.tick(&mut robot), Status::Success);
    assert_eq!(tree.tick(&mut Robot::with_battery(5)), Status::Failure);
    assert_eq!(robot.said(), "full");
}

#[test]
fn each_node_has_its_own_copy() {
    let mut count = 0;
    let mut tree = bt! {
        for Robot {
            sequence {
                effect(move |r| { count += 1; r.say(count); }),
                effect(move |r| { count += 10; r.say(count); }),
            }
        }
    };
    let mut robot = Robot::default();
    ticks(&mut tree, &mut robot, 2);
    assert_eq!((&*robot.said(), count), ("1 10 2 20", 0));
}

#[test]
fn the_closures_of_one_action_share_a_copy() {
    let mut trail = String::new();
    let mut tree = bt! {
        for Robot {
            action(
                |_| { trail.push('t'); Status::Running },
                start = |_| trail.push('s'),
                halt = |r| r.say(&trail),
            )
        }
    };
    let mut robot = Robot::default();
    ticks(&mut tree, &mut robot, 2);
    tree.halt(&mut robot);
    assert_eq!(robot.said(), "stt");
}

#[test]
fn nodes_share_through_a_reference() {
    let count = &Cell::new(0);
    let mut tree = bt! {
        for () { sequence { effect(|()| count.set(count.get() + 1)), cond(|()| count.get() == 2) } }
    };
    assert_eq!(ticks(&mut tree, &mut (), 3), "FSF");
}

#[test]
fn counts_durations_guards_and_views_capture_too() {
    fn build(rounds: u32, pause: u64, wanted: u32, index: usize) -> impl Behavior<Robot> {
        bt! {
            for Robot {
                switch(|r| r.mode) {
                    mode if mode == wanted => repeat(|_| rounds, pause = |_| ms(pause)) {
                        cond(|&level| level == 7, on = |r| &[0, r.battery][index])
                    },
                    _ => failure,
                }
            }
        }
    }
    let (mut tree, mut robot) = (build(2, 5, 0, 1), Robot::with_battery(7));
    assert_eq!(
        ticks_at(&mut tree, &mut robot, &[ms(0), ms(4), ms(5)]),
        "RRS"
    );
    robot.mode = 1;
    assert_eq!(tree.tick(&mut robot), Status::Failure);
}

#[test]
fn any_expression_is_a_value() {
    let (work, words) = (Work::new("local", 1), [Say("first"), Say("second")]);
    let test = |r: &Robot| r.battery == 0;
    let boxed: Box<dyn FnMut(&mut Robot)> = Box::new(|r| r.say("boxed"));
    let mut tree = bt! {
        for Robot {
            sequence {
                cond(test),
                action(work),
                effect(words[1]),
                effect(if words.len() == 2 { words[0] } else { words[1] }),
                effect(boxed),
            }
        }
    };
    let mut robot = Robot::default();
    assert_eq!(tree.tick(&mut robot), Status::Success);
    assert_eq!(robot.said(), "local.start second first boxed");
}

#[test]
fn in_a_method_self_is_the_methods() {
    #[derive(Clone, Copy)]
    struct Settings {
        floor: u8,
        rounds: u32,
    }
    impl Settings {
        fn tree(self) -> impl Behavior<Robot> {
            bt! { for Robot { repeat(self.rounds) { cond(|r| r.battery >= self.floor) } } }
        }
    }
    let mut tree = Settings {
        floor: 1,
        rounds: 2,
    }
    .tree();
    assert_eq!(ticks(&mut tree, &mut Robot::with_battery(1), 2), "RS");
    assert_eq!(ticks(&mut tree, &mut Robot::with_battery(0), 1), "F");
}

#[test]
fn dropping_a_running_tree_drops_its_captures_and_halts_nothing() {
    let halts = Rc::new(Cell::new(0));
    let captured = Rc::clone(&halts);
    let mut tree = bt! { for () { action(|()| Status::Running, halt = |()| captured.set(1)) } };
    assert_eq!(tree.tick(&mut ()), Status::Running);
    assert_eq!(Rc::strong_count(&halts), 2);
    drop(tree);
    assert_eq!((Rc::strong_count(&halts), halts.get()), (1, 0));
}
