//! Writing the frame of one tick or halt.

use core::task::Waker;
use core::time::Duration;

use super::format::{
    BECAUSE, CHANGES, EMPTY_CRC, END, ESCAPE, FLIP, HALTED, KIND_BITS, SUBTREE, WHYS, crc,
};
use crate::support::leaves::request::Caller;
use crate::support::observe::hosted::Hosted;
use crate::support::observe::watch::Watch;
use crate::support::observe::why::Why;
use crate::trace::RingWriter;
use crate::{Change, Status};

/// A frame that is in the ring, and that the reader cannot see yet. To put back an earlier copy is
/// to take back what has been written since.
#[derive(Clone, Copy)]
pub struct Frame {
    ring: RingWriter,
    crc: u16,
    has_events: bool,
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

    pub(crate) fn has_events(&self) -> bool {
        self.has_events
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
    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.byte(number.to_le_bytes()[0] | 0x80);
            number >>= 7;
        }
        self.byte(number.to_le_bytes()[0]);
    }

    fn record(&mut self, row: u32, kind: u32) {
        self.number((row << KIND_BITS | kind).into());
    }
}

/// The parameter of `Behavior::__traced`.
pub struct TracedCall<'a> {
    pub is_halt: bool,
    pub waker: Option<&'a Waker>,
    pub frame: &'a mut Frame,
}

impl<'a> TracedCall<'a> {
    /// Halts are hosted too, so that a program has one copy of the code that halts.
    #[inline]
    pub fn watch(self, tree_id: u32) -> Hosted<'a, Tracing<'a>> {
        self.frame.number(tree_id.into());
        Hosted::new(
            Tracing {
                frame: self.frame,
                halter: None,
            },
            self.waker,
        )
    }
}

pub struct Tracing<'a> {
    frame: &'a mut Frame,
    /// It is written only if a halt follows.
    halter: Option<(u32, Why)>,
}

impl Tracing<'_> {
    fn write_halter(&mut self) {
        if let Some((node, why)) = self.halter.take() {
            self.frame.record(node, BECAUSE);
            self.frame.number(position(&WHYS, &why).into());
        }
    }
}

fn position<T: PartialEq>(all: &[T], one: &T) -> u32 {
    all.iter()
        .take_while(|other| *other != one)
        .fold(0, |count, _| count + 1)
}

impl Watch for Tracing<'_> {
    #[inline(never)]
    fn report(&mut self, node: u32, change: Change) {
        if change == Change::Stopping {
            self.write_halter();
        }
        self.frame.record(node, position(&CHANGES, &change));
        self.frame.has_events = true;
    }

    #[inline(never)]
    fn halted(&mut self, node: u32, from: u32) {
        self.write_halter();
        self.frame.record(node, HALTED);
        self.frame.number(from.into());
        self.frame.has_events = true;
    }

    #[inline]
    fn because(&mut self, node: u32, why: Why) {
        self.halter = Some((node, why));
    }

    // Only once this is inlined does the optimizer see that no observer reaches the subtree.
    #[inline(always)]
    fn enter(&mut self, subtree: u32, then: impl FnOnce(Caller<'_>) -> Status) -> Status {
        let before = self.frame.enter(subtree);
        let status = then(Caller {
            trace: Some(self.frame),
            ..Caller::plain()
        });
        self.frame.leave(&before);
        status
    }
}

impl Frame {
    #[inline(never)]
    fn enter(&mut self, subtree: u32) -> Self {
        let before = *self;
        self.has_events = false;
        self.record(subtree + 1, SUBTREE);
        before
    }

    /// A subtree that has only resumed leaves no bytes.
    #[inline(never)]
    fn leave(&mut self, before: &Self) {
        if self.has_events {
            self.record(0, SUBTREE);
        } else {
            *self = *before;
        }
    }
}
