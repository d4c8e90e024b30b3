//! `let name: Type = node`: what gives a value, who sees it, and when it is dropped.

use std::task::Poll;
use std::time::Duration;

use bt_runtime::Due;
use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::prelude::*;

use crate::world::{Token, World};

#[test]
fn values_are_dropped_after_every_halt_and_hook_the_last_first() {
    bt! {
        tree Hold for World {
            finally(|w| w.log.note("outer hook")) {
                sequence {
                    let first: Token = effect(|w| w.token(1)),
                    let second: Token = cond(|w| w.token(first.number + 1)),
                    finally(|w| w.note("hook", first.number)) {
                        action(|w| w.work(second.number), halt = |w| w.note("halt", second.number), stopped = |w| w.is_still && first.number == 1)
                    },
                }
            }
        }
    }
    let (mut tree, mut world) = (Hold::new(), World::default());
    world.is_done = true;
    assert_eq!(tree.tick(&mut world), Success);
    assert_eq!(
        world.log.take(),
        "work 2, hook 1, drop 2, drop 1, outer hook"
    );

    tree.tick(&mut world);
    tree.reset(&mut world);
    tree.halt(&mut world);
    assert_eq!(world.log.take(), "work 2, halt 2");
    world.is_still = true;
    tree.halt(&mut world);
    assert_eq!(world.log.take(), "hook 1, drop 2, drop 1, outer hook");

    tree.tick(&mut world);
    drop(tree);
    assert_eq!(world.log.take(), "work 2, drop 2, drop 1");
}

#[test]
fn exactly_the_type_succeeds_and_one_layer_around_it_is_unwrapped() {
    bt! {
        tree Layers for World {
            sequence {
                let no: bool = cond(|_| false),
                let error: Result<u8, u8> = effect(|_| Err(7)),
                let none: Option<u8> = effect(|_| None),
                let inner: Option<u8> = effect(|_| Some(None)),
                effect(|w| w.log.note(format_args!("{no} {error:?} {none:?} {inner:?}"))),
                let first: u8 = cond(|w| w.list.first().copied()),
                let less: u8 = effect(|_| u8::try_from(i16::from(*first) - 1)),
                let later: u8 = action(|w| if w.is_done { Poll::Ready(less.checked_sub(1)) } else { Poll::Pending }),
                let last: u8 = task(|_| { let later = *later; async move { later.checked_sub(1) } }),
                effect(|w| w.note("got", *last)),
            }
        }
    }
    for (list, status) in [
        (&[][..], Failure),
        (&[0], Failure),
        (&[1], Failure),
        (&[2], Failure),
    ] {
        let mut world = World::with(list);
        world.is_done = true;
        assert_eq!(Layers::new().tick(&mut world), status);
        assert_eq!(world.log.take(), "false Err(7) None None");
    }
    let (mut tree, mut world) = (Layers::new(), World::with(&[9]));
    assert_eq!(tree.tick(&mut world), Running);
    world.is_done = true;
    assert_eq!(tree.tick(&mut world), Success);
    assert_eq!(world.log.take(), "false Err(7) None None, got 6");
}

#[test]
fn a_reactive_sequence_replaces_its_value_and_halts_with_the_last() {
    bt! {
        tree Track for World {
            reactive_sequence {
                let target: Token = cond(|w| Some(w.token(*w.list.last()?))),
                action(|w| w.work(target.number), halt = |w| w.note("halt", target.number), due = |_| Due::OnChange),
            }
        }
    }
    let (mut tree, mut world) = (Track::new(), World::with(&[1, 2]));
    tree.tick(&mut world);
    world.list.pop();
    assert_eq!(tree.tick_scheduled(&mut world), (Running, Due::OnChange));
    world.list.pop();
    assert_eq!(tree.tick(&mut world), Failure);
    assert_eq!(world.log.take(), "work 2, drop 2, work 1, halt 1, drop 1");
}

#[test]
fn every_sort_of_closure_sees_a_value() {
    bt! {
        tree Everywhere for World {
            sequence {
                let n: u8 = effect(|_| 2),
                effect(|_| *n += 1),
                repeat(|_| u32::from(*n) - 2) { effect(|w| w.note("repeat", *n)) },
                switch(|_| *n) { other if other == *n => effect(|w| w.note("arm", *n)), _ => failure },
                utility { |_| f32::from(*n) => effect(|w| w.note("score", *n)), 1.0 => failure },
                effect(|item| *item = *n, on = |w| &mut w.list[usize::from(*n) - 3]),
                action(|_| Success, start = |w| w.note("start", *n)),
                sleep(|_| Duration::from_secs((*n).into())),
            }
        }
    }
    let (mut tree, mut world) = (Everywhere::new(), World::with(&[0]));
    tree.tick(&mut world);
    assert_eq!(world.log.take(), "repeat 3, arm 3, score 3, start 3");
    assert_eq!(world.list, [3]);
    assert_eq!(
        tree.tick_scheduled(&mut world).1,
        Due::After(Duration::from_secs(3))
    );
}

#[test]
fn a_later_name_hides_an_earlier_one_as_in_rust() {
    bt! {
        tree Shadows(n: u8) for World {
            switch(|w| w.list.first().copied()) {
                Some(n) if n > 0 => sequence {
                    let n: u8 = effect(|_| self.n + 1),
                    let _: Token = effect(|w| w.token(*n)),
                    sequence { let n: u16 = effect(|_| u16::from(*n) * 100), effect(|w| w.log.note(n)) },
                    effect(|w| w.log.note(n)),
                },
                _ => failure,
            }
        }
    }
    let mut world = World::with(&[1]);
    assert_eq!(Shadows::new(4).tick(&mut world), Success);
    assert_eq!(world.log.take(), "500, 5, drop 5");
}

#[test]
fn a_pause_keeps_values() {
    bt! {
        tree Paused for World {
            pause_while(|w| w.flag) {
                sequence {
                    let token: Token = timeout(1s) { retry(3) { effect(|w| w.token(1)) } },
                    action(|w| w.work(token.number), halt = |w| w.note("halt", token.number)),
                }
            }
        }
    }
    let (mut tree, mut world) = (Paused::new(), World::default());
    for flag in [false, true, false] {
        world.flag = flag;
        tree.tick(&mut world);
    }
    assert_eq!(world.log.take(), "work 1, halt 1, work 1");
}

#[test]
fn a_labelled_condition_that_gives_a_value_proves_a_claim() {
    bt! {
        tree Proved for World {
            reactive_sequence {
                let first: u8 = "has one": cond(|w| w.list.first().copied()),
                #[guarded_by("has one")] action(|w| w.work(*first)),
            }
        }
    }
    let mut world = World::with(&[4]);
    assert_eq!(Proved::new().tick(&mut world), Running);
    assert_eq!(world.log.take(), "work 4");
}
