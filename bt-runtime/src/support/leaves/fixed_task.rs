//! A `task` whose future is in storage of a fixed size.
//!
//! A future must not move once it is polled, and a tree may move between ticks. So the storage is
//! pinned outside the tree, which holds the only reference to it.

use core::future::{Future, IntoFuture};
use core::marker::PhantomData;
use core::pin::Pin;
use core::task::{Context, Poll};

use inline_dyn::{InlineDyn, inline_dyn_try};
use pin_project_lite::pin_project;

use super::task::{FutureSlot, Polled, TaskFuture};
use super::values::Offer;

/// The alignment of a `u64` on any target, since the futures of timers hold one.
const ALIGNMENT: usize = 8;

/// Room for the future of one `task`, of at most `BYTES`, with no heap. `T` is the type of the
/// task's `let`, if it has one.
///
/// Pin it, and pass it as `storage = ..`. A future that does not fit is an error in `cargo build`,
/// which gives its size. The future need not be `Send`, and the tree is neither `Send` nor `Clone`.
///
/// ```
/// use bt_runtime::TaskStorage;
/// use bt_runtime::prelude::*;
/// use core::pin::pin;
///
/// let storage = pin!(TaskStorage::<16>::new());
/// let mut tree = bt! { for u8 { task(|n| core::future::ready(*n > 0), storage = storage) } };
/// assert_eq!(tree.tick(&mut 1), Status::Success);
/// ```
///
/// ```compile_fail,E0080
/// # use bt_runtime::{TaskStorage, prelude::*};
/// let storage = core::pin::pin!(TaskStorage::<16>::new());
/// let mut tree = bt! {
///     for [u8; 17] { task(|bytes| { let bytes = *bytes; async move { bytes.is_sorted() } }, storage = storage) }
/// };
/// tree.tick(&mut [0; 17]);
/// ```
pub type TaskStorage<const BYTES: usize, T = ()> =
    Storage<InlineDyn<TaskFuture<T>, BYTES, ALIGNMENT>>;

pin_project! {
    /// What a [`TaskStorage`] is made of. `pin_project!` takes no constant as a parameter.
    pub struct Storage<F> {
        #[pin]
        future: Option<F>,
    }
}

impl<const BYTES: usize, T> TaskStorage<BYTES, T> {
    /// Empty storage.
    pub const fn new() -> Self {
        Self { future: None }
    }
}

impl<const BYTES: usize, T> Default for TaskStorage<BYTES, T> {
    fn default() -> Self {
        Self::new()
    }
}

#[diagnostic::on_unimplemented(
    message = "this is not pinned storage for a `task` that hands on `{T}`",
    label = "this needs to be a `Pin<&mut TaskStorage<BYTES, {T}>>`",
    note = "write `let storage = core::pin::pin!(TaskStorage::<BYTES, {T}>::new());`"
)]
pub trait PinnedStorage<T> {
    type Task;
}

#[diagnostic::do_not_recommend]
impl<'a, const BYTES: usize, T> PinnedStorage<T> for Pin<&'a mut TaskStorage<BYTES, T>> {
    type Task = Polled<Fixed<'a, BYTES, T>>;
}

/// The state of a `task` that has the storage `S`, and hands on a `T`.
pub type FixedTask<S, T> = <S as PinnedStorage<T>>::Task;

pub const fn fixed_task<const BYTES: usize, T>(
    storage: Pin<&mut TaskStorage<BYTES, T>>, // Pin it with `core::pin::pin!`. `T` is the type of the task's `let`.
) -> Polled<Fixed<'_, BYTES, T>> {
    Polled::with_slot(Fixed(storage))
}

/// Storage that a tree holds. The future is dropped with the tree, as a boxed one is.
pub struct Fixed<'a, const BYTES: usize, T>(Pin<&'a mut TaskStorage<BYTES, T>>);

impl<const BYTES: usize, T> Drop for Fixed<'_, BYTES, T> {
    fn drop(&mut self) {
        self.clear();
    }
}

impl<const BYTES: usize, T> FutureSlot for Fixed<'_, BYTES, T> {
    type Value = T;

    fn future(&mut self) -> Option<Pin<&mut TaskFuture<T>>> {
        let future = self.0.as_mut().project().future.as_pin_mut();
        future.map(InlineDyn::get_pinned_mut)
    }

    fn is_empty(&self) -> bool {
        self.0.future.is_none()
    }

    fn clear(&mut self) {
        self.0.as_mut().project().future.set(None);
    }
}

impl<const BYTES: usize, T: 'static> Polled<Fixed<'_, BYTES, T>> {
    /// `read` gives `None` for an output that means failure.
    pub fn start<F, R>(&mut self, future: F, read: R)
    where
        F: IntoFuture<IntoFuture: 'static>,
        R: Fn(Offer<T, F::Output>) -> Option<T> + 'static,
    {
        // rustc points at the caller of the function whose constant fails, which here is the task.
        const { assert_fits::<Reading<F::IntoFuture, R, T>>(BYTES) };
        let (future, value) = (future.into_future(), PhantomData);
        let stored: Result<InlineDyn<TaskFuture<T>, BYTES, ALIGNMENT>, _> =
            inline_dyn_try!(Reading {
                future,
                read,
                value
            });
        self.slot.0.as_mut().project().future.set(stored.ok());
    }
}

/// A constant cannot format a number, so this writes the digits itself.
const fn assert_fits<F>(room: usize) {
    assert!(
        align_of::<F>() <= ALIGNMENT,
        "the future of this `task` is aligned to more than the 8 bytes of a `TaskStorage`"
    );
    let mut message =
        *b"the future of this `task` does not fit: make its `TaskStorage` at least this large:        0 bytes";
    let (mut digit, mut rest) = (message.len() - " bytes".len(), size_of::<F>());
    while rest > 0 {
        digit -= 1;
        message[digit] = b"0123456789"[rest % 10];
        rest /= 10;
    }
    if let Ok(message) = str::from_utf8(&message) {
        assert!(size_of::<F>() <= room, "{}", message);
    }
}

pin_project! {
    /// Reads a future's output. An `async` block that did so would take twice the future's size.
    struct Reading<F, R, T> {
        #[pin]
        future: F,
        read: R,
        value: PhantomData<fn() -> T>,
    }
}

impl<F: Future, R: Fn(Offer<T, F::Output>) -> Option<T>, T> Future for Reading<F, R, T> {
    type Output = Option<T>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<T>> {
        let this = self.project();
        let output = this.future.poll(context);
        output.map(|output| (this.read)(Offer(output, PhantomData)))
    }
}
