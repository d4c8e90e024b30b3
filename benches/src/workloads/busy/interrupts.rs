//! Four priorities of two jobs each, of which three are called for by bells that ring often.

use bt_runtime::prelude::*;

use super::shop::{Job, Shop};
use crate::Contender;

bt! {
    #[derive(Clone)]
    tree Attend for Shop {
        reactive_fallback {
            sequence {
                cond(|shop| shop.rings(0)),
                action(Job::<0>),
                action(Job::<1>),
            },
            sequence {
                cond(|shop| shop.rings(1)),
                action(Job::<2>),
                action(Job::<3>),
            },
            sequence {
                cond(|shop| shop.rings(2)),
                action(Job::<4>),
                action(Job::<5>),
            },
            sequence { action(Job::<6>), action(Job::<7>) },
        }
    }
}

pub(crate) fn contenders() -> Vec<Contender> {
    Contender::pair::<Attend, ByHand, _>()
}

#[derive(Clone, Default)]
struct ByHand {
    /// 0 while idle, and then one more than the number of the job.
    at: u8,
}

impl ByHand {
    /// Listens for the bells of the more urgent priorities, and then goes on with a job.
    #[inline(always)]
    fn resume<const JOB: u8>(&mut self, shop: &mut Shop) -> Status {
        macro_rules! listen {
            ($($priority:literal)*) => {$(
                if $priority < JOB / 2 && shop.rings($priority) {
                    shop.stop(JOB);
                    return self.choose($priority, true, shop);
                }
            )*};
        }
        listen!(0 1 2);
        match shop.work(JOB) {
            Status::Running => return Status::Running,
            Status::Success if JOB.is_multiple_of(2) => match shop.work(JOB + 1) {
                Status::Running => return self.rest_at(JOB + 1),
                Status::Success => return self.end(Status::Success),
                Status::Failure => {}
            },
            Status::Success => return self.end(Status::Success),
            Status::Failure => {}
        }
        self.choose(JOB / 2 + 1, false, shop)
    }

    /// Tries each priority that is called for, from `first` on, whose own bell may have been heard.
    #[inline(always)]
    fn choose(&mut self, first: u8, has_rung: bool, shop: &mut Shop) -> Status {
        macro_rules! priorities {
            ($($n:literal)*) => {$(
                if (first..4).contains(&$n) && ($n == 3 || has_rung && first == $n || shop.rings($n)) {
                    match shop.work(2 * $n) {
                        Status::Running => return self.rest_at(2 * $n),
                        Status::Success => match shop.work(2 * $n + 1) {
                            Status::Running => return self.rest_at(2 * $n + 1),
                            Status::Success => return self.end(Status::Success),
                            Status::Failure => {}
                        },
                        Status::Failure => {}
                    }
                }
            )*};
        }
        priorities!(0 1 2 3);
        self.end(Status::Failure)
    }

    #[inline(always)]
    fn rest_at(&mut self, job: u8) -> Status {
        self.at = job + 1;
        Status::Running
    }

    #[inline(always)]
    fn end(&mut self, result: Status) -> Status {
        self.at = 0;
        result
    }
}

impl Behavior<Shop> for ByHand {
    #[inline(always)]
    fn tick(&mut self, shop: &mut Shop) -> Status {
        match self.at {
            0 => self.choose(0, false, shop),
            1 => self.resume::<0>(shop),
            2 => self.resume::<1>(shop),
            3 => self.resume::<2>(shop),
            4 => self.resume::<3>(shop),
            5 => self.resume::<4>(shop),
            6 => self.resume::<5>(shop),
            7 => self.resume::<6>(shop),
            8 => self.resume::<7>(shop),
            _ => no_other_state!(),
        }
    }

    fn halt(&mut self, shop: &mut Shop) {
        if let Some(job) = std::mem::take(&mut self.at).checked_sub(1) {
            shop.stop(job);
        }
    }

    fn reset(&mut self, shop: &mut Shop) {
        self.halt(shop);
    }

    fn is_running(&self) -> bool {
        self.at != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_machine_is_a_twin_and_nothing_allocates() {
        crate::twins::assert_twins::<Attend, ByHand, _>(|_, _| {});
    }
}
