//! Three conditions, checked on every tick, over an action that keeps running.

use bhv::BhvExt;
use bt_runtime::prelude::*;

use crate::crowd::World;
use crate::{Contender, peers};

bt! {
    #[derive(Clone)]
    tree Guard for Rover {
        reactive_sequence {
            cond(is_charged),
            cond(is_enabled),
            cond(is_clear),
            action(Drive),
        }
    }
}

pub(super) fn contenders() -> Vec<Contender> {
    let mut contenders = Contender::twins::<Guard, ByHand, Rover>();
    contenders.extend([with_bhv(), with_bonsai()]);
    contenders
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Rover {
    battery: u8,
    enabled: bool,
    clearance: u16,
    distance_left: u64,
    stops: u32,
}

impl World for Rover {
    fn seeded(seed: u32) -> Self {
        Self {
            battery: 90,
            enabled: true,
            clearance: 500,
            distance_left: u64::MAX - u64::from(seed),
            stops: 0,
        }
    }
}

#[inline]
fn is_charged(rover: &Rover) -> bool {
    rover.battery > 20
}

#[inline]
fn is_enabled(rover: &Rover) -> bool {
    rover.enabled
}

#[inline]
fn is_clear(rover: &Rover) -> bool {
    rover.clearance > 100
}

#[derive(Clone)]
struct Drive;

impl Action<Rover> for Drive {
    #[inline]
    fn tick(&mut self, rover: &mut Rover) -> Status {
        rover.distance_left -= 1;
        if rover.distance_left == 0 {
            Status::Success
        } else {
            Status::Running
        }
    }

    #[inline]
    fn halt(&mut self, rover: &mut Rover) {
        rover.stops += 1;
    }
}

#[derive(Clone, Default)]
struct ByHand {
    driving: bool,
}

impl Behavior<Rover> for ByHand {
    #[inline]
    fn tick(&mut self, rover: &mut Rover) -> Status {
        if !(is_charged(rover) && is_enabled(rover) && is_clear(rover)) {
            self.halt(rover);
            return Status::Failure;
        }
        let status = Drive.tick(rover);
        self.driving = status == Status::Running;
        status
    }

    #[inline]
    fn halt(&mut self, rover: &mut Rover) {
        if self.driving {
            self.driving = false;
            Drive.halt(rover);
        }
    }

    fn reset(&mut self, rover: &mut Rover) {
        self.halt(rover);
    }

    fn is_running(&self) -> bool {
        self.driving
    }
}

/// bhv has no reactive sequence, but `run_if` checks on every tick, and needs no box.
fn with_bhv() -> Contender {
    peers::bhv(|| {
        bhv::async_action(|rover| peers::bhv_status(Drive.tick(rover)))
            .run_if(is_clear)
            .run_if(is_enabled)
            .run_if(is_charged)
    })
}

/// bonsai-bt's reactive sequence rebuilds each child on every tick. A race with conditions that
/// run for as long as they hold does the same work faster.
fn with_bonsai() -> Contender {
    #[derive(Clone, Copy)]
    enum Leaf {
        WhileCharged,
        WhileEnabled,
        WhileClear,
        Drive,
    }

    let leaves = [
        Leaf::WhileCharged,
        Leaf::WhileEnabled,
        Leaf::WhileClear,
        Leaf::Drive,
    ];
    let tree = bonsai_bt::Race(leaves.map(bonsai_bt::Action).into());
    peers::bonsai(tree, |leaf, rover| match leaf {
        Leaf::WhileCharged if is_charged(rover) => Status::Running,
        Leaf::WhileEnabled if is_enabled(rover) => Status::Running,
        Leaf::WhileClear if is_clear(rover) => Status::Running,
        Leaf::Drive => Drive.tick(rover),
        _ => Status::Failure,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_machine_is_a_twin_and_nothing_allocates() {
        crate::twins::assert_twins::<Guard, ByHand, Rover>(|rover, random| {
            rover.battery = random.below(100);
            rover.enabled = !random.one_in(8);
            rover.clearance = u16::from(random.below(100)) * 10;
            rover.distance_left = u64::from(random.below(8)) + 1;
        });
    }

    #[test]
    fn the_state_is_one_byte() {
        assert_eq!(size_of::<Guard>(), 1);
    }
}
