//! Holds the explorer to a search that follows every path to its end, and merges nothing.

use std::collections::HashSet;
use std::time::Duration;

use bt_runtime::prelude::*;
use bt_test::Explorer;
use fastrand::Rng;

use crate::random::{self, Tree, World};

type Event = fn(&mut World);
type Claim = fn(&World) -> bool;

/// The order of these matters, and it takes all of "flip, copy, flip" to set only the second flag.
const FLAG_EVENTS: [Event; 2] = [|w| w.flags[0] ^= true, |w| w.flags[1] = w.flags[0]];
const ALWAYS: [Claim; 3] = [|w| w.drivers <= 1, |w| w.paid <= 1, |w| w.paid <= 2];
const AT_REST: [Claim; 2] = [|w| w.drivers == 0, |w| w.paid != 2];
const EVENTUALLY: [Claim; 2] = [|w| w.paid > 0, |w| w.drivers == 0];

fn brake(world: &mut World) {
    world.braking = world.braking.saturating_sub(1);
}

#[derive(Debug)]
struct Case {
    tree: Tree,
    always: Option<Claim>,
    at_rest: Option<Claim>,
    eventually: Option<Claim>,
    keeps_ticking: bool,
    max_events: Option<usize>,
    max_ticks: usize,
    is_timed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Phase {
    Ticking,
    Halting,
    Ended,
}

type State = (Tree, World, Phase);

struct BruteForce<'a> {
    case: &'a Case,
    fewest_ticks: Option<usize>,
    states: HashSet<State>,
}

/// What is known of the path so far.
#[derive(Clone, Default)]
struct Path {
    ticks: usize,
    events: usize,
    /// The states since the last event, first halt or step in which `eventually` held.
    unfulfilled: Vec<State>,
    halting: Vec<State>,
}

impl BruteForce<'_> {
    /// Each world that some events lead to, by the fewest of them.
    fn after_events(&self, world: &World, spent: usize) -> Vec<(World, usize)> {
        let mut worlds = vec![(world.clone(), 0)];
        let events = &FLAG_EVENTS[..if self.case.is_timed { 1 } else { 2 }];
        for count in 1..=self.case.max_events.map_or(3, |limit| limit - spent) {
            for (before, event) in worlds
                .clone()
                .iter()
                .flat_map(|it| events.iter().map(move |event| (it, event)))
            {
                let mut after = before.0.clone();
                event(&mut after);
                if worlds.iter().all(|(known, _)| *known != after) {
                    worlds.push((after, count));
                }
            }
        }
        // No wait is longer than 3 s, and one more second covers each phase of a beat.
        let delays = (0..if self.case.is_timed { 5 } else { 1 }).map(Duration::from_secs);
        let later = |delay| {
            worlds.iter().map(move |(it, count)| {
                (
                    World {
                        now: it.now + delay,
                        ..it.clone()
                    },
                    *count,
                )
            })
        };
        delays.flat_map(later).collect()
    }

    fn go_on(&mut self, (tree, world, phase): &State, may_halt: bool, path: &Path) {
        if *phase == Phase::Ended || path.ticks == self.fewest_ticks.unwrap_or(self.case.max_ticks)
        {
            return;
        }
        if *phase == Phase::Halting || may_halt && tree.is_running() {
            self.call((tree.clone(), world.clone(), *phase), true, path.clone());
        }
        if *phase == Phase::Ticking {
            for (world, count) in self.after_events(world, path.events) {
                let mut path = path.clone();
                path.events += count;
                if count > 0 {
                    path.unfulfilled.clear();
                }
                self.call((tree.clone(), world, Phase::Ticking), false, path);
            }
        }
    }

    fn call(&mut self, before: State, is_halt: bool, mut path: Path) {
        let (case, (mut tree, mut world, _)) = (self.case, before.clone());
        let fails = |claim: Option<Claim>, world: &World| claim.is_some_and(|holds| !holds(world));
        if is_halt {
            tree.halt(&mut world);
        } else {
            tree.tick(&mut world);
        }
        path.ticks += 1;
        let mut is_broken = fails(case.always, &world);
        brake(&mut world);

        let phase = match (tree.is_running(), is_halt) {
            (true, true) => Phase::Halting,
            (false, _) if !case.keeps_ticking => Phase::Ended,
            _ => Phase::Ticking,
        };
        let is_unfulfilled = fails(case.eventually, &world);
        is_broken |= !tree.is_running() && fails(case.at_rest, &world);
        is_broken |= phase == Phase::Ended && !is_halt && is_unfulfilled;

        let after = (tree, world, phase);
        let is_first_halt = is_halt && before.2 == Phase::Ticking;
        path.unfulfilled.push(before.clone());
        if is_first_halt || !is_unfulfilled {
            path.unfulfilled.clear();
        }
        path.halting.push(before.clone());
        if phase != Phase::Halting {
            path.halting.clear();
        }
        is_broken |= path.unfulfilled.contains(&after);
        is_broken |= case.at_rest.is_some() && path.halting.contains(&after);

        if !case.is_timed {
            self.states.extend([before, after.clone()]);
        }
        if is_broken {
            self.fewest_ticks = Some(path.ticks.min(self.fewest_ticks.unwrap_or(usize::MAX)));
        } else if path.ticks < self.fewest_ticks.unwrap_or(usize::MAX) {
            self.go_on(&after, !is_halt, &path);
        }
    }
}

