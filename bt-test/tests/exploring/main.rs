//! The explorer, as a user's tests would call it.

mod bounds;
mod brute_force;
mod faults;
mod random;
mod stories;
mod time;
mod worlds;

/// The message with which a call panics.
fn panic_of<R>(call: impl FnOnce() -> R) -> String {
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(call)).err();
    let panic = panic.expect("it did not panic");
    let literal = panic.downcast_ref::<&str>().map(|&text| text.to_owned());
    literal.unwrap_or_else(|| *panic.downcast().unwrap())
}
