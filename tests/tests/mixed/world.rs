//! A world that answers at random, panics on demand, and holds a tree to every promise of clean-up.

#![allow(dead_code, reason = "a small sample may leave out a leaf")]

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::task::Poll;
use std::time::Duration;

use bt_runtime::prelude::*;
use bt_runtime::{Children, Control, WrappingClock};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Life {
    Running,
    Stopping,
}

pub(crate) struct World {
    pub(crate) now: Duration,
    /// What scores are made of, which may be asked any number of times.
    pub(crate) mood: u64,
    pub(crate) ledger: RefCell<Ledger>,
}

pub(crate) struct Ledger {
    rng: Rng,
    pub(crate) calls: Vec<(&'static str, u32)>,
    /// How many calls there are before each that panics, the next one last.
    pub(crate) fuses: Vec<u32>,
    pub(crate) breaches: Vec<String>,
    actions: BTreeMap<u32, Life>,
    tokens: BTreeSet<u32>,
    tokens_made: u32,
    /// Each `finally` whose hook has something to switch off.
    open: BTreeSet<u32>,
}

impl Ledger {
    /// All that a tree which is not running must have cleaned up.
    pub(crate) fn leftovers(&self) -> Option<String> {
        let is_clean = self.actions.is_empty() && self.tokens.is_empty() && self.open.is_empty();
        (!is_clean).then(|| {
            format!(
                "actions {:?}, tokens {:?}, hooks {:?}",
                self.actions, self.tokens, self.open
            )
        })
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Token(u32);

impl World {
    pub(crate) fn new(seed: u64) -> Self {
        let (calls, fuses, breaches, actions, tokens, open) = Default::default();
        let ledger = Ledger {
            rng: Rng::with_seed(seed),
            calls,
            fuses,
            breaches,
            actions,
            tokens,
            tokens_made: 0,
            open,
        };
        Self {
            now: Duration::from_secs(4294),
            mood: seed,
            ledger: ledger.into(),
        }
    }

    fn burn(&self) {
        let mut ledger = self.ledger.borrow_mut();
        if ledger.fuses.pop_if(|left| *left == 0).is_some() {
            // Unlike `panic!`, this prints nothing.
            std::panic::resume_unwind(Box::new(()));
        }
        if let Some(left) = ledger.fuses.last_mut() {
            *left -= 1;
        }
    }

    /// Notes a call, which may panic, and gives a number below `limit`.
    fn call(&self, name: &'static str, node: u32, limit: usize) -> usize {
        self.ledger.borrow_mut().calls.push((name, node));
        self.burn();
        self.ledger.borrow_mut().rng.usize(..limit)
    }

    fn demand(&self, holds: bool, breach: &str, number: u32) {
        let breaches = &mut self.ledger.borrow_mut().breaches;
        breaches.extend((!holds).then(|| format!("{breach} {number}")));
    }

    fn go(&self, action: u32, from: Option<Life>, to: Option<Life>) {
        let before = self.ledger.borrow_mut().actions.remove(&action);
        self.ledger
            .borrow_mut()
            .actions
            .extend(to.map(|life| (action, life)));
        self.demand(before == from, "a call out of turn to action", action);
    }

    pub(crate) fn itself(&mut self) -> &mut Self {
        self
    }

    pub(crate) fn decide(&self, node: u32) -> bool {
        self.call("decide", node, 3) > 0
    }

    pub(crate) fn is_usual(&self, node: u32) -> bool {
        self.call("is_usual", node, 5) > 0
    }

    pub(crate) fn wait(&self, node: u32) -> Duration {
        Duration::from_millis([0, 10, 20, 5_000_000][self.call("wait", node, 4)])
    }

    pub(crate) fn score(&self, node: u32) -> f32 {
        Rng::with_seed(self.mood ^ u64::from(node)).u8(..4).into()
    }

    pub(crate) fn begin(&self, action: u32) {
        self.go(action, None, Some(Life::Running));
        self.call("start", action, 1);
    }

    pub(crate) fn step(&self, action: u32) -> Status {
        self.go(action, Some(Life::Running), Some(Life::Running));
        let status = match self.call("tick", action, 7) {
            0 => Status::Failure,
            1 | 2 => Status::Success,
            _ => return Status::Running,
        };
        self.go(action, Some(Life::Running), None);
        status
    }

    pub(crate) fn stop(&self, action: u32) {
        self.go(action, Some(Life::Running), None);
        self.call("halt", action, 1);
    }

    pub(crate) fn brake(&self, action: u32) {
        self.go(action, Some(Life::Running), Some(Life::Stopping));
        self.call("halt", action, 1);
    }

    pub(crate) fn is_still(&self, action: u32) -> bool {
        let is_still = self.call("stopped", action, 2) == 0;
        self.go(
            action,
            Some(Life::Stopping),
            (!is_still).then_some(Life::Stopping),
        );
        is_still
    }

    pub(crate) fn job(&self, action: u32) -> Job {
        self.call("new", action, 1);
        Job(action)
    }

    fn token(&self) -> Token {
        let mut ledger = self.ledger.borrow_mut();
        ledger.tokens_made += 1;
        let number = ledger.tokens_made;
        ledger.tokens.insert(number);
        Token(number)
    }

    pub(crate) fn take(&self, node: u32) -> Option<Token> {
        (self.call("take", node, 8) > 0).then(|| self.token())
    }

    pub(crate) fn poll(&self, action: u32) -> Poll<Option<Token>> {
        match self.step(action) {
            Status::Running if self.call("poll", action, 2) == 0 => Poll::Pending,
            Status::Running => {
                self.go(action, Some(Life::Running), None);
                Poll::Ready(Some(self.token()))
            }
            status => Poll::Ready((status == Status::Success).then(|| self.token())),
        }
    }

    pub(crate) fn see(&self, token: &Token) {
        let is_held = self.ledger.borrow().tokens.contains(&token.0);
        self.demand(is_held, "a use after the release of token", token.0);
    }

    pub(crate) fn give_back(&self, token: &Token) {
        self.see(token);
        self.ledger.borrow_mut().tokens.remove(&token.0);
        self.call("release", token.0, 1);
    }

    pub(crate) fn open(&self, hook: u32) {
        let was_closed = self.ledger.borrow_mut().open.insert(hook);
        self.demand(was_closed, "a second run before hook", hook);
        self.call("open", hook, 1);
    }

    pub(crate) fn close(&self, hook: u32) {
        self.ledger.borrow_mut().open.remove(&hook);
        self.call("close", hook, 1);
    }
}

impl Clock for World {
    fn now(&self) -> Duration {
        self.burn();
        self.now
    }
}

/// It wraps within the first second of a run, and then every 72 minutes.
impl WrappingClock for World {
    const HZ: u32 = 1_000_000;

    fn count(&self) -> u32 {
        u32::try_from(self.now().as_micros() % (1 << 32)).unwrap()
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Job(u32);

impl Action<World> for Job {
    fn start(&mut self, world: &mut World) -> Status {
        world.begin(self.0);
        world.step(self.0)
    }

    fn tick(&mut self, world: &mut World) -> Status {
        world.step(self.0)
    }

    fn halt(&mut self, world: &mut World) {
        world.stop(self.0);
    }
}

/// A control that ticks or halts one child, or leaves them all alone.
#[derive(Debug, PartialEq)]
pub(crate) struct Fickle;

impl Control<World> for Fickle {
    fn tick(&mut self, world: &mut World, children: &mut impl Children<World>) -> Status {
        let child = world.call("choose", 0, children.len());
        match world.call("steer", 0, 8) {
            0 => return Status::Success,
            1 => children.halt(child, world),
            2..5 => {}
            _ => drop(children.tick(child, world)),
        }
        Status::Running
    }
}
