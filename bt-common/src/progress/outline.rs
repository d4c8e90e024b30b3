//! Reading the *outline* of the tree that made a save: a row for each node that matters.
//!
//! A node is *open* if it is running or stopping, or something below it is. The outline has the open
//! nodes with their children, in source order. After those come the *keepers*, which can know
//! something while they are idle.

use super::bytes::Bytes;
use super::notes::Notes;
use crate::identity::{Mark, tag_of_label};
use crate::kinds::{Family, Keyword};

/// A flag in a row's first byte: the low six bits are a kind. Without the flag, the row is only a mark.
pub(super) const DETAILED: u8 = 0x80;
pub(super) const OPEN: u8 = 0x40;
/// A flag in a mark's first byte: an open row has a number, or a closed one has surroundings.
pub(super) const EXTRA: u8 = 0x80;
pub(super) const TAGGED: u8 = 0x40;
const LOW_BITS: u8 = 0x3f;

#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub(super) struct Row<'a> {
    /// No other row has the same, and none has 0.
    pub(super) id: u32,
    pub(super) kind: Keyword,
    pub(super) is_open: bool,
    pub(super) mark: Mark,
    pub(super) tag: u16,
    /// What the notes and the values call it.
    pub(super) number: Option<u16>,
    pub(super) label: Bytes<'a>,
    pub(super) name: Bytes<'a>,
    pub(super) is_closure: bool,
    pub(super) heading: Option<u16>,
    pub(super) keeps_something: bool,
    pub(super) lead: u8,
    pub(super) surroundings: Option<[u8; 3]>,
    /// Whether its closed children are left out, since labels tell the open ones from them.
    pub(super) is_abridged: bool,
    count: u16,
    rest: Bytes<'a>,
}

impl<'a> Row<'a> {
    /// Reads as far as the rows of its children.
    fn read(bytes: &mut Bytes<'a>) -> Option<Self> {
        let (id, nothing) = (bytes.id(), Bytes::plain(&[]));
        let head = match bytes.peek()? {
            DETAILED.. => bytes.next()?,
            _ => 0,
        };
        let mark @ [high, _, _] = bytes.array()?;
        let mut row = Self {
            id,
            kind: *Keyword::ALL.get(usize::from(head & LOW_BITS))?,
            is_open: head & OPEN != 0,
            mark: Mark::from_bytes(mark),
            tag: 0,
            number: None,
            label: nothing,
            name: nothing,
            is_closure: false,
            heading: None,
            keeps_something: false,
            lead: 0,
            surroundings: None,
            is_abridged: false,
            count: 0,
            rest: nothing,
        };
        let (is_tagged, has_extra) = (high & TAGGED != 0, high & EXTRA != 0);
        if is_tagged {
            row.read_tag(bytes)?;
        }
        if row.is_open {
            row.read_open(has_extra, bytes)?;
        } else if head != 0 {
            row.read_closed(has_extra, bytes)?;
        }
        row.rest = *bytes;
        Some(row)
    }

    fn read_tag(&mut self, bytes: &mut Bytes<'a>) -> Option<()> {
        let length = if self.is_open { bytes.number()? } else { 0 };
        self.label = bytes.split_off(length)?;
        self.tag = match length {
            0 => u16::from_be_bytes(bytes.array()?),
            _ => tag_of_label(self.label),
        };
        Some(())
    }

    fn read_open(&mut self, has_number: bool, bytes: &mut Bytes<'a>) -> Option<()> {
        if has_number {
            self.number = Some(bytes.number()?);
        }
        if self.kind.is_named() {
            let length: usize = bytes.number()?;
            (self.name, self.is_closure) = (bytes.split_off(length / 2)?, length % 2 == 1);
        }
        if self.kind.has_a_heading() {
            self.heading = Some(u16::from_be_bytes(bytes.array()?));
        }
        let count: u16 = match self.kind.family() {
            Family::Leaf => 0,
            Family::Decorator => 2,
            _ => bytes.number()?,
        };
        (self.count, self.is_abridged) = (count / 2, count % 2 == 1);
        Some(())
    }

    fn read_closed(&mut self, has_surroundings: bool, bytes: &mut Bytes<'a>) -> Option<()> {
        let number: u16 = bytes.number()?;
        (self.number, self.keeps_something) = (Some(number / 2), number % 2 == 1);
        self.lead = bytes.next()?;
        if has_surroundings {
            self.surroundings = Some(bytes.array()?);
        }
        if self.kind.remembers_a_child() {
            self.count = bytes.number()?;
        }
        Some(())
    }

    pub(super) fn children(self) -> Rows<'a> {
        Rows(self.rest, self.count.into())
    }

    /// Every row below it, at any depth.
    pub(super) fn below(self) -> Below<'a> {
        Below(self.rest, self.count.into())
    }
}

/// Some rows, each followed by those below it. The number is of the rows still to come.
#[derive(Clone)]
pub(super) struct Below<'a>(Bytes<'a>, usize);

impl<'a> Iterator for Below<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        let left = self.1.checked_sub(1)?;
        let row = Row::read(&mut self.0)?;
        self.1 = left.saturating_add(row.count.into());
        Some(row)
    }
}

/// Some rows of one level, and at most how many.
#[derive(Clone)]
pub(super) struct Rows<'a>(Bytes<'a>, usize);

impl<'a> Rows<'a> {
    /// The root if it is open, and the keepers. `None` if any row is damaged.
    pub(super) fn of_outline(bytes: Bytes<'a>) -> Option<(Self, Self)> {
        let mut all = Self(bytes, usize::MAX);
        while !all.0.is_empty() {
            all.next()?;
        }
        let roots = usize::from(bytes.peek().is_some_and(|head| head & OPEN != 0));
        let mut root = Self(bytes, roots);
        root.next();
        Some((Self(bytes, roots), Self(root.0, usize::MAX)))
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        self.1 = self.1.checked_sub(1)?;
        let row = Row::read(&mut self.0)?;
        let mut below = row.below();
        while below.1 > 0 {
            below.next()?;
        }
        self.0 = below.0;
        Some(row)
    }
}

/// Gives the label and the name of each open node in a save, as far as it has them.
pub fn for_each_running_name(mut progress: Bytes<'_>, take: &mut dyn FnMut(Bytes<'_>)) {
    let outline = progress
        .array::<4>()
        .and_then(|_| Notes(progress).outline());
    for row in outline.into_iter().flat_map(|bytes| Below(bytes, 1)) {
        let names = [row.label, row.name].into_iter();
        names.filter(|name| !name.is_empty()).for_each(&mut *take);
    }
}
