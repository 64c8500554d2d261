//! Gathers the rows of a table into recordings, by their set, label and group cells.

use std::collections::{HashMap, HashSet};

use super::layout::Layout;
use super::part::{Keys, Part};
use super::row::Row;
use crate::read::recording::normalise;
use crate::read::{Contents, NoteKind, Orientation, ReadOptions, Recording, Role, limits};
use crate::{CellFault, InputError, Real, Result};

/// The recordings of a table, in order of their first rows.
pub(super) struct Gatherer<'a, T> {
    layout: Layout,
    options: &'a ReadOptions,
    /// The set, label and group columns, and their cells in the latest row, as written and as read.
    columns: [Option<usize>; 3],
    cells: [Vec<u8>; 3],
    keys: Keys,
    parts: Vec<Part<T>>,
    places: HashMap<Keys, usize>,
    current: usize,
    rows: usize,
}

impl<'a, T: Real> Gatherer<'a, T> {
    pub fn new(layout: Layout, options: &'a ReadOptions) -> Self {
        let columns = [Role::Set, Role::Label, Role::Group]
            .map(|role| layout.columns.roles.iter().position(|&it| it == role));
        let (cells, keys, parts, places) = Default::default();
        Self { layout, options, columns, cells, keys, parts, places, current: 0, rows: 0 }
    }

    #[inline]
    pub fn push(&mut self, row: &Row) -> Result<()> {
        let is_log = self.columns[0].is_none();
        if row.width == 0 {
            let parted = self.parts.get_mut(self.current).filter(|_| is_log && !self.options.whole);
            parted.into_iter().for_each(Part::push_blank);
        }
        if !self.layout.read::<T>(row)? {
            return Ok(());
        }
        self.rows += 1;
        limits::check_shape(self.rows, self.layout.frame.len())?;
        let is_same =
            |(column, cell): (&Option<usize>, &Vec<u8>)| column.is_none_or(|it| row.cell(it) == cell);
        if self.rows == 1 || !self.columns.iter().zip(&self.cells).all(is_same) {
            self.switch(row)?;
        }
        self.parts[self.current].push(&self.layout, row.line, if is_log { &self.keys[1] } else { "" })
    }

    /// Turns to the recording that a row's cells name. In a log, the label names only a span.
    fn switch(&mut self, row: &Row) -> Result<()> {
        let is_log = self.columns[0].is_none();
        let is_needed = [true, !is_log && self.options.dimension.is_none(), false];
        for (index, column) in self.columns.into_iter().enumerate() {
            let Some(column) = column else { continue };
            let fault = |fault| self.layout.fault(row, column, fault);
            self.keys[index] =
                normalise(str::from_utf8(row.cell(column)).map_err(|_| fault(CellFault::NotUtf8))?);
            if self.keys[index].is_empty() && is_needed[index] {
                return Err(fault(CellFault::Empty));
            }
            row.cell(column).clone_into(&mut self.cells[index]);
        }
        let mut keys = self.keys.clone();
        if is_log {
            keys[1].clear();
        }
        self.current = *self.places.entry(keys).or_insert_with_key(|keys| {
            self.parts.push(Part::new(keys.clone()));
            self.parts.len() - 1
        });
        Ok(())
    }

    /// Returns the recordings. Names that start again under each group or label become `group/label/name`.
    pub fn finish(self) -> Result<Contents<T>> {
        limits::check_shape(self.rows, self.layout.frame.len())?;
        let (needs_label, count) = (self.labels_share_names()?, self.parts.len());
        let names: HashSet<_> =
            self.parts.iter().map(|it| (&it.keys[0], needs_label.then_some(&it.keys[1]))).collect();
        let needs_group = names.len() < count;
        let (mut recordings, mut gaps) = (Vec::new(), Vec::new());
        for part in self.parts {
            let [set, label, group] = &part.keys;
            let name = [(group, needs_group), (label, needs_label), (set, true)];
            let name = name.into_iter().filter(|(key, is_needed)| *is_needed && !key.is_empty());
            let name = name.map(|(key, _)| key.clone()).reduce(|path, key| format!("{path}/{key}"));
            recordings.extend(part.finish(name, &self.layout, &mut gaps)?);
        }
        let takes = (recordings.len() > count).then_some(NoteKind::Takes);
        let gaps = gaps.iter().min().map(|&line| NoteKind::ClockGaps { count: gaps.len(), line });
        let notes = takes.into_iter().chain(gaps).collect();
        if self.options.orientation == Some(Orientation::Columns) {
            let recordings = recordings.into_iter().map(transposed).collect::<Result<_>>()?;
            return Ok(Contents { recordings, columns: Vec::new(), notes });
        }
        let columns = self.layout.columns.names.into_iter().zip(self.layout.columns.roles).collect();
        Ok(Contents { recordings, columns, notes })
    }

    /// Whether labels share the names of sets by design. One or a few shared names are refused as slips.
    fn labels_share_names(&self) -> Result<bool> {
        let (mut firsts, mut sizes, mut repeats) = (HashMap::new(), HashMap::new(), Vec::new());
        for part @ Part { keys: [set, label, group], .. } in &self.parts {
            *sizes.entry(label).or_insert(0) += 1;
            let first = *firsts.entry((set, group)).or_insert(part);
            repeats.extend((first.keys != part.keys).then_some([first, part]));
        }
        let Some(&pair) = repeats.first() else { return Ok(false) };
        // Were the names to start again under each label, all sets outside the largest class would repeat one.
        let expected = self.parts.len() - sizes.into_values().max().unwrap_or_default();
        if repeats.len() == 1 && firsts.len() > 1 || 2 * repeats.len() < expected {
            let lines = pair.map(|part| part.lines.of(0).unwrap_or_default());
            let labels = pair.map(|part| part.keys[1].clone());
            return Err(InputError::TwoLabels { set: pair[0].keys[0].clone(), labels, lines }.into());
        }
        Ok(true)
    }
}

/// Returns a recording whose frames are the columns of another.
fn transposed<T: Real>(mut rows: Recording<T>) -> Result<Recording<T>> {
    limits::check_shape(rows.frames.dimension(), rows.frames.count())?;
    let label = rows.label.or(rows.spans.pop().map(|span| span.label));
    Ok(Recording { name: rows.name, label, group: rows.group, ..Recording::new(rows.frames.transposed()) })
}
