//! Options that read new files as those behind a model or a data set were read.

use crate::read::ReadOptions;
use crate::{Dataset, Model, Preprocessing, Result};

impl ReadOptions {
    /// Returns these options with all that a model remembers: its channels, rate, image size and options.
    ///
    /// It fails if the model's record of them is malformed.
    pub fn for_model(self, model: &Model) -> Result<Self> {
        let spec = model.header();
        Ok(Self {
            dimension: Some(spec.features),
            ..self.like(spec.preprocessing).expecting(&model.schema()?)
        })
    }

    /// Returns these options with all that a model trained on `data` would remember.
    #[must_use]
    pub fn for_data(self, data: &Dataset) -> Self {
        let is_sound = matches!(data.preprocessing, Preprocessing::Audio { .. });
        let dimension = data.sets.first().filter(|_| !is_sound).map(|set| set.frames.dimension());
        Self { dimension, ..self.like(data.preprocessing).expecting(&data.schema) }
    }
}
