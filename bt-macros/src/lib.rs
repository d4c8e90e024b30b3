//! The compiler behind `bt!`.
