//! A model's parts, and their encoding as bytes.

use conekit_core::model::{Header, checksum, encode_row, row_bytes};
use conekit_core::{PreparedCone, WeightedCone};

use super::standardise::Standardisation;
use crate::summary::Summary;
use crate::{Error, Matrix, Model, Result, Rows, Workspace};

pub(super) struct Blueprint<'a> {
    pub header: Header,
    labels: &'a [&'a str],
    /// Each reference's class and rank.
    references: Vec<u8>,
    /// Every table before the read-out.
    tables: Vec<u8>,
}

impl<'a> Blueprint<'a> {
    /// `header` has every setting; the counts come from the parts.
    pub fn new(
        header: Header,
        labels: &'a [&'a str],
        standardisation: &Standardisation,
        projection: Option<&Matrix>,
        angle_weights: &[f32],
        references: &[(Summary, usize)],
    ) -> Result<Self> {
        let header = Header {
            classes: labels.len(),
            label_bytes: labels.iter().map(|label| label.len()).sum(),
            lift: standardisation.lift,
            projection: projection.map_or(0, Matrix::count),
            references: references.len(),
            // Short sets would leave most rows empty.
            rank: references.iter().map(|(cone, _)| cone.masses.len().max(1)).max().unwrap_or(header.rank),
            shortlist: header.shortlist.min(references.len()),
            ..header
        };
        if u32::try_from(header.file_bytes()).is_err() {
            return Err(Error::invalid(
                "the model would pass the limit of 4 GiB; lower the rank or the dimensions".into(),
            ));
        }
        let mut blueprint = Self { header, labels, references: Vec::new(), tables: Vec::new() };
        blueprint
            .tables
            .extend([&standardisation.offsets, &standardisation.scales].into_iter().flatten().flatten());
        projection.inspect(|projection| push_table(&mut blueprint.tables, projection.rows(), header.compact));
        push_table(&mut blueprint.tables, Rows::single(angle_weights), false);

        let (mut mixings, mut workspace) = (Vec::new(), Workspace::default());
        for (summary, class) in references {
            let projected = projection.map(|axes| Matrix::products(summary.generators.rows(), axes.rows()));
            let generators = projected.as_ref().unwrap_or(&summary.generators).rows();
            let cone = WeightedCone { generators, masses: &summary.masses };
            blueprint.push_reference(cone, *class, &mut mixings, &mut workspace)?;
        }
        blueprint.tables.append(&mut mixings);
        Ok(blueprint)
    }

    fn push_reference(
        &mut self,
        cone: WeightedCone<f32>,
        class: usize,
        mixings: &mut Vec<u8>,
        workspace: &mut Workspace<f32>,
    ) -> Result<()> {
        let (Header { rank, compact, .. }, dimensions) = (self.header, self.header.dimensions());
        let need = PreparedCone::<f32>::need(rank, dimensions).and(PreparedCone::<f32>::loading_need(rank));
        let mut scratch = workspace.lend(need);
        let mut prepared = PreparedCone::new(rank, dimensions, &mut scratch)?;
        prepared.load(cone, &self.header, scratch)?;
        let (generators, mixing) = (prepared.generators(), prepared.mixing());
        self.references
            .extend([class, mixing.count()].into_iter().flat_map(|count| (count as u16).to_le_bytes()));

        // A compact reference keeps its masses as lengths, and its mixing is worked out when it is needed.
        let entry =
            |rows: Rows<f32>, row: usize, column: usize| rows.row(row).get(column).copied().unwrap_or(0.0);
        let length = |row| if compact { entry(Rows::single(prepared.masses()), 0, row) } else { 1.0 };
        let padded =
            Matrix::from_fn(rank, dimensions, |row, column| length(row) * entry(generators, row, column));
        push_table(&mut self.tables, padded.rows(), compact);
        if !compact {
            push_table(
                mixings,
                Matrix::from_fn(rank, rank, |row, column| entry(mixing, column, row)).rows(),
                false,
            );
        }
        Ok(())
    }

    /// The model with these last tables, or with zeros in their place.
    pub fn encode(&self, readout: &[Matrix]) -> Result<Model> {
        let length = self.header.file_bytes();
        let mut bytes = Vec::with_capacity(length);
        bytes.extend(self.header.encode());
        let mut end = 0;
        for label in self.labels {
            end += label.len() as u32;
            bytes.extend(end.to_le_bytes());
        }
        bytes.extend(self.labels.concat().into_bytes());
        bytes.extend(&self.references);
        bytes.extend(&self.tables);
        readout.iter().for_each(|table| push_table(&mut bytes, table.rows(), self.header.compact));
        bytes.resize(length - 4, 0);
        sealed(bytes)
    }
}

impl Model {
    /// The same model, accepting sets whose confidence is at least `threshold`.
    pub fn with_threshold(&self, threshold: f32) -> Result<Self> {
        self.with_header(Header { threshold, ..*self.header() })
    }

    /// The same tables under other settings.
    pub(crate) fn with_header(&self, header: Header) -> Result<Self> {
        sealed([&header.encode(), &self.as_bytes()[Header::BYTES..self.as_bytes().len() - 4]].concat())
    }
}

fn sealed(mut bytes: Vec<u8>) -> Result<Model> {
    bytes.extend(checksum(&bytes).to_le_bytes());
    Model::from_bytes(bytes)
}

fn push_table(bytes: &mut Vec<u8>, rows: Rows<f32>, compact: bool) {
    for row in rows.iter() {
        let start = bytes.len();
        bytes.resize(start + row_bytes(row.len(), compact), 0);
        encode_row(row, 1.0, compact, &mut bytes[start..]);
    }
}
