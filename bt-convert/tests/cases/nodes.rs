// Translated from nodes.xml by bt-convert, and now yours to edit.
// The checksum 2a00164f tells bt-convert whether this file has been edited.

use std::time::Duration;

use bt_runtime::prelude::*;

bt! {
    /// The tree `Ordered`.
    pub tree Ordered for Robot {
        sequence {
            fallback {
                action(Do, on = |c| &mut DoPorts { robot: c, it: "a" }),
                failure,
                action(Do, on = |c| &mut DoPorts { robot: c, it: "b" }),
            },
            success,
            inverter { action(Do, on = |c| &mut DoPorts { robot: c, it: "c" }) },
            force_success { action(Do, on = |c| &mut DoPorts { robot: c, it: "d" }) },
            force_failure { action(Do, on = |c| &mut DoPorts { robot: c, it: "e" }) },
        }
    }
}

bt! {
    /// The tree `Stepwise`.
    pub tree Stepwise for Robot {
        sequence(stepwise) {
            action(Do, on = |c| &mut DoPorts { robot: c, it: "a" }),
            fallback(stepwise) {
                action(Do, on = |c| &mut DoPorts { robot: c, it: "b" }),
                action(Do, on = |c| &mut DoPorts { robot: c, it: "c" }),
            },
        }
    }
}

bt! {
    /// The tree `Reactive`.
    pub tree Reactive for Robot {
        reactive_sequence(halt_after) {
            action(Do, on = |c| &mut DoPorts { robot: c, it: "a" }),
            reactive_fallback(halt_after) {
                action(Do, on = |c| &mut DoPorts { robot: c, it: "b" }),
                action(Do, on = |c| &mut DoPorts { robot: c, it: "c" }),
            },
        }
    }
}

bt! {
    /// The tree `Remembering`.
    pub tree Remembering for Robot {
        // Note: `sequence_with_memory` goes straight on after a child that ends at once, where
        // SequenceWithMemory returns RUNNING first.
        sequence_with_memory {
            action(Do, on = |c| &mut DoPorts { robot: c, it: "a" }),
            action(Do, on = |c| &mut DoPorts { robot: c, it: "b" }),
        }
    }
}

bt! {
    /// The tree `Parallels`.
    pub tree Parallels for Robot {
        fallback {
            parallel {
                action(Do, on = |c| &mut DoPorts { robot: c, it: "a" }),
                action(Do, on = |c| &mut DoPorts { robot: c, it: "b" }),
            },
            race {
                action(Do, on = |c| &mut DoPorts { robot: c, it: "c" }),
                action(Do, on = |c| &mut DoPorts { robot: c, it: "d" }),
            },
            // Note: a skipped child does not count as a success here, as it does for a negative
            // threshold.
            parallel(success = 2, failure = 2) {
                action(Do, on = |c| &mut DoPorts { robot: c, it: "e" }),
                action(Do, on = |c| &mut DoPorts { robot: c, it: "f" }),
                action(Do, on = |c| &mut DoPorts { robot: c, it: "g" }),
            },
            parallel_all(failure = 2) {
                action(Do, on = |c| &mut DoPorts { robot: c, it: "h" }),
                action(Do, on = |c| &mut DoPorts { robot: c, it: "i" }),
            },
        }
    }
}

bt! {
    /// The tree `Branches`.
    pub tree Branches for Robot {
        sequence {
            if_then_else {
                action(Do, on = |c| &mut DoPorts { robot: c, it: "a" }),
                action(Do, on = |c| &mut DoPorts { robot: c, it: "b" }),
                action(Do, on = |c| &mut DoPorts { robot: c, it: "c" }),
            },
            while_do_else {
                action(Do, on = |c| &mut DoPorts { robot: c, it: "d" }),
                action(Do, on = |c| &mut DoPorts { robot: c, it: "e" }),
                action(Do, on = |c| &mut DoPorts { robot: c, it: "f" }),
            },
            while_do_else {
                action(Do, on = |c| &mut DoPorts { robot: c, it: "g" }),
                action(Do, on = |c| &mut DoPorts { robot: c, it: "h" }),
            },
        }
    }
}

