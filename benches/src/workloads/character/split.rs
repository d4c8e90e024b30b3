//! The character again, with each priority in an inline tree of its own. It should cost the same.

use bt_runtime::prelude::*;

use super::by_hand::ByHand;
use super::leaves::{
    Aim, Bandage, Bash, Chase, Chop, Drink, Eat, Forage, Hide, LookAround, Run, Scan, Slash, Sleep,
    Walk,
};
use super::npc::Npc;
use crate::Contender;

bt! {
    #[derive(Clone)]
    tree Character for Npc {
        reactive_fallback {
            "survive": inline(Survive::new()),
            "fight": inline(Fight::new()),
            "investigate": inline(Investigate::new()),
            "eat": inline(Dine::new()),
            "rest": inline(Rest::new()),
            "work": inline(Work::new()),
        }
    }

    #[derive(Clone)]
    inline tree Survive for Npc {
        sequence {
            cond(Npc::is_badly_hurt),
            fallback {
                sequence { cond(Npc::has_potion), action(Drink) },
                sequence {
                    cond(Npc::sees_enemy),
                    effect(Npc::drop_wood),
                    effect(Npc::head_anywhere),
                    timeout(700ms) { action(Run) },
                    action(Hide),
                },
                sequence { effect(Npc::head_home), action(Walk), action(Bandage) },
            },
        }
    }

    #[derive(Clone)]
    inline tree Fight for Npc {
        reactive_sequence {
            cond(Npc::sees_enemy),
            fallback {
                sequence {
                    cond(Npc::enemy_is_close),
                    fallback {
                        cooldown(4s) { action(Bash) },
                        repeat(3) { action(Slash) },
                    },
                },
                sequence { cond(Npc::has_arrows), action(Aim), effect(Npc::shoot) },
                sequence {
                    force_success {
                        cooldown(10s) { effect(Npc::shout) }
                    },
                    timeout(1s) { action(Chase) },
                },
            },
        }
    }

    #[derive(Clone)]
    inline tree Investigate for Npc {
        sequence {
            cond(Npc::heard_noise),
            effect(Npc::head_anywhere),
            race { action(Walk), action(Scan) },
            repeat(2) { action(LookAround) },
            effect(Npc::forget_noise),
        }
    }

    #[derive(Clone)]
    inline tree Dine for Npc {
        sequence {
            cond(Npc::is_hungry),
            fallback {
                cond(Npc::has_food),
                sequence {
                    effect(Npc::head_to_orchard),
                    action(Walk),
                    retry(3) { action(Forage) },
                },
            },
            action(Eat),
        }
    }

    #[derive(Clone)]
    inline tree Rest for Npc {
        sequence {
            cond(Npc::is_tired),
            effect(Npc::head_home),
            action(Walk),
            action(Sleep),
        }
    }

    #[derive(Clone)]
    inline tree Work for Npc {
        fallback {
            sequence {
                cond(Npc::is_loaded),
                effect(Npc::head_to_market),
                action(Walk),
                effect(Npc::drop_wood),
                effect(Npc::buy_arrows),
                fallback { cond(Npc::has_potion), effect(Npc::buy_potion) },
            },
            sequence {
                inverter { cond(Npc::is_raining) },
                effect(Npc::head_to_forest),
                action(Walk),
                repeat(3) { action(Chop) },
            },
            sequence { effect(Npc::head_anywhere), action(Walk), sleep(1s) },
        }
    }
}

pub(in crate::workloads) fn contenders() -> Vec<Contender> {
    Contender::twins::<Character, ByHand, Npc>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_machine_is_a_twin_and_nothing_allocates() {
        crate::twins::assert_twins::<Character, ByHand, Npc>(|_, _| {});
    }

    #[test]
    fn it_is_as_small_as_the_flat_tree() {
        assert_eq!(size_of::<Character>(), size_of::<super::super::Character>());
    }
}
