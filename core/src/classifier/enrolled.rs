//! Examples learnt on the device, kept in a byte buffer that is also their saved form.

use super::similarity::Reference;
use crate::model::table::{Shape, Table};
use crate::model::{Header, Readout, VERSION, checksum, verified, write_words};
use crate::{Error, Model, Result};

const MAGIC: u32 = u32::from_le_bytes(*b"CENR");
/// The magic number, the version, the length and the model's checksum.
const PREAMBLE: usize = 16;
const CHECKSUM: usize = 4;

/// Examples learnt after training, by [`Recognizer::enrol`](crate::Recognizer::enrol).
///
/// They live in a byte buffer `B`, such as an array. [`as_bytes`](Self::as_bytes) is ready to save at any
/// time, and [`restore`](Self::restore) reads it in place.
#[derive(Clone, Copy, Debug)]
pub struct Enrolled<B> {
    buffer: B,
    sizes: Sizes,
    /// Where the examples end and the checksum starts.
    end: usize,
    examples: usize,
    classes: usize,
}

/// What the layout of an example takes from the model.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Sizes {
    model_checksum: u32,
    trained_classes: usize,
    explained: usize,
    generators: Shape,
    kernel: bool,
}

impl Sizes {
    const fn of(header: &Header, model_checksum: u32) -> Self {
        Self {
            model_checksum,
            trained_classes: header.classes,
            explained: header.learning.explained,
            generators: Shape::new(header.input_rank, header.dimensions(), header.compact),
            kernel: !matches!(header.readout, Readout::Nearest),
        }
    }

    /// The floats that a kernel read-out keeps with the example at `index`.
    const fn floats(self, index: usize, classes: usize) -> usize {
        if self.kernel {
            self.explained.saturating_add(classes).saturating_add(index).saturating_add(1)
        } else {
            0
        }
    }

    const fn example_bytes(self, index: usize, classes: usize, label_bytes: usize) -> usize {
        let floats = self.floats(index, classes).saturating_mul(4);
        floats.saturating_add(self.generators.bytes()).saturating_add(label_bytes).saturating_add(8)
    }
}

/// One enrolled example. `correction` says what its floats are for.
pub(crate) struct Example<'a> {
    pub reference: Reference<'a>,
    /// The label, if this example brought its class.
    label: Option<&'a [u8]>,
    pub floats: &'a [[u8; 4]],
}

/// Walks the examples. It stops early at one that is malformed.
#[derive(Clone)]
pub(crate) struct Examples<'a> {
    rest: &'a [u8],
    sizes: Sizes,
    index: usize,
    classes: usize,
}

impl<'a> Iterator for Examples<'a> {
    type Item = Example<'a>;

    fn next(&mut self) -> Option<Example<'a>> {
        let mut rest = self.rest;
        let class = word(&mut rest).filter(|&class| class as usize <= self.classes)? as usize;
        let label_bytes = word(&mut rest)? as usize;
        let label = Some(rest.split_off(..label_bytes)?).filter(|_| class == self.classes);
        let classes = self.classes.max(class + 1);
        let generators =
            Table::take(&mut rest.split_off(..self.sizes.generators.bytes())?, self.sizes.generators);
        let floats = rest.split_off(..4 * self.sizes.floats(self.index, classes))?.as_chunks().0;
        (self.rest, self.index, self.classes) = (rest, self.index + 1, classes);
        Some(Example {
            reference: Reference { class, generators, mixing: None, enrolled: true },
            label,
            floats,
        })
    }
}

fn word(bytes: &mut &[u8]) -> Option<u32> {
    bytes.split_off(..4)?.try_into().ok().map(u32::from_le_bytes)
}

impl Header {
    /// A buffer length that holds `examples` enrolled examples, whose new labels total `label_bytes`.
    pub const fn enrolment_bytes(&self, examples: usize, label_bytes: usize) -> usize {
        // On average an example has half of the others before it, and each of those may bring a class.
        let middle = examples.div_ceil(2);
        let example = Sizes::of(self, 0).example_bytes(middle, self.classes.saturating_add(middle), 0);
        example.saturating_mul(examples).saturating_add(label_bytes).saturating_add(PREAMBLE + CHECKSUM)
    }
}