bt! {
    /// The tree `Catching`.
    pub tree Catching for Robot {
        try_catch {
            action(Do, on = |c| &mut DoPorts { robot: c, it: "a" }),
            action(Do, on = |c| &mut DoPorts { robot: c, it: "b" }),
            action(Do, on = |c| &mut DoPorts { robot: c, it: "c" }),
        }
    }
}

bt! {
    /// The tree `Counting`.
    pub tree Counting for CountingBlackboard {
        sequence {
            repeat(2) {
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "a",
                    },
                )
            },
            retry(forever) {
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "b",
                    },
                )
            },
            // Note: `tries` is read once in a run, where BehaviorTree.CPP reads it on every tick.
            retry(|c| count(c.tries)) {
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "c",
                    },
                )
            },
        }
    }
}

bt! {
    /// The tree `Persisting`.
    pub tree Persisting for Robot {
        keep_running_until_failure {
            sequence {
                run_once { action(Do, on = |c| &mut DoPorts { robot: c, it: "a" }) },
                inverter {
                    run_once(remember) { action(Do, on = |c| &mut DoPorts { robot: c, it: "b" }) }
                },
                action(Do, on = |c| &mut DoPorts { robot: c, it: "c" }),
            }
        }
    }
}

bt! {
    /// The tree `Timing`.
    pub tree Timing for TimingBlackboard {
        sequence {
            sleep(1500ms),
            delay(|c| millis(c.wait)) {
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "a",
                    },
                )
            },
            // Note: a Timeout of 0 never expires, so it only passes the tick on.
            sequence {
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "b",
                    },
                )
            },
            timeout(|c| time_limit(c.limit)) {
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "c",
                    },
                )
            },
            timeout(100ms) {
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "d",
                    },
                )
            },
        }
    }
}

bt! {
    /// The tree `Navigating`.
    pub tree Navigating for NavigatingBlackboard {
        recovery(2) {
            pipeline_sequence {
                rate(250ms) {
                    action(
                        Do,
                        on = |c| &mut DoPorts {
                            robot: &mut c.robot,
                            it: "plan",
                        },
                    )
                },
                rate(|c| period(c.hz)) {
                    action(
                        Do,
                        on = |c| &mut DoPorts {
                            robot: &mut c.robot,
                            it: "smooth",
                        },
                    )
                },
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "follow",
                    },
                ),
            },
            // Note: `no_wrap` is current Nav2's default; remove it for a Nav2 that has no
            // `wrap_around` port.
            round_robin(no_wrap) {
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "spin",
                    },
                ),
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "wait",
                    },
                ),
            },
        }
    }
}

bt! {
    /// The tree `Wrapping`.
    pub tree Wrapping for Robot {
        round_robin {
            action(Do, on = |c| &mut DoPorts { robot: c, it: "a" }),
            action(Do, on = |c| &mut DoPorts { robot: c, it: "b" }),
        }
    }
}

bt! {
    /// The tree `Switching`.
    pub tree Switching for SwitchingBlackboard {
        sequence {
            // Note: a word matches only itself here, where BehaviorTree.CPP's Switch also matches
            // the name of a registered enumerator with its number.
            switch(|c| c.gear) {
                1 => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "forward",
                    },
                ),
                -1 => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "back",
                    },
                ),
                _ => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "idle",
                    },
                ),
            },
            // Note: `color` may be unset here: it then holds its default value, where in
            // BehaviorTree.CPP a Switch matches no case with it.
            switch(|c| c.color.as_str()) {
                "red" => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "red",
                    },
                ),
                "dark green" => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "green",
                    },
                ),
                "" => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "blank",
                    },
                ),
                _ => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "other",
                    },
                ),
            },
            // Note: `speed` may be unset here: it then holds its default value, where in
            // BehaviorTree.CPP a Switch matches no case with it.
            // Note: `top` may be unset here: it then holds its default value, where in
            // BehaviorTree.CPP a Switch matches no case with it.
            // Note: a word matches only itself here, where BehaviorTree.CPP's Switch also matches
            // the name of a registered enumerator with its number.
            switch(|c| {
                let cases = [
                    same_case(&real_text(c.speed), "0.5"),
                    same_case(&real_text(c.speed), &real_text(c.top)),
                    false,
                ];
                cases.iter().position(|&matches| matches)
            }) {
                Some(0) => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "half",
                    },
                ),
                Some(1) => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "top",
                    },
                ),
                Some(2) => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "unused",
                    },
                ),
                _ => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "odd",
                    },
                ),
            },
        }
    }
}

