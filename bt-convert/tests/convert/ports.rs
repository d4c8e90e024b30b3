//! Stubs, filled in as a user would.

use bt_runtime::prelude::*;

use crate::robot::{converted, run};

converted!(
    "../cases/ports.rs",
    impl<C, F: Fn(&mut C) -> ForEachPorts<'_>> Control<C> for ForEach<F> {
        fn tick(&mut self, ctx: &mut C, children: &mut impl Children<C>) -> Status {
            for item in (self.ports)(ctx).items {
                *(self.ports)(ctx).item = item;
                if children.tick(0, ctx) != Status::Success {
                    return Status::Failure;
                }
            }
            Status::Success
        }
    }
);

impl Action<MovePorts<'_>> for Move {
    fn tick(&mut self, ports: &mut MovePorts<'_>) -> Status {
        let MovePorts {
            speed,
            path,
            frame,
            pose,
            mode,
            ..
        } = *ports;
        ports.robot.call(
            &format!("move({speed:?},{path:?},{frame},{pose:?},{mode:?})").replace([' ', '"'], ""),
        )
    }
}

impl Action<MeasurePorts<'_>> for Measure {
    fn tick(&mut self, ports: &mut MeasurePorts<'_>) -> Status {
        *ports.reading = 0.25;
        Status::Success
    }
}

impl Action<ShortenPorts<'_>> for Shorten {
    fn tick(&mut self, ports: &mut ShortenPorts<'_>) -> Status {
        ports.whole[1..].clone_into(ports.part);
        ports.robot.call(ports.whole)
    }
}

impl Action<BumpPorts<'_>> for Bump {
    fn tick(&mut self, ports: &mut BumpPorts<'_>) -> Status {
        *ports.count += 1_i32;
        Status::Success
    }
}

impl Condition<IsBelowPorts<'_>> for IsBelow {
    fn check(&mut self, ports: &IsBelowPorts<'_>) -> bool {
        i64::from(ports.value) < ports.limit
    }
}

impl Effect<DetectPorts<'_>> for Detect {
    fn run(&mut self, ports: &mut DetectPorts<'_>) -> bool {
        let is_connected = ports.found.as_mut().map(|found| **found = true).is_some();
        ports.robot.call(&format!("detect({is_connected})")) == Status::Success
    }
}

impl Action<PrintPorts<'_>> for Print {
    fn tick(&mut self, ports: &mut PrintPorts<'_>) -> Status {
        ports.robot.call(ports.text)
    }
}

#[test]
fn ports_take_literals_keys_defaults_and_nothing() {
    run!(Typed, TypedBlackboard { route: vec![4.0] })
        .tick("move(1.0,[1.0,2.5],map,None,Some(3)):S move(0.25,[4.0],odom,Some(0;1),None):S -> S");
}

#[test]
fn one_key_serves_as_input_and_output() {
    let mut run = run!(
        InPlace,
        InPlaceBlackboard {
            word: "stop".to_owned()
        }
    );
    run.tick("stop:S abc:S detect(true):S detect(false):S -> S")
        .tick("top:S abc:S -> F");
    let board = &run.board;
    assert_eq!(
        (
            board.word.as_str(),
            board.part.as_str(),
            board.n,
            board.seen
        ),
        ("op", "bc", 2, true)
    );
}

#[test]
fn an_input_converts_a_key_without_changing_its_type() {
    let mut run = run!(Converting, ConvertingBlackboard {});
    run.tick("2:S x:S move(3.0,[],map,None,None):S -> S");
    assert_eq!(run.board.n, 3_i64);
}

#[test]
fn a_control_writes_a_subtrees_private_key_for_its_child() {
    run!(Controlling, ControllingBlackboard {})
        .tick("hall:S lab:S -> S")
        .tick("hall:F -> F");
}
