//! Random trees with values, under random results, halts, resets and panics. Each makes the calls of
//! a twin that has no values, so none is ever missing, and each value is dropped exactly once.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use bt_runtime::SlowStop;
use bt_runtime::prelude::*;
use fastrand::Rng;

/// The source of a tree, and a function that builds it and its twin.
type Pair = (&'static str, fn() -> [Box<dyn Behavior<Ledger>>; 2]);

include!(concat!(env!("OUT_DIR"), "/values.rs"));

#[derive(Default)]
struct Purse {
    minted: u32,
    alive: BTreeSet<u32>,
}

struct Coin(u32, Rc<RefCell<Purse>>);

impl Drop for Coin {
    fn drop(&mut self) {
        assert!(self.1.borrow_mut().alive.remove(&self.0));
    }
}

struct Ledger {
    rng: RefCell<Rng>,
    calls: RefCell<Vec<(&'static str, u32)>>,
    purse: Rc<RefCell<Purse>>,
    panics: bool,
}

impl Ledger {
    fn coin(&self) -> Coin {
        let mut purse = self.purse.borrow_mut();
        let number = purse.minted;
        purse.minted += 1;
        purse.alive.insert(number);
        Coin(number, self.purse.clone())
    }

    fn alive(&self) -> usize {
        self.purse.borrow().alive.len()
    }

    /// Notes a call, which may panic, and gives a number below 8.
    fn call(&self, name: &'static str, leaf: u32, coins: &[&Coin]) -> u8 {
        assert!(
            coins.is_sorted_by(|a, b| a.0 != b.0),
            "two names have one value"
        );
        self.calls.borrow_mut().push((name, leaf));
        let mut rng = self.rng.borrow_mut();
        if self.panics && rng.u8(..30) == 0 {
            // This prints nothing.
            resume_unwind(Box::new(()));
        }
        rng.u8(..8)
    }

    fn check(&self, leaf: u32, coins: &[&Coin]) -> bool {
        self.call("check", leaf, coins) > 0
    }

    fn work(&self, leaf: u32, coins: &[&Coin]) -> Status {
        match self.call("work", leaf, coins) {
            0 => Status::Failure,
            1..4 => Status::Success,
            _ => Status::Running,
        }
    }

    fn halt(&self, leaf: u32, coins: &[&Coin]) {
        self.call("halt", leaf, coins);
    }
}

struct Job(u32, Option<Coin>);

impl Action<Ledger, bt_runtime::StopsSlowly> for Job {
    fn tick(&mut self, ledger: &mut Ledger) -> Status {
        ledger.work(self.0, self.1.as_ref().as_slice())
    }

    fn halt(&mut self, ledger: &mut Ledger) {
        ledger.halt(self.0, &[]);
    }
}

impl SlowStop<Ledger> for Job {
    fn has_stopped(&mut self, ledger: &mut Ledger) -> bool {
        ledger.call("stopped", self.0, &[]) > 3
    }
}

/// Returns the calls, and how many values were made.
fn run(
    mut tree: Box<dyn Behavior<Ledger>>,
    seed: u64,
    story: &str,
) -> (Vec<(&'static str, u32)>, u32) {
    let mut ledger = Ledger {
        rng: Rng::with_seed(seed).into(),
        calls: RefCell::default(),
        purse: Rc::default(),
        panics: seed.is_multiple_of(2),
    };
    let (mut commands, mut has_panicked) = (Rng::with_seed(!seed), false);
    for _ in 0..60 {
        let command = if has_panicked { 0 } else { commands.u8(..16) };
        let result = catch_unwind(AssertUnwindSafe(|| match command {
            0 => tree.halt(&mut ledger),
            1 => tree.reset(&mut ledger),
            _ => drop(tree.tick(&mut ledger)),
        }));
        if let Err(panic) = &result {
            assert!(panic.is::<()>(), "an assertion has failed in {story}");
        }
        has_panicked = result.is_err() || has_panicked && tree.is_running();
        if !has_panicked && !tree.is_running() {
            assert_eq!(ledger.alive(), 0, "an idle tree has a value in {story}");
        }
    }
    drop(tree);
    assert_eq!(ledger.alive(), 0, "a value outlives its tree in {story}");
    let minted = ledger.purse.borrow().minted;
    (ledger.calls.take(), minted)
}

#[test]
fn no_value_is_missing_and_each_is_dropped_once() {
    let mut minted = 0;
    for (source, build) in PAIRS {
        for seed in 0..200 {
            let story = format!("seed {seed} of {source}");
            let [found, expected] = build().map(|tree| run(tree, seed, &story));
            assert!(found.0 == expected.0, "the calls differ in {story}");
            minted += found.1;
        }
    }
    let enough = 1250 * u32::try_from(PAIRS.len()).unwrap();
    assert!(minted > enough, "only {minted} values were made");
}
