// Translated from ports.xml by bt-convert, and now yours to edit.
// The checksum 9d1058a3 tells bt-convert whether this file has been edited.

use bt_runtime::prelude::*;
use bt_runtime::{Children, Control};

bt! {
    /// The tree `Typed`.
    pub tree Typed for TypedBlackboard {
        sequence {
            action(
                Move,
                on = |c| &mut MovePorts {
                    robot: &mut c.robot,
                    speed: 1.0,
                    path: &[1.0, 2.5],
                    mode: Some(3),
                    frame: "map",
                    pose: None,
                },
            ),
            action(
                Measure,
                on = |c| &mut MeasurePorts {
                    robot: &mut c.robot,
                    reading: &mut c.level,
                },
            ),
            action(
                Move,
                on = |c| &mut MovePorts {
                    robot: &mut c.robot,
                    speed: c.level,
                    path: &c.route,
                    mode: None,
                    frame: "odom",
                    pose: Some(&Pose2D::from("0;1")),
                },
            ),
        }
    }
}

bt! {
    /// The tree `InPlace`.
    pub tree InPlace for InPlaceBlackboard {
        sequence {
            // Note: `word` may be unset here: it then holds its default value, where in
            // BehaviorTree.CPP the node's `getInput` fails.
            action(
                Shorten,
                on = |c| &mut ShortenPorts {
                    robot: &mut c.robot,
                    whole: &c.word.clone(),
                    part: &mut c.word,
                },
            ),
            action(
                Shorten,
                on = |c| &mut ShortenPorts {
                    robot: &mut c.robot,
                    whole: "abc",
                    part: &mut c.part,
                },
            ),
            // Note: `n` may be unset here: it then holds its default value, where in
            // BehaviorTree.CPP the node's `getInput` fails.
            action(
                Bump,
                on = |c| &mut BumpPorts {
                    robot: &mut c.robot,
                    count: &mut c.n,
                },
            ),
            cond(
                IsBelow,
                on = |c| &IsBelowPorts {
                    robot: &c.robot,
                    value: c.n,
                    limit: 2,
                },
            ),
            effect(
                Detect,
                on = |c| &mut DetectPorts {
                    robot: &mut c.robot,
                    found: Some(&mut c.seen),
                },
            ),
            effect(
                Detect,
                on = |c| &mut DetectPorts {
                    robot: &mut c.robot,
                    found: None,
                },
            ),
        }
    }
}

bt! {
    /// The tree `Converting`.
    pub tree Converting for ConvertingBlackboard {
        sequence {
            effect(|c| {
                c.n = 2;
                c.name = "x".to_owned();
            }),
            action(
                Print,
                on = |c| &mut PrintPorts {
                    robot: &mut c.robot,
                    text: &c.n.to_string(),
                },
            ),
            action(
                Print,
                on = |c| &mut PrintPorts {
                    robot: &mut c.robot,
                    text: &c.name,
                },
            ),
            effect(|c| c.n += 1),
            action(
                Move,
                on = |c| &mut MovePorts {
                    robot: &mut c.robot,
                    speed: c.n as f64,
                    path: &c.n_list,
                    mode: None,
                    frame: "map",
                    pose: None,
                },
            ),
        }
    }
}

bt! {
    /// The tree `Controlling`.
    pub tree Controlling for ControllingBlackboard {
        // The key `place` of one use of `Visit`.
        let visit_place: String = String::new();

        sequence {
            effect(|c| c.rooms = vec!["hall".to_owned(), "lab".to_owned()]),
            subtree(
                Visit::new(),
                on = |c| &mut VisitKeys {
                    robot: &mut c.robot,
                    place: &mut self.visit_place,
                    places: &c.rooms,
                },
            ),
        }
    }
}

bt! {
    /// The tree `Visit`.
    pub tree Visit for VisitKeys<'_> {
        control(ForEachInVisit::new(|c| ForEachPorts {
            robot: c.robot,
            items: c.places.to_owned(),
            item: c.place,
        })) {
            action(
                Do,
                on = |c| &mut DoPorts {
                    robot: c.robot,
                    it: c.place,
                },
            )
        }
    }
}

