//! The classifier as its users call it: push frames, ask, enrol, reset.

use core::ops::Deref;

use bytemuck::Pod;

use super::answer::best;
use super::scoring::{self, Scored};
use super::{Answer, Enrolled};
use crate::model::{Header, InputCone, Readout, encode_row, row_bytes};
use crate::{Error, Model, Need, Real, Result, Sample, Scratch, Stream, WeightedCone};

/// The scratch bytes that a [`Recognizer`] needs for a model, to size a buffer at compile time.
///
/// It is 0 for bytes that are not a model, which [`Model::from_bytes`] then refuses.
pub const fn scratch_bytes<T: Real>(model: &[u8]) -> usize {
    match Header::decode(model) {
        Ok(header) => header.scratch_bytes::<T>(0),
        Err(_) => 0,
    }
}

impl Header {
    /// The scratch that a [`Recognizer`] needs, with room for `enrolled` examples.
    pub const fn need<T: Real>(&self, enrolled: usize) -> Need {
        Stream::<T>::need(self.lifted(), self.input_rank).and(scoring::need::<T>(self, enrolled))
    }

    /// The same, as the exact length of a byte buffer at any alignment.
    pub const fn scratch_bytes<T: Real>(&self, enrolled: usize) -> usize {
        self.need::<T>(enrolled).bytes::<T>()
    }
}

/// Classifies one set at a time, frame by frame, in fixed memory.
///
/// ```no_run
/// use conekit_core::{Model, Recognizer, scratch_bytes};
///
/// # const MODEL: &[u8] = &[];
/// # let sensor = [[0i16; 6]];
/// let model = Model::from_bytes(MODEL)?;
/// let mut scratch = [0; scratch_bytes::<f32>(MODEL)];
/// let mut recognizer = Recognizer::<f32>::new(&model, &mut scratch)?;
/// for frame in sensor {
///     recognizer.push(&frame)?;
/// }
/// if let Some(label) = recognizer.answer()?.accepted_label() {
///     // Act on the label.
/// }
/// recognizer.reset();
/// # Ok::<(), conekit_core::Error>(())
/// ```
///
/// `M` leads to the model. To save flash, make it a type with no fields that dereferences to a `static`:
/// the compiler then knows the model in every call, and drops the methods that it does not use.
#[derive(Debug)]
pub struct Recognizer<'a, T, M = &'a Model<'a>> {
    model: M,
    stream: Stream<'a, T>,
    has_frames: bool,
    scratch: Scratch<'a, T>,
    /// The size of the scratch as it was given.
    given: usize,
}

