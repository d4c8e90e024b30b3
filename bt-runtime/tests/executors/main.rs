//! Trees on an executor that has no heap to offer: `TaskStorage` and `Runner`.

mod runner;
mod storage;
