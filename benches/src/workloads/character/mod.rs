//! A game character with six priorities, where a more urgent one pre-empts and halts the others.

mod by_hand;
pub(super) mod leaves;
pub(super) mod npc;
pub(super) mod split;

use bt_runtime::prelude::*;

use self::by_hand::ByHand;
use self::leaves::{
    Aim, Bandage, Bash, Chase, Chop, Drink, Eat, Forage, Hide, LookAround, Run, Scan, Slash, Sleep,
    Walk,
};
use self::npc::Npc;
use crate::{Contender, Library};

/// Makes the tree in either form, given what comes before its root.
macro_rules! character {
    ($($heading:tt)*) => { bt! { $($heading)* {
        reactive_fallback {
            "survive": sequence {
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
            },
            "fight": reactive_sequence {
                cond(Npc::sees_enemy),
                fallback {
                    sequence {
                        cond(Npc::enemy_is_close),
                        fallback { cooldown(4s) { action(Bash) }, repeat(3) { action(Slash) } },
                    },
                    sequence { cond(Npc::has_arrows), action(Aim), effect(Npc::shoot) },
                    sequence {
                        force_success { cooldown(10s) { effect(Npc::shout) } },
                        timeout(1s) { action(Chase) },
                    },
                },
            },
            "investigate": sequence {
                cond(Npc::heard_noise),
                effect(Npc::head_anywhere),
                race { action(Walk), action(Scan) },
                repeat(2) { action(LookAround) },
                effect(Npc::forget_noise),
            },
            "eat": sequence {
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
            },
            "rest": sequence {
                cond(Npc::is_tired),
                effect(Npc::head_home),
                action(Walk),
                action(Sleep),
            },
            "work": fallback {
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
            },
        }
    } } };
}

// It comes after the macro, which it uses.
pub(super) mod saved;

character! {
    #[derive(Clone)]
    #[cfg_attr(test, scripted)]
    tree Character for Npc
}

pub(super) fn contenders() -> Vec<Contender> {
    Contender::twins::<Character, ByHand, Npc>()
}

pub(super) fn as_an_expression() -> Vec<Contender> {
    vec![
        Contender::ticking(Library::Bt, || character!(for Npc)),
        Contender::ticking(Library::ByHand, ByHand::default),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crowd::World;

    #[test]
    fn the_machine_is_a_twin_and_nothing_allocates() {
        crate::twins::assert_twins::<Character, ByHand, Npc>(|_, _| {});
    }

    #[test]
    fn the_workload_is_large_and_often_interrupted() {
        assert_eq!(Character::NODES.len(), 83);
        let (mut tree, mut npc) = (Character::new(), Npc::seeded(0));
        for _ in 0..100_000 {
            npc.step();
            tree.tick(&mut npc);
        }
        assert!((1_500..2_500).contains(&npc.halts), "{}", npc.halts);
    }

    #[test]
    fn the_state_is_at_most_40_bytes() {
        assert!(size_of::<Character>() <= 40);
    }

    #[test]
    fn whatever_its_leaves_answer_it_never_walks_in_its_sleep() {
        let explorer = bt_test::script::<Character>().anything().explore();
        let report = explorer
            .always("asleep or afoot", |it| {
                !(it.is_running("Sleep") && it.is_running("Walk"))
            })
            .check();
        println!("{report}");
        assert!(report.never_ran().is_empty());
    }
}
