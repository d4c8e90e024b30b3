//! Tests of what trees do, written as a user of `bt-runtime` would write them. They are under
//! `tests/`, and `build/` writes the trees that are not typed by hand.
