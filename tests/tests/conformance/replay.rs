//! Reads the steps of a case, and holds a tree to them.

use std::time::Duration;

use bt_runtime::prelude::*;

use crate::world::World;

#[derive(Clone, Copy)]
pub(crate) enum Command {
    Tick,
    Halt,
    Reset,
}

/// A tick's result, and whether the tree then says that it is running.
type Outcome = (Option<Status>, bool);

/// Erases a tree's type. `dyn Behavior` would too, but would compile each tree's observed twin.
pub(crate) fn driver(mut tree: impl Behavior<World>) -> impl FnMut(Command, &mut World) -> Outcome {
    move |command, world| {
        let mut status = None;
        match command {
            Command::Tick => status = Some(tree.tick(world)),
            Command::Halt => tree.halt(world),
            Command::Reset => tree.reset(world),
        }
        (status, tree.is_running())
    }
}

struct Step {
    command: Command,
    world: World,
    status: Option<Status>,
}

impl Step {
    /// `now` is the time of the step before, which `halt` and `reset` keep.
    fn parse(line: &'static str, now: Duration) -> Option<Self> {
        let (head, tail) = line.split_once('|')?;
        let mut world = World {
            now,
            ..World::default()
        };
        let command = match head.split_whitespace().collect::<Vec<_>>()[..] {
            ["halt"] => Command::Halt,
            ["reset"] => Command::Reset,
            ["tick", flags, mode, now] => {
                world.flags = flags.parse().ok()?;
                world.mode = mode.parse().ok()?;
                world.now = Duration::from_millis(now.parse().ok()?);
                Command::Tick
            }
            _ => return None,
        };
        let (calls, status) = match tail.split_once("-> ") {
            None => (tail, None),
            Some((calls, "S")) => (calls, Some(Status::Success)),
            Some((calls, "F")) => (calls, Some(Status::Failure)),
            Some((calls, "R")) => (calls, Some(Status::Running)),
            Some(_) => return None,
        };
        world.expected = calls.split_whitespace().collect();
        Some(Self {
            command,
            world,
            status,
        })
    }
}

pub(crate) struct Case {
    pub(crate) file: &'static str,
    /// The line number of the first step.
    pub(crate) line: usize,
    pub(crate) tree: &'static str,
    pub(crate) steps: &'static str,
}

impl Case {
    pub(crate) fn replay(&self, form: &str, tree: &mut dyn FnMut(Command, &mut World) -> Outcome) {
        let mut now = Duration::ZERO;
        for (index, line) in self.steps.lines().enumerate() {
            let place = format!("{}:{}", self.file, self.line + index);
            let Some(mut step) = Step::parse(line, now) else {
                panic!("{place}: not a step: {line}");
            };
            now = step.world.now;
            let expected = (step.status, step.status == Some(Status::Running));
            let actual = tree(step.command, &mut step.world);
            let calls = step.world.calls.into_inner();
            assert!(
                calls == step.world.expected && actual == expected,
                "{place}: the {form} form departs from the case\n\
                 tree:     {}\n{}\
                 step:     {line}\n\
                 expected: {}\n\
                 actual:   {}",
                self.tree,
                self.history(index),
                describe(&step.world.expected.join(" "), expected),
                describe(&calls.join(" "), actual),
            );
        }
    }

    /// The last few steps that passed.
    fn history(&self, passed: usize) -> String {
        let steps = self.steps.lines().take(passed);
        let last = steps.skip(passed.saturating_sub(6));
        last.flat_map(|step| ["passed:   ", step, "\n"]).collect()
    }
}

fn describe(calls: &str, (status, running): Outcome) -> String {
    let result = status.map_or(String::new(), |status| format!(" -> {status}"));
    format!("{calls}{result} (is_running: {running})")
}
