//! A recognizer that owns its model and its memory.

use conekit_core::Sample;

use super::{Model, Prediction};
use crate::{Frames, Result};

/// Classifies one set at a time as its frames arrive, in fixed memory that it owns.
///
/// It borrows nothing, so it can live in a struct or move to another thread.
///
/// ```
/// use conekit::{Recognizer, Trainer, synthetic::lit_shapes};
///
/// let mut recognizer = Recognizer::new(Trainer::new().fit(&lit_shapes(4, 1))?)?;
/// let unseen = &lit_shapes(1, 2).sets[0];
/// for frame in unseen.frames.rows().iter() {
///     recognizer.push(frame)?;
/// }
/// assert_eq!(recognizer.answer()?.label, unseen.label);
/// recognizer.reset();
/// # Ok::<(), conekit::Error>(())
/// ```
#[derive(Debug)]
pub struct Recognizer {
    model: Model,
    scratch: Vec<u8>,
}

impl Recognizer {
    /// Returns a recognizer with no frames yet. It fails only if the model's memory cannot be laid out.
    pub fn new(model: Model) -> Result<Self> {
        let mut scratch = vec![0; model.need(1).bytes::<f32>()];
        conekit_core::Recognizer::<f32>::new(model.borrowed(), &mut scratch)?;
        Ok(Self { model, scratch })
    }

    /// Returns the model, with every example that has been enrolled.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Adds a frame to the set, or one sample of sound.
    ///
    /// It fails, and changes nothing, if the frame has the wrong length or a value that is not finite.
    pub fn push<S: Sample<f32>>(&mut self, frame: &[S]) -> Result<()> {
        Ok(self.core()?.push(frame)?)
    }

    /// Adds several frames, which is quicker than one by one. It fails as [`push`](Self::push) does.
    pub fn push_frames(&mut self, frames: impl Frames) -> Result<()> {
        frames.with_rows(|frames| Ok(self.core()?.push_rows(frames)?))
    }

    /// Adds samples of sound: floats with full scale at ±1, or integers over their range.
    ///
    /// It fails, and changes nothing, if the model is not one of sound or a sample is not finite.
    pub fn push_sound<S: Sample<f32>>(&mut self, samples: &[S]) -> Result<()> {
        Ok(self.core()?.push_sound(samples)?)
    }

    /// Classifies the frames so far. More may be pushed afterwards. It fails if there are none.
    pub fn answer(&mut self) -> Result<Prediction> {
        Ok(self.core()?.answer()?.into())
    }

    /// Learns the frames so far as an example of `label`, and starts a new set. It fails if there are none.
    pub fn enrol(&mut self, label: &str) -> Result<()> {
        let learnt =
            self.model.clone().learnt(1, label.len(), |store| Ok(self.core()?.enrol(label, store)?))?;
        *self = Self::new(learnt)?;
        Ok(())
    }

    /// Learns the frames so far as an example of a new normal, and starts a new set.
    ///
    /// Such examples take the place of the normal that a model of one class was trained on. It fails if there are no
    /// frames, or the model has several classes.
    pub fn learn_normal(&mut self) -> Result<()> {
        let learnt = self.model.clone().learnt(1, 0, |store| Ok(self.core()?.learn_normal(store)?))?;
        *self = Self::new(learnt)?;
        Ok(())
    }

    /// Forgets the set, to start the next one.
    pub fn reset(&mut self) {
        self.core().iter_mut().for_each(conekit_core::Recognizer::reset);
    }

    fn core(&mut self) -> conekit_core::Result<conekit_core::Recognizer<'_, f32>> {
        conekit_core::Recognizer::resume(self.model.borrowed(), &mut self.scratch)
    }
}
