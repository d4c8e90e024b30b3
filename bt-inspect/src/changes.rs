use std::collections::{HashMap, HashSet};
use std::fmt;

use crate::outline::NodeId;
use crate::text::{self, Palette, STATE_WIDTH, Source, Visible};
use crate::tracker::{Step, Tracker};
use crate::{Place, State};

/// What one tick or halt changed: a piece of a log.
///
/// A node that does just what it did on the tick before is left out, so a guard that keeps holding
/// is quiet. One that is halted and started again is never left out, and displays as `restarted`.
/// A run that starts and ends within the tick appears once, with its result.
///
/// It displays as a line for each change and each new note, and as nothing if there is none.
#[derive(Clone, Debug)]
pub struct Changes<'a> {
    tick: u64,
    /// Each with the number of ticks in a row in which its node has been restarted.
    lines: Vec<(Place<'a>, State, u64)>,
    notes: Vec<&'a str>,
    palette: Palette,
}

impl<'a> Changes<'a> {
    pub(crate) fn new(tracker: &'a Tracker) -> Self {
        let steps = &tracker.steps[tracker.call.first_step..];
        let (now, before) = (by_node(&tracker.steps), by_node(&tracker.previous_steps));
        let is_halt = tracker.call.is_halt;
        let restarts = |step: &Step| tracker.records[step.node].restarts_up_to(tracker.tick);

        // From the end, each node's first step is its last, and only that can leave it running.
        let mut seen = HashSet::new();
        let mut lines: Vec<_> = steps
            .iter()
            .rev()
            .filter(|step| seen.insert(step.node) || step.state != State::Running)
            .filter(|step| {
                is_halt || restarts(step) > 0 || now.get(&step.node) != before.get(&step.node)
            })
            .map(|step| (tracker.outline.place(step.node), step.state, restarts(step)))
            .collect();
        lines.reverse();

        let notes = tracker.notes[tracker.call.first_note..].iter();
        let notes = notes.filter(|note| {
            tracker
                .previous_notes
                .iter()
                .all(|old| old.text != note.text)
        });

        Self {
            tick: tracker.tick,
            lines,
            notes: notes.map(|note| note.text.as_str()).collect(),
            palette: Palette::default(),
        }
    }

    /// Whether nothing changed, and there is no new note.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.notes.is_empty()
    }

    /// Each node that changed and its new state, in the order in which they did.
    pub fn iter(&self) -> impl Iterator<Item = (Place<'a>, State)> {
        self.lines.iter().map(|&(place, state, _)| (place, state))
    }

    /// The [notes](crate::note) that were attached, but for those that the tick before had too.
    pub fn notes(&self) -> impl Iterator<Item = &'a str> {
        self.notes.iter().copied()
    }

    /// Whether to display with ANSI colours. [`Terminal`](crate::Terminal) decides this for you.
    #[must_use]
    pub fn colored(mut self, colored: bool) -> Self {
        self.palette = Palette { colored };
        self
    }
}

fn by_node(steps: &[Step]) -> HashMap<NodeId, Vec<State>> {
    let mut states = HashMap::<_, Vec<_>>::new();
    for step in steps {
        states.entry(step.node).or_default().push(step.state);
    }
    states
}

/// The source line, and the subtrees on the way, since each use of a subtree has the same lines.
fn whereabouts(place: Place<'_>) -> String {
    let mut subtrees = place.path();
    subtrees.pop();
    let names = subtrees.iter().map(|subtree| match subtree.label() {
        Some(label) => Visible(label).to_string(),
        None => place.detail().code(subtree.arguments()),
    });
    let (source, names) = (Source(place.node()), names.collect::<Vec<_>>().join(" › "));
    if subtrees.is_empty() {
        source.to_string()
    } else {
        format!("{source} in {names}")
    }
}

impl fmt::Display for Changes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tick = self.tick;
        for &(place, state, restarts) in &self.lines {
            let remark = text::restart_remark(restarts);
            let state = self
                .palette
                .of(state, text::state_word(state, restarts > 0));
            let source = self.palette.dim(whereabouts(place));
            let indent = "  ".repeat(place.depth());
            writeln!(
                f,
                "tick {tick:<5} {state:STATE_WIDTH$}  {indent}{place}{remark}  {source}"
            )?;
        }
        self.notes()
            .try_for_each(|note| writeln!(f, "tick {tick:<5} {:STATE_WIDTH$}  {note}", "note"))
    }
}
