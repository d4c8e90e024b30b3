//! `#[wrapping_clock]`. The conformance cases play it across a wrap; these try its far ends.

use std::time::Duration;

use bt_runtime::prelude::*;
use bt_runtime::{Due, WrappingClock};

use crate::robot::{letter, ms};

const HALF: u32 = 1 << 31;

#[derive(Default)]
struct Chip<const HZ: u32 = 1000> {
    count: u32,
    is_busy: bool,
    rounds: Vec<u32>,
}

impl<const HZ: u32> WrappingClock for Chip<HZ> {
    const HZ: u32 = HZ;

    fn count(&self) -> u32 {
        self.count
    }
}

impl<const HZ: u32> Chip<HZ> {
    fn until_free(&mut self) -> Status {
        if self.is_busy {
            Status::Running
        } else {
            Status::Success
        }
    }
}

fn ticks_at<const HZ: u32>(
    tree: &mut impl Behavior<Chip<HZ>>,
    chip: &mut Chip<HZ>,
    counts: &[u32],
) -> String {
    let tick = |&count| {
        chip.count = count;
        letter(tree.tick(chip))
    };
    counts.iter().map(tick).collect()
}

bt! {
    #[wrapping_clock]
    tree Nap(length: Duration) for impl WrappingClock { sleep(|_| self.length) }

    #[wrapping_clock]
    tree Longest for Chip { sleep(2147483648ms) }
}

#[test]
fn a_timer_takes_four_bytes() {
    assert_eq!(size_of::<Longest>(), 5);
}

#[test]
fn a_wait_is_rounded_up_and_never_cut_short() {
    let mut slow = Chip::<3>::default();
    assert_eq!(
        ticks_at(&mut Nap::new(ms(334)), &mut slow, &[u32::MAX, 0, 1]),
        "RRS"
    );
    assert_eq!(
        ticks_at(&mut Nap::new(Duration::ZERO), &mut slow, &[7]),
        "S"
    );
    let around_the_end = [5, HALF + 4, HALF + 5];
    assert_eq!(
        ticks_at(&mut Nap::new(Duration::MAX), &mut slow, &around_the_end),
        "RRR"
    );
    let (mut long, laps) = (Nap::new(ms(1 << 32) + ms(7)), [0, HALF, 0, 6, 7]);
    assert_eq!(
        ticks_at(&mut long, &mut Chip::<1000>::default(), &laps),
        "RRRRS"
    );
    assert_eq!(
        ticks_at(&mut Longest::new(), &mut Chip::default(), &around_the_end),
        "RRS"
    );
    assert_eq!(
        ticks_at(
            &mut Longest::new(),
            &mut Chip::default(),
            &[0, HALF - 1, u32::MAX]
        ),
        "RRS"
    );
}

#[test]
fn what_is_due_is_whole_counts() {
    bt! {
        #[wrapping_clock]
        tree Poll for Chip<3> { timeout(1s) { action(|_| Status::Running, due = |_| Due::After(ms(400))) } }
    }
    let (mut tree, mut chip) = (Poll::new(), Chip::default());
    let dues = [0, 0, 2].map(|count| {
        chip.count = count;
        tree.tick_scheduled(&mut chip).1
    });
    assert_eq!(
        dues[1..],
        [666_666_667, 333_333_334].map(|nanos| Due::After(Duration::from_nanos(nanos)))
    );
}

#[test]
fn a_cooldown_refuses_only_after_its_child_and_for_no_longer_than_its_length() {
    bt! {
        #[wrapping_clock]
        tree Literal for Chip { cooldown(10ms) { success } }
        #[wrapping_clock]
        tree Computed for Chip { cooldown(|_| ms(10)) { success } }
    }
    for mut tree in [
        &mut Literal::new() as &mut dyn Behavior<Chip>,
        &mut Computed::new(),
    ] {
        let counts = [u32::MAX - 4, 4, 5, HALF + 100, HALF + 109, HALF + 99];
        assert_eq!(ticks_at(&mut tree, &mut Chip::default(), &counts), "SFSSFS");
    }
}

