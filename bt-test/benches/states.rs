//! How many states a second the explorer visits on a small world: `cargo bench -p bt-test`.

use std::time::Instant;

use bt_runtime::prelude::*;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Yard {
    at: u8,
    battery: u8,
    crates: u8,
    is_blocked: bool,
    is_called: bool,
    drivers: u8,
}

impl Yard {
    fn drive_to(&mut self, goal: u8) -> Status {
        if self.at == goal {
            self.drivers -= 1;
            return Status::Success;
        }
        self.at = if self.at < goal {
            self.at + 1
        } else {
            self.at - 1
        };
        self.battery = self.battery.saturating_sub(1);
        Status::Running
    }
}

bt! {
    #[derive(Clone, PartialEq, Eq, Hash)]
    inline tree Drive(goal: u8) for Yard {
        pause_while(|y| y.is_blocked) {
            action(|y| y.drive_to(self.goal), start = |y| y.drivers += 1, halt = |y| y.drivers -= 1)
        }
    }

    #[derive(Clone, PartialEq, Eq, Hash)]
    tree Haul for Yard {
        repeat(forever) {
            reactive_fallback {
                guard(|y| y.battery < 40) { sequence { inline(Drive::new(0)), effect(|y| y.battery = 160) } },
                guard(|y| y.is_called) { sequence { inline(Drive::new(20)), effect(|y| y.is_called = false) } },
                sequence { inline(Drive::new(40)), inline(Drive::new(5)), effect(|y| y.crates = (y.crates + 1) % 8) },
            }
        }
    }
}

fn main() {
    let explorer = bt_test::explore(Haul::new(), Yard::default())
        .event("the way is blocked or cleared", |y| y.is_blocked ^= true)
        .event("it is called", |y| y.is_called = true)
        .always("one driver", |y| y.drivers <= 1)
        .at_rest("no driver", |y| y.drivers == 0);
    for _ in 0..5 {
        let began = Instant::now();
        let states = explorer.check().states();
        let micros = began.elapsed().as_micros();
        println!(
            "{states} states in {} ms: {} thousand a second",
            micros / 1000,
            states as u128 * 1000 / micros
        );
    }
}
