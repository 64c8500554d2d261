//! The names of a table's features. Features go by their places, so a model keeps hashes of their order.

use super::columns::Columns;
use super::header::Head;
use super::number::is_number;
use crate::input::ReadOptions;
use crate::{Preprocessing, Result};

/// The names in lower case, or none if they are only numbers.
pub(super) fn of_features(head: &Head, columns: &Columns) -> Vec<String> {
    // Of two rows of names, one may group the columns or give their units.
    let name = |&column: &usize| head.names(column).collect::<Vec<_>>().join(&b' ').trim_ascii().to_vec();
    let names: Vec<_> = columns.features.iter().map(name).collect();
    if names.iter().all(|name| name.is_empty() || is_number(name)) {
        return Vec::new();
    }
    names.iter().map(|name| String::from_utf8_lossy(name).to_lowercase()).collect()
}

/// What a model keeps of the names. Those that the options know must be in the order that they know.
pub(super) fn remember(columns: &[String], options: &ReadOptions) -> Result<Preprocessing> {
    if columns.is_empty() {
        return Ok(Preprocessing::None);
    }
    let mut sorted = columns.to_vec();
    sorted.sort_unstable();
    let [names, order] = [&sorted, columns].map(|names| {
        let mut crc = flate2::Crc::new();
        crc.update(names.join("\n").as_bytes());
        crc.sum() as u16
    });
    if options.column_hashes.is_some_and(|known| known.0 == names && known.1 != order) {
        refuse!("its columns are those of the training data in another order; put them in the same order");
    }
    Ok(Preprocessing::Table { names, order })
}
