//! Time, as the explorer keeps it. The clock stands still, except that it may jump to the end of
//! the next timer, and states are compared by the time that their timers have left.

mod timers;

use std::cell::Cell;
use std::time::Duration;

use bt_runtime::__private::terms::Wait;
use bt_runtime::Behavior;

use self::timers::{End, Lateness, Timer};

/// The longest wait on a wrapping clock. An end that is further off than this is past.
const HALF_RANGE: u32 = 1 << 31;
const NANOS_PER_SECOND: u128 = 1_000_000_000;

type Field<'a, W, X> = Box<dyn Fn(&mut W) -> &mut X + 'a>;

/// Where a world keeps the time.
pub(crate) enum Clock<'a, W> {
    Exact(Field<'a, W, Duration>),
    Wrapping { count: Field<'a, W, u32>, hz: u32 },
}

/// One reading of a [`Clock`].
#[derive(Clone, Copy)]
pub(crate) enum Now {
    Exact(Duration),
    Wrapping { count: u32, hz: u32 },
}

// The arguments and the results of the plain functions that timers are shown to.
thread_local! {
    static NOW: Cell<Now> = const { Cell::new(Now::Exact(Duration::ZERO)) };
    /// The time left of the next timer, and what the clock will read at its end.
    static NEXT: Cell<Option<(Duration, Now)>> = const { Cell::new(None) };
    /// The row of the node whose timer is to run out, and the count of a wrapping clock.
    static RUNS_OUT: Cell<(usize, u32)> = const { Cell::new((0, 0)) };
}

impl<W> Clock<'_, W> {
    fn read(&self, world: &mut W) -> Now {
        match *self {
            Self::Exact(ref time) => Now::Exact(*time(world)),
            Self::Wrapping { ref count, hz } => Now::Wrapping {
                count: *count(world),
                hz,
            },
        }
    }

    fn set(&self, world: &mut W, to: Now) {
        match (self, to) {
            (Self::Exact(time), Now::Exact(to)) => *time(world) = to,
            (Self::Wrapping { count, .. }, Now::Wrapping { count: to, .. }) => *count(world) = to,
            _ => unreachable!("a clock is set to a reading of its own sort"),
        }
    }

    pub(crate) fn now(&self, world: &mut W) -> Duration {
        match self.read(world) {
            Now::Exact(time) => time,
            Now::Wrapping { count, hz } => duration(count, hz),
        }
    }

    /// Makes a change to the world, and undoes what it does to the clock.
    pub(crate) fn standing_still(&self, world: &mut W, change: impl FnOnce(&mut W)) {
        let before = self.read(world);
        change(world);
        self.set(world, before);
    }

    /// Moves on to the end of the next timer, if one is running, and says how far that was.
    pub(crate) fn wait(&self, tree: &mut impl Behavior<W>, world: &mut W) -> Duration {
        NEXT.set(None);
        self.visit(tree, world, note_if_next);
        NEXT.get().map_or(Duration::ZERO, |(left, then)| {
            self.set(world, then);
            left
        })
    }

    /// Sets the clock to zero, and each timer to its time left. The result is only for comparing.
    pub(crate) fn rewind(&self, tree: &mut impl Behavior<W>, world: &mut W) {
        self.visit(tree, world, time_left);
        match self {
            Self::Exact(time) => *time(world) = Duration::ZERO,
            Self::Wrapping { count, .. } => *count(world) = 0,
        }
    }

    fn visit(&self, tree: &mut impl Behavior<W>, world: &mut W, change: fn(Timer) -> End) {
        NOW.set(self.read(world));
        timers::change_each(tree, change);
    }
}

/// Ends the wait of the node in this row while the clock stands still, unless a pause has frozen it.
pub(crate) fn run_out<W>(tree: &mut impl Behavior<W>, row: usize, count: u32) {
    RUNS_OUT.set((row, count));
    timers::change_each(tree, |timer| match (timer.end, RUNS_OUT.get()) {
        (End::Exact(Wait::EndsAt(_)), (row, _)) if row == timer.node => End::Exact(Wait::Over),
        (End::AtCount(_), (row, count)) if row == timer.node => End::AtCount(count),
        _ => timer.end,
    });
}

fn note_if_next(Timer { end, .. }: Timer) -> End {
    let running = match (end, NOW.get()) {
        (End::Exact(Wait::EndsAt(end)), Now::Exact(now)) => {
            (end > now).then(|| (end.saturating_sub(now), Now::Exact(end)))
        }
        (End::AtCount(end), Now::Wrapping { count, hz }) => Some(end.wrapping_sub(count))
            .filter(|&left| is_ahead(left))
            .map(|left| (duration(left, hz), Now::Wrapping { count: end, hz })),
        _ => None,
    };
    let candidates = [NEXT.get(), running].into_iter().flatten();
    NEXT.set(candidates.min_by_key(|&(left, _)| left));
    end
}

fn time_left(Timer { end, lateness, .. }: Timer) -> End {
    let overdue = |late: Duration| match lateness {
        Lateness::Ignored => Wait::Over,
        Lateness::Kept => Wait::Overdue(late),
        Lateness::Modulo(period) => Wait::Overdue(from_nanos(
            (late.as_nanos().checked_rem(period.as_nanos())).unwrap_or(0),
        )),
    };
    let counts_left = |left: u32, hz: u32| match lateness {
        _ if is_ahead(left) => left,
        Lateness::Ignored => 0,
        Lateness::Kept => left,
        Lateness::Modulo(period) => {
            let late = left.wrapping_neg().checked_rem(counts(period, hz));
            late.unwrap_or(0).wrapping_neg()
        }
    };
    match (end, NOW.get()) {
        (End::Exact(Wait::EndsAt(end)), Now::Exact(now)) if end > now => {
            End::Exact(Wait::Left(end.saturating_sub(now)))
        }
        (End::Exact(Wait::EndsAt(end)), Now::Exact(now)) => {
            End::Exact(overdue(now.saturating_sub(end)))
        }
        (End::Exact(Wait::Overdue(late)), _) => End::Exact(overdue(late)),
        (End::AtCount(end), Now::Wrapping { count, hz }) => {
            End::CountsLeft(counts_left(end.wrapping_sub(count), hz))
        }
        (End::CountsLeft(left), Now::Wrapping { hz, .. }) => End::CountsLeft(counts_left(left, hz)),
        (End::Exact(Wait::EndsAt(_)), Now::Wrapping { .. }) | (End::AtCount(_), Now::Exact(_)) => {
            panic!(
                "this tree has a timer on the other sort of clock than the explorer was given: \
             `clock` is for a `Clock`, and `wrapping_clock` for a `#[wrapping_clock]`"
            )
        }
        _ => end,
    }
}

fn is_ahead(counts_left: u32) -> bool {
    (1..=HALF_RANGE).contains(&counts_left)
}

/// Rounds up and cuts at half of the range, as a tree does.
fn counts(length: Duration, hz: u32) -> u32 {
    let counts = (length.as_nanos() * u128::from(hz)).div_ceil(NANOS_PER_SECOND);
    u32::try_from(counts).map_or(HALF_RANGE, |counts| counts.min(HALF_RANGE))
}

fn duration(counts: u32, hz: u32) -> Duration {
    Duration::from_secs(counts.into()) / hz
}

#[expect(
    clippy::cast_possible_truncation,
    reason = "they are those of a `Duration`"
)]
fn from_nanos(nanos: u128) -> Duration {
    Duration::new(
        (nanos / NANOS_PER_SECOND) as u64,
        (nanos % NANOS_PER_SECOND) as u32,
    )
}
