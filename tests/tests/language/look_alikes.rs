//! Conditions whose names are spelt alike, in trees that are safe. `ui/checks` has the unsafe ones.

#![expect(
    clippy::trivially_copy_pass_by_ref,
    reason = "a condition takes a reference"
)]

use bt_runtime::prelude::*;

fn is_positive(n: &u8) -> bool {
    *n > 0
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[test]
fn a_function_is_the_same_whichever_macro_names_it() {
    macro_rules! guarded {
        ($($node:tt)*) => {{
            bt! { tree Item for u8 { guard(is_positive) { $($node)* } } }
            let mut expression = bt! { for u8 { guard(is_positive) { $($node)* } } };
            [Item::new().tick(&mut 1), expression.tick(&mut 1)]
        }};
    }
    assert_eq!(
        guarded!(
            #[guarded_by(is_positive)]
            running
        ),
        [Status::Running; 2]
    );
}

#[test]
fn a_longer_path_is_one_name_in_every_macro() {
    macro_rules! guarded {
        ($($node:tt)*) => { bt! { for u8 { guard(self::is_positive) { $($node)* } } } };
    }
    // The caller's own check is too old to prove it, so the claim must find the macro's.
    let mut tree =
        guarded!(sequence { cond(self::is_positive), #[guarded_by(self::is_positive)] running });
    assert_eq!(tree.tick(&mut 1), Status::Running);
}

#[test]
fn each_macro_may_claim_its_own_local() {
    macro_rules! guarded {
        ($($node:tt)*) => {{
            let is_safe = |n: &u8| *n > 0;
            bt! { for u8 { guard(is_safe) { #[guarded_by(is_safe)] force_success { $($node)* } } } }
        }};
    }
    let is_safe = |n: &u8| *n > 5;
    let mut tree = guarded!(guard(is_safe) { #[guarded_by(is_safe)] running });
    let results = [6, 1, 0].map(|mut n| tree.tick(&mut n));
    assert_eq!(results, [Status::Running, Status::Success, Status::Failure]);
}

#[test]
fn a_claim_may_name_a_generic_function_a_qualified_path_or_a_parameter() {
    trait Side {
        fn is_clear(n: &u8) -> bool;
    }
    impl Side for () {
        fn is_clear(n: &u8) -> bool {
            *n < 9
        }
    }
    bt! {
        tree Claims<C: Condition<u8>>(extra: C) for u8 {
            reactive_sequence {
                inverter { cond(is_default) },
                cond(<() as Side>::is_clear),
                cond(extra),
                #[guarded_by(!is_default, <()  as  Side> :: is_clear, extra)]
                running,
            }
        }
    }
    assert_eq!(Claims::new(is_positive).tick(&mut 1), Status::Running);
}
