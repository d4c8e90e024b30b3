//! Telling a story. A search keeps only its moves, so they are made once more, with a recorder.

mod deeds;

use std::time::Duration;

use bt_inspect::Recorder;
use bt_runtime::{Behavior, Status};

use self::deeds::Deeds;
use crate::counterexample::Story;
use crate::model::{Breach, Model, Move, State};
use crate::search::{Failure, Turn};
use crate::{Counterexample, Step, step};

pub(crate) const NOT_REPEATABLE: &str = "the same steps gave another result when they were played again: \
    the tree and the world must not share state with their clones, or read real time or chance";

/// A tick or a halt, with what came before it.
#[derive(Default, PartialEq)]
struct Chapter {
    /// Such as `"shot at", tick: Running`.
    happenings: Vec<String>,
    /// What the nodes did.
    details: Vec<String>,
}

struct Teller<'m, 'a, T, W> {
    model: &'m Model<'a, T, W>,
    state: State<T, W>,
    recorder: Recorder,
    deeds: Deeds,
    chapters: Vec<Chapter>,
    /// What has happened since the last tick or halt.
    happenings: Vec<String>,
    steps: Vec<Step>,
    description: Option<String>,
}

pub(crate) fn tell<T: Behavior<W>, W>(
    model: &Model<'_, T, W>,
    failure: &Failure,
) -> Counterexample {
    let state = (model.build)();
    let mut teller = Teller {
        model,
        recorder: Recorder::new(&state.tree),
        deeds: Deeds::of(&state.tree),
        state,
        chapters: Vec::new(),
        happenings: Vec::new(),
        steps: Vec::new(),
        description: None,
    };
    let breach = failure.turns.iter().find_map(|turn| teller.play(turn));
    let is_loop = matches!(failure.breach, Breach::LoopsWithout(_) | Breach::NeverRests);
    let is_repeated = match (&breach, &failure.breach) {
        (Some(Breach::Panic(_)), Breach::Panic(_)) => true,
        (Some(again), first) => again == first,
        (None, _) => is_loop,
    };
    assert!(is_repeated, "{NOT_REPEATABLE}");

    let ticks = teller.chapters.len();
    let mut text = paragraphs(&teller.chapters);
    if !teller.happenings.is_empty() {
        text += &["      ", &teller.happenings.join(", "), "\n"].concat();
    }
    if is_loop {
        let first = ticks + 1 - failure.ticks_in_loop;
        text += &[
            "      and again from step ",
            &first.to_string(),
            ", for ever\n",
        ]
        .concat();
    }
    let (claim, headline) = headline(model, &failure.breach);
    Counterexample(Box::new(Story {
        claim,
        headline,
        text,
        ticks,
        steps: teller.steps,
        recorder: teller.recorder,
    }))
}

impl<T: Behavior<W>, W> Teller<'_, '_, T, W> {
    fn play(&mut self, turn: &Turn) -> Option<Breach> {
        let (model, state, deeds) = (self.model, &mut self.state, &mut self.deeds);
        model.choices.replay(&turn.answers);
        let now = model.now(&mut state.world);
        let result = match turn.next {
            Move::Tick => model.apply(state, turn.next, &mut (self.recorder.tick().at(now), deeds)),
            Move::Halt => model.apply(state, turn.next, &mut (self.recorder.halt().at(now), deeds)),
            _ => model.apply(state, turn.next, deeds),
        };
        let (status, waited) = match &result {
            Ok(outcome) => (outcome.status, outcome.waited),
            Err(broken) => (broken.status, Duration::ZERO),
        };
        let (step, happening) = match turn.next {
            Move::Event(index) => {
                let name = &model.events[index].name;
                (Step::event(name), format!("{name:?}"))
            }
            Move::Wait => (Step::Wait, format!("wait {waited:?}")),
            Move::Reload => (Step::Reload, "save and load".to_owned()),
            Move::Restart => (Step::Restart, "save, restart and load".to_owned()),
            Move::Tick => (Step::Tick, "tick".to_owned()),
            Move::Halt => (Step::Halt, "halt".to_owned()),
        };
        if !turn.answers.is_empty() {
            self.steps.push(Step::Answers(turn.answers.to_vec()));
        }
        step::push(&mut self.steps, step);
        self.happenings.push(happening);
        if turn.next.is_call() {
            self.end_chapter(status);
        }
        result.err().map(|broken| broken.breach)
    }

    fn end_chapter(&mut self, status: Option<Status>) {
        let (mut details, changes) = (self.deeds.take(), self.recorder.changes());
        details.extend(changes.notes().map(|note| format!("note       {note}")));

        let mut happenings = std::mem::take(&mut self.happenings);
        if let [before @ .., _] = &happenings[..]
            && !before.is_empty()
        {
            self.recorder
                .note(format_args!("after {}", before.join(", ")));
        }
        if let (Some(call), Some(status)) = (happenings.last_mut(), status) {
            *call = format!("{call}: {status}");
        }

        let description = (self.model.describe.as_ref()).map(|it| it(&self.state.world));
        if let Some(new) = description.filter(|new| self.description.as_ref() != Some(new)) {
            self.recorder.note(&new);
            details.push(format!("world      {new}"));
            self.description = Some(new);
        }
        self.chapters.push(Chapter {
            happenings,
            details,
        });
    }
}

/// The chapters, numbered from 1. Those that only repeat one another are told once.
fn paragraphs(chapters: &[Chapter]) -> String {
    let (mut lines, mut first) = (Vec::new(), 1);
    for same in chapters.chunk_by(|a, b| a == b) {
        let numbers = match same.len() {
            1 => first.to_string(),
            count => format!("{first}-{}", first + count - 1),
        };
        lines.push(format!("{numbers:>4}. {}\n", same[0].happenings.join(", ")));
        lines.extend(
            same[0]
                .details
                .iter()
                .map(|line| format!("        {line}\n")),
        );
        first += same.len();
    }
    lines.concat()
}

/// The name of the claim, and what went wrong with it.
fn headline<T, W>(model: &Model<'_, T, W>, breach: &Breach) -> (Option<String>, String) {
    let (claim, problem) = match *breach {
        Breach::Always(index) => (&model.always[index], "does not always hold"),
        Breach::AtRest(index) => (&model.at_rest[index], "does not hold at rest"),
        Breach::EndsWithout(index) => (&model.eventually[index], "does not hold when the run ends"),
        Breach::LoopsWithout(index) => (&model.eventually[index], "never comes to hold"),
        Breach::NeverRests => (
            &model.at_rest[0],
            "is to hold at rest, but the halted tree never stops (no event comes between halts, \
             so a slow stop must end in `between_ticks`)",
        ),
        Breach::Panic(ref message) => return (None, format!("the last step panics: {message}")),
    };
    let name = &claim.name;
    (Some(name.clone()), format!("{name:?} {problem}"))
}
