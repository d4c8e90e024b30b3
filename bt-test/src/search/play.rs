//! Playing one story that a test has written down.

use std::hash::Hash;

use bt_runtime::Behavior;

use super::queue::Cost;
use super::{Failure, Search, Turn};
use crate::model::{Move, Phase};
use crate::{Report, Step, names};

impl<T: Behavior<W>, W, K: Eq + Hash> Search<'_, '_, T, W, K> {
    /// Makes the moves of a story. What a claim still waits for after them is left to the search.
    #[track_caller]
    pub(crate) fn play(mut self, steps: &[Step]) -> Result<Report, Failure> {
        let (mut state, mut phase) = ((self.model.build)(), Phase::Ticking);
        let (mut link, mut cost) = (None, Cost::default());
        for turn in self.turns(steps) {
            self.model.choices.replay(&turn.answers);
            match self.model.apply(&mut state, turn.next, &mut self.coverage) {
                Err(broken) => return Err(self.failure(link, turn, broken.breach)),
                Ok(outcome) if outcome.phase == Phase::Ended => return Ok(self.report()),
                Ok(outcome) => phase = outcome.phase,
            }
            cost = cost.after(turn.next);
            link = Some(self.trail.push(link, turn));
        }
        if !self.keeps_edges_of(phase) {
            return Ok(self.report());
        }
        self.is_calm = true;
        self.run_from(state, phase, link, cost)
    }

    #[track_caller]
    fn turns(&self, steps: &[Step]) -> Vec<Turn> {
        let (mut turns, mut answers) = (Vec::new(), Box::default());
        for step in steps {
            let (next, count) = match *step {
                Step::Event(ref name) => (Move::Event(self.event_named(name)), 1),
                Step::Wait => (Move::Wait, 1),
                Step::Reload => (Move::Reload, 1),
                Step::Restart => (Move::Restart, 1),
                Step::Tick => (Move::Tick, 1),
                Step::Ticks(count) => (Move::Tick, count),
                Step::Halt => (Move::Halt, 1),
                Step::Answers(ref given) => {
                    answers = given.as_slice().into();
                    continue;
                }
            };
            for _ in 0..count {
                let answers = if next.is_call() {
                    std::mem::take(&mut answers)
                } else {
                    Box::default()
                };
                turns.push(Turn { next, answers });
            }
        }
        turns
    }

    #[track_caller]
    fn event_named(&self, name: &str) -> usize {
        let known = self.model.events.iter().map(|event| event.name.as_str());
        let Some(index) = known.clone().position(|known| known == name) else {
            panic!(
                "no event is called {name:?}: {}",
                names::suggestion(name, known)
            );
        };
        index
    }
}
