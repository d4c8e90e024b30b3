//! Ways to write the same tree.

use bt_runtime::prelude::*;

use crate::robot::{IsCharged, Robot, Say, Work, in_both_forms, ticks};

#[test]
fn an_expression_infers_its_context_from_the_tick() {
    let mut tree = bt! { sequence < cond(IsCharged), action(Work::new("go", 2)) > };
    assert_eq!(ticks(&mut tree, &mut Robot::with_battery(20), 1), "F");
    assert_eq!(ticks(&mut tree, &mut Robot::with_battery(21), 2), "RS");
}

#[test]
fn closures_without_for_name_their_own_context() {
    let mut tree = bt! {
        sequence {
            cond(|r: &Robot| r.battery == 0),
            action(|_: &mut Robot| Status::Running, halt = |r: &mut Robot| r.beep()),
        }
    };
    let mut robot = Robot::default();
    assert_eq!(tree.tick(&mut robot), Status::Running);
    tree.halt(&mut robot);
    assert_eq!(robot.said(), "beep");
}

#[test]
fn is_running_needs_no_context_to_be_known() {
    let mut tree = bt! { running };
    assert!(!tree.is_running());
    assert_eq!(tree.tick(&mut ()), Status::Running);
    assert!(tree.is_running());
}

#[test]
fn the_macro_takes_any_of_rusts_brackets() {
    assert_eq!(bt!(success).tick(&mut ()), Status::Success);
    assert_eq!(bt![failure].tick(&mut ()), Status::Failure);
    bt!(tree Round for () { running });
    assert_eq!(Round::new().tick(&mut ()), Status::Running);
}

#[test]
fn brackets_mix_and_close_together() {
    in_both_forms!(for Robot {
        sequence<
            fallback { inverter<force_success<effect(Say("a"))>>, effect(Say("b")) },
            repeat(1)<inverter<inverter<effect(Say("c"))>>>,
            switch(|r| r.mode)<0 => inverter<failure>, _ => failure>,
        >
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(tree.tick(&mut robot), Status::Success);
        assert_eq!(robot.said(), "a b c");
    });
}

#[test]
fn comparisons_and_generics_in_arguments_close_no_bracket() {
    in_both_forms!(for Robot {
        sequence<
            cond(|r| r.battery < 9 && r.battery >> 1 > 1),
            cond(|_| Result::<u8, u8>::Ok(1).is_ok()),
            action(|r| -> Result<bool, ()> { Ok(r.battery < 9) }, halt = |r| r.alarm = r.mode > 0),
            action(|r| u32::from(r.battery) < 9, halt = |r| r.alarm = r.mode > 0),
        >
    } |tree| {
        assert_eq!(tree.tick(&mut Robot::with_battery(4)), Status::Success);
        assert_eq!(tree.tick(&mut Robot::with_battery(3)), Status::Failure);
    });
}

#[test]
fn every_list_takes_a_trailing_comma() {
    in_both_forms!(for Robot {
        parallel(success = 2,) {
            retry(2, pause = 1ms,) { effect(Say("a"),), },
            switch(|r| r.mode, once,) < _ => action(|r| r.beep(), halt = |_| (),), >,
        }
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(tree.tick(&mut robot), Status::Success);
        assert_eq!(robot.said(), "a beep");
    });
}

#[test]
fn named_arguments_come_in_any_order() {
    in_both_forms!(for Robot {
        parallel(failure = 2, success = 1) {
            failure,
            action(|_| Status::Running, halt = |r| r.say("halt"), start = |r| r.say("start")),
        }
    } |tree| {
        let mut robot = Robot::default();
        assert_eq!(tree.tick(&mut robot), Status::Running);
        tree.halt(&mut robot);
        assert_eq!(robot.said(), "start halt");
    });
}

#[test]
fn one_invocation_holds_several_items_in_any_order() {
    bt! {
        tree Outer for Robot { sequence { subtree(Inner::new()), effect(Say("outer")) } }
        pub(crate) tree Inner for Robot { effect(Say("inner")) }
    }
    let mut robot = Robot::default();
    assert_eq!(Outer::new().tick(&mut robot), Status::Success);
    assert_eq!(robot.said(), "inner outer");
}

#[test]
fn the_languages_words_are_not_reserved() {
    bt! {
        tree Words(tree: u32, sequence: u32, halt: u32, r#type: u32) for Robot {
            let pause: u32 = tree;
            effect(|r| r.say(self.pause + self.sequence + self.halt + self.r#type))
        }
    }
    let mut robot = Robot::default();
    Words::new(1, 20, 300, 4000).tick(&mut robot);
    assert_eq!(robot.said(), "4321");

    let (pause, on) = (2, Say("on"));
    let mut tree = bt! { repeat(pause) { effect(on) } };
    assert_eq!(ticks(&mut tree, &mut robot, 2), "RS");
}

#[test]
fn generated_names_do_not_capture_the_users() {
    let (ctx, state, status, observer, this, phase) = (1, 2, 3, 4, 5, 6);
    let mut tree = bt! {
        for Robot {
            action(
                |r| r.say(format!("{ctx}{state}{status}{observer}{this}{phase}")),
                start = |r| r.say(ctx + state + status + observer + this + phase),
            )
        }
    };
    let mut robot = Robot::default();
    tree.tick(&mut robot);
    assert_eq!(robot.said(), "21 123456");
}

#[test]
fn generated_type_parameters_do_not_capture_the_users_types() {
    type C = Robot;
    type W = u8;
    type O = u16;
    type T = u32;
    type L0 = u64;
    in_both_forms!(for C {
        effect(|r| r.say(W::BITS + O::BITS + T::BITS + L0::BITS))
    } |tree| {
        let mut robot = Robot::default();
        tree.tick(&mut robot);
        assert_eq!(robot.said(), "120");
    });
}
