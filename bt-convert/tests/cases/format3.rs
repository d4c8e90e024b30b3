// Translated from format3.xml by bt-convert, and now yours to edit.
// The checksum 42f62b58 tells bt-convert whether this file has been edited.

use bt_runtime::prelude::*;

bt! {
    /// The tree `Remapping`.
    pub tree Remapping for RemappingBlackboard {
        sequence {
            // Note: this SetBlackboard writes `word`, where BehaviorTree.CPP 3.8 and later write
            // the key whose name `word` holds; drop the braces in `output_key` if this is right.
            effect(|c| c.word = "hi".to_owned()),
            subtree(
                Echo::new(),
                on = |c| &mut EchoKeys {
                    robot: &mut c.robot,
                    text: &c.word,
                },
            ),
            subtree(
                Echo::new(),
                on = |c| &mut EchoKeys {
                    robot: &mut c.robot,
                    text: &c.word,
                },
            ),
            subtree(
                Echo::new(),
                on = |c| &mut EchoKeys {
                    robot: &mut c.robot,
                    text: "word",
                },
            ),
            effect(|c| c.text = "own".to_owned()),
            subtree(
                Echo::new(),
                on = |c| &mut EchoKeys {
                    robot: &mut c.robot,
                    text: &c.text,
                },
            ),
            subtree(
                Echo::new(),
                on = |c| &mut EchoKeys {
                    robot: &mut c.robot,
                    text: &c.text,
                },
            ),
        }
    }
}

bt! {
    /// The tree `OldNames`.
    pub tree OldNames for Robot {
        // Note: `sequence_with_memory` keeps its place when halted, where format 3's SequenceStar
        // starts over.
        sequence_with_memory {
            parallel(success = 1, failure = 2) {
                action(Do, on = |c| &mut DoPorts { robot: c, it: "a" }),
                action(Do, on = |c| &mut DoPorts { robot: c, it: "b" }),
            },
            race {
                action(Do, on = |c| &mut DoPorts { robot: c, it: "c" }),
                action(Do, on = |c| &mut DoPorts { robot: c, it: "d" }),
            },
            // Note: a round that ends at once is followed on the next tick, not in the same one.
            retry(2) {
                round_robin { action(Do, on = |c| &mut DoPorts { robot: c, it: "e" }) }
            },
        }
    }
}

bt! {
    /// The tree `Checking`.
    pub tree Checking for CheckingBlackboard {
        // Note: `n` may be unset here: it then holds its default value, where in BehaviorTree.CPP
        // the check is a mismatch.
        guard(|c| c.n == 1) {
            // Note: `on` may be unset here: it then holds its default value, where in
            // BehaviorTree.CPP the check is a mismatch.
            success_if(|c| !c.on, every_tick) {
                // Note: `name` may be unset here: it then holds its default value, where in
                // BehaviorTree.CPP the check is a mismatch.
                while_do_else {
                    cond(|c| c.name == "x"),
                    // Note: `level` may be unset here: it then holds its default value, where in
                    // BehaviorTree.CPP the check is a mismatch.
                    guard(|c| same(c.level, 0.5)) {
                        action(
                            Do,
                            on = |c| &mut DoPorts {
                                robot: &mut c.robot,
                                it: "a",
                            },
                        )
                    },
                    running,
                }
            }
        }
    }
}

bt! {
    /// The tree `Echo`.
    pub tree Echo for EchoKeys<'_> {
        action(
            Do,
            on = |c| &mut DoPorts {
                robot: c.robot,
                it: c.text,
            },
        )
    }
}

/// The blackboard of [`Remapping`].
#[derive(Default)]
pub struct RemappingBlackboard {
    pub robot: Robot,
    pub text: String,
    pub word: String,
}

/// The blackboard of [`Checking`].
#[derive(Default)]
pub struct CheckingBlackboard {
    pub robot: Robot,
    /// No node writes it. Type guessed.
    pub level: f64,
    /// No node writes it. Type guessed.
    pub n: i64,
    /// No node writes it. Type guessed.
    pub name: String,
    /// No node writes it. Type guessed.
    pub on: bool,
}

/// The keys that [`Echo`] gets from its caller.
pub struct EchoKeys<'a> {
    pub robot: &'a mut Robot,
    pub text: &'a str,
}

/// The action `Do`.
pub struct Do;

pub struct DoPorts<'a> {
    pub robot: &'a mut Robot,
    /// Input.
    pub it: &'a str,
}

/// Equality as BehaviorTree.CPP has it for numbers.
fn same(a: f64, b: f64) -> bool {
    (a - b).abs() <= f64::from(f32::EPSILON)
}
