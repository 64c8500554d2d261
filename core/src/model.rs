//! A model read in place from bytes.

use crate::format::container::verified;
use crate::format::examples::{Examples, Layout};
use crate::format::parts::{Contents, Part, ViewPart};
use crate::format::weights::Table;
use crate::view::builder::ConeBuilder;

use crate::spec::{ModelSpec, View};
use crate::{Error, Real, Result, Rows, Sample, Scratch, format};

/// A trained classifier: a view of bytes, which may stay in flash at any alignment.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    contents: Contents<'a>,
    label_text: &'a str,
    /// The examples that a host has enrolled into it.
    pub(crate) examples: Examples<'a>,
    /// Whether all views are timed, or none, if they agree.
    all_timed: Option<bool>,
}

impl<'a> Model<'a> {
    /// Checks a model's bytes. It fails if they are not a model, are damaged, or are of a later version.
    ///
    /// In a `static` this runs at compile time. The view then takes no RAM, and the checks no flash.
    pub const fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        match Self::without_checksum(bytes) {
            Ok(_) if verified(bytes).is_none() => Err(Error::Damaged),
            checked => checked,
        }
    }

    /// Checks all of a model's bytes but the checksum, for bytes that have passed it before.
    ///
    /// It fails as [`from_bytes`](Self::from_bytes) does.
    pub const fn without_checksum(bytes: &'a [u8]) -> Result<Self> {
        let mut contents = match format::decode(bytes) {
            Ok(contents) => contents,
            Err(error) => return Err(error),
        };
        let shared = &contents.tables.shared;
        let (Ok(label_text), Some(examples)) = (
            str::from_utf8(shared[Part::LabelText as usize]),
            Examples::check(shared[Part::Enrolled as usize], Layout::of(&contents.spec)),
        ) else {
            return Err(Error::Damaged);
        };
        contents.spec.enrolled = examples.count;
        let model =
            Self { contents, label_text, examples, all_timed: all_timed(contents.spec.views.as_slice()) };
        if model.labels_fit() && model.references_fit() { Ok(model) } else { Err(Error::Damaged) }
    }

    const fn labels_fit(&self) -> bool {
        let (mut class, mut bytes) = (0, 0);
        while let Some(label) = self.trained_label(class) {
            (class, bytes) = (class + 1, bytes + label.len());
        }
        class == self.header().classes && bytes == self.label_text.len()
    }

    const fn references_fit(&self) -> bool {
        let (spec, mut index) = (self.header(), 0);
        while let Some(view) = self.view(index) {
            let mut entries = view.bytes(ViewPart::References).as_chunks().0;
            while let [entry, rest @ ..] = entries {
                let (class, rank) = class_and_rank(*entry);
                if class >= spec.classes || rank > view.spec.reference_rank {
                    return false;
                }
                entries = rest;
            }
            index += 1;
        }
        true
    }

    /// Returns the model's settings and sizes.
    pub const fn header(&self) -> &ModelSpec {
        &self.contents.spec
    }

    /// Returns the label of a class, trained or enrolled by a host.
    pub fn label(&self, class: usize) -> Option<&'a str> {
        self.label_among(&self.examples, class)
    }

    /// Returns the labels, in the order of the scores.
    pub fn labels(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let (ends, text) = (self.bytes(Part::LabelEnds).as_chunks().0, self.label_text);
        (0..ends.len()).filter_map(move |class| label(ends, text, class)).chain(self.examples.labels())
    }

    /// Returns the label of a class that is trained, or was added by `examples`.
    #[inline(always)]
    pub(crate) fn label_among<'r>(&self, examples: &Examples<'r>, class: usize) -> Option<&'r str>
    where
        'a: 'r,
    {
        match class.checked_sub(self.header().classes) {
            Some(added) if examples.count.classes > 0 => examples.labels().nth(added),
            _ => self.trained_label(class),
        }
    }

    const fn trained_label(&self, class: usize) -> Option<&'a str> {
        label(self.bytes(Part::LabelEnds).as_chunks().0, self.label_text, class)
    }

    /// Returns the number by which enrolled examples name this model. A new threshold does not change it.
    pub const fn identity(&self) -> u32 {
        self.contents.identity
    }

    /// Returns the bytes of every table, for a host to write the model again.
    #[cfg(feature = "std")]
    #[doc(hidden)]
    pub const fn tables(&self) -> &format::parts::Tables<&'a [u8]> {
        &self.contents.tables
    }

    pub(crate) const fn bytes(&self, part: Part) -> &'a [u8] {
        self.contents.tables.shared[part as usize]
    }

    #[inline(always)]
    pub(crate) const fn table(&self, part: Part) -> Table<'a> {
        Table::new(self.bytes(part), part.shape(self.header()))
    }

    #[inline(always)]
    pub(crate) const fn view(&self, index: usize) -> Option<StoredView<'_>> {
        let (model, tables) = (self.header(), &self.contents.tables.views);
        match (model.views.as_slice().split_at_checked(index), tables.split_at_checked(index)) {
            (Some((_, [spec, ..])), Some((_, [tables, ..]))) => {
                Some(StoredView { index, model, spec, tables })
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn views(&self) -> impl Iterator<Item = StoredView<'_>> {
        (0..self.header().views.len()).map_while(|index| self.view(index))
    }

    /// Adds frames to the state of a view at the front of `memory`, and takes that off.
    #[inline(always)]
    pub(crate) fn push_to<T: Real, S: Sample<T>>(
        &self,
        view: StoredView,
        frames: Rows<S>,
        memory: &mut Scratch<T>,
    ) -> Result<()> {
        let builder = view.builder();
        if self.is_timed(view.spec) {
            builder.push_timed(frames, memory)
        } else {
            builder.push(frames, memory)
        }
    }

    /// Returns the offset and the scale of each channel of a raw signal, or nothing if the model has no such view.
    #[doc(hidden)]
    #[inline(always)]
    pub fn channel_scales(&self) -> &[[[u8; 4]; 2]] {
        let view = self.view(0).filter(|view| self.is_timed(view.spec));
        view.map_or(&[], |view| view.bytes(ViewPart::Standardisation).as_chunks().0.as_chunks().0)
    }

    /// Returns whether a view is timed. Asking the model lets the compiler drop a kind of view that it lacks.
    #[inline(always)]
    pub(crate) fn is_timed(&self, view: &View) -> bool {
        self.all_timed.unwrap_or(view.is_timed())
    }
}

