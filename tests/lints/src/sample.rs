// Every kind of node and every way to write a leaf, in both forms. This file is included in several
// scopes, and so names everything by its full path.

use crate::rover::{Count, Roll, Rover, View, distance};

::bt_runtime::bt! {
    /// Each composite.
    #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq)]
    pub const tree Composites for Rover {
        "all": sequence(stepwise) {
            fallback(stepwise) { cond(Roll), running },
            reactive_sequence(halt_first) { cond(Roll), #[guarded_by(Roll)] action(Roll) },
            reactive_fallback(halt_first) { action(|r| r.gear > 0), cond(Roll) },
            sequence_with_memory { #[uses(wheels)] action(Roll), #[uses(wheels)] action(Roll) },
            parallel(success = 1, failure = 2) { action(Roll), action(Roll) },
            race { action(Roll), sleep(1s) },
            parallel_all { #[after(Roll)] action(Roll), effect(Roll) },
            if_then_else { cond(Roll), action(Roll), failure },
            while_do_else { cond(Roll), action(Roll), failure },
            switch(|r| r.gear) { 0 => action(Roll), gear if gear > 5 => running, _ => failure },
            switch(|r| r.gear > 0, once) { true => failure, false => success },
            try_catch { action(Roll), action(Roll) },
            recovery(2) { action(Roll), action(Roll) },
            pipeline_sequence { rate(10ms) { action(Roll) }, action(Roll) },
            round_robin { action(Roll), action(Roll) },
            control(Roll) { action(Roll), cond(Roll) },
        }
    }

    /// Each decorator.
    pub tree Decorators(rounds: Count, floor: Count) for Rover {
        let laps: Count = 0;
        sequence {
            inverter { force_failure { action(Roll) } },
            force_success { guard(|r| r.gear >= self.floor) { action(Roll) } },
            success_if(Rover::is_ready) { action(Roll) },
            failure_if(|r| r.gear > 0, every_tick) { action(Roll) },
            if_skipped(success) { skip_if(Roll) { action(Roll) } },
            repeat(rounds, pause = 0ms) { retry(forever) { action(Roll) } },
            retry(|r| r.gear + 1, pause = |r| r.moment()) { action(Roll) },
            inverter { keep_running_until_failure { cond(|r| r.gear > 0) } },
            repeat_while(|_| self.laps < 2) { effect(|_| self.laps += 1) },
            run_once { run_once(remember) { action(Roll) } },
            on_success(Roll) { on_failure(Rover::roll) { action(Roll) } },
            finally(|r| r.odometer += 1) { on_halted(Roll) { action(Roll) } },
            timeout(1.5s) { delay(|r| r.moment()) { cooldown(1min) { action(Roll) } } },
        }
    }

    /// A context that borrows.
    pub tree Borrowing for View<'_> { action(Roll) }

    /// A context known by its traits, and a tree that stores nothing.
    pub tree Timed for impl ::bt_runtime::Clock { timeout(1s) { running } }

    /// Generics, and parameters that only a value names.
    pub tree Generic<'a, A, const N: Count>(work: A, gear: &'a Count) for Rover
    where
        A: ::bt_runtime::Action<Rover>,
    {
        guard(|r| r.gear == *self.gear) { repeat(N) { action(work) } }
    }

    /// Each kind of leaf.
    pub tree Leaves for Rover {
        sequence {
            cond(Roll as Roll),
            cond(|gear| *gear == 0, on = |r| &r.gear),
            effect(Roll {}),
            effect(|odometer| *odometer += 1, on = |r| &mut r.odometer),
            action(Rover::roll),
            action(|r| r.gear == 0, start = |r| r.odometer += 1, halt = |r| r.gear = 0),
            action(Roll, on = |r| &mut View(&mut r.odometer)),
            subtree(Borrowing::new(), on = |r| &mut View(&mut r.odometer)),
        }
    }

    // Private, and with methods that nothing calls.
    tree Smallest for Rover { success }

    #[allow(no_effect, unreachable_node)]
    tree Excused for Rover { fallback { timeout(1s) { success }, action(Roll) } }
}

/// The work that each sample does.
#[must_use]
pub fn distances() -> [::core::option::Option<Count>; 9] {
    let (rounds, floor) = (2, 0);
    let closures = ::bt_runtime::bt! {
        for Rover {
            reactive_sequence(halt_first) {
                cond(|r| r.gear >= floor),
                cond(|gear| *gear == 0, on = |r| &r.gear),
                sequence {
                    repeat(rounds, pause = |r| r.moment()) { effect(|r| r.odometer += 1) },
                    action(|r| r.gear == 0, start = |r| r.odometer += 1, halt = |r| r.gear = 0),
                    switch(|r| r.gear) { gear if gear == floor => action(Rover::roll), _ => failure },
                    control(Roll) { finally(Roll) { timeout(1s) { action(Roll) } } },
                    action(Roll, on = |r| &mut View(&mut r.odometer)),
                    subtree(Borrowing::new(), on = |r| &mut View(&mut r.odometer)),
                },
            }
        }
    };
    [
        distance(Composites::new()),
        distance(Decorators::new(rounds, floor)),
        distance(Generic::<_, 3>::new(Roll, &floor)),
        distance(Leaves::new()),
        distance(Smallest::new()),
        distance(Excused::new()),
        distance(closures),
        distance(::bt_runtime::bt! { sequence<cond(Roll), action(Roll), subtree(Leaves::new())> }),
        distance(::bt_runtime::bt! { success }),
    ]
}
