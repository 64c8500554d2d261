//! What a model remembers of the files that it was trained on.

use std::fmt;
use std::io::Read;

use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use serde_json::{Value, json};

use crate::{InputError, NetworkId, Result};

/// The most bytes that names may take: a 32nd of a 16 KiB model. Past it, two hashes stand for them.
const NAME_BYTES: usize = 512;

/// The most bytes of JSON that are unpacked. No schema within [`NAME_BYTES`] of names comes near it.
const TEXT_BYTES: u64 = 1 << 22;

const ORIENTATIONS: [(Orientation, &str); 2] =
    [(Orientation::Rows, "rows"), (Orientation::Columns, "columns")];
const DECIMALS: [(Decimal, &str); 2] = [(Decimal::Point, "point"), (Decimal::Comma, "comma")];
const ROLES: [(Role, &str); 5] = [
    (Role::Time, "time"),
    (Role::Label, "label"),
    (Role::Set, "set"),
    (Role::Group, "group"),
    (Role::Ignored, "ignored"),
];

/// What a model remembers of the files that it was trained on, so that later ones are read the same way.
///
/// [`ReadOptions::expecting`](crate::input::ReadOptions::expecting) puts it to use.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Schema {
    /// The names of the channels, or none if the files gave none.
    pub channels: Vec<String>,
    /// In place of very many names, a hash of them sorted and a hash of them in order.
    pub hashes: Option<(u16, u16)>,
    /// Rows a second, where the files gave it.
    pub rate: Option<f64>,
    /// Columns that were not channels, by name or by number from 1. A later file need not have them.
    pub columns: Vec<(String, Role)>,
    /// The array that was taken from files that hold several.
    pub array: Option<String>,
    /// Where the frames lay.
    pub orientation: Option<Orientation>,
    /// Whether a first row that was in doubt was a header.
    pub header: Option<bool>,
    /// The decimal mark of numbers that were in doubt.
    pub decimal: Option<Decimal>,
    /// Whether each row of a table was a take.
    pub take_per_row: bool,
    /// The network that described the images.
    pub network: Option<NetworkId>,
}

impl Schema {
    /// Returns the bytes that a model stores: a deflated JSON object of the fields that are set, or nothing.
    pub fn encode(&self) -> Vec<u8> {
        let is_hashed = deflate(&json!(self.channels)).len() > NAME_BYTES;
        let columns = self.columns.iter().filter_map(|(name, role)| Some([name, word(&ROLES, Some(*role))?]));
        let mut fields = json!({
            "channels": (!is_hashed).then_some(&self.channels),
            "hashes": if is_hashed { Some(hashes(&self.channels)) } else { self.hashes },
            "rate": self.rate,
            "columns": columns.collect::<Vec<[&str; 2]>>(),
            "array": self.array,
            "frames": word(&ORIENTATIONS, self.orientation),
            "header": self.header,
            "decimal": word(&DECIMALS, self.decimal),
            "takes": self.take_per_row.then_some(true),
            "network": self.network.as_ref().map(|id| [id.name.clone(), id.hexadecimal()]),
        });
        let is_set = |value: &Value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty());
        fields.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| is_set(value)));
        if fields == json!({}) { Vec::new() } else { deflate(&fields) }
    }

    /// Reads the bytes that a model stores. It passes over unknown fields, and fails on malformed ones.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        if bytes.is_empty() {
            return Ok(Self::default());
        }
        let fields = serde_json::from_reader(DeflateDecoder::new(bytes).take(TEXT_BYTES)).ok();
        Ok(fields.filter(Value::is_object).and_then(|it| Self::from_json(&it)).ok_or(InputError::Schema)?)
    }

    fn from_json(fields: &Value) -> Option<Self> {
        /// `None` if a field is there and cannot be read.
        fn field<T>(value: &Value, read: impl Fn(&Value) -> Option<T>) -> Option<Option<T>> {
            if value.is_null() { Some(None) } else { read(value).map(Some) }
        }
        let text = |value: &Value| value.as_str().map(String::from);
        let hash = |value: &Value| value.as_u64()?.try_into().ok();
        let column = |pair: &Value| text(&pair[0]).zip(choice(&ROLES, &pair[1]));
        Some(Self {
            channels: field(&fields["channels"], |it| it.as_array()?.iter().map(text).collect())?
                .unwrap_or_default(),
            hashes: field(&fields["hashes"], |pair| hash(&pair[0]).zip(hash(&pair[1])))?,
            rate: field(&fields["rate"], |rate| rate.as_f64().filter(|&rate| rate > 0.0))?,
            columns: field(&fields["columns"], |it| it.as_array()?.iter().map(column).collect())?
                .unwrap_or_default(),
            array: field(&fields["array"], text)?,
            orientation: field(&fields["frames"], |it| choice(&ORIENTATIONS, it))?,
            header: field(&fields["header"], Value::as_bool)?,
            decimal: field(&fields["decimal"], |it| choice(&DECIMALS, it))?,
            take_per_row: field(&fields["takes"], Value::as_bool)?.unwrap_or_default(),
            network: field(&fields["network"], |it| NetworkId::parse(it[0].as_str()?, it[1].as_str()?))?,
        })
    }
}

fn deflate(value: &Value) -> Vec<u8> {
    let (text, mut bytes) = (value.to_string(), Vec::new());
    let packed = DeflateEncoder::new(text.as_bytes(), Compression::best()).read_to_end(&mut bytes);
    packed.expect("reading from memory cannot fail");
    bytes
}

fn word<T: PartialEq>(words: &[(T, &'static str)], choice: Option<T>) -> Option<&'static str> {
    words.iter().find(|it| Some(&it.0) == choice.as_ref()).map(|it| it.1)
}

fn choice<T: Copy>(words: &[(T, &str)], word: &Value) -> Option<T> {
    words.iter().find(|it| word == it.1).map(|it| it.0)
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

    /// Whether one column at most has it, and its cells are text that sorts the rows.
    pub(crate) fn is_key(self) -> bool {
        matches!(self, Self::Label | Self::Set | Self::Group)
    }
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
