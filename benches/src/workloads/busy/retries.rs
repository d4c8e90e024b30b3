//! Three attempts at a job that often times out, and then another job with a clean-up.

use std::time::Duration;

use bt_runtime::prelude::*;

use super::shop::{Job, Shop};
use crate::Contender;
use crate::deadline::Deadline;

bt! {
    #[derive(Clone)]
    tree Insist for Shop {
        fallback {
            retry(3) {
                timeout(30ms) { action(Job::<0>) }
            },
            finally(|shop| shop.stop(7)) { action(Job::<1>) },
        }
    }
}

pub(crate) fn contenders() -> Vec<Contender> {
    Contender::pair::<Insist, ByHand, _>()
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Idle,
    Trying,
    BetweenAttempts,
    GivingUp,
}

#[derive(Clone, Default)]
struct ByHand {
    state: State,
    retries_left: u8,
    end: Deadline,
}

impl ByHand {
    /// It reads the clock only for an attempt that goes on.
    #[inline(always)]
    fn attempt(&mut self, shop: &mut Shop) -> Status {
        match shop.work(0) {
            Status::Running => {
                self.end = Deadline::after(Duration::from_millis(30), shop);
                self.state = State::Trying;
            }
            Status::Success => {
                self.state = State::Idle;
                return Status::Success;
            }
            Status::Failure if self.retries_left == 0 => return self.give_up(shop),
            Status::Failure => {
                self.retries_left -= 1;
                self.state = State::BetweenAttempts;
            }
        }
        Status::Running
    }

    #[inline(always)]
    fn retry(&mut self, shop: &mut Shop) -> Status {
        if self.retries_left == 0 {
            return self.give_up(shop);
        }
        self.retries_left -= 1;
        self.attempt(shop)
    }

    #[inline(always)]
    fn give_up(&mut self, shop: &mut Shop) -> Status {
        let status = shop.work(1);
        if status == Status::Running {
            self.state = State::GivingUp;
        } else {
            self.state = State::Idle;
            shop.stop(7);
        }
        status
    }
}

impl Behavior<Shop> for ByHand {
    #[inline(always)]
    fn tick(&mut self, shop: &mut Shop) -> Status {
        match self.state {
            State::Idle => {
                self.retries_left = 2;
                self.attempt(shop)
            }
            State::Trying if self.end.has_passed(shop) => {
                shop.stop(0);
                self.retry(shop)
            }
            State::Trying => match shop.work(0) {
                Status::Running => Status::Running,
                Status::Success => {
                    self.state = State::Idle;
                    Status::Success
                }
                Status::Failure => self.retry(shop),
            },
            State::BetweenAttempts => self.attempt(shop),
            State::GivingUp => self.give_up(shop),
        }
    }

    fn halt(&mut self, shop: &mut Shop) {
        match std::mem::take(&mut self.state) {
            State::Trying => shop.stop(0),
            State::GivingUp => {
                shop.stop(1);
                shop.stop(7);
            }
            State::Idle | State::BetweenAttempts => {}
        }
    }

    fn reset(&mut self, shop: &mut Shop) {
        self.halt(shop);
    }

    fn is_running(&self) -> bool {
        self.state != State::Idle
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_machine_is_a_twin_and_nothing_allocates() {
        crate::twins::assert_twins::<Insist, ByHand, _>(|_, _| {});
    }
}
