//! Classifies sets of feature vectors by the angles between convex cones, with no `std` and no
//! allocator.
//!
//! Every algorithm works on borrowed [`Rows`] and caller-supplied [`Scratch`], for any [`Real`].
#![no_std]

mod cone;
mod detect;
mod enrol;
mod error;
mod format;
mod frontend;
mod geometry;
mod math;
mod model;
mod recognizer;
mod score;
pub mod spec;
mod view;

pub use cone::stream::{Stream, WeightedCone};
pub use detect::{Detector, Event, detector_bytes};
pub use enrol::store::Enrolled;
pub use error::{Error, Result};
pub use format::container::VERSION;
pub use frontend::mel;
pub use geometry::{angles, fixed, nnls, subspace};
pub use math::kernels;
pub use math::real::{Element, Real};
pub use math::rows::Rows;
pub use math::sample::Sample;
pub use math::scratch::{Need, Scratch};
pub use model::Model;
pub use recognizer::{Recognizer, scratch_bytes};
pub use score::answer::Answer;
pub use spec::{ImageFeatures, ModelSpec, Preprocessing};

/// What the `conekit` crate's trainer builds on. It may change in any release.
#[cfg(feature = "std")]
#[doc(hidden)]
pub mod internal {
    pub use crate::score::prepared::PreparedCone;
    pub use crate::view::builder::ConeBuilder;

    pub use crate::detect::level::movement;
    pub use crate::format::container::{PREAMBLE_BYTES, checksum, stated_length};
    pub use crate::format::parts::{Part, Shape, Tables, ViewPart};
    pub use crate::format::v2::write;
    pub use crate::format::weights::encode_row;
    pub use crate::frontend::sound::SoundStream;
    pub use crate::math::roots::cube_root;
    pub use crate::score::bump::bump;
    pub use crate::score::novelty::threshold as novelty_threshold;
    pub use crate::score::range::{RANGE_STEP, spread};
    pub use crate::score::scorer::Scorer;
    pub use crate::score::timed::TimedCone;
    pub use crate::view::normalise::Normaliser;
}
