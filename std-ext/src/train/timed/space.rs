//! The training takes in one timed view, and the space in which that view compares them.

use conekit_core::internal::{ConeBuilder, Scorer, TimedCone, ViewPart};
use conekit_core::mel;
use conekit_core::spec::{Comparison, Cone, FrontEnd, ModelSpec, Precision, Readout, Space, View};
use rayon::prelude::*;

use crate::linalg::{principal_axes, stack};
use crate::model::writer::ModelWriter;
use crate::train::examples::{Example, Examples};
use crate::{Matrix, Method, Model, Preprocessing, Real, Result, Rows, Workspace};

/// Enough takes to find principal axes.
const SPACE_TAKES: usize = 256;
/// No take counts for more than this many times the median in the scale of a space.
const MOST_SPREAD: f32 = 8.0;

/// How much a view's comparison makes of differences.
#[derive(Clone, Copy)]
pub(crate) struct Focus {
    /// The mean squared distance between two generators of the training takes, apart from time.
    pub sharpness: f32,
    /// The distance between the start of a take and its end.
    pub timing: f32,
}

/// Every training take as one timed view sees it.
pub(crate) struct TimedTakes {
    front_end: FrontEnd,
    standardisation: Vec<u8>,
    /// The features of each take's generators.
    pub cones: Vec<Matrix>,
    /// The centre, then the principal axes.
    axes: Matrix,
    gain: f32,
    timing: f32,
}

impl TimedTakes {
    /// Runs a front end over the takes, and finds up to `most_axes` principal axes of what it makes.
    pub fn new(
        examples: &Examples,
        front_end: FrontEnd,
        standardisation: &[u8],
        focus: Focus,
        most_axes: usize,
    ) -> Result<Self> {
        let (cones, axes) = (Vec::new(), Matrix::zeros(0, 0));
        let mut takes = Self {
            front_end,
            standardisation: standardisation.into(),
            cones,
            axes,
            gain: 1.0,
            timing: focus.timing,
        };
        let view = takes.view(1, 0);
        let cone = |workspaces: &mut _, example: &Example| {
            cone(example.set.frames.rows(), &view, standardisation, workspaces)
        };
        takes.cones = examples.list.par_iter().map_init(Default::default, cone).collect::<Result<_>>()?;

        let originals: Vec<_> =
            examples.all().into_iter().filter(|&take| !examples.list[take].is_copy).collect();
        let sample = examples.stratified(&originals, SPACE_TAKES);
        let mut gaps = stack(sample.iter().map(|&take| takes.cones[take].rows()));
        let shares = vec![1.0 / gaps.count() as f32; gaps.count()];
        let centre = Matrix::combine(Rows::single(&shares), gaps.rows());
        gaps.rows_mut()
            .for_each(|gap| gap.iter_mut().zip(centre.values()).for_each(|(value, centre)| *value -= centre));
        let principal = principal_axes(&gaps.cast(), most_axes)?.cast();
        takes.axes = stack([centre.rows(), principal.rows()]);
        takes.gain = (focus.sharpness / (2.0 * spread(&gaps, view.cone.rank()))).sqrt();
        Ok(takes)
    }

    /// Takes cones with a centre and axes that were found elsewhere, in which their mean squared length is 1.
    pub fn with_axes(front_end: FrontEnd, cones: Vec<Matrix>, mut axes: Matrix, focus: Focus) -> Self {
        /// Such axes are not orthonormal. Made this long they leave no length out, and the gain undoes it.
        const STRETCH: f32 = 1024.0;
        axes.rows_mut().skip(1).flatten().for_each(|value| *value *= STRETCH);
        let gain = (focus.sharpness / 2.0).sqrt() / STRETCH;
        Self { front_end, standardisation: Vec::new(), cones, axes, gain, timing: focus.timing }
    }