const fn all_timed(mut views: &[View]) -> Option<bool> {
    let (mut any, mut all) = (false, true);
    while let [view, rest @ ..] = views {
        (views, any, all) = (rest, any || view.is_timed(), all && view.is_timed());
    }
    if any == all { Some(all) } else { None }
}

/// One view of a model, with its tables.
#[derive(Clone, Copy)]
pub(crate) struct StoredView<'m> {
    pub index: usize,
    pub model: &'m ModelSpec,
    pub spec: &'m View,
    tables: &'m [&'m [u8]; ViewPart::ALL.len()],
}

impl<'m> StoredView<'m> {
    #[inline(always)]
    pub const fn bytes(self, part: ViewPart) -> &'m [u8] {
        self.tables[part as usize]
    }

    #[inline(always)]
    pub const fn table(self, part: ViewPart) -> Table<'m> {
        Table::new(self.bytes(part), part.shape(self.model, self.spec))
    }

    #[inline(always)]
    pub fn builder(self) -> ConeBuilder<'m> {
        let mut builder = ConeBuilder::new(self.spec, self.bytes(ViewPart::Standardisation));
        builder.is_sound = self.model.is_sound();
        builder
    }

    /// Returns each reference's class, and the rank of its span.
    pub fn references(self) -> impl Iterator<Item = (usize, usize)> + Clone + use<'m> {
        self.bytes(ViewPart::References).as_chunks().0.iter().map(|&entry| class_and_rank(entry))
    }
}

const fn class_and_rank([a, b, c, d]: [u8; 4]) -> (usize, usize) {
    (u16::from_le_bytes([a, b]) as usize, u16::from_le_bytes([c, d]) as usize)
}

/// Returns the text from the end of the class before to the end of this one.
const fn label<'a>(ends: &[[u8; 4]], text: &'a str, class: usize) -> Option<&'a str> {
    let (start, end) = match ends.split_at_checked(class) {
        Some(([], [end, ..])) => (0, u32::from_le_bytes(*end)),
        Some(([.., start], [end, ..])) => (u32::from_le_bytes(*start), u32::from_le_bytes(*end)),
        _ => return None,
    };
    let Some((so_far, _)) = text.split_at_checked(end as usize) else { return None };
    let Some((_, label)) = so_far.split_at_checked(start as usize) else { return None };
    Some(label)
}
