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
mod numeric_header;
mod pairs;
mod part;
mod row;
mod rows;
mod split;
mod takes;

use std::io::Read;

pub use live::RowReader;

use super::{Contents, ReadOptions, Recording, series};
use crate::{InputError, Real, Result};
use head::Head;
use layout::Layout;
use number::{Numbers, is_value};
use row::Row;
use rows::RowSource;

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
    let mut source = RowSource::new(source);
    let sample = source.sample(options)?;
    // A model of takes in rows is also given single takes, as one column or beside a time.
    let looks_so = sample.first().is_some_and(|row| row.width > 2 && row.cells().skip(1).all(is_value));
    if options.take_per_row || options.schema.take_per_row && looks_so {
        return take_per_row(source, &sample, options);
    }
    let mut layout = Layout::new(&sample, &source.splitter, options)?;
    source.go_to(sample[layout.head.start].line);
    gather::contents(gather::parts(source, &mut layout, options)?, layout, options)
}

/// Reads each row as a take of one channel, with its label first.
fn take_per_row<T: Real>(
    mut source: RowSource<impl Read>,
    sample: &[Row],
    options: &ReadOptions,
) -> Result<Contents<T>> {
    let data = &sample[Head::new(sample, &source.splitter, options)?.start..];
    let cells = data.iter().flat_map(|row| row.cells().skip(1));
    let (mut numbers, mut takes) = (Numbers::new(cells, source.splitter.delimiter, options), Vec::new());
    source.go_to(data[0].line);
    while source.advance()? {
        let row = &source.row;
        let read = |place, cell: &[u8]| {
            let value = numbers.read::<T>(cell).map(T::from_f64);
            value.map_err(|fault| InputError::cell(row.line, place + 1, None, cell, fault).into())
        };
        if row.width > 0 {
            takes.push(series::take(row.line, &[row.cells().skip(1).collect()], Some(row.cell(0)), read)?);
        }
    }
    Ok(series::numbered(takes)?.into())
}
