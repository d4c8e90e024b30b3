//! Contexts that borrow, have no size, or are known only by their traits.

use std::fmt::Write;
use std::time::Duration;

use bt_runtime::prelude::*;

use crate::robot::{Robot, in_both_forms, ms, ticks};

struct Frame<'a> {
    input: &'a str,
    output: &'a mut String,
}

struct Echo;

impl Action<Frame<'_>> for Echo {
    fn tick(&mut self, frame: &mut Frame<'_>) -> Status {
        frame.output.push_str(frame.input);
        Status::Running
    }

    fn halt(&mut self, frame: &mut Frame<'_>) {
        frame.output.push('.');
    }
}

fn clear(frame: &mut Frame<'_>) {
    frame.output.clear();
}

#[test]
fn a_context_borrows_anew_on_every_tick() {
    in_both_forms!(for Frame<'_> {
        reactive_sequence(halt_after) {
            cond(|f| !f.input.is_empty()),
            effect(clear),
            effect(|f| f.output.push('>')),
            switch(|f| f.input.len()) {
                1 => action(Echo),
                _ => repeat(|f| f.input.parse().unwrap_or(0)) {
                    action(|_| Status::Running, halt = |f| f.output.push('!'))
                },
            },
        }
    } |tree| {
        for (input, expected) in [("a", ">a"), ("12", ">."), ("", "!"), ("b", ">b")] {
            let (input, mut output) = (input.to_owned(), String::new());
            tree.tick(&mut Frame { input: &input, output: &mut output });
            assert_eq!(output, expected);
        }
    });
}

#[test]
fn a_context_may_have_several_lifetimes() {
    in_both_forms!(for (&str, &mut Vec<usize>) {
        effect(|(text, lengths)| lengths.push(text.len()))
    } |tree| {
        let mut lengths = Vec::new();
        for n in [5, 50] {
            tree.tick(&mut (&*n.to_string(), &mut lengths));
        }
        assert_eq!(lengths, [1, 2]);
    });
}

#[test]
fn a_subtree_runs_on_a_borrowed_context() {
    bt! { tree Inner for Frame<'_> { action(Echo) } }
    in_both_forms!(for Frame<'_> { subtree(Inner::new()) } |tree| {
        for n in 0..2 {
            let (input, mut output) = (n.to_string(), String::new());
            tree.tick(&mut Frame { input: &input, output: &mut output });
            assert_eq!(output, input);
        }
    });
}

#[test]
fn an_inferred_context_may_borrow_too() {
    let mut tree =
        bt! { sequence { effect(|f: &mut Frame<'_>| f.output.push('>')), action(Echo) } };
    for (n, expected) in [(1, ">1"), (2, "2")] {
        let (input, mut output) = (n.to_string(), String::new());
        tree.tick(&mut Frame {
            input: &input,
            output: &mut output,
        });
        assert_eq!(output, expected);
    }
}

#[test]
fn a_context_may_be_a_slice() {
    in_both_forms!(for [u8] {
        sequence { cond(|bytes| bytes.len() > 1), effect(|bytes| bytes.rotate_left(1)) }
    } |tree| {
        let mut bytes = [1, 2, 3];
        assert_eq!(tree.tick(&mut bytes[..]), Status::Success);
        assert_eq!(tree.tick(&mut bytes[..1]), Status::Failure);
        assert_eq!(bytes, [2, 3, 1]);
    });
}

#[test]
fn a_context_may_be_a_trait_object() {
    in_both_forms!(for dyn Iterator<Item = char> + '_ {
        effect(|digits| digits.nth(1).is_some())
    } |tree| {
        let results = [5, 50].map(|n| {
            let text = n.to_string();
            tree.tick(&mut text.chars() as &mut dyn Iterator<Item = char>)
        });
        assert_eq!(results, [Status::Failure, Status::Success]);
    });
    in_both_forms!(for dyn Write { effect(|out| out.write_str("hi")) } |tree| {
        let mut text = String::new();
        tree.tick(&mut text as &mut dyn Write);
        assert_eq!(text, "hi");
    });
}

trait Drive {
    fn drive(&mut self, speed: u8);
}

impl Drive for Robot {
    fn drive(&mut self, speed: u8) {
        self.say(speed);
    }
}

#[derive(Default)]
struct Simulator {
    distance: u64,
}

impl Drive for Simulator {
    fn drive(&mut self, speed: u8) {
        self.distance += u64::from(speed);
    }
}

impl Clock for Simulator {
    fn now(&self) -> Duration {
        ms(self.distance)
    }
}

struct Brake;

impl<C: Drive + ?Sized> Effect<C> for Brake {
    fn run(&mut self, vehicle: &mut C) -> bool {
        vehicle.drive(0);
        true
    }
}

bt! {
    tree Cruise(speed: u8) for impl Drive + Clock {
        finally(Brake) { timeout(10ms) { action(|v| { v.drive(self.speed); Status::Running }) } }
    }
}

#[test]
fn one_item_runs_on_any_context_with_its_traits() {
    let (mut tree, mut robot) = (Cruise::new(4), Robot::default());
    assert_eq!(ticks(&mut tree, &mut Simulator::default(), 4), "RRRF");
    assert_eq!(ticks(&mut tree, &mut robot, 2), "RR");
    tree.halt(&mut robot);
    assert_eq!(robot.said(), "4 4 0");
}

#[test]
fn such_an_item_is_a_subtree_of_general_and_particular_trees() {
    bt! {
        tree General for impl Drive + Clock { inverter { subtree(Cruise::new(5)) } }
        tree Particular for Simulator { subtree(General::new()) }
    }
    assert_eq!(
        ticks(&mut Particular::new(), &mut Simulator::default(), 3),
        "RRS"
    );
}

#[test]
fn an_items_traits_may_be_generic() {
    bt! {
        tree Fill<T: Clone>(item: T) for impl Extend<T> + AsRef<[T]> {
            repeat_while(|list| list.as_ref().len() < 2) {
                effect(|list| list.extend([self.item.clone()]))
            }
        }
    }
    let mut list = Vec::new();
    assert_eq!(ticks(&mut Fill::new('x'), &mut list, 3), "RRS");
    assert_eq!(list, ['x', 'x']);
}

#[test]
fn the_context_may_be_a_type_parameter() {
    fn stopper<C: Drive>(speed: u8) -> impl Behavior<C> {
        bt! { for C { sequence { effect(|v| v.drive(speed)), effect(Brake) } } }
    }
    bt! {
        tree Stopper<C> for C where C: Drive + ?Sized {
            sequence { effect(|v| v.drive(1)), effect(Brake) }
        }
    }
    let mut robot = Robot::default();
    stopper(2).tick(&mut robot);
    Stopper::new().tick(&mut robot as &mut dyn Drive);
    assert_eq!(robot.said(), "2 0 1 0");
}

impl Simulator {
    fn brain() -> impl Behavior<Self> {
        bt! { for Self { effect(|s| Self::drive(s, 3)) } }
    }
}

#[test]
fn the_context_may_be_self() {
    let mut simulator = Simulator::default();
    Simulator::brain().tick(&mut simulator);
    assert_eq!(simulator.distance, 3);
}
