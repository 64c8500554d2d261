//! A set's cone in one view, by streaming, NMF or principal components.

use conekit_core::WeightedCone;
use conekit_core::internal::{ConeBuilder, Normaliser};
use conekit_core::spec::{Cone, InputCone, View};

use crate::linalg::{principal_axes, unit_rows};
use crate::methods::nmf;
use crate::{Matrix, Result, Rows, Workspace};

/// Unit generators, with masses that sum to 1. A set of zeros has none.
#[derive(Clone, Debug)]
pub(crate) struct OwnedCone {
    pub generators: Matrix,
    pub masses: Vec<f32>,
}

impl OwnedCone {
    /// Returns the cone that a view makes of a set, given the view's table of offsets and scales.
    pub fn of(frames: Rows<f32>, view: &View, standardisation: &[u8]) -> Result<Self> {
        let normalised = || normalised(frames, view, standardisation);
        let generators = match view.cone {
            Cone::Orderless { way: InputCone::Nmf, rank } => nmf::cone(&normalised(), rank)?,
            Cone::Orderless { way: InputCone::Pca, rank } => {
                principal_axes(&unit_rows(normalised().rows()).cast(), rank)?.cast()
            }
            _ => return Self::streamed(frames, view, standardisation),
        };
        Ok(Self::evenly_weighted(generators))
    }

    /// Returns a reference cone of the view's reference rank, made in the given way.
    pub fn reference(frames: Rows<f32>, way: InputCone, view: &View, standardisation: &[u8]) -> Result<Self> {
        let rank = view.reference_rank;
        if way != InputCone::Nmf {
            return Self::of(frames, &View { cone: Cone::Orderless { way, rank }, ..*view }, standardisation);
        }
        // Further rounds still tighten the fit, but move a classifier's accuracy by about a point either way.
        let rounds = (2 * rank).clamp(20, nmf::MOST_ROUNDS);
        let factors = nmf::factorize_within(normalised(frames, view, standardisation).rows(), rank, rounds)?;
        Ok(Self::evenly_weighted(factors.generators))
    }

    fn evenly_weighted(generators: Matrix) -> Self {
        Self { masses: vec![1.0 / generators.count() as f32; generators.count()], generators }
    }

    fn streamed(frames: Rows<f32>, view: &View, standardisation: &[u8]) -> Result<Self> {
        let (builder, mut workspace) = (ConeBuilder::new(view, standardisation), Workspace::default());
        let mut memory = workspace.lend(ConeBuilder::need::<f32>(view));
        builder.push(frames, &mut memory.reborrow())?;
        let WeightedCone { generators, masses } = builder.cone(&mut memory)?;
        let total: f32 = masses.iter().sum();
        Ok(Self {
            generators: unit_rows(generators),
            masses: masses.iter().map(|mass| mass / total).collect(),
        })
    }

    pub fn cone(&self) -> WeightedCone<'_, f32> {
        WeightedCone { generators: self.generators.rows(), masses: &self.masses }
    }
}

fn normalised(frames: Rows<f32>, view: &View, standardisation: &[u8]) -> Matrix {
    let normaliser = Normaliser::new(view, standardisation);
    let mut out = Matrix::zeros(frames.count(), view.cone_dimensions());
    out.rows_mut().zip(frames.iter()).for_each(|(out, frame)| normaliser.apply(frame, out));
    out
}
