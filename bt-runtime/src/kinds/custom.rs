//! The kind whose logic is the user's.

/// Hands its children to a [`Control`](crate::Control) of your own, which decides when each is
/// ticked.
///
/// ```text
/// control(Budget::new(2)) { action(Drive) }
/// ```
pub mod control {}
