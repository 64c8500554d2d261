//! The training sets of a model of states: windows of long takes and of labelled logs.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::str::FromStr;

use conekit_core::spec::Window;

use super::examples::Examples;
use crate::frontend::sound::mel_frames;
use crate::linalg::evenly;
use crate::parallel::in_order;
use crate::{Dataset, Matrix, Model, Origin, Preprocessing, Result, Set, TrainError};

/// The steps of sound in a second.
const STEPS_A_SECOND: u32 = 100;
/// About this many windows overlap. Each costs an answer, and a span starts to the nearest of them.
const OVERLAP: f64 = 4.0;
/// The most windows of a class, and the most values in all of them: 256 MB.
const MOST_WINDOWS: usize = 512;
const MOST_VALUES: usize = 1 << 26;
/// A class that has one recording is held out in this many consecutive parts.
const PARTS: usize = 5;
/// The penalty for a change of state, in typical margins between the best two scores.
///
/// With logs of activity held out, half of it labelled fewer rows rightly, in a quarter more spans.
const PENALTY: f32 = 1.0;
/// Enough windows to find that margin.
const MARGIN_WINDOWS: usize = 256;

/// The length of a window.
///
/// ```
/// use conekit::Length;
///
/// assert_eq!(("128".parse(), "400ms".parse()), (Ok(Length::Rows(128)), Ok(Length::Seconds(0.4))));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// A number of rows, or of samples of sound.
    Rows(usize),
    /// A time, for data whose rate is known.
    Seconds(f64),
}

impl FromStr for Length {
    type Err = TrainError;

    fn from_str(text: &str) -> std::result::Result<Self, TrainError> {
        let time = |unit: &str, a_second: f64| {
            Some(text.trim().strip_suffix(unit)?.trim().parse::<f64>().ok()? / a_second)
        };
        let seconds =
            time("ms", 1000.0).or(time("s", 1.0)).filter(|seconds| *seconds > 0.0 && seconds.is_finite());
        let rows = text.trim().parse().ok().filter(|&rows| rows > 0);
        rows.map(Self::Rows).or(seconds.map(Self::Seconds)).ok_or(TrainError::NotALength)
    }
}

/// Returns the samples in a frame's step: 10 ms of sound, or else one row.
fn step(source: &Dataset) -> usize {
    match source.preprocessing {
        Preprocessing::Audio { sample_rate } => (sample_rate / STEPS_A_SECOND).max(1) as usize,
        _ => 1,
    }
}

/// Returns the window of a length, whose smoothing is yet to be set. It fails if that is out of range or unknown.
pub(crate) fn layout(length: Length, source: &Dataset) -> Result<Window> {
    let rows = match length {
        Length::Rows(rows) => rows as f64,
        Length::Seconds(seconds) => seconds * source.rate().ok_or(TrainError::NoRate)?,
    };
    let (length, most) = ((rows / step(source) as f64).round() as usize, Window::MOST_ROWS);
    if !(1..=most).contains(&length) {
        return Err(TrainError::OutOfRange { option: "the rows in a window", found: length, most }.into());
    }
    // A power of two lines up with the buckets of timed cones, which then slide.
    let hop = 1 << (length as f64 / OVERLAP).log2().round() as u32;
    Ok(Window { length, hop, penalty: 1.0, doubt: 1.0 })
}

/// A labelled stretch of the frames of a recording.
struct Stretch<'a> {
    set: &'a Set,
    /// The index of the recording.
    recording: usize,
    /// The first rows that its windows may have.
    starts: Range<usize>,
}

/// The windows to train on.
pub(crate) struct Windows {
    /// Those of one recording, or of one group, share a group.
    pub sets: Vec<Set>,
    /// Whether those groups are the data's own, so that holding them out speaks of a new person or device.
    pub has_groups: bool,
}

