//! The character's world: a road of 32 cells, on which something happens every two seconds or so.

use std::time::Duration;

use bt_runtime::Clock;

use super::leaves::Activity;
use crate::Random;
use crate::crowd::World;

const ROAD: u8 = 32;
const HOME: u8 = 4;
const ORCHARD: u8 = 10;
const MARKET: u8 = 16;
const FOREST: u8 = 28;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(crate) struct Npc {
    frame: u64,
    pub(super) random: Random,
    frames_to_event: u8,
    raining: bool,
    noise: bool,
    pub(super) hungry: bool,
    pub(super) tired: bool,
    pub(super) health: u8,
    pub(super) at: u8,
    pub(super) goal: u8,
    pub(super) gaze: u8,
    pub(super) enemy_at: u8,
    /// Zero when there is no enemy.
    pub(super) enemy_health: u8,
    arrows: u8,
    pub(super) potions: u8,
    pub(super) food: u8,
    pub(super) wood: u8,
    shouts: u8,
    pub(crate) activity: Activity,
    pub(super) frames_left: u8,
    pub(super) last_halted: Activity,
    pub(crate) halts: u32,
}

impl World for Npc {
    fn seeded(seed: u32) -> Self {
        let mut random = Random::seeded(seed);
        Self {
            frame: 0,
            frames_to_event: 1 + random.below(32),
            raining: random.one_in(4),
            noise: false,
            hungry: random.one_in(8),
            tired: random.one_in(8),
            health: 40 + random.below(61),
            at: random.below(ROAD),
            goal: HOME,
            gaze: 0,
            enemy_at: 0,
            enemy_health: 0,
            arrows: random.below(3),
            potions: random.below(2),
            food: random.below(2),
            wood: random.below(6),
            shouts: 0,
            activity: Activity::Nothing,
            frames_left: 0,
            last_halted: Activity::Nothing,
            halts: 0,
            random,
        }
    }

    // The step is timed along with the tick, so it does next to nothing between events.
    #[inline]
    fn step(&mut self) {
        self.frame += 1;
        self.frames_to_event -= 1;
        if self.frames_to_event == 0 {
            self.meet_event();
        }
    }
}

impl Clock for Npc {
    #[inline]
    fn now(&self) -> Duration {
        Duration::from_millis(self.frame * 100)
    }
}

/// What the character drops everything for, from the most urgent down.
pub(crate) mod priority {
    pub(crate) const SURVIVE: u8 = 0;
    pub(crate) const FIGHT: u8 = 1;
    pub(crate) const INVESTIGATE: u8 = 2;
    pub(crate) const EAT: u8 = 3;
    pub(crate) const REST: u8 = 4;
    pub(crate) const WORK: u8 = 5;
}

impl Npc {
    #[cold]
    fn meet_event(&mut self) {
        self.frames_to_event = 5 + self.random.below(32);
        match self.random.below(16) {
            0..10 if self.sees_enemy() => {
                self.health = self.health.saturating_sub(20 + self.random.below(30));
            }
            10..14 if self.sees_enemy() => self.enemy_at = self.random.below(ROAD),
            _ if self.sees_enemy() => self.enemy_health = 0,
            0 | 1 => {
                self.enemy_at = self.random.below(ROAD);
                self.enemy_health = 3 + self.random.below(8);
            }
            2 | 3 => self.noise = true,
            4 | 5 => self.hungry = true,
            6 => self.tired = true,
            7..10 => self.raining = self.random.one_in(4),
            _ => {}
        }
    }

    /// Whether the tree's conditions would take the character away from a task of this priority.
    #[inline]
    pub(crate) fn must_leave<const PRIORITY: u8>(&self) -> bool {
        (PRIORITY > priority::SURVIVE && self.is_badly_hurt())
            || (PRIORITY == priority::FIGHT && !self.sees_enemy())
            || (PRIORITY > priority::FIGHT && self.sees_enemy())
            || (PRIORITY > priority::INVESTIGATE && self.heard_noise())
            || (PRIORITY > priority::EAT && self.is_hungry())
            || (PRIORITY > priority::REST && self.is_tired())
    }
}

/// The conditions.
impl Npc {
    #[inline]
    pub(crate) fn is_badly_hurt(&self) -> bool {
        self.health < 40
    }

    #[inline]
    pub(crate) fn sees_enemy(&self) -> bool {
        self.enemy_health > 0
    }

    #[inline]
    pub(crate) fn enemy_is_close(&self) -> bool {
        self.at.abs_diff(self.enemy_at) <= 1
    }

    #[inline]
    pub(crate) fn heard_noise(&self) -> bool {
        self.noise
    }

    #[inline]
    pub(crate) fn is_hungry(&self) -> bool {
        self.hungry
    }

    #[inline]
    pub(crate) fn is_tired(&self) -> bool {
        self.tired
    }

    #[inline]
    pub(crate) fn is_raining(&self) -> bool {
        self.raining
    }

    #[inline]
    pub(crate) fn is_loaded(&self) -> bool {
        self.wood >= 6
    }

    #[inline]
    pub(crate) fn has_potion(&self) -> bool {
        self.potions > 0
    }

    #[inline]
    pub(crate) fn has_arrows(&self) -> bool {
        self.arrows > 0
    }

    #[inline]
    pub(crate) fn has_food(&self) -> bool {
        self.food > 0
    }
}

/// The effects.
impl Npc {
    #[inline]
    pub(crate) fn head_home(&mut self) {
        self.goal = HOME;
    }

    #[inline]
    pub(crate) fn head_to_orchard(&mut self) {
        self.goal = ORCHARD;
    }

    #[inline]
    pub(crate) fn head_to_market(&mut self) {
        self.goal = MARKET;
    }

    #[inline]
    pub(crate) fn head_to_forest(&mut self) {
        self.goal = FOREST;
    }

    #[inline]
    pub(crate) fn head_anywhere(&mut self) {
        self.goal = self.random.below(ROAD);
    }

    #[inline]
    pub(crate) fn shoot(&mut self) {
        self.arrows -= 1;
        self.enemy_health = self.enemy_health.saturating_sub(2);
    }

    #[inline]
    pub(crate) fn shout(&mut self) {
        self.shouts = self.shouts.wrapping_add(1);
    }

    #[inline]
    pub(crate) fn forget_noise(&mut self) {
        self.noise = false;
    }

    #[inline]
    pub(crate) fn drop_wood(&mut self) {
        self.wood = 0;
    }

    #[inline]
    pub(crate) fn buy_arrows(&mut self) {
        self.arrows = 2;
    }

    /// Fails when the market has none.
    #[inline]
    pub(crate) fn buy_potion(&mut self) -> bool {
        self.potions = u8::from(self.random.one_in(4));
        self.has_potion()
    }
}
