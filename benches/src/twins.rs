//! The test that a hand-written machine is a true twin of its tree.

use std::collections::HashSet;

use bt_runtime::{Behavior, Change, Event, Observer};

use crate::Random;
use crate::crowd::World;

/// Runs the tree `B` and the machine `M` side by side, through ticks, halts and resets, and
/// compares them after each. `disturb` takes a steady world down the paths that it never takes.
///
/// It also fails if `B` allocates, or if one of its nodes never runs.
pub(crate) fn assert_twins<B, M, W>(disturb: impl Fn(&mut W, &mut Random))
where
    B: Behavior<W> + Clone + Default,
    M: Behavior<W> + Default,
    W: World,
{
    let heap = allocation_counter::measure(|| {
        for seed in 0..32 {
            run_side_by_side(B::default(), M::default(), seed, &disturb);
        }
    });
    assert_eq!(heap.count_total, 0, "a tree or its twin allocated");

    let mut started = Started::default();
    for seed in 0..32 {
        let (mut tree, mut world) = (B::default(), W::seeded(seed));
        let mut random = Random::seeded(!seed);
        for _ in 0..FRAMES {
            world.step();
            disturb(&mut world, &mut random);
            tree.tick_with(&mut world, &mut started);
        }
    }
    let mut nodes = 0;
    B::default().walk(&mut |_| nodes += 1);
    assert_eq!(started.0.len(), nodes, "some nodes never ran");
}

const FRAMES: u32 = 5_000;

fn run_side_by_side<W: World>(
    mut tree: impl Behavior<W>,
    mut machine: impl Behavior<W>,
    seed: u32,
    disturb: impl Fn(&mut W, &mut Random),
) {
    let (mut world, mut random) = (W::seeded(seed), Random::seeded(!seed));
    for frame in 0..FRAMES {
        world.step();
        disturb(&mut world, &mut random);
        let mut twin = world.clone();
        // Half of the seeds are never interrupted, so that long runs reach their ends.
        let interrupt = seed % 2 == 1 && random.one_in(50);
        let (of_tree, of_machine) = if !interrupt {
            (Some(tree.tick(&mut world)), Some(machine.tick(&mut twin)))
        } else if random.one_in(4) {
            tree.reset(&mut world);
            machine.reset(&mut twin);
            (None, None)
        } else {
            tree.halt(&mut world);
            machine.halt(&mut twin);
            (None, None)
        };
        assert_eq!(
            (of_tree, tree.is_running(), &world),
            (of_machine, machine.is_running(), &twin),
            "seed {seed}, frame {frame}"
        );
    }
}

/// The addresses of the nodes that have started.
#[derive(Default)]
struct Started(HashSet<*const bt_runtime::Node>);

impl Observer for Started {
    fn observe(&mut self, event: Event<'_>) {
        if event.change == Change::Started {
            self.0.insert(event.node());
        }
    }
}
