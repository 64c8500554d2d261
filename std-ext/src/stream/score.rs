//! How the events that a model finds in logs compare with their true spans.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::Event;
use crate::parallel::in_order;
use crate::read::{Recording, Span};
use crate::{Dataset, Evaluation, Model, Result, Split, Trainer};

/// A log, and the events that a model found in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Watched<'a> {
    /// The log, with its true spans.
    pub log: &'a Recording,
    /// The events, in order.
    pub events: Vec<Event>,
    /// The model that found them.
    pub model: Model,
}

impl<'a> Watched<'a> {
    /// Runs a model over a log. It fails as [`Model::detect`] does.
    pub fn new(model: &Model, log: &'a Recording) -> Result<Self> {
        let events = model
            .detect(&log.frames)
            .map_err(|error| error.in_file(log.name.as_deref().unwrap_or("a log")))?;
        Ok(Self { log, events, model: model.clone() })
    }

    /// Returns the events that overlap a span, each with the number of rows that they share.
    fn during(&self, rows: &Range<usize>) -> impl Iterator<Item = (&Event, u64)> + Clone {
        let (start, end) = (rows.start as u64, rows.end as u64);
        let later = &self.events[self.events.partition_point(|event| event.end <= start)..];
        later
            .iter()
            .take_while(move |event| event.start < end)
            .map(move |it| (it, it.end.min(end) - it.start.max(start)))
    }

    /// Returns the true spans that overlap an event, each with the number of rows that they share.
    fn under(&self, event: &Event) -> impl Iterator<Item = (&Span, u64)> + Clone {
        let (spans, start, end) = (&self.log.spans, event.start as usize, event.end as usize);
        let later = spans[spans.partition_point(|span| span.rows.end <= start)..].iter();
        later
            .take_while(move |span| span.rows.start < end)
            .map(move |it| (it, (it.rows.end.min(end) - it.rows.start.max(start)) as u64))
    }
}

impl Split<'_> {
    /// Runs a model over the logs of `tested` whose spans are mostly among the test sets.
    ///
    /// If `tested` is not the training data, its background recordings count as logs with no spans. A model that
    /// cannot follow a stream gives none. It fails as [`Model::detect`] does.
    pub fn watch<'a>(&self, model: &Model, tested: &'a Dataset) -> Result<Vec<Watched<'a>>> {
        if tested.logs.is_empty() || super::Detector::new(model.clone()).is_err() {
            return Ok(Vec::new());
        }
        let (names, mut counts) =
            (HashSet::<_>::from_iter(self.test.iter().map(|set| &set.name)), vec![0; tested.logs.len()]);
        tested
            .spans_by_name()
            .iter()
            .for_each(|(name, &(log, _))| counts[log] += usize::from(names.contains(name)));
        let logs =
            tested.logs.iter().zip(counts).filter(|(log, count)| 2 * count > log.spans.len()).map(|it| it.0);
        let background = tested.background.iter().filter(|_| !std::ptr::eq(tested, self.source));
        in_order(&Vec::from_iter(logs.chain(background)), |_, log| Watched::new(model, log))
    }
}

impl Evaluation {
    /// Trains and tests as [`run`](Self::run) does, and also [watches](Split::watch) each split's logs of `tested`.
    pub fn run_with_logs<'a>(
        trainer: &Trainer,
        splits: &[Split],
        tested: &'a Dataset,
        split_done: impl Fn() + Sync,
    ) -> Result<(Self, Vec<Watched<'a>>)> {
        let run = |_, split: &Split| {
            let model = split.fit(trainer)?;
            Ok((split.judge(&model)?, split.watch(&model, tested)?)).inspect(|_| split_done())
        };
        let (splits, logs): (_, Vec<_>) = in_order(splits, run)?.into_iter().unzip();
        Ok((Self { splits }, logs.concat()))
    }
}

/// The figures of a model on some logs.
///
/// A take is hit if it gives exactly one accepted event, with its label. A state is hit if most of its rows are
/// right. Under a label that the model lacks, such as an anomaly's, the right answer is not to accept.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StreamScore {
    /// The true spans that were hit.
    pub hits: usize,
    /// The true spans that were not.
    pub misses: usize,
    /// The accepted takes where there is no span, or the accepted states that are mostly over wrong labels.
    pub false_events: usize,
    /// The length of the logs in seconds, if all their rates are known, and otherwise in rows.
    pub length: f64,
    /// Whether the length and the delays are in seconds.
    pub is_timed: bool,
    /// The time from the end of each take that was hit, or the start of each state, until it was known; ascending.
    pub delays: Vec<f64>,
    /// Under a model with a window, the rows of each true label that are right, and all of its rows.
    pub rows: BTreeMap<String, (u64, u64)>,
    /// The labelled rows that lie in accepted states.
    pub accepted_rows: u64,
}

