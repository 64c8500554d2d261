//! Images as frames: turned upright, made grey, scaled, and described by pixels, HOG or LBP.

mod features;
mod scale;

use std::io::Cursor;
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use rayon::prelude::*;

use super::archive::{DEFLATE_RATIO, damaged};
use super::file::{Format, read_all};
use super::folder::entries;
use super::{ReadOptions, limits};
use crate::{Matrix, Preprocessing, Real, Result};
use features::Grey;
use scale::upright_levels;

const DEFAULT_SIZE: (u16, u16) = (32, 32);

/// Reads an image as one frame, or a folder of images as a frame each.
pub(super) fn read<T: Real>(path: &Path, options: &ReadOptions) -> Result<(Matrix<T>, Preprocessing)> {
    let mut files = if path.is_dir() { entries(path)? } else { vec![path.to_owned()] };
    files.retain(|file| !file.is_dir());
    let is_image = |file: &Path| Format::of(file) == Some(Format::Image);
    if !files.iter().any(|file| is_image(file)) {
        refuse!(
            "a folder is read as one set of images, and this one has no PNG, JPEG, PGM or BMP files; \
             a set of another kind is one file"
        );
    }
    if let Some(stray) = files.iter().find(|file| !is_image(file)) {
        let cause =
            invalid!("this is not a PNG, JPEG, PGM or BMP image; convert it, or move it out of the set");
        return Err(cause.in_file(stray));
    }
    let (width, height) = options.size.unwrap_or(DEFAULT_SIZE);
    let dimension = dimension(files.len(), options)?;
    let mut values = Vec::new();
    limits::reserve(&mut values, files.len() * dimension)?;
    values.resize(files.len() * dimension, T::zero());
    let failure = values.par_chunks_mut(dimension).zip(&files).find_map_first(|(row, file)| {
        let frame = || parse_image(&read_all(file, &file.metadata()?)?, options);
        frame().map(|frame| row.copy_from_slice(frame.values())).err().map(|cause| cause.in_file(file))
    });
    failure.map_or(Ok(()), Err)?;
    Ok((Matrix::new(values, dimension)?, Preprocessing::Image { width, height, features: options.features }))
}

/// Reads the bytes of a PNG, JPEG, PGM or BMP file as one frame. Grey levels run from 0 to 255.
pub fn parse_image<T: Real>(bytes: &[u8], options: &ReadOptions) -> Result<Matrix<T>> {
    let dimension = dimension(1, options)?;
    let (width, height) = options.size.unwrap_or(DEFAULT_SIZE);
    let (image, orientation) = decode(bytes)?;
    let levels = upright_levels(&image, orientation, width.into(), height.into())?;
    let frame = Grey { levels, width: width.into(), height: height.into() }.describe(options.features);
    Ok(Matrix::new(frame.into_iter().map(T::from_f32).collect(), dimension)?)
}

/// The length of a frame, if `count` of them are within the limits.
fn dimension(count: usize, options: &ReadOptions) -> Result<usize> {
    let (width, height) = options.size.unwrap_or(DEFAULT_SIZE);
    let dimension = features::dimension(width.into(), height.into(), options.features);
    limits::check_shape(1, usize::from(width) * usize::from(height))
        .and_then(|()| limits::check_shape(count, dimension))
        .map_err(|cause| invalid!("at --size {width}x{height}, {cause}"))?;
    Ok(dimension)
}

/// The image, and how its EXIF data says to turn it.
fn decode(bytes: &[u8]) -> Result<(DynamicImage, Orientation)> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    // The densest file has one bit a pixel, and is deflated if its format allows.
    let pixels_a_byte = if reader.format() == Some(ImageFormat::Pnm) { 8 } else { 8 * DEFLATE_RATIO };
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    if pixels > limits::IMAGE_PIXELS {
        refuse!("{width} × {height} pixels are past the limit of {}; scale it down", limits::IMAGE_PIXELS);
    }
    if pixels == 0 || pixels > bytes.len() as u64 * pixels_a_byte {
        return Err(damaged(format!("its header claims {width} × {height} pixels")));
    }
    if is_cut_jpeg(bytes) {
        return Err(damaged("the image has no end"));
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    // The decoder would abort where memory is short, so the room is tried first.
    limits::reserve(std::hint::black_box(&mut Vec::<u8>::new()), decoder.total_bytes() as usize)?;
    Ok((DynamicImage::from_decoder(decoder).map_err(damaged)?, orientation))
}

/// Whether a JPEG lacks its end marker. The decoder would fill the missing part with grey, in silence.
fn is_cut_jpeg(bytes: &[u8]) -> bool {
    let Some(mut rest) = bytes.strip_prefix(b"\xff\xd8") else { return false };
    // Segments before the scan are passed over, as a thumbnail in one has an end marker of its own.
    while let [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).rev().any(|pair| pair == b"\xff\xd9")
}
