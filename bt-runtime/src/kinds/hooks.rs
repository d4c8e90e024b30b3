//! The kinds that call an effect when their child's run ends.

/// Calls an effect however its child ends: in a result, a skip or a halt, also the halt after a
/// caught panic.
///
/// ```text
/// finally(|r| r.lamp = false) { action(Search) }
/// ```
pub mod finally {}

/// Calls an effect when its child succeeds.
///
/// ```text
/// on_success(|r| r.laps += 1) { action(Drive) }
/// ```
pub mod on_success {}

/// Calls an effect when its child fails.
///
/// ```text
/// on_failure(|r| r.beep()) { action(Drive) }
/// ```
pub mod on_failure {}

/// Calls an effect when its child is halted, after the child's own halt.
///
/// ```text
/// on_halted(|r| r.beep()) { action(Drive) }
/// ```
pub mod on_halted {}
