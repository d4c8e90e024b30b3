//! A list of priorities, each a condition and three jobs. The last needs no high gauge.

use bt_runtime::prelude::*;

use super::plant::{Job, Plant};
use crate::Contender;

macro_rules! list {
    ($tree:ident, $twin:ident, $world:ty, $last:literal, [$($n:tt)*]) => {
        bt! {
            #[derive(Clone)]
            tree $tree for $world {
                reactive_fallback {$(
                    sequence {
                        cond(|plant| plant.is_high($n) != ($n == $last)),
                        action(Job::<$n, 0>),
                        action(Job::<$n, 1>),
                        action(Job::<$n, 2>),
                    },
                )*}
            }
        }

        /// `at` is 0 while idle, and then counts the jobs.
        #[derive(Clone, Default)]
        struct $twin {
            at: u8,
        }

        impl Behavior<$world> for $twin {
            #[inline(always)]
            fn tick(&mut self, plant: &mut $world) -> Status {
                match self.at {
                    0 => self.choose(0, plant),
                    $(
                        at if at == 3 * $n + 1 => self.resume::<$n, 0>(plant),
                        at if at == 3 * $n + 2 => self.resume::<$n, 1>(plant),
                        at if at == 3 * $n + 3 => self.resume::<$n, 2>(plant),
                    )*
                    _ => no_other_state!(),
                }
            }

            #[inline]
            fn halt(&mut self, plant: &mut $world) {
                if let Some(job) = std::mem::take(&mut self.at).checked_sub(1) {
                    plant.stop(job / 3, job % 3);
                }
            }

            idle_at_zero!(at, $world);
        }

        impl $twin {
            #[inline(always)]
            fn resume<const BRANCH: u8, const TASK: u8>(&mut self, plant: &mut $world) -> Status {
                $(if BRANCH > $n && plant.is_high($n) {
                    return self.pre_empt($n, plant);
                })*
                match plant.work(BRANCH) {
                    Status::Running => Status::Running,
                    Status::Success if TASK == 2 => {
                        self.at = 0;
                        Status::Success
                    }
                    Status::Success => {
                        self.at += 1;
                        plant.start(BRANCH, TASK + 1)
                    }
                    Status::Failure => self.choose(BRANCH + 1, plant),
                }
            }

            #[cold]
            #[inline(never)]
            fn pre_empt(&mut self, branch: u8, plant: &mut $world) -> Status {
                self.halt(plant);
                self.at = 3 * branch + 1;
                plant.start(branch, 0)
            }

            #[inline(always)]
            fn choose(&mut self, first: u8, plant: &mut $world) -> Status {
                if first > 0 {
                    return self.choose_after_failure(first, plant);
                }
                $(if plant.is_high($n) != ($n == $last) {
                    self.at = 3 * $n + 1;
                    return plant.start($n, 0);
                })*
                Status::Failure
            }

            #[cold]
            #[inline(never)]
            fn choose_after_failure(&mut self, first: u8, plant: &mut $world) -> Status {
                self.at = 0;
                let chosen = (first..=$last).find(|&n| plant.is_high(n) != (n == $last));
                chosen.map_or(Status::Failure, |branch| self.pre_empt(branch, plant))
            }
        }
    };
}

with_numbers!(8, list! { Of8, Of8ByHand, Plant, 7, });
with_numbers!(24, list! { Of24, Of24ByHand, Plant, 23, });
with_numbers!(48, list! { Of48, Of48ByHand, Plant, 47, });
with_numbers!(32, list! { Alarms, AlarmsByHand, Plant<31>, 31, });

/// The lists of 8, 24 and 48 whose last branch runs, and one of 32 in which any other may.
pub(crate) fn contenders() -> [Vec<Contender>; 4] {
    [
        Contender::pair::<Of8, Of8ByHand, _>(),
        Contender::pair::<Of24, Of24ByHand, _>(),
        Contender::pair::<Of48, Of48ByHand, _>(),
        Contender::pair::<Alarms, AlarmsByHand, _>(),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::twins::assert_twins;

    #[test]
    fn the_machines_are_twins_and_nothing_allocates() {
        assert_twins::<Of8, Of8ByHand, _>(Plant::disturb);
        assert_twins::<Of48, Of48ByHand, _>(Plant::disturb);
        assert_twins::<Alarms, AlarmsByHand, _>(Plant::disturb);
    }
}
