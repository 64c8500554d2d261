//! The tables of a model: the tag of each, and its shape under a spec.

use crate::spec::{Comparison, FrontEnd, MAX_VIEWS, ModelSpec, Precision, Readout, Space, Tag, View};

macro_rules! parts {
    ($(#[$doc:meta])* $name:ident { $($(#[$part_doc:meta])* $part:ident = $tag:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$part_doc])* $part,)*
        }

        impl $name {
            /// Every table, in the order in which they are written.
            pub const ALL: [Self; [$($tag),*].len()] = [$(Self::$part),*];

            pub(super) const fn tag(self) -> Tag {
                match self {
                    $(Self::$part => *$tag,)*
                }
            }

            pub(super) const fn from_tag(tag: &Tag) -> Option<Self> {
                match tag {
                    $($tag => Some(Self::$part),)*
                    _ => None,
                }
            }
        }
    };
}

parts! {
    /// A table that a model has once.
    Part {
        /// Where each label ends in the text.
        LabelEnds = b"ends",
        /// The labels, end to end.
        LabelText = b"text",
        /// A host's record of how it read the training files.
        Schema = b"schm",
        /// Each class's weights on the similarities, under a ridge read-out.
        Readout = b"ridg",
        /// The constant in each class's score.
        Bias = b"bias",
        /// The map from scores to the coordinates that the trained classes explain.
        Explained = b"expl",
        /// The examples that a host has enrolled.
        Enrolled = b"enrl",
    }
}

parts! {
    /// A table that each view has.
    ViewPart {
        /// A row of offsets and a row of scales, or each channel's offset and scale in a signal.
        Standardisation = b"norm",
        /// The least and the greatest of each standardised value in training.
        Range = b"rang",
        /// The map into the space of comparison. That of a timed view starts with its centre.
        Projection = b"proj",
        /// The weight of each canonical angle.
        AngleWeights = b"angl",
        /// Each reference's class and rank.
        References = b"refs",
        /// Each reference's generators, or the dictionary of a timed view.
        Generators = b"gens",
        /// Each reference's mixing, transposed.
        Mixings = b"mixs",
        /// Each class's weights, under a folded read-out.
        Folded = b"fold",
        /// The axes of each class's span.
        ClassSpans = b"clas",
    }
}

/// The size and precision of a table of weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// The number of rows.
    pub rows: usize,
    /// The weights in a row.
    pub columns: usize,
    /// How they are stored.
    pub precision: Precision,
}

impl Shape {
    /// Returns the shape of a table of `f32`s, or of any other 32-bit words.
    pub const fn words(rows: usize, columns: usize) -> Self {
        Self { rows, columns, precision: Precision::Float }
    }

    /// Returns the bytes of one row.
    pub const fn row_bytes(self) -> usize {
        match self.precision {
            Precision::Float => self.columns.saturating_mul(4),
            Precision::Quantized => self.columns.saturating_add(4),
        }
    }

    /// Returns the bytes of the whole table.
    pub const fn bytes(self) -> usize {
        self.rows.saturating_mul(self.row_bytes())
    }
}

impl Part {
    /// Returns the table's shape. One that is not made of words has no rows.
    pub const fn shape(self, spec: &ModelSpec) -> Shape {
        let (classes, precision) = (spec.classes, spec.precision);
        match (self, spec.readout) {
            (Self::LabelEnds, _) => Shape::words(1, classes),
            (Self::Readout, Readout::Ridge { references }) => {
                Shape { rows: classes, columns: references, precision }
            }
            (Self::Bias, _) => Shape::words(spec.biased as usize, classes),
            (Self::Explained, Readout::Novelty { references, .. }) => Shape::words(references, references),
            (Self::Explained, _) => Shape { rows: spec.learning.explained, columns: classes, precision },
            _ => Shape::words(0, 0),
        }
    }

    /// Returns the table's length.
    pub const fn bytes(self, spec: &ModelSpec) -> usize {
        match self {
            Self::LabelText => spec.label_bytes,
            Self::Schema => spec.schema_bytes,
            Self::Enrolled => spec.enrolled.bytes,
            _ => self.shape(spec).bytes(),
        }
    }
}

