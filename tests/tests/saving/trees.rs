//! Trees that have every kind of node between them.
//!
//! The kept saves are of these trees, so their shapes may never change. A new kind gets a new tree.

use std::time::Duration;

use bt_runtime::{Status, bt};
use serde::{Deserialize, Serialize};

use crate::world::{Act, Call, InTurn, Slow, World};

/// Calls a function that is generic over a tree with each of them, and with its name.
macro_rules! for_each_tree {
    ($test:ident $(, $more:expr)?) => {
        $test::<crate::trees::Composites>("composites" $(, $more)?);
        $test::<crate::trees::Decorators>("decorators" $(, $more)?);
        $test::<crate::trees::Stops>("stops" $(, $more)?);
        $test::<crate::trees::Timers>("timers" $(, $more)?);
        $test::<crate::trees::Nested>("nested" $(, $more)?);
        $test::<crate::trees::Values>("values" $(, $more)?);
    };
}
pub(crate) use for_each_tree;

bt! {
    #[derive(Serialize, Deserialize)]
    pub(crate) tree Composites for World {
        repeat(forever) { force_success { switch(|w| w.number(1, 10), once) {
            0 => sequence(stepwise) { cond(|w| w.often(2)), action(Act::<3>), fallback { action(Act::<4>), failure } },
            1 => sequence_with_memory { action(Act::<5>), action(Act::<6>), action(Act::<7>) },
            2 => parallel(success = 2, failure = 2) { action(Act::<8>), action(Act::<9>), action(Act::<10>), action(Act::<11>) },
            3 => parallel_all(failure = 2) { action(Act::<12>), action(Act::<13>), race { action(Act::<14>), running } },
            4 => pipeline_sequence { rate(30ms) { action(Act::<15>) }, action(Act::<16>), action(Act::<17>) },
            5 => round_robin { action(Act::<18>), skip_if(|w| w.seldom(19)) { action(Act::<20>) }, action(Act::<21>) },
            6 => try_catch { recovery(2) { action(Act::<22>), action(Act::<23>) }, action(Act::<24>) },
            7 => if_then_else {
                action(Act::<25>),
                round_robin(no_wrap) { action(Act::<26>), action(Act::<27>), success },
                reactive_sequence { cond(|w| w.often(28)), wait_until(|w| w.seldom(29)) },
            },
            8 => if_skipped(failure) { random_sequence(|w| w.number(30, u32::MAX)) {
                2.0 => skip_if(|w| w.seldom(31)) { action(Act::<32>) },
                skip_if(|w| w.seldom(33)) { action(Act::<34>) },
            } },
            _ => utility(once) {
                |w| w.score(35) => action(Act::<36>),
                0.7 => random_fallback(|w| w.number(37, u32::MAX)) { action(Act::<38>), action(Act::<39>) },
            },
        } } }
    }
}

