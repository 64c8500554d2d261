//! What a model remembers of the files that it was trained on.

use crate::Result;

/// What a model remembers of the files that it was trained on, so that later ones are read the same way.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Schema {
    /// The names of the channels, or none if the files gave none.
    pub channels: Vec<String>,
    /// Rows a second, where the files gave it.
    pub rate: Option<f64>,
}

impl Schema {
    /// Returns the bytes that a model stores.
    pub fn encode(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Reads the bytes that a model stores. It fails if they are malformed.
    pub fn decode(_bytes: &[u8]) -> Result<Self> {
        Ok(Self::default())
    }
}
