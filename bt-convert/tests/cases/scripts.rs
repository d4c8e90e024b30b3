// Translated from scripts.xml by bt-convert, and now yours to edit.
// The checksum 869e9cc7 tells bt-convert whether this file has been edited.

use bt_runtime::prelude::*;

bt! {
    /// The tree `Computing`.
    pub tree Computing for ComputingBlackboard {
        sequence {
            // Note: the result of `*` is an `i64`, which can overflow and has no -0, where
            // BehaviorTree.CPP computes a real, and throws on an integer past 2^53.
            effect(|c| {
                c.a = 7;
                c.half = (c.a as f64) / 2.0;
                c.c = (c.a - 1) * -2 - (3 - 1);
                c.b = c.c;
                c.a += 16;
                c.half *= 3.0;
            }),
            effect(|c| {
                c.bits = (c.a & 3 | 8) ^ 1;
                c.mask = !c.a;
                c.between = 1 < c.a && c.a <= 23 && c.a != c.b;
            }),
            effect(|c| {
                c.name = "r".to_owned();
                c.name = format!("{}{{2}}", c.name);
                c.line = format!("{}:{} {}", c.name, c.a, real_text(c.half));
                c.name = format!("{}!", c.name);
            }),
            effect(|c| {
                c.size = if c.a > 20 {
                    "big".to_owned()
                } else {
                    "small".to_owned()
                };
                if c.between {
                    c.yes = 1;
                } else {
                    c.no = 1;
                }
            }),
            // Note: `digits` is text that meets a number; BehaviorTree.CPP would also look it up
            // among all enumerators, and throws unless it starts with a number in range.
            effect(|c| {
                c.close = same(0.1 + 0.2, 0.3);
                c.early = c.name.as_str() < "s";
                c.digits = "12".to_owned();
                c.more = greater(number(&c.digits), 9.0);
            }),
        }
    }
}

bt! {
    /// The tree `Testing`.
    pub tree Testing for TestingBlackboard {
        sequence {
            cond(|c| at_least(c.level, 2.0) || c.mode == "on"),
            // Note: `checks` may be unset here: it then holds its default value, where in
            // BehaviorTree.CPP the script throws.
            effect(|c| {
                c.checks += 1.0;
                !same(c.checks, 2.0)
            }),
            action(
                Do,
                on = |c| &mut DoPorts {
                    robot: &mut c.robot,
                    it: "a",
                },
            ),
        }
    }
}

