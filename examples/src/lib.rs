//! What more than one example uses.

pub mod patrol;
