//! Nodes and trees with more parts than a byte can number.

use bt_runtime::prelude::*;
use bt_runtime::{Children, Control};

const WIDTH: usize = 300;

#[derive(Debug, PartialEq)]
enum Call {
    Start(usize),
    Tick(usize),
    Halt(usize),
}
use Call::{Halt, Start, Tick};

struct Crowd {
    answers: [Status; WIDTH],
    chosen: usize,
    calls: Vec<Call>,
}

impl Crowd {
    fn answering(status: Status) -> Self {
        Self {
            answers: [status; WIDTH],
            chosen: 0,
            calls: Vec::new(),
        }
    }

    #[track_caller]
    fn assert_calls(&mut self, expected: impl IntoIterator<Item = Call>) {
        assert_eq!(std::mem::take(&mut self.calls), Vec::from_iter(expected));
    }
}

struct Member(usize);

impl Action<Crowd> for Member {
    fn start(&mut self, crowd: &mut Crowd) -> Status {
        crowd.calls.push(Start(self.0));
        crowd.answers[self.0]
    }

    fn tick(&mut self, crowd: &mut Crowd) -> Status {
        crowd.calls.push(Tick(self.0));
        crowd.answers[self.0]
    }

    fn halt(&mut self, crowd: &mut Crowd) {
        crowd.calls.push(Halt(self.0));
    }
}

/// Ticks the chosen child, and abandons the others.
struct Chosen;

impl Control<Crowd> for Chosen {
    fn tick(&mut self, crowd: &mut Crowd, children: &mut impl Children<Crowd>) -> Status {
        assert_eq!(children.len(), WIDTH);
        children.tick(crowd.chosen, crowd)
    }
}

// Each function returns a tree over `Member(0)` to `Member(299)`.
include!(concat!(env!("OUT_DIR"), "/wide.rs"));

fn assert_rests_at_each_action_in_turn(mut tree: impl Behavior<Crowd>) {
    let mut crowd = Crowd::answering(Status::Running);
    tree.tick(&mut crowd);
    crowd.assert_calls([Start(0)]);
    for next in 1..WIDTH {
        crowd.answers[next - 1] = Status::Success;
        assert_eq!(tree.tick(&mut crowd), Status::Running);
        crowd.assert_calls([Tick(next - 1), Start(next)]);
    }
    tree.reset(&mut crowd);
    crowd.assert_calls([Halt(WIDTH - 1)]);
    crowd.answers[WIDTH - 1] = Status::Success;
    assert_eq!(tree.tick(&mut crowd), Status::Success);
    crowd.assert_calls((0..WIDTH).map(Start));
}

#[test]
fn a_sequence_rests_at_each_of_its_children() {
    assert_rests_at_each_action_in_turn(sequence());
}

#[test]
fn a_deep_tree_rests_at_each_of_its_actions() {
    assert_rests_at_each_action_in_turn(nested());
}

#[test]
fn a_sequence_with_memory_remembers_a_late_child() {
    let (mut tree, mut crowd) = (sequence_with_memory(), Crowd::answering(Status::Success));
    crowd.answers[280] = Status::Failure;
    tree.tick(&mut crowd);
    crowd.assert_calls((0..=280).map(Start));
    crowd.answers[280] = Status::Success;
    assert_eq!(tree.tick(&mut crowd), Status::Success);
    crowd.assert_calls((280..WIDTH).map(Start));
}

#[test]
fn a_reactive_node_preempts_a_distant_child() {
    let (mut tree, mut crowd) = (reactive_fallback(), Crowd::answering(Status::Failure));
    crowd.answers[299] = Status::Running;
    tree.tick(&mut crowd);
    crowd.assert_calls((0..WIDTH).map(Start));
    crowd.answers[43] = Status::Running;
    tree.tick(&mut crowd);
    crowd.assert_calls((0..=43).map(Start).chain([Halt(299)]));
}

