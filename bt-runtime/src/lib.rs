//! Behavior trees compiled to static state machines.

#![no_std]
