//! Saving and restoring compiled trees, as JSON and as postcard. The tests in `bt-compiler` do the
//! same to the states of thousands of interpreted ones.

mod damage;
mod derives;
mod format;
mod format_1;
mod formats;
mod game;
mod kept;
mod kept_2;
mod or_fresh;
mod patches;
mod restart;
mod round_trip;
mod settings;
#[rustfmt::skip]
#[allow(clippy::all, clippy::pedantic, unreachable_pub, unused_must_use)]
mod shipped;
mod trees;
mod world;
