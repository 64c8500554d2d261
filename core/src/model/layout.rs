//! Where each section of a model lies.

use super::table::Shape;
use super::{Comparison, Header, Readout};

/// The checksum that ends a model.
pub(super) const CHECKSUM_BYTES: usize = 4;

/// The tables of a model, in the order in which they are stored after its labels and reference list.
pub(super) struct Layout {
    pub standardisation: Shape,
    pub projection: Shape,
    pub angle_weights: Shape,
    pub generators: Shape,
    pub mixings: Shape,
    pub readout: Shape,
    pub explained: Shape,
}

impl Header {
    /// The entries of a symmetric matrix over the space in which cones are compared.
    pub const fn folded_length(&self) -> usize {
        self.dimensions().saturating_mul(self.dimensions().saturating_add(1)) / 2
    }

    /// Where the projection and the references start. A model runs fastest with that on a cache line.
    pub const fn weights_start(&self) -> usize {
        let lists = self.classes.saturating_add(self.references).saturating_mul(4);
        let front = self.layout().standardisation.bytes();
        Self::BYTES.saturating_add(lists).saturating_add(self.label_bytes).saturating_add(front)
    }

    /// The length of the whole model.
    pub const fn file_bytes(&self) -> usize {
        let layout = self.layout();
        let sections = [
            self.weights_start(),
            layout.projection.bytes(),
            layout.angle_weights.bytes(),
            layout.generators.bytes(),
            layout.mixings.bytes(),
            layout.readout.bytes(),
            layout.explained.bytes(),
            CHECKSUM_BYTES,
        ];
        let (mut total, mut index) = (0usize, 0);
        while index < sections.len() {
            total = total.saturating_add(sections[index]);
            index += 1;
        }
        total
    }

    pub(super) const fn layout(&self) -> Layout {
        let generators = self.references.saturating_mul(self.rank);
        let weighs_angles = matches!(self.comparison, Comparison::Spans);
        Layout {
            standardisation: Shape::new(2 * self.standardised as usize, self.pooled(), false),
            projection: Shape::new(self.projection, self.lifted(), self.compact),
            angle_weights: Shape::new(weighs_angles as usize, self.angles, false),
            generators: Shape::new(generators, self.dimensions(), self.compact),
            mixings: Shape::new(if self.compact { 0 } else { generators }, self.rank, false),
            readout: match self.readout {
                Readout::Nearest => Shape::new(0, 0, false),
                Readout::Ridge => Shape::new(self.classes, self.references, self.compact),
                Readout::Folded => Shape::new(self.classes, self.folded_length(), self.compact),
            },
            explained: Shape::new(self.learning.explained, self.classes, self.compact),
        }
    }
}
