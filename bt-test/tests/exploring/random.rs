//! Random trees, made at run time of small items that are subtrees of one another.

use std::time::Duration;

use bt_runtime::__private::Upkeep;
use bt_runtime::prelude::*;
use fastrand::Rng;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct World {
    pub(crate) flags: [bool; 2],
    pub(crate) drivers: u8,
    pub(crate) braking: u8,
    pub(crate) paid: u8,
    pub(crate) now: Duration,
}

impl Clock for World {
    fn now(&self) -> Duration {
        self.now
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Drive {
    ticks: u8,
    left: u8,
    leaks: bool,
}

impl Action<World> for Drive {
    fn start(&mut self, world: &mut World) -> Status {
        (self.left, world.drivers) = (self.ticks, 3.min(world.drivers + 1));
        Status::Running
    }

    fn tick(&mut self, world: &mut World) -> Status {
        self.left -= 1;
        if self.left > 0 {
            return Status::Running;
        }
        world.drivers = world.drivers.saturating_sub(1);
        Status::Success
    }

    fn halt(&mut self, world: &mut World) {
        world.drivers = world.drivers.saturating_sub((!self.leaks).into());
    }
}

macro_rules! kinds {
    ($($name:ident($($parameters:tt)*) $root:tt)*) => {
        bt! { $(#[derive(Clone, Debug, PartialEq, Eq, Hash)] tree $name($($parameters)*) for World $root)* }

        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        enum Kind { $($name($name),)* }

        impl Tree {
            fn get(&self) -> &dyn Behavior<World> {
                match &*self.0 { $(Kind::$name(tree) => tree,)* }
            }

            fn get_mut(&mut self) -> &mut dyn Behavior<World> {
                match &mut *self.0 { $(Kind::$name(tree) => tree,)* }
            }
        }

        $(impl From<$name> for Tree {
            fn from(tree: $name) -> Self {
                Self(Box::new(Kind::$name(tree)))
            }
        })*
    };
}

kinds! {
    Check(flag: usize) { cond(|w| w.flags[self.flag]) }
    Await(flag: usize) { wait_until(|w| w.flags[self.flag]) }
    Pay() { effect(|w| w.paid = 3.min(w.paid + 1)) }
    Work(drive: Drive) { action(drive) }
    Swing() { action(|_| Status::Running, halt = |w| w.braking = 2, stopped = |w| w.braking == 0 && !w.flags[1]) }
    Sequence(a: Tree, b: Tree) { sequence { subtree(a, slow_stop), subtree(b, slow_stop) } }
    Fallback(a: Tree, b: Tree) { fallback { subtree(a, slow_stop), subtree(b, slow_stop) } }
    Race(a: Tree, b: Tree) { race { subtree(a, slow_stop), subtree(b, slow_stop) } }
    Memory(a: Tree, b: Tree) { sequence_with_memory { subtree(a, slow_stop), subtree(b, slow_stop) } }
    Urgent(flag: usize, a: Tree, b: Tree) {
        reactive_fallback(halt_first) { guard(|w| w.flags[self.flag]) { subtree(a, slow_stop) }, subtree(b, slow_stop) }
    }
    Unless(flag: usize, a: Tree) { guard(|w| !w.flags[self.flag]) { subtree(a, slow_stop) } }
    Retry(a: Tree) { retry(2) { subtree(a, slow_stop) } }
    Nap(drive: Drive) { pause_while(|w| w.flags[0]) { parallel { sleep(2s), timeout(3s) { action(drive) } } } }
    Timeout(a: Tree) { timeout(3s) { subtree(a, slow_stop) } }
    Cooldown(a: Tree) { retry(3) { cooldown(2s) { inverter { subtree(a, slow_stop) } } } }
    Beat(a: Tree) { repeat(3, every = 2s) { subtree(a, slow_stop) } }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tree(Box<Kind>);

impl Behavior<World> for Tree {
    fn tick(&mut self, world: &mut World) -> Status {
        self.get_mut().tick(world)
    }

    fn halt(&mut self, world: &mut World) {
        self.get_mut().halt(world);
    }

    fn reset(&mut self, world: &mut World) {
        self.get_mut().reset(world);
    }

    fn is_running(&self) -> bool {
        self.get().is_running()
    }

    fn __upkeep(&mut self, world: Option<&mut World>, upkeep: Upkeep) {
        self.get_mut().__upkeep(world, upkeep);
    }
}

pub(crate) fn tree(rng: &mut Rng, depth: u32, is_timed: bool) -> Tree {
    let flag = rng.usize(..2);
    let drive = Drive {
        ticks: rng.u8(1..3),
        left: 0,
        leaks: rng.u8(..8) == 0,
    };
    if depth == 0 {
        return match rng.u8(..if is_timed { 9 } else { 7 }) {
            0 => Check::new(flag).into(),
            1 => Await::new(flag).into(),
            2 | 3 => Pay::new().into(),
            4 | 5 => Work::new(drive).into(),
            6 => Swing::new().into(),
            _ => Nap::new(drive).into(),
        };
    }
    let [a, b] = [depth - 1, rng.u32(..depth)].map(|depth| tree(rng, depth, is_timed));
    match rng.u8(..if is_timed { 14 } else { 8 }) {
        0 | 1 => Sequence::new(a, b).into(),
        2 => Fallback::new(a, b).into(),
        3 => Race::new(a, b).into(),
        4 => Memory::new(a, b).into(),
        5 => Urgent::new(flag, a, b).into(),
        6 => Unless::new(flag, a).into(),
        7 => Retry::new(a).into(),
        8 | 9 => Timeout::new(a).into(),
        10 | 11 => Cooldown::new(a).into(),
        _ => Beat::new(a).into(),
    }
}
