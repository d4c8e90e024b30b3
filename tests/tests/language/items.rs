//! Items: parameters, variables, stored values, generics and `const`.

use std::cell::Cell;
use std::fmt::Display;
use std::sync::Mutex;

use bt_runtime::prelude::*;

use crate::robot::{IsCharged, Robot, Say, Work, ms, ticks, ticks_at};

#[test]
fn values_and_closures_see_parameters_and_variables() {
    bt! {
        /// Patrols until the battery runs low.
        #[derive(Clone)]
        tree Patrol(dock_ticks: u32, reserve: u8) for Robot {
            let laps: u32 = 0;
            reactive_fallback(halt_first) {
                "recharge": sequence {
                    cond(|r| r.battery < self.reserve),
                    timeout(30s) { action(Work::new("dock", dock_ticks)) },
                    effect(|r| r.say(self.laps)),
                },
                on_success(|_| self.laps += 1) {
                    retry(3, pause = 1s) { action(Work::new("lap", 2)) }
                },
            }
        }
    }
    let (mut tree, mut robot) = (Patrol::new(2, 20), Robot::with_battery(20));
    assert_eq!(ticks(&mut tree, &mut robot, 5), "RSRSR");
    robot.said();
    robot.battery = 19;
    assert_eq!(ticks(&mut tree, &mut robot, 2), "RS");
    assert_eq!(robot.said(), "lap.halt dock.start dock.tick 2");
}

#[test]
fn closures_write_parameters_and_share_variables() {
    bt! {
        tree Tally(step: u32) for Robot {
            let total: u32 = step * 100;
            let history: Vec<u32> = Vec::new();
            sequence {
                cond(|_| { self.step += 1; true }),
                effect(|_| { self.total += self.step; self.history.push(self.total); }),
                effect(|r| r.say(format!("{:?}", self.history))),
            }
        }
    }
    let mut robot = Robot::default();
    ticks(&mut Tally::new(1), &mut robot, 2);
    assert_eq!(robot.said(), "[102] [102, 105]");
}

#[test]
fn every_kind_of_closure_sees_self() {
    bt! {
        tree Everywhere(n: u32) for Robot {
            let seen: String = String::new();
            finally(|r| r.say(&self.seen)) {
                guard(|_| { self.seen.push('g'); true }) {
                    switch(|r| { self.seen.push('s'); r.mode }) {
                        mode if mode + 2 == self.n => repeat(|_| { self.seen.push('c'); self.n }) {
                            timeout(|_| { self.seen.push('d'); ms(self.n.into()) }) {
                                action(
                                    |_| { self.seen.push('t'); Status::Running },
                                    start = |_| self.seen.push('b'),
                                    halt = |_| self.seen.push('h'),
                                )
                            }
                        },
                        _ => failure,
                    }
                }
            }
        }
    }
    let mut robot = Robot::default();
    assert_eq!(
        ticks_at(&mut Everywhere::new(2), &mut robot, &[ms(0), ms(2)]),
        "RF"
    );
    assert_eq!(robot.said(), "gscdbtgsh");
}

#[test]
fn a_self_in_a_path_is_the_module() {
    bt! {
        tree Nested(n: u32) for Robot {
            effect(|r| r.say(self::double(10) + self.n))
        }
    }
    let mut robot = Robot::default();
    Nested::new(1).tick(&mut robot);
    assert_eq!(robot.said(), "21");
}

fn double(n: u32) -> u32 {
    n * 2
}

#[test]
fn a_parameter_is_stored_only_if_a_closure_names_it() {
    bt! {
        tree Unnamed(table: [u32; 256]) for Robot { action(Work::new("a", table[0])) }
        tree Named(table: [u32; 256]) for Robot { cond(|r| r.mode == self.table[0]) }
    }
    assert!(size_of_val(&Unnamed::new([1; 256])) < 256);
    assert!(size_of_val(&Named::new([1; 256])) >= 1024);
}

#[test]
fn a_value_may_borrow_a_parameter_that_a_closure_then_keeps() {
    bt! {
        tree Route(stops: Vec<u32>) for Robot {
            sequence { action(Work::new("go", stops[0])), effect(|r| r.say(self.stops.len())) }
        }
    }
    let mut robot = Robot::default();
    assert_eq!(ticks(&mut Route::new(vec![2, 0, 0]), &mut robot, 2), "RS");
    assert_eq!(robot.said(), "go.start go.tick 3");
}

#[test]
fn closures_and_functions_take_no_storage() {
    bt! {
        tree Light for Robot {
            sequence { cond(Robot::is_charged), effect(|r| r.say(1)), action(|_| Status::Running) }
        }
    }
    assert_eq!(size_of_val(&Light::new()), 1);
}

#[test]
fn values_are_built_once_and_in_source_order() {
    fn next(counter: &Cell<u32>) -> u32 {
        counter.replace(counter.get() + 1)
    }
    bt! {
        tree Built(counter: &Cell<u32>) for Robot {
            sequence { action(Work::new("a", next(counter))), action(Work::new("b", next(counter))) }
        }
    }
    let (counter, mut robot) = (Cell::new(1), Robot::default());
    let mut item = Built::new(&counter);
    assert_eq!(counter.replace(1), 3);
    let mut expression = bt! {
        sequence { action(Work::new("a", next(&counter))), action(Work::new("b", next(&counter))) }
    };
    assert_eq!(ticks(&mut item, &mut robot, 4), "RSRS");
    assert_eq!(ticks(&mut expression, &mut robot, 4), "RSRS");
    assert_eq!(robot.said(), ["a.start b.start b.tick"; 4].join(" "));
    assert_eq!(counter.get(), 3);
}