    /// Returns the view with up to `axes` axes, and a dictionary of `entries` points.
    pub fn view(&self, axes: usize, entries: usize) -> View {
        let view = timed_view(self.front_end, axes.min(self.axes.count().saturating_sub(1)).max(1), entries);
        View { comparison: Comparison::Bumps { gain: self.gain, timing: self.timing, entries }, ..view }
    }

    /// Sets the tables of the front end and the space, in one of a model's views.
    pub fn write(&self, writer: &mut ModelWriter, index: usize) {
        let rows = ViewPart::Projection.shape(&writer.spec, &writer.spec.views[index]).rows;
        writer.tables.views[index][ViewPart::Standardisation as usize] = self.standardisation.clone();
        writer.extend(index, ViewPart::Projection, self.axes.rows().slice(0..rows));
    }

    /// Returns a model of this view alone, with no classes to speak of, in which to run the core on the takes.
    pub fn draft(&self, view: View, precision: Precision) -> ModelWriter {
        let mut spec = ModelSpec::new(Method::Auto, self.front_end.inputs(), 1, precision);
        if let FrontEnd::Sound(_) = self.front_end {
            spec.preprocessing = Preprocessing::Audio { sample_rate: mel::LOWEST_RATE };
        }
        let readout =
            if view.folded_length() > 0 { Readout::Folded } else { Readout::Nearest { references: 1 } };
        let mut writer =
            ModelWriter::new(ModelSpec { views: [view].into_iter().collect(), readout, ..spec }, &[""], &[]);
        self.write(&mut writer, 0);
        writer
    }

    /// Returns what `work` makes of each of some takes, in the space of a draft's view.
    pub fn map<R: Send>(
        &self,
        draft: &Model,
        takes: &[usize],
        work: impl Fn(TimedCone<f32>) -> R + Sync,
    ) -> Result<Vec<R>> {
        let (scorer, need) = (Scorer::new(draft.borrowed()), Scorer::need::<f32>(draft.header(), 0));
        let one = |workspace: &mut Workspace<f32>, &take: &usize| {
            Ok(work(scorer.timed(0, self.cones[take].rows(), &mut workspace.lend(need))?))
        };
        takes.par_iter().map_init(Workspace::default, one).collect()
    }
}

/// Returns a timed view of a size, before its comparison is fitted.
pub(crate) fn timed_view(front_end: FrontEnd, axes: usize, entries: usize) -> View {
    let rank = front_end.generators().unwrap_or(1);
    View {
        front_end,
        cone: Cone::Timed { rank },
        space: Space::Timed { axes },
        comparison: Comparison::Bumps { gain: 1.0, timing: 1.0, entries },
        ..View::plain(front_end.inputs(), rank + 2)
    }
}

/// Returns the features of the generators that a timed view makes of a take.
pub(crate) fn cone(
    frames: Rows<f32>,
    view: &View,
    standardisation: &[u8],
    [state, spare]: &mut [Workspace<f32>; 2],
) -> Result<Matrix> {
    let (builder, mut memory) =
        (ConeBuilder::new(view, standardisation), state.lend(ConeBuilder::need::<f32>(view)));
    memory.clear_indices();
    builder.push_timed(frames, &mut memory.reborrow())?;
    Ok(builder.timed_cone(&mut memory, spare.lend(ConeBuilder::timed_need(view)))?.generators.into())
}

/// Returns the mean squared length of the `gaps`, of which each take has `rank`.
fn spread(gaps: &Matrix, rank: usize) -> f32 {
    /// A spread below this is rounding, and must not be blown up.
    const LEAST: f32 = 1e-6;
    let of_take = |take: &[f32]| f32::dot(take, take) / rank as f32;
    let mut spreads: Vec<f32> = gaps.values().chunks(rank * gaps.dimension()).map(of_take).collect();
    spreads.sort_by(f32::total_cmp);
    let most = MOST_SPREAD * spreads[spreads.len() / 2].max(LEAST);
    LEAST.max(spreads.iter().map(|spread| spread.min(most)).sum::<f32>() / spreads.len() as f32)
}
