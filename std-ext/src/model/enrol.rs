//! Examples that a model learns after training. They become part of its bytes.

use conekit_core::internal::Part;
use conekit_core::{Enrolled, Recognizer};

use super::writer::ModelWriter;
use super::{CoreModel, Model};
use crate::{Dataset, Frames, Result, Rows, Workspace};

type Store = Enrolled<Vec<u8>>;

impl Model {
    /// Learns a set as an example of `label`, which may be a known class or a new one.
    ///
    /// Under a model with a window, up to eight windows of the set become examples.
    ///
    /// The example is saved with the model, and a device that runs the model uses it. It fails as
    /// [`classify`](Self::classify) does, and the model is then unchanged.
    ///
    /// ```
    /// use conekit::{Dataset, Trainer, synthetic::lit_shapes};
    ///
    /// let (rings, others): (Vec<_>, _) = lit_shapes(4, 1).sets.into_iter().partition(|set| set.label == "ring");
    /// let mut model = Trainer::new().fit(&Dataset::from_iter(others))?;
    /// for ring in &rings[..3] {
    ///     model.enrol("ring", &ring.frames)?;
    /// }
    /// assert_eq!(model.classify(&rings[3].frames)?.label, "ring");
    /// # Ok::<(), conekit::Error>(())
    /// ```
    pub fn enrol(&mut self, label: &str, frames: impl Frames) -> Result<()> {
        *self = self.learnt(self.most_examples(), label.len(), |store| {
            frames.with_rows(|frames| self.learn(label, frames, store))
        })?;
        Ok(())
    }

    /// Learns every set of `data` as an example of its label. If one is refused, the model is unchanged.
    pub fn enrol_all(&mut self, data: &Dataset) -> Result<()> {
        *self =
            self.learnt(data.sets.len() * self.most_examples(), data.labels().concat().len(), |store| {
                let mut sets = data.sets.iter();
                sets.try_for_each(|set| {
                    set.frames
                        .whole()
                        .and_then(|frames| self.learn(&set.label, frames, store))
                        .map_err(|error| error.in_file(&set.name))
                })
            })?;
        Ok(())
    }

    /// Returns the model with the examples that a device enrolled and saved, as part of its bytes.
    ///
    /// It fails if they are damaged, or were made for another model.
    pub fn with_enrolled(&self, saved: &[u8]) -> Result<Self> {
        self.with_examples(Enrolled::restore(self.borrowed(), saved)?.table())
    }

    /// Returns the model with the examples that `learn` adds to a store that has room for them.
    pub(super) fn learnt(
        &self,
        examples: usize,
        label_bytes: usize,
        learn: impl FnOnce(&mut Store) -> Result<()>,
    ) -> Result<Self> {
        let mut store =
            Enrolled::new(self.borrowed(), vec![0; self.header().enrolment_bytes(examples, label_bytes)])?;
        learn(&mut store)?;
        self.with_examples(store.table())
    }

    /// Returns the most examples that one set gives.
    fn most_examples(&self) -> usize {
        /// Enough windows to show a state at several phases. Each costs the bytes and time of an example.
        const WINDOWS: usize = 8;
        if self.header().window.is_some() { WINDOWS } else { 1 }
    }

    fn learn(&self, label: &str, frames: Rows<f32>, store: &mut Store) -> Result<()> {
        self.check_frames(frames)?;
        self.for_each_window(frames, self.most_examples(), |frames| {
            let mut workspace = Workspace::<f32>::default();
            let scratch = workspace.lend(self.need(store.examples() + 1));
            let mut recognizer = Recognizer::<f32, &CoreModel>::with_scratch(self.borrowed(), scratch)?;
            recognizer.push_rows(frames)?;
            Ok(recognizer.enrol(label, store)?)
        })
    }

    fn with_examples(&self, table: &[u8]) -> Result<Self> {
        let mut writer = ModelWriter::from(self);
        writer.spec.enrolled.bytes = table.len();
        writer.tables.shared[Part::Enrolled as usize] = table.into();
        writer.write_as(self.borrowed().identity())
    }
}
