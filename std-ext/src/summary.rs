//! A set's cone, by streaming, NMF or principal components.

use conekit_core::model::InputCone;
use conekit_core::{Front, Stream, WeightedCone};

use crate::linalg::{principal_axes, unit_rows};
use crate::{Error, Matrix, Result, Rows, Workspace, nmf};

/// Unit generators, with masses that sum to 1. A set of zeros has none.
#[derive(Clone, Debug)]
pub(crate) struct Summary {
    pub generators: Matrix,
    pub masses: Vec<f32>,
}

impl Summary {
    pub fn of(frames: Rows<f32>, way: InputCone, rank: usize, front: Front) -> Result<Self> {
        let generators = match way {
            InputCone::Nmf => nmf::cone(&through(front, frames), rank).map_err(|error| {
                Error::invalid(format!("{error}; use `--input-cone stream` for signed features"))
            })?,
            InputCone::Pca => principal_axes(&unit_rows(through(front, frames).rows()).cast(), rank)?.cast(),
            _ => return Self::streamed(frames, rank, front),
        };
        Ok(Self::evenly_weighted(generators))
    }

    /// The same, for a reference.
    pub fn of_reference(frames: Rows<f32>, way: InputCone, rank: usize, front: Front) -> Result<Self> {
        if way != InputCone::Nmf {
            return Self::of(frames, way, rank, front);
        }
        // Further rounds still tighten the fit, but move a classifier's accuracy by about a point either way.
        let rounds = (2 * rank).clamp(20, nmf::MOST_ROUNDS);
        let factors = nmf::factorize_within(through(front, frames).rows(), rank, rounds)?;
        Ok(Self::evenly_weighted(factors.generators))
    }

    fn evenly_weighted(generators: Matrix) -> Self {
        Self { masses: vec![1.0 / generators.count() as f32; generators.count()], generators }
    }

    fn streamed(frames: Rows<f32>, rank: usize, front: Front) -> Result<Self> {
        let mut workspace = Workspace::default();
        let mut scratch = workspace.lend(Stream::<f32>::need(front.dimension(), rank));
        let mut stream = Stream::new(front.dimension(), rank, &mut scratch)?;
        frames.iter().try_for_each(|frame| front.push(frame, &mut stream))?;
        let WeightedCone { generators, masses } = stream.cone();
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

/// The frames after the front.
pub(crate) fn through(front: Front, frames: Rows<f32>) -> Matrix {
    let mut out = Matrix::zeros(frames.count(), front.dimension());
    out.rows_mut().zip(frames.iter()).for_each(|(out, frame)| front.apply(frame, out));
    out
}
