//! What one tree needs to know of the types of the trees in it: which resources a subtree uses, and
//! whether an effect of an inline tree can fail.
//!
//! `Behavior` must work as `dyn`, and so can have no constants. It has a generic method instead,
//! `__tell`, which hands a *listener* one type for each *fact*. That method never runs. But to build
//! a call of it, rustc evaluates the constants of every listener that it reaches, and those in
//! `support/diagnostics/facts` panic if a fact is not as the caller needs it.
//!
//! A pointer cannot forward such a method, since what it points to may be `dyn`. So it tells only
//! that something is [`Hidden`].

#[derive(Clone, Copy)]
pub enum Fact {
    Nothing,
    Uses(&'static str),
    /// There is a tree behind a pointer, which may use anything.
    Hidden,
    /// A `cooldown` goes by a wrapping clock, which must be read while its tree is idle too.
    CoolsDown,
    /// An effect can fail.
    CanFail,
}

/// A fact, as a type.
pub trait Told {
    /// The subtree or the effect that it is about, in the tree that is telling it.
    const NODE: u16 = u16::MAX;
    const FACT: Fact;
}

pub trait Listener {
    fn hear<T: Told>();

    /// Only a use is held against every other fact, so the rest come by the other method.
    fn hear_of_a_use<T: Told>() {
        Self::hear::<T>();
    }
}

pub(crate) struct Hidden;

impl Told for Hidden {
    const FACT: Fact = Fact::Hidden;
}
