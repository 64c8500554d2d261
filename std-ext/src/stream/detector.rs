//! A detector that owns its model and its memory.

use conekit_core::Sample;

use crate::{ErrorKind, Frames, Matrix, Model, Preprocessing, Result};

/// What a [`Detector`] says of a stretch of a stream.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The first row, or sample of sound, counted from 0.
    pub start: u64,
    /// The row or sample after the last.
    pub end: u64,
    /// The rows or samples that had arrived when this was known.
    pub known: u64,
    /// The best guess, as an index into [`Model::labels`].
    pub class: usize,
    /// The best guess's label.
    pub label: String,
    /// The [confidence](crate::Prediction::confidence) of the take, or the mean over the windows of a span.
    pub confidence: f32,
    /// Whether it is like its class. If not, it is "none of these", or under a model of one class an anomaly.
    pub accepted: bool,
}

impl Event {
    fn new(event: conekit_core::Event<f32>, known: u64) -> Self {
        let conekit_core::Event { start, end, class, label, confidence, accepted } = event;
        Self { start, end, known, class, label: label.into(), confidence, accepted }
    }
}

/// Labels a stream as its samples arrive, in fixed memory that it owns.
///
/// Under a model with a window, the events are steady spans that tile the stream. Under a model of takes, they are
/// the takes between rests.
///
/// ```
/// use conekit::{Detector, Length, Trainer, synthetic::activity};
///
/// let model = Trainer::new().window(Length::Rows(64)).fit(&activity(3, 1))?;
/// let (mut detector, log) = (Detector::new(model)?, &activity(1, 2).logs[0]);
/// let mut events = detector.push(&log.frames)?;
/// events.extend(detector.finish()?);
/// assert!(events.iter().map(|event| &event.label).eq(log.spans.iter().map(|span| &span.label)));
/// # Ok::<(), conekit::Error>(())
/// ```
#[derive(Debug)]
pub struct Detector {
    model: Model,
    scratch: Vec<u8>,
    /// The rows or samples so far.
    rows: u64,
}

impl Detector {
    /// Returns a detector at the start of a stream. It fails if the model cannot follow one.
    pub fn new(model: Model) -> Result<Self> {
        let mut scratch = vec![0; model.header().detector_bytes::<f32>(0)];
        conekit_core::Detector::<f32>::new(model.borrowed(), &mut scratch)?;
        Ok(Self { model, scratch, rows: 0 })
    }

    /// Returns the model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Returns the values in a row: the model's channels, or 1 for sound.
    pub fn width(&self) -> usize {
        let spec = self.model.header();
        if let Preprocessing::Audio { .. } = spec.preprocessing { 1 } else { spec.features }
    }

    /// Takes rows, or samples of sound with full scale at ±1. Returns the events that are now known to be over.
    ///
    /// It fails, and changes nothing, if the rows have the wrong length or a value that is not finite.
    pub fn push(&mut self, frames: impl Frames) -> Result<Vec<Event>> {
        frames.with_rows(|rows| match (rows.count(), rows.dimension(), self.width()) {
            (0, ..) => Ok(Vec::new()),
            (_, found, expected) if found != expected => Err(ErrorKind::Features { found, expected }.into()),
            _ => match rows.contiguous() {
                Some(values) => self.push_samples(values),
                None => self.push_samples(Matrix::from(rows).values()),
            },
        })
    }

    /// Takes rows that lie end to end, of any type of number. Integers of sound span their whole range.
    ///
    /// It fails, and changes nothing, if they do not divide into rows or a value is not finite.
    pub fn push_samples<S: Sample<f32>>(&mut self, mut samples: &[S]) -> Result<Vec<Event>> {
        let width = self.width();
        if let Some(place) = samples.iter().position(|sample| !sample.to_real().is_finite()) {
            return Err(conekit_core::Error::NotFinite { row: place / width, column: place % width }.into());
        }
        let (end, mut events) = (self.rows + (samples.len() / width) as u64, Vec::new());
        let mut detector = self.core()?;
        while let Some(event) = detector.next_event(&mut samples)? {
            events.push(Event::new(event, end - (samples.len() / width) as u64));
        }
        self.rows = end;
        Ok(events)
    }

    /// Returns the state that the stream is in, as a span up to the latest row. Its label may yet change.
    ///
    /// It is `None` before the first window is full, and under a model with no window.
    pub fn current(&mut self) -> Option<Event> {
        let rows = self.rows;
        Some(Event::new(self.core().ok()?.current()?, rows))
    }

    /// Ends the stream, and starts a new one. Returns the event that was under way, if any.
    ///
    /// It fails only if the model cannot score that event.
    pub fn finish(&mut self) -> Result<Option<Event>> {
        let rows = std::mem::take(&mut self.rows);
        Ok(self.core()?.finish()?.map(|event| Event::new(event, rows)))
    }

    fn core(&mut self) -> conekit_core::Result<conekit_core::Detector<'_, f32>> {
        conekit_core::Detector::resume(self.model.borrowed(), &mut self.scratch)
    }
}

impl Model {
    /// Returns the events in a whole recording. It fails as [`Detector::new`] and [`Detector::push`] do.
    pub fn detect(&self, frames: impl Frames) -> Result<Vec<Event>> {
        let mut detector = Detector::new(self.clone())?;
        let mut events = detector.push(frames)?;
        events.extend(detector.finish()?);
        Ok(events)
    }
}
