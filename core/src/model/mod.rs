//! A model read in place from bytes, and what a trainer needs to write one.
//!
//! The bytes are checked once, by [`Model::from_bytes`]; nothing can panic after that.

mod choices;
mod header;
mod layout;
pub(crate) mod table;

pub use choices::{Comparison, InputCone, Method, Readout};
pub use header::{Header, Learning, MAX_CLASSES, MAX_FEATURES, MAX_RANK, SoftSpan, VERSION};
pub use table::{encode_row, row_bytes};

use self::table::Table;
use crate::{Error, Front, Result};

/// The CRC-32 (as in zip and PNG) that ends a model.
pub fn checksum(bytes: &[u8]) -> u32 {
    // The wide table is several times faster, and would cost a device 16 KiB.
    type Lookup = crc::Table<{ if cfg!(feature = "std") { 16 } else { 1 } }>;
    static CRC: crc::Crc<u32, Lookup> = crc::Crc::<u32, Lookup>::new(&crc::CRC_32_ISO_HDLC);
    CRC.checksum(bytes)
}

/// Splits off the checksum that ends `bytes`, if it is right.
pub(crate) fn verified(bytes: &[u8]) -> Result<&[u8]> {
    match bytes.split_last_chunk() {
        Some((body, &sum)) if checksum(body) == u32::from_le_bytes(sum) => Ok(body),
        _ => Err(Error::Damaged),
    }
}

pub(crate) fn write_words(bytes: &mut [u8], words: &[u32]) {
    bytes.as_chunks_mut().0.iter_mut().zip(words).for_each(|(to, word)| *to = word.to_le_bytes());
}

/// A trained classifier: a view of bytes, which may stay in flash at any alignment.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    pub(crate) header: Header,
    pub(crate) checksum: u32,
    label_ends: &'a [[u8; 4]],
    label_text: &'a str,
    /// Each reference's class and rank.
    references: &'a [[u8; 4]],
    standardisation: Table<'a>,
    pub(crate) projection: Table<'a>,
    pub(crate) angle_weights: Table<'a>,
    pub(crate) generators: Table<'a>,
    pub(crate) mixings: Table<'a>,
    pub(crate) readout: Table<'a>,
    pub(crate) explained: Table<'a>,
}

impl<'a> Model<'a> {
    /// Checks a model's bytes.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        let model = Self::without_checksum(bytes)?;
        verified(bytes).map(|_| model)
    }

    /// Checks all but the checksum, for bytes that have passed it before.
    pub fn without_checksum(bytes: &'a [u8]) -> Result<Self> {
        let header = Header::decode(bytes)?;
        if bytes.len() != header.file_bytes() {
            return Err(Error::Length { expected: header.file_bytes(), found: bytes.len() });
        }
        Self::split(header, bytes).filter(Self::is_consistent).ok_or(Error::Damaged)
    }

    fn split(header: Header, bytes: &'a [u8]) -> Option<Self> {
        let layout = header.layout();
        let rest = &mut bytes.get(Header::BYTES..)?;
        Some(Self {
            header,
            checksum: u32::from_le_bytes(*bytes.last_chunk()?),
            label_ends: rest.split_off(..4 * header.classes)?.as_chunks().0,
            label_text: str::from_utf8(rest.split_off(..header.label_bytes)?).ok()?,
            references: rest.split_off(..4 * header.references)?.as_chunks().0,
            standardisation: Table::take(rest, layout.standardisation)?,
            projection: Table::take(rest, layout.projection)?,
            angle_weights: Table::take(rest, layout.angle_weights)?,
            generators: Table::take(rest, layout.generators)?,
            mixings: Table::take(rest, layout.mixings)?,
            readout: Table::take(rest, layout.readout)?,
            explained: Table::take(rest, layout.explained)?,
        })
    }

    fn is_consistent(&self) -> bool {
        let in_range = |(class, rank)| class < self.header.classes && rank <= self.header.rank;
        (0..self.header.classes).all(|class| self.label(class).is_some())
            && (0..self.header.references).all(|index| in_range(self.reference(index)))
    }

    /// The settings and sizes.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// A class's label.
    pub fn label(&self, class: usize) -> Option<&'a str> {
        let end = |class: usize| self.label_ends.get(class).map(|&end| u32::from_le_bytes(end) as usize);
        self.label_text.get(class.checked_sub(1).map_or(Some(0), end)?..end(class)?)
    }

    /// The labels, in the order of the scores.
    pub fn labels(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let model = *self;
        (0..self.header.classes).filter_map(move |class| model.label(class))
    }

    /// What is done to each frame before it joins a cone.
    pub fn front(&self) -> Front<'a> {
        let rows = self.standardisation.floats();
        Front::new(&self.header, rows.row(0), rows.row(1))
    }

    /// A reference's class, and the rank of its span.
    pub(crate) fn reference(&self, index: usize) -> (usize, usize) {
        let [a, b, c, d] = self.references.get(index).copied().unwrap_or_default();
        (u16::from_le_bytes([a, b]).into(), u16::from_le_bytes([c, d]).into())
    }
}
