//! Why a model could not be trained or evaluated.

use conekit_core::spec::{MAX_CHANNELS, MAX_CLASSES, MAX_FEATURES, Method};

/// Why a model could not be trained or evaluated.
#[derive(Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// There are no training sets.
    #[error("there are no sets to train on")]
    NoSets,
    /// There are no test sets, or no splits.
    #[error("there are no sets to test on")]
    NoTests,
    /// All sets have one label, and the method needs two.
    #[error("every set has the label {label:?}; only the method auto can learn from one class")]
    OneClass {
        /// The label.
        label: String,
    },
    /// There are more classes than any model takes.
    #[error("{classes} classes are more than the limit of {MAX_CLASSES}")]
    TooManyClasses {
        /// The number of classes.
        classes: usize,
    },
    /// There are more classes than the method's kernel read-out takes.
    #[error("the method {} takes at most {most} classes, not {classes}; auto takes more", method.name())]
    TooManyForKernel {
        /// The method.
        method: Method,
        /// The number of classes.
        classes: usize,
        /// The most that it takes.
        most: usize,
    },
    /// There are more classes than a model that uses the order of frames takes.
    #[error("a model that uses the order of frames takes at most {most} classes, not {classes}")]
    TooManyForOrder {
        /// The number of classes.
        classes: usize,
        /// The most that it takes.
        most: usize,
    },
    /// Frames have more values than a signal may, and their order was to count.
    #[error("frames have {channels} values, and their order can count only up to {MAX_CHANNELS}")]
    TooManyChannels {
        /// The values in a frame.
        channels: usize,
    },
    /// Frames have more values than any model takes.
    #[error("its frames have {features} values, and the limit is {MAX_FEATURES}")]
    TooManyFeatures {
        /// The values in a frame.
        features: usize,
    },
    /// A set's frames differ in length from those of the first set.
    #[error("its frames have {found} values, but those of {other} have {expected}")]
    UnequalFrames {
        /// The values in its frames.
        found: usize,
        /// The values in the first set's.
        expected: usize,
        /// The name of the first set.
        other: String,
    },
    /// Every training frame is zero.
    #[error("every frame is zero, so there is nothing to learn")]
    AllZero,
    /// A factorisation of a matrix did not converge.
    #[error("a factorisation broke down on this data; try a lower rank or another method")]
    Breakdown,
    /// An option that counts something is out of its range.
    #[error("{option} must be from 1 to {most}, not {found}")]
    OutOfRange {
        /// The option, in words.
        option: &'static str,
        /// Its value.
        found: usize,
        /// The most that it may be.
        most: usize,
    },
    /// The share of sets to accept is out of its range.
    #[error("the share to accept must be above 0 and at most 1, not {share}")]
    Acceptance {
        /// The share.
        share: f64,
    },
    /// The method has no use for an option that was given.
    #[error("the method {} {why}", method.name())]
    Conflict {
        /// The method.
        method: Method,
        /// What it does instead, in words.
        why: &'static str,
    },
    /// No model fits the limit on size.
    #[error("no model fits in {limit} bytes; the smallest possible takes {least} bytes")]
    Size {
        /// The limit.
        limit: usize,
        /// The least limit that a model meets.
        least: usize,
    },
    /// No model fits the limit on scratch.
    #[error("no model runs in {limit} bytes of scratch; the smallest possible needs {least} bytes")]
    Scratch {
        /// The limit.
        limit: usize,
        /// The least limit that a model meets.
        least: usize,
    },
    /// The model would be larger than the format allows.
    #[error("the model would take {bytes} bytes, past the limit of 4 GiB; lower the rank or the dimensions")]
    TooLarge {
        /// Its size.
        bytes: usize,
    },
    /// A class has no sets left to test once the training sets are drawn.
    #[error("the class {label:?} has {sets} set(s), so training on {per_class} leaves none to test")]
    ClassTooSmall {
        /// The class.
        label: String,
        /// How many sets it has.
        sets: usize,
        /// How many were to be trained on.
        per_class: usize,
    },
    /// No class has two sets that are not copies of each other, so none can be held out.
    #[error("no class has a second set, other than a copy, to test on; record more, or test on other data")]
    NothingToHoldOut,
    /// A window is neither a number of rows nor a time.
    #[error("expected a number of rows, such as 128, or a time, such as 2.5s or 400ms")]
    NotALength,
    /// A window is given in seconds, and the data has no rate.
    #[error("the data has no time column or sample rate, so a window must be given in rows")]
    NoRate,
    /// A window is longer than the recordings that are to be cut.
    #[error("a window of {window} rows is longer than every recording; the longest has {longest}")]
    LongWindow {
        /// The rows in the window, or for sound its steps of 10 ms.
        window: usize,
        /// The same of the longest recording.
        longest: usize,
    },
    /// The model has no angles to count.
    #[error("this model does not compare cones by angles")]
    NoAngles,
}
