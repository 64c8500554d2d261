//! Whether the order of frames should count: timed views against the orderless one.

use conekit_core::spec::{MAX_CHANNELS, Preprocessing};

use super::{Candidate, auto, signal};
use crate::frontend::signal::is_ordered;
use crate::train::examples::Examples;
use crate::train::options::{Options, Order};
use crate::train::recipe::KERNEL_CLASSES;
use crate::{Result, TrainError};

/// Frames of more values than this are features, whose order files often share by accident.
const WIDEST_SIGNAL: usize = 32;
/// Enough sets to see whether rows depend on the rows before them.
const TESTED_SETS: usize = 48;
/// Timed views that miss no more than this share of held-out takes leave an orderless one nothing to gain.
const NEARLY_PERFECT: f64 = 0.03;
/// The orderless view is fitted in full if a glance puts its error under this many times the timed views'.
const PROMISING: f64 = 1.1;
/// The kind of view that the rows do not suggest is taken when its error is under this share of the other's.
const CLEARLY_LESS: f64 = 0.8;

/// Whether timed views are to be tried. It fails if they were asked for and cannot be.
pub(super) fn may_count(options: &Options, examples: &Examples) -> Result<bool> {
    let (channels, classes) = (examples.features(), examples.labels.len());
    let is_table = matches!(examples.preprocessing, Preprocessing::None | Preprocessing::Table { .. });
    match options.order {
        Some(Order::Ignore) => Ok(false),
        Some(Order::Use) if matches!(examples.preprocessing, Preprocessing::Audio { .. }) => Ok(false),
        Some(Order::Use) if channels > MAX_CHANNELS => Err(TrainError::TooManyChannels { channels }.into()),
        Some(Order::Use) if classes > KERNEL_CLASSES => {
            Err(TrainError::TooManyForOrder { classes, most: KERNEL_CLASSES }.into())
        }
        Some(Order::Use) => Ok(true),
        None => Ok(is_table
            && channels <= WIDEST_SIGNAL
            && classes <= KERNEL_CLASSES
            && options.suits_timed_views()),
    }
}

/// Returns the timed model or the `orderless` one, whichever the rows suggest, unless the other does clearly better.
pub(super) fn best(
    options: &Options,
    examples: &Examples,
    orderless: impl FnOnce() -> Result<Candidate>,
) -> Result<Candidate> {
    let timed = signal::best(options, examples).map(|(model, held_out)| Candidate { model, held_out });
    if options.order == Some(Order::Use) {
        return timed;
    }
    let ordered = is_ordered(
        examples.stratified(&examples.all(), TESTED_SETS).into_iter().map(|set| examples.frames(set)),
    );
    if let Ok(Candidate { held_out, .. }) = &timed
        && ordered
        // Windows are cut from a signal, and only timed views let them share their work.
&& (examples.window.is_some() || !held_out.is_fair()
            || held_out.error_rate() <= NEARLY_PERFECT
            || auto::glance(options, examples)
                .is_ok_and(|glance| glance.squared_error() > PROMISING * held_out.squared_error()))
    {
        return timed;
    }
    match (timed, orderless()) {
        (Ok(timed), Ok(orderless)) => {
            let (usual, other) = if ordered { (timed, orderless) } else { (orderless, timed) };
            let wins = other.held_out.is_fair()
                && other.held_out.squared_error() < CLEARLY_LESS * usual.held_out.squared_error();
            Ok(if wins { other } else { usual })
        }
        (Ok(timed), Err(_)) if ordered => Ok(timed),
        (_, orderless) => orderless,
    }
}
