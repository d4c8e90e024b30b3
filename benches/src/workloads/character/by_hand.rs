//! The character as one would write it without a tree: one jump to the running action, and the
//! rarer transitions in functions of their own.
//!
//! It uses what its author knows of the leaves: which ones cannot fail, that an animation never
//! ends in its first tick, and that a condition can be asked twice.

use std::time::Duration;

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::prelude::*;

use super::leaves::{
    Aim, Bandage, Bash, Chase, Chop, Drink, Eat, Forage, Hide, LookAround, Run, Scan, Slash, Sleep,
    Walk,
};
use super::npc::Npc;
use super::npc::priority::{EAT, FIGHT, INVESTIGATE, REST, WORK};
use crate::deadline::Deadline;

#[derive(Clone, Default)]
pub(super) struct ByHand {
    at: At,
    rounds_left: u8,
    deadline: Deadline,
    bash_ready: Deadline,
    shout_ready: Deadline,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum At {
    #[default]
    Idle,
    Drink,
    Run,
    Hide,
    ToBandage,
    Bandage,
    Bash,
    Slash,
    Aim,
    Chase,
    Search,
    LookAround,
    ToOrchard,
    Forage,
    Eat,
    ToBed,
    Sleep,
    ToMarket,
    ToForest,
    Chop,
    Stroll,
    Pause,
}

impl Behavior<Npc> for ByHand {
    #[inline(always)]
    fn tick(&mut self, npc: &mut Npc) -> Status {
        match self.at {
            At::Idle => self.choose(npc),

            At::Drink => self.resume(Drink, npc, Self::succeed),
            At::Run if self.deadline.has_passed(npc) => {
                Run.halt(npc);
                self.go_to_bandage(npc)
            }
            At::Run => self.resume(Run, npc, Self::hide),
            At::Hide => self.resume(Hide, npc, Self::succeed),
            At::ToBandage => self.resume(Walk, npc, Self::bandage),
            At::Bandage => self.resume(Bandage, npc, Self::succeed),

            At::Bash | At::Slash | At::Aim | At::Chase if npc.must_leave::<FIGHT>() => {
                self.pre_empt(npc)
            }
            At::Bash => self.resume_bash(npc),
            At::Slash => match Slash.tick(npc) {
                Running => Running,
                Success => self.next_round(Slash, npc, Self::succeed),
                Failure => self.fight_from_afar(npc),
            },
            At::Aim => self.resume(Aim, npc, |this, npc| {
                npc.shoot();
                this.succeed(npc)
            }),
            At::Chase if self.deadline.has_passed(npc) => {
                Chase.halt(npc);
                self.choose_in_peace(npc)
            }
            At::Chase => self.resume(Chase, npc, Self::succeed),

            At::Search | At::LookAround if npc.must_leave::<INVESTIGATE>() => self.pre_empt(npc),
            At::Search if Walk.tick(npc) == Running => self.scan(npc),
            At::Search => {
                Scan.halt(npc);
                self.look_around(npc)
            }
            At::LookAround => self.resume(LookAround, npc, |this, npc| {
                this.next_round(LookAround, npc, |this, npc| {
                    npc.forget_noise();
                    this.succeed(npc)
                })
            }),

            At::ToOrchard | At::Forage | At::Eat if npc.must_leave::<EAT>() => self.pre_empt(npc),
            At::ToOrchard => self.resume(Walk, npc, Self::forage),
            At::Forage => match Forage.tick(npc) {
                Running => Running,
                Success => self.eat(npc),
                Failure => self.next_round(Forage, npc, Self::rest_or_work),
            },
            At::Eat => self.resume(Eat, npc, Self::succeed),

            At::ToBed | At::Sleep if npc.must_leave::<REST>() => self.pre_empt(npc),
            At::ToBed => self.resume(Walk, npc, Self::sleep),
            At::Sleep => self.resume(Sleep, npc, Self::succeed),

            At::ToMarket | At::ToForest | At::Chop | At::Stroll | At::Pause
                if npc.must_leave::<WORK>() =>
            {
                self.pre_empt(npc)
            }
            At::ToMarket => self.resume(Walk, npc, Self::trade),
            At::ToForest => self.resume(Walk, npc, Self::chop),
            At::Chop => self.resume(Chop, npc, |this, npc| {
                this.next_round(Chop, npc, Self::succeed)
            }),
            At::Stroll => self.resume(Walk, npc, Self::pause),
            At::Pause if self.deadline.has_passed(npc) => self.succeed(npc),
            At::Pause => Running,
        }
    }

