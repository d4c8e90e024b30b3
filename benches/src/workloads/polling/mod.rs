//! The character as bonsai-bt and bhv can express it, in the same world.
//!
//! Neither halts, so here nothing is pre-empted: each action polls for a reason to leave, and
//! fails if it finds one. The timers and the race are gone, and the loops are written out. All four
//! contenders get these same leaves.

mod by_hand;

use bt_runtime::prelude::*;

use self::by_hand::ByHand;
use super::character::leaves::{
    Activity, Aim, Bandage, Bash, Chase, Chop, Drink, Eat, Forage, Hide, Loiter, LookAround, Run,
    Slash, Sleep, Walk,
};
use super::character::npc::Npc;
use super::character::npc::priority::{EAT, FIGHT, INVESTIGATE, REST, SURVIVE, WORK};
use crate::Contender;
use crate::peers::portable;

portable! {
    tree Polling for Npc {
        fallback {
            sequence {
                cond(Npc::is_badly_hurt),
                fallback {
                    sequence { cond(Npc::has_potion), action(poll::<SURVIVE, Drink>) },
                    sequence {
                        cond(Npc::sees_enemy),
                        effect(Npc::drop_wood),
                        effect(Npc::head_anywhere),
                        action(poll::<SURVIVE, Run>),
                        action(poll::<SURVIVE, Hide>),
                    },
                    sequence {
                        effect(Npc::head_home),
                        action(poll::<SURVIVE, Walk>),
                        action(poll::<SURVIVE, Bandage>),
                    },
                },
            },
            sequence {
                cond(Npc::sees_enemy),
                fallback {
                    sequence {
                        cond(Npc::enemy_is_close),
                        fallback {
                            action(poll::<FIGHT, Bash>),
                            sequence {
                                action(poll::<FIGHT, Slash>),
                                action(poll::<FIGHT, Slash>),
                                action(poll::<FIGHT, Slash>),
                            },
                        },
                    },
                    sequence {
                        cond(Npc::has_arrows),
                        action(poll::<FIGHT, Aim>),
                        effect(Npc::shoot),
                    },
                    sequence { effect(Npc::shout), action(poll::<FIGHT, Chase>) },
                },
            },
            sequence {
                cond(Npc::heard_noise),
                effect(Npc::head_anywhere),
                action(poll::<INVESTIGATE, Walk>),
                action(poll::<INVESTIGATE, LookAround>),
                action(poll::<INVESTIGATE, LookAround>),
                effect(Npc::forget_noise),
            },
            sequence {
                cond(Npc::is_hungry),
                fallback {
                    cond(Npc::has_food),
                    sequence {
                        effect(Npc::head_to_orchard),
                        action(poll::<EAT, Walk>),
                        fallback {
                            action(poll::<EAT, Forage>),
                            action(poll::<EAT, Forage>),
                            action(poll::<EAT, Forage>),
                        },
                    },
                },
                action(poll::<EAT, Eat>),
            },
            sequence {
                cond(Npc::is_tired),
                effect(Npc::head_home),
                action(poll::<REST, Walk>),
                action(poll::<REST, Sleep>),
            },
            fallback {
                sequence {
                    cond(Npc::is_loaded),
                    effect(Npc::head_to_market),
                    action(poll::<WORK, Walk>),
                    effect(Npc::drop_wood),
                    effect(Npc::buy_arrows),
                    fallback { cond(Npc::has_potion), effect(Npc::buy_potion) },
                },
                sequence {
                    inverter { cond(Npc::is_raining) },
                    effect(Npc::head_to_forest),
                    action(poll::<WORK, Walk>),
                    action(poll::<WORK, Chop>),
                    action(poll::<WORK, Chop>),
                    action(poll::<WORK, Chop>),
                },
                sequence {
                    effect(Npc::head_anywhere),
                    action(poll::<WORK, Walk>),
                    action(poll::<WORK, Loiter>),
                },
            },
        }
    }
}

pub(super) fn contenders() -> Vec<Contender> {
    let mut contenders = Contender::twins::<Polling, ByHand, Npc>();
    // No leaf here has a `halt` for the tree to call.
    for contender in &mut contenders {
        contender.halt_counted = None;
    }
    contenders.extend(Polling::peers());
    contenders
}

/// One tick of an action that has to notice for itself when it starts and when it should stop.
#[inline]
fn poll<const PRIORITY: u8, A: Action<Npc> + Default>(npc: &mut Npc) -> Status {
    let started = npc.activity != Activity::Nothing;
    if npc.must_leave::<PRIORITY>() {
        if started {
            A::default().halt(npc);
        }
        Status::Failure
    } else if started {
        A::default().tick(npc)
    } else {
        A::default().start(npc)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_machine_is_a_twin_and_nothing_allocates() {
        crate::twins::assert_twins::<Stopping<Polling>, Stopping<ByHand>, Npc>(|_, _| {});
    }

    /// Polling leaves never hear of a halt, so whoever halts their tree stops the animation.
    #[derive(Clone, Default)]
    struct Stopping<B>(B);

    impl<B: Behavior<Npc>> Behavior<Npc> for Stopping<B> {
        fn tick(&mut self, npc: &mut Npc) -> Status {
            self.0.tick(npc)
        }

        fn halt(&mut self, npc: &mut Npc) {
            self.0.halt(npc);
            npc.activity = Activity::Nothing;
        }

        fn reset(&mut self, npc: &mut Npc) {
            self.halt(npc);
        }

        fn is_running(&self) -> bool {
            self.0.is_running()
        }

        fn tick_with(&mut self, npc: &mut Npc, observer: &mut dyn bt_runtime::Observer) -> Status {
            self.0.tick_with(npc, observer)
        }

        fn walk(&self, visit: &mut dyn FnMut(bt_runtime::Visit<'_>)) {
            self.0.walk(visit);
        }
    }

    #[test]
    fn the_state_of_its_81_nodes_is_one_byte() {
        assert_eq!((Polling::NODES.len(), size_of::<Polling>()), (81, 1));
    }
}
