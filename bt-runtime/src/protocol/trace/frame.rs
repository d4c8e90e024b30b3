//! Writing the frame of one tick or halt.

use core::task::Waker;
use core::time::Duration;

use super::format::{EMPTY_CRC, END, ESCAPE, FLIP, KIND_BITS, SUBTREE, crc};
use super::ring::RingWriter;

/// A frame that is in the ring, and that the reader cannot see yet. To put back an earlier copy is
/// to take back what has been written since.
#[derive(Clone, Copy)]
pub struct Frame {
    ring: RingWriter,
    crc: u16,
    pub(crate) has_events: bool,
}

impl Frame {
    pub(crate) fn begin(
        mut ring: RingWriter,
        number: u32,
        quiet: u8,
        is_halt: bool,
        time: Duration,
    ) -> Self {
        if number == 0 {
            // Ends whatever was on the line before the chip started.
            ring.put(END);
        }
        let mut frame = Self {
            ring,
            crc: EMPTY_CRC,
            has_events: false,
        };
        let micros = time.as_secs().wrapping_mul(1_000_000);
        frame.number(number.into());
        frame.number(u64::from(quiet) << 1 | u64::from(is_halt));
        frame.number(micros.wrapping_add(time.subsec_micros().into()));
        frame
    }

    pub(crate) fn end(mut self) -> RingWriter {
        for byte in self.crc.to_be_bytes() {
            self.byte(byte);
        }
        self.ring.put(END);
        self.ring
    }

    fn byte(&mut self, byte: u8) {
        self.crc = crc(self.crc, byte);
        if matches!(byte, END | ESCAPE) {
            self.ring.put(ESCAPE);
            self.ring.put(byte ^ FLIP);
        } else {
            self.ring.put(byte);
        }
    }

    #[inline(never)]
    pub(crate) fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.byte(number.to_le_bytes()[0] | 0x80);
            number >>= 7;
        }
        self.byte(number.to_le_bytes()[0]);
    }

    pub(crate) fn record(&mut self, row: u32, kind: u32) {
        self.number((row << KIND_BITS | kind).into());
    }

    #[inline(never)]
    pub(crate) fn enter(&mut self, subtree: u32) -> Self {
        let before = *self;
        self.has_events = false;
        self.record(subtree + 1, SUBTREE);
        before
    }

    /// A subtree that has only resumed leaves no bytes.
    #[inline(never)]
    pub(crate) fn leave(&mut self, before: &Self) {
        if self.has_events {
            self.record(0, SUBTREE);
        } else {
            *self = *before;
        }
    }
}

/// The parameter of `Behavior::__traced`.
pub struct TracedCall<'a> {
    pub is_halt: bool,
    pub waker: Option<&'a Waker>,
    pub frame: &'a mut Frame,
}
