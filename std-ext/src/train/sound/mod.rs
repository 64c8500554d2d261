//! Fitting the views of short sounds, to the takes, to synthetic copies of them, and to junk.
//!
//! Junk is a further class that the model does not keep. So every class learns to score it 0, and a threshold
//! turns it away. Whatever is made from a take is held out with that take.

mod augment;
mod axes;
mod spectrogram;

use conekit_core::internal::{SoundStream, cube_root};
use conekit_core::mel::BANDS;
use conekit_core::spec::{FrontEnd, Precision, Sound};
use fastrand::Rng;
use rayon::prelude::*;

pub(crate) use self::augment::Studio;
use self::spectrogram::Spectrogram;
use super::examples::Examples;
use super::folds::{Fold, Folds};
use super::timed::folded::{FoldedView, Targets};
use super::timed::space::{Focus, TimedTakes};
use crate::linalg::stack;
use crate::methods::kmeans::scattered;
use crate::methods::ridge::Ridge;
use crate::{Matrix, Result, Workspace};

/// The sounds that a view learns the classes from, and the most for each take. More gained nothing.
const SOUNDS: usize = 2400;
const MOST_A_TAKE: usize = 40;
/// The pieces of junk that it learns from, and their weight beside that of all the takes.
const JUNK: usize = 800;
const JUNK_WEIGHT: f64 = 0.35;
/// Copies are made from the loudest steps of a take, up to twice what a view keeps.
const LONGEST: usize = 256;
/// The sharpness and timing, from holding out takes and speakers of spoken digits.
const FOCUS: Focus = Focus { sharpness: 3.0, timing: 1.5 };
/// The ridge λ. From 0.005 to 0.02 did equally well there, and held-out scores are steadier at the greater.
const RIDGE: f64 = 0.02;

/// A voice lies between these frequencies in hertz. Below it are hum and rumble.
const VOICE: (f32, f32) = (130.0, 8000.0);
/// Bands above a voice are used until no more than this share of the takes' magnitude is left.
const UNUSED: f32 = 0.1;

/// The sounds that one view learns from.
pub(crate) struct Corpus {
    takes: TimedTakes,
    /// The training take that each sound was made from. A take's first sound is the take itself.
    sources: Vec<usize>,
    targets: Targets,
}

/// Returns the first mel band and the number of bands that the views of these takes use.
pub(crate) fn bands(examples: &Examples, sample_rate: u32) -> (usize, usize) {
    let (centres, mut shares) = (augment::centres(sample_rate), [0.0; BANDS]);
    for take in examples.stratified(&examples.all(), SOUNDS / MOST_A_TAKE) {
        let totals = Spectrogram::of_frames(examples.frames(take).rows()).totals();
        let total = totals.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        shares.iter_mut().zip(totals).for_each(|(share, band)| *share += band / total);
    }
    let above = |band: usize| shares[band..].iter().sum::<f32>();
    let is_spare = |&band: &usize| centres[band] > VOICE.1 && above(band) <= UNUSED * above(0);
    let first = centres.partition_point(|&hertz| hertz < VOICE.0);
    (first, (first..BANDS).find(is_spare).unwrap_or(BANDS) - first)
}

impl Corpus {
    /// Makes the sounds, which depend only on the takes and the `seed`, and finds up to `axes` axes of them.
    pub fn new(examples: &Examples, studio: &Studio, sound: Sound, axes: usize, seed: u64) -> Result<Self> {
        let (all, classes, weights) = (examples.all(), examples.labels.len(), Targets::of(examples).weights);
        let total: f64 = weights.iter().sum();
        // A take that must speak for a whole class gets more copies.
        let count = |take: usize| ((SOUNDS as f64 * weights[take] / total) as usize).clamp(2, MOST_A_TAKE);
        let mut plan: Vec<_> =
            all.iter().flat_map(|&take| (0..count(take)).map(move |copy| (take, Some(copy)))).collect();
        let (known, models) = (plan.len(), examples.stratified(&all, JUNK));
        plan.extend((0..JUNK).map(|piece| (models[piece * models.len() / JUNK], None)));

        let wholes: Vec<_> =
            all.par_iter().map(|&take| Spectrogram::of_frames(examples.frames(take).rows())).collect();
        let cone = |workspace: &mut _, (index, &(take, copy)): (usize, &(usize, Option<usize>))| {
            let (whole, random) = (&wholes[take], &mut Rng::with_seed(seed << 32 | index as u64).fork());
            let loudest = || whole.part(whole.loudest(LONGEST));
            match copy {
                Some(0) => describe(sound, whole, workspace),
                Some(_) => describe(sound, &studio.copy(&loudest(), random), workspace),
                None => describe(sound, &studio.junk(index, &loudest(), random)?, workspace),
            }
        };
        let cones: Vec<_> =
            plan.par_iter().enumerate().map_init(Workspace::default, cone).collect::<Result<_>>()?;
        let target = |&(take, copy): &(usize, Option<usize>)| match copy {
            Some(_) => (examples.class(take), weights[take] / count(take) as f64),
            None => (classes, JUNK_WEIGHT * total / JUNK as f64),
        };
        let (of_sounds, weights): (Vec<_>, _) = plan.iter().map(target).unzip();
        let axes =
            axes::discriminants(&Vec::from_iter(of_sounds.iter().copied().zip(&cones).take(known)), axes)?;
        Ok(Self {
            takes: TimedTakes::with_axes(FrontEnd::Sound(sound), cones, axes, FOCUS),
            sources: plan.into_iter().map(|(take, _)| take).collect(),
            targets: Targets { classes: of_sounds, weights, kept: classes, ridge: RIDGE },
        })
    }

    /// Fits the view with a dictionary of up to `entries` points.
    pub fn fit(&self, entries: usize, precision: Precision, folds: &Folds) -> Result<FoldedView<'_>> {
        let sounds = || 0..self.sources.len();
        let scores = |ridge: &Ridge, Fold { held, kept }: &Fold| {
            let left_out: Vec<_> =
                sounds().filter(|&sound| kept.binary_search(&self.sources[sound]).is_err()).collect();
            let judged =
                held.iter().filter_map(|&take| left_out.iter().copied().find(|&it| self.sources[it] == take));
            ridge.held_out(&left_out, &Vec::from_iter(judged))
        };
        let held_out = |ridge: &Ridge| {
            let scores = folds.list.par_iter().map(|fold| scores(ridge, fold)).collect::<Result<Vec<_>>>()?;
            Ok(stack(scores.iter().map(|scores| scores.rows().columns(0..self.targets.kept))))
        };
        let sample = |count| scattered(self.sources.len(), count).collect();
        let view = self.takes.view(usize::MAX, entries);
        FoldedView::fit_to(&self.takes, &view, precision, self.targets.clone(), sample, held_out)
    }
}

/// Returns the features of a sound's generators.
fn describe(sound: Sound, spectrogram: &Spectrogram, workspace: &mut Workspace<f32>) -> Result<Matrix> {
    let mut memory = workspace.lend(Sound::STATE);
    memory.clear_indices();
    let (mut stream, mut features) =
        (SoundStream::resume(sound, &mut memory)?, Matrix::zeros(Sound::GENERATORS, Sound::FEATURES));
    spectrogram.0.iter().for_each(|step| stream.push_step(&step.map(cube_root)));
    stream.describe(features.values_mut());
    Ok(features)
}
