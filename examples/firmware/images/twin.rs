//! The image with the hand-written twin.

#![no_std]
#![no_main]

mod image;

use firmware::twin::Controller;
