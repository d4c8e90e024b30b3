mod batches;

use std::collections::VecDeque;
use std::sync::Arc;

use super::codec;
use crate::time::Time;
use crate::tracker::Step;
use crate::{Outline, State};

/// A live page is sent about this much at a time. It is copied while the history is locked, which
/// is all that a tick can have to wait for.
const BATCH_BYTES: usize = 32 << 10;

/// The newest ticks that fit the limits, and the state of the tree before them.
#[derive(Clone, Debug)]
pub(crate) struct History {
    pub is_wall_time: bool,
    #[cfg(feature = "live")]
    pub pulse: crate::live::Pulse,
    pub(super) outline: Arc<Outline>,
    max_bytes: usize,
    max_ticks: u64,
    /// Every tick that is kept but the newest, and the memory that they take.
    stretches: VecDeque<Stretch>,
    bytes: usize,
    /// The tick in which the oldest stretch began. That tick itself may have been dropped.
    start: u64,
    dropped_ticks: u64,
    /// By node, as far as the last one that a dropped tick mentions.
    initial_states: Vec<State>,
    /// The same after the last stretch.
    final_states: Vec<State>,
    /// One for each batch of stretches but the oldest, so that a page can begin with the newest.
    checkpoints: VecDeque<Checkpoint>,
    bytes_since_checkpoint: usize,
    /// It stands apart, because a halt or a note may still add to it. Tick 0 is before the first.
    newest: Tick,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tick {
    pub number: u64,
    pub time: Option<Time>,
    pub body: Vec<u8>,
}

/// Ticks in a row that have the same body, as those of a tree at rest do.
#[derive(Clone, Debug)]
struct Stretch {
    last_tick: u64,
    /// Of the first tick and the last.
    times: [Option<Time>; 2],
    body: Box<[u8]>,
}

/// The state of the tree before a stretch.
#[derive(Clone, Debug)]
struct Checkpoint {
    first_tick: u64,
    states: Box<[State]>,
}

impl Checkpoint {
    fn bytes(&self) -> usize {
        self.states.len() + Stretch::OVERHEAD
    }
}

impl Stretch {
    /// About what its count, time and length add to its body in a batch.
    const HEADER: usize = 10;

    /// The queue may have twice the room that it uses, and three times while it moves to a larger
    /// block. An allocator keeps a header, and rounds sizes up.
    const OVERHEAD: usize = 3 * size_of::<Self>() + 24;

    fn bytes(&self) -> usize {
        self.body.len() + Self::OVERHEAD
    }

    fn is_repeated_by(&self, tick: &Tick) -> bool {
        *self.body == tick.body && self.times[1].is_some() == tick.time.is_some()
    }
}

impl History {
    pub(super) fn new(outline: Outline) -> Self {
        Self {
            is_wall_time: false,
            #[cfg(feature = "live")]
            pulse: crate::live::Pulse::new(),
            outline: Arc::new(outline),
            max_bytes: 32 << 20,
            max_ticks: u64::MAX,
            stretches: VecDeque::new(),
            bytes: 0,
            start: 1,
            dropped_ticks: 0,
            initial_states: Vec::new(),
            final_states: Vec::new(),
            checkpoints: VecDeque::new(),
            bytes_since_checkpoint: 0,
            newest: Tick::default(),
        }
    }

    pub(crate) fn limit_bytes(&mut self, bytes: usize) {
        self.max_bytes = bytes;
        self.drop_oldest();
    }

    pub(crate) fn limit_ticks(&mut self, ticks: u64) {
        self.max_ticks = ticks;
        self.drop_oldest();
    }

    pub(super) fn dropped_ticks(&self) -> u64 {
        self.dropped_ticks
    }

    /// Takes the next tick, or more of the newest. `tick` is left holding a buffer to use again.
    pub(super) fn put(&mut self, tick: &mut Tick) {
        std::mem::swap(&mut self.newest, tick);
        #[cfg(feature = "live")]
        self.pulse.end_call(tick.number != self.newest.number);
        if tick.number != self.newest.number {
            self.push(tick);
        }
    }

    fn push(&mut self, tick: &Tick) {
        if tick.number == 0 {
            apply(&mut self.final_states, &tick.body);
            return apply(&mut self.initial_states, &tick.body);
        }
        match self.stretches.back_mut() {
            Some(last) if last.is_repeated_by(tick) => {
                (last.last_tick, last.times[1]) = (tick.number, tick.time);
            }
            _ => {
                self.keep_checkpoints_up(tick);
                let stretch = Stretch {
                    last_tick: tick.number,
                    times: [tick.time; 2],
                    body: tick.body.as_slice().into(),
                };
                self.bytes += stretch.bytes();
                self.stretches.push_back(stretch);
            }
        }
        self.drop_oldest();
    }

    /// For a tick that begins a stretch.
    fn keep_checkpoints_up(&mut self, tick: &Tick) {
        if self.bytes_since_checkpoint >= BATCH_BYTES {
            let checkpoint = Checkpoint {
                first_tick: tick.number,
                states: self.final_states.as_slice().into(),
            };
            self.bytes += checkpoint.bytes();
            self.checkpoints.push_back(checkpoint);
            self.bytes_since_checkpoint = 0;
        }
        self.bytes_since_checkpoint += tick.body.len() + Stretch::HEADER;
        apply(&mut self.final_states, &tick.body);
    }

    fn drop_oldest(&mut self) {
        let too_old = self.newest.number.saturating_sub(self.max_ticks);
        while let Some(oldest) = self.stretches.front() {
            let last_to_drop = if self.bytes > self.max_bytes {
                oldest.last_tick
            } else {
                oldest.last_tick.min(too_old)
            };
            if last_to_drop <= self.dropped_ticks {
                break;
            }
            apply(&mut self.initial_states, &oldest.body);
            self.dropped_ticks = last_to_drop;
            if last_to_drop == oldest.last_tick {
                self.bytes -= oldest.bytes();
                self.start = last_to_drop + 1;
                self.stretches.pop_front();
            }
            let passed = self
                .checkpoints
                .front()
                .filter(|next| next.first_tick <= last_to_drop + 1);
            if let Some(checkpoint) = passed {
                self.bytes -= checkpoint.bytes();
                self.checkpoints.pop_front();
            }
        }

        let length = self.stretches.len();
        if self.stretches.capacity() > 2 * length.max(2) {
            self.stretches.shrink_to(length + length / 2);
        }
    }
}

fn apply(states: &mut Vec<State>, body: &[u8]) {
    for Step { node, state } in codec::read_steps(body) {
        if node >= states.len() {
            states.resize(node + 1, State::Idle);
        }
        states[node] = state;
    }
}
