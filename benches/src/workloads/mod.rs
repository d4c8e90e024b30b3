//! What is measured. Each module has a world, its leaves, a tree and the tree's hand-written twin.

#![expect(
    clippy::inline_always,
    reason = "a tree's tick is inlined into its caller, so its twin's must be too"
)]

/// The last arm of a twin's `match` on its state. An enum would need no such arm, and no check of
/// its range, but a declarative macro cannot make up the names of its variants.
macro_rules! no_other_state {
    () => {
        // SAFETY: a twin stores only the states that its `match` lists.
        unsafe { std::hint::unreachable_unchecked() }
    };
}

mod busy;
mod character;
mod depth;
mod effects;
mod guard;
mod nav2;
mod polling;
mod shapes;

use anyhow::{Context, Result};

pub use self::character::saved::saved_characters;
use crate::{Contender, Library};

/// One behaviour, and everyone who plays it.
pub struct Workload {
    /// The name in tables, on command lines and in file names. After a `-` comes its size or form.
    pub name: &'static str,
    /// The numbers of agents that it is timed with.
    pub crowds: &'static [u32],
    /// Its versions, which all do the same work.
    pub contenders: Vec<Contender>,
}

/// Every workload, in the order of the report.
#[must_use]
pub fn workloads() -> Vec<Workload> {
    const ALONE: &[u32] = &[1];
    const CROWDS: &[u32] = &[1, 10_000, 1_000_000];

    let [shallow, deep, deepest] = depth::contenders();
    let [short_list, long_list, longest_list, alarms] = shapes::priority::contenders();
    let [narrow_parallel, wide_parallel] = shapes::parallel::contenders();
    let [narrow_switch, wide_switch] = shapes::switch::contenders();
    let [narrow_utility, wide_utility] = shapes::utility::contenders();
    [
        ("guard", ALONE, guard::contenders()),
        ("effects", ALONE, effects::contenders()),
        ("depth-4", ALONE, shallow),
        ("depth-16", ALONE, deep),
        ("depth-64", ALONE, deepest),
        ("nav2", ALONE, nav2::contenders()),
        ("character", CROWDS, character::contenders()),
        ("character-split", ALONE, character::split::contenders()),
        ("polling", CROWDS, polling::contenders()),
        ("character-expression", ALONE, character::as_an_expression()),
        ("priority-8", ALONE, short_list),
        ("priority-24", ALONE, long_list),
        ("priority-48", ALONE, longest_list),
        ("alarms", ALONE, alarms),
        ("parallel-8", ALONE, narrow_parallel),
        ("parallel-32", ALONE, wide_parallel),
        ("switch-8", ALONE, narrow_switch),
        ("switch-48", ALONE, wide_switch),
        ("mission", ALONE, shapes::mission::contenders()),
        ("stairs", ALONE, shapes::stairs::contenders()),
        ("control", ALONE, shapes::control::contenders()),
        ("subtree", ALONE, shapes::subtree::contenders()),
        ("slow_stops", ALONE, shapes::slow_stops::contenders()),
        ("utility-8", ALONE, narrow_utility),
        ("utility-32", ALONE, wide_utility),
        ("race", ALONE, busy::race::contenders()),
        ("for_each", ALONE, busy::for_each::contenders()),
        ("scheduled", ALONE, busy::scheduled::contenders()),
        ("retries", ALONE, busy::retries::contenders()),
        ("interrupts", ALONE, busy::interrupts::contenders()),
    ]
    .map(|(name, crowds, contenders)| Workload {
        name,
        crowds,
        contenders,
    })
    .into()
}

impl Workload {
    /// The one that a command line names.
    ///
    /// # Errors
    ///
    /// If there is none of that name.
    pub fn named(name: &str) -> Result<Self> {
        let names: Vec<_> = workloads().iter().map(|workload| workload.name).collect();
        let found = workloads().into_iter().find(|w| w.name == name);
        found.with_context(|| format!("`{name}` is not one of the workloads: {}", names.join(", ")))
    }

    /// Those that a command line names, or all if it names none.
    ///
    /// # Errors
    ///
    /// If there is none of some name.
    pub fn chosen(names: &[String]) -> Result<Vec<Self>> {
        if names.is_empty() {
            return Ok(workloads());
        }
        names.iter().map(|name| Self::named(name)).collect()
    }

    /// What it has in common with the same tree in other sizes or forms.
    #[must_use]
    pub fn shape(&self) -> &'static str {
        self.name
            .split_once('-')
            .map_or(self.name, |(shape, _)| shape)
    }

    /// The version written with `library`, if it can express this workload.
    #[must_use]
    pub fn contender(&self, library: Library) -> Option<&Contender> {
        self.contenders.iter().find(|c| c.library == library)
    }

    /// The name of criterion's group for a crowd of this size.
    #[must_use]
    pub fn group(&self, agents: u32) -> String {
        format!("{}-x{agents}", self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_contenders_do_the_same_work() {
        for workload in workloads() {
            let digests = |contender: &Contender| {
                let mut crowd = contender.spawn(8, 0);
                let unticked = crowd.digest();
                crowd.run(500);
                let halfway = crowd.digest();
                crowd.run_counted(500);
                [unticked, halfway, crowd.digest()]
            };
            let expected = digests(&workload.contenders[0]);
            assert!(expected[0] != expected[1] && expected[1] != expected[2]);
            for contender in &workload.contenders {
                let (name, library) = (workload.name, contender.library);
                assert_eq!(digests(contender), expected, "{name} with {library}");
            }
        }
    }
}