bt! {
    /// The tree `Enumerating`.
    pub tree Enumerating for EnumeratingBlackboard {
        sequence {
            effect(|c| c.color = if c.stop { c.red } else { c.green }),
            switch(|c| {
                let cases = [c.color == c.red, c.color == c.green];
                cases.iter().position(|&matches| matches)
            }) {
                Some(0) => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "red",
                    },
                ),
                Some(1) => action(
                    Do,
                    on = |c| &mut DoPorts {
                        robot: &mut c.robot,
                        it: "green",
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
        }
    }
}

bt! {
    /// The tree `Gated`.
    pub tree Gated for GatedBlackboard {
        fallback {
            // Note: `log` may be unset here: it then holds its default value, where in
            // BehaviorTree.CPP the script throws.
            on_failure(|c| c.log = format!("{}.", c.log)) {
                on_success(|c| c.log = format!("{}.", c.log)) {
                    on_failure(|c| c.log = format!("{}F", c.log)) {
                        on_success(|c| c.log = format!("{}S", c.log)) {
                            failure_if(|c| c.fail) {
                                success_if(|c| c.succeed) {
                                    skip_if(|c| c.skip) {
                                        skip_if(|c| !c.alive, every_tick) {
                                            on_halted(|c| c.log = format!("{}H", c.log)) {
                                                action(
                                                    Do,
                                                    on = |c| &mut DoPorts {
                                                        robot: &mut c.robot,
                                                        it: "a",
                                                    },
                                                )
                                            }
                                        }
                                    }
                                }
                            }
                        }
                    }
                }
            },
            action(
                Do,
                on = |c| &mut DoPorts {
                    robot: &mut c.robot,
                    it: "next",
                },
            ),
        }
    }
}

/// The blackboard of [`Computing`].
#[derive(Default)]
pub struct ComputingBlackboard {
    pub robot: Robot,
    /// Type guessed.
    pub a: i64,
    /// Type guessed.
    pub b: i64,
    /// Type guessed.
    pub between: bool,
    /// Type guessed.
    pub bits: i64,
    /// Type guessed.
    pub c: i64,
    /// Type guessed.
    pub close: bool,
    /// Type guessed.
    pub digits: String,
    /// Type guessed.
    pub early: bool,
    /// Type guessed.
    pub half: f64,
    /// Type guessed.
    pub line: String,
    /// Type guessed.
    pub mask: i64,
    /// Type guessed.
    pub more: bool,
    /// Type guessed.
    pub name: String,
    /// Type guessed.
    pub no: i64,
    /// Type guessed.
    pub size: String,
    /// Type guessed.
    pub yes: i64,
}

/// The blackboard of [`Testing`].
#[derive(Default)]
pub struct TestingBlackboard {
    pub robot: Robot,
    /// Type guessed.
    pub checks: f64,
    /// No node writes it. Type guessed.
    pub level: f64,
    /// No node writes it. Type guessed.
    pub mode: String,
}

/// The blackboard of [`Enumerating`].
#[derive(Default)]
pub struct EnumeratingBlackboard {
    pub robot: Robot,
    /// `GREEN` in the XML. No node writes it. Type guessed.
    pub green: i64,
    /// `RED` in the XML. No node writes it. Type guessed.
    pub red: i64,
    /// Type guessed.
    pub color: i64,
    /// No node writes it. Type guessed.
    pub stop: bool,
}

/// The blackboard of [`Gated`].
#[derive(Default)]
pub struct GatedBlackboard {
    pub robot: Robot,
    /// No node writes it. Type guessed.
    pub alive: bool,
    /// No node writes it. Type guessed.
    pub fail: bool,
    /// Type guessed.
    pub log: String,
    /// No node writes it. Type guessed.
    pub skip: bool,
    /// No node writes it. Type guessed.
    pub succeed: bool,
}

/// The action `Do`.
pub struct Do;

pub struct DoPorts<'a> {
    pub robot: &'a mut Robot,
    /// Input.
    pub it: &'a str,
}

/// The number at the start of the text: as an integer, `2.7` is 2.
fn leading<T: std::str::FromStr>(text: &str) -> Option<T> {
    let mut ends = (1..=text.len()).rev();
    ends.find_map(|end| text.get(..end)?.trim().parse().ok())
}

/// Reads text as a number, and panics where BehaviorTree.CPP would throw.
fn number(text: &str) -> f64 {
    match text.trim() {
        "true" => 1.0,
        "false" | "" => 0.0,
        digits => leading(digits).expect("text should be a number"),
    }
}

/// A real as BehaviorTree.CPP prints it.
fn real_text(value: impl Into<f64>) -> String {
    match value.into() {
        nan if nan.is_nan() && nan.is_sign_negative() => "-nan".to_owned(),
        nan if nan.is_nan() => "nan".to_owned(),
        real => format!("{real:.6}"),
    }
}

/// Equality as BehaviorTree.CPP has it for numbers.
fn same(a: f64, b: f64) -> bool {
    (a - b).abs() <= f64::from(f32::EPSILON)
}

/// BehaviorTree.CPP's `>`, which also holds if a side is NaN.
fn greater(a: f64, b: f64) -> bool {
    a > b || a.is_nan() || b.is_nan()
}

/// BehaviorTree.CPP's `>=`, which also holds if a side is NaN.
fn at_least(a: f64, b: f64) -> bool {
    a >= b || a.is_nan() || b.is_nan()
}
