//! Reading the list of a holder's values, each of which finds its place by its key.

use core::fmt;

use bt_common::progress::{Refusal, Resumption, Shape};
use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};

use super::forms::{PartReader, Receiver, Skipper, Stored, ValueReader};
use super::keys::Form;
use super::load::{Record, Salvage, damaged, refusal};
use super::{AsPart, AsTree, AsValue, Key, LoadValue, LoadValues, Name, NotAtAll, SavedTree};

/// A value that is being loaded: in its place, if a caller's source has built its holder.
pub enum Draft<'a, T> {
    Lent(&'a mut T),
    Own(Option<T>),
}

impl<'a, T> Draft<'a, T> {
    pub fn lent(place: Option<&'a mut T>) -> Self {
        place.map_or(Self::Own(None), Self::Lent)
    }

    pub fn get_mut(&mut self) -> Option<&mut T> {
        match self {
            Self::Lent(place) => Some(place),
            Self::Own(value) => value.as_mut(),
        }
    }

    pub fn copied(&self) -> Option<T>
    where
        T: Copy,
    {
        match self {
            Self::Lent(place) => Some(**place),
            Self::Own(value) => *value,
        }
    }

    pub fn set(&mut self, value: T) {
        match self {
            Self::Lent(place) => **place = value,
            Self::Own(own) => *own = Some(value),
        }
    }

    pub fn into_own(self) -> Option<T> {
        match self {
            Self::Lent(_) => None,
            Self::Own(value) => value,
        }
    }

    /// Builds it from the source, if it is not there.
    #[inline]
    pub fn or_build(&mut self, build: impl FnOnce() -> Option<T>) -> &mut Self {
        if let Self::Own(empty @ None) = self {
            *empty = build();
        }
        self
    }
}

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

/// Reads the values of a holder, whose first node has this number.
pub(super) struct ValuesReader<'a, 'd, H>(
    pub(super) &'a mut Draft<'d, H>,
    pub(super) &'a Loading<'a>,
    pub(super) u16,
);

impl<'de, H: LoadValues<'de>> DeserializeSeed<'de> for ValuesReader<'_, '_, H> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, H: LoadValues<'de>> Visitor<'de> for ValuesReader<'_, '_, H> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the values of `{}`", H::NAME)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<(), A::Error> {
        let Self(draft, loading, root) = self;
        let mut entries = Entries {
            list,
            loading,
            root,
            variables: H::VARIABLES,
            key: Key::Leaf(0),
            known_variables: 0,
            has_dropped_a_variable: false,
        };
        H::load(draft, &mut entries)?;
        if entries.has_dropped_a_variable && entries.known_variables < H::VARIABLES.len() {
            let problem = "has lost one variable and gained another, which may be the same renamed";
            loading.bear(Err(loading.resumption.lose(root, problem)))?;
        }
        Ok(())
    }
}

pub struct Entries<'a, A> {
    list: A,
    loading: &'a Loading<'a>,
    root: u16,
    variables: &'static [&'static str],
    /// That of the entry which is being read, with the number of its node in the whole new tree.
    key: Key<Name>,
    known_variables: usize,
    has_dropped_a_variable: bool,
}

impl<'de, A: SeqAccess<'de>> Entries<'_, A> {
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
            let problem = format_args!("`{what}` needs a parameter that the save does not have");
            refusal(self.loading.name, problem)
        })
    }

    fn receive(&mut self, receiver: impl Receiver<'de>) -> Result<Form, A::Error> {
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

    /// Makes it as it was before its tree ran, but for any variables in it.
    fn start_afresh(value: &mut V, build: impl FnOnce() -> Option<V>);
}

impl<'de, V: LoadValue<'de>> LoadWay<'de, V> for AsValue {
    const USES_A_BASE: bool = false;

    fn read<A: SeqAccess<'de>>(
        entries: &mut Entries<'_, A>,
        draft: &mut Draft<'_, V>,
    ) -> Result<(), A::Error> {
        entries.receive(ValueReader(draft)).map(drop)
    }

    fn start_afresh(value: &mut V, build: impl FnOnce() -> Option<V>) {
        if let Some(built) = build() {
            *value = built;
        }
    }
}

impl<'de, T: SavedTree<Values: LoadValues<'de>>> LoadWay<'de, T> for AsTree {
    fn read<A: SeqAccess<'de>>(
        entries: &mut Entries<'_, A>,
        draft: &mut Draft<'_, T>,
    ) -> Result<(), A::Error> {
        entries
            .receive(Record(draft, entries.loading.salvage))
            .map(drop)
    }

    fn start_afresh(tree: &mut T, _: impl FnOnce() -> Option<T>) {
        *tree.state_mut() = T::IDLE;
        tree.values_mut().start_afresh();
    }
}

impl<'de, H: LoadValues<'de>> LoadWay<'de, H> for AsPart {
    fn read<A: SeqAccess<'de>>(
        entries: &mut Entries<'_, A>,
        draft: &mut Draft<'_, H>,
    ) -> Result<(), A::Error> {
        let root = entries.key.node_mut().map_or(0, |node| *node + 1);
        entries
            .receive(PartReader(ValuesReader(draft, entries.loading, root)))
            .map(drop)
    }

    fn start_afresh(part: &mut H, _: impl FnOnce() -> Option<H>) {
        part.start_afresh();
    }
}

impl<'de, V> LoadWay<'de, V> for NotAtAll {
    fn read<A: SeqAccess<'de>>(
        entries: &mut Entries<'_, A>,
        _: &mut Draft<'_, V>,
    ) -> Result<(), A::Error> {
        entries.receive(Skipper(None, 0)).map(drop)
    }

    fn start_afresh(_: &mut V, _: impl FnOnce() -> Option<V>) {}
}
