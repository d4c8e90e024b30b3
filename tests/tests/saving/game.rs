//! A small game that is saved, patched and loaded, and says what its trees have done.

use std::time::Duration;

use bt_runtime::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::world::Format;

#[derive(Default)]
pub(crate) struct Game {
    pub(crate) seconds: u64,
    pub(crate) is_loaded: bool,
    pub(crate) log: Vec<String>,
}

impl Clock for Game {
    fn now(&self) -> Duration {
        Duration::from_secs(self.seconds)
    }
}

impl Game {
    pub(crate) fn say(&mut self, word: impl std::fmt::Display) {
        self.log.push(word.to_string());
    }

    /// Runs until the save has been loaded.
    pub(crate) fn work(&mut self, word: &str) -> Status {
        if !self.is_loaded {
            return Status::Running;
        }
        self.say(word);
        Status::Success
    }

    /// A game in which a tree has had some ticks.
    pub(crate) fn after(ticks: u32, tree: &mut impl Behavior<Self>) -> Self {
        let mut game = Self::default();
        for _ in 0..ticks {
            let _ = tree.tick(&mut game);
        }
        game
    }

    /// Runs a loaded tree to its end, and gives the whole log.
    pub(crate) fn finish(&self, tree: &mut impl Behavior<Self>) -> String {
        let mut game = Self {
            seconds: 0,
            is_loaded: true,
            log: self.log.clone(),
        };
        while tree.tick(&mut game) == Status::Running && game.seconds < 30 {
            game.seconds += 1;
        }
        game.log.join(" ")
    }
}

pub(crate) fn ship(game: &mut Game) -> Status {
    game.work("ship")
}

pub(crate) fn pay(game: &mut Game) {
    game.say("pay");
}

pub(crate) fn thank(game: &mut Game) {
    game.say("thank");
}

/// A leaf that is only a setting.
#[derive(Serialize, Deserialize)]
pub(crate) struct Say(pub(crate) u32);

impl Effect<Game> for Say {
    fn run(&mut self, game: &mut Game) -> bool {
        game.say(self.0);
        true
    }
}

/// A leaf that remembers.
#[derive(Serialize, Deserialize)]
pub(crate) struct Count(pub(crate) u32);

impl Effect<Game> for Count {
    fn run(&mut self, game: &mut Game) -> bool {
        self.0 += 1;
        game.say(self.0);
        true
    }
}

/// Saves a tree after some ticks, and gives the log of another that goes on from there, or the
/// error that JSON has. postcard must agree.
pub(crate) fn goes_on<Newer: Behavior<Game> + DeserializeOwned>(
    ticks: u32,
    mut old: impl Behavior<Game> + Serialize,
) -> Result<String, String> {
    let game = Game::after(ticks, &mut old);
    let [json, postcard] = Format::ALL.map(|format| {
        let loaded = format.load::<Newer>(&format.save(&old));
        loaded.map(|mut tree| game.finish(&mut tree))
    });
    assert_eq!(json.as_ref().ok(), postcard.as_ref().ok());
    json
}

/// `ticks: { old } => { new }`, and then `Ok` with the whole log, or `Err` with a part of the error.
macro_rules! patched {
    ($ticks:literal: { $($old:tt)* } => { $($new:tt)* } $expected:expr) => {{
        bt_runtime::bt! { #[derive(serde::Serialize)] #[allow(dead_code)] tree Old for Game { $($old)* } }
        bt_runtime::bt! { #[derive(serde::Deserialize)] #[allow(dead_code)] tree Newer for Game { $($new)* } }
        crate::game::assert_outcome(&crate::game::goes_on::<Newer>($ticks, Old::new()), $expected);
    }};
}
pub(crate) use patched;

#[track_caller]
pub(crate) fn assert_outcome(outcome: &Result<String, String>, expected: Result<&str, &str>) {
    match (outcome.as_deref(), expected) {
        (Err(error), Err(part)) => assert!(error.contains(part), "{error}"),
        (outcome, _) => assert_eq!(outcome.map_err(String::as_str), expected),
    }
}
