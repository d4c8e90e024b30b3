//! A race of two jobs, and then two more in parallel.

use bt_runtime::prelude::*;

use super::shop::{Job, Shop};
use crate::Contender;

bt! {
    #[derive(Clone)]
    tree Assemble for Shop {
        sequence {
            race { action(Job::<0>), action(Job::<1>) },
            parallel { action(Job::<2>), action(Job::<3>) },
        }
    }
}

pub(crate) fn contenders() -> Vec<Contender> {
    Contender::pair::<Assemble, ByHand, _>()
}

/// One state for each set of jobs that can be running.
#[derive(Clone, Copy, Default, PartialEq)]
enum ByHand {
    #[default]
    Idle,
    Racing,
    Both,
    OnlyThird,
    OnlyFourth,
}

impl ByHand {
    #[inline(always)]
    fn race<const IS_NEW: bool>(&mut self, shop: &mut Shop) -> Status {
        let result = match shop.work(0) {
            Status::Running => match shop.work(1) {
                Status::Running => return self.rest(Self::Racing),
                result => {
                    shop.stop(0);
                    result
                }
            },
            result if IS_NEW => result,
            result => {
                shop.stop(1);
                result
            }
        };
        match result {
            Status::Success => self.both::<true>(shop),
            _ => self.end(Status::Failure),
        }
    }

    #[inline(always)]
    fn both<const IS_NEW: bool>(&mut self, shop: &mut Shop) -> Status {
        match shop.work(2) {
            Status::Running => match shop.work(3) {
                Status::Running => self.rest(Self::Both),
                Status::Success => self.rest(Self::OnlyThird),
                Status::Failure => {
                    shop.stop(2);
                    self.end(Status::Failure)
                }
            },
            Status::Success => match shop.work(3) {
                Status::Running => self.rest(Self::OnlyFourth),
                result => self.end(result),
            },
            Status::Failure => {
                if !IS_NEW {
                    shop.stop(3);
                }
                self.end(Status::Failure)
            }
        }
    }

    #[inline(always)]
    fn last(&mut self, job: u8, shop: &mut Shop) -> Status {
        match shop.work(job) {
            Status::Running => Status::Running,
            result => self.end(result),
        }
    }

    #[inline(always)]
    fn rest(&mut self, state: Self) -> Status {
        *self = state;
        Status::Running
    }

    #[inline(always)]
    fn end(&mut self, result: Status) -> Status {
        *self = Self::Idle;
        result
    }
}

impl Behavior<Shop> for ByHand {
    #[inline(always)]
    fn tick(&mut self, shop: &mut Shop) -> Status {
        match self {
            Self::Idle => self.race::<true>(shop),
            Self::Racing => self.race::<false>(shop),
            Self::Both => self.both::<false>(shop),
            Self::OnlyThird => self.last(2, shop),
            Self::OnlyFourth => self.last(3, shop),
        }
    }

    fn halt(&mut self, shop: &mut Shop) {
        let jobs = match std::mem::take(self) {
            Self::Idle => 0..0,
            Self::Racing => 0..2,
            Self::Both => 2..4,
            Self::OnlyThird => 2..3,
            Self::OnlyFourth => 3..4,
        };
        jobs.for_each(|job| shop.stop(job));
    }

    fn reset(&mut self, shop: &mut Shop) {
        self.halt(shop);
    }

    fn is_running(&self) -> bool {
        *self != Self::Idle
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_machine_is_a_twin_and_nothing_allocates() {
        crate::twins::assert_twins::<Assemble, ByHand, _>(|_, _| {});
    }
}
