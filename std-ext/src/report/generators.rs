//! The generators of each class's cone, as pictures.

use std::collections::BTreeMap;
use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use conekit_core::spec::{Comparison, Cone as ConeKind, InputCone, ModelSpec, View};
use image::{GrayImage, ImageFormat, imageops};

use super::tally::Tally;
use crate::cone::Cone;
use crate::input::{ReadOptions, read_matrix};
use crate::linalg::{evenly, stack};
use crate::owned_cone::OwnedCone;
use crate::parallel::in_order;
use crate::{ImageFeatures, Matrix, Preprocessing, Result, Rows, Set, Split};

const CLASSES: usize = 200;
const GENERATORS: usize = 10;
/// The most sets, and frames in all, that a class's cone is made of.
const SETS: usize = 16;
const FRAMES: usize = 320;
/// Larger pictures are scaled down to this many pixels a side.
const SIDE: u32 = 64;
/// The most pixels of all pictures together, which bounds the page's size.
const PIXELS: usize = 1 << 21;

pub(super) struct Gallery<'a> {
    /// Each class's pictures as `data:` addresses, the weightiest generator first.
    pub pictures: BTreeMap<&'a str, Vec<String>>,
    pub by_nmf: bool,
    pub features: ImageFeatures,
    width: u16,
    height: u16,
    rank: usize,
}

impl<'a> Gallery<'a> {
    /// None unless the frames are images.
    pub fn of(
        split: &Split<'a>,
        header: &ModelSpec,
        size: Option<(u16, u16)>,
        tally: &Tally,
    ) -> Result<Option<Self>> {
        let (width, height, features) = match (split.source.preprocessing, size) {
            (Preprocessing::Image { width, height, features }, _) => (width, height, features),
            (Preprocessing::None, Some((width, height))) => (width, height, ImageFeatures::Pixels),
            _ => return Ok(None),
        };
        if features == ImageFeatures::Pixels && usize::from(width) * usize::from(height) != header.features {
            return Ok(None);
        }
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        split.train.iter().for_each(|&set| classes.entry(set.label.as_str()).or_default().push(set));
        let labels = tally.most_confused(&Vec::from_iter(classes.keys().copied()), CLASSES);
        let pixels = (u32::from(width).min(SIDE) * u32::from(height).min(SIDE)) as usize;
        let signed = split.train.iter().any(|set| set.frames.values().iter().any(|&value| value < 0.0));
        let mut gallery = Self {
            pictures: BTreeMap::new(),
            by_nmf: matches!(header.views[0].comparison, Comparison::Cones { .. }) && !signed,
            features,
            width,
            height,
            rank: header.views[0].reference_rank.min(GENERATORS).min(PIXELS / (pixels * labels.len())),
        };
        let pictures = in_order(&labels, |_, label| gallery.class(&classes[label]))?;
        gallery.pictures = labels.into_iter().zip(pictures).collect();
        Ok(Some(gallery))
    }

    fn class(&self, sets: &[&Set]) -> Result<Vec<String>> {
        let sets: Vec<_> = evenly(sets.len(), SETS).map(|index| sets[index]).collect();
        let frames = sample(sets.iter().map(|set| &set.frames));
        let way = if self.by_nmf { InputCone::Nmf } else { InputCone::Stream };
        let view = View {
            cone: ConeKind::Orderless { way, rank: self.rank },
            ..View::plain(frames.dimension(), self.rank)
        };
        let OwnedCone { mut generators, masses } = OwnedCone::of(frames.rows(), &view, &[])?;
        if self.features != ImageFeatures::Pixels && generators.count() > 0 {
            let Some(images) = self.images(&sets) else { return Ok(Vec::new()) };
            generators = blends(&generators, &frames, &images)?;
        }
        let mut ranked: Vec<_> = masses.into_iter().zip(generators.rows().iter()).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(ranked.into_iter().map(|(_, levels)| self.picture(levels)).collect())
    }

    /// The pixels behind the sampled frames, unless the sets' files are no longer there to read.
    fn images(&self, sets: &[&Set]) -> Option<Matrix> {
        let options = ReadOptions { size: Some((self.width, self.height)), ..ReadOptions::default() };
        let same_shape = |set: &Set, images: &Matrix| {
            images.count() == set.frames.count()
                && images.dimension() == usize::from(self.width) * usize::from(self.height)
        };
        let read =
            |set: &&Set| read_matrix(&set.name, &options).ok().filter(|images| same_shape(set, images));
        Some(sample(sets.iter().map(read).collect::<Option<Vec<_>>>()?.iter()))
    }

    /// A PNG whose levels are stretched from black to white.
    fn picture(&self, levels: &[f32]) -> String {
        let low = levels.iter().copied().fold(f32::INFINITY, f32::min);
        let high = levels.iter().copied().fold(low, f32::max);
        let (width, height) = (u32::from(self.width), u32::from(self.height));
        let grey =
            |x, y| [(255.0 * (levels[(y * width + x) as usize] - low) / (high - low)).round() as u8].into();
        let mut picture = GrayImage::from_fn(width, height, grey);
        if width.max(height) > SIDE {
            let scaled = |side: u32| (side * SIDE).div_ceil(width.max(height));
            picture = imageops::thumbnail(&picture, scaled(width), scaled(height));
        }
        let mut png = Cursor::new(Vec::new());
        picture.write_to(&mut png, ImageFormat::Png).expect("a small grey picture encodes into memory");
        format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png.into_inner()))
    }
}

/// An equal number of rows from each set, at most [`FRAMES`] in all.
fn sample<'m>(sets: impl ExactSizeIterator<Item = &'m Matrix>) -> Matrix {
    let each = FRAMES / sets.len();
    stack(sets.flat_map(|set| evenly(set.count(), each).map(|index| Rows::single(set.row(index)))))
}

/// For each generator, the sum of the images, each by the generator's weight in that image's frame.
fn blends(generators: &Matrix, frames: &Matrix, images: &Matrix) -> Result<Matrix> {
    let mut cone = Cone::new(generators)?;
    let fits = frames.rows().iter().map(|frame| cone.project(frame)).collect::<Result<Vec<_>>>()?;
    let weights =
        Matrix::from_fn(generators.count(), fits.len(), |generator, frame| fits[frame].weights[generator]);
    Ok(Matrix::combine(weights.rows(), images.rows()))
}
