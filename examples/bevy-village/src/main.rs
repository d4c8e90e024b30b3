//! Ten thousand villagers on `bt-bevy`, who compete for scythes.
//!
//! The tree is in `routine.rs`, and its context in `villager.rs`. With `--cost`, this counts the
//! instructions of a frame.

mod cost;
mod game;
mod routine;
mod saving;
mod sheep;
mod snapshot;
mod village;
mod villager;

use std::env;
use std::time::Duration;

use bevy_ecs::error::Result;

use game::{Game, Routines};
use snapshot::Snapshot;
use villager::Deed;

const POPULATION: u32 = 10_000;
const SCYTHES: usize = 500;

const FRAME: Duration = Duration::from_millis(250);

/// The frames in each half of the game. The second brings rain and then an exodus, both of which
/// interrupt mowers.
const HALF: u32 = 60;

fn main() -> Result {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => play_every_way(),
        ["--cost"] => cost::report(),
        ["--play", way, millis, frames] => cost::play(way, millis, frames),
        [saving::RESUME] => saving::load_play_and_save(|midway| {
            let mut game = Game::new(midway, Routines::new().sleep_until_due(), FRAME);
            game.play(HALF);
            game.snapshot()
        }),
        _ => Err("the one option is --cost".into()),
    }
}

fn play_every_way() -> Result {
    let founding = Snapshot::founding(POPULATION, SCYTHES);

    let mut plain = Game::new(&founding, Routines::new(), FRAME);
    plain.play(2 * HALF);
    let end = plain.snapshot();
    assert_eq!(end.villagers.len(), 9_000);
    check_scythes(&end);
    report_deeds(&end);

    let mut game = Game::new(&founding, Routines::new().sleep_until_due(), FRAME);
    game.play(HALF - 1);
    assert!(
        game.ticks_in_a_frame() < founding.villagers.len(),
        "nobody is asleep"
    );
    let midway = game.snapshot();
    check_scythes(&midway);
    game.play(HALF);
    assert!(game.snapshot() == end, "a sleeper missed something");
    println!("Ticking only those who were due ended in the same state.");

    game.restore(&midway);
    game.play(HALF);
    assert!(game.snapshot() == end, "the replay went another way");
    println!("So did a rollback to {:?}.", midway.time);

    let save = postcard::to_allocvec(&midway)?;
    let resumed = saving::resume_in_a_new_process(&save)?;
    assert!(resumed == end, "the loaded game went another way");
    println!("So did a new process, from a save of {} bytes.", save.len());
    Ok(())
}

fn check_scythes(village: &Snapshot) {
    assert_ne!(village.mowers(), 0);
    assert_eq!(
        SCYTHES - village.shed.len(),
        village.mowers(),
        "a scythe went missing"
    );
}

fn report_deeds(village: &Snapshot) {
    println!(
        "After {:?}, the {} villagers who stayed have:",
        village.time,
        village.villagers.len()
    );
    for deed in Deed::ALL {
        let times = village.total(deed);
        assert_ne!(times, 0, "nobody has {deed:?}");
        println!("  {:10} {times:6} times", format!("{deed:?}"));
    }
    println!(
        "{} are mowing, and as many scythes are out.",
        village.mowers()
    );
}
