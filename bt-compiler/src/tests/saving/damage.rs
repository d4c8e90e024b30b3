//! Forges saves term by term. Each one that loads must keep the halt contract from then on.

use std::collections::HashMap;
use std::time::Duration;

use bt_common::terms::{Entry, Term};
use fastrand::Rng;

use super::subject::{Save, Subject};
use super::{commands, step};
use crate::outcome::Outcome;
use crate::resolve::{CallId, Purpose, ROOT, Tree};
use crate::tests::processor::Processor;
use crate::tests::random::Dice;
use crate::tests::world::{Command, Event, Interpreter, Request};
use crate::tests::{parse, random, seeds};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Idle,
    Running,
    /// The leaf may be started or halted, but not ticked.
    Restarting,
    Stopping,
}

/// What each action, subtree and control may be asked next.
pub(super) struct Contract<'a>(&'a Tree, pub(super) HashMap<CallId, Phase>);

impl<'a> Contract<'a> {
    pub(super) fn after_loading(tree: &'a Tree, save: &Save) -> Self {
        let phases = tree.calls.iter().filter_map(|(id, call)| {
            let has = |term| save.contains(&(call.node.short(), term));
            let below = |wanted: fn(Term) -> bool| {
                let nodes = tree.extent(call.node);
                (save.iter()).any(|&(node, term)| nodes.contains(&node.into()) && wanted(term))
            };
            let phase = match call.purpose {
                Purpose::Control if has(Term::GaveResult) => Phase::Idle,
                // A control that was halted is told so once its children have stopped.
                Purpose::Control if below(|term| term == Term::Stopping) => Phase::Running,
                Purpose::Control if has(Term::ToStart) => Phase::Idle,
                Purpose::Control if below(|term| term <= Term::Blocked) => Phase::Running,
                Purpose::Action | Purpose::Subtree if has(Term::Stopping) => Phase::Stopping,
                Purpose::Action | Purpose::Subtree if has(Term::Running) => Phase::Running,
                Purpose::Action if has(Term::ToStartAgain) => Phase::Restarting,
                Purpose::Action | Purpose::Subtree | Purpose::Control => Phase::Idle,
                _ => return None,
            };
            Some((id, phase))
        });
        Self(tree, phases.collect())
    }

    pub(super) fn allows(&mut self, event: Event) -> bool {
        let Event::Called(id, request, answer) = event else {
            return true;
        };
        let (call, Some(phase)) = (&self.0.calls[id], self.1.get_mut(&id)) else {
            return true;
        };
        *phase = match (*phase, request) {
            (Phase::Idle | Phase::Restarting, Request::Start) | (Phase::Running, Request::Tick) => {
                if answer == Outcome::Running {
                    Phase::Running
                } else {
                    Phase::Idle
                }
            }
            (Phase::Running | Phase::Restarting, Request::Halt) if call.stops_slowly => {
                Phase::Stopping
            }
            (Phase::Running | Phase::Restarting, Request::Halt) => Phase::Idle,
            (Phase::Stopping, Request::Stopped) if answer == Outcome::Success => Phase::Idle,
            (Phase::Stopping, Request::Halt) if matches!(call.purpose, Purpose::Subtree) => *phase,
            (Phase::Stopping, Request::Stopped) | (_, Request::Reset) => *phase,
            _ => return false,
        };
        true
    }
}

/// Terms that the tree has somewhere to keep, since any other is refused or ignored at once.
fn vocabulary(subject: &Subject<'_>, rng: &mut Rng) -> Save {
    let mut terms = Save::new();
    for (node, entries) in subject.entries.iter() {
        for entry in entries {
            let (count, seconds) = (rng.u32(1..4), rng.u32(99..102));
            let of_entry = match *entry {
                Entry::Place(term, _) | Entry::Flag(term, ..) => vec![term],
                Entry::Count(mut term, ..) | Entry::Countdown(mut term, ..) => {
                    *term.count_mut().unwrap() = count;
                    vec![term]
                }
                Entry::Timer(..) => vec![Term::EndsAt((0, seconds, 0)), Term::TimeLeft((0, 0, 9))],
                _ => vec![Term::Running],
            };
            terms.extend(of_entry.into_iter().map(|term| (node.short(), term)));
        }
    }
    terms
}

