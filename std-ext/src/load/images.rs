//! Images as frames. Each is described as soon as it is decoded, so that few are in memory at once.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::frontend::image::{self, Grey};
use crate::read::file::{Format, read_all};
use crate::read::images::{Picture, files};
use crate::read::{Medium, ReadOptions, Recording, limits};
use crate::{FormatError, ImageFeatures, Matrix, Real, Result};

/// The size for images when none is asked for: that of the ETH-80 figures.
const DEFAULT_SIZE: (u16, u16) = (32, 32);

/// The images that are described between checks of the limits.
const BATCH: usize = 256;

/// Returns whether a path is that of an image or of a folder.
pub(super) fn is_at(path: &Path) -> bool {
    Format::of(path) == Some(Format::Image) || path.is_dir()
}

/// Reads an image as one frame, or a folder of images as a frame each.
pub(super) fn read<T: Real>(path: &Path, options: &ReadOptions) -> Result<Recording<T>> {
    let files = files(path)?;
    let size = size(files.len(), options)?;
    let read = |file: &PathBuf| {
        let frame = || frame(&read_all(file, &file.metadata()?)?, size, options);
        frame().map_err(|cause| cause.in_file(file))
    };
    let (mut values, mut dimension) = (Vec::new(), 0);
    for batch in files.chunks(BATCH) {
        // A network has threads of its own.
        let frames: Vec<_> = match options.network {
            Some(_) => batch.iter().map(read).collect(),
            None => batch.par_iter().map(read).collect(),
        };
        for frame in frames {
            let frame = frame?;
            dimension = frame.len();
            limits::check_shape(files.len(), dimension)?;
            limits::reserve(&mut values, dimension)?;
            values.extend(frame.into_iter().map(T::from_f32));
        }
    }
    let medium = Medium::Image { width: size.0, height: size.1 };
    Ok(Recording { medium, ..Recording::new(Matrix::new(values, dimension)?) })
}

/// Reads the bytes of a PNG, JPEG, PGM or BMP file as one frame. Grey levels run from 0 to 255.
///
/// It fails if the image cannot be decoded or is past a limit, or if a network cannot run on it.
pub fn parse_image<T: Real>(bytes: &[u8], options: &ReadOptions) -> Result<Matrix<T>> {
    let frame = frame(bytes, size(1, options)?, options)?;
    let dimension = frame.len();
    Ok(Matrix::new(frame.into_iter().map(T::from_f32).collect(), dimension)?)
}

fn frame(bytes: &[u8], size: (u16, u16), options: &ReadOptions) -> Result<Vec<f32>> {
    let picture = Picture::decode(bytes)?;
    match &options.network {
        Some(network) if network.is_grey() => network.features(&[picture.grey(size)?], size),
        Some(network) => {
            let planes = (0..3).map(|channel| picture.colour(size, channel)).collect::<Result<Vec<_>>>()?;
            network.features(&planes, size)
        }
        None => {
            let (width, height) = (size.0.into(), size.1.into());
            Ok(Grey { levels: picture.grey(size)?, width, height }.describe(options.features))
        }
    }
}

/// Returns the width and height that images are scaled to, if `count` of them are within the limits.
///
/// It also fails if the network is not the model's.
fn size(count: usize, options: &ReadOptions) -> Result<(u16, u16)> {
    let known = options.schema.network.as_ref();
    let (width, height) = match &options.network {
        Some(network) => {
            known.map_or(Ok(()), |id| network.check(id))?;
            network.size(options.size)
        }
        None if options.features == ImageFeatures::Network => {
            return Err(FormatError::NetworkMissing { name: known.map(|id| id.name.clone()) }.into());
        }
        None => options.size.unwrap_or(DEFAULT_SIZE),
    };
    let too_large = |_| FormatError::ImageSize { width, height };
    limits::check_shape(1, usize::from(width) * usize::from(height)).map_err(too_large)?;
    if options.network.is_none() {
        let dimension = image::dimension(width.into(), height.into(), options.features);
        limits::check_shape(count, dimension).map_err(too_large)?;
    }
    Ok((width, height))
}
