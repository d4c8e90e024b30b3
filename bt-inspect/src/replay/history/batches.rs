//! The parts of a history that a page can ask for.

#![cfg_attr(
    not(feature = "live"),
    expect(dead_code, reason = "a saved page has the whole")
)]

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{BATCH_BYTES, Checkpoint, History};
use crate::replay::batch::Batch;
use crate::replay::codec;

impl History {
    pub(crate) fn whole(&self) -> Batch {
        self.beginning_at(None, u64::MAX)
    }

    /// The last batch, with which a live page begins.
    pub(crate) fn newest(&self) -> Batch {
        self.beginning_at(self.checkpoints.back(), u64::MAX)
    }

    /// The batch that ends just before a page's first tick.
    pub(crate) fn before(&self, first_tick: u64) -> Batch {
        let earlier = self
            .checkpoints
            .partition_point(|each| each.first_tick < first_tick);
        let checkpoint = earlier.checked_sub(1).map(|last| &self.checkpoints[last]);
        Batch {
            outline: None,
            ..self.beginning_at(checkpoint, first_tick.saturating_sub(1))
        }
    }

    /// What follows a page's last tick, or the newest batch if that tick is not kept.
    pub(crate) fn after(&self, last_tick: u64, known_nodes: usize) -> Batch {
        if !(self.oldest()..=self.newest.number).contains(&last_tick) {
            return self.newest();
        }
        // The page's last tick is sent again, since it may have grown.
        let mut batch = self.batch(last_tick..=u64::MAX, BATCH_BYTES);
        batch
            .outline
            .take_if(|outline| outline.len() == known_nodes);
        batch
    }

    fn oldest(&self) -> u64 {
        self.newest.number.min(self.dropped_ticks + 1)
    }

    fn beginning_at(&self, checkpoint: Option<&Checkpoint>, last_tick: u64) -> Batch {
        let (first, states) = match checkpoint {
            Some(checkpoint) => (checkpoint.first_tick, &*checkpoint.states),
            None => (self.oldest(), &*self.initial_states),
        };
        Batch {
            initial_states: Some(states.to_vec()),
            ..self.batch(first..=last_tick, usize::MAX)
        }
    }

    /// The stretches that end within `ticks`, or as many of the first as take about `max_bytes`.
    fn batch(&self, ticks: RangeInclusive<u64>, max_bytes: usize) -> Batch {
        let first = *ticks.start();
        let skipped = self
            .stretches
            .partition_point(|stretch| stretch.last_tick < first);
        let start = match skipped.checked_sub(1) {
            Some(before) => self.stretches[before].last_tick + 1,
            None => self.start.min(first),
        };

        let (mut stretches, mut next) = (Vec::new(), start);
        for stretch in self.stretches.range(skipped..) {
            let is_full = stretches.len() >= max_bytes && next > first + 1;
            if is_full || !ticks.contains(&stretch.last_tick) {
                break;
            }
            let count = stretch.last_tick + 1 - next;
            codec::write_stretch(&mut stretches, count, stretch.times, &stretch.body);
            next += count;
        }
        if next == self.newest.number && ticks.contains(&next) {
            codec::write_stretch(&mut stretches, 1, [self.newest.time; 2], &self.newest.body);
        }

        Batch {
            outline: Some(Arc::clone(&self.outline)),
            initial_states: None,
            is_wall_time: self.is_wall_time,
            oldest: self.oldest(),
            newest: self.newest.number,
            start,
            first,
            stretches,
        }
    }
}