#[derive(Default)]
struct Show<T = u8> {
    value: T,
}

impl<T> Show<T> {
    fn new(value: T) -> Self {
        Self { value }
    }

    fn of(value: T) -> Self {
        Self { value }
    }
}

impl<T: Display> Effect<Robot> for Show<T> {
    fn run(&mut self, robot: &mut Robot) -> bool {
        robot.say(&self.value);
        true
    }
}

#[test]
fn an_item_reads_the_type_of_each_spelling_of_a_value() {
    const GREETING: Say = Say("constant");
    bt! {
        tree Spellings(given: Say, value: u8) for Robot {
            sequence {
                cond(IsCharged),
                cond(crate::robot::IsCharged),
                effect(Say("tuple")),
                effect(Show { value }),
                effect(Show::new(2)),
                effect(Show::default()),
                effect(Show::<char> { value: 'c' }),
                effect(Show::<bool>::new(true)),
                effect(self::Show::<bool>::default()),
                effect(given),
                effect(Show::of(-1_i8) as Show<i8>),
                effect(GREETING as Say),
                effect(if value > 0 { Say("if") } else { Say("else") } as Say),
            }
        }
    }
    let mut robot = Robot::with_battery(99);
    assert_eq!(
        Spellings::new(Say("given"), 1).tick(&mut robot),
        Status::Success
    );
    assert_eq!(
        robot.said(),
        "tuple 1 2 0 c true false given -1 constant if"
    );
}

#[test]
fn an_item_takes_type_const_and_lifetime_parameters() {
    bt! {
        tree Generic<'a, A: Action<Robot>, T, const N: u32>(name: &'a str, work: A, shown: T) for Robot
        where
            T: Display,
        {
            sequence {
                effect(|r| r.say(self.name)),
                repeat(N) { action(work) },
                effect(Show::<T>::new(shown)),
            }
        }
    }
    let (name, mut robot) = (String::from("name"), Robot::default());
    let mut tree = Generic::<_, _, 2>::new(&name, Work::new("a", 1), 'x');
    assert_eq!(ticks(&mut tree, &mut robot, 2), "RS");
    assert_eq!(robot.said(), "name a.start a.start x");
}

#[test]
fn generics_may_have_defaults_and_be_stored_nowhere() {
    bt! {
        tree Fresh<T: Default + Display = u8> for Robot { effect(|r| r.say(T::default())) }
    }
    let mut robot = Robot::default();
    <Fresh>::new().tick(&mut robot);
    Fresh::<bool>::default().tick(&mut robot);
    assert_eq!(robot.said(), "0 false");
}

#[test]
fn a_parameter_may_be_a_closure() {
    bt! {
        tree When<F: FnMut(&Robot) -> bool>(test: F) for Robot { guard(test) { running } }
    }
    let limit = 5;
    let mut tree = When::new(|r| r.battery > limit);
    assert_eq!(tree.tick(&mut Robot::with_battery(6)), Status::Running);
    assert_eq!(tree.tick(&mut Robot::with_battery(5)), Status::Failure);
}

#[test]
fn a_const_tree_lives_in_a_static() {
    bt! {
        pub(crate) const tree Blink(times: u32, floor: u8) for Robot {
            let blinks: u32 = 0;
            guard(|r| r.battery >= self.floor) {
                repeat(times, pause = 5ms) {
                    sequence { subtree(Flash::new()), effect(|r| { self.blinks += 1; r.say(self.blinks); }) }
                }
            }
        }
        const tree Flash for Robot { action(Work::new("flash", 1)) }
    }
    static TREE: Mutex<Blink> = Mutex::new(Blink::new(2, 0));
    let (mut tree, mut robot) = (TREE.lock().unwrap(), Robot::default());
    assert_eq!(
        ticks_at(&mut *tree, &mut robot, &[ms(0), ms(4), ms(5)]),
        "RRS"
    );
    assert_eq!(robot.said(), "flash.start 1 flash.start 2");
}

#[test]
fn an_item_without_parameters_has_a_default() {
    bt! { tree Idle for Robot { let n: u32 = 7; effect(|r| r.say(self.n)) } }
    #[derive(Default)]
    struct Agent {
        brain: Idle,
        body: Robot,
    }
    let mut agent = Agent::default();
    agent.brain.tick(&mut agent.body);
    assert_eq!(agent.body.said(), "7");
}

#[test]
fn a_configured_out_item_leaves_nothing_behind() {
    bt! {
        #[cfg(not(test))]
        tree Twin for Missing { action(Absent) }
        #[cfg(test)]
        tree Twin for () { failure }
    }
    assert_eq!(Twin::new().tick(&mut ()), Status::Failure);
}

mod private {
    use bt_runtime::prelude::*;

    struct Hidden;

    impl Condition<()> for Hidden {
        fn check(&mut self, (): &()) -> bool {
            true
        }
    }

    bt! { pub(super) tree Shown for () { cond(Hidden) } }
}

#[test]
fn a_visible_item_may_store_private_leaves() {
    assert_eq!(private::Shown::new().tick(&mut ()), Status::Success);
}
