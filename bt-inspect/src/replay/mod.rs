//! Keeping past ticks, and writing them into a page. The page's own code is in `page/`.

mod archive;
pub(crate) mod batch;
mod codec;
mod history;
pub(crate) mod html;

use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use serde_json::Value;

pub(crate) use self::archive::Archive;
#[cfg(feature = "live")]
pub(crate) use self::archive::SharedHistory;

pub(crate) const DEFAULT_TITLE: &str = "Behavior tree";

/// The ticks that an [`Inspector`](crate::Inspector) has kept, as one HTML file that loads nothing.
///
/// ```no_run
/// use bt_inspect::Inspector;
/// use bt_runtime::prelude::*;
///
/// let mut tree = Inspector::new(bt! { for bool { retry(3) { cond(|is_open| *is_open) } } });
/// while tree.tick(&mut false) == Status::Running {}
/// tree.replay().title("Three tries").save("replay.html")?;
/// # std::io::Result::Ok(())
/// ```
#[derive(Clone, Copy)]
pub struct Replay<'a> {
    archive: &'a Archive,
    title: &'a str,
}

impl<'a> Replay<'a> {
    pub(crate) fn new(archive: &'a Archive) -> Self {
        Self {
            archive,
            title: DEFAULT_TITLE,
        }
    }

    /// Sets the page's heading.
    #[must_use]
    pub fn title(self, title: &'a str) -> Self {
        Self { title, ..self }
    }

    /// How many of the oldest ticks were dropped to stay within the limits. The page says so too.
    #[must_use]
    pub fn dropped_ticks(self) -> u64 {
        self.archive.history().dropped_ticks()
    }

    /// Writes the page to a file, replacing any that is there.
    ///
    /// # Errors
    ///
    /// If the file cannot be created or written.
    pub fn save(self, path: impl AsRef<Path>) -> io::Result<()> {
        self.write_to(File::create(path)?)
    }

    /// Writes the page to `out`, which needs no buffer of its own.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn write_to(self, mut out: impl Write) -> io::Result<()> {
        let batch = self.archive.history().whole();
        out.write_all(html::page(&batch.into_json(self.title, &Value::Null)).as_bytes())?;
        out.flush()
    }
}

impl fmt::Debug for Replay<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay")
            .field("title", &self.title)
            .field("dropped_ticks", &self.dropped_ticks())
            .finish_non_exhaustive()
    }
}
