//! An arm that cannot grasp unless three guards hold, as the compiler has proved.
//!
//! To see a proof fail, change `reactive_sequence` to `sequence`, delete the second
//! `cond(is_calibrated)`, or remove `(halt_first)`.

use bt_runtime::prelude::*;

bt! {
    /// Picks something up, and retreats from anyone who comes near.
    tree Pick for Arm {
        sequence {
            fallback {
                cond(is_calibrated),
                // That calibrating succeeded proves nothing about the condition, so it is checked again.
                sequence { effect(Arm::calibrate), cond(is_calibrated) },
            },
            reactive_fallback(halt_first) {
                sequence {
                    cond(is_person_near),
                    // A retreat that fails must not fall back to grasping.
                    force_success { #[uses(joints)] action(Arm::retreat) },
                },
                reactive_sequence {
                    cond(is_path_clear),
                    cond(has_pressure),
                    #[after(is_calibrated)]
                    #[guarded_by(is_path_clear, has_pressure, !is_person_near)]
                    #[uses(joints)]
                    action(Arm::grasp, halt = Arm::release),
                },
            },
        }
    }
}

#[derive(Default)]
struct Arm {
    calibrated: bool,
    sees: Surroundings,
    pressure_bar: f32,
    log: Vec<&'static str>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Surroundings {
    #[default]
    Nothing,
    Obstacle,
    Person,
}

fn is_calibrated(arm: &Arm) -> bool {
    arm.calibrated
}

fn is_path_clear(arm: &Arm) -> bool {
    arm.sees != Surroundings::Obstacle
}

fn is_person_near(arm: &Arm) -> bool {
    arm.sees == Surroundings::Person
}

fn has_pressure(arm: &Arm) -> bool {
    arm.pressure_bar > 4.0
}

impl Arm {
    fn calibrate(&mut self) {
        self.calibrated = true;
        self.log.push("calibrates");
    }

    fn grasp(&mut self) -> Status {
        self.log.push("grasps");
        Status::Running
    }

    fn release(&mut self) {
        self.log.push("lets go");
    }

    fn retreat(&mut self) {
        self.log.push("retreats");
    }
}

/// What the arm does on each tick of a morning in which each guard fails once.
fn morning() -> Vec<(Surroundings, f32, String)> {
    use Surroundings::{Nothing, Obstacle, Person};

    let (mut tree, mut arm) = (Pick::new(), Arm::default());
    let ticks = [
        (Nothing, 6.0),
        (Obstacle, 6.0),
        (Nothing, 6.0),
        (Nothing, 2.0),
        (Nothing, 6.0),
        (Person, 6.0),
    ];
    let tick = |(sees, pressure_bar)| {
        (arm.sees, arm.pressure_bar) = (sees, pressure_bar);
        tree.tick(&mut arm);
        (sees, pressure_bar, std::mem::take(&mut arm.log).join(", "))
    };
    ticks.map(tick).into()
}

fn main() {
    println!("sees      pressure  the arm");
    for (sees, pressure_bar, deeds) in morning() {
        println!("{:<8}  {pressure_bar:>4} bar  {deeds}", format!("{sees:?}"));
    }
}

#[test]
fn each_guard_stops_the_grasp() {
    let deeds: Vec<_> = morning().into_iter().map(|(.., deeds)| deeds).collect();
    assert_eq!(
        deeds,
        [
            "calibrates, grasps",
            "lets go",
            "grasps",
            "lets go",
            "grasps",
            "lets go, retreats"
        ]
    );
}