/// Returns the windows of some of the sets of `source`.
///
/// In a log, a window has the label of its middle row, for which the detector lets it speak. That takes a
/// method that can learn from `mixed` windows: a reference cone would just take in the neighbouring class. A lone
/// class, too, has only the windows within it, since an anomaly may be next to it.
///
/// It fails if no recording fills a window.
pub(crate) fn cut(sets: &[&Set], source: &Dataset, window: &Window, mixed: bool) -> Result<Windows> {
    let is_alone = sets.iter().all(|set| set.label == sets[0].label);
    let spans = if is_alone || !mixed { HashMap::new() } else { source.spans_by_name() };
    let (mut recordings, mut of_log, mut places) = (Vec::new(), HashMap::new(), Vec::new());
    for &set in sets {
        let mut add = |frames| {
            recordings.push((frames, &set.name));
            recordings.len() - 1
        };
        places.push(match spans.get(&set.name) {
            Some(&(log, span)) => {
                (*of_log.entry(log).or_insert_with(|| add(&source.logs[log].frames)), Some(&span.rows))
            }
            None => (add(&set.frames), None),
        });
    }
    let frames = |samples| framed(samples, source.preprocessing);
    let recordings =
        in_order(&recordings, |_, &(samples, name)| frames(samples).map_err(|error| error.in_file(name)))?;
    let longest = recordings.iter().map(|frames| frames.count()).max().ok_or(TrainError::NoSets)?;
    if longest < window.length {
        return Err(TrainError::LongWindow { window: window.length, longest }.into());
    }

    let mut classes = BTreeMap::<_, Vec<_>>::new();
    for (&set, (recording, rows)) in sets.iter().zip(places) {
        let last = recordings[recording].count().saturating_sub(window.length);
        let start = |row: usize| (row / step(source)).saturating_sub(window.length / 2).min(last);
        let starts =
            rows.map_or(0..last + 1, |rows| start(rows.start)..start(rows.end).max(start(rows.start) + 1));
        classes.entry(&set.label).or_default().push(Stretch { set, recording, starts });
    }
    let room = MOST_VALUES / (classes.len() * window.length * recordings[0].dimension());
    let mut classes = Vec::from_iter(classes.into_values());
    let groups: Vec<_> = classes.iter_mut().map(|class| groups(class)).collect();
    // Where most classes have one group, no group can be held out.
    let by_parts =
        2 * groups.iter().filter(|&groups| BTreeSet::from_iter(groups).len() > 1).count() <= classes.len();

    let mut windows = Vec::new();
    for (class, groups) in classes.iter().zip(&groups) {
        let places = spread(class, window, room.clamp(1, MOST_WINDOWS));
        let mut before: Option<(usize, usize, usize)> = None;
        for (number, &(index, start)) in places.iter().enumerate() {
            let (Stretch { set, recording, .. }, part) = (&class[index], number * PARTS / places.len());
            // Parts must share no rows, or what is held out would be half known.
            let overlaps = |(other, same, end)| other != part && same == *recording && start < end;
            if by_parts && before.is_some_and(overlaps) {
                continue;
            }
            before = Some((part, *recording, start + window.length));
            let rows = start..recordings[*recording].count().min(start + window.length);
            windows.push(Set {
                name: format!("{}, the window at row {}", set.name, start * step(source) + 1),
                label: set.label.clone(),
                group: Some(if by_parts { part.to_string() } else { groups[index].clone() }),
                frames: recordings[*recording].rows().slice(rows).into(),
                origin: Origin::default(),
            });
        }
    }
    Ok(Windows { sets: windows, has_groups: !by_parts && sets.iter().all(|set| set.group.is_some()) })
}

fn framed(samples: &Matrix, preprocessing: Preprocessing) -> Result<Cow<'_, Matrix>> {
    match (preprocessing, samples.whole()?.check()?.dimension()) {
        (Preprocessing::Audio { sample_rate }, 1) => {
            Ok(Cow::Owned(mel_frames(samples.values(), sample_rate)?))
        }
        _ => Ok(Cow::Borrowed(samples)),
    }
}

/// Puts a class's stretches in an order that depends only on them, and returns the group of each.
///
/// A take with no group is in one with the takes of the other classes that have its place.
fn groups(class: &mut [Stretch]) -> Vec<String> {
    let contents = |a: &Set, b: &Set| {
        a.frames.values().partial_cmp(b.frames.values()).unwrap_or(std::cmp::Ordering::Equal)
    };
    class.sort_by(|a, b| {
        (&a.set.group, a.starts.start)
            .cmp(&(&b.set.group, b.starts.start))
            .then_with(|| contents(a.set, b.set))
    });
    class
        .iter()
        .zip(1..)
        .map(|(stretch, number)| stretch.set.group.clone().unwrap_or_else(|| format!("take {number}")))
        .collect()
}

/// Returns the stretch and the first row of up to `most` windows, evenly spread, and at least half a hop apart.
fn spread(class: &[Stretch], window: &Window, most: usize) -> Vec<(usize, usize)> {
    let rows: usize = class.iter().map(|stretch| stretch.starts.len()).sum();
    let gap = rows.div_ceil(most).max(window.hop.div_ceil(2));
    let of_stretch = |(index, Stretch { starts, .. }): (usize, &Stretch)| {
        evenly(starts.len(), starts.len().div_ceil(gap))
            .map(|offset| (index, starts.start + offset))
            .collect::<Vec<_>>()
    };
    let all: Vec<_> = class.iter().enumerate().flat_map(of_stretch).collect();
    evenly(all.len(), most).map(|index| all[index]).collect()
}

/// Returns the window with the smoothing that suits the scale of a model's scores.
pub(crate) fn smoothed(window: Window, model: &Model, examples: &Examples) -> Result<Window> {
    /// Under one class, a span of anomalies takes this share of the windows that one bad row is in.
    const ALARM: f32 = 0.6;
    /// Among several, a span that is not accepted takes rejected windows for this many window lengths. Fewer would
    /// mark each change of state, where windows are mixed.
    const STRANGER: f32 = 3.0;
    let overlap = window.length as f32 / window.hop as f32;
    if examples.labels.len() == 1 {
        return Ok(Window { penalty: ALARM * overlap, doubt: 2.0, ..window });
    }
    let margin = |_, &member: &usize| {
        let mut scores = model.classify_whole(examples.frames(member).rows())?.scores;
        scores.sort_by(|a, b| b.total_cmp(a));
        Ok(scores[0] - scores[1])
    };
    let mut margins = in_order(&examples.stratified(&examples.all(), MARGIN_WINDOWS), margin)?;
    margins.sort_by(f32::total_cmp);
    let penalty = PENALTY * overlap / OVERLAP as f32 * margins[margins.len() / 2].max(f32::EPSILON);
    Ok(Window { penalty, doubt: 2.0 * penalty / (STRANGER * overlap), ..window })
}
