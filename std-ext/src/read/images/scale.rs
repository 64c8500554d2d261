//! From a decoded image to a small, upright grid of levels.
//!
//! The `image` crate has this filter too, but it rounds otherwise, which would change the LBP features that
//! saved models expect.

use std::ops::Range;

use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, Luma};

use crate::read::limits;
use crate::{Matrix, Real, Result, Rows};

/// The `level` of each RGB pixel, row after row, in the image turned upright and scaled to a size.
pub(super) fn upright_levels(
    image: &DynamicImage,
    orientation: Orientation,
    (width, height): (u16, u16),
    level: impl Fn([f32; 3]) -> f32,
) -> Result<Vec<f32>> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    // Turning comes last, when the image is small.
    let is_on_its_side = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
    let (width, height) = if is_on_its_side { (height, width) } else { (width, height) };
    let (width, height) = (u32::from(width), u32::from(height));
    let scaled = scale(image, width, height, level)?;
    // Rounding to 16 bits keeps equal levels equal, which LBP depends on.
    let rounded = |x: u32, y: u32| Luma([(257.0 * scaled.row(y as usize)[x as usize] + 0.5) as u16]);
    let mut small = DynamicImage::from(ImageBuffer::from_fn(width, height, rounded));
    small.apply_orientation(orientation);
    Ok(small.into_luma16().iter().map(|&level| f32::from(level) / 257.0).collect())
}

/// Scales each row as its levels are found, so that a large image is never copied, and then the columns.
fn scale(image: &DynamicImage, width: u32, height: u32, level: impl Fn([f32; 3]) -> f32) -> Result<Matrix> {
    let across: Vec<_> = triangles(image.width(), width).collect();
    let (mut row, mut narrowed) = (Vec::new(), Vec::new());
    limits::reserve(&mut row, image.width() as usize)?;
    limits::reserve(&mut narrowed, image.height() as usize * width as usize)?;
    for y in 0..image.height() {
        level_row(image, y, &level, &mut row);
        narrowed.extend(across.iter().map(|(span, weights)| f32::dot(weights, &row[span.clone()])));
    }
    let narrowed = Rows::new(&narrowed, width as usize)?;
    let mut scaled = Matrix::zeros(height as usize, width as usize);
    for (out, (span, weights)) in scaled.rows_mut().zip(triangles(image.height(), height)) {
        f32::combine(Rows::single(&weights), narrowed.slice(span), out, width as usize);
    }
    Ok(scaled)
}

/// For each of `new` pixels along a side, the `old` ones under its triangle filter, and their weights.
fn triangles(old: u32, new: u32) -> impl Iterator<Item = (Range<usize>, Vec<f32>)> {
    let ratio = f64::from(old) / f64::from(new);
    let reach = ratio.max(1.0);
    (0..new).map(move |index| {
        let centre = (f64::from(index) + 0.5) * ratio;
        let span = (centre - reach + 0.5) as usize..((centre + reach + 0.5) as usize).min(old as usize);
        let weights = span.clone().map(|pixel| reach - (pixel as f64 + 0.5 - centre).abs());
        let total: f64 = weights.clone().sum();
        (span, weights.map(|weight| (weight / total) as f32).collect())
    })
}

/// Replaces `row` with the levels of row `y`, from 0 to 255, on a white ground.
fn level_row(image: &DynamicImage, y: u32, level: impl Fn([f32; 3]) -> f32, row: &mut Vec<f32>) {
    let width = image.width() as usize;
    let span = y as usize * width..(y as usize + 1) * width;
    row.clear();
    match image {
        DynamicImage::ImageLuma8(grey) => row.extend(grey.as_raw()[span].iter().copied().map(f32::from)),
        DynamicImage::ImageRgb8(colour) => {
            row.extend(colour.as_chunks().0[span].iter().map(|pixel| level(pixel.map(f32::from))));
        }
        _ => row.extend(image.crop_imm(0, y, image.width(), 1).into_rgba16().pixels().map(|pixel| {
            let [red, green, blue, alpha] = pixel.0.map(|value| f32::from(value) / 257.0);
            255.0 - (255.0 - level([red, green, blue])) * alpha / 255.0
        })),
    }
}
