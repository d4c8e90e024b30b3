//! Trees that come close to a warning, or allow it, and so must compile without one.

#![deny(warnings)]

use bt_runtime::prelude::*;

fn walk(steps: &mut u8) -> Status {
    *steps += 1;
    Status::Running
}

fn give_up() -> ! {
    panic!("it is never called")
}

#[test]
fn lints_and_deprecation_apply_to_an_items_code() {
    bt! {
        #[expect(unused_variables, reason = "the context is not needed")]
        tree Expected for u8 { cond(|n| true) }

        #[cfg_attr(test, allow(unused_variables), derive(Clone, core::default::Default))]
        tree Conditional for u8 { cond(|n| true) }

        #[expect(non_camel_case_types, unreachable_node)]
        tree lower_case for u8 { sequence { failure, success } }

        #[deprecated = "use `Expected`"]
        #[derive(Clone)]
        tree Old(limit: u8) for u8 { cond(|n| *n < self.limit) }

        tree OnlyWrites for u8 { let last: u8 = 0; effect(|n| self.last = *n) }
    }
    assert_eq!(Expected::new().tick(&mut 0), Status::Success);
    assert_eq!(Conditional::default().clone().tick(&mut 0), Status::Success);
    assert_eq!(lower_case::new().tick(&mut 0), Status::Failure);
    assert_eq!(OnlyWrites::new().tick(&mut 0), Status::Success);
    #[expect(deprecated)]
    let mut old = Old::new(1);
    assert_eq!(old.tick(&mut 0), Status::Success);
}

#[test]
fn a_status_may_be_dropped_on_purpose() {
    bt! {
        tree Drops for u8 {
            sequence {
                action(|n| { let _ = walk(n); }),
                #[allow(dropped_status)]
                action(|n| { walk(n); }),
                effect(|n| { walk(n); }),
                action(|n| { walk(n); Status::Success }),
                action(|n| { if *n > 0 { walk(n); return true; } false }),
                action(|n| { if *n > 9 { give_up(); } }),
                action(|n| { let text = n.to_string(); drop(text); }),
                action(|_| { let cell = std::cell::RefCell::new(vec![1]); cell.borrow_mut().drain(..); }),
            }
        }
    }
    let (mut tree, mut steps) = (Drops::new(), 0);
    tree.tick(&mut steps);
    assert_eq!(steps, 5);
}

#[test]
fn a_label_may_be_shared_by_one_condition_or_named_by_no_claim() {
    let mut tree = bt! {
        for u8 {
            sequence {
                "unclaimed": cond(|n| *n > 0),
                "unclaimed": cond(|n| *n > 1),
                "small": cond(|n| *n < 9),
                "small": guard(|n| *n < 9) { #[guarded_by("small")] running },
            }
        }
    };
    assert_eq!(tree.tick(&mut 2), Status::Running);
}

#[test]
fn a_nested_arm_may_bind_a_name_again() {
    let mut tree = bt! {
        for (Option<u8>, u8) {
            switch(|r| r.0) {
                Some(n) if n > 0 => switch(|r| r.1) {
                    n if n > 5 => effect(|r| { let n = r.1; r.1 = format!("{n}").parse().unwrap(); }),
                    m if matches!(Some(m), Some(n) if n > 1) || [m].iter().any(|n| *n % 2 == 1) => running,
                    _ => failure,
                },
                _ => failure,
            }
        }
    };
    let results = [6, 1, 0].map(|load| tree.tick(&mut (Some(1), load)));
    assert_eq!(results, [Status::Success, Status::Running, Status::Failure]);
}

#[test]
fn looking_for_a_dropped_status_settles_no_type_and_repeats_no_macro() {
    macro_rules! job {
        () => {
            || 1
        };
    }
    let mut tree = bt! {
        for Vec<u8> {
            action(|readings| {
                let (mut window, mut jobs) = (Vec::new(), Vec::new());
                let mut last = None;
                for &reading in &*readings {
                    if window.len() == 3 {
                        window.remove(0);
                        std::mem::take(&mut last).unwrap();
                    }
                    window.push(reading);
                    last = Some(reading);
                }
                Vec::push(&mut jobs, job!());
                window.push(jobs[0]());
                *readings = window;
            })
        }
    };
    let mut readings = vec![1, 2, 3, 4];
    tree.tick(&mut readings);
    assert_eq!(readings, [2, 3, 4, 1]);
}

#[test]
fn a_function_with_the_name_of_a_flag_is_written_as_a_path() {
    mod gait {
        pub(super) fn slow_stop(steps: &mut u8) -> bt_runtime::Status {
            super::walk(steps)
        }
    }
    let mut steps = 0;
    let mut tree = bt! { for u8 { action(gait::slow_stop, halt = |_| ()) } };
    tree.tick(&mut steps);
    assert_eq!(steps, 1);
}
