//! The names of a table's features. Features go by their places, so a model keeps hashes of their order.

use super::columns::Columns;
use super::header::Head;
use super::number::is_number;
use crate::Result;
use crate::input::ReadOptions;
use crate::schema::hashes;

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

/// Refuses the names that the options know in another order.
pub(super) fn remember(columns: &[String], options: &ReadOptions) -> Result<()> {
    let (names, order) = hashes(columns);
    if options.column_hashes.is_some_and(|known| known.0 == names && known.1 != order) {
        refuse!("its columns are those of the training data in another order; put them in the same order");
    }
    Ok(())
}
