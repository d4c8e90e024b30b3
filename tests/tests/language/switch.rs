//! The patterns and guards of `switch`.

use bt_runtime::prelude::*;

use crate::robot::{Robot, Say, Work, in_both_forms, ticks};

enum Order {
    Rest,
    Go { speed: u8 },
    Fetch(String),
}

struct Crew {
    order: Order,
    name: String,
    arm: u8,
}

impl Crew {
    fn new(order: Order, name: &str) -> Self {
        let name = name.to_owned();
        Self {
            order,
            name,
            arm: 0,
        }
    }
}

#[test]
fn any_pattern_chooses_an_arm() {
    const LUCKY: u32 = 13;
    in_both_forms!(for Robot {
        switch(|r| (r.mode, r.alarm)) {
            (_, true) => effect(Say("alarm")),
            (0 | 1, _) => effect(Say("few")),
            | (2, false) | (3, _) => effect(Say("some")),
            (LUCKY, _) => "lucky": effect(Say("lucky")),
            (n @ 4..=20, _) if n % 2 == 0 && n > 5 => effect(Say("even")),
            (..100, _) => effect(Say("many")),
            (100.., false) => effect(Say("lots")),
        }
    } |tree| {
        let mut robot = Robot::default();
        for mode in [1, 3, 13, 6, 4, 7, 100] {
            robot.mode = mode;
            tree.tick(&mut robot);
        }
        robot.alarm = true;
        tree.tick(&mut robot);
        assert_eq!(robot.said(), "few some lucky even many many lots alarm");
    });
}

#[test]
fn the_closure_may_lend_from_the_context() {
    in_both_forms!(for Crew {
        switch(|c| &c.order) {
            Order::Rest => effect(|c| c.arm = 1),
            Order::Go { speed } if *speed < 5 => effect(|c| c.arm = 2),
            Order::Fetch(thing) if thing == "tea" => effect(|c| c.arm = 3),
            Order::Go { .. } | Order::Fetch(_) => switch(|c| c.name.as_str(), once) {
                "ann" => effect(|c| c.arm = 4),
                _ => effect(|c| c.arm = 5),
            },
        }
    } |tree| {
        let crews = [
            Crew::new(Order::Rest, "ann"),
            Crew::new(Order::Go { speed: 4 }, "ann"),
            Crew::new(Order::Fetch("tea".to_owned()), "ann"),
            Crew::new(Order::Go { speed: 5 }, "ann"),
            Crew::new(Order::Fetch("ink".to_owned()), "bob"),
        ];
        let arms = crews.map(|mut crew| {
            tree.tick(&mut crew);
            crew.arm
        });
        assert_eq!(arms, [1, 2, 3, 4, 5]);
    });
}

#[test]
fn the_old_arm_is_halted_before_the_new_one_is_ticked() {
    in_both_forms!(for Robot {
        switch(|r| r.mode) { 0 | 1 => action(Work::new("low", 9)), _ => action(Work::new("high", 9)) }
    } |tree| {
        let mut robot = Robot::default();
        for mode in [0, 1, 2, 0] {
            robot.mode = mode;
            tree.tick(&mut robot);
        }
        assert_eq!(robot.said(), "low.start low.tick low.halt high.start high.halt low.start");
    });
}

#[test]
fn once_chooses_at_the_start_of_a_run_and_may_write() {
    in_both_forms!(for Robot {
        switch(|r| { r.mode += 1; r.mode }, once) {
            n if n % 2 == 1 => action(Work::new("odd", 2)),
            _ => action(Work::new("even", 2)),
        }
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(ticks(tree, &mut robot, 3), "RSR");
        tree.halt(&mut robot);
        tree.tick(&mut robot);
        assert_eq!(robot.said(), "odd.start odd.tick even.start even.halt odd.start");
        assert_eq!(robot.mode, 3);
    });
}

#[test]
fn a_guard_may_compare_inside_angle_brackets() {
    in_both_forms!(for Robot {
        switch(|r| r.battery) < n if n > 50 => success, n if n < 10 => failure, _ => running >
    } |tree| {
        let results = [51, 9, 10].map(|n| tree.tick(&mut Robot::with_battery(n)));
        assert_eq!(results, [Status::Success, Status::Failure, Status::Running]);
    });
}

#[test]
fn an_arm_may_reuse_a_bindings_name_for_its_own() {
    in_both_forms!(for Robot {
        switch(|r| r.mode) { r if r > 0 => failure, mode if mode == 0 => cond(|r| r.mode == 0), _ => running }
    } |tree| {
        assert_eq!(tree.tick(&mut Robot::default()), Status::Success);
    });
}