/// [`ForEach`], with a function that finds its ports in this tree's context.
type ForEachInVisit = ForEach<for<'a> fn(&'a mut VisitKeys<'_>) -> ForEachPorts<'a>>;

/// The blackboard of [`Typed`].
#[derive(Default)]
pub struct TypedBlackboard {
    pub robot: Robot,
    pub level: f64,
    /// No node writes it. Type guessed.
    pub route: Vec<f64>,
}

/// The blackboard of [`InPlace`].
#[derive(Default)]
pub struct InPlaceBlackboard {
    pub robot: Robot,
    pub n: i32,
    /// Type guessed.
    pub part: String,
    pub seen: bool,
    /// Type guessed.
    pub word: String,
}

/// The blackboard of [`Converting`].
#[derive(Default)]
pub struct ConvertingBlackboard {
    pub robot: Robot,
    /// Type guessed.
    pub n: i64,
    /// No node writes it. Type guessed.
    pub n_list: Vec<f64>,
    /// Type guessed.
    pub name: String,
}

/// The blackboard of [`Controlling`].
#[derive(Default)]
pub struct ControllingBlackboard {
    pub robot: Robot,
    pub rooms: Vec<String>,
}

/// The keys that [`Visit`] gets from its caller.
pub struct VisitKeys<'a> {
    pub robot: &'a mut Robot,
    pub place: &'a mut String,
    pub places: &'a [String],
}

/// Stands in for `geometry::Pose2D`. Replace it with your own type.
pub type Pose2D = String;

/// The action `Move`.
pub struct Move;

pub struct MovePorts<'a> {
    pub robot: &'a mut Robot,
    /// Input.
    pub speed: f64,
    /// Input. Type guessed.
    pub path: &'a [f64],
    /// Input.
    pub mode: Option<u8>,
    /// Input. Type guessed.
    pub frame: &'a str,
    /// Input.
    pub pose: Option<&'a Pose2D>,
}

/// The action `Measure`.
pub struct Measure;

pub struct MeasurePorts<'a> {
    pub robot: &'a mut Robot,
    /// Output.
    pub reading: &'a mut f64,
}

/// The action `Shorten`. Kind guessed: it may be a condition.
pub struct Shorten;

pub struct ShortenPorts<'a> {
    pub robot: &'a mut Robot,
    /// Input. Direction and type guessed.
    pub whole: &'a str,
    /// Input and output. Direction and type guessed.
    pub part: &'a mut String,
}

/// The action `Bump`.
pub struct Bump;

pub struct BumpPorts<'a> {
    pub robot: &'a mut Robot,
    /// Input and output.
    pub count: &'a mut i32,
}

/// The condition `IsBelow`.
pub struct IsBelow;

pub struct IsBelowPorts<'a> {
    pub robot: &'a Robot,
    /// Input. Direction and type guessed.
    pub value: i32,
    /// Input. Direction and type guessed.
    pub limit: i64,
}

/// The condition `Detect`. It writes to ports, which makes it an `Effect`.
pub struct Detect;

pub struct DetectPorts<'a> {
    pub robot: &'a mut Robot,
    /// Output.
    pub found: Option<&'a mut bool>,
}

/// The action `Print`.
pub struct Print;

pub struct PrintPorts<'a> {
    pub robot: &'a mut Robot,
    /// Input. Type guessed.
    pub text: &'a str,
}

/// The control `ForEach`.
pub struct ForEach<F> {
    ports: F,
}

pub struct ForEachPorts<'a> {
    pub robot: &'a mut Robot,
    /// Input.
    pub items: Vec<String>,
    /// Output.
    pub item: &'a mut String,
}

impl<F> ForEach<F> {
    pub fn new(ports: F) -> Self {
        Self { ports }
    }
}

/// The action `Do`.
pub struct Do;

pub struct DoPorts<'a> {
    pub robot: &'a mut Robot,
    /// Input.
    pub it: &'a str,
}
