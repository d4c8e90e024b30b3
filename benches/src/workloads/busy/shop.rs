//! A workshop in which chance decides, on every tick, which jobs end and which bells ring.

use std::time::Duration;

use bt_runtime::prelude::*;

use crate::Random;
use crate::crowd::World;

const STEP: Duration = Duration::from_millis(10);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shop {
    /// One for each job and each bell, thrown before every tick.
    dice: [u8; 12],
    pub(super) orders: &'static [u32],
    now: Duration,
    /// A hash of the work and the halts.
    trail: u32,
    random: Random,
}

impl World for Shop {
    fn seeded(seed: u32) -> Self {
        Self {
            dice: [0; 12],
            orders: &[3, 14, 15, 92, 65, 35],
            now: Duration::ZERO,
            trail: 0,
            random: Random::seeded(seed),
        }
    }

    #[inline]
    fn step(&mut self) {
        for dice in self.dice.as_chunks_mut().0 {
            *dice = self.random.bits().to_le_bytes();
        }
        self.now += STEP;
    }
}

impl Clock for Shop {
    #[inline]
    fn now(&self) -> Duration {
        self.now
    }
}

impl Shop {
    /// A job ends on one tick in four, its first included, and a quarter of those ends are failures.
    #[inline]
    pub(super) fn work(&mut self, job: u8) -> Status {
        self.work_on(job, u32::from(job) + 1)
    }

    #[inline]
    pub(super) fn work_on(&mut self, job: u8, part: u32) -> Status {
        self.trail = self.trail.wrapping_add(part);
        match self.dice[usize::from(job)] {
            64.. => Status::Running,
            16.. => Status::Success,
            _ => Status::Failure,
        }
    }

    #[inline]
    pub(super) fn stop(&mut self, job: u8) {
        self.trail = self.trail.rotate_left(7) ^ u32::from(job);
    }

    /// Each of the four bells rings on one tick in eight.
    #[inline]
    pub(super) fn rings(&self, bell: u8) -> bool {
        self.dice[8 + usize::from(bell)] < 32
    }

    /// The part that an order needs, unless the first bell says that it has run out.
    #[inline]
    pub(super) fn part_for(&self, order: u32) -> Option<u32> {
        (!self.rings(0)).then_some(order ^ 0x55)
    }
}

/// An action whose first tick is like any other, as that of a closure is.
#[derive(Clone)]
pub(super) struct Job<const NUMBER: u8>;

impl<const NUMBER: u8> Action<Shop> for Job<NUMBER> {
    #[inline]
    fn tick(&mut self, shop: &mut Shop) -> Status {
        shop.work(NUMBER)
    }

    #[inline]
    fn halt(&mut self, shop: &mut Shop) {
        shop.stop(NUMBER);
    }
}
