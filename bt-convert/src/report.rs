//! Messages for the user, each tied to a place in a file.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::path::Path;
use std::rc::Rc;

pub(crate) type Result<T> = std::result::Result<T, Message>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Location {
    pub(crate) file: Rc<Path>,
    pub(crate) line: Option<usize>,
}

impl Location {
    pub(crate) fn of_file(path: &Path) -> Self {
        Self {
            file: path.into(),
            line: None,
        }
    }

    pub(crate) fn on_line(&self, line: usize) -> Self {
        Self {
            file: self.file.clone(),
            line: Some(line),
        }
    }

    pub(crate) fn error(&self, text: impl Into<String>) -> Message {
        self.message(Severity::Error, text)
    }

    pub(crate) fn message(&self, severity: Severity, text: impl Into<String>) -> Message {
        Message {
            severity,
            at: self.clone(),
            text: text.into(),
        }
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Severity {
    /// The module differs from the XML here, or rests on a guess that changes behavior.
    Note,
    /// The module has a `todo!()` for this.
    Todo,
    /// No module is written.
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Message {
    pub(crate) severity: Severity,
    pub(crate) at: Location,
    pub(crate) text: String,
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = match self.severity {
            Severity::Note => "note",
            Severity::Todo => "todo",
            Severity::Error => "error",
        };
        f.write_str(&printable(&format!(
            "{}: {severity}: {}",
            self.at, self.text
        )))
    }
}

/// Every message of a run, sorted and without repeats.
#[derive(Default)]
pub(crate) struct Report(BTreeSet<Message>);

impl Report {
    pub(crate) fn add(&mut self, message: Message) {
        self.0.insert(message);
    }

    pub(crate) fn note(&mut self, at: &Location, text: impl Into<String>) {
        self.add(at.message(Severity::Note, text));
    }

    pub(crate) fn todo(&mut self, at: &Location, text: impl Into<String>) {
        self.add(at.message(Severity::Todo, text));
    }

    /// Fails with one of the errors, if a stage that carries on past them has added any.
    pub(crate) fn stop_on_error(&self) -> Result<()> {
        self.error().map_or(Ok(()), |error| Err(error.clone()))
    }

    fn error(&self) -> Option<&Message> {
        self.0
            .last()
            .filter(|message| message.severity == Severity::Error)
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Notes describe a module, and after an error there is none.
        let least = self.error().map_or(Severity::Note, |error| error.severity);
        let mut shown = self.0.iter().filter(|message| message.severity >= least);
        shown.try_for_each(|message| writeln!(f, "{message}"))
    }
}

/// One line that cannot steer a terminal or reorder the source around it.
pub(crate) fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_whitespace() {
            line.push(' ');
        } else if character.is_control() || reorders {
            line.extend(character.escape_unicode());
        } else {
            line.push(character);
        }
    }
    line
}
