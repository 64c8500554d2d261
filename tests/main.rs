//! Tests across the crates and of the binary. Those that need the shared data are `#[ignore]`d.

mod cases;
mod cones;
mod input;
mod nmf;
mod report;
mod subspaces;
mod support;
mod validation;
