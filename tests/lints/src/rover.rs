//! The context and leaves of the samples.

use core::time::Duration;

use bt_runtime::{Action, Behavior, Children, Clock, Condition, Control, Effect, Status};

/// An alias, since one sample runs where `u32` is something else.
pub type Count = u32;

/// A context that counts the work done on it.
#[derive(Default)]
pub struct Rover {
    /// A part, for `on`.
    pub odometer: Count,
    /// What a `switch` looks at.
    pub gear: Count,
}

impl Rover {
    /// Whether it is in neutral, as it stays.
    #[must_use]
    pub fn is_ready(&self) -> bool {
        self.gear == 0
    }

    /// Counts one piece of work.
    pub fn roll(&mut self) {
        self.odometer += 1;
    }

    /// A wait of no length.
    #[must_use]
    pub fn moment(&self) -> Duration {
        Duration::from_secs(self.gear.into())
    }
}

impl Clock for Rover {
    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

/// A context that borrows.
pub struct View<'a>(pub &'a mut Count);

/// Any kind of leaf, and a control. It succeeds at once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Roll;

impl<C> Condition<C> for Roll {
    fn check(&mut self, _: &C) -> bool {
        true
    }
}

impl Effect<Rover> for Roll {
    fn run(&mut self, rover: &mut Rover) -> bool {
        rover.roll();
        true
    }
}

impl Action<Rover> for Roll {
    fn tick(&mut self, rover: &mut Rover) -> Status {
        rover.roll();
        Status::Success
    }
}

impl Action<View<'_>> for Roll {
    fn tick(&mut self, view: &mut View<'_>) -> Status {
        *view.0 += 1;
        Status::Success
    }
}

impl<C> Control<C> for Roll {
    fn tick(&mut self, ctx: &mut C, children: &mut impl Children<C>) -> Status {
        children.tick(0, ctx)
    }
}

/// The work that a tree does before it succeeds, if it does within twenty ticks.
pub fn distance(mut tree: impl Behavior<Rover>) -> Option<Count> {
    let mut rover = Rover::default();
    let mut results = (0..20).map(|_| tree.tick(&mut rover));
    let result = results.find(|&status| status != Status::Running);
    (result == Some(Status::Success)).then_some(rover.odometer)
}