#[test]
fn a_parallel_counts_to_its_threshold_and_halts_the_rest() {
    let (mut tree, mut crowd) = (parallel(), Crowd::answering(Status::Running));
    crowd.answers[..256].fill(Status::Success);
    assert_eq!(tree.tick(&mut crowd), Status::Running);
    crowd.assert_calls((0..WIDTH).map(Start));
    crowd.answers[256] = Status::Success;
    assert_eq!(tree.tick(&mut crowd), Status::Success);
    crowd.assert_calls([Tick(256)].into_iter().chain((257..WIDTH).map(Halt)));
}

#[test]
fn a_round_robin_gives_each_child_its_turn() {
    let (mut tree, mut crowd) = (round_robin(), Crowd::answering(Status::Success));
    for turn in 0..WIDTH + 2 {
        assert_eq!(tree.tick(&mut crowd), Status::Success);
        crowd.assert_calls([Start(turn % WIDTH)]);
    }
    crowd.answers.fill(Status::Failure);
    assert_eq!(tree.tick(&mut crowd), Status::Failure);
    crowd.assert_calls((2..WIDTH).chain(0..2).map(Start));
}

#[test]
fn a_switch_tells_arms_apart_that_a_byte_would_not() {
    let (mut tree, mut crowd) = (switch(), Crowd::answering(Status::Running));
    for chosen in [1, 257, 257, 299] {
        crowd.chosen = chosen;
        tree.tick(&mut crowd);
    }
    crowd.assert_calls([
        Start(1),
        Halt(1),
        Start(257),
        Tick(257),
        Halt(257),
        Start(299),
    ]);
}

#[test]
fn a_control_reaches_each_of_its_children() {
    let (mut tree, mut crowd) = (control(), Crowd::answering(Status::Running));
    for chosen in (0..WIDTH).rev() {
        crowd.chosen = chosen;
        tree.tick(&mut crowd);
    }
    crowd.assert_calls((0..WIDTH).rev().map(Start));
    tree.halt(&mut crowd);
    crowd.assert_calls((0..WIDTH).map(Halt));
}

/// An expression with 512 conditions before its last nodes, since one so large calls its closures in
/// another way.
macro_rules! after_512_conditions {
    ($($last:tt)*) => { doubled! { [x x x x x x x x x] [cond(|shelf| shelf.rounds < 9),] $($last)* } };
}

macro_rules! doubled {
    ([] [$($first:tt)*] $($last:tt)*) => { bt! { for Shelf { sequence { $($first)* $($last)* } } } };
    ([x $($more:tt)*] [$($first:tt)*] $($last:tt)*) => {
        doubled! { [$($more)*] [$($first)* $($first)*] $($last)* }
    };
}

#[derive(Default)]
struct Shelf {
    rounds: u8,
    boxes: Vec<u8>,
    log: Vec<&'static str>,
}

#[test]
#[deny(warnings)]
fn a_large_expression_takes_every_sort_of_closure() {
    let captured = vec!["captured"];
    let mut tree = after_512_conditions! {
        cond(|shelf: &Shelf| shelf.log.is_empty()),
        cond(|&Shelf { rounds, .. }| -> bool { rounds == 0 }),
        effect(|Shelf { boxes, .. }| boxes.push(3)),
        effect(|shelf: &mut _| shelf.log.extend(&captured)),
        effect(|shelf| {
            if shelf.boxes.len() == 1 {
                return true;
            }
            false
        }),
        switch(|shelf| &shelf.boxes[..]) {
            [3] => action(
                |_| Status::Running,
                start = |shelf| shelf.log.push("start"),
                halt = |shelf| shelf.log.push("halt"),
            ),
            _ => failure,
        },
    };
    let mut shelf = Shelf::default();
    assert_eq!(tree.tick(&mut shelf), Status::Running);
    tree.halt(&mut shelf);
    assert_eq!(shelf.log, ["captured", "start", "halt"]);
}
