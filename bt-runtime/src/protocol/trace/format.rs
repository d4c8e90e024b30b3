//! The bytes of a trace.
//!
//! A trace is a series of frames, each of which ends in [`END`], as in HDLC. A frame is one tick or
//! halt, and can be read without those before it. It holds numbers in LEB128, and then their CRC:
//!
//! 1. How many frames came before it, lost ones too.
//! 2. Twice the number of ticks without an event since the last frame, plus one if this is a halt.
//! 3. The time in microseconds.
//! 4. If there were events, the id of the tree, and then its records.
//!
//! A record is eight times a row of the tree's table, plus its kind. Some kinds take a second number.

use crate::Change;
use crate::protocol::why::Why;

pub const END: u8 = 0x7e;
/// Stands before a byte that is `END` or `ESCAPE`, which then has [`FLIP`] flipped.
pub const ESCAPE: u8 = 0x7d;
pub const FLIP: u8 = 0x20;
/// Stands for the frames for which the ring had no room.
pub const OVERFLOW: [u8; 2] = [ESCAPE, END];

/// After this many ticks without an event, the next has a frame in any case.
pub const MAX_QUIET: u8 = 63;

pub const KIND_BITS: u32 = 3;
/// The kinds below [`HALTED`].
pub const CHANGES: [Change; 5] = [
    Change::Started,
    Change::Succeeded,
    Change::Failed,
    Change::Skipped,
    Change::Stopping,
];
/// `Watch::halted`, which is followed by its `from`.
pub const HALTED: u32 = 5;
/// `Watch::because`, which is followed by a position in [`WHYS`].
pub const BECAUSE: u32 = 6;
/// Enters the subtree at a row, counted from 1, whose id and records follow. Row 0 leaves the subtree.
pub const SUBTREE: u32 = 7;

pub const WHYS: [Why; 7] = [
    Why::Caller,
    Why::Choice,
    Why::Rival,
    Why::Pause,
    Why::Ending(Change::Succeeded),
    Why::Ending(Change::Failed),
    Why::Ending(Change::Skipped),
];

pub const EMPTY_CRC: u16 = 0xffff;

/// Adds a byte to a CRC-16/CCITT. That of a frame, with its own CRC in big-endian order, is 0.
pub fn crc(crc: u16, byte: u8) -> u16 {
    let shift = |crc: u16, _| (crc << 1) ^ ((crc >> 15) * 0x1021);
    (0..8).fold(crc ^ u16::from(byte) << 8, shift)
}
