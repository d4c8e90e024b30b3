//! The listeners that refuse to build a tree, and their messages.

use core::marker::PhantomData;

use super::{Fact, Listener, Row, Sheet, Told, is_same, look_up, row};
use crate::Behavior;
use crate::support::type_of::TypeOf;

/// Holds the facts of a tree to its own sheet.
pub fn check<B: Behavior<C>, C: ?Sized, S: Sheet>(tree: &B) {
    tree.__tell::<EachFact<B, C, S>>();
}

struct EachFact<B, C: ?Sized, S>(PhantomData<(B, TypeOf<C>, S)>);

impl<B: Behavior<C>, C: ?Sized, S: Sheet> Listener for EachFact<B, C, S> {
    fn hear<T: Told>() {
        const { check_fact(T::FACT, row(S::ROWS, T::NODE)) }
    }

    fn hear_of_a_use<T: Told>() {
        Self::hear::<T>();
        if let Some(tree) = None::<&B> {
            tree.__tell::<EachOther<T, S>>();
        }
    }
}

/// Holds every fact against one use of a resource.
struct EachOther<U, S>(PhantomData<(U, S)>);

impl<U: Told, S: Sheet> Listener for EachOther<U, S> {
    fn hear<T: Told>() {
        const {
            if let (Fact::Uses(resource), Some(user), Some(other)) =
                (U::FACT, row(S::ROWS, U::NODE), row(S::ROWS, T::NODE))
            {
                match T::FACT {
                    Fact::Uses(same) if is_same(same, resource) && is_beside(other, user) => {
                        refuse_clash(resource, user.mention, other);
                    }
                    Fact::Hidden if is_beside(other, user) || is_beside(user, other) => {
                        refuse_hidden(resource, user.mention, other);
                    }
                    _ => {}
                }
            }
        }
    }
}

const fn check_fact(fact: Fact, row: Option<&Row>) {
    let Some(row) = row else { return };
    match (fact, row.resources_beside) {
        (Fact::Uses(resource), beside) => {
            if let Some(user) = look_up(beside, resource) {
                refuse_clash(resource, user, row);
            }
        }
        (Fact::Hidden, [(resource, user), ..]) => refuse_hidden(resource, user, row),
        (Fact::CoolsDown, _) if row.has_guarded_view => refuse(
            row,
            &[
                row.mention,
                " has a `cooldown` whose wrapping clock must be read in every tick, also where its `on` may not be valid\n\
             help: have `on` only borrow fields, as `|ctx| &mut ctx.part` does, or move the `cooldown` into the calling tree",
            ],
        ),
        (Fact::CanFail, _) => refuse(
            row,
            &[
                row.mention,
                " can fail and so pass the tick on, after a later branch has been halted to make way for it; \
             that branch would be started again on every tick\n\
             help: ask with a `cond` first, and have the effect give `()`; or add `halt_after` to the \
             node that pre-empts, or `halt_first` if the restart is meant",
            ],
        ),
        _ => {}
    }
}

const fn is_beside(later: &Row, earlier: &Row) -> bool {
    let mut ranges = later.subtrees_beside;
    while let [(first, last), rest @ ..] = ranges {
        if *first <= earlier.node && earlier.node <= *last {
            return true;
        }
        ranges = rest;
    }
    false
}

#[rustfmt::skip]
const fn refuse_clash(resource: &str, user: &str, subtree: &Row) -> ! {
    refuse(subtree, &[
        "two nodes can use `", resource, "` at the same time: ", user, ", and one inside ", subtree.mention,
        "\nhelp: put them in a `sequence`; if they mean different things, write `#[uses(", resource,
        " = other)]` on the `subtree`",
    ])
}

#[rustfmt::skip]
const fn refuse_hidden(resource: &str, user: &str, subtree: &Row) -> ! {
    refuse(subtree, &[
        user, " uses `", resource, "` while ", subtree.mention,
        " runs, and a `Box` or a `&mut` hides what that uses\n\
         help: list its resources on the `subtree`, as in `#[uses(wheels)]`, or write `#[uses()]` for none",
    ])
}

/// Panics with the node's location and the pieces joined, since a constant cannot format.
const fn refuse(row: &Row, pieces: &[&str]) -> ! {
    let mut text = [0; 2048];
    let length = append(&mut text, 0, &[row.location, ": "]);
    let length = append(&mut text, length, pieces);
    match core::str::from_utf8(text.split_at(length).0) {
        Ok(message) => panic!("{}", message),
        Err(_) => unreachable!(),
    }
}

/// Writes the pieces after `length` bytes, and gives the new length. A piece that does not fit is left out.
const fn append(text: &mut [u8], mut length: usize, mut pieces: &[&str]) -> usize {
    while let [piece, rest @ ..] = pieces {
        if let Some((space, _)) = text
            .split_at_mut(length)
            .1
            .split_at_mut_checked(piece.len())
        {
            space.copy_from_slice(piece.as_bytes());
            length += piece.len();
        }
        pieces = rest;
    }
    length
}
