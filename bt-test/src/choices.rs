//! Trying every way in which scripted leaves can answer one tick.
//!
//! The tick is made again and again, as an odometer counts: each time the leaves give the answers of
//! the time before, up to the last one that has another to give. Where a tick comes to a point that an
//! earlier one has passed with the same knowledge, all that follows has been tried, and it counts no
//! further.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHashSet;

/// A handle that the search and the leaves share.
#[derive(Clone, Default)]
pub(crate) struct Choices(Rc<RefCell<Odometer>>);

#[derive(Default)]
struct Odometer {
    /// The answers to give, and after those the first of each.
    wheels: Vec<Wheel>,
    /// How many have been given in this tick.
    given: usize,
    /// Whether a question past the last wheel adds one.
    is_counting: bool,
    passed: FxHashSet<Box<[u8]>>,
    passed_bytes: usize,
}

struct Wheel {
    pick: usize,
    options: usize,
}

impl Choices {
    /// Begins a search.
    pub(crate) fn forget(&self) {
        self.0.take();
    }

    /// Begins the first try of a move. With `shares_work`, it leaves out what another state's has tried.
    pub(crate) fn begin(&self, shares_work: bool) {
        let odometer = &mut *self.0.borrow_mut();
        odometer.wheels.clear();
        (odometer.given, odometer.is_counting) = (0, true);
        if !shares_work && odometer.passed_bytes > 0 {
            odometer.passed.clear();
            odometer.passed_bytes = 0;
        }
    }

    /// Begins the next try, if there is one.
    pub(crate) fn advance(&self) -> bool {
        let odometer = &mut *self.0.borrow_mut();
        (odometer.given, odometer.is_counting) = (0, true);
        while let Some(wheel) = odometer.wheels.last_mut() {
            wheel.pick += 1;
            if wheel.pick < wheel.options {
                return true;
            }
            odometer.wheels.pop();
        }
        false
    }

    /// The answers of this try, for [`replay`](Self::replay).
    pub(crate) fn picks(&self) -> Box<[usize]> {
        self.0.borrow().wheels.iter().map(|it| it.pick).collect()
    }

    /// Has the next move give these answers.
    pub(crate) fn replay(&self, picks: &[usize]) {
        let odometer = &mut *self.0.borrow_mut();
        let wheels = picks.iter().map(|&pick| Wheel { pick, options: 0 });
        (odometer.wheels, odometer.given, odometer.is_counting) = (wheels.collect(), 0, false);
    }

    /// The position of the answer to give, of so many.
    pub(crate) fn choose(&self, options: usize) -> usize {
        let odometer = &mut *self.0.borrow_mut();
        if odometer.is_counting && odometer.given == odometer.wheels.len() {
            odometer.wheels.push(Wheel { pick: 0, options });
        }
        let pick = odometer.wheels.get(odometer.given).map_or(0, |it| it.pick);
        odometer.given += 1;
        assert!(
            pick < options,
            "these `Step::Answers` were made for another tree or script"
        );
        pick
    }

    /// Notes all that the rest of a tick depends on.
    pub(crate) fn passes(&self, knowledge: &impl Hash) {
        let odometer = &mut *self.0.borrow_mut();
        // Before the last wheel, a try only repeats the one before it.
        if odometer.is_counting && odometer.given == odometer.wheels.len() {
            let mut bytes = Bytes(Vec::with_capacity(256));
            knowledge.hash(&mut bytes);
            odometer.is_counting = odometer.passed.insert(bytes.0.as_slice().into());
            if odometer.is_counting {
                odometer.passed_bytes += bytes.0.len() + size_of::<Box<[u8]>>();
            }
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.borrow().passed_bytes
    }
}

/// Keeps all that is hashed, so that no collision can hide a tick. Only numbers and lists of them come
/// here, and those hash all that they hold.
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("the bytes themselves are compared")
    }
}
