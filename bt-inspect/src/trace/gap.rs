use std::fmt;

/// A place where a [`Trace`](crate::Trace) lacks events.
///
/// It is a tick of its own in the replay, with this as its note. Nothing tells how the runs that were
/// under way went on, so that tick shows them as halted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gap {
    /// The number of its tick in the replay.
    pub tick: u64,
    /// How many ticks and halts lost their events, if a later one has arrived to tell.
    pub lost_calls: Option<u32>,
    /// The chip's ring had no room for them.
    pub ring_was_full: bool,
    /// The bytes that arrived here and could not be read.
    pub damaged_bytes: usize,
    /// The tree's recording began anew, as it does when the chip restarts.
    pub is_restart: bool,
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lost_calls {
            None => f.write_str("the last events were lost")?,
            Some(0) => f.write_str("events may have been lost")?,
            Some(1) => f.write_str("the events of 1 tick were lost")?,
            Some(calls) => write!(f, "the events of {calls} ticks were lost")?,
        }
        if self.ring_was_full {
            f.write_str("; the ring was full")?;
        }
        if self.damaged_bytes > 0 {
            write!(f, "; damaged bytes: {}", self.damaged_bytes)?;
        }
        if self.is_restart {
            f.write_str("; the recording began anew")?;
        }
        Ok(())
    }
}
