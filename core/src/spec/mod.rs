//! What a model is made of: views of a set, a read-out and a decision.
//!
//! Each choice is an enum with data, which reads and writes its own section of a model's file.

mod gating;
mod method;
mod preprocessing;
mod readout;
mod section;
mod view;
mod window;

pub use crate::frontend::signal::Summary;
pub use crate::frontend::sound::Sound;
pub use gating::Gating;
pub use method::{InputCone, Method};
pub use preprocessing::{ImageFeatures, Preprocessing};
pub use readout::{Decision, Learning, Readout};
pub(crate) use section::{Settings, Tag, code, optional, within};
pub use view::{
    ClassSpans, Comparison, Cone, FrontEnd, MAX_CHANNELS, Normalisation, Range, SoftSpan, Space, View, Views,
};
pub use window::Window;

/// The most values in a frame.
pub const MAX_FEATURES: usize = 1 << 20;
/// The most generators in a model's cones.
pub const MAX_RANK: usize = 256;
/// The most classes in a model. A reference stores its class in 16 bits.
pub const MAX_CLASSES: usize = 1 << 16;
/// The most views in a model.
pub const MAX_VIEWS: usize = 6;
/// The most axes of a timed view. With the length that they leave out and the time, they make points of 32 values.
pub const MAX_TIMED_AXES: usize = 30;

/// How a model stores its weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// As `f32`s.
    Float,
    /// As `i8` multiples of one `f32` step a row.
    Quantized,
}

/// How many examples have been enrolled, and what they take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EnrolledCount {
    /// The number of examples.
    pub examples: usize,
    /// The number of classes that they added.
    pub classes: usize,
    /// The bytes that they take.
    pub bytes: usize,
}

/// A model's settings, from which all of its sizes follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelSpec {
    /// The method that training was asked for. Scores do not depend on it.
    pub method: Method,
    /// How a recording becomes frames.
    pub preprocessing: Preprocessing,
    /// The values in a frame.
    pub features: usize,
    /// The number of trained classes.
    pub classes: usize,
    /// How weights are stored.
    pub precision: Precision,
    /// The ways in which a set becomes a cone and is compared.
    pub views: Views,
    /// How similarities become scores.
    pub readout: Readout,
    /// Whether each trained class's score has a constant added to it.
    pub biased: bool,
    /// The constants of enrolment.
    pub learning: Learning,
    /// Which answers are accepted.
    pub decision: Decision,
    /// The windows that a stream is cut into, if the classes are states and not takes.
    pub window: Option<Window>,
    /// How the model finds takes in a stream, if it says. See [`gating`](Self::gating).
    pub gating: Option<Gating>,
    /// The bytes of the trained classes' labels together.
    pub label_bytes: usize,
    /// The bytes in which a host records how it read the training files.
    pub schema_bytes: usize,
    /// The examples that a host has enrolled into the model.
    pub enrolled: EnrolledCount,
}

impl ModelSpec {
    /// Returns the spec of a model with no views and no labels yet, which accepts everything.
    pub const fn new(method: Method, features: usize, classes: usize, precision: Precision) -> Self {
        Self {
            method,
            preprocessing: Preprocessing::None,
            features,
            classes,
            precision,
            views: Views::EMPTY,
            readout: Readout::Folded,
            biased: false,
            learning: Learning::NONE,
            decision: Decision::AcceptAll,
            window: None,
            gating: None,
            label_bytes: 0,
            schema_bytes: 0,
            enrolled: EnrolledCount { examples: 0, classes: 0, bytes: 0 },
        }
    }

    /// Returns the number of values in one time step of a recording: 1 for sound, and otherwise a frame's.
    pub const fn sample_length(&self) -> usize {
        if matches!(self.preprocessing, Preprocessing::Audio { .. }) { 1 } else { self.features }
    }

    /// Returns how the model finds takes in a stream. A model of sound that does not say listens for words.
    pub const fn gating(&self) -> Option<Gating> {
        match self.gating {
            None if self.is_sound() && self.window.is_none() => Some(Gating::WORDS),
            stated => stated,
        }
    }

    /// Returns whether the model is one of sound.
    pub(crate) const fn is_sound(&self) -> bool {
        matches!(self.preprocessing, Preprocessing::Audio { .. })
    }

    /// Whether every setting is in its range, and they suit each other.
    pub(crate) const fn is_valid(&self) -> bool {
        let (mut views, several) = (self.views.as_slice(), self.views.as_slice().len() > 1);
        if views.is_empty() {
            return false;
        }
        while let [view, rest @ ..] = views {
            let suits_readout = match (view.comparison, self.readout) {
                (Comparison::SoftSpans(kernel), Readout::Folded) => kernel.bend == 0.0,
                (Comparison::SoftSpans(_), _) => true,
                (Comparison::Bumps { entries, .. }, readout) => {
                    (entries > 0) == matches!(readout, Readout::Folded)
                }
                (_, Readout::Folded) => false,
                (Comparison::Cones { shortlist: Some(length), .. }, readout) => {
                    !several && !readout.is_kernel() && length <= readout.references()
                }
                _ => !several,
            };
            let suits_sound =
                matches!(view.front_end, FrontEnd::Sound(_)) == (self.is_sound() && view.is_timed());
            if !(suits_readout && suits_sound && view.is_valid() && view.front_end.inputs() == self.features)
            {
                return false;
            }
            views = rest;
        }
        within(self.features, 1, MAX_FEATURES)
            && within(self.classes, 1, MAX_CLASSES)
            && self.preprocessing.suits(self.features)
            && (matches!(self.readout, Readout::Folded) || self.readout.references() > 0)
            && (self.readout.is_kernel() || !self.biased)
            && match self.readout {
                Readout::Novelty { references, margin } => {
                    self.classes == 1
                        && self.learning.explained == references
                        && margin.is_finite()
                        && self.learning.is_valid(references)
                }
                _ => self.learning.is_valid(self.classes),
            }
            && self.decision.is_valid()
            && !matches!(self.window, Some(window) if !window.is_valid())
            && !matches!(&self.gating, Some(gating) if !gating.is_valid() || self.window.is_some())
    }
}
