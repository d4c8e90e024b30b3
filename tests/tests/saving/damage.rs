//! A fuzzer for the loader: a damaged, cut, reordered or foreign save gives an error or a safe tree.
//!
//! It is seeded. `BT_HUNT=200 cargo test -p bt-tests --test saving -- --ignored damage` tries 200 times as many.

use std::collections::HashMap;

use bt_runtime::{OrFresh, Status};
use fastrand::Rng;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::kept::saves_of_format_1;
use crate::trees::{Composites, for_each_tree};
use crate::world::{Call, Format, Subject, World};

/// Each save of a run.
fn saves<T: Subject>(format: Format, seed: u32) -> Vec<Vec<u8>> {
    let (mut tree, mut world) = (T::default(), World::new(seed, 0));
    let save_next = |_| {
        world.advance(&mut tree);
        format.save(&tree)
    };
    (0..60).map(save_next).collect()
}

fn damage_bytes(save: &mut Vec<u8>, other: &[u8], rng: &mut Rng) {
    let (at, to) = (rng.usize(..save.len()), rng.usize(..save.len()));
    match rng.u8(..7) {
        0 => save[at] = rng.u8(..),
        1 => save[at] ^= 1 << rng.u8(..8),
        2 => save[at] = save[at].wrapping_add(1),
        3 => save.swap(at, to),
        4 => drop(save.remove(at)),
        5 => save.insert(at, save[to]),
        _ => drop(save.splice(at.., other.iter().copied().skip(at))),
    }
}

/// Changes a part of the document, often to the same part of another save.
fn damage_value(value: &mut Value, other: &Value, rng: &mut Rng) {
    match value {
        Value::Object(fields) if rng.u8(..20) > 0 => {
            let key = rng.choice(fields.keys().cloned().collect::<Vec<_>>());
            if let Some(key) = key {
                damage_value(&mut fields[&key], &other[&key], rng);
            }
        }
        Value::Array(items) if !items.is_empty() && rng.u8(..10) > 0 => {
            let (at, to) = (rng.usize(..items.len()), rng.usize(..items.len()));
            match rng.u8(..6) {
                0 => drop(items.remove(at)),
                1 => items.swap(at, to),
                2 => items.insert(at, other[at].clone()),
                _ => damage_value(&mut items[at], &other[at], rng),
            }
        }
        Value::String(digits) if digits.len() > 7 && rng.u8(..8) > 0 => {
            // With another fingerprint, the tree takes itself for patched and reads the outline.
            for at in [
                rng.usize(..digits.len()),
                rng.usize(..2) * rng.usize(..digits.len()),
            ] {
                digits.replace_range(at..=at, &rng.digit(16).to_string());
            }
        }
        Value::Number(_) => {
            *value = [json!(rng.u8(..50)), json!(u32::MAX), json!(-1)][rng.usize(..3)].clone();
        }
        _ => *value = other.clone(),
    }
}

/// Runs a tree and then halts it. Until its first call, an action may be in any state.
fn assert_safe(tree: &mut impl Subject, world: &mut World, what: &str) {
    #[derive(Clone, Copy, Debug, PartialEq)]
    enum Phase {
        Idle,
        Running,
        Stopping,
    }
    let mut calls: Vec<_> = (0..world.step % 6)
        .flat_map(|_| world.advance(tree).0)
        .collect();
    for _ in 0..200 {
        world.step += 1;
        tree.halt(world);
        calls.append(world.calls.get_mut());
        if !tree.is_running() {
            break;
        }
    }
    tree.walk(&mut |visit| assert!(!visit.running, "{:?} runs on after {what}", visit.path));

    let mut phases = HashMap::new();
    for (index, &(leaf, call)) in calls.iter().enumerate() {
        let is_asked = matches!(calls.get(index + 1), Some((_, Call::HasStopped(_))));
        let after = |status| {
            if status == Status::Running {
                Phase::Running
            } else {
                Phase::Idle
            }
        };
        let (from, to) = match call {
            Call::Start(status) => (Phase::Idle, after(status)),
            Call::Tick(status) => (Phase::Running, after(status)),
            Call::Halt if is_asked && calls[index + 1].0 == leaf => {
                (Phase::Running, Phase::Stopping)
            }
            Call::Halt => (Phase::Running, Phase::Idle),
            Call::HasStopped(false) => (Phase::Stopping, Phase::Stopping),
            Call::HasStopped(true) => (Phase::Stopping, Phase::Idle),
            Call::Other(_) => continue,
        };
        let was = phases.insert(leaf, to).unwrap_or(from);
        assert_eq!(was, from, "{call:?} of leaf {leaf} after {what}");
    }
    assert!(phases.values().all(|&phase| phase == Phase::Idle), "{what}");
}

fn survives_damage<T: Subject>(name: &str)
where
    OrFresh<T>: DeserializeOwned,
{
    let hunt = std::env::var("BT_HUNT").map_or(1, |factor| factor.parse().unwrap());
    let (mut refused, mut opened) = (0, 0);
    for (seed, format) in (0..4 * hunt).zip(Format::ALL.into_iter().cycle()) {
        let (mut saves, mut rng) = (saves::<T>(format, seed), Rng::with_seed(seed.into()));
        if matches!(format, Format::Json) {
            saves.extend(saves_of_format_1(name));
        }
        for round in 0..1000 {
            let [original, other] = [(); 2].map(|()| rng.choice(&saves).unwrap());
            let mut save = original.clone();
            if matches!(format, Format::Json) && rng.u8(..4) > 0 {
                let [mut value, other] = [original, other].map(|it| format.load(it).unwrap());
                damage_value(&mut value, &other, &mut rng);
                save = format.save(&value);
            } else {
                damage_bytes(&mut save, other, &mut rng);
            }
            let loaded = if round % 4 == 0 {
                format.load(&save).map(OrFresh::into_inner)
            } else {
                format.load::<T>(&save)
            };
            match loaded {
                Err(_) => refused += 1,
                Ok(_) if save == *original => {}
                Ok(mut tree) => {
                    opened += 1;
                    let what = format!("loading {name} from {}", save.escape_ascii());
                    assert_safe(&mut tree, &mut World::new(seed, round % 60), &what);
                }
            }
        }
    }
    assert!(
        refused > 1000 && opened > 100,
        "{name}: {refused} and {opened}"
    );
}

#[test]
#[ignore = "loads thousands of saves"]
fn a_damaged_save_is_refused_or_safe() {
    for_each_tree!(survives_damage);
}

fn refuses_a_cut<T: Subject>(name: &str) {
    for format in Format::ALL {
        for save in saves::<T>(format, 1).iter().step_by(6) {
            for length in 0..save.len() {
                assert!(
                    format.load::<T>(&save[..length]).is_err(),
                    "{name} at {length}"
                );
            }
        }
    }
}

#[test]
fn a_save_that_is_cut_anywhere_is_refused() {
    for_each_tree!(refuses_a_cut);
}

fn is_no_other_tree<T: Subject>(name: &str) {
    for format in Format::ALL {
        let (mut tree, mut world) = (T::default(), World::new(1, 0));
        while !tree.is_running() {
            world.advance(&mut tree);
        }
        let loaded = format.load::<Composites>(&format.save(&tree));
        assert_eq!(loaded.is_ok(), name == "composites");
    }
}

#[test]
fn the_save_of_another_running_tree_is_refused() {
    for_each_tree!(is_no_other_tree);
}
