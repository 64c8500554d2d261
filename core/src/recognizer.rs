//! The classifier as its users call it: push frames, ask, enrol, reset.

use core::ops::Deref;

use bytemuck::Pod;

use crate::enrol::learn;
use crate::format::examples::Examples;
use crate::kernels::vectorize;
use crate::mel::MelBank;
use crate::model::StoredView;
use crate::score::scorer::Scorer;
use crate::spec::{MAX_VIEWS, ModelSpec, Preprocessing};
use crate::view::builder::ConeBuilder;
use crate::{Answer, Enrolled, Error, Model, Need, Real, Result, Rows, Sample, Scratch, WeightedCone};

/// Returns the scratch bytes that a [`Recognizer`] needs for a model, to size a buffer at compile time.
///
/// It is 0 for bytes that are not a model, which [`Model::from_bytes`] then refuses.
pub const fn scratch_bytes<T: Real>(model: &[u8]) -> usize {
    match Model::without_checksum(model) {
        Ok(model) => model.header().scratch_bytes::<T>(0),
        Err(_) => 0,
    }
}

impl ModelSpec {
    /// Returns the scratch that a [`Recognizer`] needs, with room for `enrolled` examples.
    pub const fn need<T: Real>(&self, enrolled: usize) -> Need {
        Needs::of::<T>(self, enrolled).total()
    }

    /// Returns the length of a byte buffer, at any alignment, that holds a [`Recognizer`]'s scratch with room
    /// for `enrolled` examples.
    pub const fn scratch_bytes<T: Real>(&self, enrolled: usize) -> usize {
        self.need::<T>(enrolled).bytes::<T>()
    }
}

/// The parts of a recognizer's scratch.
#[derive(Clone, Copy)]
struct Needs {
    /// The mel filter bank. It is `f32` whatever the float type, so it counts as words.
    mel_words: usize,
    /// The set so far: whether it has frames, and the state of each view.
    state: Need,
    scoring: Need,
}

impl Needs {
    #[inline(always)]
    const fn of<T: Real>(spec: &ModelSpec, enrolled: usize) -> Self {
        let mel_words = match spec.preprocessing {
            Preprocessing::Audio { sample_rate } => MelBank::floats(sample_rate),
            _ => 0,
        };
        let (mut views, mut state) = (spec.views.as_slice(), Need::new(0, 1));
        while let [view, rest @ ..] = views {
            (views, state) = (rest, state.and(ConeBuilder::need::<T>(view)));
        }
        Self { mel_words, state, scoring: Scorer::need::<T>(spec, enrolled) }
    }

    /// Returns the needs of a model, in one copy of the code. For a model named in its type they are constants.
    #[inline]
    fn of_model<'m, T: Real>(model: &impl Deref<Target = Model<'m>>, enrolled: usize) -> Self {
        Self::of::<T>(model.header(), enrolled)
    }

    #[inline(always)]
    const fn total(self) -> Need {
        Need::new(0, self.mel_words).and(self.state).and(self.scoring)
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
    mel: &'a mut [f32],
    state: Scratch<'a, T>,
    scratch: Scratch<'a, T>,
    /// The size of the scratch as it was given.
    given: usize,
}

