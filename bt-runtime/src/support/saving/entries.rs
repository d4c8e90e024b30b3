//! Reading the list of a holder's values, each of which finds its place by its key.

use bt_common::progress::{Refusal, Resumption, Shape};
use serde::de::{Error, SeqAccess};

use super::draft::Draft;
use super::forms::{Receiver, Skipper, Stored};
use super::keys::{Form, Key, Name};
use super::lost::Salvage;
use super::record::{damaged, refusal};

/// What the values of one tree, and of those that it inlines, are loaded by.
pub(super) struct Loading<'a> {
    pub(super) name: &'static str,
    pub(super) shape: Shape<'static>,
    pub(super) resumption: &'a Resumption<'a>,
    pub(super) salvage: Salvage<'a>,
}

impl Loading<'_> {
    pub(super) fn bear<E: Error>(&self, verdict: Result<(), Refusal>) -> Result<(), E> {
        match (verdict, self.salvage) {
            (Ok(()), _) => {}
            (Err(Refusal::Damaged(fault)), _) => return Err(damaged(self.name, fault)),
            (Err(Refusal::Lost(loss)), None) => return Err(refusal(self.name, loss)),
            (Err(Refusal::Lost(loss)), Some(salvage)) => {
                salvage.borrow_mut().blame(self.name, &loss);
            }
        }
        Ok(())
    }

    pub(super) fn is_lost(&self) -> bool {
        self.salvage
            .is_some_and(|lost| lost.borrow().has_happened())
    }
}

pub struct Entries<'a, A> {
    list: A,
    pub(super) loading: &'a Loading<'a>,
    root: u16,
    variables: &'static [&'static str],
    /// The key of the entry that is being read, with the number of its node in the whole new tree.
    pub(super) key: Key<Name>,
    known_variables: usize,
    has_dropped_a_variable: bool,
}

impl<'a, 'de, A: SeqAccess<'de>> Entries<'a, A> {
    pub(super) fn new(
        list: A,
        loading: &'a Loading<'a>,
        root: u16,
        variables: &'static [&'static str],
    ) -> Self {
        Self {
            list,
            loading,
            root,
            variables,
            key: Key::Leaf(0),
            known_variables: 0,
            has_dropped_a_variable: false,
        }
    }

    pub(super) fn end(&self) -> Result<(), A::Error> {
        if self.has_dropped_a_variable && self.known_variables < self.variables.len() {
            let problem = "has lost one variable and gained another, which may be the same renamed";
            self.loading
                .bear(Err(self.loading.resumption.lose(self.root, problem)))?;
        }
        Ok(())
    }

    /// The next key, with its node as this holder numbers it. The caller then reads or skips the
    /// value. A parameter comes as a variable, and a held value as a `let`.
    pub fn next_key(&mut self) -> Result<Option<Key<Name>>, A::Error> {
        let resumption = self.loading.resumption;
        while let Some(mut key) = self.list.next_element::<Key<Name>>()? {
            let heir = match key {
                Key::Parameter(name) | Key::Variable(name) => {
                    self.key = key;
                    self.known_variables +=
                        usize::from(self.variables.iter().any(|it| name.is(it)));
                    return Ok(Some(Key::Variable(name)));
                }
                _ if key.lasts_for_a_run() && self.loading.is_lost() => None,
                Key::Let(old) | Key::Held(old) => resumption.heir_to_let(old),
                _ => key.node_mut().and_then(|old| resumption.heir(*old)),
            };
            if let (Some(node), Some(heir)) = (key.node_mut(), heir) {
                *node = heir;
                self.key = key;
                let mut own = if let Key::Held(node) = key {
                    Key::Let(node)
                } else {
                    key
                };
                (own.node_mut().into_iter()).for_each(|node| *node = node.wrapping_sub(self.root));
                return Ok(Some(own));
            }
            if let Key::Held(_) = key {
                let problem = "has lost a `let` whose value was still to be released";
                self.loading
                    .bear(Err(resumption.lose(self.root, problem)))?;
            }
            self.receive(Skipper(self.loading.salvage, 0))?;
        }
        Ok(None)
    }

    /// Whether the tree will start afresh, so that no leaf is needed which the source can build.
    pub fn is_lost(&self) -> bool {
        self.loading.is_lost()
    }

    /// Passes over a value that this holder has no place for.
    pub fn skip(&mut self) -> Result<(), A::Error> {
        let (form, loading) = (
            self.receive(Skipper(self.loading.salvage, 0))?,
            self.loading,
        );
        match self.key {
            Key::Variable(_) => self.has_dropped_a_variable |= !matches!(form, Form::Unchanged),
            Key::Leaf(node) if !loading.shape.nodes[usize::from(node)].is_keeper => {}
            Key::Leaf(node) | Key::Slot(node) | Key::Round(node) | Key::Held(node) => {
                let problem = "had a value that it now has no place for";
                loading.bear(Err(loading.resumption.lose(node, problem)))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// `build` gives what the source makes of the value, which a tree is loaded into.
    pub fn read<V, W: LoadWay<'de, V>>(
        &mut self,
        _: W,
        draft: &mut Draft<'_, V>,
        build: impl FnOnce() -> Option<V>,
    ) -> Result<(), A::Error> {
        if W::USES_A_BASE {
            draft.or_build(build);
        }
        W::read(self, draft)
    }

    /// The value that was read, or else what the source makes.
    #[inline]
    pub fn finish<V>(
        &self,
        mut draft: Draft<'_, V>,
        what: &str,
        build: impl FnOnce() -> Option<V>,
    ) -> Result<V, A::Error> {
        draft.or_build(build);
        draft.into_own().ok_or_else(|| {
            refusal(
                self.loading.name,
                format_args!("`{what}` needs a parameter that the save does not have"),
            )
        })
    }

    pub(super) fn receive(&mut self, receiver: impl Receiver<'de>) -> Result<Form, A::Error> {
        let form = self.list.next_element_seed(Stored(receiver))?;
        form.ok_or_else(|| damaged(self.loading.name, "a key has no value"))
    }
}

pub fn start_afresh<'de, V, W: LoadWay<'de, V>>(
    _: W,
    leaf: Option<&mut V>,
    build: impl FnOnce() -> Option<V>,
) {
    if let Some(leaf) = leaf {
        W::start_afresh(leaf, build);
    }
}

pub trait LoadWay<'de, V> {
    const USES_A_BASE: bool = true;

    fn read<A: SeqAccess<'de>>(
        entries: &mut Entries<'_, A>,
        draft: &mut Draft<'_, V>,
    ) -> Result<(), A::Error>;

    /// Makes a value as it was before its tree ran, but for any variables in it.
    fn start_afresh(value: &mut V, build: impl FnOnce() -> Option<V>);
}
