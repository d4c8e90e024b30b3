//! Three subtrees in sequence under a guard, each with a guard and four jobs of its own.
//!
//! A subtree is a machine apart, which its caller cannot see into, and so is each one of the twin's.

use bt_runtime::prelude::*;

use super::plant::{Job, Plant};
use crate::Contender;

macro_rules! stages {
    ($($name:ident $n:literal),*) => {$(
        bt! {
            #[derive(Clone)]
            tree $name for Plant {
                guard(|plant| !plant.is_high($n)) {
                    sequence {
                        action(Job::<$n, 0>), action(Job::<$n, 1>),
                        action(Job::<$n, 2>), action(Job::<$n, 3>),
                    }
                }
            }
        }
    )*};
}

stages!(Fill 1, Heat 2, Drain 3);

bt! {
    #[derive(Clone)]
    tree Batch for Plant {
        guard(|plant| !plant.is_high(0)) {
            sequence {
                subtree(Fill::new()),
                subtree(Heat::new()),
                subtree(Drain::new()),
            }
        }
    }
}

pub(crate) fn contenders() -> Vec<Contender> {
    Contender::pair::<Batch, ByHand, _>()
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage<const STATION: u8> {
    #[default]
    Idle,
    First,
    Second,
    Third,
    Fourth,
}

impl<const STATION: u8> Stage<STATION> {
    #[inline(always)]
    fn tick(&mut self, plant: &mut Plant) -> Status {
        if plant.is_high(STATION) {
            self.halt(plant);
            return Status::Failure;
        }
        match self {
            Self::Idle => self.begin(Self::First, plant),
            Self::First => self.resume(Self::Second, plant),
            Self::Second => self.resume(Self::Third, plant),
            Self::Third => self.resume(Self::Fourth, plant),
            Self::Fourth => self.resume(Self::Idle, plant),
        }
    }

    #[inline(always)]
    fn resume(&mut self, next: Self, plant: &mut Plant) -> Status {
        match plant.work(STATION) {
            Status::Running => Status::Running,
            Status::Success if next != Self::Idle => self.begin(next, plant),
            status => {
                *self = Self::Idle;
                status
            }
        }
    }

    #[inline]
    fn begin(&mut self, job: Self, plant: &mut Plant) -> Status {
        *self = job;
        plant.start(STATION, job as u8 - 1)
    }

    #[inline]
    fn halt(&mut self, plant: &mut Plant) {
        if let Some(task) = (std::mem::take(self) as u8).checked_sub(1) {
            plant.stop(STATION, task);
        }
    }
}

#[derive(Clone, Default)]
struct ByHand {
    /// 0 while idle, and then the number of the stage.
    at: u8,
    fill: Stage<1>,
    heat: Stage<2>,
    drain: Stage<3>,
}

impl ByHand {
    #[cold]
    #[inline(never)]
    fn move_on(&mut self, mut status: Status, plant: &mut Plant) -> Status {
        while status == Status::Success && self.at < 3 {
            self.at += 1;
            status = match self.at {
                1 => self.fill.tick(plant),
                2 => self.heat.tick(plant),
                _ => self.drain.tick(plant),
            };
        }
        if status != Status::Running {
            self.at = 0;
        }
        status
    }
}

impl Behavior<Plant> for ByHand {
    #[inline(always)]
    fn tick(&mut self, plant: &mut Plant) -> Status {
        if plant.is_high(0) {
            self.halt(plant);
            return Status::Failure;
        }
        let status = match self.at {
            0 => Status::Success,
            1 => self.fill.tick(plant),
            2 => self.heat.tick(plant),
            3 => self.drain.tick(plant),
            _ => no_other_state!(),
        };
        match status {
            Status::Running => Status::Running,
            _ => self.move_on(status, plant),
        }
    }

    #[inline]
    fn halt(&mut self, plant: &mut Plant) {
        match std::mem::take(&mut self.at) {
            0 => {}
            1 => self.fill.halt(plant),
            2 => self.heat.halt(plant),
            _ => self.drain.halt(plant),
        }
    }

    idle_at_zero!(at, Plant);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_machine_is_a_twin_and_nothing_allocates() {
        crate::twins::assert_twins::<Batch, ByHand, _>(Plant::disturb);
    }
}