impl Case {
    fn random(seed: u64, is_timed: bool) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let depth = rng.u32(1..4);
        let tree = random::tree(rng, depth, is_timed);
        let mut maybe = |claims: &[Claim]| {
            claims
                .get(rng.usize(..claims.len() * if is_timed { 1 } else { 2 }))
                .copied()
        };
        let (always, at_rest, eventually) = (maybe(&ALWAYS), maybe(&AT_REST), maybe(&EVENTUALLY));
        Self {
            tree,
            always,
            at_rest,
            // With a clock that only goes on, the brute force would see no state come round again.
            eventually: eventually.filter(|_| !is_timed),
            keeps_ticking: is_timed || rng.u8(..3) == 0,
            max_events: (!is_timed && rng.bool()).then(|| rng.usize(..4)),
            max_ticks: if is_timed { 4 } else { 5 },
            is_timed,
        }
    }

    fn explorer(&self) -> Explorer<'static, Tree, World> {
        let mut explorer = bt_test::explore(self.tree.clone(), World::default())
            .between_ticks(brake)
            .event("flip", FLAG_EVENTS[0])
            .max_ticks(self.max_ticks);
        explorer = if self.is_timed {
            let explorer = explorer.clock(|w| &mut w.now);
            explorer.event("a second passes", |w| w.now += Duration::from_secs(1))
        } else {
            explorer.event("copy", FLAG_EVENTS[1])
        };
        if let Some(claim) = self.always {
            explorer = explorer.always("always", claim);
        }
        if let Some(claim) = self.at_rest {
            explorer = explorer.at_rest("at rest", claim);
        }
        if let Some(claim) = self.eventually {
            explorer = explorer.eventually("eventually", claim);
        }
        if let Some(limit) = self.max_events {
            explorer = explorer.max_events(limit);
        }
        if self.keeps_ticking {
            explorer.keep_ticking()
        } else {
            explorer
        }
    }
}

/// Gives how many cases had no counterexample, and how many had one of each length.
fn compare(cases: u64, is_timed: bool) -> [usize; 6] {
    let hunt = std::env::var("BT_HUNT").map_or(1, |times| times.parse().unwrap());
    let mut tally = [0; 6];
    for seed in 0..cases * hunt {
        let case = Case::random(seed, is_timed);
        let mut brute = BruteForce {
            case: &case,
            fewest_ticks: None,
            states: HashSet::new(),
        };
        brute.go_on(
            &(case.tree.clone(), World::default(), Phase::Ticking),
            false,
            &Path::default(),
        );

        let found = case.explorer().run();
        // A circle can be found whose story is longer than the bound, since all its states are within it.
        let ticks = found.as_ref().err().map(bt_test::Counterexample::ticks);
        let ticks = ticks.filter(|&ticks| ticks <= case.max_ticks);
        assert_eq!(
            ticks, brute.fewest_ticks,
            "seed {seed}: {case:?}\n{found:?}"
        );
        tally[ticks.unwrap_or(0)] += 1;
        match found {
            Ok(_) if is_timed => {}
            Ok(report) => assert_eq!(report.states(), brute.states.len(), "seed {seed}: {case:?}"),
            Err(story) => {
                let again = case.explorer().max_ticks(99).play(story.steps());
                assert!(again.is_err(), "seed {seed}: {story}");
            }
        }
    }
    tally
}

#[test]
fn stories_are_as_short_as_brute_force_finds_and_states_as_many() {
    let tally = compare(600, false);
    assert!(tally[..5].iter().all(|&count| count > 0), "{tally:?}");
}

#[test]
fn counting_timers_by_the_time_left_loses_no_story() {
    let tally = compare(100, true);
    assert!(tally[..5].iter().all(|&count| count > 0), "{tally:?}");
}
