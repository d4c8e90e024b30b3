//! Puts the user's text into source so that it stays text.
//!
//! Each node, statement and field gets an indented line, however long. That is enough to read a
//! compiler's error by, and the rest of the layout is left to `bt-fmt`.

use crate::report::printable;

/// Comments are wrapped here, since no formatter does that.
const WIDTH: usize = 100;
const INDENT: usize = 4;

#[derive(Default)]
pub(super) struct Source {
    text: String,
    depth: usize,
}

impl Source {
    pub(super) fn finish(self) -> String {
        self.text
    }

    pub(super) fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref().trim_end();
        if !line.is_empty() {
            self.text
                .extend(std::iter::repeat_n(' ', self.depth * INDENT));
            self.text.push_str(line);
        }
        self.text.push('\n');
    }

    pub(super) fn lines(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(line));
    }

    /// Separates what follows from what came before, if anything did.
    pub(super) fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub(super) fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }

    pub(super) fn block(&mut self, head: &str, write: impl FnOnce(&mut Self)) {
        self.line(format!("{head} {{"));
        self.indented(write);
        self.line("}");
    }

    /// Keeps the comment's own lines, without the indentation that they had in the XML.
    pub(super) fn comment(&mut self, text: &str) {
        let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let later_lines = text.lines().skip(1).filter(|line| !line.trim().is_empty());
        let common = later_lines.map(margin).min().unwrap_or(0);
        for line in text.trim().lines() {
            let line = printable(&line[margin(line).min(common)..]);
            if "// ".len() + line.chars().count() <= self.room() {
                self.line(format!("// {line}"));
            } else {
                self.wrapped("//", &line);
            }
        }
    }

    pub(super) fn comments(&mut self, comments: &[String]) {
        for comment in comments {
            self.comment(comment);
        }
    }

    /// The text must be Markdown; see [`markdown`].
    pub(super) fn doc(&mut self, text: &str) {
        self.wrapped("///", &printable(text));
    }

    /// Deep in a tree, a long line reads better than a word on each.
    fn room(&self) -> usize {
        WIDTH.saturating_sub(self.depth * INDENT).max(WIDTH / 2)
    }

    fn wrapped(&mut self, marker: &str, text: &str) {
        let mut line = marker.to_owned();
        for word in text.split_whitespace() {
            if line != marker && line.chars().count() + 1 + word.chars().count() > self.room() {
                self.line(std::mem::replace(&mut line, marker.to_owned()));
            }
            line = line + " " + word;
        }
        self.line(line);
    }

    /// An `impl` that has one method.
    pub(super) fn implementation(&mut self, head: &str, method: &str, body: &str) {
        self.block(head, |source| {
            source.block(method, |source| source.lines(body));
        });
    }
}

/// The lines of a closure or of a struct literal, in braces.
pub(super) fn braced(lines: impl IntoIterator<Item = String>) -> String {
    let mut source = Source::default();
    source.indented(|source| lines.into_iter().for_each(|line| source.line(line)));
    format!("{{\n{}}}", source.finish())
}

/// Prose that cannot become a link, a tag or a doctest.
pub(super) fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if "\\`~*[]<>#".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// A name from the XML, as a code span.
pub(super) fn code_span(text: &str) -> String {
    format!("`{}`", text.trim().replace('`', "'"))
}

pub(crate) fn string(text: &str) -> String {
    format!("{text:?}")
}

/// The message is a format string, in which braces would be code.
pub(super) fn todo(message: &str) -> String {
    format!(
        "todo!({})",
        string(&message.replace('{', "{{").replace('}', "}}"))
    )
}
