//! The classifier of a stream that never ends: push samples, get events.
//!
//! A model with a window gives states, which tile the stream. Any other finds the takes in it.

mod classes;
mod event;
mod events;
mod gate;
pub(crate) mod level;
mod smooth;
mod states;
mod windows;

use core::ops::{Deref, Range};

use bytemuck::Pod;

use self::classes::{Classes, Trained};
pub use self::event::Event;
use self::events::Events;
use self::smooth::Span;
use self::states::States;
use crate::spec::{ModelSpec, Preprocessing};
use crate::{Answer, Enrolled, Error, Model, Need, Real, Recognizer, Result, Sample, Scratch};

/// Returns the scratch bytes that a [`Detector`] needs for a model, to size a buffer at compile time.
///
/// It is 0 for bytes that are not a model, which [`Model::from_bytes`] then refuses.
pub const fn detector_bytes<T: Real>(model: &[u8]) -> usize {
    match Model::without_checksum(model) {
        Ok(model) => model.header().detector_bytes::<T>(0),
        Err(_) => 0,
    }
}

impl ModelSpec {
    /// Returns the length of a byte buffer, at any alignment, that holds a [`Detector`]'s scratch with room for
    /// `enrolled` examples.
    pub const fn detector_bytes<T: Real>(&self, enrolled: usize) -> usize {
        self.search_need::<T>(enrolled).bytes::<T>().saturating_add(self.scratch_bytes::<T>(enrolled))
    }

    /// Returns what a detector keeps beside its recognizer.
    const fn search_need<T: Real>(&self, enrolled: usize) -> Need {
        match &self.window {
            Some(window) => States::<T>::need(self, window, self.most_classes(enrolled)),
            None => Events::<T>::need(self),
        }
    }

    /// Returns the number of classes if each of `enrolled` further examples adds one.
    const fn most_classes(&self, enrolled: usize) -> usize {
        (self.classes + self.enrolled.classes).saturating_add(enrolled)
    }
}

/// Labels a stream as its samples arrive, in fixed memory.
///
/// ```no_run
/// use conekit_core::{Detector, Model, detector_bytes};
///
/// # const MODEL: &[u8] = &[];
/// # let sensor = [[0i16; 6]];
/// let model = Model::from_bytes(MODEL)?;
/// let mut scratch = [0; detector_bytes::<f32>(MODEL)];
/// let mut detector = Detector::<f32>::new(&model, &mut scratch)?;
/// for row in sensor {
///     if let Some(event) = detector.push(&row)? {
///         // Rows `event.start..event.end` were `event.label`.
///     }
/// }
/// # Ok::<(), conekit_core::Error>(())
/// ```
///
/// Under a model with a [window](ModelSpec::window), the events are steady spans that tile the stream. Under a
/// model of takes, they are the takes between rests. `M` is as for a [`Recognizer`].
#[derive(Debug)]
pub struct Detector<'a, T, M = &'a Model<'a>> {
    recognizer: Recognizer<'a, T, M>,
    search: Scratch<'a, T>,
    /// The number of enrolled examples that the scratch has room for.
    room: usize,
}

