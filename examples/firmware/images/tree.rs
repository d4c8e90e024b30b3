//! The image with the tree.

#![no_std]
#![no_main]

mod image;

type Controller = firmware::tree::Controller<firmware::chip::Pin>;