impl StreamScore {
    /// Scores logs.
    pub fn of(logs: &[Watched]) -> Self {
        let mut score = Self { is_timed: logs.iter().all(|it| it.log.rate.is_some()), ..Self::default() };
        for watched in logs {
            let rate = watched.log.rate.filter(|_| score.is_timed).unwrap_or(1.0);
            score.length += watched.log.frames.count() as f64 / rate;
            let delays = if watched.model.header().window.is_some() {
                score.add_states(watched)
            } else {
                score.add_takes(watched)
            };
            score.delays.extend(delays.into_iter().map(|rows| rows / rate));
        }
        score.delays.sort_by(f64::total_cmp);
        score
    }

    fn count(&mut self, is_hit: bool) {
        *if is_hit { &mut self.hits } else { &mut self.misses } += 1;
    }

    fn add_takes(&mut self, watched: &Watched) -> Vec<f64> {
        let (labels, mut delays) = (watched.model.labels(), Vec::new());
        for span in &watched.log.spans {
            let accepted: Vec<_> =
                watched.during(&span.rows).map(|it| it.0).filter(|event| event.accepted).collect();
            match accepted[..] {
                [event] if event.label == span.label => {
                    self.hits += 1;
                    delays.push(event.known as f64 - span.rows.end as f64);
                }
                _ => self.count(accepted.is_empty() && !labels.contains(&&*span.label)),
            }
        }
        let is_false = |event: &&Event| event.accepted && watched.under(event).next().is_none();
        self.false_events += watched.events.iter().filter(is_false).count();
        delays
    }

    fn add_states(&mut self, watched: &Watched) -> Vec<f64> {
        let (labels, mut delays) = (watched.model.labels(), Vec::new());
        let is_right = |event: &Event, span: &Span| match (labels.contains(&&*span.label), labels.len()) {
            (false, _) => !event.accepted,
            (true, 1) => event.accepted,
            (true, _) => event.label == span.label,
        };
        for span in &watched.log.spans {
            let mut right = watched.during(&span.rows).filter(|(event, _)| is_right(event, span));
            let (shared, rows) = (right.clone().map(|it| it.1).sum::<u64>(), span.rows.len() as u64);
            let tally = self.rows.entry(span.label.clone()).or_default();
            *tally = (tally.0 + shared, tally.1 + rows);
            self.count(2 * shared > rows);
            self.accepted_rows +=
                watched.during(&span.rows).filter(|it| it.0.accepted).map(|it| it.1).sum::<u64>();
            // A state is known to have begun when the one before it is known to be over.
            if let Some((first, _)) = right.next().filter(|_| 2 * shared > rows) {
                let before =
                    watched.events[..watched.events.partition_point(|it| it.start < first.start)].last();
                delays.extend(
                    before.map(|it| it.known as f64 - span.rows.start as f64).filter(|&delay| delay >= 0.0),
                );
            }
        }
        let is_false = |event: &&Event| {
            let wrong: u64 =
                watched.under(event).filter(|(span, _)| !is_right(event, span)).map(|it| it.1).sum();
            event.accepted && 2 * wrong > event.end - event.start
        };
        self.false_events += watched.events.iter().filter(is_false).count();
        delays
    }

    /// Returns the false events in an hour, if the rates are known.
    pub fn false_events_an_hour(&self) -> Option<f64> {
        (self.is_timed && self.length > 0.0).then(|| self.false_events as f64 * 3600.0 / self.length)
    }

    /// Returns the median delay, if anything was hit.
    pub fn delay(&self) -> Option<f64> {
        self.delays.get(self.delays.len() / 2).copied()
    }

    /// Returns the share of labelled rows that are right, under a model with a window.
    pub fn rows_right(&self) -> Option<f64> {
        let (right, all) = self.rows.values().fold((0, 0), |sum, rows| (sum.0 + rows.0, sum.1 + rows.1));
        (all > 0).then(|| right as f64 / all as f64)
    }

    /// Returns the share of labelled rows that lie in accepted states, under a model with a window.
    pub fn rows_accepted(&self) -> Option<f64> {
        let all: u64 = self.rows.values().map(|rows| rows.1).sum();
        (all > 0).then(|| self.accepted_rows as f64 / all as f64)
    }

    /// Returns the name of each figure that is known, and its value in words.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        let time = |time: f64| if self.is_timed { format!("{time:.2} s") } else { format!("{time:.0} rows") };
        let figures = [
            ("Labelled rows right", self.rows_right().map(percent)),
            ("As a mean over classes", self.class_mean().map(percent)),
            ("Labelled rows accepted", self.rows_accepted().map(percent)),
            ("Hits", Some(self.hits.to_string())),
            ("Misses", Some(self.misses.to_string())),
            ("False events", Some(self.false_events.to_string())),
            ("False events an hour", self.false_events_an_hour().map(|rate| format!("{rate:.1}"))),
            ("Median delay", self.delay().map(time)),
            ("Longest delay", self.delays.last().copied().map(time)),
        ];
        figures.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// Returns the share of rows that are right as a mean over the true labels, under a model with a window.
    pub fn class_mean(&self) -> Option<f64> {
        let shares = self.rows.values().map(|&(right, all)| right as f64 / all.max(1) as f64);
        (!self.rows.is_empty()).then(|| shares.sum::<f64>() / self.rows.len() as f64)
    }
}
