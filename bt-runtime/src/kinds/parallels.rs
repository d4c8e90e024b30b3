//! The kinds whose children run side by side.

/// Ticks every unfinished child, until enough have succeeded or failed.
///
/// It succeeds the moment that `success` children have, by default all. It fails the moment that
/// `failure` children have, by default 1, or that too few are left to succeed.
///
/// ```text
/// parallel(success = 1) { action(Walk), action(Talk) }
/// ```
pub mod parallel {}

/// Ticks every child, and ends with the result of the first to finish.
///
/// ```text
/// race { action(Search), sleep(5s) }
/// ```
pub mod race {}

/// Lets every child finish, then fails if `failure` or more did, by default 1.
///
/// ```text
/// parallel_all(failure = 2) { action(Left), action(Right) }
/// ```
pub mod parallel_all {}
