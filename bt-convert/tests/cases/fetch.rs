// Translated from fetch.xml by bt-convert, and now yours to edit.
// The checksum 61f42fc6 tells bt-convert whether this file has been edited.

use bt_runtime::prelude::*;

bt! {
    /// The tree `Fetch`.
    pub tree Fetch for Blackboard {
        "fetch a cup": sequence {
            effect(|c| c.tries = 0),
            // The first grasp often slips.
            retry(3) {
                on_failure(|c| c.tries += 1) {
                    subtree(
                        Grasp::new(),
                        on = |c| &mut GraspKeys {
                            robot: &mut c.robot,
                            object: "cup",
                        },
                    )
                }
            },
            skip_if(|c| c.tries == 0) { action(Apologize, on = |c| &mut c.robot) },
        }
    }
}

bt! {
    /// The tree `Grasp`.
    pub tree Grasp for GraspKeys<'_> {
        // The private key `pose`.
        let pose: Pose = Pose::default();

        sequence {
            action(
                Locate,
                on = |c| &mut LocatePorts {
                    robot: c.robot,
                    object: c.object,
                    pose: &mut self.pose,
                },
            ),
            action(
                Close,
                on = |c| &mut ClosePorts {
                    robot: c.robot,
                    pose: &self.pose,
                    force: 2.5,
                },
            ),
        }
    }
}

/// What the nodes act on. Add your hardware, clients and state.
#[derive(Default)]
pub struct Robot {}

/// The blackboard of [`Fetch`].
#[derive(Default)]
pub struct Blackboard {
    pub robot: Robot,
    /// Type guessed.
    pub tries: i64,
}

/// The keys that [`Grasp`] gets from its caller.
pub struct GraspKeys<'a> {
    pub robot: &'a mut Robot,
    pub object: &'a str,
}

/// Stands in for `geometry::Pose`. Replace it with your own type.
pub type Pose = String;

/// The action `Apologize`.
pub struct Apologize;

impl Action<Robot> for Apologize {
    fn tick(&mut self, _robot: &mut Robot) -> Status {
        todo!("Apologize")
    }
}

/// The action `Locate`.
pub struct Locate;

pub struct LocatePorts<'a> {
    pub robot: &'a mut Robot,
    /// Input: What to look for.
    pub object: &'a str,
    /// Output.
    pub pose: &'a mut Pose,
}

impl Action<LocatePorts<'_>> for Locate {
    fn tick(&mut self, _ports: &mut LocatePorts<'_>) -> Status {
        todo!("Locate")
    }
}

/// The action `Close`.
pub struct Close;

pub struct ClosePorts<'a> {
    pub robot: &'a mut Robot,
    /// Input.
    pub pose: &'a Pose,
    /// Input. Type guessed.
    pub force: f64,
}

impl Action<ClosePorts<'_>> for Close {
    fn tick(&mut self, _ports: &mut ClosePorts<'_>) -> Status {
        todo!("Close")
    }
}