impl<B: AsRef<[u8]>> Enrolled<B> {
    /// Checks examples that were saved for `model` at the start of `buffer`. Room after them takes more.
    pub fn restore(model: &Model, buffer: B) -> Result<Self> {
        let bytes = buffer.as_ref();
        let mut preamble = bytes;
        let [magic, version, length, owner] = [(); 4].map(|()| word(&mut preamble).unwrap_or(0));
        if magic == MAGIC && version > VERSION {
            return Err(Error::NewerVersion { version });
        }
        if magic != MAGIC {
            return Err(Error::Damaged);
        }
        let short = Error::Length { expected: length as usize, found: bytes.len() };
        let body = verified(bytes.get(..length as usize).ok_or(short)?).ok_or(Error::Damaged)?;
        if owner != model.checksum {
            return Err(Error::OtherModel);
        }
        let (end, rest) = (body.len(), body.get(PREAMBLE..).ok_or(Error::Damaged)?);
        let sizes = Sizes::of(&model.header, model.checksum);
        let mut walk = Examples { rest, sizes, index: 0, classes: sizes.trained_classes };
        if !walk.all(|example| str::from_utf8(example.label.unwrap_or_default()).is_ok())
            || !walk.rest.is_empty()
        {
            return Err(Error::Damaged);
        }
        let (examples, classes) = (walk.index, walk.classes);
        Ok(Self { buffer, sizes, end, examples, classes })
    }

    /// The bytes to save.
    pub fn as_bytes(&self) -> &[u8] {
        self.buffer.as_ref().get(..self.end + CHECKSUM).unwrap_or_default()
    }

    /// How many examples there are.
    pub fn examples(&self) -> usize {
        self.examples
    }

    /// The labels of the classes that were added, in the order of their scores.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.view().new_labels()
    }

    /// The number of classes, trained and added.
    pub(crate) fn classes(&self) -> usize {
        self.classes
    }

    /// The same examples, if they belong to `model`.
    pub(crate) fn for_model(&self, model: &Model) -> Result<Enrolled<&[u8]>> {
        if self.sizes == Sizes::of(&model.header, model.checksum) {
            Ok(self.view())
        } else {
            Err(Error::OtherModel)
        }
    }

    fn view(&self) -> Enrolled<&[u8]> {
        let Self { sizes, end, examples, classes, .. } = *self;
        Enrolled { buffer: self.buffer.as_ref(), sizes, end, examples, classes }
    }
}

impl<'a> Enrolled<&'a [u8]> {
    pub(crate) fn none(model: &Model) -> Self {
        Self::empty(model, &[])
    }

    pub(crate) fn walk(self) -> Examples<'a> {
        let rest = self.buffer.get(PREAMBLE..self.end).unwrap_or_default();
        Examples { rest, sizes: self.sizes, index: 0, classes: self.sizes.trained_classes }
    }

    pub(crate) fn references(self) -> impl Iterator<Item = Reference<'a>> + Clone {
        self.walk().map(|example| example.reference)
    }

    pub(crate) fn new_labels(self) -> impl Iterator<Item = &'a str> {
        self.walk().filter_map(|example| str::from_utf8(example.label?).ok())
    }
}

impl<B> Enrolled<B> {
    fn empty(model: &Model, buffer: B) -> Self {
        let sizes = Sizes::of(&model.header, model.checksum);
        Self { buffer, sizes, end: PREAMBLE, examples: 0, classes: sizes.trained_classes }
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>> Enrolled<B> {
    /// Starts with no examples. [`Header::enrolment_bytes`] sizes the buffer.
    pub fn new(model: &Model, buffer: B) -> Result<Self> {
        let mut enrolled = Self::empty(model, buffer);
        enrolled.room(0)?;
        enrolled.seal();
        Ok(enrolled)
    }

    /// Appends an example of `class`, whose generators and floats `fill` writes. If it does not fit,
    /// nothing changes.
    pub(crate) fn append(
        &mut self,
        class: usize,
        label: &str,
        fill: impl FnOnce(&mut [u8], &mut [[u8; 4]]),
    ) -> Result<()> {
        let (sizes, classes) = (self.sizes, self.classes.max(class + 1));
        let label = if class == self.classes { label.as_bytes() } else { &[] };
        let length = sizes.example_bytes(self.examples, classes, label.len());
        let (words, rest) = self.room(length)?.split_at_mut(8);
        write_words(words, &[class as u32, label.len() as u32]);
        let (text, rest) = rest.split_at_mut(label.len());
        text.copy_from_slice(label);
        let (generators, floats) = rest.split_at_mut(sizes.generators.bytes());
        generators.fill(0);
        fill(generators, floats.as_chunks_mut().0);
        (self.end, self.examples, self.classes) = (self.end + length, self.examples + 1, classes);
        self.seal();
        Ok(())
    }

    /// The next `length` bytes, if the checksum fits after them.
    fn room(&mut self, length: usize) -> Result<&mut [u8]> {
        let (needed, capacity) = (length.saturating_add(self.end + CHECKSUM), self.buffer.as_ref().len());
        let free =
            self.buffer.as_mut().get_mut(self.end..needed).ok_or(Error::Capacity { needed, capacity })?;
        Ok(&mut free[..length])
    }

    fn seal(&mut self) {
        let Some((body, rest)) = self.buffer.as_mut().split_at_mut_checked(self.end) else { return };
        write_words(body, &[MAGIC, VERSION, (self.end + CHECKSUM) as u32, self.sizes.model_checksum]);
        write_words(rest, &[checksum(body)]);
    }
}
