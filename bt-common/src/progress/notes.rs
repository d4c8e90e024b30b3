//! The *notes* of a save: its [terms](crate::terms), and how far each loop has come.

use super::bytes::{Bytes, Writer};
use crate::terms::{Term, Time};

/// Every note begins with a byte below this, and the outline does not.
const FIRST_ROW: u8 = 0x80;
const ROUNDS: u8 = 0x7f;
const MILLISECOND: u32 = 1_000_000;

#[derive(Clone, Copy)]
pub(super) enum Note {
    Term(Term),
    /// A term of a wrapping timer, with the `HZ` of its clock.
    Counted(Term, u32),
    /// How far a loop has come. The total lets a patched loop work out what is left of its new count.
    Rounds {
        left: u32,
        total: Option<u32>,
    },
}

impl Note {
    pub(super) fn term(self) -> Option<Term> {
        match self {
            Self::Term(term) | Self::Counted(term, _) => Some(term),
            Self::Rounds { .. } => None,
        }
    }

    pub(super) fn write(self, node: u16, out: &mut Writer<'_>) {
        match self {
            Self::Term(term) => write_term(term, node, out),
            Self::Counted(term, hz) => {
                write_term(term, node, out);
                out.number(hz);
            }
            Self::Rounds { left, total } => {
                out.bytes(&[ROUNDS]);
                out.number(node);
                out.number(left);
                out.number(total.map_or(0, |total| u64::from(total) + 1));
            }
        }
    }

    #[inline]
    fn read(bytes: &mut Bytes<'_>) -> Option<(u16, Self)> {
        let (code, node) = (bytes.next()?, bytes.number()?);
        if code == ROUNDS {
            let (left, total) = (bytes.number()?, bytes.number::<u64>()?.checked_sub(1));
            let total = total.map(u32::try_from).transpose().ok()?;
            return Some((node, Self::Rounds { left, total }));
        }
        Some(match read_term(code, bytes)? {
            term if has_a_rate(term) => (node, Self::Counted(term, bytes.number()?)),
            term => (node, Self::Term(term)),
        })
    }
}

pub(super) fn has_a_rate(term: Term) -> bool {
    matches!(term, Term::EndsAtCount(_) | Term::CountsLeft(_))
}

/// Gives each note with its node, and stops at the outline or at damage.
#[derive(Clone)]
pub(super) struct Notes<'a>(pub(super) Bytes<'a>);

impl<'a> Notes<'a> {
    /// The bytes after the notes, unless those are damaged.
    pub(super) fn outline(mut self) -> Option<Bytes<'a>> {
        self.by_ref().for_each(drop);
        (self.0.is_empty() || self.0.peek()? >= FIRST_ROW).then_some(self.0)
    }

    pub(super) fn terms_of(&self, node: Option<u16>) -> impl Iterator<Item = Term> + use<'a> {
        let own = self.clone().filter(move |&(of, _)| Some(of) == node);
        own.filter_map(|(_, note)| note.term())
    }
}

impl Iterator for Notes<'_> {
    type Item = (u16, Note);

    #[inline]
    fn next(&mut self) -> Option<(u16, Note)> {
        let mut bytes = self.0;
        bytes.peek().filter(|&code| code < FIRST_ROW)?;
        let note = Note::read(&mut bytes)?;
        self.0 = bytes;
        Some(note)
    }
}

macro_rules! codes {
    ($($plain:literal $flag:ident)*; $($counted:literal $count:ident)*; $($timed:literal $time:ident)*) => {
        fn write_term(term: Term, node: u16, out: &mut Writer<'_>) {
            out.bytes(&[match term {
                $(Term::$flag => $plain,)*
                $(Term::$count(_) => $counted,)*
                $(Term::$time(_) => $timed,)*
            }]);
            out.number(node);
            match term {
                $(Term::$count(count))|* => out.number(count),
                $(Term::$time(time))|* => write_time(time, out),
                _ => {}
            }
        }

        #[inline]
        fn read_term(code: u8, bytes: &mut Bytes<'_>) -> Option<Term> {
            Some(match code {
                $($plain => Term::$flag,)*
                $($counted => Term::$count(bytes.number()?),)*
                $($timed => Term::$time(read_time(bytes)?),)*
                _ => return None,
            })
        }
    };
}

codes! {
    0 Running 1 ToStart 2 ToStartAgain 3 HoldsSuccess 4 HoldsFailure 5 HoldsSkip 6 Sleeping
    7 Watching 8 BetweenRounds 10 Blocked 11 Stopping 12 Finished 13 Tried 14 AnyUnskipped
    15 Paused 16 BeginsAgain 17 GaveResult 18 HasRun 19 HasFailed 27 NeverEnds;

    9 BeforeChild 20 RoundsLeft 21 RepairsLeft 22 Successes 23 Failures 24 Skips 25 NextChild
    30 EndsAtCount 31 CountsLeft 32 Length;

    26 EndsAt 28 TimeLeft 29 Overdue
}

/// Most clocks count whole milliseconds, which take two bytes where nanoseconds take five.
fn write_time((high, low, nanos): Time, out: &mut Writer<'_>) {
    out.number(u64::from(high) << 32 | u64::from(low));
    out.number(match nanos % MILLISECOND {
        0 => nanos / MILLISECOND * 2,
        _ => nanos * 2 + 1,
    });
}

fn read_time(bytes: &mut Bytes<'_>) -> Option<Time> {
    let (seconds, fraction) = (bytes.number::<u64>()?, bytes.number::<u32>()?);
    let nanos = (fraction / 2).checked_mul(if fraction % 2 == 0 { MILLISECOND } else { 1 })?;
    let [high, low] = [seconds >> 32, seconds & u64::from(u32::MAX)].map(u32::try_from);
    Some((high.ok()?, low.ok()?, nanos))
}
