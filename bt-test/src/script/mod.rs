//! Testing a tree's logic with no context: its twin asks a script in place of each leaf.

mod answers;
mod leaves;
mod table;

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use bt_runtime::__private::script::{Purpose, Scriptable};
use bt_runtime::{Behavior, Status, WrappingClock};

pub use self::answers::{Answer, Answers, AnyOf, Anything};
use self::answers::{Plan, wanted};
pub use self::leaves::Leaves;
use self::leaves::{Kept, Memory, Record, Rule, Setup, Watch};
use self::table::Table;
use crate::model::Event;
use crate::{Explorer, time};

/// Begins a script for a `tree` item that is marked `#[scripted]`. None of its Rust is run, so it needs
/// no context and no parameters.
///
/// ```
/// use bt_runtime::prelude::*;
///
/// # struct Robot { is_charged: bool }
/// # impl Robot { fn drive(&mut self) -> Status { Status::Running } }
/// bt! {
///     #[scripted]
///     tree Drive for Robot { guard(|r| r.is_charged) { action(Robot::drive) } }
/// }
///
/// let mut script = bt_test::script::<Drive>();
/// script.set("is_charged", [true, false]).set("drive", Status::Running);
/// assert_eq!(script.tick(), Status::Running);
/// assert_eq!(script.tick(), Status::Failure);
/// assert_eq!(script.calls(), ["check is_charged", "halt drive"]);
/// ```
#[must_use]
pub fn script<T: Scriptable<Leaves>>() -> Script<T> {
    let setup = Setup {
        table: Table {
            nodes: T::ALL_NODES,
            calls: T::CALLS,
        },
        rules: vec![None; T::CALLS.len()],
        stops: vec![None; T::CALLS.len()],
        watches: Vec::new(),
        choices: None,
        found: RefCell::default(),
    };
    Script {
        twin: T::Twin::default(),
        leaves: Leaves {
            setup: Rc::new(setup),
            memory: Memory::default(),
            log: Vec::new(),
        },
        has_any_timers: false,
    }
}

/// The logic of the tree `T`, with leaves that answer as they are told.
///
/// A name is a node's label, the last word of a path or a type, the method, function or field that a
/// closure only calls or reads, or a leaf's whole source. It stands for every leaf that has it. Labels
/// and inline trees above a leaf narrow it down, as in `"left/grip"`.
pub struct Script<T: Scriptable<Leaves>> {
    twin: T::Twin,
    leaves: Leaves,
    has_any_timers: bool,
}

impl<T: Scriptable<Leaves>> Script<T> {
    /// Gives the leaves of a name their answers. They take those of a list in turn, and then keep to the
    /// last. An effect that has none succeeds, and any other leaf panics when it is reached.
    ///
    /// # Panics
    ///
    /// If the name matches nothing, or the answers fit nothing that it matches.
    #[track_caller]
    pub fn set(&mut self, name: &str, answers: impl Into<Answers>) -> &mut Self {
        let (table, Answers(plan)) = (self.leaves.setup.table, answers.into());
        let (calls, turn) = (table.find(name), self.turn_for(name, &plan));
        let rules = &mut self.setup().rules;
        let mut fits = false;
        for &call in &calls {
            if let Some(replies) = plan.replies(T::CALLS[call].purpose) {
                (rules[call], fits) = (Some(Rule { replies, turn }), true);
            }
        }
        let first = calls[0];
        assert!(
            fits,
            "{} takes {}",
            table.mention(first),
            wanted(T::CALLS[first].purpose)
        );
        self
    }

    /// Says whether the actions of a name have stopped, each time that they are asked after a halt. By
    /// default they have.
    ///
    /// # Panics
    ///
    /// If no action of that name has a slow stop, or the answers are not `bool`.
    #[track_caller]
    pub fn set_stopped(&mut self, name: &str, answers: impl Into<Answers>) -> &mut Self {
        let (table, Answers(plan)) = (self.leaves.setup.table, answers.into());
        let (mut calls, turn) = (table.find(name), self.turn_for(name, &plan));
        let first = calls[0];
        calls.retain(|&call| T::CALLS[call].purpose == SLOW_WORK);
        assert!(
            !calls.is_empty(),
            "{} has no slow stop",
            table.mention(first)
        );
        let Some(replies) = plan.replies(Purpose::Condition) else {
            panic!("whether {name:?} has stopped is `true` or `false`");
        };
        for call in calls {
            let replies = replies.clone();
            self.setup().stops[call] = Some(Rule { replies, turn });
        }
        self
    }

    /// Has each leaf and slow stop that is not [`set`](Self::set) answer [`Anything`], and adds
    /// [`any_timers`](Self::any_timers). Counts and scores must still be set.
    pub fn anything(&mut self) -> &mut Self {
        let rule = |purpose| {
            Some(Rule {
                replies: Plan::Anything.replies(purpose)?,
                turn: None,
            })
        };
        let Setup { rules, stops, .. } = self.setup();
        for (position, call) in T::CALLS.iter().enumerate() {
            rules[position] = rules[position].take().or_else(|| rule(call.purpose));
            stops[position] = stops[position].take().or_else(|| rule(Purpose::Condition));
        }
        self.any_timers()
    }