impl ViewPart {
    /// Returns the table's shape. One that is not made of words has no rows.
    #[inline(always)]
    pub const fn shape(self, spec: &ModelSpec, view: &View) -> Shape {
        let (references, precision) = (spec.readout.references(), spec.precision);
        let generators = references.saturating_mul(view.reference_rank);
        match self {
            Self::Standardisation if matches!(view.front_end, FrontEnd::Signal { .. }) => {
                Shape::words(spec.features, 2)
            }
            Self::Standardisation if view.normalisation.standardised => {
                let weights = if view.normalisation.weighted { spec.features } else { 0 };
                Shape::words(1, view.front_end.outputs().saturating_mul(2).saturating_add(weights))
            }
            Self::Projection if matches!(view.space, Space::Projected { .. }) => {
                Shape { rows: view.dimensions(), columns: view.cone_dimensions(), precision }
            }
            Self::Projection if view.is_timed() => {
                Shape { rows: view.dimensions() - 1, columns: view.cone_dimensions(), precision }
            }
            Self::AngleWeights => match view.comparison {
                Comparison::Spans { angles: Some(angles) } => Shape::words(1, angles),
                _ => Shape::words(0, 0),
            },
            Self::ClassSpans => match view.class_spans {
                Some(spans) => Shape {
                    rows: spec.classes.saturating_mul(spans.axes),
                    columns: view.cone_dimensions(),
                    precision,
                },
                None => Shape::words(0, 0),
            },
            Self::References => Shape::words(1, references),
            Self::Generators if view.is_timed() && references == 0 => {
                Shape { rows: view.folded_length(), columns: view.dimensions(), precision }
            }
            Self::Generators => Shape { rows: generators, columns: view.dimensions(), precision },
            Self::Mixings if matches!(precision, Precision::Float) && !view.is_timed() => {
                Shape::words(generators, view.reference_rank)
            }
            Self::Folded if matches!(spec.readout, Readout::Folded) => {
                Shape { rows: spec.classes, columns: view.folded_length(), precision }
            }
            _ => Shape { rows: 0, columns: 0, precision },
        }
    }

    /// Returns the table's length.
    pub const fn bytes(self, spec: &ModelSpec, view: &View) -> usize {
        match self {
            Self::Range if view.range.is_some() => view.front_end.outputs().saturating_mul(2),
            _ => self.shape(spec, view).bytes(),
        }
    }
}

/// The bytes of every table, each at the index of its part. One that a model lacks is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tables<B> {
    /// The tables of the whole model.
    pub shared: [B; Part::ALL.len()],
    /// The tables of each view.
    pub views: [[B; ViewPart::ALL.len()]; MAX_VIEWS],
}

/// What a model's file holds, in any version.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contents<'a> {
    pub spec: ModelSpec,
    /// The number by which enrolled examples name their model.
    pub identity: u32,
    pub tables: Tables<&'a [u8]>,
}

impl Contents<'_> {
    /// Returns contents whose tables are all empty.
    pub const fn new(spec: ModelSpec, identity: u32) -> Self {
        let tables = Tables { shared: [&[] as &[u8]; _], views: [[&[] as &[u8]; _]; _] };
        Self { spec, identity, tables }
    }

    /// Whether each table has the length that the spec gives it.
    pub const fn tables_fit(&self) -> bool {
        let (spec, mut fit, mut part) = (&self.spec, true, 0);
        while part < Part::ALL.len() {
            fit &= self.tables.shared[part].len() == Part::ALL[part].bytes(spec);
            part += 1;
        }
        let (mut views, mut tables) = (spec.views.as_slice(), self.tables.views.as_slice());
        while let ([view, later_views @ ..], [own, later_tables @ ..]) = (views, tables) {
            part = 0;
            while part < ViewPart::ALL.len() {
                fit &= own[part].len() == ViewPart::ALL[part].bytes(spec, view);
                part += 1;
            }
            (views, tables) = (later_views, later_tables);
        }
        fit
    }
}
