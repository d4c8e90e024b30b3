//! The context, leaves and helpers that the tests share.

use std::time::Duration;

use bt_runtime::prelude::*;

#[derive(Default)]
pub(crate) struct Robot {
    pub(crate) battery: u8,
    pub(crate) alarm: bool,
    pub(crate) mode: u32,
    pub(crate) now: Duration,
    log: Vec<String>,
}

impl Robot {
    pub(crate) fn with_battery(battery: u8) -> Self {
        Self {
            battery,
            ..Self::default()
        }
    }

    #[expect(clippy::needless_pass_by_value, reason = "most callers have a literal")]
    pub(crate) fn say(&mut self, words: impl ToString) {
        self.log.push(words.to_string());
    }

    /// What was said since the last call.
    pub(crate) fn said(&mut self) -> String {
        std::mem::take(&mut self.log).join(" ")
    }

    pub(crate) fn is_charged(&self) -> bool {
        self.battery > 20
    }

    pub(crate) fn beep(&mut self) {
        self.say("beep");
    }
}

impl Clock for Robot {
    fn now(&self) -> Duration {
        self.now
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct IsCharged;

impl Condition<Robot> for IsCharged {
    fn check(&mut self, robot: &Robot) -> bool {
        robot.is_charged()
    }
}

/// An effect that says its word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Say(pub(crate) &'static str);

impl Effect<Robot> for Say {
    fn run(&mut self, robot: &mut Robot) -> bool {
        robot.say(self.0);
        true
    }
}

/// An action that says each call, and succeeds after some ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Work {
    name: &'static str,
    ticks: u32,
    done: u32,
}

impl Work {
    pub(crate) const fn new(name: &'static str, ticks: u32) -> Self {
        let done = 0;
        Self { name, ticks, done }
    }

    fn advance(&mut self, robot: &mut Robot, call: &str) -> Status {
        robot.say(format!("{}.{call}", self.name));
        self.done += 1;
        if self.done < self.ticks {
            Status::Running
        } else {
            Status::Success
        }
    }
}

impl Action<Robot> for Work {
    fn start(&mut self, robot: &mut Robot) -> Status {
        self.done = 0;
        self.advance(robot, "start")
    }

    fn tick(&mut self, robot: &mut Robot) -> Status {
        self.advance(robot, "tick")
    }

    fn halt(&mut self, robot: &mut Robot) {
        robot.say(format!("{}.halt", self.name));
    }
}

pub(crate) fn letter(status: Status) -> char {
    match status {
        Status::Success => 'S',
        Status::Failure => 'F',
        Status::Running => 'R',
    }
}

/// The results of some ticks, one letter each.
pub(crate) fn ticks<C: ?Sized>(tree: &mut impl Behavior<C>, ctx: &mut C, count: usize) -> String {
    (0..count).map(|_| letter(tree.tick(ctx))).collect()
}

/// The results of one tick at each of these times.
pub(crate) fn ticks_at(
    tree: &mut impl Behavior<Robot>,
    robot: &mut Robot,
    times: &[Duration],
) -> String {
    let tick = |&now| {
        robot.now = now;
        letter(tree.tick(robot))
    };
    times.iter().map(tick).collect()
}

pub(crate) const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// Runs a block twice: with the tree as an item, and as an expression.
macro_rules! in_both_forms {
    (for $context:ty { $($root:tt)* } |$tree:ident| $test:block) => {{
        {
            bt_runtime::bt! { tree Item for $context { $($root)* } }
            println!("as an item");
            let $tree = &mut Item::new();
            $test
        }
        {
            println!("as an expression");
            let $tree = &mut bt_runtime::bt! { for $context { $($root)* } };
            $test
        }
    }};
}
pub(crate) use in_both_forms;
