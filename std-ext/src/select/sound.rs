//! The default method on sound: timed views of the loud part, unless the orderless view does clearly better.
//!
//! It does where classes differ in what those views set aside, such as loudness, fine pitch or a steady colour.

use conekit_core::spec::{FrontEnd, Precision, Sound};
use rayon::prelude::*;

use super::Candidate;
use super::cross_validation::folds;
use crate::train::calibrate::HeldOut;
use crate::train::examples::Examples;
use crate::train::options::{Options, Order};
use crate::train::recipe::KERNEL_CLASSES;
use crate::train::sound::{Corpus, Studio, bands};
use crate::train::timed::folded::ENTRIES;
use crate::train::timed::mixture::{self, Mixture};
use crate::train::timed::space::timed_view;
use crate::{Method, Preprocessing, Result};

// These were chosen on spoken digits, clean and in noise, by holding out takes and speakers.

/// Each view's floor, subtraction and centring. A model that has room for one has the first.
const VIEWS: [[f32; 3]; 3] = [[0.01, 0.5, 0.4], [0.004, 0.2, 0.6], [0.03, 0.8, 0.3]];
/// The axes of a view, which make points of 16 values.
const AXES: usize = 14;
/// The entries of a dictionary for each class.
const ENTRIES_A_CLASS: usize = 48;
/// With fewer entries than this for each class, a view is not worth having.
const FEWEST_A_CLASS: usize = 4;
/// Views that miss no more than this share of held-out takes leave an orderless one nothing to gain.
const NEARLY_PERFECT: f64 = 0.03;
/// The orderless view is taken when it misses under this share of the takes that these views miss.
const CLEARLY_LESS: f64 = 0.5;
/// The least threshold. Scores aim at 1 and 0; most other words stay under this, and 97% of known ones pass.
const LEAST_THRESHOLD: f32 = 0.36;
/// The least threshold for a new group, or with no takes to hold out. A stranger's own words are less sure too.
const LEAST_FOR_STRANGERS: f32 = 0.27;
/// Where classes are hard to tell apart, the least threshold is no more than this share of the median confidence.
const MOST_OF_MEDIAN: f32 = 0.75;

/// Whether timed views of sound are to be tried.
pub(super) fn may_count(options: &Options, examples: &Examples) -> bool {
    matches!(examples.preprocessing, Preprocessing::Audio { .. })
        && examples.are_takes
        && examples.labels.len() <= KERNEL_CLASSES
        && options.order != Some(Order::Ignore)
        && options.suits_timed_views()
}

/// Returns the better of the timed model and the `orderless` one, of those that the options allow.
pub(super) fn best(
    options: &Options,
    examples: &Examples,
    orderless: impl FnOnce() -> Result<Candidate>,
) -> Result<Candidate> {
    let Preprocessing::Audio { sample_rate } = examples.preprocessing else { return orderless() };
    let Some(timed) = timed(options, examples, sample_rate)? else { return orderless() };
    let misses = timed.held_out.error_rate();
    if options.order == Some(Order::Use) || !timed.held_out.is_fair() || misses <= NEARLY_PERFECT {
        return Ok(timed);
    }
    Ok(orderless().ok().filter(|other| other.held_out.error_rate() < CLEARLY_LESS * misses).unwrap_or(timed))
}

/// Returns the model of timed views, unless the limits leave no room for one.
fn timed(options: &Options, examples: &Examples, sample_rate: u32) -> Result<Option<Candidate>> {
    let ((first_band, bands), classes) = (bands(examples, sample_rate), examples.labels.len());
    let sounds =
        VIEWS.map(|[floor, subtraction, centring]| Sound { first_band, bands, floor, subtraction, centring });
    let axes = options.dimensions.map_or(AXES, |most| most.saturating_sub(2).clamp(1, AXES));
    let allows = |&(count, entries, precision): &(usize, usize, Precision)| {
        let views = sounds[..count].iter().map(|&sound| timed_view(FrontEnd::Sound(sound), axes, entries));
        options.allows(&mixture::spec(examples, views, precision))
    };
    let most = (ENTRIES_A_CLASS * classes).clamp(ENTRIES[0], ENTRIES[1]);
    let whole = [(VIEWS.len(), most, Precision::Float)].into_iter();
    let fewer = (1..=VIEWS.len()).rev().map(|count| (count, most, Precision::Quantized));
    let smaller = (FEWEST_A_CLASS * classes..most).rev().map(|entries| (1, entries, Precision::Quantized));
    let Some((count, entries, precision)) = whole.chain(fewer).chain(smaller).find(allows) else {
        return Ok(None);
    };

    let studio = Studio::new(sample_rate, examples.background)?;
    let corpus = |(seed, &sound): (usize, _)| Corpus::new(examples, &studio, sound, axes, seed as u64);
    let corpora = sounds[..count].par_iter().enumerate().map(corpus).collect::<Result<Vec<_>>>()?;
    let folds = folds(Method::Auto, examples);
    let views =
        corpora.par_iter().map(|corpus| corpus.fit(entries, precision, &folds)).collect::<Result<_>>()?;
    let mixture = Mixture::new(views, precision, examples, &folds);
    Ok(Some(Candidate { model: mixture.write(examples)?, held_out: wary(mixture.held_out) }))
}

/// Sets the least threshold. Held-out takes are often a stranger's, whose confidence is as low as another word's.
fn wary(held_out: HeldOut) -> HeldOut {
    let least = if held_out.has_groups() { LEAST_FOR_STRANGERS } else { LEAST_THRESHOLD };
    let least =
        held_out.median_confidence().map_or(LEAST_FOR_STRANGERS, |median| least.min(MOST_OF_MEDIAN * median));
    held_out.with_least_threshold(least)
}
