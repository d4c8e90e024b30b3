//! What comes of saving one tree and loading another.

use bt_runtime::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::game::Game;
use crate::world::Format;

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
        crate::outcome::assert_outcome(&crate::outcome::goes_on::<Newer>($ticks, Old::new()), $expected);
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
