//! Reading what a `Traced` tree wrote on a chip.

mod frames;
mod gap;

use std::error::Error;
use std::{fmt, mem, ptr};

use bt_runtime::__private::{Observed, Watch, lent_by};
use bt_runtime::{Behavior, Node, Observer, Status};

use self::frames::{Frame, Piece, Record, Reports};
pub use self::gap::Gap;
use crate::Recorder;

/// Turns the bytes from a chip's `TraceRing` into a [`Recorder`], and so into a replay.
///
/// The bytes hold only numbers, so it needs a tree that is compiled from the same source as the
/// chip's. That tree is never ticked.
///
/// ```no_run
/// use bt_inspect::TraceReader;
/// use bt_runtime::prelude::*;
///
/// # bt! { tree Door for bool { cond(|is_open| *is_open) } }
/// let trace = TraceReader::new(&Door::new()).read(&std::fs::read("door.trace")?)?;
/// trace.gaps.iter().for_each(|gap| eprintln!("{gap}"));
/// trace.recorder.replay().save("door.html")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct TraceReader {
    blank: Recorder,
    tables: Vec<Table>,
}

/// The nodes of a tree or of a subtree.
#[derive(Clone, Debug)]
struct Table {
    rows: &'static [Node],
    /// The `subtree` nodes that lead to it. A tree that was only added to the reader has no way.
    way: Option<Vec<&'static Node>>,
}

/// What a chip's tree did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// Its ticks. One without an event has no time.
    pub recorder: Recorder,
    /// Where events are missing.
    pub gaps: Vec<Gap>,
}

/// Why bytes could not be read as a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TraceError {
    /// They hold no tick that is whole.
    NoTicks,
    /// They are from a tree with other nodes or other source text.
    AnotherTree,
    /// The tree in this `subtree` node is not one that the reader has.
    AnotherSubtree(&'static Node),
}

impl TraceReader {
    /// A reader for the traces of `tree`, which should be idle.
    #[must_use]
    pub fn new<C: ?Sized>(tree: &(impl Behavior<C> + ?Sized)) -> Self {
        Self {
            blank: Recorder::new(tree),
            tables: tables(tree),
        }
    }

    /// Adds a subtree that the idle tree does not hold, as one that `new = ..` builds.
    #[must_use]
    pub fn with_subtree<C: ?Sized>(mut self, tree: &(impl Behavior<C> + ?Sized)) -> Self {
        let tables = tables(tree).into_iter();
        self.tables
            .extend(tables.map(|table| Table { way: None, ..table }));
        self
    }

    /// Reads a trace, which may begin and end anywhere.
    ///
    /// # Errors
    ///
    /// If the bytes are no trace, or any of them are from another tree.
    pub fn read(&self, bytes: &[u8]) -> Result<Trace, TraceError> {
        let mut trace = Trace {
            recorder: self.blank.clone(),
            gaps: Vec::new(),
        };
        let (mut gap, mut last_number) = (Gap::default(), None::<u32>);
        for piece in frames::pieces(bytes) {
            match piece {
                Piece::Overflow => gap.ring_was_full = true,
                Piece::Damage(bytes) => gap.damaged_bytes += bytes,
                Piece::Frame(frame) => {
                    let expected = last_number.map_or(0, |last| last.wrapping_add(1));
                    let lost = frame.number.checked_sub(expected);
                    // Other bytes between two frames, as a boot message is, have cost no event.
                    let mut gap = mem::take(&mut gap);
                    if lost != Some(0) {
                        gap.lost_calls = lost.or(Some(frame.number));
                        gap.is_restart = lost.is_none();
                        trace.add_gap(gap);
                    }
                    last_number = Some(frame.number);
                    self.play_frame(&frame, &mut trace.recorder)?;
                }
            }
        }
        if gap != Gap::default() {
            trace.add_gap(gap);
        }
        last_number.map(|_| trace).ok_or(TraceError::NoTicks)
    }

    fn play_frame(&self, frame: &Frame, recorder: &mut Recorder) -> Result<(), TraceError> {
        for _ in 0..frame.quiet {
            drop(recorder.tick());
        }
        let call = if frame.is_halt {
            recorder.halt()
        } else {
            recorder.tick()
        };
        let mut call = call.at(frame.time);
        (frame.reports.as_ref()).map_or(Ok(()), |reports| self.play(reports, &[], &mut call))
    }

    /// Makes the calls that the chip's tree made, now on the code that an observed tree has.
    fn play(
        &self,
        reports: &Reports,
        way: &[&'static Node],
        observer: &mut dyn Observer,
    ) -> Result<(), TraceError> {
        let stranger = way
            .last()
            .copied()
            .map_or(TraceError::AnotherTree, TraceError::AnotherSubtree);
        let rows = self.rows(reports.tree_id, way).ok_or(stranger)?;
        let mut watch = Observed::new(rows, observer);
        for &(row, ref record) in &reports.records {
            let node = rows.get(row as usize).ok_or(stranger)?;
            match *record {
                Record::Change(change) => watch.report(row, change),
                Record::Halted { from } => watch.halted(row, from),
                Record::Because(why) => watch.because(row, why),
                Record::Subtree(ref inner) => {
                    let mut result = Ok(());
                    watch.enter(row, |caller| {
                        if let (_, Some(observer)) = lent_by(caller.host) {
                            result = self.play(inner, &[way, &[node]].concat(), observer);
                        }
                        Status::Success
                    });
                    result?;
                }
            }
        }
        Ok(())
    }

    /// Two trees that are written alike have one id and differ in their lines, so the way decides.
    fn rows(&self, tree_id: u32, way: &[&'static Node]) -> Option<&'static [Node]> {
        let mut alike = self
            .tables
            .iter()
            .filter(|table| table.rows[0].__tree_id() == tree_id);
        let in_place = alike
            .clone()
            .find(|table| table.way.as_deref() == Some(way));
        let table = in_place.or_else(|| alike.find(|_| !way.is_empty()))?;
        Some(table.rows)
    }
}

fn tables<C: ?Sized>(tree: &(impl Behavior<C> + ?Sized)) -> Vec<Table> {
    let mut tables = Vec::new();
    tree.walk(&mut |visit| {
        let rows = visit.__table();
        if ptr::eq(visit.path.node(), rows.as_ptr()) {
            let mut way: Vec<_> = visit.path.nodes().collect();
            way.pop();
            way.retain(|node| node.kind() != "inline");
            tables.push(Table {
                rows,
                way: Some(way),
            });
        }
    });
    tables
}

impl Trace {
    fn add_gap(&mut self, gap: Gap) {
        self.recorder.tick().tracker().tree_is_idle();
        self.recorder
            .note(format_args!("{gap}. What was running is shown as halted."));
        self.gaps.push(Gap {
            tick: self.recorder.ticks(),
            ..gap
        });
    }
}

impl fmt::Display for TraceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoTicks => f.write_str("these bytes hold no whole tick of a trace"),
            Self::AnotherTree => f.write_str(
                "this trace is from another tree: build the reader from the source that the chip runs",
            ),
            Self::AnotherSubtree(node) => write!(
                f,
                "this trace has another tree in `{node}`: build the reader from the source that the \
                 chip runs, and pass a tree that is made at run time to `with_subtree`"
            ),
        }
    }
}

impl Error for TraceError {}
