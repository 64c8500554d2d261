//! What a caller asks of training, and which requests contradict each other.

use conekit_core::spec::{InputCone, MAX_RANK, Method};

use crate::{Result, TrainError};

/// What a reference cone stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cones {
    /// All of a class's sets.
    Class,
    /// One set.
    Set,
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
    pub search: bool,
    pub max_size: Option<usize>,
    pub max_scratch: Option<usize>,
    pub acceptance: Option<f64>,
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
