//! What a caller asks of training, and which requests contradict each other.

use conekit_core::spec::{InputCone, MAX_RANK, Method, ModelSpec};

use super::windows::Length;
use crate::{Result, TrainError};

/// The share of known sets that a model accepts, unless another is asked for.
const ACCEPTANCE: f64 = 0.95;

/// What a reference cone stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cones {
    /// All of a class's sets.
    Class,
    /// One set.
    Set,
}

/// Whether the order of a set's frames counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The frames are the samples of a signal, and become timed cones.
    Use,
    /// The frames are a set, which means the same in any order.
    Ignore,
}

/// The settings of a `Trainer`, which documents each.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub method: Method,
    pub rank: Option<usize>,
    pub input_rank: Option<usize>,
    pub input_cone: Option<InputCone>,
    pub angles: Option<usize>,
    pub dimensions: Option<usize>,
    pub shortlist: Option<usize>,
    pub cones: Option<Cones>,
    pub order: Option<Order>,
    pub search: bool,
    pub max_size: Option<usize>,
    pub max_scratch: Option<usize>,
    pub acceptance: Option<f64>,
    pub window: Option<Length>,
}

impl Options {
    /// Returns the method to run: `auto` gives way if an option is set that only a cone method takes.
    pub fn method_to_run(&self) -> Method {
        let for_cones = self.angles.or(self.shortlist).is_some()
            || self.cones == Some(Cones::Class)
            || self.input_cone.is_some_and(|way| way != InputCone::Stream)
            || self.ranks_differ();
        if self.method == Method::Auto && for_cones { Method::FastWcmcm } else { self.method }
    }

    /// Whether the method has a kernel read-out.
    pub fn has_kernel(&self) -> bool {
        matches!(self.method_to_run(), Method::Auto | Method::Gk | Method::Dgk)
    }

    /// Whether the method compares by cone angles.
    pub fn has_cone_angles(&self) -> bool {
        !self.has_kernel() && !matches!(self.method, Method::Msm | Method::Cmsm)
    }

    /// Whether no option is set that only an orderless view takes.
    pub fn suits_timed_views(&self) -> bool {
        self.method_to_run() == Method::Auto && self.rank.or(self.input_rank).is_none()
    }

    /// Returns the share of known sets to accept.
    pub fn share_to_accept(&self) -> f64 {
        self.acceptance.unwrap_or(ACCEPTANCE)
    }

    /// Whether a model is within the limits on size and scratch.
    pub fn allows(&self, spec: &ModelSpec) -> bool {
        self.max_size.is_none_or(|most| spec.file_bytes() <= most)
            && self.max_scratch.is_none_or(|most| scratch_bytes(spec) <= most)
    }

    /// Returns the error for limits that allow none of the smallest models.
    pub fn refusal(&self, specs: impl Iterator<Item = ModelSpec>) -> TrainError {
        let [size, scratch] = [self.max_size, self.max_scratch].map(|most| most.unwrap_or(usize::MAX));
        let costs: Vec<_> = specs.map(|spec| (spec.file_bytes(), scratch_bytes(&spec))).collect();
        match costs.iter().filter(|cost| cost.1 <= scratch).map(|cost| cost.0).min() {
            Some(least) => TrainError::Size { limit: size, least },
            None => TrainError::Scratch {
                limit: scratch,
                least: costs.iter().map(|cost| cost.1).min().unwrap_or(0),
            },
        }
    }

    fn ranks_differ(&self) -> bool {
        self.rank.zip(self.input_rank).is_some_and(|(rank, input_rank)| rank != input_rank)
    }

    /// Refuses options that are out of range, or that the method has no use for.
    pub fn check(&self) -> Result<()> {
        let counts = [
            ("the rank", self.rank, MAX_RANK),
            ("the input rank", self.input_rank, MAX_RANK),
            ("the number of angles", self.angles, MAX_RANK),
            ("the number of dimensions", self.dimensions, u32::MAX as usize),
            ("the length of the shortlist", self.shortlist, u32::MAX as usize),
        ];
        for (option, count, most) in counts {
            if let Some(found) = count.filter(|count| !(1..=most).contains(count)) {
                return Err(TrainError::OutOfRange { option, found, most }.into());
            }
        }
        if let Some(share) = self.acceptance.filter(|&share| !(share > 0.0 && share <= 1.0)) {
            return Err(TrainError::Acceptance { share }.into());
        }
        let (kernel, by_cones) = (self.has_kernel(), self.has_cone_angles());
        let conflicts = [
            (
                self.window.is_some() && self.input_cone.is_some_and(|way| way != InputCone::Stream),
                "can follow windows only with a streamed input cone",
            ),
            (
                self.order == Some(Order::Use) && self.method != Method::Auto,
                "ignores the order of frames; only auto can use it",
            ),
            (
                self.order == Some(Order::Use) && !self.suits_timed_views(),
                "takes no ranks or options of cones where it uses the order of frames",
            ),
            (self.search && self.method == Method::Auto, "makes its own search; name a method to search"),
            (self.shortlist.is_some() && !by_cones, "has no cone angles, so it takes no shortlist"),
            (
                self.input_cone == Some(InputCone::Pca) && by_cones,
                "compares cones, which principal components are not",
            ),
            (kernel && self.cones == Some(Cones::Class), "learns from one cone a set"),
            (kernel && self.ranks_differ(), "needs the rank and the input rank to be equal"),
        ];
        match conflicts.into_iter().find(|&(conflict, _)| conflict) {
            Some((_, why)) => Err(TrainError::Conflict { method: self.method, why }.into()),
            None => Ok(()),
        }
    }
}

/// Returns the scratch that a limit is on: the detector's if the model has a window, or else the recognizer's.
pub(crate) fn scratch_bytes(spec: &ModelSpec) -> usize {
    if spec.window.is_some() { spec.detector_bytes::<f32>(0) } else { spec.scratch_bytes::<f32>(0) }
}
