//! Compiled random trees that mix every feature. Much of that is in `emit`, which the interpreters
//! of `bt-compiler` never reach. For a longer hunt:
//!
//! ```sh
//! BT_SEED=7 BT_TREES=400 cargo test -p bt-tests --test mixed
//! ```

mod world;

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bt_runtime::prelude::*;
use fastrand::Rng;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::world::World;

#[allow(unused_imports, reason = "a small sample may leave out a leaf")]
mod trees {
    use bt_runtime::bt;

    use crate::check;
    use crate::world::{Fickle, Job, Token, World};

    include!(concat!(env!("OUT_DIR"), "/mixed.rs"));
}

#[test]
fn mixed_trees_keep_every_promise() {
    for case in trees::CASES {
        (0..24).for_each(case);
    }
}

fn check<P, M>(source: &str, seed: u64)
where
    P: Behavior<World> + Default,
    M: Behavior<World> + Default + Debug + PartialEq + Serialize + DeserializeOwned,
{
    let (mut plain, mut mixed) = (P::default(), M::default());
    let (mut plain_world, mut world) = (World::new(seed), World::new(seed));
    for (index, step) in steps(seed).enumerate() {
        let results = [
            step.take(&mut plain, &mut plain_world),
            step.take(&mut mixed, &mut world),
        ];
        let calls =
            [&mut plain_world, &mut world].map(|it| std::mem::take(&mut it.ledger.get_mut().calls));
        let place = || format!("at step {index} for seed {seed} of\n{source}");
        assert_eq!(
            (results[0], &calls[0]),
            (results[1], &calls[1]),
            "the mixed tree (right) departs {}",
            place()
        );
        assert_eq!(breach(&mixed, &mut world), None, "{}", place());

        let save =
            serde_json::to_string(&mixed).unwrap_or_else(|error| panic!("{error} {}", place()));
        let loaded =
            serde_json::from_str(&save).unwrap_or_else(|error| panic!("{error} {}", place()));
        assert_eq!(mixed, loaded, "{save} loads otherwise {}", place());
        if index.is_multiple_of(3) {
            mixed = loaded;
        }
    }
    for (fuse, tree) in (0..30).flat_map(|fuse| [(fuse, "plain"), (fuse, "mixed")]) {
        let breach = match tree {
            "plain" => breach_after_panics(&mut P::default(), seed, fuse),
            _ => breach_after_panics(&mut M::default(), seed, fuse),
        };
        assert_eq!(
            breach, None,
            "in the {tree} tree, with fuse {fuse} for seed {seed} of\n{source}"
        );
    }
}

/// Has one call panic, and another soon after it, which is often in the `halt` that follows.
fn breach_after_panics(tree: &mut dyn Behavior<World>, seed: u64, fuse: u32) -> Option<String> {
    let mut world = World::new(seed);
    world.ledger.get_mut().fuses = vec![fuse % 4, fuse];
    steps(seed).take(16).find_map(|step| {
        if catch_unwind(AssertUnwindSafe(|| step.take(tree, &mut world))).is_err() {
            let mut has_stopped = || {
                catch_unwind(AssertUnwindSafe(|| {
                    tree.halt(&mut world);
                    !tree.is_running()
                }))
            };
            if !(0..100).any(|_| has_stopped().unwrap_or(false)) {
                return Some("the tree never stops".into());
            }
        }
        breach(tree, &mut world)
    })
}

fn breach(tree: &dyn Behavior<World>, world: &mut World) -> Option<String> {
    let ledger = world.ledger.get_mut();
    (ledger.breaches.pop()).or_else(|| ledger.leftovers().filter(|_| !tree.is_running()))
}

#[derive(Clone, Copy)]
enum Step {
    Tick { after: Duration, mood: u64 },
    Halt,
    Reset,
}

impl Step {
    fn take(self, tree: &mut dyn Behavior<World>, world: &mut World) -> (Option<Status>, bool) {
        let mut status = None;
        match self {
            Self::Tick { after, mood } => {
                (world.now, world.mood) = (world.now + after, mood);
                status = Some(tree.tick(world));
            }
            Self::Halt => tree.halt(world),
            Self::Reset => tree.reset(world),
        }
        (status, tree.is_running())
    }
}

/// Two ticks are never more than the half range of the wrapping clock apart.
fn steps(seed: u64) -> impl Iterator<Item = Step> {
    let mut rng = Rng::with_seed(!seed);
    (0..60).map(move |index| {
        let after = match rng.u8(..24) {
            0 => return Step::Halt,
            1 if index % 2 == 0 => return Step::Reset,
            2..6 => Duration::from_secs(rng.u64(1000..2147)),
            _ => Duration::from_millis(rng.u64(..20)),
        };
        Step::Tick {
            after,
            mood: index / 4 + seed,
        }
    })
}
