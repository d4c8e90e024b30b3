//! Reads the steps of a case, and holds a tree to them.

use std::time::Duration;

use bt_runtime::Due;
use bt_runtime::prelude::*;

use crate::world::World;

#[derive(Clone, Copy)]
pub(crate) enum Command {
    Tick,
    Halt,
    Reset,
}

/// A tick's result, when the next is due if that was asked, and whether the tree is then running.
type Outcome = (Option<Status>, Option<Due>, bool);

/// Erases a tree's type. `dyn Behavior` would too, but would compile every way to tick each tree.
pub(crate) fn driver<const SCHEDULED: bool>(
    mut tree: impl Behavior<World>,
) -> impl FnMut(Command, &mut World) -> Outcome {
    move |command, world| {
        let (mut status, mut due) = (None, None);
        match command {
            Command::Tick if SCHEDULED => (status, due) = Some(tree.tick_scheduled(world)).unzip(),
            Command::Tick => status = Some(tree.tick(world)),
            Command::Halt => tree.halt(world),
            Command::Reset => tree.reset(world),
        }
        (status, due, tree.is_running())
    }
}

struct Step {
    command: Command,
    world: World,
    expected: Outcome,
}

impl Step {
    /// `halt` and `reset` see the context of the step before.
    fn parse(line: &'static str, before: &World) -> Option<Self> {
        let (head, tail) = line.split_once('|')?;
        let mut world = World {
            flags: before.flags,
            mode: before.mode,
            now: before.now,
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
        let (calls, answers) = tail.split_once("->").unwrap_or((tail, ""));
        let mut answers = answers.split_whitespace();
        let status = match answers.next() {
            None => None,
            Some("S") => Some(Status::Success),
            Some("F") => Some(Status::Failure),
            Some("R") => Some(Status::Running),
            Some(_) => return None,
        };
        let due = match answers.next() {
            None => None,
            Some("NextTick") => Some(Due::NextTick),
            Some("OnChange") => Some(Due::OnChange),
            Some(after) => {
                let millis = after.strip_prefix("After(")?.strip_suffix(')')?;
                Some(Due::After(Duration::from_millis(millis.parse().ok()?)))
            }
        };
        world.expected = calls.split_whitespace().collect();
        let result = status.filter(|_| matches!(command, Command::Tick));
        let expected = (result, due, status == Some(Status::Running));
        Some(Self {
            command,
            world,
            expected,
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
        let mut world = World::default();
        for (index, line) in self.steps.lines().enumerate() {
            let place = format!("{}:{}", self.file, self.line + index);
            let Some(step) = Step::parse(line, &world) else {
                panic!("{place}: not a step: {line}");
            };
            let expected = step.expected;
            world = step.world;
            let mut actual = tree(step.command, &mut world);
            // A case lists what is due only where the language fixes it.
            actual.1 = actual.1.filter(|_| expected.1.is_some());
            // A wrapping clock has to be read now and then, long after any case is over.
            if form == "wrapping" && actual.1 > Some(Due::After(Duration::from_secs(3600))) {
                actual.1 = Some(Due::OnChange);
            }
            let calls = world.calls.take();
            assert!(
                calls == world.expected && actual == expected,
                "{place}: the {form} form departs from the case\n\
                 tree:     {}\n{}\
                 step:     {line}\n\
                 expected: {}\n\
                 actual:   {}",
                self.tree,
                self.history(index),
                describe(&world.expected.join(" "), expected),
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

fn describe(calls: &str, (status, due, running): Outcome) -> String {
    let result = status.map_or(String::new(), |status| format!(" -> {status}"));
    format!("{calls}{result} (due: {due:?}, is_running: {running})")
}
