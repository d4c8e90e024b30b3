//! Saves of format 1 that every release must open. They are never made again: if a test here fails,
//! the change has broken users' saves.
//!
//! `kept/<tree>.json` and `kept/<tree>.postcard` each hold a list of a seed, a step, and the tree as
//! it was saved after that step.

#[path = "../../../examples/firmware/src/bin/save/mission.rs"]
mod mission;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::trees::for_each_tree;
use crate::world::{Format, Subject, World};

const RESTART_EVERY: u32 = 7;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/saving/kept")
        .join(name)
}

fn path_for(tree: &str, format: Format) -> PathBuf {
    path(&format!("{tree}.{format:?}").to_lowercase())
}

/// Each as JSON.
pub(crate) fn saves_of_format_1(tree: &str) -> Vec<Vec<u8>> {
    let file = fs::read(path_for(tree, Format::Json)).unwrap();
    let saves: Vec<(u32, u32, Value)> = Format::Json.load(&file).unwrap();
    saves.iter().map(|it| Format::Json.save(&it.2)).collect()
}

/// The seed and the step of each save, if the tree is that old.
pub(crate) fn steps_of_format_1(tree: &str) -> Option<Vec<(u32, u32)>> {
    let file = fs::read(path_for(tree, Format::Json)).ok()?;
    let saves: Vec<(u32, u32, Value)> = Format::Json.load(&file).unwrap();
    Some(saves.iter().map(|it| (it.0, it.1)).collect())
}

pub(crate) fn run_to<T: Subject>(seed: u32, step: u32) -> (T, World) {
    let (mut tree, mut world) = (T::default(), World::new(seed, 0));
    for _ in 0..step {
        world.advance(&mut tree);
    }
    if step.is_multiple_of(RESTART_EVERY) {
        tree.after_restart(
            &mut world,
            std::time::Duration::ZERO,
            std::time::Duration::ZERO,
        );
    }
    (tree, world)
}

fn opens_and_runs_on<T: Subject>(name: &str) {
    for format in Format::ALL {
        let file = fs::read(path_for(name, format)).unwrap();
        let saves: Vec<(u32, u32, T)> = format.load(&file).unwrap();
        assert!(saves.len() > 5, "{name} has too few different saves");
        assert_each_runs_on(saves, &format!("{name} as {format:?}"));
    }
}

pub(crate) fn assert_each_runs_on<T: Subject>(saves: Vec<(u32, u32, T)>, what: &str) {
    for (seed, step, mut loaded) in saves {
        let (mut steady, mut world) = run_to::<T>(seed, step);
        let mut new_world = World::new(seed, step);
        for _ in 0..40 {
            assert_eq!(
                new_world.advance(&mut loaded),
                world.advance(&mut steady),
                "{what}, with seed {seed} from step {step}"
            );
        }
    }
}

/// They were made by a build for speed. `.ci/optimized` also opens them in one for size.
#[test]
fn each_opens_and_runs_on() {
    for_each_tree!(opens_and_runs_on);
}

/// It was made by `examples/firmware` under QEMU, built with `opt-level = "s"`.
#[test]
fn so_does_the_one_from_a_cortex_m() {
    let save = fs::read(path("cortex-m.postcard")).unwrap();
    mission::assert_goes_on(Format::Postcard.load(&save).unwrap());
}

/// The path to each name and each empty slot in a save, which tells its terms and their nodes apart.
fn features(value: &Value, path: &str, found: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) if path.ends_with("state") => {
            found.extend(items.iter().map(|pair| {
                let name = pair[1].as_object().and_then(|term| term.keys().next());
                format!(
                    "{path}/{} {}",
                    pair[0],
                    name.map_or(pair[1].as_str(), |it| Some(it)).unwrap()
                )
            }));
        }
        Value::Array(items) if items.is_empty() => drop(found.insert(path.to_owned())),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                features(item, &format!("{path}/{index}"), found);
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                features(field, &format!("{path}/{key}"), found);
            }
        }
        Value::Null => drop(found.insert(path.to_owned())),
        _ => {}
    }
}

#[test]
fn between_them_they_have_every_term_in_the_manual() {
    let mut found = BTreeSet::new();
    for file in fs::read_dir(path("")).unwrap() {
        if let Ok(saves) = Format::Json.load(&fs::read(file.unwrap().path()).unwrap()) {
            features(&saves, "", &mut found);
        }
    }
    let manual = include_str!("../../../bt-runtime/SAVE-FORMAT.md");
    let (_, manual) = manual.split_once("## Terms").unwrap();
    let rows = manual.lines().filter(|line| line.starts_with("| "));
    let rows = rows.filter(|line| line[2..].starts_with(|first: char| first.is_ascii_digit()));
    let names = rows.flat_map(|row| row.split('|').nth(2).unwrap().split(','));
    let terms: Vec<_> = names
        .map(|name| name.split(['`', '(']).nth(1).unwrap())
        .collect();
    assert_eq!(terms.len(), 33);
    let missing = terms
        .iter()
        .filter(|term| !found.iter().any(|it| it.ends_with(&format!(" {term}"))));
    assert_eq!(missing.collect::<Vec<_>>(), [] as [&&str; 0]);
}

#[test]
fn their_trees_have_every_kind() {
    fn strike_out<T: Subject>(_: &str, kinds: &mut BTreeSet<&str>) {
        T::default().walk(&mut |visit| {
            kinds.remove(visit.path.node().kind());
        });
    }
    let folder = fs::read_dir(path("../../../../bt-runtime/src/kinds")).unwrap();
    let pages: Vec<_> = folder
        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap())
        .collect();
    let lines = pages.iter().flat_map(|page| page.lines());
    let mut kinds: BTreeSet<_> = lines
        .filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(" {}"))
        .collect();
    assert!(kinds.len() > 50);
    for_each_tree!(strike_out, &mut kinds);
    assert!(kinds.is_empty(), "{kinds:?} need a tree, and saves of it");
}
