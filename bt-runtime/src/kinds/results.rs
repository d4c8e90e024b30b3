//! The kinds that change their child's result.

/// Swaps its child's success and failure.
///
/// ```text
/// inverter { cond(IsBlocked) }
/// ```
pub mod inverter {}

/// Succeeds when its child finishes either way.
///
/// ```text
/// force_success { action(Wave) }
/// ```
pub mod force_success {}

/// Fails when its child finishes either way.
///
/// ```text
/// force_failure { action(Warn) }
/// ```
pub mod force_failure {}
