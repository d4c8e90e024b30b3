//! Resuming an action under 4, 16 and 64 composites.
//!
//! Every composite has a finished condition before the running child and an idle action after it,
//! so a deeper tree also has more idle parts for `halt` to pass over.

use bt_runtime::prelude::*;

use crate::Contender;
use crate::crowd::World;
use crate::peers::portable;

/// Wraps `action(Dig)` in two composites for each floor, from the innermost outwards.
macro_rules! mine {
    ($name:ident, [$($floor:tt)*]) => {
        mine!($name, [$($floor)*], action(Dig));
    };
    ($name:ident, [$floor:tt $($above:tt)*], $kind:ident $body:tt) => {
        mine!($name, [$($above)*], sequence {
            cond(is_open::<$floor>),
            fallback { cond(is_dug::<$floor>), $kind $body, action(Blast::<$floor>) },
            action(Prop::<$floor>),
        });
    };
    ($name:ident, [], $kind:ident $body:tt) => {
        portable! { tree $name for Mine { $kind $body } }
    };
}

mine!(Depth4, [1 0]);
mine!(Depth16, [7 6 5 4 3 2 1 0]);
mine!(Depth64, [
    31 30 29 28 27 26 25 24 23 22 21 20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0
]);

pub(super) fn contenders() -> [Vec<Contender>; 3] {
    [
        (Contender::twins::<Depth4, ByHand<2>, _>(), Depth4::peers()),
        (
            Contender::twins::<Depth16, ByHand<8>, _>(),
            Depth16::peers(),
        ),
        (
            Contender::twins::<Depth64, ByHand<32>, _>(),
            Depth64::peers(),
        ),
    ]
    .map(|(twins, peers)| twins.into_iter().chain(peers).collect())
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Mine {
    /// One bit for each floor.
    open: u32,
    /// One bit for each floor.
    dug: u32,
    rock_left: u64,
    /// What `Blast` and `Prop` return, in turn.
    answers: [Status; 3],
    /// A hash of the calls other than `Dig`'s ticks.
    trail: u32,
}

impl World for Mine {
    fn seeded(seed: u32) -> Self {
        Self {
            open: u32::MAX,
            dug: 0,
            rock_left: u64::MAX - u64::from(seed),
            answers: [Status::Running; 3],
            trail: 0,
        }
    }
}

#[derive(Clone, Copy)]
enum Call {
    Blast,
    Prop,
    HaltDig,
    HaltBlast,
    HaltProp,
}

impl Mine {
    #[inline]
    fn is_open(&self, floor: u8) -> bool {
        self.open >> floor & 1 == 1
    }

    #[inline]
    fn is_dug(&self, floor: u8) -> bool {
        self.dug >> floor & 1 == 1
    }

    #[inline]
    fn note(&mut self, call: Call, floor: u8) {
        self.trail = self.trail.rotate_left(7) ^ ((call as u32) << 8 | u32::from(floor));
    }

    #[inline]
    fn answer(&mut self, call: Call, floor: u8) -> Status {
        self.note(call, floor);
        let [first, second, third] = self.answers;
        self.answers = [second, third, first];
        first
    }
}

#[inline]
fn is_open<const FLOOR: u8>(mine: &Mine) -> bool {
    mine.is_open(FLOOR)
}

#[inline]
fn is_dug<const FLOOR: u8>(mine: &Mine) -> bool {
    mine.is_dug(FLOOR)
}

/// Fails when only bedrock is left.
#[derive(Clone)]
struct Dig;

impl Action<Mine> for Dig {
    #[inline]
    fn tick(&mut self, mine: &mut Mine) -> Status {
        mine.rock_left -= 1;
        if mine.rock_left == 0 {
            Status::Failure
        } else {
            Status::Running
        }
    }

    #[inline]
    fn halt(&mut self, mine: &mut Mine) {
        mine.note(Call::HaltDig, 0);
    }
}

#[derive(Clone)]
struct Blast<const FLOOR: u8>;

impl<const FLOOR: u8> Action<Mine> for Blast<FLOOR> {
    #[inline]
    fn tick(&mut self, mine: &mut Mine) -> Status {
        mine.answer(Call::Blast, FLOOR)
    }

    #[inline]
    fn halt(&mut self, mine: &mut Mine) {
        mine.note(Call::HaltBlast, FLOOR);
    }
}

#[derive(Clone)]
struct Prop<const FLOOR: u8>;

impl<const FLOOR: u8> Action<Mine> for Prop<FLOOR> {
    #[inline]
    fn tick(&mut self, mine: &mut Mine) -> Status {
        mine.answer(Call::Prop, FLOOR)
    }

    #[inline]
    fn halt(&mut self, mine: &mut Mine) {
        mine.note(Call::HaltProp, FLOOR);
    }
}

/// The floors are alike, so by hand the floor is a number and there are only four states.
#[derive(Clone, Copy, Default)]
enum ByHand<const FLOORS: u8> {
    #[default]
    Idle,
    Digging,
    Blasting(u8),
    Propping(u8),
}

impl<const FLOORS: u8> ByHand<FLOORS> {
    #[inline(never)]
    fn change_floor(&mut self, mine: &mut Mine) -> Status {
        match *self {
            Self::Blasting(floor) => self.climb(floor + 1, Status::Failure, mine),
            Self::Propping(floor) => self.climb(floor + 1, Status::Success, mine),
            Self::Idle | Self::Digging => self.descend(mine),
        }
    }

    fn descend(&mut self, mine: &mut Mine) -> Status {
        for floor in 0..FLOORS {
            if !mine.is_open(floor) {
                return self.climb(floor, Status::Failure, mine);
            }
            if mine.is_dug(floor) {
                return self.climb(floor + 1, Status::Success, mine);
            }
        }
        *self = Self::Digging;
        self.tick(mine)
    }

    /// Takes the result of what lies below the top `floors` floors up through them.
    #[inline(never)]
    fn climb(&mut self, floors: u8, mut status: Status, mine: &mut Mine) -> Status {
        for floor in (0..floors).rev() {
            if status == Status::Failure {
                *self = Self::Blasting(floor);
                status = mine.answer(Call::Blast, floor);
            }
            if status == Status::Success {
                *self = Self::Propping(floor);
                status = mine.answer(Call::Prop, floor);
            }
            if status == Status::Running {
                return status;
            }
        }
        *self = Self::Idle;
        status
    }
}

impl<const FLOORS: u8> Behavior<Mine> for ByHand<FLOORS> {
    #[inline]
    fn tick(&mut self, mine: &mut Mine) -> Status {
        match self {
            Self::Digging => match Dig.tick(mine) {
                Status::Running => Status::Running,
                status => self.climb(FLOORS, status, mine),
            },
            _ => self.change_floor(mine),
        }
    }

    #[inline]
    fn halt(&mut self, mine: &mut Mine) {
        match std::mem::take(self) {
            Self::Idle => {}
            Self::Digging => Dig.halt(mine),
            Self::Blasting(floor) => mine.note(Call::HaltBlast, floor),
            Self::Propping(floor) => mine.note(Call::HaltProp, floor),
        }
    }

    fn reset(&mut self, mine: &mut Mine) {
        self.halt(mine);
    }

    fn is_running(&self) -> bool {
        !matches!(self, Self::Idle)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;
    use crate::twins::assert_twins;

    fn disturb(mine: &mut Mine, random: &mut Random) {
        let mut floor_or_none = || 1_u32.checked_shl(random.below(64).into()).unwrap_or(0);
        mine.open = !floor_or_none();
        mine.dug = floor_or_none();
        mine.rock_left = u64::from(random.below(3)) + 1;
        let statuses = [Status::Success, Status::Failure, Status::Running];
        mine.answers = [(); 3].map(|()| statuses[usize::from(random.below(3))]);
    }

    #[test]
    fn the_machines_are_twins_and_nothing_allocates() {
        assert_twins::<Depth4, ByHand<2>, _>(disturb);
        assert_twins::<Depth16, ByHand<8>, _>(disturb);
        assert_twins::<Depth64, ByHand<32>, _>(disturb);
    }

    #[test]
    fn the_state_is_one_byte_at_any_depth() {
        assert_eq!(size_of::<Depth4>(), 1);
        assert_eq!(size_of::<Depth16>(), 1);
        assert_eq!(size_of::<Depth64>(), 1);
    }

    /// Each `*` doubles the tree and adds an action, so seven make 255 actions.
    macro_rules! doubled {
        ([* $($more:tt)*] $($tree:tt)*) => {
            doubled!([$($more)*] sequence { $($tree)*, fallback { action(Blast::<0>), $($tree)* } })
        };
        ([] $($tree:tt)*) => {
            bt! { for Mine { $($tree)* } }
        };
    }

    #[test]
    fn the_state_is_one_byte_for_255_actions() {
        let tree = doubled!([* * * * * * *] action(Blast::<0>));
        // Each of the 127 doublings also added two composites.
        assert_eq!(tree.nodes().len(), 255 + 2 * 127);
        assert_eq!(size_of_val(&tree), 1);
    }
}
