//! From the bytes of a trace to its frames. The runtime's `protocol/trace/format.rs` has the format.

use std::time::Duration;

use bt_runtime::__private::Why;
use bt_runtime::__private::trace::format::{
    BECAUSE, CHANGES, EMPTY_CRC, END, ESCAPE, FLIP, HALTED, KIND_BITS, MAX_QUIET, OVERFLOW,
    SUBTREE, WHYS, crc,
};
use bt_runtime::Change;

/// Subtrees are read by recursion, and no chip has the stack for more.
const MAX_DEPTH: usize = 128;

pub(super) enum Piece {
    Frame(Frame),
    Overflow,
    /// This many bytes, which are no frame.
    Damage(usize),
}

/// One tick or halt.
pub(super) struct Frame {
    pub(super) number: u32,
    /// The ticks without an event that came before it.
    pub(super) quiet: u8,
    pub(super) is_halt: bool,
    pub(super) time: Duration,
    pub(super) reports: Option<Reports>,
}

/// What one tree has reported, by the rows of its table.
pub(super) struct Reports {
    pub(super) tree_id: u32,
    pub(super) records: Vec<(u32, Record)>,
}

pub(super) enum Record {
    Change(Change),
    Halted { from: u32 },
    Because(Why),
    Subtree(Reports),
}

pub(super) fn pieces(bytes: &[u8]) -> impl Iterator<Item = Piece> {
    let pieces = bytes.split_inclusive(|&byte| byte == END);
    pieces.filter(|piece| *piece != [END]).map(|piece| {
        if piece == OVERFLOW {
            return Piece::Overflow;
        }
        let frame = checked(piece).and_then(|content| frame(&mut content.as_slice()));
        frame.map_or(Piece::Damage(piece.len()), Piece::Frame)
    })
}

/// The numbers of a frame, if it is whole and its CRC is right.
fn checked(piece: &[u8]) -> Option<Vec<u8>> {
    let (mut escaped, mut content) = (piece.strip_suffix(&[END])?.iter(), Vec::new());
    while let Some(&byte) = escaped.next() {
        content.push(if byte == ESCAPE {
            escaped.next()? ^ FLIP
        } else {
            byte
        });
    }
    let is_intact = content.iter().copied().fold(EMPTY_CRC, crc) == 0;
    content.truncate(content.len().checked_sub(size_of::<u16>())?);
    is_intact.then_some(content)
}

fn number<T: TryFrom<u64>>(bytes: &mut &[u8]) -> Option<T> {
    leb128::read::unsigned(bytes).ok()?.try_into().ok()
}

fn frame(bytes: &mut &[u8]) -> Option<Frame> {
    let (position, flags): (u32, u8) = (number(bytes)?, number(bytes)?);
    Some(Frame {
        number: position,
        quiet: Some(flags >> 1).filter(|&quiet| quiet <= MAX_QUIET)?,
        is_halt: flags & 1 == 1,
        time: Duration::from_micros(number(bytes)?),
        reports: if bytes.is_empty() {
            None
        } else {
            Some(reports(bytes, 0)?)
        },
    })
}

fn reports(bytes: &mut &[u8], depth: usize) -> Option<Reports> {
    let (tree_id, mut records) = (number(bytes)?, Vec::new());
    while depth > 0 || !bytes.is_empty() {
        let record: u32 = number(bytes)?;
        let (row, kind) = (record >> KIND_BITS, record & ((1 << KIND_BITS) - 1));
        records.push(match (kind, row) {
            (HALTED, _) => (
                row,
                Record::Halted {
                    from: number(bytes)?,
                },
            ),
            (BECAUSE, _) => (row, Record::Because(*WHYS.get(number::<usize>(bytes)?)?)),
            (SUBTREE, 0) if depth > 0 => break,
            (SUBTREE, 1..) if depth < MAX_DEPTH => {
                (row - 1, Record::Subtree(reports(bytes, depth + 1)?))
            }
            _ => (row, Record::Change(*CHANGES.get(kind as usize)?)),
        });
    }
    Some(Reports { tree_id, records })
}
