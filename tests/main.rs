//! Tests across the crates and of the binary. Those that need the shared data are `#[ignore]`d.

mod anomalies;
mod budgets;
mod cases;
mod cli;
mod cones;
mod damage;
mod defaults;
mod enrolment;
mod fuzz_finds;
mod hard_pairs;
mod input;
mod library;
mod methods;
mod models;
mod nmf;
mod report;
mod signals;
mod sound;
mod streaming;
mod streams;
mod subspaces;
mod support;
mod training;
mod unknowns;
mod validation;
