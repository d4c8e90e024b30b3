//! The ways to ask for saving, and what gets saved.

use std::time::Duration;

use bt_runtime::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

fn converted<T: DeserializeOwned>(tree: &impl Serialize) -> T {
    serde_json::from_value(serde_json::to_value(tree).unwrap()).unwrap()
}

/// It derives nothing.
struct Log(Vec<u32>);

impl Clock for Log {
    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Push(u32);

impl Effect<Log> for Push {
    fn run(&mut self, log: &mut Log) -> bool {
        log.0.push(self.0);
        true
    }
}

fn log_of(tree: &mut impl Behavior<Log>, ticks: usize) -> Vec<u32> {
    let mut log = Log(Vec::new());
    for _ in 0..ticks {
        let _ = tree.tick(&mut log);
    }
    log.0
}

#[test]
fn what_was_given_or_changed_comes_from_the_save_and_the_rest_from_the_source() {
    bt! {
        #[derive(serde::Serialize)]
        tree Older(step: u32, rounds: u32) for Log {
            let total: u32 = 0;
            repeat(rounds + 1) { sequence {
                effect(Push(1)),
                effect(|log| { self.total += self.step; log.0.push(self.total) }),
            } }
        }

        #[derive(::serde::Deserialize)]
        tree Newer(rounds: u32, step: u32) for Log {
            let total: u32 = 100;
            "renamed": repeat(rounds * 2) { sequence {
                effect(Push(2)),
                effect(|log| { self.total += self.step; log.0.push(self.total * 10) }),
            } }
        }
    }
    let mut old = Older::new(3, 1);
    assert_eq!(log_of(&mut old, 1), [1, 3]);
    assert_eq!(log_of(&mut converted::<Newer>(&old), 2), [2, 60, 2, 90]);
    assert_eq!(log_of(&mut Newer::new(1, 1), 1), [2, 1010]);
}

#[test]
fn a_wait_outlives_the_change_of_its_literal_to_zero() {
    bt! {
        #[derive(serde::Serialize)]
        tree Older for Log { delay(1s) { effect(Push(1)) } }

        #[derive(serde::Deserialize)]
        tree Newer for Log { delay(0s) { effect(Push(1)) } }
    }
    let mut old = Older::new();
    assert!(log_of(&mut old, 1).is_empty());
    assert!(log_of(&mut converted::<Newer>(&old), 1).is_empty());
    assert_eq!(log_of(&mut Newer::new(), 1), [1]);
}

#[test]
fn only_the_generics_that_are_stored_need_the_traits() {
    bt! {
        #[derive(serde::Serialize, serde::Deserialize)]
        inline tree Twice<C, E: Effect<C>>(effect: E) for C { repeat(2) { effect(effect) } }

        #[derive(serde::Serialize, serde::Deserialize)]
        tree Outer<'a, C, E: Effect<C>, B: Behavior<C>>(name: &'a str, effect: E, then: B) for C {
            sequence { cond(|_| self.name == "ada"), inline(Twice::<C, E>::new(effect)), subtree(then) }
        }
    }
    let mut tree = Outer::new("ada", Push(1), Twice::new(Push(2)));
    assert_eq!(log_of(&mut tree, 1), [1]);
    let save = serde_json::to_string(&tree).unwrap();
    tree = serde_json::from_str(&save).unwrap();
    assert_eq!(log_of(&mut tree, 2), [1, 2, 2]);
}

mod conditional {
    use bt_runtime::bt;
    // These would be unused if nothing that `bt!` writes named them.
    use serde::{Deserialize, Serialize};

    pub(super) struct NotSerde;

    bt! {
        #[cfg_attr(test, cfg_attr(all(), derive(Clone, Serialize, Deserialize)))]
        pub(super) const tree On for () { running }

        #[cfg_attr(any(), derive(Serialize, Deserialize))]
        pub(super) tree Off(thing: NotSerde) for () { cond(|()| { let NotSerde = self.thing; true }) }
    }
}

#[test]
fn a_derive_may_be_in_a_cfg_attr() {
    use conditional::{NotSerde, Off, On};
    let mut tree = On::new();
    assert_eq!(tree.tick(&mut ()), Status::Running);
    assert!(converted::<On>(&tree.clone()).is_running());
    assert_eq!(Off::new(NotSerde).tick(&mut ()), Status::Success);
}

#[test]
fn an_item_with_a_serde_attribute_is_left_to_serde() {
    bt! {
        #[derive(Clone, serde::Serialize)]
        #[cfg_attr(test, serde(into = "bool"))]
        tree Own for () { running }
    }
    impl From<Own> for bool {
        fn from(tree: Own) -> Self {
            tree.is_running()
        }
    }
    assert_eq!(serde_json::to_string(&Own::new()).unwrap(), "false");
}

#[test]
fn a_save_can_be_flattened_or_untagged() {
    bt! { #[derive(serde::Serialize, serde::Deserialize)] tree Nap for Log { sleep(1s) } }

    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(untagged)]
    enum Slot {
        Level(u8),
        Game {
            level: u8,
            #[serde(flatten)]
            nap: Nap,
        },
    }
    let mut nap = Nap::new();
    log_of(&mut nap, 1);
    let slot = converted(&Slot::Game { level: 2, nap });
    assert!(matches!(slot, Slot::Game { level: 2, nap } if nap.is_running()));
}

#[test]
fn a_task_is_started_again() {
    bt! {
        #[derive(serde::Serialize, serde::Deserialize)]
        tree Fetch for Log { task(|log| { log.0.push(1); std::future::pending::<()>() }) }
    }
    let mut tree = Fetch::new();
    assert_eq!(log_of(&mut tree, 2), [1]);
    assert_eq!(log_of(&mut converted::<Fetch>(&tree), 2), [1]);
}

#[test]
fn saved_types_may_differ_only_in_their_lifetimes() {
    use std::borrow::Cow;
    bt! {
        #[derive(serde::Serialize, serde::Deserialize)]
        tree Owning<'a, 'b>(x: Cow<'a, str>, y: Cow<'b, str>) for Box<str> {
            effect(|text| *text = format!("{}{}", self.x, self.y).into())
        }

        #[derive(serde::Serialize, serde::Deserialize)]
        tree Borrowing<'a, 'b>(x: &'a str, y: &'b str) for Box<str> {
            effect(|text| *text = format!("{}{}", self.x, self.y).into())
        }

        #[derive(serde::Serialize, serde::Deserialize)]
        tree Fixed(x: &'static str) for Box<str> { effect(|text| *text = self.x.into()) }
    }
    let mut text = Box::from("");
    converted::<Owning<'_, '_>>(&Owning::new("a".into(), "b".into())).tick(&mut text);
    assert_eq!(&*text, "ab");

    let save = serde_json::to_string(&Borrowing::new("c", "d")).unwrap();
    let mut loaded: Borrowing<'_, '_> = serde_json::from_str(&save).unwrap();
    loaded.tick(&mut text);
    assert_eq!(&*text, "cd");

    let save = serde_json::to_string(&Fixed::new("e")).unwrap().leak();
    serde_json::from_str::<Fixed>(save).unwrap().tick(&mut text);
    assert_eq!(&*text, "e");
}
