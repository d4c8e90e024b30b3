use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU8, AtomicUsize};

use super::format::OVERFLOW;

/// `BYTES` bytes that one [`Traced`](crate::Traced) tree writes, and one sender reads.
///
/// Either may interrupt the other, and neither waits. It takes only atomic loads and stores, which
/// every Cortex-M has. A tick whose events do not fit is left out whole, and the trace says so.
#[derive(Debug)]
pub struct TraceRing<const BYTES: usize>(Ring<[AtomicU8; BYTES]>);

/// The unread bytes are from `read` up to `written`. One is always free, or a full ring would look empty.
#[derive(Debug)]
struct Ring<B: ?Sized = [AtomicU8]> {
    read: AtomicUsize,
    written: AtomicUsize,
    bytes: B,
}

impl Ring {
    fn after(&self, position: usize) -> usize {
        if position + 1 < self.bytes.len() {
            position + 1
        } else {
            0
        }
    }
}

impl<const BYTES: usize> TraceRing<BYTES> {
    /// An empty ring, for a `static`.
    #[must_use]
    pub const fn new() -> Self {
        const {
            assert!(
                BYTES >= 32,
                "a `TraceRing` of less than 32 bytes has no room for a tick"
            );
        };
        Self(Ring {
            read: AtomicUsize::new(0),
            written: AtomicUsize::new(0),
            bytes: [const { AtomicU8::new(0) }; BYTES],
        })
    }

    /// Moves the oldest bytes into `buffer`, and returns those. Send them on as they are.
    pub fn read<'a>(&self, buffer: &'a mut [u8]) -> &'a [u8] {
        let ring: &Ring = &self.0;
        let (mut position, written) = (ring.read.load(Relaxed), ring.written.load(Acquire));
        let mut count = 0;
        while position != written
            && let (Some(from), Some(to)) = (ring.bytes.get(position), buffer.get_mut(count))
        {
            *to = from.load(Relaxed);
            (position, count) = (ring.after(position), count + 1);
        }
        ring.read.store(position, Release);
        buffer.get(..count).unwrap_or_default()
    }

    pub(crate) const fn writer(&'static self) -> RingWriter {
        RingWriter {
            ring: &self.0,
            position: 0,
            room: 0,
        }
    }
}

impl<const BYTES: usize> Default for TraceRing<BYTES> {
    fn default() -> Self {
        Self::new()
    }
}

/// Bytes on their way into a ring. The reader sees none of them before `publish`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RingWriter {
    ring: &'static Ring,
    position: usize,
    /// The free bytes from `position` on, with the one that must stay free.
    room: usize,
}

impl RingWriter {
    /// Begins after the last bytes that were published.
    pub(crate) fn rewound(self) -> Self {
        let ring = self.ring;
        let (read, position) = (ring.read.load(Acquire), ring.written.load(Relaxed));
        let lap = if read > position { 0 } else { ring.bytes.len() };
        Self {
            ring,
            position,
            room: lap + read - position,
        }
    }

    pub(crate) fn put(&mut self, byte: u8) {
        if let (1.., Some(place)) = (self.room, self.ring.bytes.get(self.position)) {
            place.store(byte, Relaxed);
            (self.position, self.room) = (self.ring.after(self.position), self.room - 1);
        }
    }

    /// Publishes the bytes if they leave room for the mark of an overflow, and says whether it has.
    pub(crate) fn publish(self) -> bool {
        let fits = self.room > OVERFLOW.len();
        if fits {
            self.ring.written.store(self.position, Release);
        }
        fits
    }

    /// Takes the room that the last `publish` has left.
    pub(crate) fn mark_overflow(self) {
        let mut writer = self.rewound();
        if writer.room > OVERFLOW.len() {
            for byte in OVERFLOW {
                writer.put(byte);
            }
            self.ring.written.store(writer.position, Release);
        }
    }
}
