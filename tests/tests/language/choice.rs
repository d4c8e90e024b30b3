//! Choice by score and by chance, at the edges of `f32` and in each way of writing a number.

use bt_runtime::prelude::*;

use crate::robot::in_both_forms;

#[derive(Default)]
struct Mind {
    scores: [f32; 3],
    draw: u32,
    draws: usize,
    tried: Vec<usize>,
}

impl Mind {
    fn fail(&mut self, child: usize) -> bool {
        self.tried.push(child);
        false
    }

    fn draw(&mut self) -> u32 {
        self.draws += 1;
        self.draw
    }

    fn first_score(&self) -> f32 {
        self.scores[0]
    }
}

/// The order in which a tree whose children all fail tries them, and how often it draws.
fn order(tree: &mut impl Behavior<Mind>, scores: [f32; 3], draw: u32) -> (Vec<usize>, usize) {
    let mut mind = Mind {
        scores,
        draw,
        ..Mind::default()
    };
    assert_eq!(tree.tick(&mut mind), Status::Failure);
    (mind.tried, mind.draws)
}

macro_rules! over_three_children {
    ($kind:ident $arguments:tt |$tree:ident| $test:block) => {
        in_both_forms!(for Mind {
            $kind $arguments {
                |m| m.scores[0] => effect(|m| m.fail(0)),
                |m| m.scores[1] => effect(|m| m.fail(1)),
                |m| m.scores[2] => effect(|m| m.fail(2)),
            }
        } |$tree| $test)
    };
}

const TINY: f32 = f32::from_bits(1);

#[test]
fn only_a_score_above_zero_takes_part() {
    let check = |mut tree: &mut dyn Behavior<Mind>| {
        for (scores, expected) in [
            ([f32::NAN, -1.0, 0.0], &[][..]),
            ([-0.0, f32::NEG_INFINITY, -f32::NAN], &[]),
            ([TINY, f32::NAN, f32::INFINITY], &[2, 0]),
            ([f32::MAX, f32::INFINITY, f32::INFINITY], &[1, 2, 0]),
        ] {
            assert_eq!(order(&mut tree, scores, 0).0, expected, "{scores:?}");
        }
    };
    over_three_children!(utility() | tree | { check(tree) });
    over_three_children!(utility(once) | tree | { check(tree) });
}

#[test]
fn a_draw_falls_on_the_first_child_whose_sum_is_above_it() {
    over_three_children!(
        random_fallback(Mind::draw) | tree | {
            let first = |tree: &mut _, scores, draw| order(tree, scores, draw).0[0];
            let around_the_edges = [0, (1 << 30) - 1, 1 << 30, (1 << 31) - 1, 1 << 31, u32::MAX];
            assert_eq!(
                around_the_edges.map(|draw| first(tree, [1.0, 1.0, 2.0], draw)),
                [0, 0, 1, 1, 2, 2]
            );
            let huge = [f32::INFINITY, f32::NAN, f32::MAX];
            assert_eq!(
                [(1 << 31) - 1, 1 << 31].map(|draw| first(tree, huge, draw)),
                [0, 2]
            );

            assert_eq!(order(tree, [-1.0, TINY, 0.0], u32::MAX), (vec![1], 1));
            assert_eq!(order(tree, [0.0, f32::NAN, -3.0], 0), (vec![], 0));
        }
    );
}

#[test]
fn the_order_is_that_of_the_scores_as_the_tick_began() {
    in_both_forms!(for Mind {
        utility {
            3 => effect(|m| { m.scores = [1.0, 2.0, 0.0]; m.fail(2) }),
            |m| m.scores[0] => effect(|m| m.fail(0)),
            |m| m.scores[1] => effect(|m| m.fail(1)),
        }
    } |tree| {
        assert_eq!(order(tree, [2.0, 1.0, 0.0], 0).0, [2, 0, 1]);
    });
}

#[test]
fn a_number_may_be_a_constant_a_parameter_or_a_function() {
    const MIDDLE: f32 = 2.0;
    bt! {
        tree Choose(low: f32, inertia: f32) for Mind {
            utility(inertia = inertia, halt_first) {
                low => effect(|m| m.fail(0)),
                #[allow(no_effect)] MIDDLE => "middle": sequence < effect(|m| m.fail(1)) >,
                Mind::first_score => action(|m| if m.draw == 0 { Status::Running } else { Status::Failure }),
            }
        }
    }
    let (mut tree, mut mind) = (Choose::new(1.0, 1.0), Mind::default());
    let tried = [3.0, 1.0, 0.9].map(|score| {
        mind.scores[0] = score;
        assert_eq!(tree.tick(&mut mind), Status::Running);
        mind.tried.len()
    });
    assert_eq!(tried, [0, 0, 1]);
    assert_eq!(Choose::NODES[2].pattern(), Some("MIDDLE"));
}

#[test]
fn a_child_without_a_weight_may_have_arms_in_angle_brackets() {
    in_both_forms!(for Mind {
        random_fallback(Mind::draw) < switch(|m| m.draw) < _ => effect(|m| m.fail(0)) >, 2.0 => effect(|m| m.fail(1)) >
    } |tree| {
        assert_eq!(order(tree, [0.0; 3], u32::MAX), (vec![1, 0], 2));
    });
}