    #[inline]
    fn halt(&mut self, npc: &mut Npc) {
        match std::mem::take(&mut self.at) {
            At::Idle | At::Pause => {}
            At::Drink => Drink.halt(npc),
            At::Run => Run.halt(npc),
            At::Hide => Hide.halt(npc),
            At::Bandage => Bandage.halt(npc),
            At::Bash => Bash.halt(npc),
            At::Slash => Slash.halt(npc),
            At::Aim => Aim.halt(npc),
            At::Chase => Chase.halt(npc),
            At::LookAround => LookAround.halt(npc),
            At::Forage => Forage.halt(npc),
            At::Eat => Eat.halt(npc),
            At::Sleep => Sleep.halt(npc),
            At::Chop => Chop.halt(npc),
            At::Search => {
                Walk.halt(npc);
                Scan.halt(npc);
            }
            At::ToBandage
            | At::ToOrchard
            | At::ToBed
            | At::ToMarket
            | At::ToForest
            | At::Stroll => Walk.halt(npc),
        }
    }

    fn reset(&mut self, npc: &mut Npc) {
        self.halt(npc);
        *self = Self::default();
    }

    fn is_running(&self) -> bool {
        self.at != At::Idle
    }
}

/// What to do once an action has ended.
trait Next: FnOnce(&mut ByHand, &mut Npc) -> Status {}

impl<F: FnOnce(&mut ByHand, &mut Npc) -> Status> Next for F {}

impl ByHand {
    #[inline]
    fn start(
        &mut self,
        at: At,
        mut action: impl Action<Npc>,
        npc: &mut Npc,
        next: impl Next,
    ) -> Status {
        if action.start(npc) != Running {
            return next(self, npc);
        }
        self.at = at;
        Running
    }

    #[inline]
    fn animate(&mut self, at: At, mut animation: impl Action<Npc>, npc: &mut Npc) -> Status {
        self.at = at;
        animation.start(npc)
    }

    #[inline]
    fn resume(&mut self, mut action: impl Action<Npc>, npc: &mut Npc, next: impl Next) -> Status {
        if action.tick(npc) == Running {
            Running
        } else {
            next(self, npc)
        }
    }

    #[inline]
    fn next_round(
        &mut self,
        mut animation: impl Action<Npc>,
        npc: &mut Npc,
        after_last: impl Next,
    ) -> Status {
        self.rounds_left -= 1;
        if self.rounds_left == 0 {
            after_last(self, npc)
        } else {
            animation.start(npc)
        }
    }

    #[inline]
    fn succeed(&mut self, _: &mut Npc) -> Status {
        self.at = At::Idle;
        Success
    }

    #[inline(never)]
    fn pre_empt(&mut self, npc: &mut Npc) -> Status {
        self.halt(npc);
        self.choose(npc)
    }

    #[inline(never)]
    fn choose(&mut self, npc: &mut Npc) -> Status {
        if npc.is_badly_hurt() {
            self.survive(npc)
        } else if !npc.sees_enemy() {
            self.choose_in_peace(npc)
        } else if !npc.enemy_is_close() {
            self.fight_from_afar(npc)
        } else if self.bash_ready.has_passed(npc) {
            self.animate(At::Bash, Bash, npc)
        } else {
            self.slash(npc)
        }
    }

    fn survive(&mut self, npc: &mut Npc) -> Status {
        if npc.has_potion() {
            return self.animate(At::Drink, Drink, npc);
        }
        if !npc.sees_enemy() {
            return self.go_to_bandage(npc);
        }
        npc.drop_wood();
        npc.head_anywhere();
        self.deadline = Deadline::after(Duration::from_millis(700), npc);
        self.start(At::Run, Run, npc, Self::hide)
    }

