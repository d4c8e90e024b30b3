//! Holds a script to the real tree, whose leaves read their answers from a tape.
//!
//! The trees count within a tick, which is where taking two tries of a tick for the same could go wrong.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;

use bt_runtime::__private::script::Scriptable;
use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::prelude::*;
use bt_test::{AnyOf, Leaves, script};

const STATUSES: [Status; 3] = [Running, Success, Failure];
const SCORES: [f32; 3] = [0.0, 1.0, 2.0];

#[derive(Default)]
struct Tape {
    /// The answers to give, and after those the first of each.
    picks: Vec<usize>,
    /// The leaf of each question, what it answered, and of how many.
    asked: RefCell<Vec<(&'static str, usize, usize)>>,
    log: RefCell<Vec<String>>,
    running: BTreeSet<&'static str>,
}

impl Tape {
    fn pick(&self, leaf: &'static str, options: usize) -> usize {
        let mut asked = self.asked.borrow_mut();
        let pick = self.picks.get(asked.len()).map_or(0, |pick| pick % options);
        asked.push((leaf, pick, options));
        pick
    }

    fn note(&self, verb: &str, leaf: &str) {
        self.log.borrow_mut().push(format!("{verb} {leaf}"));
    }

    fn holds(&self, leaf: &'static str) -> bool {
        self.note("check", leaf);
        self.pick(leaf, 2) == 0
    }

    fn score(&self) -> f32 {
        SCORES[self.pick("score", 3)]
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Work(&'static str);

impl Action<Tape> for Work {
    fn tick(&mut self, tape: &mut Tape) -> Status {
        let was_running = tape.running.remove(self.0);
        tape.note(if was_running { "tick" } else { "start" }, self.0);
        let status = STATUSES[tape.pick(self.0, 3)];
        tape.running.extend((status == Running).then_some(self.0));
        status
    }

    fn halt(&mut self, tape: &mut Tape) {
        tape.note("halt", self.0);
        tape.running.remove(self.0);
    }
}

bt! {
    #[scripted]
    #[derive(Clone, PartialEq, Eq, Hash)]
    tree Skipping for Tape {
        fallback {
            if_skipped(failure) {
                parallel(success = 2, failure = 2) {
                    "p": skip_if(|t| t.holds("p")) { "a": action(Work("a")) },
                    "q": skip_if(|t| t.holds("q")) { "b": action(Work("b")) },
                    "r": skip_if(|t| t.holds("r")) { "c": action(Work("c")) },
                }
            },
            "d": action(Work("d")),
        }
    }

    #[scripted]
    #[derive(Clone, PartialEq, Eq, Hash)]
    tree Recovering for Tape {
        recovery(2) {
            pipeline_sequence { "a": action(Work("a")), retry(2) { "b": action(Work("b")) } },
            round_robin { "c": action(Work("c")), sequence { "p": cond(|t| t.holds("p")), "d": action(Work("d")) } },
        }
    }

    #[scripted]
    #[derive(Clone, PartialEq, Eq, Hash)]
    tree Scoring for Tape {
        utility(once) {
            Tape::score => "a": action(Work("a")),
            1.5 => utility {
                Tape::score => sequence { "p": cond(|t| t.holds("p")), "b": action(Work("b")) },
                Tape::score => sequence { "q": cond(|t| t.holds("q")), "c": action(Work("c")) },
                1.5 => "d": action(Work("d")),
            },
        }
    }
}

trait Specimen: Scriptable<Leaves> + Behavior<Tape> + Clone + Default + Eq + Hash {}

impl<T: Scriptable<Leaves> + Behavior<Tape> + Clone + Default + Eq + Hash> Specimen for T {}

/// Each different tree, running leaves, and way in which its run has ended: by a result, or by a halt.
fn count_states<T: Specimen>() -> usize {
    let first = (T::default(), BTreeSet::new(), None);
    let (mut seen, mut waiting) = (HashSet::from([first.clone()]), vec![first]);
    while let Some((tree, running, ending)) = waiting.pop() {
        let mut next = Vec::new();
        let mut tapes = Vec::from_iter(ending.is_none().then(Vec::new));
        while let Some(picks) = tapes.pop() {
            let (mut tree, mut tape) = (
                tree.clone(),
                Tape {
                    picks,
                    running: running.clone(),
                    ..Tape::default()
                },
            );
            let status = tree.tick(&mut tape);
            let asked = tape.asked.take();
            for position in tape.picks.len()..asked.len() {
                let before = || asked[..position].iter().map(|it| it.1);
                tapes.extend((1..asked[position].2).map(|other| before().chain([other]).collect()));
            }
            next.push((
                tree.clone(),
                tape.running.clone(),
                (status != Running).then_some(Some(status)),
            ));
            if status == Running {
                tree.halt(&mut tape);
                next.push((tree, tape.running, Some(None)));
            }
        }
        waiting.extend(next.into_iter().filter(|state| seen.insert(state.clone())));
    }
    seen.len()
}

fn finds_every_state<T: Specimen>(has_scores: bool) {
    let mut script = script::<T>();
    if has_scores {
        script.set("score", AnyOf(SCORES));
    }
    let report = script.anything().explore().check();
    assert_eq!(report.states(), count_states::<T>());
    // With such a claim, the tries of one state share nothing with those of another.
    assert_eq!(
        script
            .explore()
            .eventually("at once", |_| true)
            .check()
            .states(),
        report.states()
    );
}

fn makes_the_same_calls<T: Specimen>() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut tree, mut tape, mut script) = (T::default(), Tape::default(), script::<T>());
    for _ in 0..500 {
        if rng.u8(..8) == 0 {
            tree.halt(&mut tape);
            script.halt();
        } else {
            tape.picks = (0..40).map(|_| rng.usize(..6)).collect();
            let (status, asked) = (tree.tick(&mut tape), tape.asked.take());
            for &(leaf, _, options) in &asked {
                let picks = asked.iter().filter(|it| it.0 == leaf).map(|it| it.1);
                match (leaf, options) {
                    ("score", _) => {
                        script.set(leaf, picks.map(|it| SCORES[it]).collect::<Vec<_>>())
                    }
                    (_, 2) => script.set(leaf, picks.map(|it| it == 0).collect::<Vec<_>>()),
                    _ => script.set(leaf, picks.map(|it| STATUSES[it]).collect::<Vec<_>>()),
                };
            }
            assert_eq!(script.tick(), status);
        }
        assert_eq!(script.calls(), tape.log.take());
    }
}

#[test]
fn exploring_anything_finds_the_states_that_every_tape_does() {
    finds_every_state::<Skipping>(false);
    finds_every_state::<Recovering>(false);
    finds_every_state::<Scoring>(true);
}

#[test]
fn a_script_makes_the_calls_of_the_real_tree() {
    makes_the_same_calls::<Skipping>();
    makes_the_same_calls::<Recovering>();
    makes_the_same_calls::<Scoring>();
}
