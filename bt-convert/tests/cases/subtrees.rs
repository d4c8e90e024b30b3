// Translated from subtrees.xml by bt-convert, and now yours to edit.
// The checksum aeb66997 tells bt-convert whether this file has been edited.

use std::time::Duration;

use bt_runtime::prelude::*;

bt! {
    /// The tree `Remapping`.
    pub tree Remapping for RemappingBlackboard {
        // The key `total` of one use of `Add`.
        let add_total: i64 = 5;

        sequence {
            effect(|c| {
                c.n = 10;
                c.step = 100;
                c.total = 1000;
            }),
            subtree(
                Add::new(),
                on = |c| &mut AddKeys {
                    robot: &mut c.robot,
                    step: 1,
                    total: &mut c.n,
                },
            ),
            subtree(
                Add::new(),
                on = |c| &mut AddKeys {
                    robot: &mut c.robot,
                    step: c.n,
                    total: &mut self.add_total,
                },
            ),
            subtree(
                Add::new(),
                on = |c| &mut AddKeys {
                    robot: &mut c.robot,
                    step: 7,
                    total: &mut c.total,
                },
            ),
        }
    }
}

bt! {
    /// The tree `Sharing`.
    pub tree Sharing for SharingBlackboard {
        // The key `moved` of one use of `Double`.
        let double_moved: i64 = 0;
        // The key `shared` of one use of `Double`.
        let double_shared: i64 = 0;

        sequence {
            effect(|c| {
                c.shared = 1;
                c.own = 1;
                c.moved = 1;
                c.elsewhere = 1;
            }),
            subtree(
                Between::new(),
                on = |c| &mut BetweenKeys {
                    robot: &mut c.robot,
                    calls: &mut c.calls,
                    step: c.step,
                    moved: &mut c.elsewhere,
                    shared: &mut c.shared,
                },
            ),
            subtree(
                Double::new(),
                on = |c| &mut DoubleKeys {
                    robot: &mut c.robot,
                    calls: &mut c.calls,
                    step: c.step,
                    moved: &mut self.double_moved,
                    shared: &mut self.double_shared,
                },
            ),
        }
    }
}

bt! {
    /// The tree `Aliasing`.
    pub tree Aliasing for AliasingBlackboard {
        sequence {
            effect(|c| c.x = 1),
            subtree(
                WriteThenReadTree::new(),
                on = |c| &mut WriteThenReadTreeKeys {
                    robot: &mut c.robot,
                    source: &mut c.x,
                },
            ),
            subtree(
                WriteThenRead::new(),
                on = |c| &mut WriteThenReadKeys {
                    robot: &mut c.robot,
                    source: c.x,
                    target: &mut c.y,
                },
            ),
        }
    }
}

bt! {
    /// The tree `Skipping`.
    pub tree Skipping for SkippingBlackboard {
        // Whether `Maybe` has failed, as opposed to being skipped.
        let maybe_failed: bool = false;
        // Whether `Maybe` has failed, as opposed to being skipped.
        let maybe_failed_2: bool = false;

        sequence {
            fallback {
                if_then_else {
                    subtree(
                        Maybe::new(),
                        on = |c| &mut MaybeKeys {
                            robot: &mut c.robot,
                            skip: c.skip,
                            failed: &mut self.maybe_failed,
                        },
                    ),
                    success,
                    skip_if(|_| !self.maybe_failed) {
                        on_failure(|_| self.maybe_failed = false) { failure }
                    },
                },
                action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "instead",
                    },
                ),
            },
            if_then_else {
                subtree(
                    Maybe::new(),
                    on = |c| &mut MaybeKeys {
                        robot: &mut c.robot,
                        skip: c.skip,
                        failed: &mut self.maybe_failed_2,
                    },
                ),
                success,
                skip_if(|_| !self.maybe_failed_2) {
                    on_failure(|_| self.maybe_failed_2 = false) { failure }
                },
            },
            action(
                Do,
                on = |c| &mut DoPorts {
                    robot: &mut c.robot,
                    it: "last",
                },
            ),
        }
    }
}

bt! {
    /// The tree `Waiting`.
    pub tree Waiting for Robot {
        subtree(Nap::new())
    }
}

bt! {
    /// The tree `Add`.
    pub tree Add for AddKeys<'_> {
        // The private key `n`. Type guessed.
        let n: i64 = 0;

        sequence {
            run_once { effect(|_| self.n = 0) },
            effect(|c| {
                *c.total += c.step;
                self.n += 1;
            }),
            // Note: `total` is converted, where BehaviorTree.CPP refuses a tree that uses one key
            // as an integer and then as text.
            action(
                Do,
                on = |c| &mut DoPorts {
                    robot: c.robot,
                    it: &c.total.to_string(),
                },
            ),
            action(
                Do,
                on = |c| &mut DoPorts {
                    robot: c.robot,
                    it: &self.n.to_string(),
                },
            ),
        }
    }
}

bt! {
    /// The tree `Between`.
    pub tree Between for BetweenKeys<'_> {
        subtree(
            Double::new(),
            on = |c| &mut DoubleKeys {
                robot: c.robot,
                calls: c.calls,
                step: c.step,
                moved: c.moved,
                shared: c.shared,
            },
        )
    }
}

