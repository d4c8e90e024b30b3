//! Recording ticks, and writing them into a page. The page's own code is in `page/`.

mod codec;
mod recorder;

use std::fmt::{self, Write as _};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use bt_runtime::Role;

pub(crate) use self::recorder::Recorder;
use crate::text::{self, Source, Visible};
use crate::tracker::Tracker;

const SCRIPT: &str = concat!(
    include_str!("page/recording.js"),
    include_str!("page/dom.js"),
    include_str!("page/tree.js"),
    include_str!("page/timeline.js"),
    include_str!("page/sidebar.js"),
    include_str!("page/player.js"),
);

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
    tracker: &'a Tracker,
    recorder: &'a Recorder,
    title: &'a str,
}

impl<'a> Replay<'a> {
    pub(crate) fn new(tracker: &'a Tracker, recorder: &'a Recorder) -> Self {
        Self {
            tracker,
            recorder,
            title: "Behavior tree",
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
        self.recorder.dropped_ticks()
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
    pub fn write_to(self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        write!(
            out,
            include_str!("page/page.html"),
            title = Html(Visible(self.title)),
            style = include_str!("page/page.css"),
        )?;
        self.write_nodes(&mut out)?;
        self.write_ticks(&mut out)?;
        writeln!(out, "<script>\n{SCRIPT}</script>")?;
        out.flush()
    }

    /// Users' text goes only into attributes, from which the script sets it as text.
    fn write_nodes(self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, r#"<template id="node-table">"#)?;
        for place in self.tracker.outline.places() {
            let node = place.node();
            write!(out, r#"<i data-id="{}""#, place.id)?;
            if let Some(parent) = place.parent() {
                write!(out, r#" data-parent="{}""#, parent.id)?;
            }
            let label = text::label_lines(node).collect::<Vec<_>>().join("\n");
            let attributes: [(&str, &dyn fmt::Display); 7] = [
                ("role", &role_name(node.role())),
                ("kind", &node.kind()),
                ("arguments", &Visible(node.arguments())),
                ("label", &label),
                ("pattern", &Visible(node.pattern().unwrap_or_default())),
                ("source", &Source(node)),
                ("state", &(self.recorder.initial_state(place.id) as u8)),
            ];
            for (name, value) in attributes {
                write!(out, r#" data-{name}="{}""#, Html(value))?;
            }
            writeln!(out, "></i>")?;
        }
        writeln!(out, "</template>")
    }

    fn write_ticks(self, out: &mut impl Write) -> io::Result<()> {
        // Before any tick, the page shows the tree as it stands, as tick 0.
        let first = self.tracker.tick.min(self.dropped_ticks() + 1);
        write!(
            out,
            r#"<script id="ticks" type="text/plain" data-first="{first}">"#
        )?;
        let mut base64 = EncoderWriter::new(out, &STANDARD);
        for stretch in self.recorder.stretches() {
            codec::write_stretch(&mut base64, stretch.ticks, &stretch.steps)?;
        }
        codec::write_stretch(&mut base64, 1, &codec::encode(&self.tracker.steps))?;
        writeln!(base64.finish()?, "</script>")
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

fn role_name(role: Role) -> &'static str {
    match role {
        Role::Condition => "condition",
        Role::Effect => "effect",
        Role::Action => "action",
        Role::Subtree => "subtree",
        Role::Constant => "constant",
        _ => "control",
    }
}

/// Text for an element, or for an attribute in double quotes.
struct Html<T>(T);

impl<T: fmt::Display> fmt::Display for Html<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|c| match c {
            '&' | '<' | '>' | '"' => write!(f, "&#{};", u32::from(c)),
            _ => f.write_char(c),
        })
    }
}
