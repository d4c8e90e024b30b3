//! Does for an interpreted tree what `emit` and the runtime's `State` do for a compiled one.

use std::time::Duration;

use super::progress::{
    self, Bytes, Identity, Link, Listing, Mark, Refusal, Resumption, Shape, Writer,
};
use super::terms::{Entry, Fault, Fields, Finding, Life, Loader, MayStop, Row, Table, Term, Wait};
use crate::lower::{self, Machine};
use crate::plan::{self, Code, Field, Goal, terms as planned};
use crate::resolve::{self, Tree};
use crate::tests::processor::{EPOCH, FROZEN, Processor, TIMER_BITS};
use crate::tests::random::Dice;
use crate::tests::world::Leaves;

pub(super) type Save = Vec<(u16, Term)>;

/// A tree that is compiled as if it derived serde's traits.
pub(super) struct Subject<'a> {
    pub(super) tree: &'a Tree,
    machine: Machine,
    code: Code,
    planned: planned::Terms,
    pub(super) entries: Vec<Vec<Entry>>,
    identities: Vec<Identity>,
    fingerprint: u32,
}

impl<'a> Subject<'a> {
    pub(super) fn new(tree: &'a Tree) -> Self {
        let machine = lower::lower_for_saving(tree);
        let code = plan::plan(tree, &machine, Goal::Speed);
        let planned = planned::terms(tree, &machine, &code.layout);
        let rows = planned.values();
        let entries = rows.map(|row| row.entries.iter().map(entry).collect());
        let identities = tree.identities();
        Self {
            identities: identities.nodes.values().map(identity).collect(),
            fingerprint: identities.fingerprint,
            tree,
            machine,
            code,
            entries: entries.collect(),
            planned,
        }
    }

    pub(super) fn processor(&self, seed: u64) -> Processor<'_, Dice<'_>> {
        self.with_leaves(Dice::new(self.tree, seed))
    }

