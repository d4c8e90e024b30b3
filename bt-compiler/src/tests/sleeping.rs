//! The promise of `Due`: a host that sleeps between ticks sees what one that polls does.

use std::time::Duration;

use fastrand::Rng;

use super::processor::Processor;
use super::world::{Command, Due, Event, Interpreter, Leaves, Order, Request};
use super::{parse, random, seeds};
use crate::arena::Arena;
use crate::lower;
use crate::outcome::Outcome;
use crate::plan::{self, Goal};
use crate::resolve::{CallId, Kind, Purpose, Tree};

/// Leaves that keep their side of the promise. What they answer depends only on the `world`, which
/// effects, starts, halts and the host change, and for an action on the time since it started.
struct Honest<'a> {
    tree: &'a Tree,
    world: u64,
    /// In milliseconds, as the other times are.
    now: u64,
    started: Arena<CallId, u64>,
}

impl Honest<'_> {
    fn dice(&self, call: CallId) -> Rng {
        Rng::with_seed(self.world ^ (call.0 as u64) << 32)
    }

    /// Every third action ends by the clock.
    fn deadline(&self, call: CallId) -> Option<u64> {
        (call.0 % 3 == 1).then(|| self.started[call] + 7)
    }

    /// Seldom, or no tree would ever be quiet.
    fn act(&mut self, call: CallId) {
        if call.0.is_multiple_of(2) && self.dice(call).u8(..4) == 0 {
            self.world = Rng::with_seed(self.world ^ self.now).u64(..);
        }
    }
}

impl Leaves for Honest<'_> {
    fn answer(&mut self, call: CallId, request: Request) -> Outcome {
        if request == Request::Start {
            self.started[call] = self.now;
        }
        if matches!(request, Request::Start | Request::Run | Request::Halt) {
            self.act(call);
        }
        let mut dice = self.dice(call);
        let result = if dice.bool() {
            Outcome::Success
        } else {
            Outcome::Failure
        };
        let runs = self
            .deadline(call)
            .map_or(dice.u8(..4) > 0, |deadline| self.now < deadline);
        match request {
            Request::Start | Request::Tick if runs => Outcome::Running,
            Request::Stopped if self.now.is_multiple_of(3) => Outcome::Success,
            _ => result,
        }
    }

    fn number(&mut self, call: CallId) -> u32 {
        let call_of = &self.tree.calls[call];
        if call_of.purpose.signature().writes {
            self.act(call);
        }
        self.dice(call).u32(
            match (&call_of.purpose, self.tree.nodes[call_of.node].kind) {
                (Purpose::Selector { arms, .. }, _) => ..u32::try_from(arms.len()).unwrap(),
                (_, Kind::Choice { .. }) => ..u32::MAX,
                (Purpose::Count, _) => ..4,
                _ => ..12,
            },
        )
    }

    fn score(&self, call: CallId) -> f32 {
        f32::from(self.dice(call).u8(..4))
    }

    fn due(&self, call: CallId) -> Due {
        match self.deadline(call) {
            Some(deadline) => Due::After(Duration::from_millis(deadline - self.now)),
            None => Due::OnChange,
        }
    }

    fn orders(&mut self, control: CallId) -> Vec<(Order, usize)> {
        let children = &self.tree.nodes[self.tree.calls[control].node].children;
        vec![(Order::Tick, self.dice(control).usize(..children.len()))]
    }
}

/// What a host sees in 120 ms, each with its time, and how many ticks that took.
fn sights(
    mut tree: Processor<'_, Honest<'_>>,
    seed: u64,
    sleeps: bool,
) -> (Vec<(u64, Event)>, usize) {
    let (mut changes, mut sights, mut ticks, mut due_at) = (Rng::with_seed(seed), Vec::new(), 0, 0);
    for now in 0..120 {
        (tree.world.now, tree.world.leaves.now) = (Duration::from_millis(now), now);
        if changes.u8(..20) == 0 {
            (tree.world.leaves.world, due_at) = (changes.u64(..), now);
        }
        if sleeps && now < due_at {
            continue;
        }
        let status = tree.obey(Command::Tick);
        ticks += 1;
        due_at = match tree.due() {
            Some(Due::After(left)) => now + u64::try_from(left.as_millis()).unwrap(),
            Some(Due::OnChange) => u64::MAX,
            _ => now + 1,
        };
        let does_something = |event: &Event| match *event {
            Event::Called(_, Request::Tick, result) => result != Outcome::Running,
            Event::Called(_, request, _) => request != Request::Check,
            _ => false,
        };
        let result = status.filter(|&status| status != Outcome::Running);
        let result = result.map(|result| Event::Returned(crate::resolve::ROOT, result));
        let events = tree
            .world
            .events
            .drain(..)
            .filter(does_something)
            .chain(result);
        sights.extend(events.map(|event| (now, event)));
    }
    (sights, ticks)
}

#[test]
fn a_host_that_sleeps_sees_what_one_that_polls_does() {
    let (mut polled, mut slept) = (0, 0);
    for seed in seeds(500) {
        let source = random::tree_or_item(seed, 2..=20);
        let tree = parse(&source);
        let machine = lower::lower(&tree);
        let code = plan::plan(&tree, &machine, Goal::Size);
        let [(expected, all), (actual, few)] = [false, true].map(|sleeps| {
            let leaves = Honest {
                tree: &tree,
                world: seed,
                now: 0,
                started: tree.calls.map(|_| 0),
            };
            sights(Processor::new(&tree, &machine, &code, leaves), seed, sleeps)
        });
        let departure = actual
            .iter()
            .zip(&expected)
            .find(|(actual, expected)| actual != expected);
        assert!(
            actual == expected,
            "seed {seed} departs at {departure:?}:\n{source}"
        );
        (polled, slept) = (polled + all, slept + few);
    }
    assert!(
        slept * 10 < polled * 8,
        "sleeping still took {slept} of {polled} ticks"
    );
}
