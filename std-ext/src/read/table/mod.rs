//! Text tables: a take, a log, or many sets with set and label columns.

mod clock;
mod columns;
mod gather;
mod head;
mod layout;
mod live;
mod named;
mod names;
mod number;
mod part;
mod split;
mod takes;

use std::io::Read;

pub use live::RowReader;

use super::text::Text;
use super::{Contents, ReadOptions, Recording, series};
use crate::{Real, Result};
use gather::Gatherer;
use layout::Layout;
use split::Row;

/// Reads the bytes of a text table, in UTF-8 or in UTF-16 with a byte-order mark.
///
/// It fails, with the line and column, on a row that cannot be read, and where the layout is in doubt.
///
/// ```
/// use conekit::input::{ReadOptions, parse_table};
///
/// let text = "set;label;x;y\na;007;1,5;2\na;007;0,5;4\nb;tap;3;1\n";
/// let sets = parse_table::<f32>(text.as_bytes(), &ReadOptions::default())?;
/// assert_eq!(sets[0].label.as_deref(), Some("007"));
/// assert_eq!(sets[0].frames.values(), [1.5, 2.0, 0.5, 4.0]);
/// # Ok::<(), conekit::Error>(())
/// ```
pub fn parse_table<T: Real>(bytes: &[u8], options: &ReadOptions) -> Result<Vec<Recording<T>>> {
    Ok(read(bytes, options)?.recordings)
}

pub(super) fn read<T: Real>(source: impl Read, options: &ReadOptions) -> Result<Contents<T>> {
    let mut text = Text::new(source);
    let (mut splitter, first) = split::start(&mut text, options)?;
    let delimiter = splitter.delimiter;
    let mut each_row = |start: usize, take: &mut dyn FnMut(&Row) -> Result<()>| -> Result<()> {
        first[start..].iter().try_for_each(&mut *take)?;
        let mut row = Row::default();
        while splitter.read(&mut text, &mut row)? {
            take(&row)?;
        }
        Ok(())
    };
    let is_take = |row: &Row| row.width > 1 && row.cells().skip(1).all(number::is_value);
    // A model of such rows is also given single takes, as one column or beside a time.
    let looks_so = first.first().is_some_and(|row| row.width > 2 && is_take(row));
    if options.take_per_row || options.schema.take_per_row && looks_so {
        let mut takes = Vec::new();
        let header = first.iter().take(1).filter(|row| options.header.unwrap_or(!is_take(row))).count();
        each_row(header, &mut |row| {
            if row.width > 0 {
                takes.push(series::take(row.line, &[row.cells().skip(1).collect()], Some(row.cell(0)))?);
            }
            Ok(())
        })?;
        return Ok(series::numbered(takes)?.into());
    }
    let layout = Layout::new(&first, delimiter, options)?;
    let (start, mut gatherer) = (layout.head.start, Gatherer::new(layout, options));
    each_row(start, &mut |row| gatherer.push(row))?;
    gatherer.finish()
}
