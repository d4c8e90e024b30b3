//! Eight priorities whose jobs take a few ticks to stop, which the more urgent job waits for.

use bt_runtime::SlowStop;
use bt_runtime::prelude::*;

use super::plant;
use crate::Contender;

type Plant = plant::Plant<7>;

const BRANCHES: u8 = 8;
const LAST: u8 = BRANCHES - 1;

#[derive(Clone)]
struct Heavy<const STATION: u8>;

impl<const STATION: u8> Action<Plant, bt_runtime::StopsSlowly> for Heavy<STATION> {
    #[inline]
    fn start(&mut self, plant: &mut Plant) -> Status {
        plant.start(STATION, 0)
    }

    #[inline]
    fn tick(&mut self, plant: &mut Plant) -> Status {
        plant.work(STATION)
    }

    #[inline]
    fn halt(&mut self, plant: &mut Plant) {
        plant.brake(STATION);
    }
}

impl<const STATION: u8> SlowStop<Plant> for Heavy<STATION> {
    #[inline]
    fn has_stopped(&mut self, plant: &mut Plant) -> bool {
        plant.has_stopped(STATION)
    }
}

/// The last needs no high gauge.
#[inline]
fn is_wanted(plant: &Plant, station: u8) -> bool {
    plant.is_high(station) != (station == LAST)
}

macro_rules! list {
    ([$($n:tt)*]) => {
        bt! {
            #[derive(Clone)]
            tree Brakes for Plant {
                reactive_fallback {$(
                    sequence { cond(|plant| is_wanted(plant, $n)), action(Heavy::<$n>, slow_stop) },
                )*}
            }
        }

        impl ByHand {
            #[inline(always)]
            fn jump(&mut self, plant: &mut Plant) -> Status {
                match self.at {
                    IDLE => self.choose(0, plant),
                    $(at if at == $n + 1 => self.resume::<$n>(plant),)*
                    STOPPING => self.wait(plant),
                    _ => no_other_state!(),
                }
            }

            #[inline(always)]
            fn resume<const STATION: u8>(&mut self, plant: &mut Plant) -> Status {
                $(if STATION > $n && is_wanted(plant, $n) {
                    return self.pre_empt($n, plant);
                })*
                match plant.work(STATION) {
                    Status::Running => Status::Running,
                    Status::Success => {
                        self.at = IDLE;
                        Status::Success
                    }
                    Status::Failure => self.choose(STATION + 1, plant),
                }
            }
        }
    };
}

with_numbers!(8, list! {});

pub(crate) fn contenders() -> Vec<Contender> {
    Contender::pair::<Brakes, ByHand, _>()
}

const IDLE: u8 = 0;
const STOPPING: u8 = BRANCHES + 1;

#[derive(Clone, Default)]
struct ByHand {
    /// Between `IDLE` and `STOPPING`, it counts the jobs.
    at: u8,
    stopping: u8,
    /// The job that starts when the stop is over, unless the whole machine was halted.
    waiting: Option<u8>,
}

impl ByHand {
    #[inline]
    fn start(&mut self, station: u8, plant: &mut Plant) -> Status {
        self.at = station + 1;
        plant.start(station, 0)
    }

    #[inline(never)]
    fn choose(&mut self, first: u8, plant: &mut Plant) -> Status {
        self.at = IDLE;
        let wanted = (first..BRANCHES).find(|&station| is_wanted(plant, station));
        wanted.map_or(Status::Failure, |station| self.start(station, plant))
    }

    #[cold]
    #[inline(never)]
    fn pre_empt(&mut self, station: u8, plant: &mut Plant) -> Status {
        self.halt(plant);
        if self.at == IDLE {
            return self.start(station, plant);
        }
        self.waiting = Some(station);
        Status::Running
    }

    #[inline(never)]
    fn wait(&mut self, plant: &mut Plant) -> Status {
        let has_stopped = plant.has_stopped(self.stopping);
        self.waiting = (self.waiting).map(|waiting| {
            (0..waiting)
                .find(|&urgent| is_wanted(plant, urgent))
                .unwrap_or(waiting)
        });
        match (has_stopped, self.waiting) {
            (false, _) => Status::Running,
            (true, Some(station)) => self.start(station, plant),
            (true, None) => self.choose(0, plant),
        }
    }
}

impl Behavior<Plant> for ByHand {
    #[inline(always)]
    fn tick(&mut self, plant: &mut Plant) -> Status {
        self.jump(plant)
    }

    #[inline]
    fn halt(&mut self, plant: &mut Plant) {
        match self.at {
            IDLE => return,
            STOPPING => {}
            at => {
                self.stopping = at - 1;
                plant.brake(self.stopping);
            }
        }
        self.waiting = None;
        self.at = if plant.has_stopped(self.stopping) {
            IDLE
        } else {
            STOPPING
        };
    }

    idle_at_zero!(at, Plant);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_machine_is_a_twin_and_nothing_allocates() {
        crate::twins::assert_twins::<Brakes, ByHand, _>(Plant::disturb);
    }
}
