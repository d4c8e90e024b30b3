use std::panic::{self, AssertUnwindSafe};

use bt_inspect::{Inspector, State};
use bt_runtime::prelude::*;
use bt_runtime::{Change, Event, Observer, Visit};

use crate::trees::{Aisle, Dice, Mission, Rover, Trip};

fn states<B>(tree: &Inspector<B>) -> Vec<State> {
    tree.view().states().map(|(_, state)| state).collect()
}

#[test]
fn the_view_shows_each_state_and_the_age_of_old_results() {
    let mut tree = Inspector::new(bt! {
        for bool {
            sequence {
                skip_if(|b| *b) { success },
                fallback { cond(|b| !*b), race { running, success } },
                reactive_sequence { cond(|b| *b), running },
            }
        }
    });
    tree.tick(&mut true);
    tree.tick(&mut true);
    assert_eq!(
        tree.view().to_string(),
        "\
running    sequence
skipped    ├─ skip_if(|b| *b)  (tick 1)
idle       │  └─ success
succeeded  ├─ fallback  (tick 1)
failed     │  ├─ cond(|b| !*b)  (tick 1)
succeeded  │  └─ race  (tick 1)
halted     │     ├─ running  (tick 1)
succeeded  │     └─ success  (tick 1)
running    └─ reactive_sequence
succeeded     ├─ cond(|b| *b)
running       └─ running
"
    );
}

#[test]
fn an_inspected_tree_does_as_a_plain_one_and_the_view_agrees_with_it() {
    let (mut plain, mut inspected) = (Aisle::new(), Inspector::new(Aisle::new()));
    let (mut dice, mut same_dice) = (Dice::seeded(1), Dice::seeded(1));
    for tick in 0..2_000 {
        assert_eq!(inspected.tick(&mut dice), plain.tick(&mut same_dice));
        if tick % 97 == 0 {
            inspected.reset(&mut dice);
            plain.reset(&mut same_dice);
        }
        let mut running = Vec::new();
        plain.walk(&mut |visit| running.push(visit.running));
        let shown: Vec<_> = states(&inspected)
            .iter()
            .map(|&state| state == State::Running)
            .collect();
        assert_eq!(shown, running, "at tick {tick}");
    }
}

#[test]
fn another_observer_hears_the_same_events() {
    struct Heard(Vec<Change>);

    impl Observer for Heard {
        fn observe(&mut self, event: Event<'_>) {
            self.0.push(event.change);
        }
    }

    let (mut tree, mut heard) = (
        Inspector::new::<()>(bt! { for () { running } }),
        Heard(Vec::new()),
    );
    tree.tick_with(&mut (), &mut heard);
    assert_eq!(states(&tree), [State::Running]);
    tree.halt_with(&mut (), &mut heard);
    assert_eq!(states(&tree), [State::Halted]);
    assert_eq!(heard.0, [Change::Started, Change::Halted]);
}

#[test]
fn a_borrowed_tree_may_be_running_already() {
    let (mut trip, mut rover) = (Trip::new(), Rover::default());
    trip.tick(&mut rover);

    let mut tree = Inspector::new(&mut trip);
    assert_eq!(states(&tree), [State::Running; 2]);
    rover.drive = Status::Failure;
    tree.tick(&mut rover);
    assert_eq!(tree.last_failure().unwrap().cause().label(), Some("drive"));
}

#[test]
fn a_context_may_borrow_anew_on_every_tick() {
    struct Frame<'a>(&'a mut u32);

    let mut tree = Inspector::new(bt! { for Frame<'_> { effect(|frame| *frame.0 += 1) } });
    for start in 0..2 {
        let mut count = start;
        tree.tick(&mut Frame(&mut count));
        assert_eq!(count, start + 1);
    }
    assert_eq!(tree.ticks(), 2);
}

#[test]
fn a_halt_after_a_panic_leaves_nothing_running() {
    let mut tree = Inspector::new(bt! {
        for u32 { reactive_sequence { cond(|n| 10 / *n > 1), running } }
    });
    tree.tick(&mut 1);
    panic::catch_unwind(AssertUnwindSafe(|| tree.tick(&mut 0))).unwrap_err();
    assert_eq!(states(&tree), [State::Running; 3]);

    tree.halt(&mut 1);
    assert_eq!(states(&tree), [State::Halted; 3]);
}

/// Runs a `Trip` or a whole `Mission`, and shows only the one that it runs now.
#[derive(Default)]
struct Plans {
    trip: Trip,
    mission: Mission,
    is_on_mission: bool,
}

impl Plans {
    fn plan(&mut self) -> &mut dyn Behavior<Rover> {
        if self.is_on_mission {
            &mut self.mission
        } else {
            &mut self.trip
        }
    }
}

impl Behavior<Rover> for Plans {
    fn tick(&mut self, rover: &mut Rover) -> Status {
        self.plan().tick(rover)
    }

    fn tick_with(&mut self, rover: &mut Rover, observer: &mut dyn Observer) -> Status {
        let status = self.plan().tick_with(rover, observer);
        self.is_on_mission ^= status != Status::Running;
        status
    }

    fn halt(&mut self, rover: &mut Rover) {
        self.plan().halt(rover);
    }

    fn reset(&mut self, rover: &mut Rover) {
        self.plan().reset(rover);
    }

    fn is_running(&self) -> bool {
        self.trip.is_running() || self.mission.is_running()
    }

    fn walk(&self, visit: &mut dyn FnMut(Visit<'_>)) {
        if self.is_on_mission {
            self.mission.walk(visit);
        } else {
            self.trip.walk(visit);
        }
    }
}

#[test]
fn a_hand_written_subtree_may_swap_its_tree_and_halt_it_in_silence() {
    let mut tree = Inspector::new(bt! { for Rover { subtree(Plans::default()) } });
    let mut rover = Rover::default();
    for drive in [Status::Success, Status::Running] {
        rover.drive = drive;
        tree.tick(&mut rover);
    }
    tree.halt(&mut rover);
    assert_eq!(
        tree.view().to_string(),
        r#"halted     subtree(Plans::default())
succeeded  ├─ timeout(10s)  (tick 1)
succeeded  │  └─ "drive": action(|r| r.drive)  (tick 1)
halted     └─ reactive_sequence
succeeded     ├─ "charged": cond(|r| r.charged)
halted        └─ sequence
halted           └─ "out": subtree(Trip::new())
halted              └─ timeout(10s)
halted                 └─ "drive": action(|r| r.drive)
"#
    );
}
