//! The kinds that choose among their children by score or by chance.

/// A [`reactive_fallback`](crate::kinds::reactive_fallback) over its children in the order of this
/// tick's scores, highest first.
///
/// A child whose score is not above 0 takes no part, and is halted first if it was running. The
/// running child has `inertia` added to its score, and wins ties. Other ties go by source order. It
/// takes `halt_first` and `halt_after` too.
///
/// `utility(once)` is a [`fallback`](crate::kinds::fallback) instead: it lets a child run on, and
/// when that fails takes the best of those not yet tried, by the scores at that moment.
///
/// ```text
/// utility(inertia = 0.1) { |g| g.threat => action(Fight), |g| g.hunger => action(Eat), 0.2 => running }
/// ```
pub mod utility {}

/// A fallback in which each next child is drawn, by the weights at that moment, from those not yet
/// tried.
///
/// The closure gets `&mut C` and gives a random `u32`. A weight is 1 unless it is written.
///
/// ```text
/// random_fallback(|g| g.rng.next_u32()) { 3.0 => action(Whistle), action(Yawn) }
/// ```
pub mod random_fallback {}

/// A sequence whose children are drawn as in [`random_fallback`](crate::kinds::random_fallback).
///
/// ```text
/// random_sequence(|g| g.rng.next_u32()) { action(Sweep), |g| g.dishes => action(Wash) }
/// ```
pub mod random_sequence {}
