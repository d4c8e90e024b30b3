//! Where a tree's state keeps a number, and when that number means something.

/// Where a number is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Field {
    /// The place of something that never runs: it takes no room, and reads 0.
    Empty,
    /// The place of the whole tree. Every tick reads it, so it has a type of its own.
    Main,
    /// The first bit and the width. Up to 8 bits lie within one byte, and 16 or 32 start at a byte.
    Bits(u32, u8),
}

/// The test that a field holds a number from a first to a last.
#[derive(Clone, Copy, Debug)]
pub struct Within(pub Field, pub u32, pub u32);

impl Within {
    pub const NEVER: Self = Self(Field::Empty, 1, 1);

    /// `get` reads the state.
    #[inline]
    pub fn holds(self, get: impl Fn(Field) -> u32) -> bool {
        (self.1..=self.2).contains(&get(self.0))
    }
}

/// Whether a row of a table is *live*: its node is running, or its bits are in use.
///
/// Branches that never run together share their fields, so a row's own test can hold by chance. It
/// counts only if those of the *forks* around it hold too, which are the nodes whose children have
/// fields of their own. `read` gives a row's test, and the position of the nearest such row or of
/// any row between the two.
#[inline]
pub fn is_live<'a, R>(
    table: &'a [R],
    mut row: &'a R,
    read: impl Fn(&R) -> (Within, Option<usize>),
    get: impl Fn(Field) -> u32,
) -> bool {
    loop {
        let (test, around) = read(row);
        match (test.holds(&get), around.and_then(|it| table.get(it))) {
            (true, Some(outer)) => row = outer,
            (holds, _) => return holds,
        }
    }
}

/// Some bits of the state, which are needed only while this row [`is_live`].
pub struct Cell {
    /// The first bit and the width, which is 0 in a row that is only a test for others.
    pub bits: (u32, u8),
    pub test: Within,
    pub around: Option<usize>,
}

impl Cell {
    #[inline]
    pub fn is_needed(&self, table: &[Self], get: impl Fn(Field) -> u32) -> bool {
        is_live(table, self, |cell| (cell.test, cell.around), get)
    }
}
