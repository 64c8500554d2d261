//! A user's network, which turns each image into a frame of features.

#[cfg(feature = "onnx")]
mod onnx;
#[cfg(feature = "onnx")]
mod wire;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

#[cfg(feature = "onnx")]
use self::onnx::Runtime;
use crate::{FormatError, Result};

/// The side of the images that most networks are trained on, for one that leaves it open.
const USUAL_SIDE: u16 = 224;

/// The means and deviations of red, green and blue in ImageNet, as torchvision and timm take them.
const IMAGENET: [[f32; 3]; 2] = [[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]];

/// What a model records of its [`Network`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetworkId {
    /// The path of its file, as it was given in training.
    pub name: String,
    /// The SHA-256 of that file.
    pub sha256: [u8; 32],
}

impl NetworkId {
    /// Returns the hash as `sha256sum` prints it.
    pub fn hexadecimal(&self) -> String {
        self.sha256.map(|byte| format!("{byte:02x}")).concat()
    }

    /// Takes the hash as `sha256sum` prints it.
    pub(crate) fn parse(name: &str, hexadecimal: &str) -> Option<Self> {
        let pairs = hexadecimal.as_bytes().chunks(2);
        let bytes = pairs.map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok());
        Some(Self { name: name.into(), sha256: bytes.collect::<Option<Vec<_>>>()?.try_into().ok()? })
    }
}

/// A network from an ONNX file, which turns each image into a frame of features.
///
/// It takes a batch of RGB or grey images, with channels first or last. Levels are taken from 0 to 1, and then
/// standardised as for ImageNet, or by the numbers in the file's `mean` and `std` metadata. Clones share it.
#[derive(Clone)]
pub struct Network {
    id: NetworkId,
    runtime: Arc<Runtime>,
    /// The width and height, where the network fixes them.
    size: [Option<u16>; 2],
    channels: usize,
    channels_last: bool,
    means: [f32; 3],
    deviations: [f32; 3],
}

impl Network {
    /// Loads an ONNX file that holds its own weights.
    ///
    /// It fails without the `onnx` feature, if the file cannot be loaded, or if its input is not an image.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let load = || Self::from_bytes(path.display().to_string(), std::fs::read(path)?);
        load().map_err(|cause| cause.in_file(path))
    }

    /// Returns the network that lies where a model says, if there is one. Its hash may differ.
    pub(crate) fn find(id: &NetworkId) -> Option<Self> {
        // A model may come from anywhere, and must not have a device or a pipe opened.
        Path::new(&id.name).is_file().then(|| Self::open(&id.name).ok())?
    }

    /// Refuses a network that is not the one of `id`.
    #[cfg(feature = "images")]
    pub(crate) fn check(&self, id: &NetworkId) -> Result<()> {
        if self.id.sha256 == id.sha256 {
            return Ok(());
        }
        let (name, expected, found) = (id.name.clone(), id.hexadecimal(), self.id.hexadecimal());
        Err(crate::Error::from(FormatError::OtherNetwork { name, expected, found }).in_file(&self.id.name))
    }

    /// Loads the bytes of an ONNX file, which a model will record under `name`.
    ///
    /// It fails as [`open`](Self::open) does.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Result<Self> {
        let (runtime, sha256) = Runtime::load(bytes)?;
        let shape = runtime.input_shape();
        let (channels, size, channels_last) = match *shape {
            [None | Some(1), Some(channels @ (1 | 3)), height, width] => (channels, [width, height], false),
            [None | Some(1), height, width, Some(channels @ (1 | 3))] => (channels, [width, height], true),
            _ => return Err(FormatError::NetworkInput { shape }.into()),
        };
        if size.iter().flatten().any(|side| !(1..=u16::MAX.into()).contains(side)) {
            return Err(FormatError::NetworkInput { shape }.into());
        }
        let numbers = |key, usual| runtime.property(key).map_or(Ok(usual), |text| three_numbers(key, text));
        Ok(Self {
            id: NetworkId { name: name.into(), sha256 },
            size: size.map(|side| side.map(|side| side as u16)),
            channels,
            channels_last,
            means: numbers("mean", IMAGENET[0])?,
            deviations: numbers("std", IMAGENET[1])?,
            runtime: runtime.into(),
        })
    }

    /// Returns the name and hash that a model records.
    pub fn id(&self) -> &NetworkId {
        &self.id
    }

    /// Returns the width and height of its input: those that it fixes, or else those `asked`, or else 224.
    pub fn size(&self, asked: Option<(u16, u16)>) -> (u16, u16) {
        let (width, height) = asked.unwrap_or((USUAL_SIDE, USUAL_SIDE));
        (self.size[0].unwrap_or(width), self.size[1].unwrap_or(height))
    }

    /// Returns whether it takes one plane of grey, and not three of colour.
    pub fn is_grey(&self) -> bool {
        self.channels == 1
    }

    /// Returns the features of an image, given as planes of levels from 0 to 255, each row after row.
    ///
    /// It fails if the planes do not fit the network, or the network cannot run.
    pub fn features(&self, planes: &[Vec<f32>], (width, height): (u16, u16)) -> Result<Vec<f32>> {
        let (channels, width, height) = (self.channels, usize::from(width), usize::from(height));
        if planes.len() != channels || planes.iter().any(|plane| plane.len() != width * height) {
            return Err(FormatError::NetworkInput { shape: self.runtime.input_shape() }.into());
        }
        let value = |index: usize| {
            let (channel, pixel) = match self.channels_last {
                true => (index % channels, index / channels),
                false => (index / (width * height), index % (width * height)),
            };
            (planes[channel][pixel] / 255.0 - self.means[channel]) / self.deviations[channel]
        };
        let shape =
            if self.channels_last { [1, height, width, channels] } else { [1, channels, height, width] };
        self.runtime.run(shape, (0..channels * width * height).map(value).collect())
    }
}

/// Reads one number for all channels, or three with commas between.
fn three_numbers(key: &str, text: &str) -> Result<[f32; 3]> {
    let numbers = text.trim_matches(['(', ')', '[', ']']).split(',').map(|number| number.trim().parse().ok());
    match numbers.collect::<Option<Vec<f32>>>().as_deref() {
        Some(&[all]) => Ok([all; 3]),
        Some(&[red, green, blue]) => Ok([red, green, blue]),
        _ => Err(FormatError::Network(format!("its {key}, {text:?}, is not one number or three")).into()),
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// Without the `onnx` feature there is no runtime, so no network can be made.
#[cfg(not(feature = "onnx"))]
enum Runtime {}

#[cfg(not(feature = "onnx"))]
impl Runtime {
    fn load(_: Vec<u8>) -> Result<(Self, [u8; 32])> {
        Err(crate::InputError::Feature("onnx").into())
    }

    fn input_shape(&self) -> Vec<Option<usize>> {
        match *self {}
    }

    fn property(&self, _: &str) -> Option<&str> {
        match *self {}
    }

    fn run(&self, _: [usize; 4], _: Vec<f32>) -> Result<Vec<f32>> {
        match *self {}
    }
}