bt! {
    /// The tree `Double`.
    pub tree Double for DoubleKeys<'_> {
        // The private key `_own`. Type guessed.
        let own: i64 = 0;

        sequence {
            // Note: `@calls` may be unset here: it then holds its default value, where in
            // BehaviorTree.CPP the script throws.
            // Note: `moved` may be unset here: it then holds its default value, where in
            // BehaviorTree.CPP the script throws.
            // Note: `shared` may be unset here: it then holds its default value, where in
            // BehaviorTree.CPP the script throws.
            // Note: the result of `*` is an `i64`, which can overflow and has no -0, where
            // BehaviorTree.CPP computes a real, and throws on an integer past 2^53.
            effect(|c| {
                *c.shared *= 2;
                self.own = 5;
                *c.moved *= 3;
                *c.calls += c.step;
            }),
            action(
                Do,
                on = |c| &mut DoPorts {
                    robot: c.robot,
                    it: &self.own.to_string(),
                },
            ),
        }
    }
}

bt! {
    /// The tree `WriteThenRead`.
    pub tree WriteThenRead for WriteThenReadKeys<'_> {
        sequence {
            effect(|c| *c.target = c.source + 1),
            action(
                Do,
                on = |c| &mut DoPorts {
                    robot: c.robot,
                    it: &c.source.to_string(),
                },
            ),
        }
    }
}

bt! {
    /// The tree `WriteThenRead`.
    /// This copy is for callers that remap `source` and `target` to one key.
    pub tree WriteThenReadTree for WriteThenReadTreeKeys<'_> {
        sequence {
            effect(|c| *c.source += 1),
            action(
                Do,
                on = |c| &mut DoPorts {
                    robot: c.robot,
                    it: &c.source.to_string(),
                },
            ),
        }
    }
}

bt! {
    /// The tree `Maybe`.
    pub tree Maybe for MaybeKeys<'_> {
        // A tree cannot return SKIPPED, so its caller tells that from a failure by `failed`.
        if_skipped(failure) {
            on_failure(|c| *c.failed = true) {
                skip_if(|c| c.skip) {
                    action(
                        Do,
                        on = |c| &mut DoPorts {
                            robot: c.robot,
                            it: "maybe",
                        },
                    )
                }
            }
        }
    }
}

bt! {
    /// The tree `Nap`.
    pub tree Nap for Robot {
        sleep(10ms)
    }
}

/// The blackboard of [`Remapping`].
#[derive(Default)]
pub struct RemappingBlackboard {
    pub robot: Robot,
    /// Type guessed.
    pub n: i64,
    /// Type guessed.
    pub step: i64,
    /// Type guessed.
    pub total: i64,
}

/// The blackboard of [`Sharing`].
#[derive(Default)]
pub struct SharingBlackboard {
    pub robot: Robot,
    /// `STEP` in the XML. No node writes it. Type guessed.
    pub step: f64,
    /// `_own` in the XML. Type guessed.
    pub own: i64,
    /// Type guessed.
    pub calls: f64,
    /// Type guessed.
    pub elsewhere: i64,
    /// Type guessed.
    pub moved: i64,
    /// Type guessed.
    pub shared: i64,
}

/// The blackboard of [`Aliasing`].
#[derive(Default)]
pub struct AliasingBlackboard {
    pub robot: Robot,
    /// Type guessed.
    pub x: i64,
    /// Type guessed.
    pub y: i64,
}

/// The blackboard of [`Skipping`].
#[derive(Default)]
pub struct SkippingBlackboard {
    pub robot: Robot,
    /// No node writes it. Type guessed.
    pub skip: bool,
}

/// The keys that [`Add`] gets from its caller.
pub struct AddKeys<'a> {
    pub robot: &'a mut Robot,
    /// Type guessed.
    pub step: i64,
    /// Type guessed.
    pub total: &'a mut i64,
}

/// The keys that [`Between`] gets from its caller.
pub struct BetweenKeys<'a> {
    pub robot: &'a mut Robot,
    /// `@calls` in the XML. Type guessed.
    pub calls: &'a mut f64,
    /// `STEP` in the XML. Type guessed.
    pub step: f64,
    /// Type guessed.
    pub moved: &'a mut i64,
    /// Type guessed.
    pub shared: &'a mut i64,
}

/// The keys that [`Double`] gets from its caller.
pub struct DoubleKeys<'a> {
    pub robot: &'a mut Robot,
    /// `@calls` in the XML. Type guessed.
    pub calls: &'a mut f64,
    /// `STEP` in the XML. Type guessed.
    pub step: f64,
    /// Type guessed.
    pub moved: &'a mut i64,
    /// Type guessed.
    pub shared: &'a mut i64,
}

/// The keys that [`WriteThenRead`] gets from its caller.
pub struct WriteThenReadKeys<'a> {
    pub robot: &'a mut Robot,
    /// Type guessed.
    pub source: i64,
    /// Type guessed.
    pub target: &'a mut i64,
}

/// The keys that [`WriteThenReadTree`] gets from its caller.
pub struct WriteThenReadTreeKeys<'a> {
    pub robot: &'a mut Robot,
    /// Type guessed.
    pub source: &'a mut i64,
}

/// The keys that [`Maybe`] gets from its caller.
pub struct MaybeKeys<'a> {
    pub robot: &'a mut Robot,
    /// Type guessed.
    pub skip: bool,
    /// Set when the tree fails, and not when it is skipped.
    pub failed: &'a mut bool,
}

/// The action `Do`.
pub struct Do;

pub struct DoPorts<'a> {
    pub robot: &'a mut Robot,
    /// Input.
    pub it: &'a str,
}
