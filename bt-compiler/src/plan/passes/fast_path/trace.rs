//! Following the general code with what is known, and finding the paths that are worth keeping.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::known::Point;
use super::sharing::divide;
use super::survey::Survey;
use crate::arena::Arena;
use crate::outcome::Outcome;
use crate::plan::code::{Condition, ENTRY, Exit, Instruction, Label, Slot};
use crate::plan::layout::{Field, Interval};
use crate::plan::passes::access::{only_changes_reports, ways};

/// A block is copied for at most this many different values of the locals. Nodes that are nested
/// would otherwise multiply them.
const MAX_VARIANTS: usize = 4;

/// Each hand-over restores the locals that are set. Inside a loop none is ever done with, so a long
/// row of nodes would pile them up.
const MAX_LOCALS: usize = 16;

/// A last resort for a shape that the other limits miss: past this many copies for each block of the
/// general code, the remaining paths are left to that.
const MAX_COPIES_PER_BLOCK: usize = 32;

/// The copies of blocks, which have labels of their own. The first is the entry's.
pub(super) type Copies = Arena<Label, Copy>;

pub(super) struct Copy {
    pub(super) point: Point,
    pub(super) instructions: Vec<Instruction>,
    pub(super) onward: Onward,
    pub(super) worth: Worth,
}

pub(super) enum Onward {
    /// The block was not copied.
    Unfollowed,
    /// The block's own exit, leading to copies.
    Exit(Exit),
    /// A jump by the place in a field. The arms are in order, and cover all that it can be.
    ByPlace(Field, Vec<Arm>),
}

pub(super) struct Arm {
    pub(super) places: Interval,
    pub(super) copy: Label,
    /// Where the general code's test sends these places.
    pub(super) general: Point,
}

/// The best that a copy leads to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Worth {
    Nothing,
    /// The conditions by which an idle tree chooses what to start, or finds nothing to do.
    Choosing,
    Steady,
}

/// Returns `None` if no tick is steady.
pub(super) fn trace(survey: &Survey<'_>) -> Option<Copies> {
    let mut tracer = Tracer {
        survey,
        copies: Copies::default(),
        labels: HashMap::new(),
        variants: HashMap::new(),
        pending: Vec::new(),
    };
    tracer.copy_for(ENTRY, Point::entry());
    while let Some(label) = tracer.pending.pop() {
        tracer.follow(label);
    }

    let mut copies = tracer.copies;
    let mut last_first: Vec<_> = copies.ids().collect();
    last_first.sort_by_key(|&label| Reverse(copies[label].point.block));
    for label in last_first {
        let targets = match &copies[label].onward {
            Onward::Unfollowed => Vec::new(),
            Onward::Exit(exit) => exit.targets(),
            Onward::ByPlace(_, arms) => arms.iter().map(|arm| arm.copy).collect(),
        };
        let worths = targets.into_iter().map(|target| copies[target].worth);
        copies[label].worth = worths.fold(copies[label].worth, Worth::max);
    }
    (copies[ENTRY].worth == Worth::Steady).then_some(copies)
}

struct Tracer<'a> {
    survey: &'a Survey<'a>,
    copies: Copies,
    labels: HashMap<Point, Label>,
    /// How many copies of a block have been followed with the same places known.
    variants: HashMap<(Label, BTreeMap<Field, Interval>), usize>,
    pending: Vec<Label>,
}

impl Tracer<'_> {
    /// The copy for a point that the general block `from` leads to.
    fn copy_for(&mut self, from: Label, point: Point) -> Label {
        let point = point.advanced(self.survey);
        // The fast path has no loops.
        let goes_back = point.block <= from && self.copies.len() > 0;
        if !goes_back && let Some(&known) = self.labels.get(&point) {
            return known;
        }
        let label = self.copies.push(Copy {
            point: point.clone(),
            instructions: Vec::new(),
            onward: Onward::Unfollowed,
            worth: Worth::Nothing,
        });
        if !goes_back {
            self.labels.insert(point, label);
            self.pending.push(label);
        }
        label
    }

    fn follow(&mut self, label: Label) {
        let (survey, mut point) = (self.survey, self.copies[label].point.clone());
        let (from, block) = (point.block, &survey.general[point.block]);
        let main = point.interval(Slot::Field(Field::Main), survey);
        let is_idle = main == Some(Interval::only(0));
        let only_asks = !matches!(
            block.exit,
            Exit::If(Condition::Succeeds(_), ..) | Exit::Call { .. }
        );
        let may_be_choosing =
            main.is_some_and(|main| main.first == 0) && survey.is_calm[from] && only_asks;
        if !(may_be_choosing || survey.may_be_steady[from] && !is_idle) {
            return;
        }
        let variants = (self.variants.entry((from, point.places.clone()))).or_default();
        *variants += 1;
        let is_full = self.copies.len() > MAX_COPIES_PER_BLOCK * survey.general.len();
        if *variants > MAX_VARIANTS || point.locals.len() > MAX_LOCALS || is_full {
            return;
        }

        let instructions = point.absorb(&block.instructions, survey);
        let onward = self.onward(&point, &block.exit);
        let worth = match block.exit {
            Exit::If(Condition::Holds(_), ..) | Exit::Return(_) if is_idle => Worth::Choosing,
            Exit::Return(Some(Outcome::Running)) => Worth::Steady,
            _ => Worth::Nothing,
        };
        let copy = &mut self.copies[label];
        (copy.instructions, copy.onward, copy.worth) = (instructions, onward, worth);
    }

    fn onward(&mut self, point: &Point, exit: &Exit) -> Onward {
        let (survey, from) = (self.survey, point.block);
        if let Some(target) = point.decides(exit, survey) {
            return Onward::Exit(Exit::Goto(self.copy_for(from, point.at(target))));
        }
        if let Some(field) = survey.place_tested_by(exit)
            && let Some(places) = point.interval(Slot::Field(field), survey)
            && !only_changes_reports(survey.general, &ways(exit, places))
        {
            let ranges = divide(survey, exit, field, places).into_iter();
            let arms = ranges.map(|(places, target)| {
                let mut narrowed = point.at(target);
                narrowed.learn(field, places);
                Arm {
                    places,
                    copy: self.copy_for(from, narrowed),
                    general: point.at(target),
                }
            });
            return Onward::ByPlace(field, arms.collect());
        }

        // A tick begins by testing all the slow stops at once.
        if let Exit::If(Condition::Stopping(ref all), yes, no) = *exit
            && from == ENTRY
        {
            let calm = Point {
                nothing_is_stopping: true,
                ..point.at(no)
            };
            let yes = self.copy_for(from, point.at(yes));
            let no = self.copy_for(from, calm);
            return Onward::Exit(Exit::If(Condition::Stopping(all.clone()), yes, no));
        }

        let mut point = point.clone();
        // A control may halt its children.
        point.nothing_is_stopping &= !matches!(exit, Exit::Call { .. });
        let (first_new, mut exit) = (self.pending.len(), exit.clone());
        exit.redirect(|target| self.copy_for(from, point.at(target)));
        // What follows `Running` is traced first, so that it is never the variant too many.
        if let Exit::Call { targets, .. } = exit {
            let running = Outcome::STATUSES.into_iter().zip(targets);
            let running = running.filter(|(outcome, _)| *outcome == Outcome::Running);
            let running: Vec<_> = running.map(|(_, target)| target).collect();
            self.pending[first_new..].sort_by_key(|label| running.contains(label));
        }
        Onward::Exit(exit)
    }
}