bt! {
    /// The tree `WideSwitches`.
    pub tree WideSwitches for WideSwitchesBlackboard {
        sequence {
            // Note: a word matches only itself here, where BehaviorTree.CPP's Switch also matches
            // the name of a registered enumerator with its number.
            switch(|c| c.n) {
                1 => failure,
                2 => failure,
                3 => failure,
                4 => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "case4",
                    },
                ),
                _ => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "default4",
                    },
                ),
            },
            // Note: a word matches only itself here, where BehaviorTree.CPP's Switch also matches
            // the name of a registered enumerator with its number.
            switch(|c| c.n) {
                1 => failure,
                2 => failure,
                3 => failure,
                4 => failure,
                5 => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "case5",
                    },
                ),
                _ => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "default5",
                    },
                ),
            },
            // Note: a word matches only itself here, where BehaviorTree.CPP's Switch also matches
            // the name of a registered enumerator with its number.
            switch(|c| c.n) {
                1 => failure,
                2 => failure,
                3 => failure,
                4 => failure,
                5 => failure,
                6 => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "case6",
                    },
                ),
                _ => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "default6",
                    },
                ),
            },
        }
    }
}

bt! {
    /// The tree `Preconditions`.
    pub tree Preconditions for PreconditionsBlackboard {
        sequence {
            fallback {
                // Note: `if` is checked at the start of every run, where BehaviorTree.CPP's
                // Precondition misses the check after its child was halted or skipped.
                failure_if(|c| !c.open) {
                    action(
                        Do,
                        on = |c| &mut DoPorts {
                            robot: &mut c.robot,
                            it: "a",
                        },
                    )
                },
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "b",
                    },
                ),
            },
            // Note: `if` is checked at the start of every run, where BehaviorTree.CPP's
            // Precondition misses the check after its child was halted or skipped.
            success_if(|c| !c.open) {
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "c",
                    },
                )
            },
            fallback {
                // Note: `if` is checked at the start of every run, where BehaviorTree.CPP's
                // Precondition misses the check after its child was halted or skipped.
                skip_if(|c| !c.open) {
                    action(
                        Do,
                        on = |c| &mut DoPorts {
                            robot: &mut c.robot,
                            it: "d",
                        },
                    )
                },
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "e",
                    },
                ),
            },
            // Note: `if` is checked at the start of every run, where BehaviorTree.CPP's
            // Precondition misses the check after its child was halted or skipped.
            if_then_else {
                wait_until(|c| c.open),
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "f",
                    },
                ),
            },
        }
    }
}

bt! {
    /// The tree `Looping`.
    pub tree Looping for LoopingBlackboard {
        // What a loop has yet to visit.
        let queue: Vec<i64> = Vec::<i64>::new();
        // What a loop has yet to visit.
        let queue_2: Vec<bool> = Vec::<bool>::new();
        // What a loop has yet to visit.
        let queue_3: Vec<f64> = Vec::<f64>::new();

        fallback {
            sequence {
                effect(|_| self.queue = vec![1, 2]),
                force_failure {
                    repeat_while(|c| {
                        let has_next = !self.queue.is_empty();
                        if has_next {
                            c.int = self.queue.remove(0);
                        }
                        has_next
                    }) {
                        // Note: `int` is converted, where BehaviorTree.CPP refuses a tree that uses
                        // one key as an integer and then as text.
                        action(
                            Do,
                            on = |c| &mut DoPorts {
                                robot: &mut c.robot,
                                it: &c.int.to_string(),
                            },
                        )
                    }
                },
            },
            if_then_else {
                sequence {
                    effect(|_| self.queue_2 = vec![true]),
                    repeat_while(|c| {
                        let has_next = !self.queue_2.is_empty();
                        if has_next {
                            c.flag = self.queue_2.remove(0);
                        }
                        has_next
                    }) {
                        // Note: `flag` is converted, where BehaviorTree.CPP refuses a tree that
                        // uses one key as a boolean and then as text.
                        action(
                            Do,
                            on = |c| &mut DoPorts {
                                robot: &mut c.robot,
                                it: &c.flag.to_string(),
                            },
                        )
                    },
                },
                skip_if(|_| true) { success },
            },
            sequence {
                effect(|_| self.queue_3 = vec![0.5]),
                repeat_while(|c| {
                    let has_next = !self.queue_3.is_empty();
                    if has_next {
                        c.real = self.queue_3.remove(0);
                    }
                    has_next
                }) {
                    // Note: `real` is converted, where BehaviorTree.CPP refuses a tree that uses
                    // one key as a real and then as text.
                    action(
                        Do,
                        on = |c| &mut DoPorts {
                            robot: &mut c.robot,
                            it: &real_text(c.real),
                        },
                    )
                },
            },
        }
    }
}

