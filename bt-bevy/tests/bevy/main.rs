//! Trees in a Bevy app, as a game would have them.

mod entities;
mod game;
mod halting;
mod ticking;
