//! Non-negative descriptions of a grey image, over a grid of cells about 8 pixels wide.
//!
//! HOG follows Dalal and Triggs: 9 unsigned orientations, in blocks of 2 × 2 cells with L2-Hys
//! normalisation. LBP follows Ojala et al.: the 58 uniform patterns of 8 neighbours, and a bin for the rest.

use std::f32::consts::PI;

use crate::ImageFeatures;

const CELL: usize = 8;
const ORIENTATIONS: usize = 9;
const PATTERNS: usize = 59;

/// The bin of each pattern. A uniform one changes between 0 and 1 at most twice around its circle.
const PATTERN_BINS: [u8; 256] = {
    let mut bins = [PATTERNS as u8 - 1; 256];
    let (mut pattern, mut next) = (0, 0);
    while pattern < bins.len() {
        if (pattern as u8 ^ (pattern as u8).rotate_left(1)).count_ones() <= 2 {
            bins[pattern] = next;
            next += 1;
        }
        pattern += 1;
    }
    bins
};

/// The number of cells along a side. A block needs two.
fn cells(pixels: usize) -> usize {
    ((pixels + CELL / 2) / CELL).max(2)
}

/// The length of the description of an image.
pub(crate) fn dimension(width: usize, height: usize, features: ImageFeatures) -> usize {
    match features {
        ImageFeatures::Pixels | ImageFeatures::Network => width * height,
        ImageFeatures::Hog => (cells(width) - 1) * (cells(height) - 1) * 4 * ORIENTATIONS,
        ImageFeatures::Lbp => cells(width) * cells(height) * PATTERNS,
    }
}

/// A grey image, row after row.
pub(crate) struct Grey {
    pub levels: Vec<f32>,
    pub width: usize,
    pub height: usize,
}

impl Grey {
    pub fn describe(self, features: ImageFeatures) -> Vec<f32> {
        match features {
            ImageFeatures::Pixels | ImageFeatures::Network => self.levels,
            ImageFeatures::Hog => self.hog(),
            ImageFeatures::Lbp => self.lbp().into_flattened(),
        }
    }

    fn hog(&self) -> Vec<f32> {
        let histograms =
            self.histograms::<ORIENTATIONS>(|histogram, [_, up, _, right, _, down, _, left], _| {
                let (dx, dy) = (right - left, down - up);
                let length = dx.hypot(dy);
                // A gradient is shared between the two nearest orientations.
                let place = dy.atan2(dx).rem_euclid(PI) / PI * ORIENTATIONS as f32;
                histogram[place as usize % ORIENTATIONS] += length * (1.0 - place.fract());
                histogram[(place as usize + 1) % ORIENTATIONS] += length * place.fract();
            });
        let across = cells(self.width);
        let corners = (0..histograms.len() - across).filter(|cell| cell % across != across - 1);
        let blocks = corners.map(|cell| {
            let mut block = [0, 1, across, across + 1].map(|offset| histograms[cell + offset]);
            let values = block.as_flattened_mut();
            normalise(values);
            values.iter_mut().for_each(|value| *value = value.min(0.2));
            normalise(values);
            block
        });
        blocks.flatten().flatten().collect()
    }

    fn lbp(&self) -> Vec<[f32; PATTERNS]> {
        self.histograms(|histogram, around, centre| {
            let pattern = around.iter().fold(0, |bits, &level| bits << 1 | usize::from(level >= centre));
            histogram[usize::from(PATTERN_BINS[pattern])] += 1.0;
        })
    }

    /// A histogram for each cell. Each pixel votes, given its neighbours clockwise from the top left.
    fn histograms<const BINS: usize>(
        &self,
        vote: impl Fn(&mut [f32; BINS], [f32; 8], f32),
    ) -> Vec<[f32; BINS]> {
        let (across, down) = (cells(self.width), cells(self.height));
        let mut histograms = vec![[0.0; BINS]; across * down];
        for (index, &centre) in self.levels.iter().enumerate() {
            let (x, y) = (index % self.width, index / self.width);
            let (left, right) = (x.saturating_sub(1), (x + 1).min(self.width - 1));
            let (top, low) = (y.saturating_sub(1), (y + 1).min(self.height - 1));
            let around = [
                (left, top),
                (x, top),
                (right, top),
                (right, y),
                (right, low),
                (x, low),
                (left, low),
                (left, y),
            ];
            let cell = y * down / self.height * across + x * across / self.width;
            vote(&mut histograms[cell], around.map(|(x, y)| self.levels[y * self.width + x]), centre);
        }
        histograms
    }
}

/// Scales to unit length. A flat block stays zero.
fn normalise(values: &mut [f32]) {
    let length = (values.iter().map(|value| value * value).sum::<f32>() + 1e-10).sqrt();
    values.iter_mut().for_each(|value| *value /= length);
}