bt! {
    /// The tree `Draining`.
    pub tree Draining for DrainingBlackboard {
        // Note: the loop empties `jobs`, as it would a SharedQueue; if that was a vector, loop over
        // a copy.
        keep_running_until_failure {
            repeat_while(|c| {
                let has_next = !c.jobs.is_empty();
                if has_next {
                    c.job = c.jobs.remove(0);
                }
                has_next
            }) {
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: &c.job,
                    },
                )
            }
        }
    }
}

bt! {
    /// The tree `Watching`.
    pub tree Watching for WatchingBlackboard {
        // What `x` held when a node last looked.
        let seen_x: f64 = 0.0;
        // What `x` held when a node last looked.
        let seen_x_2: f64 = 0.0;
        // What `x` held when a node last looked.
        let seen_x_3: f64 = 0.0;

        reactive_sequence(halt_after) {
            // Note: `x` may be unset here: it then holds its default value, where in
            // BehaviorTree.CPP the script throws.
            effect(|c| c.x += c.step),
            fallback {
                sequence {
                    // Note: this sees `x` change, but misses a write of the value that it already
                    // has.
                    effect(|c| std::mem::replace(&mut self.seen_x, c.x) != c.x),
                    action(
                        Do,
                        on = |c| &mut DoPorts {
                            robot: &mut c.robot,
                            it: "updated",
                        },
                    ),
                },
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "same",
                    },
                ),
            },
            // Note: this sees `x` change, but misses a write of the value that it already has.
            if_then_else {
                effect(|c| std::mem::replace(&mut self.seen_x_2, c.x) != c.x),
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "a",
                    },
                ),
                skip_if(|_| true) { success },
            },
            // Note: this sees `x` change, but misses a write of the value that it already has.
            if_then_else {
                wait_until(|c| std::mem::replace(&mut self.seen_x_3, c.x) != c.x),
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "b",
                    },
                ),
            },
        }
    }
}

bt! {
    /// The tree `Setting`.
    pub tree Setting for SettingBlackboard {
        sequence {
            // Note: SetBlackboard stores the text in `n`, where BehaviorTree.CPP 4.10 leaves an
            // existing entry empty unless a port has given it a type.
            effect(|c| c.n = "7".to_owned()),
            effect(|c| c.copy = c.n.clone()),
            effect(|c| c.word = "hello".to_owned()),
            action(
                Do,
                on = |c| &mut DoPorts {
                    robot: &mut c.robot,
                    it: &c.copy,
                },
            ),
            // Note: `word` may be unset here: it then holds its default value, where in
            // BehaviorTree.CPP the node's `getInput` fails.
            action(
                Do,
                on = |c| &mut DoPorts {
                    robot: &mut c.robot,
                    it: &c.word,
                },
            ),
            // Note: a field cannot be unset, so `word` returns to its default value.
            effect(|c| c.word = String::new()),
        }
    }
}

/// The blackboard of [`Counting`].
#[derive(Default)]
pub struct CountingBlackboard {
    pub robot: Robot,
    /// No node writes it. Type guessed.
    pub tries: i64,
}

