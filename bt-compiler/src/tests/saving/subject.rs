//! Saving and loading an interpreted tree.

use std::time::Duration;

use bt_common::field::Field;
use bt_common::progress::{Bytes, Link, Listing, Refusal, Resumption, Shape, Writer};
use bt_common::terms::{Fault, Fields, Finding, Loader, Table, Term, Wait};

use crate::lower::{self, Machine};
use crate::plan::{self, Code, Goal, terms};
use crate::resolve::Tree;
use crate::tests::processor::{EPOCH, FROZEN, Processor, timer_at};
use crate::tests::random::Dice;
use crate::tests::world::Leaves;

pub(super) type Save = Vec<(u16, Term)>;

/// A tree that is compiled as if it derived serde's traits.
pub(super) struct Subject<'a> {
    pub(super) tree: &'a Tree,
    machine: Machine,
    code: Code,
    pub(super) entries: &'a terms::Entries,
    pub(super) shape: Shape<'a>,
}

impl<'a> Subject<'a> {
    pub(super) fn new(tree: &'a Tree) -> Self {
        let machine = lower::lower_for_saving(tree);
        let code = plan::plan(tree, &machine, Goal::Speed);
        // Leaked, since a struct cannot borrow from itself.
        let entries = Box::leak(Box::new(terms::entries(tree, &machine, &code.layout)));
        let (nodes, fingerprint) = tree.identities(Box::leak(Box::new(tree.particulars())));
        let shape = Shape {
            table: Table(terms::rows(tree, &machine, &code.layout, entries).leak()),
            nodes: nodes.values().copied().collect::<Vec<_>>().leak(),
            fingerprint,
        };
        Self {
            tree,
            machine,
            code,
            entries,
            shape,
        }
    }

    pub(super) fn processor(&self, seed: u64) -> Processor<'_, Dice<'_>> {
        self.with_leaves(Dice::new(self.tree, seed))
    }

    pub(super) fn with_leaves<L: Leaves>(&self, leaves: L) -> Processor<'_, L> {
        Processor::new(self.tree, &self.machine, &self.code, leaves)
    }

    /// The state, as format 2 has it.
    pub(super) fn progress(&self, processor: &Processor<'_, impl Leaves>) -> Vec<u8> {
        let (mut buffer, mut listings) =
            ([0; 1024], vec![Listing::default(); self.tree.nodes.len()]);
        let mut writer = Writer::new(&mut buffer);
        self.shape
            .write(processor, &mut listings, |_| 0, &|_| None, &mut writer);
        writer.finish(false).unwrap().to_vec()
    }

    /// Replaces the state by that in the progress of this tree, or of another.
    pub(super) fn resume(
        &self,
        processor: &mut Processor<'_, impl Leaves>,
        progress: &[u8],
    ) -> Result<(), Refusal> {
        processor.state.fill(false);
        let mut links = vec![Link::BLANK; self.tree.nodes.len()];
        let mut resumption = Resumption::new(self.shape, &mut links, |_| 0);
        resumption.read(Bytes::plain(progress), processor)?;
        resumption.finish(processor, &|_| None)
    }

    pub(super) fn save(&self, processor: &Processor<'_, Dice<'_>>) -> Save {
        let mut save = Save::new();
        let view = self.shape.table.view(processor);
        view.for_each_term(&mut |node, term| save.push((node, term)));
        save
    }

    /// Reports each `let` and `for_each` whose value is not there.
    pub(super) fn check_values(&self, processor: &Processor<'_, Dice<'_>>) -> Result<(), Fault> {
        let is_made = |call| processor.world.made.contains(&call);
        let mut missing = (self.tree.values.values())
            .filter(|value| value.name.is_some() && !value.call.is_some_and(is_made));
        missing.try_for_each(|value| {
            let finding = if value.source == value.owner {
                Finding::NoValue
            } else {
                Finding::NothingGiven
            };
            (self.shape.table.view(processor)).check_finding(value.source.short(), finding)
        })
    }

    /// Replaces the state, and leaves the world as it is.
    pub(super) fn load(
        &self,
        processor: &mut Processor<'_, Dice<'_>>,
        save: &Save,
    ) -> Result<(), Fault> {
        processor.state.fill(false);
        let mut loader = Loader::new(self.shape.table, processor);
        for &(node, term) in save {
            loader.take(node, term)?;
        }
        loader.finish()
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
        match self.read(timer_at(byte)) {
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
        self.write(timer_at(byte), value);
    }
}
