//! Scripted leaves, as a user's tests would set them.

mod anything;
mod calls;
mod twins;

/// The message with which a call panics, without the file and the line of a node.
fn panic_of<R>(call: impl FnOnce() -> R) -> String {
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(call)).err();
    let message: String = *panic.expect("it did not panic").downcast().unwrap();
    match message.split_once(" at bt-test/") {
        Some((before, after)) => [before, ")", after.split_once(')').unwrap().1].concat(),
        None => message,
    }
}
