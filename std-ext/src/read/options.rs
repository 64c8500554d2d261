//! The choices that files cannot settle for themselves.

use crate::schema::{Decimal, Orientation, Role, Schema};
use crate::{ImageFeatures, Network, Preprocessing};

/// How to read files. The default suits most; a file that needs an option says so in its error.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// The width and height that images are scaled to; 32 × 32 if `None`.
    pub size: Option<(u16, u16)>,
    /// What is measured on each image.
    pub features: ImageFeatures,
    /// The network that describes each image, in place of `features`.
    pub network: Option<Network>,
    /// The array to take from a `.npz` or `.mat` file that holds several: a name, or a pattern of `*` and `?`.
    pub array: Option<String>,
    /// Where the frames lie in an array or a table; in rows if `None`, unless in doubt.
    pub orientation: Option<Orientation>,
    /// Whether a table has a header; recognised if `None`.
    pub header: Option<bool>,
    /// The decimal mark of a table; recognised if `None`.
    pub decimal: Option<Decimal>,
    /// The column of a long table that names the set; `set` if `None`.
    pub set_column: Option<String>,
    /// The column of a long table that names the class; `label` if `None`.
    pub label_column: Option<String>,
    /// The column that names the person, device or session; found by its usual names if `None`.
    pub group_column: Option<String>,
    /// A regular expression that finds the group in a set's name: its first capture, or else its match.
    pub group_pattern: Option<String>,
    /// Columns that are times, though their names do not say so.
    pub time_columns: Vec<String>,
    /// Columns that are not features, by name or by number from 1.
    pub ignored_columns: Vec<String>,
    /// Columns that are features, though they look like a time or a counter.
    pub kept_columns: Vec<String>,
    /// Whether each row of a table is a take of one channel with its label first, as in the UCR archive.
    pub take_per_row: bool,
    /// Whether a table is one take even where blank lines part it.
    pub whole: bool,
    /// What a model remembers of its training files; see [`expecting`](Self::expecting).
    pub schema: Schema,
    /// The sample rate that sound is resampled to; the median if `None`.
    pub sample_rate: Option<u32>,
    /// The `names` and `order` of [`Preprocessing::Table`]: a table with those names must have that order.
    pub column_hashes: Option<(u16, u16)>,
    /// The length that frames must have, if any.
    pub dimension: Option<usize>,
}

impl ReadOptions {
    /// Reads files as those behind a schema were read: its channels by name, at its rate, with its options.
    ///
    /// Options that are already given come first. A network that is not given is loaded from its old path.
    #[must_use]
    pub fn expecting(self, schema: &Schema) -> Self {
        Self {
            array: self.array.or_else(|| schema.array.clone()),
            orientation: self.orientation.or(schema.orientation),
            network: self.network.or_else(|| schema.network.as_ref().and_then(Network::find)),
            column_hashes: schema.hashes.or(self.column_hashes),
            schema: schema.clone(),
            ..self
        }
    }

    /// Returns the columns that are given a role, by name or by number.
    pub(crate) fn columns(&self) -> impl Iterator<Item = (&String, Role)> {
        let lists = [
            (self.label_column.as_slice(), Role::Label),
            (self.set_column.as_slice(), Role::Set),
            (self.group_column.as_slice(), Role::Group),
            (&self.time_columns, Role::Time),
            (&self.ignored_columns, Role::Ignored),
            (&self.kept_columns, Role::Channel),
        ];
        lists.into_iter().flat_map(|(names, role)| names.iter().map(move |name| (name, role)))
    }

    /// Reads files as those behind a model or a data set were read, and refuses another
    /// order of named columns.
    #[must_use]
    pub fn like(self, preprocessing: Preprocessing) -> Self {
        match preprocessing {
            Preprocessing::None => self,
            Preprocessing::Image { width, height, features } => {
                let network = self.network.filter(|_| features == ImageFeatures::Network);
                Self { size: Some((width, height)), features, network, ..self }
            }
            Preprocessing::Audio { sample_rate } => Self { sample_rate: Some(sample_rate), ..self },
            Preprocessing::Table { names, order } => Self { column_hashes: Some((names, order)), ..self },
        }
    }
}