#[test]
fn a_beat_outlasts_a_round_that_is_longer_than_the_range() {
    bt! {
        #[wrapping_clock]
        tree Beat for Chip {
            repeat(forever, every = 7ms) {
                action(Chip::until_free, start = |c| c.rounds.push(c.count))
            }
        }
    }
    let (mut tree, mut chip) = (
        Beat::new(),
        Chip {
            is_busy: true,
            ..Chip::default()
        },
    );
    ticks_at(&mut tree, &mut chip, &[0, HALF, u32::MAX]);
    chip.is_busy = false;
    // 2³² is 4 more than a multiple of 7.
    ticks_at(&mut tree, &mut chip, &[0, 1, 2, 3, 9, 10]);
    assert_eq!(chip.rounds, [0, 0, 3, 10]);
}

#[test]
fn a_wait_that_no_tick_reaches_ends_all_the_same() {
    bt! {
        #[wrapping_clock]
        tree Neglect for Chip { while_do_else { action(Chip::until_free), sleep(10ms) } }
    }
    let (mut tree, mut chip) = (Neglect::new(), Chip::default());
    assert_eq!(ticks_at(&mut tree, &mut chip, &[0]), "R");
    chip.is_busy = true;
    assert_eq!(ticks_at(&mut tree, &mut chip, &[5, HALF, u32::MAX]), "RRR");
    chip.is_busy = false;
    assert_eq!(ticks_at(&mut tree, &mut chip, &[2]), "S");
}

#[test]
fn a_pause_may_be_longer_than_the_range() {
    bt! {
        #[wrapping_clock]
        tree Held for Chip { pause_while(|c| c.is_busy) { sleep(10ms) } }
    }
    let (mut tree, mut chip) = (Held::new(), Chip::default());
    ticks_at(&mut tree, &mut chip, &[0]);
    chip.is_busy = true;
    ticks_at(&mut tree, &mut chip, &[4, HALF, u32::MAX]);
    chip.is_busy = false;
    assert_eq!(ticks_at(&mut tree, &mut chip, &[100, 105, 106]), "RRS");
}

#[test]
fn the_cooldown_of_an_idle_subtree_does_not_come_round_again() {
    bt! {
        #[wrapping_clock]
        tree Pump for Chip { cooldown(100ms) { success } }
        tree Direct for Chip { guard(|c| !c.is_busy) { subtree(Pump::new(), on = |c| &mut *c) } }
        #[wrapping_clock]
        tree Boxed(pump: Box<dyn Behavior<Chip>>) for Chip { guard(|c| !c.is_busy) { subtree(pump) } }
    }
    let expression =
        bt! { for Chip { guard(|c| !c.is_busy) { subtree(Direct::new(), on = |c| c) } } };
    let boxed = Boxed::new(Box::new(Pump::new()));
    let trees: [Box<dyn Behavior<Chip>>; 3] = [
        Box::new(Direct::new()),
        Box::new(boxed),
        Box::new(expression),
    ];
    for mut tree in trees {
        let mut chip = Chip::default();
        assert_eq!(ticks_at(&mut tree, &mut chip, &[0, 50]), "SF");
        chip.is_busy = true;
        ticks_at(&mut tree, &mut chip, &[HALF, HALF + 100]);
        chip.is_busy = false;
        assert_eq!(ticks_at(&mut tree, &mut chip, &[50]), "S");
    }
}

#[test]
fn a_tree_asks_for_the_ticks_that_its_cooldown_needs() {
    bt! {
        #[wrapping_clock]
        tree Once for Chip { sequence { cooldown(100ms) { success }, wait_until(|c| c.is_busy) } }
    }
    let (mut tree, mut chip) = (Once::new(), Chip::default());
    let dues = [0, 1, HALF / 2 + 1].map(|count| {
        chip.count = count;
        tree.tick_scheduled(&mut chip).1
    });
    assert_eq!(
        dues,
        [Due::NextTick, Due::After(ms(1 << 30)), Due::OnChange]
    );
}
