//! A model that owns its bytes. It classifies by running the core on them, as a device does.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use conekit_core::angles::angles_fast_need;
use conekit_core::model::{Header, InputCone};
use conekit_core::{Answer, Recognizer};

use crate::saving::replace_file;
use crate::summary::Summary;
use crate::workspace::{line_length, line_start};
use crate::{Error, Result, Rows, Workspace};

/// A trained classifier.
#[derive(Clone, Debug)]
pub struct Model {
    /// The model's bytes, after as many others as put its weights on a cache line.
    buffer: Arc<Vec<u8>>,
    header: Header,
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

/// What a model says of a set.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// The best guess, as an index into `scores`.
    pub class: usize,
    /// Its label.
    pub label: String,
    /// Each class's score, in the order of [`Model::labels`]. Higher is closer.
    pub scores: Vec<f32>,
    /// How much the set looks like that class; see [`Answer::confidence`].
    pub confidence: f32,
    /// Whether that reaches the model's threshold. If not, the set is "none of these".
    pub accepted: bool,
}

impl Prediction {
    /// The best guess's score.
    pub fn score(&self) -> f32 {
        self.scores[self.class]
    }
}

impl From<Answer<'_, f32>> for Prediction {
    fn from(answer: Answer<f32>) -> Self {
        let Answer { class, label, scores, confidence, accepted } = answer;
        Self { class, label: label.into(), scores: scores.into(), confidence, accepted }
    }
}

impl Model {
    /// Checks a model's bytes.
    pub fn from_bytes(mut bytes: Vec<u8>) -> Result<Self> {
        let header = *conekit_core::Model::from_bytes(&bytes)?.header();
        bytes.reserve_exact(line_length::<u8>());
        let shift = line_start(&bytes[header.weights_start()..]);
        bytes.splice(..0, vec![0; shift]);
        Ok(Self { buffer: Arc::new(bytes), header })
    }

    /// Reads a model's file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let read = || {
            // The header comes first, so that a large file of another kind is refused at once.
            let (mut file, mut bytes) = (File::open(&path)?, Vec::new());
            (&mut file).take(Header::BYTES as u64).read_to_end(&mut bytes)?;
            let length = Header::decode(&bytes)?.file_bytes();
            bytes.reserve(length.min(file.metadata()?.len() as usize));
            file.take(length as u64).read_to_end(&mut bytes)?;
            Self::from_bytes(bytes)
        };
        read().map_err(|error| error.in_file(path.as_ref()))
    }

    /// Writes the model's file. Whatever was there stays whole until the new one is.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        replace_file(path.as_ref(), self.as_bytes())
    }

    /// The bytes that a device runs.
    pub fn as_bytes(&self) -> &[u8] {
        &self.buffer[self.buffer.len() - self.header.file_bytes()..]
    }

    /// The settings and sizes.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The core's view of the model, for streaming and enrolment.
    pub fn core(&self) -> conekit_core::Model<'_> {
        conekit_core::Model::without_checksum(self.as_bytes())
            .expect("the bytes were checked when they were taken")
    }

    /// The labels, in the order of the scores.
    pub fn labels(&self) -> Vec<&str> {
        self.core().labels().collect()
    }

    /// Classifies a set, one frame a row.
    pub fn classify<'a>(&self, frames: impl Into<Rows<'a, f32>>) -> Result<Prediction> {
        let frames = frames.into();
        if frames.dimension() != self.header.features {
            return Err(Error::invalid(format!(
                "its frames have {} values, but the model was trained on frames of {}",
                frames.dimension(),
                self.header.features
            )));
        }
        self.recognize(|recognizer| {
            if self.header.input_cone != InputCone::Stream {
                return Ok(recognizer.answer_cone(self.summarise(frames)?.cone())?.into());
            }
            for frame in frames.iter() {
                // Only the whole set's check can name the row.
                recognizer.push(frame).map_err(|error| frames.check().err().unwrap_or(error))?;
            }
            Ok(recognizer.answer()?.into())
        })
    }

    /// The cone that this model makes of a set.
    pub(crate) fn summarise(&self, frames: Rows<f32>) -> Result<Summary> {
        Summary::of(frames.check()?, self.header.input_cone, self.header.input_rank, self.core().front())
    }

    /// Lends a recognizer on heap memory.
    pub(crate) fn recognize<R>(&self, work: impl FnOnce(&mut Recognizer<f32>) -> Result<R>) -> Result<R> {
        let (core, mut workspace) = (self.core(), Workspace::default());
        // Room to spare lets the search for cone angles pad its rows for SIMD.
        let need = self.header.need::<f32>(0).and(angles_fast_need(self.header.input_rank, self.header.rank));
        work(&mut Recognizer::with_scratch(&core, workspace.lend(need))?)
    }
}