bt! {
    #[derive(Serialize, Deserialize)]
    pub(crate) tree Decorators for World {
        let rounds: u32 = 0;

        parallel_all {
            if_skipped(success) { sequence {
                run_once { action(Act::<1>) },
                skip_if(|w| w.seldom(2), every_tick) { action(Act::<3>) },
            } },
            run_once(remember) { inverter { action(Act::<4>) } },
            retry(3) { force_failure { guard(|w| w.often(5)) { action(Act::<6>) } } },
            repeat(|w| w.number(7, 4)) {
                success_if(|w| w.seldom(8)) { failure_if(|w| w.seldom(9), every_tick) { action(Act::<10>) } }
            },
            keep_running_until_failure { on_success(|w| w.often(11)) { on_failure(|w| w.often(12)) { action(Act::<13>) } } },
            repeat_while(|w| w.often(14)) {
                effect(|w| { self.rounds = self.rounds.wrapping_add(1); w.note(15, Call::Other(self.rounds)) })
            },
        }
    }

    #[derive(Serialize, Deserialize)]
    pub(crate) tree Stops for World {
        parallel_all {
            reactive_fallback(halt_first) {
                guard(|w| w.seldom(1)) { timeout(40ms) { action(Act::<2>) } },
                finally(|w| w.often(3)) { action(Slow::<4>::default(), slow_stop) },
            },
            race { action(Slow::<5>::default(), slow_stop), action(Act::<6>) },
            skip_if(|w| w.seldom(7), every_tick) { on_halted(|w| w.often(8)) { action(Slow::<9>::default(), slow_stop) } },
            while_do_else { cond(|w| w.often(10)), action(Slow::<11>::default(), slow_stop), action(Act::<12>) },
            utility(inertia = 0.25) {
                |w| w.score(13) => action(Slow::<14>::default(), slow_stop),
                0.6 => switch(|w| w.seldom(15)) { true => action(Act::<16>), _ => action(Slow::<17>::default(), slow_stop) },
            },
            control(InTurn::default()) { action(Slow::<18>::default(), slow_stop), action(Act::<19>) },
        }
    }

    #[derive(Serialize, Deserialize)]
    pub(crate) tree Timers for World {
        parallel_all {
            pause_while(|w| w.seldom(1)) { sequence {
                timeout(Duration::MAX) { delay(25ms) { action(Act::<2>) } },
                repeat(3, every = 15ms) { action(Act::<3>) },
                retry(2, pause = |w| Duration::from_millis(w.number(4, 40).into())) { action(Act::<5>) },
            } },
            retry(forever) { cooldown(45ms, after_halt) { timeout(30ms) { action(Act::<6>) } } },
            timeout(Duration::from_secs(u64::MAX - 1000)) { sleep(55ms) },
        }
    }

    #[derive(Serialize, Deserialize)]
    #[wrapping_clock]
    pub(crate) inline tree Counted(limit: u32) for World {
        parallel_all {
            timeout(65ms) { sequence { sleep(25ms), action(Act::<1>) } },
            cooldown(|w| Duration::from_millis(w.number(2, self.limit % 500 + 1).into())) { action(Act::<3>) },
            cooldown(85ms) { subtree(Inner::<20>::new(), slow_stop, restart_after_pause) },
        }
    }

    #[derive(Serialize, Deserialize)]
    pub(crate) tree Inner<const LEAF: u32> for World {
        repeat(2, pause = 15ms) { action(Slow::<LEAF>::default(), slow_stop) }
    }

    #[derive(Serialize, Deserialize)]
    pub(crate) tree Nested for World {
        parallel_all {
            pause_while(|w| w.seldom(10)) { inline(Counted::new(200), on = |w| &mut *w) },
            guard(|w| w.often(11)) { subtree(Box::new(Inner::new()) as Box<Inner<21>>, slow_stop, on = |w| &mut *w) },
        }
    }
}

bt! {
    #[derive(Serialize, Deserialize)]
    pub(crate) tree Values for World {
        parallel_all {
            for_each(stop: u32 in |_| [3, 5, 8]) { sequence(stepwise) {
                let gate: Option<u32> = effect(|w| Some(w.number(30, 9)).filter(|&gate| gate > 4)),
                guard(|w| w.often(31)) { action(new = |_| Slow::<32>::default(), slow_stop) },
                effect(|w| w.note(33, Call::Other(*stop ^ gate.unwrap_or(0)))),
            } },
            reactive_sequence {
                let limit: u32 = cond(|w| Some(w.number(34, 90)).filter(|&limit| limit > 9)),
                race {
                    subtree(new = |_| Inner::<35>::new(), slow_stop),
                    inline(new = |_| Counted::new(*limit)),
                },
            },
            timeout(55ms) { sequence {
                let answer: u8 = task(|_| async { 7 }),
                action(
                    |w| { w.note(36, Call::Other((*answer).into())); Status::Running },
                    halt = |w| w.note(37, Call::Other((*answer).into())),
                ),
            } },
        }
    }
}
