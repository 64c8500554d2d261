//! From a recipe and training sets to a model. Choosing the recipe is the job of `select`.

pub(crate) mod cache;
pub(crate) mod calibrate;
pub(crate) mod class_spans;
mod copies;
pub(crate) mod examples;
pub(crate) mod fit;
pub(crate) mod folds;
pub(crate) mod gain;
pub(crate) mod gating;
pub(crate) mod novelty;
pub(crate) mod options;
pub(crate) mod readout;
pub(crate) mod recipe;
pub(crate) mod sound;
pub(crate) mod timed;
pub(crate) mod windows;
