//! What a search says when a claim has failed.

use std::error::Error;
use std::fmt;

use bt_inspect::{Recorder, Replay};

use crate::Step;

/// A story in which a claim fails. None has fewer ticks.
///
/// It displays as the claim, and then each step with what the nodes did.
#[derive(Clone)]
pub struct Counterexample(pub(crate) Box<Story>);

#[derive(Clone)]
pub(crate) struct Story {
    pub(crate) claim: Option<String>,
    /// One line that says what went wrong.
    pub(crate) headline: String,
    pub(crate) text: String,
    pub(crate) ticks: usize,
    pub(crate) steps: Vec<Step>,
    pub(crate) recorder: Recorder,
}

impl Counterexample {
    /// The name of the claim that failed, or `None` for a panic.
    #[must_use]
    pub fn claim(&self) -> Option<&str> {
        self.0.claim.as_deref()
    }

    /// How many ticks and halts the story has.
    #[must_use]
    pub fn ticks(&self) -> usize {
        self.0.ticks
    }

    /// The story, for [`Explorer::play`](crate::Explorer::play).
    #[must_use]
    pub fn steps(&self) -> &[Step] {
        &self.0.steps
    }

    /// The story as a page for a browser: `story.replay().save("story.html")`.
    #[must_use]
    pub fn replay(&self) -> Replay<'_> {
        self.0.recorder.replay().title(&self.0.headline)
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Story {
            headline,
            text,
            steps,
            ..
        } = &*self.0;
        let steps: Vec<_> = steps.iter().map(Step::to_string).collect();
        let steps = steps.join(", ");
        write!(f, "{headline}\n{text}to play it again: .play(&[{steps}])")
    }
}

// `unwrap` and `?` in a test print this.
impl fmt::Debug for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for Counterexample {}
