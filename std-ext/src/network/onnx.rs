//! Runs a network from an ONNX file with RTen.

use rten::{Dimension, Model, Value};
use sha2::{Digest, Sha256};

use super::wire;
use crate::contain::contain;
use crate::{FormatError, Result};

/// A loaded network. Only its first input and first output are used.
pub(super) struct Runtime(Model);

impl Runtime {
    /// Returns the network in the bytes of a file, and their SHA-256.
    pub fn load(bytes: Vec<u8>) -> Result<(Self, [u8; 32])> {
        if !wire::is_sound(&bytes) {
            return Err(refusal("it is not an ONNX file, or is cut short or damaged").into());
        }
        let hash = Sha256::digest(&bytes).into();
        Ok((Self(contain(|| Model::load(bytes)).map_err(refusal)?.map_err(refusal)?), hash))
    }

    /// Returns the size along each axis of the input, where the network fixes it.
    pub fn input_shape(&self) -> Vec<Option<usize>> {
        let size = |axis| if let Dimension::Fixed(size) = axis { Some(size) } else { None };
        self.0.input_shape(0).unwrap_or_default().into_iter().map(size).collect()
    }

    /// Returns a value of the file's metadata.
    pub fn property(&self, key: &str) -> Option<&str> {
        self.0.metadata().get(key)
    }

    /// Returns the output, flattened.
    pub fn run(&self, shape: [usize; 4], values: Vec<f32>) -> Result<Vec<f32>> {
        let input = Value::from_shape(shape, values).map_err(refusal)?;
        let output = contain(|| self.0.run_one(input.into(), None)).map_err(refusal)?.map_err(refusal)?;
        Ok(output
            .into_tensor::<f32>()
            .ok_or_else(|| refusal("its output is not of 32-bit floats"))?
            .into_data())
    }
}

fn refusal(cause: impl ToString) -> FormatError {
    FormatError::Network(cause.to_string())
}
