//! Ten thousand villagers on `bevy_ecs`, each with a tree as a component.
//!
//! The tree is in `routine.rs`, and the systems that tick and halt it in `systems.rs`.

mod routine;
mod snapshot;
mod systems;
mod villager;

use std::time::{Duration, Instant};

use bevy_ecs::prelude::*;

use routine::Routine;
use snapshot::Snapshot;
use villager::{Deed, Id};

const POPULATION: u32 = 10_000;

fn main() {
    let mut game = Game::default();
    Snapshot::founding(POPULATION).restore(&mut game.world);
    let saved = game.play(60);
    // These frames bring an exodus and then rain, both of which interrupt mowers.
    let played = game.play(45);
    saved.restore(&mut game.world);
    let replayed = game.play(45);

    assert!(replayed == played, "the replay went another way");
    assert_eq!(
        (saved.villagers.len(), played.villagers.len()),
        (10_000, 9_000)
    );
    for snapshot in [&saved, &played] {
        assert_ne!(snapshot.mowers(), 0);
        assert_eq!(
            snapshot.scythes_out,
            snapshot.mowers(),
            "a scythe went missing"
        );
    }

    println!(
        "After {:?}, the {} villagers who stayed have:",
        played.time,
        played.villagers.len()
    );
    for deed in Deed::ALL {
        assert_ne!(played.total(deed), 0, "nobody has {deed:?}");
        println!(
            "  {:10} {:6} times",
            format!("{deed:?}"),
            played.total(deed)
        );
    }
    println!(
        "{} are mowing, and as many scythes are out.",
        played.mowers()
    );
    println!("A rollback to {:?} replayed to the same state.", saved.time);
    println!(
        "{:.1} million agent-ticks per second in a {} build, with {} bytes per tree.",
        f64::from(game.agent_ticks) / game.busy.as_secs_f64() / 1e6,
        if cfg!(debug_assertions) {
            "dev"
        } else {
            "release"
        },
        size_of::<Routine>(),
    );
}

#[derive(Default)]
struct Game {
    world: World,
    agent_ticks: u32,
    /// The time spent in whole frames, the scheduler and the other systems included.
    busy: Duration,
}

impl Game {
    fn play(&mut self, frames: u32) -> Snapshot {
        let mut frame = systems::frame();
        let mut villagers = self.world.query::<&Id>();
        for _ in 0..frames {
            let population = villagers.iter(&self.world).len();
            self.agent_ticks += u32::try_from(population).expect("ids are `u32`");
            let began = Instant::now();
            frame.run(&mut self.world);
            self.busy += began.elapsed();
        }
        Snapshot::take(&mut self.world)
    }
}
