//! A loop over orders, each of which needs a part and two jobs.

use bt_runtime::prelude::*;

use super::shop::Shop;
use crate::Contender;

bt! {
    #[derive(Clone)]
    tree Fulfil for Shop {
        for_each(order: u32 in |shop| shop.orders) {
            sequence {
                let part: u32 = effect(|shop| shop.part_for(*order)),
                action(|shop| shop.work_on(0, *part), halt = |shop| shop.stop(0)),
                action(|shop| shop.work_on(1, *order), halt = |shop| shop.stop(1)),
            }
        }
    }
}

pub(crate) fn contenders() -> Vec<Contender> {
    Contender::pair::<Fulfil, ByHand, _>()
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Idle,
    First,
    Second,
    BetweenOrders,
}

/// It knows that the list never changes, so it does not look for a shift as the tree does.
#[derive(Clone, Default)]
struct ByHand {
    state: State,
    index: usize,
    order: u32,
    part: u32,
}

impl ByHand {
    #[inline(always)]
    fn begin(&mut self, index: usize, shop: &mut Shop) -> Status {
        let Some(&order) = shop.orders.get(index) else {
            return self.end(Status::Success);
        };
        let Some(part) = shop.part_for(order) else {
            return self.end(Status::Failure);
        };
        (self.index, self.order, self.part) = (index, order, part);
        self.state = match shop.work_on(0, part) {
            Status::Running => State::First,
            Status::Failure => return self.end(Status::Failure),
            Status::Success => match shop.work_on(1, order) {
                Status::Running => State::Second,
                Status::Success if index + 1 < shop.orders.len() => State::BetweenOrders,
                result => return self.end(result),
            },
        };
        Status::Running
    }

    #[inline(always)]
    fn second(&mut self, shop: &mut Shop) -> Status {
        match shop.work_on(1, self.order) {
            Status::Running => Status::Running,
            Status::Success => self.begin(self.index + 1, shop),
            Status::Failure => self.end(Status::Failure),
        }
    }

    #[inline(always)]
    fn end(&mut self, result: Status) -> Status {
        self.state = State::Idle;
        result
    }
}

impl Behavior<Shop> for ByHand {
    #[inline(always)]
    fn tick(&mut self, shop: &mut Shop) -> Status {
        match self.state {
            State::Idle => self.begin(0, shop),
            State::First => match shop.work_on(0, self.part) {
                Status::Running => Status::Running,
                Status::Success => {
                    self.state = State::Second;
                    self.second(shop)
                }
                Status::Failure => self.end(Status::Failure),
            },
            State::Second => self.second(shop),
            State::BetweenOrders => self.begin(self.index + 1, shop),
        }
    }

    fn halt(&mut self, shop: &mut Shop) {
        match std::mem::take(&mut self.state) {
            State::First => shop.stop(0),
            State::Second => shop.stop(1),
            State::Idle | State::BetweenOrders => {}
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
        crate::twins::assert_twins::<Fulfil, ByHand, _>(|_, _| {});
    }
}
