//! `task(.., storage = ..)`, in each kind of tree.

use std::cell::Cell;
use std::future::{poll_fn, ready};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::Poll;

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::TaskStorage;
use bt_runtime::prelude::*;

/// Each future holds a clone, so the count of references tells how many are alive.
#[derive(Clone, Default)]
struct Sensor(Rc<Cell<Option<u64>>>);

impl Sensor {
    /// It is not `Send`, refers to itself, and is aligned as a `u64`.
    fn read(&self) -> impl Future<Output = Result<u64, ()>> + use<> {
        let sensor = self.clone();
        async move {
            let offset = 100;
            let reading = poll_fn(|_| {
                sensor
                    .0
                    .take()
                    .map_or(Poll::Pending, |raw| Poll::Ready(raw + offset))
            });
            Some(reading.await)
                .filter(|&level| level > offset)
                .ok_or(())
        }
    }

    fn futures(&self) -> usize {
        Rc::strong_count(&self.0) - 1
    }
}

#[derive(Default)]
struct Board {
    sensor: Sensor,
    levels: Vec<u64>,
}

type Room<'a> = Pin<&'a mut TaskStorage<64, u64>>;

bt! {
    #[derive(Debug)]
    inline tree Measure<'a>(room: Room<'a>) for Board {
        sequence {
            let level: u64 = task(|b| b.sensor.read(), storage = room),
            effect(|b| b.levels.push(*level)),
        }
    }
}

bt! {
    tree Twice<'a>(first: Room<'a>, second: Room<'a>) for Board {
        parallel {
            inline(Measure::<'a>::new(first)),
            subtree(Measure::<'a>::new(second)),
        }
    }
}

#[test]
fn a_tree_may_move_while_its_future_runs() {
    let (room, mut board) = (pin!(TaskStorage::new()), Board::default());
    let mut tree = Measure::new(room);
    assert_eq!(tree.tick(&mut board), Running);

    let mut moved = Box::new(tree);
    board.sensor.0.set(Some(7));
    assert_eq!(moved.tick(&mut board), Success);
    assert_eq!(
        (board.levels.as_slice(), board.sensor.futures()),
        (&[107][..], 0)
    );

    board.sensor.0.set(Some(0));
    assert_eq!(moved.tick(&mut board), Failure);
}

#[test]
fn two_uses_of_one_tree_run_at_once() {
    let (first, second) = (pin!(TaskStorage::new()), pin!(TaskStorage::new()));
    let (mut tree, mut board) = (Twice::new(first, second), Board::default());
    assert_eq!(
        (tree.tick(&mut board), board.sensor.futures()),
        (Running, 2)
    );
    for (raw, status) in [(1, Running), (2, Success)] {
        board.sensor.0.set(Some(raw));
        assert_eq!(tree.tick(&mut board), status);
    }
    assert_eq!(board.levels, [101, 102]);
}

#[test]
fn the_future_goes_with_a_halt_and_with_its_tree() {
    let (room, mut board) = (pin!(TaskStorage::new()), Board::default());
    let mut tree = Measure::new(room);
    tree.tick(&mut board);
    tree.halt(&mut board);
    assert_eq!(board.sensor.futures(), 0);

    assert_eq!(
        (tree.tick(&mut board), board.sensor.futures()),
        (Running, 1)
    );
    drop(tree);
    assert_eq!(board.sensor.futures(), 0);
}

#[test]
fn a_future_that_panics_is_not_polled_again() {
    let room = pin!(TaskStorage::<8>::new());
    let mut tree = bt! {
        for bool { task(|fails| { let fails = *fails; async move { assert!(!fails) } }, storage = room) }
    };
    assert!(catch_unwind(AssertUnwindSafe(|| tree.tick(&mut true))).is_err());
    assert_eq!(tree.tick(&mut false), Success);
}

#[test]
fn a_future_takes_no_more_than_its_own_size() {
    let room = pin!(TaskStorage::<{ size_of::<std::future::Ready<bool>>() }>::new());
    let mut tree = bt! { for bool { task(|yes| ready(*yes), storage = room) } };
    assert_eq!(
        [true, false].map(|mut yes| tree.tick(&mut yes)),
        [Success, Failure]
    );
}

#[test]
fn a_loaded_tree_claims_storage_and_starts_its_task_again() {
    fn claim() -> Room<'static> {
        Pin::static_mut(Box::leak(Box::default()))
    }

    bt! {
        #[derive(serde::Serialize, serde::Deserialize)]
        tree Saved for Board {
            sequence {
                effect(|b| b.levels.push(0)),
                let level: u64 = task(|b| b.sensor.read(), storage = claim() as Room<'static>),
                effect(|b| b.levels.push(*level)),
            }
        }
    }

    let (mut tree, mut board) = (Saved::new(), Board::default());
    tree.tick(&mut board);
    let mut save = [0; 64];
    let save = postcard::to_slice(&tree, &mut save).unwrap();
    let mut loaded: Saved = postcard::from_bytes(save).unwrap();
    board.sensor.0.set(Some(3));
    assert_eq!(loaded.tick(&mut board), Success);
    assert_eq!(board.levels, [0, 103]);
}
