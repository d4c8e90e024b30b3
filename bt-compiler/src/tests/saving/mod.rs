//! Saves random trees with the code that compiled trees use, and damages those saves.

mod damage;
mod editing;
mod fingerprints;
mod patching;
mod steps;
mod subject;

use std::collections::HashSet;
use std::mem::{discriminant, take};
use std::time::Duration;

use self::subject::Subject;
use super::processor::Processor;
use super::random::{self, Dice};
use super::world::{Command, Event, Interpreter, Leaves, Request};
use super::{parse, seeds};
use crate::lower;
use crate::plan::{self, Goal};
use crate::resolve::Purpose;

/// The commands of a run, on a clock that has room to go back.
fn commands(seed: u64) -> impl Iterator<Item = (Command, Duration)> {
    let commands = random::commands(seed).take(40);
    commands.map(|(command, now)| (command, now + Duration::from_secs(100)))
}

fn step(
    processor: &mut Processor<'_, impl Leaves>,
    command: Command,
    now: Duration,
) -> (Option<crate::outcome::Outcome>, Vec<Event>) {
    processor.world.now = now;
    (processor.obey(command), take(&mut processor.world.events))
}

#[test]
fn saving_and_loading_after_every_step_changes_no_call() {
    let mut seen = HashSet::new();
    for seed in seeds(600) {
        let source = random::tree(seed, 2..=24);
        let tree = parse(&source);
        let machine = lower::lower(&tree);
        let (code, subject) = (plan::plan(&tree, &machine, Goal::Size), Subject::new(&tree));
        let mut plain = Processor::new(&tree, &machine, &code, Dice::new(&tree, seed));
        let mut saved = subject.processor(seed);
        for (command, now) in commands(seed) {
            assert_eq!(
                step(&mut saved, command, now),
                step(&mut plain, command, now),
                "seed {seed}:\n{source}"
            );
            let terms = subject.save(&saved);
            let loaded = subject.load(&mut saved, &terms);
            assert_eq!(loaded, Ok(()), "{terms:?} for seed {seed}:\n{source}");
            assert_eq!(subject.save(&saved), terms, "seed {seed}:\n{source}");
            assert_eq!(
                subject.check_values(&saved),
                Ok(()),
                "seed {seed}:\n{source}"
            );
            seen.extend(terms.iter().map(|(_, term)| discriminant(term)));
        }
    }
    assert_enough!(seen.len() >= 25, "only {} sorts of term", seen.len());
}

#[test]
fn a_restart_moves_the_clock_and_turns_one_tick_of_each_action_into_a_start() {
    let mut started_again = 0;
    for seed in seeds(250) {
        let source = random::tree(seed, 2..=24);
        let tree = parse(&source);
        let subject = Subject::new(&tree);
        let (mut steady, mut restarted) = (subject.processor(seed), subject.processor(seed));
        let (mut offset, mut must_start) = (Duration::ZERO, HashSet::new());
        for (index, (command, now)) in (0..).zip(commands(seed)) {
            let (result, mut expected) = step(&mut steady, command, now);
            for event in &mut expected {
                if let Event::Called(call, request, _) = event
                    && must_start.remove(call)
                    && *request == Request::Tick
                {
                    *request = Request::Start;
                    started_again += 1;
                }
            }
            assert_eq!(
                step(&mut restarted, command, now + offset),
                (result, expected),
                "seed {seed}:\n{source}"
            );
            if (index + seed) % 3 > 0 {
                continue;
            }
            let then = now + offset;
            offset = Duration::from_secs((index + seed) % 7);
            (subject.shape.table).restart(&mut restarted, then, now + offset, &[]);
            let terms = subject.save(&restarted);
            assert_eq!(subject.load(&mut restarted, &terms), Ok(()));
            let actions = tree.calls.iter().filter(|(_, call)| {
                matches!(call.purpose, Purpose::Action) && steady.is_running(call.node)
            });
            must_start.extend(actions.map(|(id, _)| id));
        }
    }
    assert_enough!(started_again > 200, "only {started_again} actions");
}

#[test]
fn a_save_of_format_1_outlives_any_change_to_a_literal_duration_or_score() {
    for seed in seeds(150) {
        let source = random::tree(seed, 2..=24);
        let swapped =
            |a: &str, b: &str, text: &str| (text.replace(a, "\0").replace(b, a)).replace('\0', b);
        let mut changed = swapped("0ms", "4ms", &source);
        if !source.contains("switch") {
            changed = swapped(" 0 =>", " 1.0 =>", &changed);
        }
        let (tree, other) = (parse(&source), parse(&changed));
        assert_eq!(tree.shape(), other.shape());
        let (subject, other) = (Subject::new(&tree), Subject::new(&other));
        let (mut old, mut new) = (subject.processor(seed), other.processor(seed));
        for (command, now) in commands(seed) {
            step(&mut old, command, now);
            let terms = subject.save(&old);
            assert_eq!(other.load(&mut new, &terms), Ok(()), "{terms:?}:\n{source}");
            assert_eq!(other.save(&new), terms, "seed {seed}:\n{source}");
        }
    }
}