    /// When it is explored, any timer that is running may run out before any tick, whatever its length.
    pub fn any_timers(&mut self) -> &mut Self {
        self.has_any_timers = true;
        self
    }

    /// Counts how often the leaves of a name start, for [`Leaves::starts`]. The count stays at `up_to`,
    /// so that a loop has an end.
    #[track_caller]
    pub fn count(&mut self, name: &str, up_to: usize) -> &mut Self {
        self.watch(name, Kept::Starts { up_to })
    }

    /// Keeps the last answer of the leaves of a name, for [`Leaves::last`].
    #[track_caller]
    pub fn remember(&mut self, name: &str) -> &mut Self {
        self.watch(name, Kept::LastAnswer)
    }

    /// Ticks the tree.
    ///
    /// # Panics
    ///
    /// If it reaches a leaf that has no answer, or more than one.
    pub fn tick(&mut self) -> Status {
        self.leaves.log.clear();
        self.twin.tick(&mut self.leaves)
    }

    /// Halts the tree.
    pub fn halt(&mut self) {
        self.leaves.log.clear();
        self.twin.halt(&mut self.leaves);
    }

    /// Halts the tree, and has its nodes forget what they remember between runs.
    pub fn reset(&mut self) {
        self.leaves.log.clear();
        self.twin.reset(&mut self.leaves);
    }

    /// Moves the clock on. A wrapping clock counts milliseconds.
    #[expect(clippy::cast_possible_truncation, reason = "the count wraps")]
    pub fn advance(&mut self, time: Duration) -> &mut Self {
        let memory = &mut self.leaves.memory;
        memory.now = memory.now.saturating_add(time);
        memory.millis = memory.now.as_millis() as u32;
        self
    }

    /// Whether the tree is in a run.
    #[must_use]
    pub fn is_running(&self) -> bool {
        self.twin.is_running()
    }

    /// The calls of the last tick, halt or reset, in order. Each is a verb and a leaf's name: `check` for
    /// a condition, `run` for an effect or a hook, and `start`, `tick` or `halt` for an action.
    #[must_use]
    pub fn calls(&self) -> &[String] {
        &self.leaves.log
    }

    /// What the leaves are doing now.
    #[must_use]
    pub fn leaves(&self) -> &Leaves {
        &self.leaves
    }

    /// Explores every answer that the script allows, and every halt, from where the tree is now.
    pub fn explore(&self) -> Explorer<'static, T::Twin, Leaves> {
        let choices = crate::choices::Choices::default();
        let setup = Setup {
            choices: Some(choices.clone()),
            ..Setup::clone(&self.leaves.setup)
        };
        let leaves = Leaves {
            setup: Rc::new(setup),
            memory: self.leaves.memory.clone(),
            log: Vec::new(),
        };
        let mut explorer = crate::explore(self.twin.clone(), leaves);
        (explorer.model.choices, explorer.model.is_scripted) = (choices, true);
        if self.has_any_timers {
            T::TIMED
                .iter()
                .map(|&node| Self::running_out(node))
                .fold(explorer, Explorer::with_event)
        } else if T::HAS_WRAPPING_CLOCK {
            explorer.wrapping_clock(Leaves::HZ, |leaves| &mut leaves.memory.millis)
        } else {
            explorer.clock(|leaves| &mut leaves.memory.now)
        }
    }

    /// The event in which the timer of one node runs out.
    fn running_out(row: usize) -> Event<'static, T::Twin, Leaves> {
        let node = &T::ALL_NODES[row];
        let name = node.label().map_or_else(|| node.to_string(), str::to_owned);
        Event {
            name: format!("{name} runs out"),
            happen: Box::new(move |state| {
                time::run_out(&mut state.tree, row, state.world.count());
            }),
            is_time: true,
        }
    }

    /// Makes room to count how far a list of answers has come.
    #[track_caller]
    fn turn_for(&mut self, name: &str, plan: &Plan) -> Option<usize> {
        let is_empty = matches!(plan, Plan::InTurn(list) | Plan::AnyOf(list) if list.is_empty());
        assert!(!is_empty, "the list of answers for {name:?} is empty");
        let turns = &mut self.leaves.memory.turns;
        matches!(plan, Plan::InTurn(list) if list.len() > 1).then(|| {
            turns.push(0);
            turns.len() - 1
        })
    }

    #[track_caller]
    fn watch(&mut self, name: &str, kept: Kept) -> &mut Self {
        let table = self.leaves.setup.table;
        let calls = table.find(name);
        let is_leaf = |&call: &usize| {
            use Purpose::{Condition, Effect, Hook, Work};
            matches!(
                T::CALLS[call].purpose,
                Condition | Effect | Hook | Work { .. }
            )
        };
        assert!(
            calls.iter().any(is_leaf),
            "{} is no condition, effect or action",
            table.mention(calls[0])
        );
        self.setup().watches.push(Watch { calls, kept });
        self.leaves.memory.records.push(Record::default());
        self
    }

    fn setup(&mut self) -> &mut Setup {
        Rc::make_mut(&mut self.leaves.setup)
    }
}

const SLOW_WORK: Purpose = Purpose::Work { stops_slowly: true };

impl<T: Scriptable<Leaves>> fmt::Debug for Script<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Script")
            .field("leaves", &self.leaves)
            .finish_non_exhaustive()
    }
}
