//! Saves of format 2 that every release must open, in the trees that made them and in patched ones.
//! They are never made again: if a test here fails, the change has broken users' saves.
//!
//! `kept_2/<tree>.json` and `kept_2/<tree>.postcard` each hold a list of a seed, a step, and the
//! tree as it was saved after that step. This writes the files of a tree that has none:
//!
//! ```sh
//! cargo test -p bt-tests --test saving -- --ignored keep
//! ```

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use bt_runtime::OrFresh;
use bt_runtime::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::game::{Count, Game, Say, pay, ship, thank};
use crate::kept::{assert_each_runs_on, run_to, steps_of_format_1};
use crate::trees::for_each_tree;
use crate::world::{Format, Subject};

fn path(tree: &str, format: Format) -> PathBuf {
    let name = format!("tests/saving/kept_2/{tree}.{format:?}").to_lowercase();
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn opens_and_runs_on<T: Subject>(name: &str) {
    for format in Format::ALL {
        let saves = format.load(&fs::read(path(name, format)).unwrap());
        assert_each_runs_on::<T>(saves.unwrap(), &format!("{name} as {format:?}"));
    }
}

#[test]
fn each_opens_and_runs_on() {
    for_each_tree!(opens_and_runs_on);
}

fn is_found_by_its_outline<T: Subject>(name: &str) {
    let file = fs::read(path(name, Format::Json)).unwrap();
    let mut saves: Vec<(u32, u32, Value)> = Format::Json.load(&file).unwrap();
    for (.., save) in &mut saves {
        let progress = &mut save["tree"][0];
        *progress = format!("00000000{}", &progress.as_str().unwrap()[8..]).into();
    }
    let saves = Format::Json.load(&Format::Json.save(&saves));
    assert_each_runs_on::<T>(saves.unwrap(), name);
}

/// With another fingerprint a tree goes by the hashes of its nodes, which must not have changed.
#[test]
fn so_it_does_in_a_tree_that_takes_itself_for_patched() {
    for_each_tree!(is_found_by_its_outline);
}

bt! {
    #[derive(Serialize, Deserialize)]
    tree Errand(pace: u32) for Game {
        let trips: u32 = 0;
        sequence(stepwise) { effect(|_| self.trips += 1), effect(Say(pace)), effect(|g| g.say(self.trips)) }
    }

    #[derive(Serialize)]
    tree Shipped(wage: u32) for Game {
        let days: u32 = 0;
        sequence(stepwise) {
            if_skipped(success) { run_once { effect(pay) } },
            let coins: u32 = effect(|_| { self.days += 1; 6_u32 }),
            repeat(2) { effect(Count(0)) },
            subtree(Errand::new(8)),
            effect(|g| g.say(*coins + self.days)),
            "mow": finally(thank) { sequence { effect(Say(wage)), action(|g| g.work("shpi")) } },
        }
    }

    #[derive(Deserialize)]
    tree Patched(wage: u32) for Game {
        let bonus: u32 = 100;
        let days: u32 = 0;
        reactive_fallback {
            cond(|g| g.seconds > 99),
            sequence(stepwise) {
                if_skipped(success) { run_once { effect(pay) } },
                let coins: u32 = effect(|_| { self.days += 1; 7_u32 }),
                repeat(3) { effect(Count(0)) },
                subtree(Errand::new(5)),
                effect(|g| g.say(*coins + self.days + self.bonus)),
                "mow": finally(thank) { sequence { effect(Say(wage + 1)), action(|g| g.work("ship")) } },
                action(ship),
            },
        }
    }
}

/// What `Patched` does after the save that `Shipped` made in each of its ticks.
const LOGS: [&str; 9] = [
    "pay 1 2 3 5 1 108 41 ship thank ship",
    "1 2 3 5 1 108 41 ship thank ship",
    "1 2 3 5 1 107 41 ship thank ship",
    "2 3 5 1 107 41 ship thank ship",
    "5 1 107 41 ship thank ship",
    "1 107 41 ship thank ship",
    "41 ship thank ship",
    "ship thank ship",
    "ship thank ship",
];

#[test]
fn those_of_a_shipped_tree_open_in_its_patch() {
    for format in Format::ALL {
        let file = fs::read(path("shipped", format)).unwrap();
        let saves: Vec<OrFresh<Patched>> = format.load(&file).unwrap();
        let logs = saves.into_iter().map(|mut tree| match tree.take_lost() {
            Some(lost) => lost.to_string(),
            None => Game::default().finish(&mut *tree),
        });
        assert_eq!(logs.collect::<Vec<_>>(), LOGS);
    }
}

fn write_once(name: &str, saves: &[impl Serialize]) {
    let lines = saves.iter().map(|it| serde_json::to_string(it).unwrap());
    let json = format!("[\n{}\n]\n", lines.collect::<Vec<_>>().join(",\n"));
    let contents = [json.into_bytes(), Format::Postcard.save(&saves)];
    for (format, bytes) in Format::ALL.into_iter().zip(contents) {
        if !path(name, format).exists() {
            let mut file = File::create_new(path(name, format)).unwrap();
            file.write_all(&bytes).unwrap();
        }
    }
}

/// The steps of format 1 were chosen to have every term between them.
fn keep<T: Subject>(name: &str) {
    let steps = steps_of_format_1(name).unwrap_or_else(|| (1..40).map(|it| (it, it)).collect());
    let save = |(seed, step)| (seed, step, run_to::<T>(seed, step).0);
    write_once(name, &steps.into_iter().map(save).collect::<Vec<_>>());
}

#[test]
#[ignore = "writes files"]
fn keep_saves_of_each_new_tree() {
    for_each_tree!(keep);
    let after = |ticks| {
        let mut tree = Shipped::new(40);
        Game::after(ticks, &mut tree);
        tree
    };
    write_once("shipped", &(0..9).map(after).collect::<Vec<_>>());
}
