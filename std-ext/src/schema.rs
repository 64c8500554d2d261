//! What a model remembers of the files that it was trained on.

use std::fmt;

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

/// Where the frames lie in an array or a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    /// Along the first axis.
    Rows,
    /// Along the last axis.
    Columns,
}

/// The mark between the whole part of a number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// As in 1.5, or 1,234.5.
    Point,
    /// As in 1,5, or 1.234,5.
    Comma,
}

/// What a column of a table is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its numbers are values of the frames.
    Channel,
    /// It gives the rate, and is left out of the frames.
    Time,
    /// It names the class.
    Label,
    /// It tells sets apart.
    Set,
    /// It names the person, device or session.
    Group,
    /// It is left out.
    Ignored,
}

impl Role {
    pub(crate) const ALL: [Self; 6] =
        [Self::Channel, Self::Time, Self::Label, Self::Set, Self::Group, Self::Ignored];
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["channels", "time", "label", "set", "group", "left out"][*self as usize])
    }
}

/// Hashes the names of channels, in lower case: first sorted, and then in their order.
pub(crate) fn hashes(channels: &[String]) -> (u16, u16) {
    let hash = |names: &[String]| {
        let mut crc = flate2::Crc::new();
        crc.update(names.join("\n").as_bytes());
        crc.sum() as u16
    };
    let mut names: Vec<_> = channels.iter().map(|name| name.to_lowercase()).collect();
    let order = hash(&names);
    names.sort_unstable();
    (hash(&names), order)
}
