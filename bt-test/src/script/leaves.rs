//! The context of a scripted tree: it answers each call, and knows which leaves are running.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::time::Duration;

use bt_runtime::__private::script::{self, Purpose};
use bt_runtime::__private::{Reply, Request, running_if, succeeded_if};
use bt_runtime::{Clock, Status, WrappingClock};

use super::answers::wanted;
use super::table::Table;
use crate::choices::Choices;

/// What the leaves of a scripted tree are doing, for the claims of [`Script::explore`](crate::Script::explore).
///
/// Each method takes a name as [`Script::set`](crate::Script::set) does, and panics if it matches
/// nothing.
#[derive(Clone)]
pub struct Leaves {
    pub(super) setup: Rc<Setup>,
    pub(super) memory: Memory,
    /// The calls of the last tick or halt. A search keeps none.
    pub(super) log: Vec<String>,
}

/// All that a script has said, which no tick changes.
#[derive(Clone)]
pub(super) struct Setup {
    pub(super) table: Table,
    /// For each call, what it answers.
    pub(super) rules: Vec<Option<Rule>>,
    /// For each call, whether it has stopped.
    pub(super) stops: Vec<Option<Rule>>,
    pub(super) watches: Vec<Watch>,
    /// `None` unless it is being explored.
    pub(super) choices: Option<Choices>,
    /// A claim asks by the same name after every tick.
    pub(super) found: RefCell<HashMap<String, Rc<[usize]>>>,
}

#[derive(Clone)]
pub(super) struct Rule {
    pub(super) replies: Vec<Reply>,
    /// The position in [`Memory::turns`] of how far it has come. Without one, any reply may be next.
    pub(super) turn: Option<usize>,
}

/// Something that a claim may ask about the past of some calls.
#[derive(Clone)]
pub(super) struct Watch {
    pub(super) calls: Vec<usize>,
    pub(super) kept: Kept,
}

#[derive(Clone, Copy)]
pub(super) enum Kept {
    Starts { up_to: usize },
    LastAnswer,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Record {
    starts: usize,
    last: Option<Status>,
}

/// All that tells one state of the leaves from another.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Memory {
    /// The calls that are in a run, and those of them that are stopping, each in order.
    running: Vec<usize>,
    stopping: Vec<usize>,
    pub(super) turns: Vec<usize>,
    /// One for each [`Watch`].
    pub(super) records: Vec<Record>,
    /// For each `for_each` that has any.
    items_left: BTreeMap<usize, u32>,
    pub(super) result: Option<Status>,
    pub(super) now: Duration,
    /// The same time, for a wrapping clock.
    pub(super) millis: u32,
}

impl Leaves {
    /// Whether any action of this name is in a run, which one that is stopping still is.
    #[must_use]
    #[track_caller]
    pub fn is_running(&self, name: &str) -> bool {
        self.any_action(name, &self.memory.running)
    }

    /// Whether any action of this name has been halted, and has yet to stop.
    #[must_use]
    #[track_caller]
    pub fn is_stopping(&self, name: &str) -> bool {
        self.any_action(name, &self.memory.stopping)
    }

    /// How often the leaves of this name have started, as far as [`Script::count`](crate::Script::count)
    /// was told to count.
    ///
    /// # Panics
    ///
    /// If they are not counted.
    #[must_use]
    #[track_caller]
    pub fn starts(&self, name: &str) -> usize {
        let record = self.record(name, |kept| matches!(kept, Kept::Starts { .. }));
        let Some(record) = record else {
            panic!("{name:?} is not counted: add `.count({name:?}, 2)` to the script");
        };
        record.starts
    }

    /// The last answer of any leaf of this name, with `true` as `Success`, or `None` before the first.
    ///
    /// # Panics
    ///
    /// Unless the script was told to [`remember`](crate::Script::remember) it.
    #[must_use]
    #[track_caller]
    pub fn last(&self, name: &str) -> Option<Status> {
        let Some(record) = self.record(name, |kept| matches!(kept, Kept::LastAnswer)) else {
            panic!("{name:?} is not remembered: add `.remember({name:?})` to the script");
        };
        record.last
    }

