//! Enrolled examples, one after another, as a model and a device's store both hold them.

use super::container::{take, word};
use super::parts::Shape;
use super::weights::Table;
use crate::spec::{EnrolledCount, ModelSpec, View};

/// The bit of an example's first word that marks it as outside the range of training.
pub(crate) const OUT_OF_RANGE: u32 = 1 << 31;
/// The bit that marks an example as part of a normal that takes the place of the trained one.
pub(crate) const OWN_NORMAL: u32 = 1 << 30;

/// The sizes that the layout of an example takes from its model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Layout {
    trained_classes: usize,
    explained: usize,
    /// The bytes of the cones of all views.
    pub cone_bytes: usize,
    kernel: bool,
}

impl Layout {
    pub const fn of(spec: &ModelSpec) -> Self {
        let (mut views, mut cone_bytes) = (spec.views.as_slice(), 0usize);
        while let [view, rest @ ..] = views {
            (views, cone_bytes) = (rest, cone_bytes.saturating_add(cone_shape(spec, view).bytes()));
        }
        let (trained_classes, explained) = (spec.classes, spec.learning.explained);
        Self { trained_classes, explained, cone_bytes, kernel: spec.readout.is_kernel() }
    }

    /// Returns the bytes of the floats that a kernel read-out keeps with the last of some examples.
    const fn float_bytes(self, count: EnrolledCount) -> usize {
        let classes = self.trained_classes.saturating_add(count.classes);
        let floats = self.explained.saturating_add(classes).saturating_add(count.examples);
        if self.kernel { floats.saturating_mul(4) } else { 0 }
    }

    /// Returns the bytes of the last of some examples, without its label.
    pub const fn example_bytes(self, count: EnrolledCount) -> usize {
        self.float_bytes(count).saturating_add(self.cone_bytes).saturating_add(8)
    }
}

/// Returns the shape in which an example stores its cone of one view.
pub(crate) const fn cone_shape(spec: &ModelSpec, view: &View) -> Shape {
    let rows = if view.is_timed() { view.reference_rank } else { view.cone.rank() };
    Shape { rows, columns: view.dimensions(), precision: spec.precision }
}

/// One enrolled example.
pub(crate) struct Example<'a> {
    pub class: usize,
    pub out_of_range: bool,
    pub own_normal: bool,
    /// The label, if this example added its class.
    label: Option<&'a [u8]>,
    cones: &'a [u8],
    /// Its share of the correction to a kernel read-out.
    pub floats: &'a [[u8; 4]],
}

impl<'a> Example<'a> {
    /// Returns its cone of one view: each generator times its mass.
    pub fn cone(&self, spec: &ModelSpec, view: usize) -> Table<'a> {
        let mut shapes = spec.views.iter().map(|view| cone_shape(spec, view));
        let start: usize = shapes.by_ref().take(view).map(Shape::bytes).sum();
        Table::new(self.cones.get(start..).unwrap_or_default(), shapes.next().unwrap_or(Shape::words(0, 0)))
    }
}

/// A checked run of examples.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Examples<'a> {
    pub bytes: &'a [u8],
    pub layout: Layout,
    pub count: EnrolledCount,
}

impl<'a> Examples<'a> {
    /// Counts the examples in `bytes`, unless one is malformed.
    pub const fn check(bytes: &'a [u8], layout: Layout) -> Option<Self> {
        let mut walk = Walk::new(bytes, layout);
        while let Some(example) = walk.step() {
            if matches!(example.label, Some(label) if str::from_utf8(label).is_err()) {
                return None;
            }
        }
        let count = EnrolledCount { bytes: bytes.len(), ..walk.count };
        if walk.rest.is_empty() { Some(Self { bytes, layout, count }) } else { None }
    }

    /// Returns the number of classes, trained and added.
    pub fn classes(&self) -> usize {
        self.layout.trained_classes + self.count.classes
    }

    pub fn iter(&self) -> Walk<'a> {
        Walk::new(self.bytes, self.layout)
    }

    /// Returns the labels of the classes that the examples added.
    pub fn labels(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.iter().filter_map(|example| str::from_utf8(example.label?).ok())
    }
}

/// Walks examples. It stops early at one that is malformed.
#[derive(Clone)]
pub(crate) struct Walk<'a> {
    rest: &'a [u8],
    layout: Layout,
    count: EnrolledCount,
}

impl<'a> Walk<'a> {
    const fn new(rest: &'a [u8], layout: Layout) -> Self {
        Self { rest, layout, count: EnrolledCount { examples: 0, classes: 0, bytes: 0 } }
    }

    const fn step(&mut self) -> Option<Example<'a>> {
        let Self { mut rest, layout, mut count } = *self;
        let (Some(first), Some(label_bytes)) = (word(&mut rest), word(&mut rest)) else { return None };
        let (class, known) =
            ((first & !(OUT_OF_RANGE | OWN_NORMAL)) as usize, layout.trained_classes + count.classes);
        count.examples += 1;
        count.classes += (class == known) as usize;
        let (Some(label), Some(cones), Some(floats), true) = (
            take(&mut rest, label_bytes as usize),
            take(&mut rest, layout.cone_bytes),
            take(&mut rest, layout.float_bytes(count)),
            class == known || (class < known && label_bytes == 0),
        ) else {
            return None;
        };
        (self.rest, self.count) = (rest, count);
        Some(Example {
            class,
            out_of_range: first & OUT_OF_RANGE != 0,
            own_normal: first & OWN_NORMAL != 0,
            label: if class == known { Some(label) } else { None },
            cones,
            floats: floats.as_chunks().0,
        })
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Example<'a>;

    #[inline]
    fn next(&mut self) -> Option<Example<'a>> {
        if self.rest.is_empty() { None } else { self.step() }
    }
}
