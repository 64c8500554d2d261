//! Gathers the rows of a table into recordings, by their set, label and group cells.

use std::collections::{HashMap, HashSet};
use std::io::Read;

use super::layout::Layout;
use super::part::{Keys, Part};
use super::rows::RowSource;
use crate::read::recording::normalise;
use crate::read::{Contents, NoteKind, Orientation, ReadOptions, Recording, Role, limits};
use crate::{CellFault, InputError, Real, Result};

/// Reads all the rows that are left into parts, in order of their first rows.
pub(super) fn parts<T: Real>(
    mut source: RowSource<impl Read>,
    layout: &mut Layout,
    options: &ReadOptions,
) -> Result<Vec<Part<T>>> {
    let columns = [Role::Set, Role::Label, Role::Group]
        .map(|role| layout.columns.roles.iter().position(|&it| it == role));
    let is_log = columns[0].is_none();
    let is_needed = [true, !is_log && options.dimension.is_none(), false];
    // The latest row's keys as written, its part, and the label of its span if it is in a log.
    let (mut written, mut current, mut span) = (<[Vec<u8>; 3]>::default(), 0, String::new());
    let (mut parts, mut places, mut rows) = (Vec::new(), HashMap::new(), 0);
    while source.advance()? {
        let row = &source.row;
        if row.width == 0 && is_log && !options.whole {
            parts.get_mut(current).into_iter().for_each(Part::push_blank);
        }
        if !layout.read::<T>(row)? {
            continue;
        }
        rows += 1;
        limits::check_shape(rows, layout.frame.len())?;
        if rows == 1
            || columns
                .iter()
                .zip(&written)
                .any(|(column, cell)| column.is_some_and(|it| row.cell(it) != cell))
        {
            let mut keys = Keys::default();
            for (index, column) in columns.into_iter().enumerate() {
                let Some(column) = column else { continue };
                let (cell, fault) = (row.cell(column), |fault| layout.fault(row, column, fault));
                cell.clone_into(&mut written[index]);
                keys[index] = normalise(str::from_utf8(cell).map_err(|_| fault(CellFault::NotUtf8))?);
                if keys[index].is_empty() && is_needed[index] {
                    return Err(fault(CellFault::Empty));
                }
            }
            if is_log {
                span = std::mem::take(&mut keys[1]);
            }
            current = *places.entry(keys).or_insert_with_key(|keys| {
                parts.push(Part::new(keys.clone()));
                parts.len() - 1
            });
        }
        parts[current].push(layout, row.line, &span)?;
    }
    limits::check_shape(rows, layout.frame.len())?;
    Ok(parts)
}

/// Returns the recordings. Names that start again under each group or label become `group/label/name`.
pub(super) fn contents<T: Real>(
    parts: Vec<Part<T>>,
    layout: Layout,
    options: &ReadOptions,
) -> Result<Contents<T>> {
    let (needs_label, count) = (labels_share_names(&parts)?, parts.len());
    let names: HashSet<_> =
        parts.iter().map(|it| (&it.keys[0], needs_label.then_some(&it.keys[1]))).collect();
    let needs_group = names.len() < count;
    let (mut recordings, mut gaps) = (Vec::new(), Vec::new());
    for part in parts {
        let [set, label, group] = &part.keys;
        let name = [(group, needs_group), (label, needs_label), (set, true)];
        let name = name.into_iter().filter(|(key, is_needed)| *is_needed && !key.is_empty());
        let name = name.map(|(key, _)| key.clone()).reduce(|path, key| format!("{path}/{key}"));
        recordings.extend(part.finish(name, &layout, &mut gaps)?);
    }
    let takes = (recordings.len() > count).then_some(NoteKind::Takes);
    let gaps = gaps.iter().min().map(|&line| NoteKind::ClockGaps { count: gaps.len(), line });
    let notes = takes.into_iter().chain(gaps).collect();
    if options.orientation == Some(Orientation::Columns) {
        let recordings = recordings.into_iter().map(transposed).collect::<Result<_>>()?;
        return Ok(Contents { recordings, columns: Vec::new(), notes });
    }
    let columns = layout.columns.names.into_iter().zip(layout.columns.roles).collect();
    Ok(Contents { recordings, columns, notes })
}

/// Whether labels share the names of sets by design. One or a few shared names are refused as slips.
fn labels_share_names<T>(parts: &[Part<T>]) -> Result<bool> {
    let (mut firsts, mut sizes, mut repeats) = (HashMap::new(), HashMap::new(), Vec::new());
    for part @ Part { keys: [set, label, group], .. } in parts {
        *sizes.entry(label).or_insert(0) += 1;
        let first = *firsts.entry((set, group)).or_insert(part);
        repeats.extend((first.keys != part.keys).then_some([first, part]));
    }
    let Some(&pair) = repeats.first() else { return Ok(false) };
    // Were the names to start again under each label, all sets outside the largest class would repeat one.
    let expected = parts.len() - sizes.into_values().max().unwrap_or_default();
    if repeats.len() == 1 && firsts.len() > 1 || 2 * repeats.len() < expected {
        let lines = pair.map(|part| part.lines.of(0).unwrap_or_default());
        let labels = pair.map(|part| part.keys[1].clone());
        return Err(InputError::TwoLabels { set: pair[0].keys[0].clone(), labels, lines }.into());
    }
    Ok(true)
}

/// Returns a recording whose frames are the columns of another.
fn transposed<T: Real>(mut rows: Recording<T>) -> Result<Recording<T>> {
    limits::check_shape(rows.frames.dimension(), rows.frames.count())?;
    let label = rows.label.or(rows.spans.pop().map(|span| span.label));
    Ok(Recording { name: rows.name, label, group: rows.group, ..Recording::new(rows.frames.transposed()) })
}
