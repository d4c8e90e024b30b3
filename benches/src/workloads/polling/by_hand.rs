//! The polling character as a table of transitions, which become direct jumps.

use bt_runtime::prelude::*;

use super::{
    Aim, Bandage, Bash, Chase, Chop, Drink, EAT, Eat, FIGHT, Forage, Hide, INVESTIGATE, Loiter,
    LookAround, Npc, REST, Run, SURVIVE, Slash, Sleep, WORK, Walk, poll,
};

/// Each row is a state, the function that enters it, its action, and where success and failure
/// lead.
macro_rules! machine {
    ($($state:ident, $enter:ident: $action:expr => $success:ident, $failure:ident;)*) => {
        #[derive(Clone, Copy, Default, PartialEq)]
        pub(super) enum ByHand {
            #[default]
            Idle,
            $($state,)*
        }

        impl ByHand {
            #[inline(always)]
            fn resume(&mut self, npc: &mut Npc) -> Status {
                match self {
                    Self::Idle => self.survive(npc),
                    $(Self::$state => match $action(npc) {
                        Status::Running => Status::Running,
                        Status::Success => self.$success(npc),
                        Status::Failure => self.$failure(npc),
                    },)*
                }
            }

            $(fn $enter(&mut self, npc: &mut Npc) -> Status {
                match $action(npc) {
                    Status::Running => {
                        *self = Self::$state;
                        Status::Running
                    }
                    Status::Success => self.$success(npc),
                    Status::Failure => self.$failure(npc),
                }
            })*
        }
    };
}

machine! {
    Drink, drink: poll::<SURVIVE, Drink> => succeed, flee;
    Run, run: poll::<SURVIVE, Run> => hide, go_to_bandage;
    Hide, hide: poll::<SURVIVE, Hide> => succeed, go_to_bandage;
    ToBandage, walk_to_bandage: poll::<SURVIVE, Walk> => bandage, fight;
    Bandage, bandage: poll::<SURVIVE, Bandage> => succeed, fight;

    Bash, bash: poll::<FIGHT, Bash> => succeed, slash_1;
    Slash1, slash_1: poll::<FIGHT, Slash> => slash_2, fight_from_afar;
    Slash2, slash_2: poll::<FIGHT, Slash> => slash_3, fight_from_afar;
    Slash3, slash_3: poll::<FIGHT, Slash> => succeed, fight_from_afar;
    Aim, aim: poll::<FIGHT, Aim> => shoot, charge;
    Chase, chase: poll::<FIGHT, Chase> => succeed, investigate;

    Search, search: poll::<INVESTIGATE, Walk> => look_1, find_food;
    Look1, look_1: poll::<INVESTIGATE, LookAround> => look_2, find_food;
    Look2, look_2: poll::<INVESTIGATE, LookAround> => calm_down, find_food;

    ToOrchard, walk_to_orchard: poll::<EAT, Walk> => forage_1, rest;
    Forage1, forage_1: poll::<EAT, Forage> => eat, forage_2;
    Forage2, forage_2: poll::<EAT, Forage> => eat, forage_3;
    Forage3, forage_3: poll::<EAT, Forage> => eat, rest;
    Eat, eat: poll::<EAT, Eat> => succeed, rest;

    ToBed, walk_to_bed: poll::<REST, Walk> => sleep, work;
    Sleep, sleep: poll::<REST, Sleep> => succeed, work;

    ToMarket, walk_to_market: poll::<WORK, Walk> => trade, gather;
    ToForest, walk_to_forest: poll::<WORK, Walk> => chop_1, wander;
    Chop1, chop_1: poll::<WORK, Chop> => chop_2, wander;
    Chop2, chop_2: poll::<WORK, Chop> => chop_3, wander;
    Chop3, chop_3: poll::<WORK, Chop> => succeed, wander;
    Stroll, stroll: poll::<WORK, Walk> => loiter, fail;
    Loiter, loiter: poll::<WORK, Loiter> => succeed, fail;
}

impl Behavior<Npc> for ByHand {
    #[inline(always)]
    fn tick(&mut self, npc: &mut Npc) -> Status {
        self.resume(npc)
    }

    fn halt(&mut self, _: &mut Npc) {
        *self = Self::Idle;
    }

    fn reset(&mut self, npc: &mut Npc) {
        self.halt(npc);
    }

    fn is_running(&self) -> bool {
        *self != Self::Idle
    }
}

impl ByHand {
    fn succeed(&mut self, _: &mut Npc) -> Status {
        *self = Self::Idle;
        Status::Success
    }

    fn fail(&mut self, _: &mut Npc) -> Status {
        *self = Self::Idle;
        Status::Failure
    }

    fn survive(&mut self, npc: &mut Npc) -> Status {
        if !npc.is_badly_hurt() {
            self.fight(npc)
        } else if npc.has_potion() {
            self.drink(npc)
        } else {
            self.flee(npc)
        }
    }

    fn flee(&mut self, npc: &mut Npc) -> Status {
        if !npc.sees_enemy() {
            return self.go_to_bandage(npc);
        }
        npc.drop_wood();
        npc.head_anywhere();
        self.run(npc)
    }

    fn go_to_bandage(&mut self, npc: &mut Npc) -> Status {
        npc.head_home();
        self.walk_to_bandage(npc)
    }

    fn fight(&mut self, npc: &mut Npc) -> Status {
        if !npc.sees_enemy() {
            self.investigate(npc)
        } else if npc.enemy_is_close() {
            self.bash(npc)
        } else {
            self.fight_from_afar(npc)
        }
    }

    fn fight_from_afar(&mut self, npc: &mut Npc) -> Status {
        if npc.has_arrows() {
            self.aim(npc)
        } else {
            self.charge(npc)
        }
    }

    fn shoot(&mut self, npc: &mut Npc) -> Status {
        npc.shoot();
        self.succeed(npc)
    }

    fn charge(&mut self, npc: &mut Npc) -> Status {
        npc.shout();
        self.chase(npc)
    }

    fn investigate(&mut self, npc: &mut Npc) -> Status {
        if !npc.heard_noise() {
            return self.find_food(npc);
        }
        npc.head_anywhere();
        self.search(npc)
    }

    fn calm_down(&mut self, npc: &mut Npc) -> Status {
        npc.forget_noise();
        self.succeed(npc)
    }

    fn find_food(&mut self, npc: &mut Npc) -> Status {
        if !npc.is_hungry() {
            self.rest(npc)
        } else if npc.has_food() {
            self.eat(npc)
        } else {
            npc.head_to_orchard();
            self.walk_to_orchard(npc)
        }
    }

    fn rest(&mut self, npc: &mut Npc) -> Status {
        if !npc.is_tired() {
            return self.work(npc);
        }
        npc.head_home();
        self.walk_to_bed(npc)
    }

    fn work(&mut self, npc: &mut Npc) -> Status {
        if !npc.is_loaded() {
            return self.gather(npc);
        }
        npc.head_to_market();
        self.walk_to_market(npc)
    }

    fn trade(&mut self, npc: &mut Npc) -> Status {
        npc.drop_wood();
        npc.buy_arrows();
        if npc.has_potion() || npc.buy_potion() {
            self.succeed(npc)
        } else {
            self.gather(npc)
        }
    }

    fn gather(&mut self, npc: &mut Npc) -> Status {
        if npc.is_raining() {
            return self.wander(npc);
        }
        npc.head_to_forest();
        self.walk_to_forest(npc)
    }

    fn wander(&mut self, npc: &mut Npc) -> Status {
        npc.head_anywhere();
        self.stroll(npc)
    }
}