    /// `Success` or `Failure`, if the last tick has ended the tree's run.
    #[must_use]
    pub fn result(&self) -> Option<Status> {
        self.memory.result
    }

    #[track_caller]
    fn any_action(&self, name: &str, among: &[usize]) -> bool {
        let (calls, table) = (self.find(name), self.setup.table);
        let is_work = |&call: &usize| matches!(table.calls[call].purpose, Purpose::Work { .. });
        assert!(
            calls.iter().any(is_work),
            "{} is no action, and so is never running",
            table.mention(calls[0])
        );
        calls.iter().any(|call| among.contains(call))
    }

    #[track_caller]
    fn record(&self, name: &str, is_wanted: fn(Kept) -> bool) -> Option<Record> {
        let (calls, mut watches) = (self.find(name), self.setup.watches.iter());
        let position = watches.rposition(|it| is_wanted(it.kept) && it.calls == *calls)?;
        Some(self.memory.records[position])
    }

    #[track_caller]
    fn find(&self, name: &str) -> Rc<[usize]> {
        let mut found = self.setup.found.borrow_mut();
        if !found.contains_key(name) {
            found.insert(name.to_owned(), self.setup.table.find(name).into());
        }
        found[name].clone()
    }

    /// The next reply by a rule, if there is one.
    fn follow(
        setup: &Setup,
        memory: &mut Memory,
        rule: Option<&Rule>,
        call: usize,
    ) -> Option<Reply> {
        let Rule { replies, turn } = rule?;
        let position = match (turn, &setup.choices) {
            _ if replies.len() == 1 => 0,
            (&Some(turn), _) => {
                let position = memory.turns[turn];
                memory.turns[turn] = (position + 1).min(replies.len() - 1);
                position
            }
            (None, Some(choices)) => choices.choose(replies.len()),
            (None, None) => panic!(
                "{} may give more than one answer, so `explore()` the script, or `set` one",
                setup.table.mention(call)
            ),
        };
        Some(replies[position])
    }

    fn reply(&mut self, call: usize) -> Reply {
        let (setup, row) = (&*self.setup, &self.setup.table.calls[call]);
        match Self::follow(setup, &mut self.memory, setup.rules[call].as_ref(), call) {
            Some(reply) => reply,
            None if matches!(row.purpose, Purpose::Effect | Purpose::Hook) => Reply::bool(true),
            None => panic!(
                "{} has no answer: `set` it to {}",
                setup.table.mention(call),
                wanted(row.purpose)
            ),
        }
    }

    /// Notes a call that a test may ask about.
    fn note(&mut self, verb: &str, call: usize, is_start: bool, answer: Option<Status>) {
        if self.setup.choices.is_none() {
            self.log
                .push(format!("{verb} {}", self.setup.table.calls[call].shown));
        }
        for (position, watch) in self.setup.watches.iter().enumerate() {
            let record = &mut self.memory.records[position];
            match watch.kept {
                _ if !watch.calls.contains(&call) => {}
                Kept::Starts { up_to } => {
                    record.starts = up_to.min(record.starts + usize::from(is_start));
                }
                Kept::LastAnswer => record.last = answer.or(record.last),
            }
        }
    }

