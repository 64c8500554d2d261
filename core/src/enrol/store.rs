//! Examples learnt on the device, kept in a byte buffer that is also their saved form.

use crate::format::container::{CHECKSUM_BYTES, VERSION, checksum, verified, word, write_words};
use crate::format::examples::{Examples, Layout};
use crate::math::slice::Slice;
use crate::spec::{EnrolledCount, ModelSpec};
use crate::{Error, Model, Result};

const MAGIC: u32 = u32::from_le_bytes(*b"CENR");
/// The bytes of the magic number, the version, the length and the model's identity.
const PREAMBLE: usize = 16;

/// Examples learnt after training, by [`Recognizer::enrol`](crate::Recognizer::enrol).
///
/// They live in a byte buffer `B`, such as an array. [`as_bytes`](Self::as_bytes) is ready to save at any
/// time, and [`restore`](Self::restore) reads it in place.
#[derive(Clone, Copy, Debug)]
pub struct Enrolled<B> {
    buffer: B,
    identity: u32,
    layout: Layout,
    /// The examples that the model holds itself. The buffer starts with a copy of them.
    inherited: EnrolledCount,
    count: EnrolledCount,
}

/// The places in which a new example is written.
pub(super) struct Room<'a> {
    pub cones: &'a mut [u8],
    pub floats: &'a mut [[u8; 4]],
}

impl ModelSpec {
    /// Returns a buffer length that holds `examples` enrolled examples, whose new labels total `label_bytes`.
    pub const fn enrolment_bytes(&self, examples: usize, label_bytes: usize) -> usize {
        // On average an example has half of the others before it, and each of those may add a class.
        let (own, half) = (self.enrolled, examples.div_ceil(2));
        let middle = EnrolledCount {
            examples: own.examples.saturating_add(half).saturating_add(1),
            classes: own.classes.saturating_add(half).saturating_add(1),
            ..own
        };
        let all = Layout::of(self).example_bytes(middle).saturating_mul(examples);
        all.saturating_add(label_bytes).saturating_add(own.bytes).saturating_add(PREAMBLE + CHECKSUM_BYTES)
    }
}

impl<B: AsRef<[u8]>> Enrolled<B> {
    /// Checks examples that were saved for `model` at the start of `buffer`. Room after them takes more.
    ///
    /// It fails if they are damaged, of a later version, or were made for another model.
    pub fn restore(model: &Model, buffer: B) -> Result<Self> {
        let bytes = buffer.as_ref();
        let mut preamble = bytes;
        let [magic, version, length, identity] = [(); 4].map(|()| word(&mut preamble).unwrap_or(0));
        if magic == MAGIC && version > VERSION {
            return Err(Error::NewerVersion { version });
        }
        if magic != MAGIC || version == 0 {
            return Err(Error::Damaged);
        }
        let short = Error::Length { expected: length as usize, found: bytes.len() };
        let body = verified(bytes.get(..length as usize).ok_or(short)?).ok_or(Error::Damaged)?;
        let Examples { bytes: own, layout, count: inherited } = model.examples;
        let saved = body.get(PREAMBLE..).ok_or(Error::Damaged)?;
        if identity != model.identity() || !saved.starts_with(own) {
            return Err(Error::OtherModel);
        }
        let count = Examples::check(saved, layout).ok_or(Error::Damaged)?.count;
        Ok(Self { buffer, identity, layout, inherited, count })
    }

    /// Returns the bytes to save.
    pub fn as_bytes(&self) -> &[u8] {
        self.buffer.as_ref().get(..self.end() + CHECKSUM_BYTES).unwrap_or_default()
    }

    /// Returns how many examples have been enrolled, beyond any that the model holds itself.
    pub fn examples(&self) -> usize {
        self.count.examples.saturating_sub(self.inherited.examples)
    }

    /// Returns the labels of the classes that were added to the model's, in the order of their scores.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.all().labels().skip(self.inherited.classes)
    }

    /// Returns every example as a model's table holds them.
    #[cfg(feature = "std")]
    #[doc(hidden)]
    pub fn table(&self) -> &[u8] {
        self.all().bytes
    }

    /// Returns every example, if they belong to `model`.
    pub(crate) fn for_model(&self, model: &Model) -> Result<Examples<'_>> {
        let belongs = (self.identity, self.layout, self.inherited)
            == (model.identity(), model.examples.layout, model.examples.count);
        if belongs { Ok(self.all()) } else { Err(Error::OtherModel) }
    }

    fn all(&self) -> Examples<'_> {
        let bytes = self.buffer.as_ref().get(PREAMBLE..self.end()).unwrap_or_default();
        Examples { bytes, layout: self.layout, count: self.count }
    }

    /// Returns where the examples end and the checksum starts.
    fn end(&self) -> usize {
        PREAMBLE + self.count.bytes
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>> Enrolled<B> {
    /// Starts with no examples. It fails if the buffer is shorter than [`ModelSpec::enrolment_bytes`] of none.
    pub fn new(model: &Model, buffer: B) -> Result<Self> {
        let Examples { bytes, layout, count: inherited } = model.examples;
        let count = EnrolledCount::default();
        let mut enrolled = Self { buffer, identity: model.identity(), layout, inherited, count };
        enrolled.room(bytes.len())?.copy_from(bytes);
        enrolled.count = inherited;
        enrolled.seal();
        Ok(enrolled)
    }

    /// Appends an example of `class`, whose cones and floats `fill` writes. After an error nothing has changed.
    pub(super) fn append(
        &mut self,
        class: usize,
        label: &str,
        flags: u32,
        fill: impl FnOnce(Room) -> Result<()>,
    ) -> Result<()> {
        let (layout, adds_class) = (self.layout, class == self.all().classes());
        let label = if adds_class { label.as_bytes() } else { &[] };
        let classes = self.count.classes + usize::from(adds_class);
        let count = EnrolledCount { examples: self.count.examples + 1, classes, ..self.count };
        let length = layout.example_bytes(count).saturating_add(label.len());
        let mut room = self.room(length)?;
        room.fill(0);
        let mut next = |length: usize| room.split_off_mut(..length).unwrap_or_default();
        write_words(next(8), &[class as u32 | flags, label.len() as u32]);
        next(label.len()).copy_from(label);
        let filled = fill(Room { cones: next(layout.cone_bytes), floats: room.as_chunks_mut().0 });
        if filled.is_ok() {
            self.count = EnrolledCount { bytes: count.bytes + length, ..count };
        }
        self.seal();
        filled
    }

    /// Returns the next `length` bytes, if the checksum fits after them.
    fn room(&mut self, length: usize) -> Result<&mut [u8]> {
        let (start, capacity) = (self.end(), self.buffer.as_ref().len());
        let needed = length.saturating_add(start + CHECKSUM_BYTES);
        let free = self.buffer.as_mut().get_mut(start..needed).and_then(|free| free.get_mut(..length));
        free.ok_or(Error::Capacity { needed, capacity })
    }

    fn seal(&mut self) {
        let end = self.end();
        let Some((body, rest)) = self.buffer.as_mut().split_at_mut_checked(end) else { return };
        write_words(body, &[MAGIC, VERSION, (end + CHECKSUM_BYTES) as u32, self.identity]);
        write_words(rest, &[checksum(body)]);
    }
}
