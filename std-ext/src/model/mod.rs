//! A model that owns its bytes. It classifies by running the core on them, as a device does.

mod enrol;
mod export;
mod recognizer;
mod summary;
mod windows;
pub(crate) mod writer;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use conekit_core::angles::angles_fast_need;
use conekit_core::internal::{PREAMBLE_BYTES, Part, ViewPart, stated_length};
use conekit_core::spec::{Comparison, ModelSpec, Preprocessing};
use conekit_core::{Answer, Model as CoreModel, Need};
pub use export::CHeader;
pub use recognizer::Recognizer;

use crate::frontend::sound::mel_frames;
use crate::owned_cone::OwnedCone;
use crate::saving::replace_file;
use crate::workspace::{line_length, line_start};
use crate::{ErrorKind, Frames, Result, Rows, Schema, Workspace};

/// A model's bytes, after as many others as put its largest table on a cache line.
struct Aligned {
    buffer: Vec<u8>,
    start: usize,
}

self_cell::self_cell!(
    struct Checked {
        owner: Aligned,
        #[covariant]
        dependent: CoreModel,
    }
);

/// A trained classifier. Clones share its bytes.
#[derive(Clone)]
pub struct Model(Arc<Checked>);

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Model").field(self.header()).finish()
    }
}

/// What a model says of a set.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// The best guess, as an index into `scores`.
    pub class: usize,
    /// The best guess's label.
    pub label: String,
    /// Each class's score, in the order of [`Model::labels`]. Higher is closer.
    pub scores: Vec<f32>,
    /// How much the set looks like the best class; see [`Answer::confidence`].
    pub confidence: f32,
    /// Whether the confidence reaches the model's threshold. If not, the set is "none of these".
    pub accepted: bool,
}

impl Prediction {
    /// Returns the best guess's score.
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
    /// Takes a model's bytes. It fails if they are not a model, are damaged, or are of a later version.
    pub fn from_bytes(mut buffer: Vec<u8>) -> Result<Self> {
        buffer.reserve_exact(line_length::<u8>());
        let model = CoreModel::from_bytes(&buffer)?;
        let largest = model.tables().views.as_flattened().iter().max_by_key(|table| table.len());
        let start = line_start(largest.copied().unwrap_or_default());
        buffer.splice(..0, vec![0; start]);
        let checked = Checked::try_new(Aligned { buffer, start }, |bytes| {
            CoreModel::without_checksum(&bytes.buffer[bytes.start..])
        });
        Ok(Self(Arc::new(checked?)))
    }

    /// Reads a model's file. It fails if that cannot be read, or as [`from_bytes`](Self::from_bytes) does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let read = || {
            // The preamble comes first, so that a large file of another kind is refused at once.
            let (mut file, mut bytes) = (File::open(&path)?, Vec::new());
            (&mut file).take(PREAMBLE_BYTES as u64).read_to_end(&mut bytes)?;
            let length = stated_length(&bytes)?;
            bytes.reserve(length.min(file.metadata()?.len() as usize) + line_length::<u8>());
            file.take(length as u64).read_to_end(&mut bytes)?;
            Self::from_bytes(bytes)
        };
        read().map_err(|error| error.in_file(path.as_ref()))
    }

    /// Writes the model's file. If that fails, whatever was there stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        replace_file(path.as_ref(), self.as_bytes())
    }

    /// Returns the bytes that a device runs.
    pub fn as_bytes(&self) -> &[u8] {
        let Aligned { buffer, start } = self.0.borrow_owner();
        &buffer[*start..]
    }

    /// Returns the model's settings and sizes.
    pub fn header(&self) -> &ModelSpec {
        self.borrowed().header()
    }

    /// Returns the core's view of the model's bytes.
    pub fn core(&self) -> CoreModel<'_> {
        *self.borrowed()
    }

    pub(crate) fn borrowed(&self) -> &CoreModel<'_> {
        self.0.borrow_dependent()
    }

    /// Returns the labels, trained and then enrolled, in the order of the scores.
    pub fn labels(&self) -> Vec<&str> {
        self.borrowed().labels().collect()
    }

    /// Returns what the model remembers of its training files. It fails if that record is malformed.
    pub fn schema(&self) -> Result<Schema> {
        Schema::decode(self.borrowed().tables().shared[Part::Schema as usize])
    }

    /// Classifies a set. A model of sound takes samples, one a frame, or frames of mel bands.
    ///
    /// A model with a window gives the mean over the set's windows, and accepts it if it accepts half of them.
    ///
    /// It fails if the set is empty, its frames are not of the model's length, or a value is not finite.
    pub fn classify(&self, frames: impl Frames) -> Result<Prediction> {
        frames.with_rows(|frames| self.classify_rows(frames))
    }

    // Not generic, so that the core is compiled once, here, and not again in each caller.
    fn classify_rows(&self, frames: Rows<f32>) -> Result<Prediction> {
        self.check_frames(frames)?;
        match self.header().window {
            Some(_) => self.classify_windows(frames),
            None => self.classify_whole(frames),
        }
    }

    /// Classifies frames as one set, whatever their number.
    pub(crate) fn classify_whole(&self, frames: Rows<f32>) -> Result<Prediction> {
        let mut workspace = Workspace::default();
        let scratch = workspace.lend(self.need(0));
        let mut recognizer = conekit_core::Recognizer::with_scratch(self.borrowed(), scratch)?;
        if !self.header().views[0].cone.is_streamed() {
            return Ok(recognizer.answer_cone(self.cone(0, frames)?.cone())?.into());
        }
        recognizer.push_rows(frames)?;
        Ok(recognizer.answer()?.into())
    }

    /// Returns the sample rate, if the model is one of sound and these are samples.
    fn sample_rate_of(&self, frames: Rows<f32>) -> Option<u32> {
        match self.header().preprocessing {
            Preprocessing::Audio { sample_rate } if frames.dimension() == 1 => Some(sample_rate),
            _ => None,
        }
    }

    fn check_frames(&self, frames: Rows<f32>) -> Result<()> {
        let (found, expected) = (frames.dimension(), self.header().features);
        if frames.count() == 0 {
            Err(conekit_core::Error::Empty.into())
        } else if found != expected && self.sample_rate_of(frames).is_none() {
            Err(ErrorKind::Features { found, expected }.into())
        } else {
            Ok(())
        }
    }

    /// Returns the cone that one of the model's views makes of a set.
    pub(crate) fn cone(&self, view: usize, frames: Rows<f32>) -> Result<OwnedCone> {
        let table = self.borrowed().tables().views[view][ViewPart::Standardisation as usize];
        let cone = |frames| OwnedCone::of(frames, &self.header().views[view], table);
        match self.sample_rate_of(frames.check()?) {
            Some(rate) => cone(mel_frames(frames.to_matrix().values(), rate)?.rows()),
            None => cone(frames),
        }
    }

    /// Returns the scratch of a recognizer, with room to pad the search for cone angles for SIMD.
    pub(crate) fn need(&self, enrolled: usize) -> Need {
        let (need, view) = (self.header().need::<f32>(enrolled), &self.header().views[0]);
        match view.comparison {
            Comparison::Cones { .. } => need.and(angles_fast_need(view.cone.rank(), view.reference_rank)),
            _ => need,
        }
    }
}
