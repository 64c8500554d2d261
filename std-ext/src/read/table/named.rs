//! Named columns that are already in memory, such as those of a data frame.

use super::columns::Columns;
use super::head::Head;
use super::row::Row;
use super::rows::SAMPLE_ROWS;
use crate::read::{ReadOptions, Recording};
use crate::{InputError, Matrix, Result, Rows};

impl Recording {
    /// Returns the channels of a table of numbers, with their names and rate, by the roles that a file's
    /// columns would have. All rows are one take.
    ///
    /// It fails unless each column has one name, if a channel is not finite as an `f32`, or if one that the
    /// options expect is missing.
    pub fn from_columns(names: &[String], table: Rows<f64>, options: &ReadOptions) -> Result<Self> {
        let (found, frames) = (table.dimension(), table.count());
        if found != names.len() {
            let (expected, other) = (names.len(), "its names".into());
            return Err(InputError::Dimension { found, expected, frames, other }.into());
        }
        let text = |values: &[f64]| Row::new(0, values.iter().map(f64::to_string));
        let data: Vec<_> = table.iter().take(SAMPLE_ROWS).map(text).collect();
        let head = Head::named(Row::new(0, names), 0);
        let columns = Columns::new(&head, &data.iter().collect::<Vec<_>>(), options)?;
        let values = table.iter().flat_map(|row| columns.channels.iter().map(|&column| row[column] as f32));
        let readings = |column: usize| table.iter().map(|row| row[column]).collect::<Vec<_>>();
        Ok(Self {
            channels: columns.channel_names.clone(),
            rate: columns.clock.and_then(|(column, _)| columns.pace(&readings(column))?.rate),
            ..Self::new(Matrix::new(values.collect(), columns.channels.len())?)
        })
    }
}
