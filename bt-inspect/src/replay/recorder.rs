use std::collections::VecDeque;

use super::codec;
use crate::State;
use crate::tracker::Step;

/// The newest ticks that fit the limits, and the state of the tree before them.
#[derive(Clone, Debug)]
pub(crate) struct Recorder {
    max_bytes: usize,
    max_ticks: u64,
    stretches: VecDeque<Stretch>,
    bytes: usize,
    ticks: u64,
    dropped_ticks: u64,
    /// By node, as far as the last one that a dropped tick mentions.
    initial_states: Vec<State>,
}

/// Ticks in a row that have the same steps, as those of a tree at rest do.
#[derive(Clone, Debug)]
pub(super) struct Stretch {
    pub ticks: u64,
    pub steps: Box<[u8]>,
}

impl Stretch {
    /// The queue may have twice the room that it uses, and three times while it moves to a larger
    /// block. An allocator keeps a header, and rounds sizes up.
    const OVERHEAD: usize = 3 * size_of::<Self>() + 24;

    fn bytes(&self) -> usize {
        self.steps.len() + Self::OVERHEAD
    }
}

impl Default for Recorder {
    fn default() -> Self {
        Self {
            max_bytes: 32 << 20,
            max_ticks: u64::MAX,
            stretches: VecDeque::new(),
            bytes: 0,
            ticks: 0,
            dropped_ticks: 0,
            initial_states: Vec::new(),
        }
    }
}

impl Recorder {
    pub(crate) fn limit_bytes(&mut self, bytes: usize) {
        self.max_bytes = bytes;
        self.drop_oldest();
    }

    pub(crate) fn limit_ticks(&mut self, ticks: u64) {
        self.max_ticks = ticks;
        self.drop_oldest();
    }

    /// Takes the steps of a tick that is over. Tick 0 is what came before the first.
    pub(crate) fn push(&mut self, tick: u64, steps: &[Step]) {
        if tick == 0 {
            return apply(&mut self.initial_states, steps.iter().copied());
        }
        let steps = codec::encode(steps);
        match self.stretches.back_mut() {
            Some(last) if *last.steps == steps => last.ticks += 1,
            _ => {
                let steps = steps.into_boxed_slice();
                let stretch = Stretch { ticks: 1, steps };
                self.bytes += stretch.bytes();
                self.stretches.push_back(stretch);
            }
        }
        self.ticks += 1;
        self.drop_oldest();
    }

    pub(super) fn stretches(&self) -> impl Iterator<Item = &Stretch> {
        self.stretches.iter()
    }

    pub(super) fn dropped_ticks(&self) -> u64 {
        self.dropped_ticks
    }

    pub(super) fn initial_state(&self, node: usize) -> State {
        self.initial_states.get(node).copied().unwrap_or_default()
    }

    fn drop_oldest(&mut self) {
        while let Some(oldest) = self.stretches.front_mut() {
            let excess = if self.bytes > self.max_bytes {
                oldest.ticks
            } else {
                oldest.ticks.min(self.ticks.saturating_sub(self.max_ticks))
            };
            if excess == 0 {
                break;
            }
            apply(&mut self.initial_states, codec::decode(&oldest.steps));
            oldest.ticks -= excess;
            self.ticks -= excess;
            self.dropped_ticks += excess;
            if oldest.ticks == 0 {
                self.bytes -= oldest.bytes();
                self.stretches.pop_front();
            }
        }

        let length = self.stretches.len();
        if self.stretches.capacity() > 2 * length.max(2) {
            self.stretches.shrink_to(length + length / 2);
        }
    }
}

fn apply(states: &mut Vec<State>, steps: impl Iterator<Item = Step>) {
    for Step { node, state } in steps {
        if node >= states.len() {
            states.resize(node + 1, State::Idle);
        }
        states[node] = state;
    }
}