impl<'a, 'm: 'a, T: Real + Pod, M: Deref<Target = Model<'m>>> Detector<'a, T, M> {
    /// Returns a detector at the start of a stream, on a buffer at any alignment.
    ///
    /// It fails if that is shorter than [`detector_bytes`], or the model cannot follow a stream.
    pub fn new(model: M, scratch: &'a mut [u8]) -> Result<Self> {
        let mut detector = Self::resume(model, scratch)?;
        detector.recognizer = detector.recognizer.started()?;
        detector.search.clear_indices();
        Ok(detector)
    }

    /// Returns a detector that carries on with the stream that an earlier one left in the same buffer.
    ///
    /// On any other buffer the events mean nothing. It fails as [`new`](Self::new) does.
    pub fn resume(model: M, scratch: &'a mut [u8]) -> Result<Self> {
        let (spec, given) = (model.header(), scratch.len());
        if spec.views.iter().any(|view| !view.cone.is_streamed()) {
            return Err(Error::NeedsCone);
        }
        if spec.window.is_none() && spec.gating().is_none() {
            return Err(Error::NoGating);
        }
        // After the first, each example takes the same number of bytes.
        let [none, one, two] =
            [spec.detector_bytes::<T>(0), spec.detector_bytes::<T>(1), spec.detector_bytes::<T>(2)];
        let room = given.checked_sub(one).map_or(0, |spare| 1 + spare / two.saturating_sub(one).max(1));
        let need = spec.search_need::<T>(room);
        let parts = scratch.split_at_mut_checked(need.bytes::<T>()).filter(|_| given >= none);
        let (search, rest) = parts.ok_or(Error::Scratch { needed: none, given })?;
        Ok(Self {
            search: Scratch::from_bytes(search, need)?,
            recognizer: Recognizer::resume(model, rest)?,
            room,
        })
    }

    /// Takes one row, or one sample of sound. Returns the event that is now known to be over, if any.
    ///
    /// It fails, and changes nothing, if the row has the wrong length or a value that is not finite.
    #[inline]
    pub fn push<S: Sample<T>>(&mut self, mut row: &[S]) -> Result<Option<Event<'_, T>>> {
        self.check_row(row)?;
        self.next_event(&mut row)
    }

    /// Takes a row as [`push`](Self::push) does, and counts the enrolled examples in.
    ///
    /// It also fails if the examples are another model's, or the scratch has no room for them.
    pub fn push_with<'r, S: Sample<T>>(
        &'r mut self,
        mut row: &[S],
        enrolled: &'r Enrolled<impl AsRef<[u8]>>,
    ) -> Result<Option<Event<'r, T>>> {
        self.check_row(row)?;
        self.next_event_with(&mut row, enrolled)
    }

    /// Takes rows off the front of `samples`, where they lie end to end, until an event is over or they run out.
    ///
    /// Call it until it returns `None`. That is quicker than pushing rows one by one, and gives the same events.
    /// It fails if the samples do not divide into rows. It also fails at a row that is not finite, which it takes
    /// off and does not count. A sample of sound that is not finite counts as silence.
    pub fn next_event<S: Sample<T>>(&mut self, samples: &mut &[S]) -> Result<Option<Event<'_, T>>> {
        self.next(samples, &Trained)
    }

    /// Takes rows as [`next_event`](Self::next_event) does, and counts the enrolled examples in.
    ///
    /// It also fails if the examples are another model's, or the scratch has no room for them.
    pub fn next_event_with<'r, S: Sample<T>>(
        &'r mut self,
        samples: &mut &[S],
        enrolled: &'r Enrolled<impl AsRef<[u8]>>,
    ) -> Result<Option<Event<'r, T>>> {
        self.check_room(enrolled.examples())?;
        self.next(samples, enrolled)
    }

    /// Ends the stream, and starts a new one. Returns the event that was under way, if any.
    ///
    /// It fails only on a buffer that [`new`](Self::new) did not set up.
    pub fn finish(&mut self) -> Result<Option<Event<'_, T>>> {
        self.last(&Trained)
    }

    /// Ends the stream as [`finish`](Self::finish) does, and counts the enrolled examples in.
    ///
    /// It fails if the examples are another model's, or the scratch has no room for them.
    pub fn finish_with<'r>(
        &'r mut self,
        enrolled: &'r Enrolled<impl AsRef<[u8]>>,
    ) -> Result<Option<Event<'r, T>>> {
        self.check_room(enrolled.examples())?;
        self.last(enrolled)
    }

    /// Returns the state that the stream is in, as a span up to the latest row. Its label may yet change.
    ///
    /// It is `None` before the first window is full, and under a model with no window.
    pub fn current(&mut self) -> Option<Event<'_, T>> {
        self.open(&Trained)
    }

    /// Returns the state as [`current`](Self::current) does, among the enrolled classes too.
    pub fn current_with<'r>(&'r mut self, enrolled: &'r Enrolled<impl AsRef<[u8]>>) -> Option<Event<'r, T>> {
        self.open(enrolled)
    }

    /// Forgets the stream, to start a new one at row 0.
    pub fn reset(&mut self) {
        self.recognizer.reset();
        self.search.clear_indices();
    }

    /// Returns the values in a row.
    #[inline(always)]
    fn width(&self) -> usize {
        let spec = self.recognizer.model().header();
        if let Preprocessing::Audio { .. } = spec.preprocessing { 1 } else { spec.features.max(1) }
    }

    #[inline(always)]
    fn check_row<S>(&self, row: &[S]) -> Result<()> {
        let (expected, found) = (self.width(), row.len());
        if found == expected { Ok(()) } else { Err(Error::Dimension { expected, found }) }
    }

    fn check_room(&self, enrolled: usize) -> Result<()> {
        let bytes = |examples| self.recognizer.model().header().detector_bytes::<T>(examples);
        if enrolled <= self.room {
            Ok(())
        } else {
            Err(Error::Scratch { needed: bytes(enrolled), given: bytes(self.room) })
        }
    }

    #[inline(always)]
    fn next<'r, S: Sample<T>>(
        &'r mut self,
        samples: &mut &[S],
        classes: &'r impl Classes,
    ) -> Result<Option<Event<'r, T>>> {
        if !samples.len().is_multiple_of(self.width()) {
            return Err(Error::Ragged { values: samples.len(), dimension: self.width() });
        }
        let (spec, search) = (self.recognizer.model().header(), self.search.reborrow());
        let span = match spec.window {
            Some(window) => States::resume(window, spec.most_classes(self.room), search)?.next(
                &mut self.recognizer,
                samples,
                classes,
            )?,
            None => {
                let rows = Events::resume(spec, search)?.next(&mut self.recognizer, samples)?;
                self.classify(rows, classes)?
            }
        };
        Ok(self.event(span, classes))
    }

    #[inline(always)]
    fn last<'r>(&'r mut self, classes: &'r impl Classes) -> Result<Option<Event<'r, T>>> {
        let (spec, search) = (self.recognizer.model().header(), self.search.reborrow());
        let span = match spec.window {
            Some(window) => States::resume(window, spec.most_classes(self.room), search)?
                .finish(&mut self.recognizer, classes)?,
            None => {
                let rows = Events::resume(spec, search)?.finish(&mut self.recognizer)?;
                self.classify(rows, classes)?
            }
        };
        self.reset();
        Ok(self.event(span, classes))
    }

    /// Labels the take that the recognizer holds, if an event is over.
    #[inline(always)]
    fn classify(&mut self, rows: Option<Range<u64>>, classes: &impl Classes) -> Result<Option<Span>> {
        let Some(range) = rows else { return Ok(None) };
        let Answer { class, confidence, accepted, .. } = classes.answer(&mut self.recognizer)?;
        Ok(Some(Span { range, class, confidence: confidence.to_f32(), accepted }))
    }

    #[inline(always)]
    fn open<'r>(&'r mut self, classes: &'r impl Classes) -> Option<Event<'r, T>> {
        let (spec, search) = (self.recognizer.model().header(), self.search.reborrow());
        let span = States::resume(spec.window?, spec.most_classes(self.room), search).ok()?.open(spec);
        self.event(span, classes)
    }

    #[inline(always)]
    fn event<'r>(&'r self, span: Option<Span>, classes: &'r impl Classes) -> Option<Event<'r, T>> {
        let Span { range, class, confidence, accepted } = span?;
        let label = classes.label(self.recognizer.model(), class).unwrap_or_default();
        Some(Event {
            start: range.start,
            end: range.end,
            class,
            label,
            confidence: T::from_f32(confidence),
            accepted,
        })
    }
}