    fn work(&mut self, call: usize, request: Request, stops_slowly: bool) -> Status {
        match request {
            Request::Start | Request::Tick => {
                let Reply::Status(status) = self.reply(call) else {
                    unreachable!("answers are checked when they are set");
                };
                let is_start = matches!(request, Request::Start);
                self.note(
                    if is_start { "start" } else { "tick" },
                    call,
                    is_start,
                    Some(status),
                );
                put(&mut self.memory.running, call, status == Status::Running);
                return status;
            }
            // A subtree that is stopping is halted again, which is no news to a leaf.
            Request::Halt if !self.memory.stopping.contains(&call) => {
                self.note("halt", call, false, None);
                put(&mut self.memory.running, call, stops_slowly);
                put(&mut self.memory.stopping, call, stops_slowly);
            }
            Request::ResultInPause => return Status::Running,
            Request::HasStopped => {
                let rule = self.setup.stops[call].as_ref();
                let reply = Self::follow(&self.setup, &mut self.memory, rule, call);
                let goes_on = matches!(reply, Some(Reply::bool(false)));
                put(&mut self.memory.running, call, goes_on);
                put(&mut self.memory.stopping, call, goes_on);
                return running_if(goes_on);
            }
            _ => {}
        }
        Status::Success
    }

    /// A `for_each` takes its first item on `Start` and the next on `Tick`.
    fn items(&mut self, call: usize, request: Request) -> Status {
        // A scripted list never shifts.
        if matches!(request, Request::IsIntact) {
            return Status::Success;
        }
        let mut left = self.memory.items_left.remove(&call).unwrap_or(0);
        if matches!(request, Request::Start)
            && let Reply::u32(count) = self.reply(call)
        {
            left = count;
        }
        let has_item = left > 0;
        let left = match request {
            Request::Start | Request::Tick => left.saturating_sub(1),
            Request::Release => 0,
            _ => left,
        };
        self.memory
            .items_left
            .extend((left > 0).then_some((call, left)));
        // Any other question is whether all is well with the list, and a scripted one never changes.
        let asks_for_item = matches!(request, Request::Start | Request::Tick | Request::HasNext);
        succeeded_if(has_item || !asks_for_item)
    }
}

/// Adds a call to an ordered list, or takes it out.
fn put(calls: &mut Vec<usize>, call: usize, belongs: bool) {
    match (calls.binary_search(&call), belongs) {
        (Err(position), true) => calls.insert(position, call),
        (Ok(position), false) => drop(calls.remove(position)),
        _ => {}
    }
}

impl script::Script for Leaves {
    fn answer(&mut self, call: usize, request: Request) -> Reply {
        match (self.setup.table.calls[call].purpose, request) {
            (Purpose::Work { stops_slowly }, _) => {
                Reply::Status(self.work(call, request, stops_slowly))
            }
            (Purpose::Items, _) => Reply::Status(self.items(call, request)),
            // No value was made, so none is built or dropped.
            (Purpose::Inline, _) | (_, Request::Release) => Reply::Nothing,
            (purpose, _) => {
                let reply = self.reply(call);
                if let Reply::bool(yes) = reply {
                    let verb = if purpose == Purpose::Condition {
                        "check"
                    } else {
                        "run"
                    };
                    self.note(verb, call, true, Some(succeeded_if(yes)));
                }
                reply
            }
        }
    }

    fn passes(&mut self, knowledge: impl Hash) {
        if let Some(choices) = &self.setup.choices {
            choices.passes(&(knowledge, &self.memory));
        }
    }

    fn ends(&mut self, status: Status) {
        self.memory.result = Some(status).filter(|&it| it != Status::Running);
    }
}

impl Clock for Leaves {
    fn now(&self) -> Duration {
        self.memory.now
    }
}

impl WrappingClock for Leaves {
    const HZ: u32 = 1000;

    fn count(&self) -> u32 {
        self.memory.millis
    }
}

impl PartialEq for Leaves {
    fn eq(&self, other: &Self) -> bool {
        self.memory == other.memory
    }
}

impl Eq for Leaves {}

impl Hash for Leaves {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.memory.hash(hasher);
    }
}

impl fmt::Debug for Leaves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |calls: &[usize]| -> Vec<_> {
            calls
                .iter()
                .map(|&call| self.setup.table.calls[call].shown)
                .collect()
        };
        f.debug_struct("Leaves")
            .field("running", &shown(&self.memory.running))
            .field("stopping", &shown(&self.memory.stopping))
            .finish_non_exhaustive()
    }
}
