//! Two short sleeps under a guard, for a host that asks when the next tick is due.

use std::time::Duration;

use bt_runtime::Due;
use bt_runtime::prelude::*;

use super::shop::Shop;
use crate::deadline::Deadline;
use crate::{Contender, Library};

bt! {
    #[derive(Clone)]
    tree Cool for Shop {
        guard(|shop| !shop.rings(0)) {
            sequence { sleep(30ms), sleep(50ms) }
        }
    }
}

pub(crate) fn contenders() -> Vec<Contender> {
    vec![
        Contender::scheduled::<Cool, _>(Library::Bt),
        Contender::scheduled::<ByHand, _>(Library::ByHand),
    ]
}

#[derive(Clone, Default)]
struct ByHand {
    /// 0 while idle, and then the number of the sleep.
    at: u8,
    end: Deadline,
}

impl Behavior<Shop> for ByHand {
    #[inline(always)]
    fn tick_scheduled(&mut self, shop: &mut Shop) -> (Status, Due) {
        if shop.rings(0) {
            self.at = 0;
            return (Status::Failure, Due::NextTick);
        }
        if self.at == 0 {
            (self.at, self.end) = (1, Deadline::after(Duration::from_millis(30), shop));
        } else if let Some(left) = self.end.left(shop) {
            return (Status::Running, Due::After(left));
        } else if self.at == 1 {
            (self.at, self.end) = (2, Deadline::after(Duration::from_millis(50), shop));
        } else {
            self.at = 0;
            return (Status::Success, Due::NextTick);
        }
        (Status::Running, Due::NextTick)
    }

    fn tick(&mut self, shop: &mut Shop) -> Status {
        self.tick_scheduled(shop).0
    }

    fn halt(&mut self, _: &mut Shop) {
        self.at = 0;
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
        crate::twins::assert_twins::<Cool, ByHand, _>(|_, _| {});
    }

    #[test]
    fn both_want_the_same_ticks() {
        use crate::crowd::World;

        let (mut tree, mut twin, mut shop) = (Cool::new(), ByHand::default(), Shop::seeded(0));
        for _ in 0..5_000 {
            shop.step();
            let expected = tree.tick_scheduled(&mut shop);
            assert_eq!(twin.tick_scheduled(&mut shop), expected);
        }
    }
}
