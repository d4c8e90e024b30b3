//! Plays a random script of ticks, halts and resets on a tree, and keeps all that happens.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bt_runtime::{Change, Status};
use fastrand::Rng;

use crate::specimen::{SEED, Specimen, Subject};
use crate::world::{Call, Entry, Injected, World, number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Tick,
    Halt,
    Reset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Ticked(Status),
    /// `halt` or `reset` returned.
    Stopped,
    Panicked,
}

pub(crate) struct Step {
    pub(crate) command: Command,
    pub(crate) now: Duration,
    pub(crate) entries: Vec<Entry>,
    pub(crate) ending: Ending,
    /// What the tree says afterwards, through `is_running`, `running_nodes` and `walk`.
    pub(crate) is_running: bool,
    pub(crate) running_nodes: Vec<u32>,
    pub(crate) walked_running: Vec<u32>,
}

impl Step {
    pub(crate) fn calls(&self) -> impl Iterator<Item = (u32, Call)> {
        self.entries.iter().filter_map(|entry| match *entry {
            Entry::Call(node, call) => Some((node, call)),
            Entry::Event(..) => None,
        })
    }

    pub(crate) fn events(&self) -> impl Iterator<Item = (u32, Change)> {
        self.entries.iter().filter_map(|entry| match *entry {
            Entry::Event(node, change) => Some((node, change)),
            Entry::Call(..) => None,
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Script {
    /// Chooses the commands, the times and the leaves' answers.
    pub(crate) number: u64,
    pub(crate) steps: usize,
    pub(crate) observed: bool,
    /// The call that panics, counted from 0. The next command is a halt.
    pub(crate) panic_at: Option<usize>,
}

impl Script {
    pub(crate) fn first(count: u64) -> impl Iterator<Item = Self> {
        (0..count).map(|number| Self {
            number,
            steps: 40,
            observed: false,
            panic_at: None,
        })
    }

    pub(crate) fn observed(self) -> Self {
        let observed = true;
        Self { observed, ..self }
    }

    pub(crate) fn play(self, specimen: &'static Specimen) -> Trace {
        let mut rng = Rng::with_seed(SEED.rotate_left(32) ^ self.number);
        let mut world = World::new(rng.fork(), self.panic_at);
        let mut subject = (specimen.build)();
        let mut trace = Trace {
            specimen,
            script: self,
            steps: Vec::new(),
        };
        let mut left = self.steps;
        let mut panicked = false;
        while left > 0 {
            let command = match rng.u8(..20) {
                _ if panicked => Command::Halt,
                0 | 1 => Command::Halt,
                2 => Command::Reset,
                _ => Command::Tick,
            };
            world.now = match rng.u32(..30) {
                0 => world.now / 2,
                roll => world.now + Duration::from_millis(10) * (roll % 3),
            };
            let step = trace.take_step(&mut subject, &mut world, command);
            panicked = step.ending == Ending::Panicked;
            // A few more steps show that the tree is still of use.
            left = if panicked { 4 } else { left - 1 };
            trace.steps.push(step);
        }
        trace
    }
}

pub(crate) struct Trace {
    pub(crate) specimen: &'static Specimen,
    pub(crate) script: Script,
    pub(crate) steps: Vec<Step>,
}

impl Trace {
    fn take_step(&self, subject: &mut Subject, world: &mut World, command: Command) -> Step {
        let tree = subject.0.tree();
        let mut log = world.log.clone();
        let ending = catch_unwind(AssertUnwindSafe(|| {
            match (command, self.script.observed) {
                (Command::Tick, false) => return Ending::Ticked(tree.tick(world)),
                (Command::Tick, true) => return Ending::Ticked(tree.tick_with(world, &mut log)),
                (Command::Halt, false) => tree.halt(world),
                (Command::Halt, true) => tree.halt_with(world, &mut log),
                (Command::Reset, false) => tree.reset(world),
                (Command::Reset, true) => {
                    // `reset` has no observed twin, so the observer would miss its halts.
                    tree.halt_with(world, &mut log);
                    tree.reset(world);
                }
            }
            Ending::Stopped
        }));
        let entries = log.0.take();
        let ending = ending.unwrap_or_else(|payload| {
            assert!(
                payload.is::<Injected>(),
                "{command:?} panicked after {entries:?}\n{self}"
            );
            Ending::Panicked
        });
        let mut walked_running = Vec::new();
        tree.walk(&mut |visit| {
            if visit.running {
                walked_running.push(number(visit.path.node()));
            }
        });
        Step {
            command,
            now: world.now,
            entries,
            ending,
            is_running: tree.is_running(),
            running_nodes: subject.0.running_nodes(),
            walked_running,
        }
    }

    /// Gives each step in turn to `check`, and fails with the story up to the one that it refuses.
    pub(crate) fn check(mut self, mut check: impl FnMut(&Step) -> Result<(), String>) {
        let mut steps = self.steps.iter().enumerate();
        if let Some((index, fault)) = steps.find_map(|(i, step)| Some((i, check(step).err()?))) {
            self.steps.truncate(index + 1);
            panic!("in the last step, {fault}\n{self}");
        }
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "BT_SEED={SEED} {:?}\n{}",
            self.script, self.specimen.source
        )?;
        for step in &self.steps {
            write!(f, "{:?} at {:?} |", step.command, step.now)?;
            for entry in &step.entries {
                match entry {
                    Entry::Call(node, call) => write!(f, " {node}.{call:?}")?,
                    Entry::Event(node, change) => write!(f, " [{node} {change:?}]")?,
                }
            }
            writeln!(f, " -> {:?}", step.ending)?;
        }
        Ok(())
    }
}

/// Refuses a step, with a reason, unless a condition holds.
macro_rules! require {
    ($condition:expr, $($reason:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($reason)+));
        }
    };
}
pub(crate) use require;
