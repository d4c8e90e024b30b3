// Generated from split.xml by bt-convert. Edit the XML, and not this file.
// The checksum 25e3c5ba tells bt-convert whether this file has been edited.

use std::time::Duration;

use bt_runtime::prelude::*;

bt! {
    /// The tree `Guarding`.
    pub tree Guarding for Blackboard {
        timeout(500ms) {
            control(ThrottleInGuarding::new(|c| ThrottlePorts {
                robot: &mut c.robot,
                hz: 2,
            })) {
                sequence {
                    cond(IsDark::default(), on = |c| &IsDarkPorts { robot: &c.robot }),
                    action(
                        Look::default(),
                        on = |c| &mut LookPorts {
                            robot: &mut c.robot,
                            pose: &mut c.pose,
                        },
                    ),
                }
            }
        }
    }
}

/// [`Throttle`], with a function that finds its ports in this tree's context.
type ThrottleInGuarding = Throttle<for<'a> fn(&'a mut Blackboard) -> ThrottlePorts<'a>>;

// This belongs in your file:
//     /// What the nodes act on. Add your hardware, clients and state.
//     #[derive(Default)]
//     pub struct Robot {}
use super::Robot; // Its stub is above this line.

// This belongs in your file:
//     impl Clock for Robot {
//         fn now(&self) -> std::time::Duration {
//             todo!("the time since any fixed moment")
//         }
//     }

/// The blackboard of [`Guarding`].
pub struct Blackboard {
    pub robot: Robot,
    /// Type guessed.
    pub pose: Pose,
}

impl Blackboard {
    /// Gives every key its default value.
    pub fn new(robot: Robot) -> Self {
        Self {
            robot,
            pose: Default::default(),
        }
    }
}

// With `for<'a>`, a `Robot` that has no default is not an error.
impl Default for Blackboard
where
    for<'a> Robot: Default,
{
    fn default() -> Self {
        Self::new(Default::default())
    }
}

impl Clock for Blackboard {
    fn now(&self) -> Duration {
        self.robot.now()
    }
}

pub struct ThrottlePorts<'a> {
    pub robot: &'a mut Robot,
    /// Input. Direction and type guessed.
    pub hz: i64,
}

pub struct IsDarkPorts<'a> {
    pub robot: &'a Robot,
}

pub struct LookPorts<'a> {
    pub robot: &'a mut Robot,
    /// Input and output. Direction and type guessed.
    pub pose: &'a mut Pose,
}

// This belongs in your file:
//     /// Type guessed: the XML does not show what `pose` holds.
//     pub type Pose = String;
use super::Pose; // Its stub is above this line.

// This belongs in your file:
//     /// The control `Throttle`.
//     pub struct Throttle<F> {
//         ports: F,
//     }
//
//     impl<F> Throttle<F> {
//         pub fn new(ports: F) -> Self {
//             Self { ports }
//         }
//     }
//
//     impl<C, F> bt_runtime::Control<C> for Throttle<F> where F: Fn(&mut C) -> ThrottlePorts<'_> {
//         fn tick(&mut self, ctx: &mut C, _children: &mut impl bt_runtime::Children<C>) -> Status {
//             let ports = (self.ports)(ctx);
//             // With every port named, the compiler says when the XML gains one.
//             let ThrottlePorts { robot: _, hz: _ } = ports;
//             todo!("Throttle")
//         }
//     }
use super::Throttle; // Its stub is above this line.

// This belongs in your file:
//     /// The condition `IsDark`.
//     #[derive(Default)]
//     pub struct IsDark;
//
//     impl Condition<IsDarkPorts<'_>> for IsDark {
//         fn check(&mut self, ports: &IsDarkPorts<'_>) -> bool {
//             // With every port named, the compiler says when the XML gains one.
//             let IsDarkPorts { robot: _ } = ports;
//             todo!("IsDark")
//         }
//     }
use super::IsDark; // Its stub is above this line.

// This belongs in your file:
//     /// The action `Look`. Kind guessed: it may be a condition.
//     #[derive(Default)]
//     pub struct Look;
//
//     impl Action<LookPorts<'_>> for Look {
//         fn tick(&mut self, ports: &mut LookPorts<'_>) -> Status {
//             // With every port named, the compiler says when the XML gains one.
//             let LookPorts { robot: _, pose: _ } = ports;
//             todo!("Look")
//         }
//     }
use super::Look; // Its stub is above this line.