fn damaged(mut save: Save, vocabulary: &Save, rng: &mut Rng) -> Save {
    for _ in 0..rng.usize(1..=3) {
        if !save.is_empty() && rng.u8(..3) == 0 {
            save.remove(rng.usize(..save.len()));
        }
        save.extend(rng.choice(vocabulary).filter(|_| rng.u8(..4) > 0));
    }
    save.sort_by_key(|&(node, term)| (term > Term::Blocked, node, term));
    save.dedup();
    save
}

#[test]
fn a_forged_save_is_refused_or_keeps_the_halt_contract() {
    let (mut refused, mut opened) = (0, 0);
    for seed in seeds(250) {
        let source = random::tree(seed, 2..=16);
        let (tree, mut rng) = (parse(&source), Rng::with_seed(seed));
        let subject = Subject::new(&tree);
        let (vocabulary, mut honest) = (vocabulary(&subject, &mut rng), subject.processor(seed));
        for (command, now) in commands(seed) {
            step(&mut honest, command, now);
            let (original, dice) = (subject.save(&honest), rng.u64(..));
            let save = damaged(original.clone(), &vocabulary, &mut rng);
            let mut forged = subject.processor(dice);
            if save == original {
                continue;
            }
            if subject.load(&mut forged, &save).is_err() {
                refused += 1;
                continue;
            }
            opened += 1;

            let story = format!("{save:?} for seed {seed}:\n{source}");
            assert_safe(&mut forged, &tree, &save, &mut rng, &story);
        }
    }
    assert_enough!(refused > 700 && opened > 700, "{refused} and {opened}");
}

#[test]
fn so_does_one_whose_progress_is_forged_byte_by_byte() {
    let (mut refused, mut opened) = (0, 0);
    for seed in seeds(150) {
        let source = random::tree(seed, 2..=16);
        let (tree, mut rng) = (parse(&source), Rng::with_seed(seed));
        let subject = Subject::new(&tree);
        let mut honest = subject.processor(seed);
        for (command, now) in commands(seed) {
            step(&mut honest, command, now);
            let mut progress = subject.progress(&honest);
            // Only a tree with another fingerprint reads the outline.
            progress[0] ^= u8::from(rng.u8(..4) > 0);
            for _ in 0..rng.u8(1..=2) {
                let (at, byte) = (rng.usize(3..progress.len()), rng.choice(&progress).copied());
                match rng.u8(..4) {
                    0 => progress[at] ^= 1 << rng.u8(..8),
                    1 => progress[at] = rng.u8(..34),
                    2 if at > 3 => drop(progress.remove(at)),
                    _ => progress.insert(at, byte.unwrap()),
                }
            }
            let mut forged = subject.processor(seed);
            if subject.resume(&mut forged, &progress).is_err() {
                refused += 1;
                continue;
            }
            opened += 1;
            let save = subject.save(&forged);
            let story = format!("{progress:?} for:\n{source}");
            assert_safe(&mut forged, &tree, &save, &mut rng, &story);
        }
    }
    assert_enough!(refused > 700 && opened > 700, "{refused} and {opened}");
}

/// Runs a loaded tree for a while, and then halts it.
fn assert_safe(
    forged: &mut Processor<'_, Dice<'_>>,
    tree: &Tree,
    save: &Save,
    rng: &mut Rng,
    story: &str,
) {
    let mut contract = Contract::after_loading(tree, save);
    let mut script = commands(rng.u64(..)).take(rng.usize(..8));
    let last = (Command::Halt, Duration::from_secs(101));
    while let Some((command, now)) = script
        .next()
        .or_else(|| forged.is_running(ROOT).then_some(last))
    {
        let (_, events) = step(forged, command, now);
        let breach = events.iter().find(|&&event| !contract.allows(event));
        assert_eq!(breach, None, "{story}");
    }
    let (_, events) = step(forged, last.0, last.1);
    assert!(
        events.into_iter().all(|event| contract.allows(event))
            && contract.1.values().all(|&phase| phase == Phase::Idle),
        "a halt is lost by {story}"
    );
}
