//! A whole recording under a model of states, window by window.

use super::{Model, Prediction};
use crate::frontend::sound::mel_frames;
use crate::linalg::evenly;
use crate::{Result, Rows};

impl Model {
    /// Visits up to `most` windows of a set, evenly spread. A short set, or any if the model has no window, is one.
    pub(super) fn for_each_window(
        &self,
        frames: Rows<f32>,
        most: usize,
        mut visit: impl FnMut(Rows<f32>) -> Result<()>,
    ) -> Result<()> {
        let Some(window) = self.header().window else { return visit(frames) };
        let rate = self.sample_rate_of(frames.check()?);
        let bands = rate.map(|rate| mel_frames(crate::Matrix::from(frames).values(), rate)).transpose()?;
        let frames = bands.as_ref().map_or(frames, |bands| bands.rows());
        let count = frames.count().saturating_sub(window.length) / window.hop + 1;
        evenly(count, most)
            .map(|index| index * window.hop)
            .try_for_each(|start| visit(frames.slice(start..start + window.length)))
    }

    pub(super) fn classify_windows(&self, frames: Rows<f32>) -> Result<Prediction> {
        let labels = self.labels();
        let (mut sums, mut confidence, mut accepted, mut count) = (vec![0.0; labels.len()], 0.0, 0.0, 0.0);
        self.for_each_window(frames, usize::MAX, |window| {
            let found = self.classify_whole(window)?;
            sums.iter_mut().zip(&found.scores).for_each(|(sum, &score)| *sum += f64::from(score));
            confidence += f64::from(found.confidence);
            (accepted, count) = (accepted + f64::from(found.accepted), count + 1.0);
            Ok(())
        })?;
        let class = (0..sums.len()).rev().max_by(|&a, &b| sums[a].total_cmp(&sums[b])).unwrap_or(0);
        Ok(Prediction {
            class,
            label: labels[class].into(),
            scores: sums.iter().map(|sum| (sum / count) as f32).collect(),
            confidence: (confidence / count) as f32,
            accepted: 2.0 * accepted >= count,
        })
    }
}
