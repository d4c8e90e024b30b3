//! The shape of Nav2's default tree, which navigates to a pose with replanning and recovery, over
//! simulated servers. Neither peer has its control nodes.

mod by_hand;
mod robot;

use bt_runtime::prelude::*;

use self::by_hand::ByHand;
use self::robot::{
    BackUp, ClearGlobalCostmap, ClearLocalCostmap, ComputePath, FollowPath, Robot, Spin,
    ValidatePath, Wait,
};
use crate::Contender;

bt! {
    #[derive(Clone)]
    #[cfg_attr(test, scripted)]
    tree NavigateToPose for Robot {
        recovery(6) {
            pipeline_sequence {
                "progress checker": effect(Robot::select_plugin::<0>),
                "goal checker": effect(Robot::select_plugin::<1>),
                "path handler": effect(Robot::select_plugin::<2>),
                "controller": effect(Robot::select_plugin::<3>),
                "planner": effect(Robot::select_plugin::<4>),
                rate(1s) {
                    recovery(1) {
                        fallback {
                            reactive_sequence(halt_after) {
                                inverter { cond(Robot::goal_is_new) },
                                cond(Robot::goal_is_near),
                                effect(Robot::truncate_path),
                                action(ValidatePath),
                            },
                            action(ComputePath),
                        },
                        sequence { cond(Robot::planner_may_recover), action(ClearGlobalCostmap) },
                    }
                },
                recovery(1) {
                    action(FollowPath),
                    sequence {
                        cond(Robot::controller_may_recover),
                        action(ClearLocalCostmap),
                    },
                },
            },
            sequence {
                fallback {
                    cond(Robot::controller_may_recover),
                    cond(Robot::planner_may_recover),
                },
                reactive_fallback {
                    cond(Robot::goal_is_new),
                    round_robin(no_wrap) {
                        sequence { action(ClearLocalCostmap), action(ClearGlobalCostmap) },
                        action(Spin),
                        action(Wait),
                        action(BackUp),
                    },
                },
            },
        }
    }
}

pub(super) fn contenders() -> Vec<Contender> {
    Contender::twins::<NavigateToPose, ByHand, Robot>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::twins::assert_twins;

    #[test]
    fn the_machine_is_a_twin_and_nothing_allocates() {
        assert_twins::<NavigateToPose, ByHand, Robot>(Robot::have_a_bad_day);
    }

    #[test]
    fn the_state_of_its_38_nodes_is_at_most_16_bytes() {
        assert_eq!(NavigateToPose::NODES.len(), 38);
        assert!(size_of::<NavigateToPose>() <= 16);
    }

    #[test]
    fn whatever_its_leaves_answer_it_never_follows_a_path_while_it_spins() {
        let explorer = bt_test::script::<NavigateToPose>().anything().explore();
        let report = explorer
            .always("one motion", |it| {
                !(it.is_running("FollowPath") && it.is_running("Spin"))
            })
            .check();
        println!("{report}");
        assert!(report.never_ran().is_empty());
    }
}