impl<'a, 'm: 'a, T: Real, M: Deref<Target = Model<'m>>> Recognizer<'a, T, M> {
    /// Returns a recognizer on a buffer at any alignment. It fails if that is shorter than [`scratch_bytes`].
    pub fn new(model: M, scratch: &'a mut [u8]) -> Result<Self>
    where
        T: Pod,
    {
        Self::resume(model, scratch)?.started()
    }

    /// Returns a recognizer that carries on with the set that an earlier one left in the same buffer.
    ///
    /// A recognizer keeps all of its state there, so a caller need not hold on to one between calls. On any
    /// other buffer the answers mean nothing. It fails as [`new`](Self::new) does.
    pub fn resume(model: M, scratch: &'a mut [u8]) -> Result<Self>
    where
        T: Pod,
    {
        // The first enrolled example may need more indices. Later ones need only floats.
        let (given, roomy) = (scratch.len(), Needs::of_model::<T>(&model, 1));
        let needs = if given >= roomy.total().bytes::<T>() { roomy } else { Needs::of_model::<T>(&model, 0) };
        let need = needs.total();
        let spare = Need::new(given.saturating_sub(need.bytes::<T>()) / size_of::<T>(), 0);
        Self::divide(model, Scratch::from_bytes(scratch, need.and(spare))?, needs, given)
    }

    /// Returns a recognizer for a float type that cannot live in bytes.
    ///
    /// It fails unless the scratch covers [`ModelSpec::need`].
    pub fn with_scratch(model: M, scratch: Scratch<'a, T>) -> Result<Self> {
        let needs = Needs::of_model::<T>(&model, 0);
        scratch.require(needs.total())?;
        Self::divide(model, scratch, needs, needs.total().bytes::<T>())?.started()
    }

    fn divide(model: M, mut scratch: Scratch<'a, T>, needs: Needs, given: usize) -> Result<Self> {
        let mel = bytemuck::try_cast_slice_mut(scratch.indices(needs.mel_words)?).unwrap_or_default();
        let state = scratch.split(needs.state)?;
        Ok(Self { model, mel, state, scratch, given })
    }

    pub(crate) fn started(mut self) -> Result<Self> {
        if let Preprocessing::Audio { sample_rate } = self.model.header().preprocessing {
            MelBank::new(sample_rate, self.mel)?;
        }
        self.state.clear_indices();
        Ok(self)
    }

    /// Adds a frame to the set. A model of sound takes a frame of [`Mel`](crate::mel::Mel), or one sample.
    ///
    /// It fails, and changes nothing, if the frame has the wrong length or a value that is not finite.
    #[inline]
    pub fn push<S: Sample<T>>(&mut self, frame: &[S]) -> Result<()> {
        match (self.model.header().preprocessing, frame) {
            (Preprocessing::Audio { .. }, [_]) => self.push_sound(frame),
            _ => push(&self.model, Rows::single(frame), self.state.reborrow()),
        }
    }

    /// Adds several frames, which is quicker than one by one. It fails as [`push`](Self::push) does.
    pub fn push_rows<S: Sample<T>>(&mut self, frames: Rows<S>) -> Result<()> {
        match (self.model.header().preprocessing, frames.dimension(), frames.contiguous()) {
            (Preprocessing::Audio { .. }, 1, Some(samples)) => self.push_sound(samples),
            (Preprocessing::Audio { .. }, 1, None) => {
                frames.iter().try_for_each(|sample| self.push_sound(sample))
            }
            _ => push(&self.model, frames, self.state.reborrow()),
        }
    }

    /// Adds samples of sound at the model's rate: floats with full scale at ±1, or integers over their range.
    ///
    /// It fails, and changes nothing, if the model is not one of sound or a sample is not finite.
    pub fn push_sound<S: Sample<T>>(&mut self, mut samples: &[S]) -> Result<()> {
        let mut mel = mel_bank(&self.model, self.mel)?;
        if let Some((row, _)) = first_not_finite(samples, S::to_level, 1) {
            return Err(Error::NotFinite { row, column: 0 });
        }
        while let Some(frame) = mel.next_frame(&mut samples, S::to_level) {
            push_mel(&self.model, frame, self.state.reborrow())?;
        }
        Ok(())
    }

    /// Forgets the set, to start the next one.
    pub fn reset(&mut self) {
        self.state.clear_indices();
        if let Ok(mut mel) = mel_bank(&self.model, self.mel) {
            mel.reset();
        }
    }

    /// Classifies the frames so far. More may be pushed afterwards. It fails if there are none.
    pub fn answer(&mut self) -> Result<Answer<'_, T>> {
        self.prepare(0)?;
        answer(&self.model, &self.model.examples, self.state.reborrow(), self.scratch.reborrow())
    }

    /// Classifies the frames so far among the trained classes and the enrolled ones.
    ///
    /// It fails if there are no frames, the examples are another model's, or the scratch has no room for them.
    pub fn answer_with<'r>(&'r mut self, enrolled: &'r Enrolled<impl AsRef<[u8]>>) -> Result<Answer<'r, T>> {
        self.prepare(enrolled.examples())?;
        answer(&self.model, &enrolled.for_model(&self.model)?, self.state.reborrow(), self.scratch.reborrow())
    }

    /// Classifies a finished cone by a model of one view, and leaves the pushed frames alone.
    ///
    /// It fails if the cone is not finite, or has more generators or other dimensions than the view's.
    pub fn answer_cone<'c>(&mut self, cone: impl Into<WeightedCone<'c, T>>) -> Result<Answer<'_, T>> {
        let cone = cone.into();
        if cone.generators.count() > 0 {
            cone.generators.check()?;
        }
        Scorer::new(&self.model).answer(&[cone], self.scratch.reborrow())
    }

    /// Learns the frames so far as an example of `label`, which may be a known class or a new one.
    ///
    /// It fails as [`answer_with`](Self::answer_with) does, or if the buffer of `enrolled` is full. Nothing
    /// has then changed. [`ModelSpec::scratch_bytes`] and [`ModelSpec::enrolment_bytes`] size both buffers.
    pub fn enrol<B: AsRef<[u8]> + AsMut<[u8]>>(
        &mut self,
        label: &str,
        enrolled: &mut Enrolled<B>,
    ) -> Result<()> {
        self.learn(Some(label), enrolled)
    }

    /// Learns the frames so far as an example of this device's own normal, under a model of one class.
    ///
    /// Such examples take the place of the trained normal, and from the fifth on they set the threshold too. It
    /// fails as [`enrol`](Self::enrol) does, and under a model of several classes.
    pub fn learn_normal<B: AsRef<[u8]> + AsMut<[u8]>>(&mut self, enrolled: &mut Enrolled<B>) -> Result<()> {
        self.learn(None, enrolled)
    }

    fn learn<B: AsRef<[u8]> + AsMut<[u8]>>(
        &mut self,
        label: Option<&str>,
        enrolled: &mut Enrolled<B>,
    ) -> Result<()> {
        self.prepare(enrolled.examples() + 1)?;
        with_cones(&self.model, self.state.reborrow(), self.scratch.reborrow(), |cones, scratch| {
            learn::enrol(&self.model, cones, label, enrolled, scratch)
        })
    }

    #[inline(always)]
    pub(crate) fn model(&self) -> &Model<'m> {
        &self.model
    }

    /// Lends the mel filter bank. It fails if the model is not one of sound.
    #[inline(always)]
    pub(crate) fn mel_bank(&mut self) -> Result<MelBank<'_>> {
        mel_bank(&self.model, self.mel)
    }

    /// Forgets the set, and leaves the mel filter bank running.
    pub(crate) fn forget_frames(&mut self) {
        self.state.clear_indices();
    }

    /// Adds frames that are past the mel filter bank. It fails as [`push`](Self::push) does.
    pub(crate) fn push_frames<S: Sample<T>>(&mut self, frames: Rows<S>) -> Result<()> {
        push(&self.model, frames, self.state.reborrow())
    }

    /// Lends the model, and the state of each of its views in turn.
    #[inline(always)]
    pub(crate) fn view_states(&mut self) -> Result<(&Model<'m>, Scratch<'_, T>)> {
        let mut states = self.state.reborrow();
        states.indices(1)?;
        Ok((&self.model, states))
    }

    /// Pads a sound that is too short for a frame. Fails unless there is scratch for `enrolled` examples.
    #[inline(always)]
    fn prepare(&mut self, enrolled: usize) -> Result<()> {
        if let (Ok(mut mel), [0]) = (mel_bank(&self.model, self.mel), self.state.reborrow().indices(1)?)
            && let Some(frame) = mel.finish()
        {
            push_mel(&self.model, frame, self.state.reborrow())?;
        }
        // The room to answer without examples was checked when the scratch was given.
        if enrolled == 0 {
            return Ok(());
        }
        let needs = Needs::of_model::<T>(&self.model, enrolled);
        let short = Error::Scratch { needed: needs.total().bytes::<T>(), given: self.given };
        self.scratch.require(needs.scoring).map_err(|_| short)
    }
}

