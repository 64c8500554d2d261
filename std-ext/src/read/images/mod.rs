//! Images, decoded, turned upright and scaled.

mod jpeg;
mod scale;

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::archive::DEFLATE_RATIO;
use super::file::Format;
use super::folder::entries;
use super::limits;
use crate::error::damaged;
use crate::{Error, FormatError, Result, Unsupported};

/// Returns the images of a set: those in a folder, in natural order, or one file.
pub(crate) fn files(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = if path.is_dir() { entries(path)? } else { vec![path.to_owned()] };
    files.retain(|file| !file.is_dir());
    let is_image = |file: &Path| Format::of(file) == Some(Format::Image);
    if !files.iter().any(|file| is_image(file)) {
        return Err(FormatError::NoImages.into());
    }
    match files.iter().find(|file| !is_image(file)) {
        Some(stray) => Err(Error::from(Unsupported::NotImage).in_file(stray)),
        None => Ok(files),
    }
}

/// An image, and how its EXIF data says to turn it.
pub(crate) struct Picture {
    image: DynamicImage,
    orientation: Orientation,
}

impl Picture {
    /// Decodes a PNG, JPEG, PGM or BMP file.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
        // The densest file has one bit a pixel, and is deflated if its format allows.
        let pixels_a_byte = match reader.format().ok_or(Unsupported::NotImage)? {
            ImageFormat::Pnm => 8,
            _ => 8 * DEFLATE_RATIO,
        };
        jpeg::check(bytes)?;
        let mut decoder = reader.into_decoder().map_err(refusal)?;
        let (width, height) = decoder.dimensions();
        let pixels = u64::from(width) * u64::from(height);
        limits::check("pixels", pixels.try_into().unwrap_or(usize::MAX), limits::IMAGE_PIXELS as usize)?;
        if pixels == 0 || pixels > bytes.len() as u64 * pixels_a_byte {
            return Err(damaged(format!("its header claims {width} × {height} pixels")));
        }
        let orientation = decoder.orientation().map_err(refusal)?;
        // The decoder would abort where memory is short, so the room is tried first.
        limits::reserve(std::hint::black_box(&mut Vec::<u8>::new()), decoder.total_bytes() as usize)?;
        Ok(Self { image: DynamicImage::from_decoder(decoder).map_err(refusal)?, orientation })
    }

    /// Returns the grey levels at a width and height, row after row, from 0 to 255.
    pub fn grey(&self, size: (u16, u16)) -> Result<Vec<f32>> {
        // The BT.601 weights, as Pillow, OpenCV and MATLAB take them.
        let luma = |[red, green, blue]: [f32; 3]| 0.299 * red + 0.587 * green + 0.114 * blue;
        scale::upright_levels(&self.image, self.orientation, size, luma)
    }

    /// Returns the levels of red, green or blue (0, 1 or 2), as [`grey`](Self::grey) does.
    pub fn colour(&self, size: (u16, u16), channel: usize) -> Result<Vec<f32>> {
        scale::upright_levels(&self.image, self.orientation, size, |pixel| pixel[channel])
    }
}

fn refusal(cause: ImageError) -> Error {
    match cause {
        ImageError::Unsupported(kind) => Unsupported::Image(kind.to_string()).into(),
        ImageError::Limits(kind) => Unsupported::Image(kind.to_string()).into(),
        other => damaged(other),
    }
}
