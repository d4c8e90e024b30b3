//! One way to play a workload, with its types erased so that tools can loop over all of them.

use std::fmt;

use bt_runtime::{Behavior, Event, Observer};

use crate::crowd::{Agents, Crowd, World, halt_counted};

/// What a contender is written with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    /// `bt!`, under `tick`.
    Bt,
    /// A state machine written for the one workload.
    ByHand,
    /// The crate `bhv`.
    Bhv,
    /// The crate `bonsai-bt`.
    Bonsai,
    /// `bt!`, under `tick_with` and an observer that counts events.
    Observed,
}

impl Library {
    /// Every library, in the order of the report's columns.
    pub const ALL: [Self; 5] = [
        Self::Bt,
        Self::ByHand,
        Self::Bhv,
        Self::Bonsai,
        Self::Observed,
    ];

    /// The name on command lines and in file names.
    #[must_use]
    pub fn id(self) -> &'static str {
        match self {
            Self::Bt => "bt",
            Self::ByHand => "hand",
            Self::Bhv => "bhv",
            Self::Bonsai => "bonsai",
            Self::Observed => "observed",
        }
    }
}

impl fmt::Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bt => "bt!",
            Self::ByHand => "by hand",
            Self::Bhv => "bhv",
            Self::Bonsai => "bonsai-bt",
            Self::Observed => "bt!, observed",
        })
    }
}

/// One library's version of one workload.
pub struct Contender {
    /// What it is written with.
    pub library: Library,
    /// The size of one world.
    pub world_bytes: usize,
    /// Given numbers of agents and frames, makes one counted halt per agent and frame. It is
    /// `None` where there is no halting to measure.
    pub halt_counted: Option<fn(u32, u64)>,
    spawn: Box<dyn Fn(u32, u64) -> Box<dyn Crowd>>,
}

impl Contender {
    /// A crowd whose agents have each lived for `age` frames.
    #[must_use]
    pub fn spawn(&self, agents: u32, age: u64) -> Box<dyn Crowd> {
        (self.spawn)(agents, age)
    }

    /// A tree is anything that can be called with the world. It keeps its library's own status
    /// type, so that nobody pays for a conversion.
    pub(crate) fn new<T, W, R>(library: Library, new_tree: impl Fn() -> T + 'static) -> Self
    where
        T: FnMut(&mut W) -> R + 'static,
        W: World,
    {
        Self {
            library,
            world_bytes: size_of::<W>(),
            halt_counted: None,
            spawn: Box::new(move |agents, age| Box::new(Agents::new(agents, age, &new_tree))),
        }
    }

    /// The three contenders of a workload: the tree `B`, its twin `M`, and `B` observed.
    pub(crate) fn twins<B, M, W>() -> Vec<Self>
    where
        B: Behavior<W> + Clone + Default + 'static,
        M: Behavior<W> + Clone + Default + 'static,
        W: World,
    {
        let observed = Self::new(Library::Observed, || {
            let (mut tree, mut counter) = (B::default(), Counter(0));
            move |world: &mut W| tree.tick_with(world, &mut counter)
        });
        vec![
            Self::halting::<B, W>(Library::Bt),
            Self::halting::<M, W>(Library::ByHand),
            observed,
        ]
    }

    /// Only the tree `B` and its twin `M`, and only their ticks, which take half as long to build.
    pub(crate) fn pair<B, M, W>() -> Vec<Self>
    where
        B: Behavior<W> + Default + 'static,
        M: Behavior<W> + Default + 'static,
        W: World,
    {
        vec![
            Self::ticking(Library::Bt, B::default),
            Self::ticking(Library::ByHand, M::default),
        ]
    }

    fn halting<B, W>(library: Library) -> Self
    where
        B: Behavior<W> + Clone + Default + 'static,
        W: World,
    {
        Self {
            // Without state nothing runs, and the optimiser removes the call that would be counted.
            halt_counted: (size_of::<B>() > 0).then_some(halt_counted::<B, W>),
            ..Self::ticking(library, B::default)
        }
    }

    /// A contender that is measured under `tick` alone.
    pub(crate) fn ticking<B, W>(library: Library, new_tree: impl Fn() -> B + 'static) -> Self
    where
        B: Behavior<W> + 'static,
        W: World,
    {
        Self::new(library, move || {
            let mut tree = new_tree();
            // Left to itself, this closure can stay as a jump that would be counted.
            #[inline(always)]
            move |world: &mut W| tree.tick(world)
        })
    }

    /// A contender that is measured under `tick_scheduled`.
    pub(crate) fn scheduled<B, W>(library: Library) -> Self
    where
        B: Behavior<W> + Default + 'static,
        W: World,
    {
        Self::new(library, || {
            let mut tree = B::default();
            #[inline(always)]
            move |world: &mut W| tree.tick_scheduled(world)
        })
    }
}

struct Counter(u64);

impl Observer for Counter {
    fn observe(&mut self, _: Event<'_>) {
        self.0 += 1;
    }
}
