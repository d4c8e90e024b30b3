//! A robot whose leaves follow a script, and check that they are called as it says.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use bt_runtime::prelude::*;

/// A handle, so that a test can reach the robot that a blackboard owns.
#[derive(Clone, Default)]
#[expect(unreachable_pub, reason = "converted modules have it in public fields")]
pub struct Robot {
    expected: Rc<RefCell<VecDeque<String>>>,
    now: Rc<Cell<Duration>>,
}

impl Robot {
    fn next(&self) -> String {
        self.expected.borrow_mut().pop_front().unwrap_or_default()
    }

    pub(crate) fn call(&self, call: &str) -> Status {
        let expected = self.next();
        assert_eq!(
            Some(call),
            expected.rsplit_once(':').map(|(call, _)| call),
            "expected `{expected}`"
        );
        status(&expected)
    }

    pub(crate) fn halted(&self, call: &str) {
        assert_eq!(format!("{call}.halt"), self.next());
    }
}

impl Clock for Robot {
    fn now(&self) -> Duration {
        self.now.get()
    }
}

fn status(text: &str) -> Status {
    match text.chars().last() {
        Some('S') => Status::Success,
        Some('F') => Status::Failure,
        Some('R') => Status::Running,
        _ => panic!("`{text}` does not end in a status"),
    }
}

pub(crate) struct Run<T, C> {
    tree: T,
    robot: Robot,
    pub(crate) board: C,
}

impl<T: Behavior<C>, C> Run<T, C> {
    pub(crate) fn new(tree: T, context: impl FnOnce(Robot) -> C) -> Self {
        let robot = Robot::default();
        Self {
            tree,
            board: context(robot.clone()),
            robot,
        }
    }

    /// Sets the clock.
    pub(crate) fn at(&mut self, millis: u64) -> &mut Self {
        self.robot.now.set(Duration::from_millis(millis));
        self
    }

    /// `"a:F b.halt -> S"` expects a call of `a`, which fails, then a halt of `b`, then success.
    #[track_caller]
    pub(crate) fn tick(&mut self, script: &str) -> &mut Self {
        let (calls, result) = script.split_once("->").unwrap();
        self.robot
            .expected
            .replace(calls.split_whitespace().map(str::to_owned).collect());
        assert_eq!(self.tree.tick(&mut self.board), status(result), "{script}");
        assert_eq!(self.robot.next(), "", "a call is missing from: {script}");
        self
    }
}

/// A [`Run`] of a tree, on the robot alone or on a blackboard with some keys set.
macro_rules! run {
    ($tree:ident) => {
        $crate::robot::Run::new($tree::new(), |robot| robot)
    };
    ($tree:ident, $board:ident { $($key:ident: $value:expr),* $(,)? }) => {
        $crate::robot::Run::new($tree::new(), |robot| {
            let mut board = $board::default();
            (board.robot, $(board.$key,)*) = (robot, $($value,)*);
            board
        })
    };
}
pub(crate) use run;

/// Includes a converted module, and fills in its robot and its leaf `<Do it="..."/>`. An item
/// that needs private fields can be put inside too.
macro_rules! converted {
    ($path:literal $(as $stop:ty)? $(, $item:item)?) => {
        #[allow(dead_code, unused_imports, unreachable_pub, clippy::pedantic)]
        mod converted {
            use $crate::robot::Robot;
            include!($path);
            $($item)?

            impl Action<DoPorts<'_> $(, $stop)?> for Do {
                fn tick(&mut self, ports: &mut DoPorts<'_>) -> Status {
                    ports.robot.call(ports.it)
                }

                fn halt(&mut self, ports: &mut DoPorts<'_>) {
                    ports.robot.halted(ports.it);
                }
            }
        }
        use converted::*;
    };
}
pub(crate) use converted;
