//! A model's spec and tables, and their encoding as bytes.

use conekit_core::WeightedCone;
use conekit_core::internal::{Part, PreparedCone, Shape, Tables, ViewPart, checksum, encode_row, write};
use conekit_core::spec::{Decision, ModelSpec, Precision};

use super::Model;
use crate::owned_cone::OwnedCone;
use crate::{Matrix, Result, Rows, TrainError, Workspace};

/// A model that is being put together. A table that has not been set is written as zeros.
#[derive(Clone)]
pub(crate) struct ModelWriter {
    pub spec: ModelSpec,
    pub tables: Tables<Vec<u8>>,
}

impl From<&Model> for ModelWriter {
    fn from(model: &Model) -> Self {
        let Tables { shared, views } = model.borrowed().tables();
        let tables = Tables { shared: shared.map(Vec::from), views: views.map(|view| view.map(Vec::from)) };
        Self { spec: *model.header(), tables }
    }
}

impl ModelWriter {
    /// Starts a model with its labels, and the record of how its files were read.
    pub fn new(spec: ModelSpec, labels: &[&str], schema: &[u8]) -> Self {
        let (mut tables, mut end) = (Tables::<Vec<u8>>::default(), 0);
        for label in labels {
            end += label.len();
            tables.shared[Part::LabelEnds as usize].extend((end as u32).to_le_bytes());
        }
        tables.shared[Part::LabelText as usize] = labels.concat().into_bytes();
        tables.shared[Part::Schema as usize] = schema.into();
        Self {
            spec: ModelSpec { classes: labels.len(), label_bytes: end, schema_bytes: schema.len(), ..spec },
            tables,
        }
    }

    /// Sets a table of weights, in the precision that the spec gives it.
    pub fn set(&mut self, part: Part, rows: Rows<f32>) {
        self.tables.shared[part as usize] = encoded(rows, part.shape(&self.spec).precision);
    }

    /// Appends rows to one of a view's tables of weights.
    pub fn extend(&mut self, view: usize, part: ViewPart, rows: Rows<f32>) {
        let precision = part.shape(&self.spec, &self.spec.views[view]).precision;
        self.tables.views[view][part as usize].extend(encoded(rows, precision));
    }

    /// Sets a view's references, each with its class, after the view's projection.
    pub fn set_references(
        &mut self,
        index: usize,
        references: &[(OwnedCone, usize)],
        projection: Option<&Matrix>,
    ) -> Result<()> {
        let (view, mut workspace) = (self.spec.views[index], Workspace::default());
        let (rank, dimensions) = (view.reference_rank, view.dimensions());
        let need = PreparedCone::<f32>::need(rank, dimensions).and(PreparedCone::<f32>::loading_need(rank));
        let quantized = self.spec.precision == Precision::Quantized;
        for (cone, class) in references {
            let projected = projection.map(|axes| Matrix::products(cone.generators.rows(), axes.rows()));
            let generators = projected.as_ref().unwrap_or(&cone.generators).rows();
            let mut scratch = workspace.lend(need);
            let mut prepared = PreparedCone::new(rank, dimensions, &mut scratch)?;
            prepared.load(WeightedCone { generators, masses: &cone.masses }, view.comparison, scratch)?;
            let (generators, mixing) = (prepared.generators(), prepared.mixing());
            let counts = [*class, mixing.count()].map(|count| (count as u16).to_le_bytes());
            self.tables.views[index][ViewPart::References as usize].extend(counts.as_flattened());

            // A quantized reference keeps its masses as lengths, and its mixing is worked out when it is needed.
            let entry = |rows: Rows<f32>, row: usize, column: usize| {
                rows.row(row).get(column).copied().unwrap_or(0.0)
            };
            let length = |row| if quantized { entry(Rows::single(prepared.masses()), 0, row) } else { 1.0 };
            let padded =
                Matrix::from_fn(rank, dimensions, |row, column| length(row) * entry(generators, row, column));
            self.extend(index, ViewPart::Generators, padded.rows());
            if !quantized {
                let transposed = Matrix::from_fn(rank, rank, |row, column| entry(mixing, column, row));
                self.extend(index, ViewPart::Mixings, transposed.rows());
            }
        }
        Ok(())
    }

    /// Writes a new model, whose identity is the checksum of all else. It fails past the format's size.
    pub fn write(&self) -> Result<Model> {
        self.write_as(checksum(&self.body(0)?))
    }

    /// Writes a model that takes the examples enrolled for `identity`. It fails past the format's size.
    pub fn write_as(&self, identity: u32) -> Result<Model> {
        let mut bytes = self.body(identity)?;
        bytes.extend(checksum(&bytes).to_le_bytes());
        Model::from_bytes(bytes)
    }

    fn body(&self, identity: u32) -> Result<Vec<u8>> {
        /// Room for the model to align its bytes without moving them to a larger buffer.
        const SPARE: usize = 64;
        let length = self.spec.file_bytes();
        u32::try_from(length).map_err(|_| TrainError::TooLarge { bytes: length })?;
        let mut bytes = Vec::with_capacity(length + SPARE);
        write(&self.spec, identity, &self.tables, |part| bytes.extend_from_slice(part));
        Ok(bytes)
    }
}

impl Model {
    /// Returns the same model, accepting sets whose confidence is at least `threshold`. −∞ accepts all.
    ///
    /// Examples that were enrolled for this model serve the new one too. It fails if `threshold` is NaN.
    pub fn with_threshold(&self, threshold: f32) -> Result<Self> {
        self.changed(|spec| spec.decision = Decision::from_threshold(threshold))
    }

    /// Returns the same model of states, needing `factor` times the evidence for a change of state.
    ///
    /// Above 1 its spans are steadier and come later. A model with no window is unchanged. It fails unless `factor`
    /// is positive and finite.
    pub fn with_steadiness(&self, factor: f32) -> Result<Self> {
        self.changed(|spec| spec.window.iter_mut().for_each(|window| window.penalty *= factor))
    }

    /// Returns the same tables and identity under other settings.
    pub(crate) fn changed(&self, change: impl FnOnce(&mut ModelSpec)) -> Result<Self> {
        let mut writer = ModelWriter::from(self);
        change(&mut writer.spec);
        writer.write_as(self.borrowed().identity())
    }
}

fn encoded(rows: Rows<f32>, precision: Precision) -> Vec<u8> {
    let shape = Shape { rows: rows.count(), columns: rows.dimension(), precision };
    let mut bytes = vec![0; shape.bytes()];
    let stored = bytes.chunks_mut(shape.row_bytes().max(1));
    stored.zip(rows.iter()).for_each(|(stored, row)| encode_row(row, 1.0, precision, stored));
    bytes
}