impl<'a, 'm: 'a, T: Real, M: Deref<Target = Model<'m>>> Recognizer<'a, T, M> {
    /// A recognizer on a buffer of at least [`scratch_bytes`], at any alignment.
    pub fn new(model: M, scratch: &'a mut [u8]) -> Result<Self>
    where
        T: Pod,
    {
        // The first enrolled example may need more indices. Later ones need only floats.
        let given = scratch.len();
        let need = model.header.need::<T>(usize::from(given >= model.header.scratch_bytes::<T>(1)));
        let spare = Need::new(given.saturating_sub(need.bytes::<T>()) / size_of::<T>(), 0);
        let scratch = Scratch::from_bytes(scratch, need.and(spare))?;
        Self::with_scratch(model, scratch).map(|recognizer| Self { given, ..recognizer })
    }

    /// A recognizer on scratch that covers [`Header::need`], for a float type that cannot live in bytes.
    pub fn with_scratch(model: M, mut scratch: Scratch<'a, T>) -> Result<Self> {
        scratch.require(model.header.need::<T>(0))?;
        let given = model.header.scratch_bytes::<T>(0);
        let stream = Stream::new(model.header.lifted(), model.header.input_rank, &mut scratch)?;
        Ok(Self { model, stream, has_frames: false, scratch, given })
    }

    /// Adds a frame to the set. A refused frame changes nothing.
    pub fn push<S: Sample<T>>(&mut self, frame: &[S]) -> Result<()> {
        if self.model.header.input_cone != InputCone::Stream {
            return Err(Error::NeedsCone);
        }
        self.model.front().push(frame, &mut self.stream)?;
        self.has_frames = true;
        Ok(())
    }

    /// Forgets the set, to start the next one.
    pub fn reset(&mut self) {
        self.stream.reset();
        self.has_frames = false;
    }

    /// Classifies the frames so far. More may be pushed afterwards.
    pub fn answer(&mut self) -> Result<Answer<'_, T>> {
        self.require(0)?;
        answer(&self.model, self.stream.cone(), Enrolled::none(&self.model), self.scratch.reborrow())
    }

    /// The same, with enrolled examples taking part.
    pub fn answer_with<'r>(&'r mut self, enrolled: &'r Enrolled<impl AsRef<[u8]>>) -> Result<Answer<'r, T>> {
        self.require(enrolled.examples())?;
        answer(&self.model, self.stream.cone(), enrolled.for_model(&self.model)?, self.scratch.reborrow())
    }

    /// Classifies a finished cone of [`Header::lifted`] dimensions, and leaves the pushed frames alone.
    pub fn answer_cone<'c>(&mut self, cone: impl Into<WeightedCone<'c, T>>) -> Result<Answer<'_, T>> {
        answer(&self.model, checked(cone.into())?, Enrolled::none(&self.model), self.scratch.reborrow())
    }

    /// Writes what a kernel read-out weighs, for a trainer to fit it: a cone's similarity to each
    /// reference, or its [`Header::folded_length`] entries.
    pub fn describe(&mut self, cone: WeightedCone<T>, out: &mut [T]) -> Result<()> {
        let (cone, mut scratch) = (checked(cone)?, self.scratch.reborrow());
        let mut copy = |start: usize, values: &[T]| {
            out.iter_mut().skip(start).zip(values).for_each(|(to, &from)| *to = from);
        };
        if self.model.header.readout == Readout::Folded {
            return self.model.prepare(cone, &mut scratch)?.fold(scratch, copy);
        }
        copy(0, self.model.score(cone, &Enrolled::none(&self.model), scratch)?.similarities);
        Ok(())
    }

    /// Learns the frames so far as an example of `label`, which may be a known class or a new one.
    ///
    /// The scratch needs room for the examples: see [`Header::scratch_bytes`]. After an error nothing has
    /// changed.
    pub fn enrol<B: AsRef<[u8]> + AsMut<[u8]>>(
        &mut self,
        label: &str,
        enrolled: &mut Enrolled<B>,
    ) -> Result<()> {
        self.require(enrolled.examples() + 1)?;
        let (model, header) = (&*self.model, &self.model.header);
        let known = enrolled.for_model(model)?;
        let class = model
            .labels()
            .chain(known.new_labels())
            .position(|known| known == label)
            .unwrap_or(known.classes());
        let mut scored = model.score(self.stream.cone(), &known, self.scratch.reborrow())?;
        if scored.input.mixing().count() == 0 {
            return Err(Error::Empty);
        }
        if header.readout != Readout::Nearest {
            scored.correct(header, known);
        }
        enrolled.append(class, label, |generators, floats| {
            let rows = generators.chunks_exact_mut(row_bytes(header.dimensions(), header.compact));
            for ((row, generator), &mass) in
                rows.zip(scored.input.generators().iter()).zip(scored.input.masses())
            {
                encode_row(generator, mass, header.compact, row);
            }
            scored.write_example(header, class, floats);
        })
    }

    /// Refuses unless there are frames, and scratch for `enrolled` examples.
    fn require(&self, enrolled: usize) -> Result<()> {
        if !self.has_frames {
            return Err(Error::Empty);
        }
        let short =
            Error::Scratch { needed: self.model.header.scratch_bytes::<T>(enrolled), given: self.given };
        self.scratch.require(scoring::need::<T>(&self.model.header, enrolled)).map_err(|_| short)
    }
}

fn checked<T: Real>(cone: WeightedCone<T>) -> Result<WeightedCone<T>> {
    if cone.generators.count() > 0 {
        cone.generators.check()?;
    }
    Ok(cone)
}

fn answer<'r, T: Real>(
    model: &Model<'r>,
    cone: WeightedCone<T>,
    enrolled: Enrolled<&'r [u8]>,
    scratch: Scratch<'r, T>,
) -> Result<Answer<'r, T>> {
    let header = &model.header;
    let mut scored = model.score(cone, &enrolled, scratch)?;
    if enrolled.examples() > 0 {
        if header.readout != Readout::Nearest {
            scored.correct(header, enrolled);
        }
        scored.level(header, enrolled);
    }
    let Scored { input, scores, nearest, .. } = scored;
    let class = best(scores);
    let label = match enrolled.examples() {
        1.. if class >= header.classes => enrolled.new_labels().nth(class - header.classes),
        _ => model.label(class),
    };
    // A ridge score can be high far from any reference, and a known set is near one.
    let mut confidence =
        if header.readout == Readout::Ridge { scores[class] * nearest[class] } else { scores[class] };
    // A kernel's gain holds an added class back against the others, but must not keep it under the threshold.
    if enrolled.examples() > 0 && class >= header.classes && header.readout != Readout::Nearest {
        confidence /= T::from_f32(Real::min(enrolled.gain(header, class), 1.0));
    }
    let accepted = input.mixing().count() > 0 && confidence >= T::from_f32(header.threshold);
    Ok(Answer { class, label: label.unwrap_or_default(), scores, confidence, accepted })
}
