//! Pairing the nodes of a save with those of a tree, by ever weaker likeness.

use core::cell::Cell;

use crate::identity::{Mark, is_label};

/// What a node of the tree that is being loaded has turned out to be.
#[derive(Clone, Copy)]
pub struct Link {
    /// The `id` of the row that it is paired with, or 0.
    pub(super) row: u32,
    /// The old node whose part in its parent's run it takes over.
    pub(super) as_child: Option<u16>,
    /// The old node whose own terms and values it takes over. The two differ where a patch has put
    /// a decorator around a node.
    pub(super) as_itself: Option<u16>,
    /// The position of the first of its children that is still to come.
    pub(super) next_child: u16,
    pub(super) rounds: Rounds,
    pub(super) is_open: bool,
    /// No step can have been moved into the node, or the save does not say what was there.
    pub(super) is_above_suspicion: bool,
}

impl Link {
    /// Every byte is 0, so that the links of a large tree cost little to clear for each load.
    pub const BLANK: Self = Self {
        row: 0,
        as_child: None,
        as_itself: None,
        next_child: 0,
        rounds: Rounds::Unknown,
        is_open: false,
        is_above_suspicion: false,
    };
}

/// How far a loop has come.
#[derive(Clone, Copy)]
pub(super) enum Rounds {
    Unknown,
    /// A patch has put the loop around a node that was running.
    First,
    /// How many are left of a count that a closure gave.
    Left(u32),
    /// How many are left of a total.
    Of(u32, u32),
}

impl Rounds {
    pub(super) fn spent(self) -> u32 {
        match self {
            Self::Of(left, total) => total - left,
            _ => 1,
        }
    }
}

/// A link for each node. They are cells, so that one can be set while a search reads the others.
#[derive(Clone, Copy)]
pub(super) struct Links<'a>(pub(super) &'a [Cell<Link>]);

impl Links<'_> {
    pub(super) fn get(self, node: u16) -> Link {
        self.0[usize::from(node)].get()
    }

    pub(super) fn change(self, node: u16, change: impl FnOnce(&mut Link)) {
        let mut link = self.get(node);
        change(&mut link);
        self.0[usize::from(node)].set(link);
    }

    pub(super) fn is_free(self, node: u16) -> bool {
        self.get(node).row == 0
    }

    pub(super) fn partner(self, row: u32, mut among: impl Iterator<Item = u16>) -> Option<u16> {
        among.find(|&node| self.get(node).row == row)
    }

    /// Each level pairs what the earlier ones have left, and only where it has no choice to make.
    pub(super) fn pair(
        self,
        old: &(impl Iterator<Item = (u32, Looks)> + Clone),
        new: &(impl Iterator<Item = (u16, Looks)> + Clone),
        levels: &[Level],
    ) {
        let is_free = |row| self.partner(row, new.clone().map(|it| it.0)).is_none();
        for level in levels {
            for (node, looks) in new.clone() {
                if !self.is_free(node) || !level.applies_to(looks) {
                    continue;
                }
                let is_alike = |other: Looks| (other.0 ^ looks.0) & level.compared == 0;
                let nodes = (new.clone()).filter(|it| is_alike(it.1) && self.is_free(it.0));
                let rows = old.clone().filter(|it| is_alike(it.1) && is_free(it.0));
                if nodes.clone().next().is_some_and(|first| first.0 != node) {
                    continue;
                }
                let count = rows.clone().count();
                if (count == 1 || level.takes_twins) && count == nodes.clone().count() {
                    for ((row, _), (node, _)) in rows.zip(nodes) {
                        self.change(node, |link| link.row = row);
                    }
                }
            }
        }
    }
}

/// All that pairing goes by. Each of the constants below picks out one part.
#[derive(Clone, Copy)]
pub(super) struct Looks(u128);

pub(super) const GIST: u128 = 0x7ff;
/// The text and the gist. Equal texts have equal gists, and 22 bits collide less often than 11.
pub(super) const TEXT: u128 = 0xff_ffff;
pub(super) const TAG: u128 = 0xffff << 24;

/// One of the further bytes, whose meaning is the caller's.
pub(super) const fn clue(index: u32) -> u128 {
    0xff << (40 + 8 * index)
}

impl Looks {
    pub(super) fn new(mark: Mark, tag: u16, clues: &[u8]) -> Self {
        let clues = (clues.iter().rev()).fold(0, |all, &clue| all << 8 | u128::from(clue));
        let own = u128::from(tag) << 24 | u128::from(mark.bits());
        Self(clues << 40 | own)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Level {
    compared: u128,
    needs: Needs,
    /// Whether several that look alike are paired in their order, if there are as many as before.
    takes_twins: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Needs {
    Nothing,
    Tag,
    Label,
}

impl Level {
    pub(super) const fn one(compared: u128, needs: Needs) -> Self {
        Self {
            compared,
            needs,
            takes_twins: false,
        }
    }

    pub(super) const fn twins(compared: u128, needs: Needs) -> Self {
        Self {
            compared,
            needs,
            takes_twins: true,
        }
    }

    fn applies_to(self, looks: Looks) -> bool {
        let tag = u16::try_from((looks.0 & TAG) >> 24).unwrap_or_default();
        match self.needs {
            Needs::Nothing => true,
            Needs::Tag => tag != 0,
            Needs::Label => is_label(tag),
        }
    }
}
