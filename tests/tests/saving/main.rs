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
mod restart;
mod round_trip;
mod trees;
mod world;
