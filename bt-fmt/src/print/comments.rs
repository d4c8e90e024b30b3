//! Prints the comments and blank lines between nodes. Those inside Rust are rustfmt's.

use std::ops::Range;

use super::Printer;

impl Printer<'_> {
    /// A comment in the middle of the entry at `place`, as after a label, moves before it.
    pub(super) fn comments_before_entry(&mut self, place: Range<usize>, depth: usize) {
        while let Some(comment) = self.next_comment_before(place.start) {
            // In `a, /* why */ b`, the comment is about `b`.
            let ends_line = self.source[comment.end..place.start].contains('\n');
            self.comment(comment, depth, ends_line);
        }
        self.keep_blank_line_before(place.start);
        while let Some(comment) = self.next_comment_before(place.end) {
            let text = self.comment_text(comment, depth);
            self.line(depth, &text);
        }
    }

    pub(super) fn comments_before_close(&mut self, close: usize, depth: usize) {
        while let Some(comment) = self.next_comment_before(close) {
            self.comment(comment, depth, true);
        }
    }

    pub(super) fn has_comments_in(&self, place: Range<usize>) -> bool {
        self.comments.range(place).next().is_some()
    }

    pub(super) fn follows_blank_line(&self, at: usize) -> bool {
        self.line_breaks_before(at) > 1
    }

    fn next_comment_before(&mut self, at: usize) -> Option<Range<usize>> {
        let first = self
            .comments
            .first_entry()
            .filter(|first| *first.key() < at)?;
        let (start, end) = first.remove_entry();
        Some(start..end)
    }

    fn comment(&mut self, place: Range<usize>, depth: usize, ends_line: bool) {
        let text = self.comment_text(place.clone(), depth);
        let is_doc = ["///", "/**"].iter().any(|it| text.starts_with(it));
        let follows_code = self.line_breaks_before(place.start) == 0;
        if follows_code && ends_line && !is_doc && self.line_comment_end != Some(self.out.len()) {
            self.out.extend([" ", &text]);
        } else {
            self.keep_blank_line_before(place.start);
            self.line(depth, &text);
        }
        if text.starts_with("//") {
            self.line_comment_end = Some(self.out.len());
        }
    }

    /// The later lines of a block comment move with its first, and keep their shape.
    fn comment_text(&self, place: Range<usize>, depth: usize) -> String {
        let mut lines = self.source[place].lines().map(str::trim_end);
        let mut text = lines.next().unwrap_or_default().to_owned();
        let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let mut filled = lines.clone().filter(|line| !line.is_empty());
        let shared = filled.clone().map(margin).min().unwrap_or(0);
        let has_stars = filled.clone().all(|line| line[shared..].starts_with('*'));
        let closes_alone = filled
            .next_back()
            .is_some_and(|line| &line[shared..] == "*/");
        let offset = if has_stars {
            " "
        } else if closes_alone {
            ""
        } else {
            "   "
        };
        for line in lines {
            text.push('\n');
            if !line.is_empty() {
                text.extend([&self.style.indent(depth), offset, &line[shared..]]);
            }
        }
        text
    }

    fn keep_blank_line_before(&mut self, at: usize) {
        if !self.is_at_top && self.follows_blank_line(at) {
            self.out.push('\n');
        }
    }

    fn line_breaks_before(&self, at: usize) -> usize {
        let before = &self.source[..at];
        before[before.trim_end().len()..].matches('\n').count()
    }
}
