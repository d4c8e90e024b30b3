use std::fmt;

use crate::text::{self, Palette, STATE_WIDTH};
use crate::tracker::Tracker;
use crate::{Place, State};

/// The tree with each node's present state.
///
/// It displays as indented text. A result from before the last tick is dim, and names its tick:
///
/// ```text
/// running    sequence
/// succeeded  ├─ action(Undock)  (tick 3)
/// running    ├─ action(Navigate)
/// idle       └─ action(Dock)
/// ```
#[derive(Clone, Copy)]
pub struct View<'a> {
    tracker: &'a Tracker,
    palette: Palette,
}

impl<'a> View<'a> {
    pub(crate) fn new(tracker: &'a Tracker) -> Self {
        Self {
            tracker,
            palette: Palette::default(),
        }
    }

    /// Every node and its state, in source order.
    pub fn states(self) -> impl Iterator<Item = (Place<'a>, State)> {
        let places = self.tracker.outline.places();
        places.map(move |place| (place, self.state(place)))
    }

    /// Each node that the last tick halted and started again, with the number of ticks in a row
    /// that have done so. An action that restarts on every tick gets nowhere.
    pub fn restarting(self) -> impl Iterator<Item = (Place<'a>, u64)> {
        let places = self.tracker.outline.places();
        (places.map(move |place| (place, self.restarts(place)))).filter(|&(_, ticks)| ticks > 0)
    }

    /// Whether to display with ANSI colours. [`Terminal`](crate::Terminal) decides this for you.
    #[must_use]
    pub fn colored(mut self, colored: bool) -> Self {
        self.palette = Palette { colored };
        self
    }

    pub(crate) fn tick(self) -> u64 {
        self.tracker.tick
    }

    /// At most `rows` lines, the last of which counts the nodes left out. What is running is the
    /// last to go, and before that what was ticked just now, and the children of what is running.
    pub(crate) fn lines(self, rows: usize) -> Vec<String> {
        let mut places: Vec<_> = self.tracker.outline.places().enumerate().collect();
        let total = places.len();
        if total > rows {
            places.sort_by_key(|&(_, place)| {
                let is_running = |place| self.state(place).is_in_a_run();
                let is_near = place.parent().is_none_or(is_running);
                (
                    !is_running(place),
                    !self.is_fresh(place),
                    !is_near,
                    place.depth(),
                )
            });
            places.truncate(rows.saturating_sub(1));
            places.sort_by_key(|&(position, _)| position);
        }

        let mut lines: Vec<_> = places.iter().map(|&(_, place)| self.line(place)).collect();
        if total > rows {
            let note = format!("… {} more nodes", total - lines.len());
            lines.push(self.palette.dim(note).to_string());
        }
        lines
    }

    fn state(self, place: Place<'_>) -> State {
        self.tracker.records[place.id].state
    }

    pub(crate) fn restarts(self, place: Place<'_>) -> u64 {
        self.tracker.records[place.id].restarts_up_to(self.tracker.tick)
    }

    fn is_fresh(self, place: Place<'_>) -> bool {
        match self.state(place) {
            State::Idle => false,
            State::Running | State::Stopping => true,
            _ => self.tracker.records[place.id].tick == self.tracker.tick,
        }
    }

    fn line(self, place: Place<'_>) -> String {
        let (state, branches) = (self.state(place), place.branches());
        if self.is_fresh(place) {
            let restarts = self.restarts(place);
            let word = self
                .palette
                .of(state, text::state_word(state, restarts > 0));
            let (text, remark) = (
                self.palette.of(state, place),
                text::restart_remark(restarts),
            );
            return format!("{word:STATE_WIDTH$}  {branches}{text}{remark}");
        }
        let text = match state {
            State::Idle => place.to_string(),
            _ => format!("{place}  (tick {})", self.tracker.records[place.id].tick),
        };
        let (word, text) = (self.palette.of(state, state).dim(), self.palette.dim(text));
        format!("{word:STATE_WIDTH$}  {branches}{text}")
    }
}

impl fmt::Display for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.states()
            .try_for_each(|(place, _)| writeln!(f, "{}", self.line(place)))
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.states()).finish()
    }
}

#[cfg(test)]
mod tests {
    use bt_runtime::prelude::*;

    use crate::Inspector;

    #[test]
    fn a_small_window_keeps_what_is_running() {
        let mut tree = Inspector::new::<()>(bt! {
            for () { sequence { sequence { success, success }, success, inverter { running } } }
        });
        tree.tick(&mut ());
        tree.tick(&mut ());

        assert_eq!(
            tree.view().lines(5),
            [
                "running    sequence",
                "succeeded  ├─ sequence  (tick 1)",
                "running    └─ inverter",
                "running       └─ running",
                "… 3 more nodes",
            ]
        );
        assert_eq!(
            tree.view().lines(7).join("\n") + "\n",
            tree.view().to_string()
        );
        assert_eq!(tree.view().lines(0), ["… 7 more nodes"]);
    }
}