#[inline(always)]
fn mel_bank<'s>(model: &Model, memory: &'s mut [f32]) -> Result<MelBank<'s>> {
    let Preprocessing::Audio { sample_rate } = model.header().preprocessing else {
        return Err(Error::NotSound);
    };
    MelBank::resume(sample_rate, memory)
}

fn push_mel<'m, T: Real, M: Deref<Target = Model<'m>>>(
    model: &M,
    frame: &[f32],
    state: Scratch<T>,
) -> Result<()> {
    // Bytes of an `f32` convert to any float type, which an `f32` itself cannot promise.
    let frame: &[[u8; 4]] = bytemuck::try_cast_slice(frame).unwrap_or_default();
    push(model, Rows::single(frame), state)
}

/// Adds frames to every view.
#[inline(always)]
fn push<'m, T: Real, S: Sample<T>, M: Deref<Target = Model<'m>>>(
    model: &M,
    frames: Rows<S>,
    mut state: Scratch<T>,
) -> Result<()> {
    let spec = model.header();
    each_view(
        model,
        #[inline(always)]
        |view| if view.spec.cone.is_streamed() { Ok(()) } else { Err(Error::NeedsCone) },
    )?;
    if frames.dimension() != spec.features {
        return Err(Error::Dimension { expected: spec.features, found: frames.dimension() });
    }
    let has_frames = state.indices(1)?;
    // One orderless view refuses one frame for itself, which spares a pass over it.
    if frames.count() > 1 || spec.views.len() > 1 || spec.views.iter().any(|view| model.is_timed(view)) {
        check(frames)?;
    }
    each_view(
        model,
        #[inline(always)]
        |view| model.push_to(view, frames, &mut state),
    )
    .map_err(|error| check(frames).err().unwrap_or(error))?;
    has_frames.iter_mut().for_each(|flag| *flag |= u32::from(frames.count() > 0));
    Ok(())
}

