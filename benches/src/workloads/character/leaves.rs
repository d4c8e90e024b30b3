//! The character's actions. They keep their progress in the world, and store nothing themselves.

use bt_runtime::prelude::*;

use super::npc::Npc;
use crate::peers::success_if;

/// The animation that is playing. Every action but `Scan` has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Activity {
    Nothing,
    Walk,
    Run,
    Chase,
    Drink,
    Hide,
    Bandage,
    Bash,
    Slash,
    Aim,
    LookAround,
    Forage,
    Eat,
    Sleep,
    Chop,
    Loiter,
}

impl Npc {
    #[inline]
    fn interrupt(&mut self, activity: Activity) {
        self.activity = Activity::Nothing;
        self.last_halted = activity;
        self.halts = self.halts.wrapping_add(1);
    }

    #[inline]
    fn approach(&mut self, place: u8, speed: u8, reach: u8) -> Status {
        if self.at.abs_diff(place) <= reach {
            self.activity = Activity::Nothing;
            return Status::Success;
        }
        if self.at < place {
            self.at += speed;
        } else {
            self.at -= speed;
        }
        Status::Running
    }

    #[inline]
    fn strike(&mut self, damage: u8) -> bool {
        let hit = self.enemy_is_close();
        if hit {
            self.enemy_health = self.enemy_health.saturating_sub(damage);
        }
        hit
    }
}

/// Actions that move until they arrive, which may be at once. They never fail.
macro_rules! movements {
    ($($name:ident to $place:ident, speed $speed:literal, reach $reach:literal;)*) => {$(
        #[derive(Clone, Default)]
        pub(crate) struct $name;

        impl Action<Npc> for $name {
            #[inline]
            fn start(&mut self, npc: &mut Npc) -> Status {
                npc.activity = Activity::$name;
                self.tick(npc)
            }

            #[inline]
            fn tick(&mut self, npc: &mut Npc) -> Status {
                npc.approach(npc.$place, $speed, $reach)
            }

            #[inline]
            fn halt(&mut self, npc: &mut Npc) {
                npc.interrupt(Activity::$name);
            }
        }
    )*};
}

movements! {
    Walk to goal, speed 1, reach 0;
    Run to goal, speed 2, reach 1;
    Chase to enemy_at, speed 1, reach 1;
}

/// Actions that play for some frames after their first, and then have an effect, which may fail.
macro_rules! animations {
    ($($name:ident for $frames:literal, $effect:expr;)*) => {$(
        #[derive(Clone, Default)]
        pub(crate) struct $name;

        impl Action<Npc> for $name {
            #[inline]
            fn start(&mut self, npc: &mut Npc) -> Status {
                npc.activity = Activity::$name;
                npc.frames_left = $frames;
                Status::Running
            }

            #[inline]
            fn tick(&mut self, npc: &mut Npc) -> Status {
                npc.frames_left -= 1;
                if npc.frames_left > 0 {
                    return Status::Running;
                }
                npc.activity = Activity::Nothing;
                success_if(Effect::run(&mut $effect, npc))
            }

            #[inline]
            fn halt(&mut self, npc: &mut Npc) {
                npc.interrupt(Activity::$name);
            }
        }
    )*};
}

animations! {
    Drink for 6, |npc: &mut Npc| (npc.potions, npc.health) = (0, 100);
    Hide for 15, |npc: &mut Npc| npc.enemy_health = 0;
    Bandage for 20, |npc: &mut Npc| npc.health = 80;
    Bash for 6, |npc: &mut Npc| !npc.random.one_in(3) && npc.strike(3);
    Slash for 4, |npc: &mut Npc| npc.strike(1);
    Aim for 8, |npc: &mut Npc| npc.gaze = npc.enemy_at;
    LookAround for 5, |npc: &mut Npc| npc.gaze ^= 16;
    Forage for 6, |npc: &mut Npc| {
        npc.food = npc.random.below(2) * 2;
        npc.has_food()
    };
    Eat for 10, |npc: &mut Npc| (npc.food, npc.hungry) = (npc.food - 1, false);
    Sleep for 30, |npc: &mut Npc| npc.tired = false;
    Chop for 8, |npc: &mut Npc| npc.wood += 1;
    Loiter for 10, |npc: &mut Npc| npc.gaze = 0;
}

/// Sweeps the gaze along the road until it meets the goal. It runs beside `Walk`.
#[derive(Clone)]
pub(crate) struct Scan;

impl Action<Npc> for Scan {
    #[inline]
    fn tick(&mut self, npc: &mut Npc) -> Status {
        npc.gaze = (npc.gaze + 1) % 32;
        if npc.gaze == npc.goal {
            Status::Success
        } else {
            Status::Running
        }
    }

    #[inline]
    fn halt(&mut self, npc: &mut Npc) {
        npc.gaze = npc.at;
    }
}
