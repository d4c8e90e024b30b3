use std::ffi::OsString;
use std::{env, io, mem};

use console::Term;

use crate::{Changes, State, View};

/// Standard output or standard error, showing a live view with a log above it.
///
/// It uses colour if the stream is a terminal that has it, and follows `NO_COLOR`, `CLICOLOR` and
/// `CLICOLOR_FORCE`. One that is empty counts as not set.
///
/// ```no_run
/// use bt_inspect::{Inspector, Terminal};
/// use bt_runtime::prelude::*;
///
/// let mut tree = Inspector::new(bt! { for u32 { repeat(100) { effect(|n| *n += 1) } } });
/// let mut terminal = Terminal::stdout();
/// while tree.tick(&mut 0) == Status::Running {
///     terminal.log(tree.changes())?;
///     terminal.draw(tree.view())?;
/// }
/// # std::io::Result::Ok(())
/// ```
#[derive(Debug)]
pub struct Terminal {
    term: Term,
    colored: bool,
    /// How many rows of the screen the last view takes.
    drawn_rows: usize,
    /// The states in the last view that went to a stream which cannot be redrawn, and whether each
    /// node was restarting.
    printed: Vec<(State, bool)>,
}

impl Terminal {
    /// Writes to standard output.
    #[must_use]
    pub fn stdout() -> Self {
        Self::new(Term::buffered_stdout())
    }

    /// Writes to standard error.
    #[must_use]
    pub fn stderr() -> Self {
        Self::new(Term::buffered_stderr())
    }

    fn new(term: Term) -> Self {
        // `colors_supported` sets up a Windows console, but says no to an empty `NO_COLOR`.
        let has_colors =
            term.features().colors_supported() || (term.is_term() && !console::is_dumb());
        let colored = color_choice(|name| env::var_os(name)).unwrap_or(has_colors);
        Self {
            term,
            colored,
            drawn_rows: 0,
            printed: Vec::new(),
        }
    }

    /// Draws `view` over the last one, leaving out the quietest nodes if the window is too small.
    ///
    /// A file or a pipe gets the whole view instead, whenever a state differs from the last.
    ///
    /// # Errors
    ///
    /// If the stream cannot be written.
    pub fn draw(&mut self, view: View<'_>) -> io::Result<()> {
        let view = view.colored(self.colored);
        if self.term.is_term() && !console::is_dumb() {
            self.redraw(view)?;
        } else {
            self.append(view)?;
        }
        self.term.flush()
    }

    /// Prints `changes` in the place of the view, which the next [`draw`](Self::draw) puts below.
    ///
    /// # Errors
    ///
    /// If the stream cannot be written.
    pub fn log(&mut self, changes: Changes<'_>) -> io::Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        self.erase()?;
        self.term
            .write_str(&changes.colored(self.colored).to_string())?;
        self.term.flush()
    }

    fn redraw(&mut self, view: View<'_>) -> io::Result<()> {
        // The cursor cannot go back to a row that has scrolled away, or count rows that wrapped.
        // The heading takes one row, and the cursor another.
        let (rows, columns) = self.term.size();
        let mut lines = view.lines(usize::from(rows).saturating_sub(2));
        lines.insert(0, heading(view));

        self.erase()?;
        for line in &lines {
            self.term
                .write_line(&console::truncate_str(line, columns.into(), "…"))?;
        }
        self.drawn_rows = lines.len();
        Ok(())
    }

    fn append(&mut self, view: View<'_>) -> io::Result<()> {
        let states = view
            .states()
            .map(|(place, state)| (state, view.restarts(place) > 0));
        let states: Vec<_> = states.collect();
        if states != self.printed {
            self.term
                .write_line(&format!("{}\n{view}", heading(view)))?;
            self.printed = states;
        }
        Ok(())
    }

    /// Row by row: some terminals copy the screen to their history when all of it is cleared.
    fn erase(&mut self) -> io::Result<()> {
        match mem::take(&mut self.drawn_rows) {
            0 => Ok(()),
            rows => self.term.clear_last_lines(rows),
        }
    }
}

/// What the environment's variables ask for, if anything. See no-color.org and bixense.com/clicolors.
fn color_choice(variable: impl Fn(&str) -> Option<OsString>) -> Option<bool> {
    let value = |name| variable(name).filter(|value| !value.is_empty());
    if value("NO_COLOR").is_some() {
        Some(false)
    } else if value("CLICOLOR_FORCE").is_some_and(|force| force != "0") {
        Some(true)
    } else {
        (value("CLICOLOR")? == "0").then_some(false)
    }
}

fn heading(view: View<'_>) -> String {
    format!("── tick {} ──", view.tick())
}

#[cfg(test)]
mod tests {
    use super::color_choice;

    #[test]
    fn the_variables_for_colour_follow_their_conventions() {
        for (environment, choice) in [
            ("", None),
            ("NO_COLOR= CLICOLOR= CLICOLOR_FORCE=", None),
            ("CLICOLOR=1 CLICOLOR_FORCE=0", None),
            ("NO_COLOR=0", Some(false)),
            ("NO_COLOR=1 CLICOLOR_FORCE=1", Some(false)),
            ("CLICOLOR=0 CLICOLOR_FORCE=", Some(false)),
            ("CLICOLOR=0 CLICOLOR_FORCE=1", Some(true)),
            ("NO_COLOR= CLICOLOR_FORCE=yes", Some(true)),
        ] {
            let variable = |name: &str| {
                let mut settings = environment.split(' ');
                settings.find_map(|set| Some(set.strip_prefix(name)?.strip_prefix('=')?.into()))
            };
            assert_eq!(color_choice(variable), choice, "{environment}");
        }
    }
}