    pub(super) fn with_leaves<L: Leaves>(&self, leaves: L) -> Processor<'_, L> {
        Processor::new(self.tree, &self.machine, &self.code, leaves)
    }

    fn with_shape<T>(&self, then: impl FnOnce(Shape<'_>) -> T) -> T {
        let (nodes, fingerprint) = (&self.identities, self.fingerprint);
        self.with_table(|table| {
            then(Shape {
                table,
                nodes,
                fingerprint,
            })
        })
    }

    /// The state, as format 2 has it.
    pub(super) fn progress(&self, processor: &Processor<'_, impl Leaves>) -> Vec<u8> {
        let (mut buffer, mut listings) =
            ([0; 1024], vec![Listing::default(); self.identities.len()]);
        let mut writer = Writer::new(&mut buffer);
        self.with_shape(|it| it.write(processor, &mut listings, |_| 0, &|_| None, &mut writer));
        writer.finish(false).unwrap().to_vec()
    }

    /// Replaces the state by that in the progress of this tree, or of another.
    pub(super) fn resume(
        &self,
        processor: &mut Processor<'_, impl Leaves>,
        progress: &[u8],
    ) -> Result<(), Refusal> {
        processor.state.fill(false);
        let mut links = vec![Link::default(); self.identities.len()];
        self.with_shape(|shape| {
            let mut resumption = Resumption::new(shape, &mut links, |_| 0);
            resumption.read(Bytes::plain(progress), processor)?;
            resumption.finish(processor, &|_| None)
        })
    }

    pub(super) fn with_table<T>(&self, then: impl FnOnce(Table<'_>) -> T) -> T {
        let rows = self.planned.iter().map(|(node, row)| Row {
            parent: short(self.tree.nodes[node].parent.map_or(0, |parent| parent.0)),
            places: (row.places.0, row.places.1.first, row.places.1.last),
            may_stop: match row.may_stop {
                planned::MayStop::AtTheEnd => MayStop::AtTheEnd,
                planned::MayStop::WhileBlocked => MayStop::WhileBlocked,
                planned::MayStop::OnceDisplaced => MayStop::OnceDisplaced,
                planned::MayStop::Always => MayStop::Always,
            },
            end: short(self.tree.extent(node).end),
            next_lasting: short(row.next_lasting),
            entries: &self.entries[node.0],
        });
        then(Table(&rows.collect::<Vec<_>>()))
    }

    pub(super) fn save(&self, processor: &Processor<'_, Dice<'_>>) -> Save {
        let mut save = Save::new();
        self.with_table(|table| {
            let view = table.view(processor);
            view.for_each_term(&mut |node, term| save.push((node, term)));
        });
        save
    }

    /// Reports each `let` and `for_each` whose value is not there.
    pub(super) fn check_values(&self, processor: &Processor<'_, Dice<'_>>) -> Result<(), Fault> {
        let is_made = |call| processor.world.made.contains(&call);
        let mut missing = (self.tree.values.values())
            .filter(|value| value.name.is_some() && !value.call.is_some_and(is_made));
        self.with_table(|table| {
            missing.try_for_each(|value| {
                let finding = if value.source == value.owner {
                    Finding::NoValue
                } else {
                    Finding::NothingGiven
                };
                (table.view(processor)).check_finding(short(value.source.0), finding)
            })
        })
    }

    /// Replaces the state, and leaves the world as it is.
    pub(super) fn load(
        &self,
        processor: &mut Processor<'_, Dice<'_>>,
        save: &Save,
    ) -> Result<(), Fault> {
        processor.state.fill(false);
        self.with_table(|table| {
            let mut loader = Loader::new(table, processor);
            for &(node, term) in save {
                loader.take(node, term)?;
            }
            loader.finish()
        })
    }
}

pub(super) fn short(node: usize) -> u16 {
    node.try_into().unwrap()
}

fn identity(it: &resolve::Identity) -> Identity {
    let mut kinds = progress::Kind::ALL.iter();
    Identity {
        kind: *kinds.find(|kind| format!("{kind:?}") == it.kind).unwrap(),
        end: short(it.end),
        mark: Mark {
            text: it.text,
            gist: it.gist,
        },
        tag: it.tag,
        label: it.label.clone().leak(),
        name: it.name.clone().leak(),
        is_closure: it.is_closure,
        heading: it.heading,
        is_keeper: it.is_keeper,
        lead: it.lead,
        surroundings: it.surroundings,
        limit: match it.limit {
            resolve::Limit::None => progress::Limit::None,
            resolve::Limit::Literal(count) => progress::Limit::Literal(count),
            resolve::Limit::Value => progress::Limit::Value,
            resolve::Limit::Closure => progress::Limit::Closure,
        },
        proves: it.proves,
        holds_a_proof: it.holds_a_proof,
        uses: it
            .uses
            .iter()
            .map(|&it| short(it))
            .collect::<Vec<_>>()
            .leak(),
    }
}

fn entry(entry: &planned::Entry) -> Entry {
    let life = |life| match life {
        planned::Life::Always => Life::Always,
        planned::Life::While(node, interval) => {
            Life::While(short(node.0), interval.first, interval.last)
        }
    };
    match *entry {
        planned::Entry::Place(name, number) => Entry::Place(term(name), number),
        planned::Entry::Flag(name, at, value, of) => Entry::Flag(term(name), at, value, life(of)),
        planned::Entry::Count(name, at, max, of) => Entry::Count(term(name), at, max, life(of)),
        planned::Entry::Countdown(name, at, max, of) => {
            Entry::Countdown(term(name), at, max, life(of))
        }
        planned::Entry::Timer(byte, of) => Entry::Timer(byte, life(of)),
        planned::Entry::WrappingTimer(..) => unreachable!("these trees have an exact clock"),
        planned::Entry::Implied(at, value) => Entry::Implied(at, value),
        planned::Entry::Open(at) => Entry::Open(at),
        planned::Entry::FrozenByAPause(at) => Entry::FrozenByAPause(at),
        planned::Entry::MidTick(at, interval) => Entry::MidTick(at, interval.first, interval.last),
    }
}

fn term(term: planned::Term) -> Term {
    macro_rules! twins {
        ($($plain:ident)*; $($numbered:ident)*) => {
            match term {
                $(planned::Term::$plain => Term::$plain,)*
                $(planned::Term::$numbered(number) => Term::$numbered(number),)*
            }
        };
    }
    twins! {
        Running ToStart ToStartAgain HoldsSuccess HoldsFailure HoldsSkip Sleeping Watching
        BetweenRounds Blocked Stopping Finished Tried AnyUnskipped Paused BeginsAgain GaveResult
        HasRun HasFailed;
        BeforeChild RoundsLeft RepairsLeft Successes Failures Skips NextChild
    }
}

fn timer(byte: usize) -> Field {
    Field::Bits {
        bit: byte * 8,
        width: TIMER_BITS,
    }
}

impl<L: Leaves> Fields for Processor<'_, L> {
    fn get(&self, field: Field) -> u32 {
        self.read(field).try_into().unwrap()
    }

    fn set(&mut self, field: Field, value: u32) {
        self.write(field, value.into());
    }

    /// Panics if a timer is not frozen when the table says so, or the other way round.
    fn wait(&self, byte: usize, is_frozen: bool) -> Wait {
        let nanos = |nanos: u128| Duration::from_nanos(nanos.try_into().unwrap());
        match self.read(timer(byte)) {
            0 => Wait::Over,
            end if !is_frozen => Wait::EndsAt(nanos(end - EPOCH)),
            left @ FROZEN.. => Wait::Left(nanos(left - FROZEN)),
            late => Wait::Overdue(nanos(FROZEN - late)),
        }
    }

    fn set_wait(&mut self, byte: usize, wait: Wait) {
        let value = match wait {
            // The waits of these trees are short, so only a forged one never ends.
            Wait::Over | Wait::Never => 0,
            Wait::EndsAt(end) => EPOCH + end.as_nanos(),
            Wait::Left(left) => FROZEN + left.as_nanos(),
            Wait::Overdue(late) => FROZEN - late.as_nanos(),
        };
        self.write(timer(byte), value);
    }
}
