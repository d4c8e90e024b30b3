//! Loading a save into a tree that has been changed since. Each case compiles two trees with all their
//! code for saving, so a plain `cargo test` leaves these out.

#[path = "../saving/game.rs"]
mod game;
mod or_fresh;
mod outcome;
mod patches;
mod settings;
#[rustfmt::skip]
#[allow(clippy::all, clippy::pedantic, unreachable_pub, unused_must_use)]
mod shipped;
#[path = "../saving/world.rs"]
#[allow(dead_code, reason = "the tests of saving use the rest")]
mod world;