/// The blackboard of [`Timing`].
#[derive(Default)]
pub struct TimingBlackboard {
    pub robot: Robot,
    /// No node writes it. Type guessed.
    pub limit: i64,
    /// No node writes it. Type guessed.
    pub wait: i64,
}

impl Clock for TimingBlackboard {
    fn now(&self) -> Duration {
        self.robot.now()
    }
}

/// The blackboard of [`Navigating`].
#[derive(Default)]
pub struct NavigatingBlackboard {
    pub robot: Robot,
    /// No node writes it. Type guessed.
    pub hz: f64,
}

impl Clock for NavigatingBlackboard {
    fn now(&self) -> Duration {
        self.robot.now()
    }
}

/// The blackboard of [`Switching`].
#[derive(Default)]
pub struct SwitchingBlackboard {
    pub robot: Robot,
    /// No node writes it. Type guessed.
    pub color: String,
    /// No node writes it. Type guessed.
    pub gear: i64,
    /// No node writes it. Type guessed.
    pub speed: f64,
    /// No node writes it. Type guessed.
    pub top: f64,
}

/// The blackboard of [`WideSwitches`].
#[derive(Default)]
pub struct WideSwitchesBlackboard {
    pub robot: Robot,
    /// No node writes it. Type guessed.
    pub n: i64,
}

/// The blackboard of [`Preconditions`].
#[derive(Default)]
pub struct PreconditionsBlackboard {
    pub robot: Robot,
    /// No node writes it. Type guessed.
    pub open: bool,
}

/// The blackboard of [`Looping`].
#[derive(Default)]
pub struct LoopingBlackboard {
    pub robot: Robot,
    /// Type guessed.
    pub flag: bool,
    /// Type guessed.
    pub int: i64,
    /// Type guessed.
    pub real: f64,
}

/// The blackboard of [`Draining`].
#[derive(Default)]
pub struct DrainingBlackboard {
    pub robot: Robot,
    pub job: String,
    /// Type guessed.
    pub jobs: Vec<String>,
}

/// The blackboard of [`Watching`].
#[derive(Default)]
pub struct WatchingBlackboard {
    pub robot: Robot,
    /// No node writes it. Type guessed.
    pub step: f64,
    /// Type guessed.
    pub x: f64,
}

/// The blackboard of [`Setting`].
#[derive(Default)]
pub struct SettingBlackboard {
    pub robot: Robot,
    pub copy: String,
    pub n: String,
    pub word: String,
}

/// The action `Do`.
pub struct Do;

pub struct DoPorts<'a> {
    pub robot: &'a mut Robot,
    /// Input.
    pub it: &'a str,
}

/// A count of -1 means no end, for which the largest count has to do.
fn count(value: i64) -> u32 {
    match value {
        -1 => u32::MAX,
        _ => u32::try_from(value.max(0)).unwrap_or(u32::MAX),
    }
}

fn millis(value: i64) -> Duration {
    Duration::from_millis(u64::try_from(value).unwrap_or(0))
}

/// A timeout of 0 never expires.
fn time_limit(millis: i64) -> Duration {
    match millis {
        ..=0 => Duration::MAX,
        _ => Duration::from_millis(millis.unsigned_abs()),
    }
}

fn period(hertz: f64) -> Duration {
    Duration::try_from_secs_f64(1.0 / hertz).unwrap_or(Duration::MAX)
}

/// A real as BehaviorTree.CPP prints it.
fn real_text(value: impl Into<f64>) -> String {
    match value.into() {
        nan if nan.is_nan() && nan.is_sign_negative() => "-nan".to_owned(),
        nan if nan.is_nan() => "nan".to_owned(),
        real => format!("{real:.6}"),
    }
}

/// Whether two texts are equal, or are the same number, as a `Switch` has it.
fn same_case(a: &str, b: &str) -> bool {
    let number = |text: &str| text.parse().ok().filter(|_| !text.starts_with('+'));
    a == b || number(a).zip(number(b)).is_some_and(|(a, b)| same(a, b))
}

/// Equality as BehaviorTree.CPP has it for numbers.
fn same(a: f64, b: f64) -> bool {
    (a - b).abs() <= f64::from(f32::EPSILON)
}