    fn hide(&mut self, npc: &mut Npc) -> Status {
        self.animate(At::Hide, Hide, npc)
    }

    fn go_to_bandage(&mut self, npc: &mut Npc) -> Status {
        npc.head_home();
        self.start(At::ToBandage, Walk, npc, Self::bandage)
    }

    fn bandage(&mut self, npc: &mut Npc) -> Status {
        self.animate(At::Bandage, Bandage, npc)
    }

    #[inline(never)]
    fn resume_bash(&mut self, npc: &mut Npc) -> Status {
        let status = Bash.tick(npc);
        if status == Running {
            return Running;
        }
        self.bash_ready = Deadline::after(Duration::from_secs(4), npc);
        if status == Success {
            self.succeed(npc)
        } else {
            self.slash(npc)
        }
    }

    fn slash(&mut self, npc: &mut Npc) -> Status {
        self.rounds_left = 3;
        self.animate(At::Slash, Slash, npc)
    }

    #[inline(never)]
    fn fight_from_afar(&mut self, npc: &mut Npc) -> Status {
        if npc.has_arrows() {
            return self.animate(At::Aim, Aim, npc);
        }
        if self.shout_ready.has_passed(npc) {
            npc.shout();
            self.shout_ready = Deadline::after(Duration::from_secs(10), npc);
        }
        self.deadline = Deadline::after(Duration::from_secs(1), npc);
        self.start(At::Chase, Chase, npc, Self::succeed)
    }

    #[inline(never)]
    fn choose_in_peace(&mut self, npc: &mut Npc) -> Status {
        if npc.heard_noise() {
            npc.head_anywhere();
            if Walk.start(npc) != Running {
                return self.look_around(npc);
            }
            self.at = At::Search;
            self.scan(npc)
        } else if !npc.is_hungry() {
            self.rest_or_work(npc)
        } else if npc.has_food() {
            self.eat(npc)
        } else {
            npc.head_to_orchard();
            self.start(At::ToOrchard, Walk, npc, Self::forage)
        }
    }

    #[inline]
    fn scan(&mut self, npc: &mut Npc) -> Status {
        self.resume(Scan, npc, |this, npc| {
            Walk.halt(npc);
            this.look_around(npc)
        })
    }

    fn look_around(&mut self, npc: &mut Npc) -> Status {
        self.rounds_left = 2;
        self.animate(At::LookAround, LookAround, npc)
    }

    fn forage(&mut self, npc: &mut Npc) -> Status {
        self.rounds_left = 3;
        self.animate(At::Forage, Forage, npc)
    }

    fn eat(&mut self, npc: &mut Npc) -> Status {
        self.animate(At::Eat, Eat, npc)
    }

    fn rest_or_work(&mut self, npc: &mut Npc) -> Status {
        if npc.is_tired() {
            npc.head_home();
            self.start(At::ToBed, Walk, npc, Self::sleep)
        } else if npc.is_loaded() {
            npc.head_to_market();
            self.start(At::ToMarket, Walk, npc, Self::trade)
        } else {
            self.gather_or_stroll(npc)
        }
    }

    fn sleep(&mut self, npc: &mut Npc) -> Status {
        self.animate(At::Sleep, Sleep, npc)
    }

    fn trade(&mut self, npc: &mut Npc) -> Status {
        npc.drop_wood();
        npc.buy_arrows();
        if npc.has_potion() || npc.buy_potion() {
            self.succeed(npc)
        } else {
            self.gather_or_stroll(npc)
        }
    }

    fn gather_or_stroll(&mut self, npc: &mut Npc) -> Status {
        if npc.is_raining() {
            npc.head_anywhere();
            self.start(At::Stroll, Walk, npc, Self::pause)
        } else {
            npc.head_to_forest();
            self.start(At::ToForest, Walk, npc, Self::chop)
        }
    }

    fn chop(&mut self, npc: &mut Npc) -> Status {
        self.rounds_left = 3;
        self.animate(At::Chop, Chop, npc)
    }

    #[inline(never)]
    fn pause(&mut self, npc: &mut Npc) -> Status {
        self.deadline = Deadline::after(Duration::from_secs(1), npc);
        self.at = At::Pause;
        Running
    }
}