fn check<T: Real, S: Sample<T>>(frames: Rows<S>) -> Result<()> {
    let found = match frames.contiguous() {
        Some(values) => first_not_finite(values, S::to_real, frames.dimension()),
        None => frames.iter().enumerate().find_map(|(row, frame)| {
            first_not_finite(frame, S::to_real, usize::MAX).map(|(_, column)| (row, column))
        }),
    };
    found.map_or(Ok(()), |(row, column)| Err(Error::NotFinite { row, column }))
}

/// Returns the row and column of the first value that is not finite, in rows of `width`.
#[inline(always)]
fn first_not_finite<S: Copy, T: Real>(
    values: &[S],
    real: impl Fn(S) -> T,
    width: usize,
) -> Option<(usize, usize)> {
    let all_finite = vectorize(
        #[inline(always)]
        || values.iter().fold(true, |all, &value| all & real(value).is_finite()),
    );
    let place = if all_finite { None } else { values.iter().position(|&value| !real(value).is_finite()) };
    place.map(|place| (place / width.max(1), place % width.max(1)))
}

/// Lends each view's cone so far. It fails if no frame has been pushed.
#[inline(always)]
fn with_cones<'r, 'm, T: Real, R, M: Deref<Target = Model<'m>>>(
    model: &M,
    mut state: Scratch<T>,
    mut scratch: Scratch<'r, T>,
    work: impl FnOnce(&[WeightedCone<T>], Scratch<'r, T>) -> Result<R>,
) -> Result<R> {
    if let [0] = state.indices(1)? {
        return Err(Error::Empty);
    }
    let mut cones = [WeightedCone::from(Rows::single(&[])); MAX_VIEWS];
    each_view(
        model,
        #[inline(always)]
        |view| {
            let Some(cone) = cones.get_mut(view.index) else { return Ok(()) };
            let builder = view.builder();
            *cone = if model.is_timed(view.spec) {
                builder.timed_cone(&mut state, scratch.reborrow())
            } else {
                builder.cone(&mut state)
            }?;
            Ok(())
        },
    )?;
    work(cones.get(..model.header().views.len()).unwrap_or_default(), scratch)
}

#[inline(always)]
fn answer<'r, 'm: 'r, T: Real, M: Deref<Target = Model<'m>>>(
    model: &M,
    examples: &Examples<'r>,
    state: Scratch<T>,
    scratch: Scratch<'r, T>,
) -> Result<Answer<'r, T>> {
    with_cones(model, state, scratch, |cones, scratch| Scorer { model, examples }.answer(cones, scratch))
}

/// Works on each view in turn. For a model that is named in its type the loop is written out, so that the compiler
/// knows each view's settings.
#[inline(always)]
fn each_view<'m, M: Deref<Target = Model<'m>>>(
    model: &M,
    mut work: impl FnMut(StoredView) -> Result<()>,
) -> Result<()> {
    macro_rules! written_out {
($($index:literal)*) => {{
const { assert!([$($index),*].len() == MAX_VIEWS) };
$(if let Some(view) = model.view($index) { work(view)?; })*
}};
}
    if const { size_of::<M>() == 0 } {
        written_out!(0 1 2 3 4 5);
    } else {
        for view in model.views() {
            work(view)?;
        }
    }
    Ok(())
}
