//! A small game that is saved, patched and loaded, and says what its trees have done.

use std::time::Duration;

use bt_runtime::prelude::*;
use serde::{Deserialize, Serialize};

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
