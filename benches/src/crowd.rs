//! The loops that every contender is measured in.

use std::fmt::Debug;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::hint::black_box;

use bt_runtime::Behavior;

/// The context of one agent. Every action leaves a mark on it, so equal worlds mean equal work.
pub(crate) trait World: Clone + Debug + Eq + Hash + 'static {
    fn seeded(seed: u32) -> Self;

    /// What happens between two ticks.
    #[inline]
    fn step(&mut self) {}
}

/// Agents of one contender, each with a tree and a world of its own.
pub trait Crowd {
    /// Steps and ticks every agent in turn, `frames` times.
    fn run(&mut self, frames: u64);

    /// [`run`](Self::run), with each tick inside [`COUNTED_FUNCTION`].
    fn run_counted(&mut self, frames: u64);

    /// A hash of all the worlds.
    fn digest(&self) -> u64;
}

/// Two columns, as an entity component system would keep them.
pub(crate) struct Agents<T, W> {
    trees: Vec<T>,
    worlds: Vec<W>,
}

impl<T: FnMut(&mut W) -> R, W: World, R> Agents<T, W> {
    pub(crate) fn new(agents: u32, age: u64, new_tree: impl Fn() -> T) -> Self {
        let mut trees: Vec<T> = (0..agents).map(|_| new_tree()).collect();
        let mut worlds: Vec<W> = (0..agents).map(W::seeded).collect();
        for (tree, world) in trees.iter_mut().zip(&mut worlds) {
            run_alone(tree, world, age);
        }
        Self { trees, worlds }
    }
}

impl<T: FnMut(&mut W) -> R, W: World, R> Crowd for Agents<T, W> {
    fn run(&mut self, frames: u64) {
        // A tick can be cheaper than setting up a loop over one agent.
        if let ([tree], [world]) = (&mut self.trees[..], &mut self.worlds[..]) {
            return run_alone(tree, world, frames);
        }
        for _ in 0..frames {
            for (tree, world) in self.trees.iter_mut().zip(&mut self.worlds) {
                world.step();
                black_box(tree(world));
            }
        }
    }

    fn run_counted(&mut self, frames: u64) {
        for _ in 0..frames {
            for (tree, world) in self.trees.iter_mut().zip(&mut self.worlds) {
                world.step();
                black_box(counted(tree, world, |tree, world| tree(world)));
            }
        }
    }

    fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.worlds.hash(&mut hasher);
        hasher.finish()
    }
}

fn run_alone<W: World, R>(tree: &mut impl FnMut(&mut W) -> R, world: &mut W, frames: u64) {
    // Once these have escaped, each `black_box` below may have changed them, so the optimiser can
    // neither merge ticks nor keep the state in registers between them.
    let (tree, world) = black_box((tree, world));
    for _ in 0..frames {
        world.step();
        black_box(tree(world));
    }
}

/// Halts a copy of each agent after each of its ticks, inside [`COUNTED_FUNCTION`].
pub(crate) fn halt_counted<B, W>(agents: u32, frames: u64)
where
    B: Behavior<W> + Clone + Default,
    W: World,
{
    for seed in 0..agents {
        let (mut tree, mut world) = (B::default(), W::seeded(seed));
        for _ in 0..frames {
            world.step();
            tree.tick(&mut world);
            let mut copy = (tree.clone(), world.clone());
            let (tree, world) = black_box(&mut copy);
            counted(tree, world, B::halt);
            black_box(&copy);
        }
    }
}

/// The function that callgrind is told to count, leaving out the loop and the world's step.
pub const COUNTED_FUNCTION: &str = "bt_benches::crowd::counted";

#[inline(never)]
fn counted<T, W, R>(tree: &mut T, world: &mut W, call: impl Fn(&mut T, &mut W) -> R) -> R {
    call(tree, world)
}
