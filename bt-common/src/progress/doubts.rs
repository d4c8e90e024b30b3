//! What a patch leaves unclear. A step can move from one level to another, so the doubts of all
//! levels are collected, and weighed together.

use super::outline::Row;

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub(super) struct Doubts<'a> {
    /// The parent of a finished step that has gone.
    pub(super) gone_passed: Option<Row<'a>>,
    /// The parent of a step that was still to come, and has gone.
    pub(super) gone_owed: Option<Row<'a>>,
    /// A running leaf that only its place speaks for.
    pub(super) rewritten: Option<Row<'a>>,
    pub(super) are_several_rewritten: bool,
    pub(super) has_new_passed: bool,
    pub(super) has_new_owed: bool,
    pub(super) has_another_heading: bool,
}

impl<'a> Doubts<'a> {
    pub(super) fn is_rewritten(&mut self, leaf: Row<'a>) {
        self.are_several_rewritten |= self.rewritten.replace(leaf).is_some();
    }
}
