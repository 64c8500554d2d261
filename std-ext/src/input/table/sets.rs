//! Gathers the rows of a table into sets, by their set and label cells.

use std::collections::HashMap;

use super::columns::Columns;
use super::text::Text;
use crate::input::array::{check_underflow, peak};
use crate::input::{Recording, limits};
use crate::{Matrix, Real, Result};

/// The rows so far of one set. A name or label is empty where the table has no such column.
struct Group<T> {
    name: String,
    label: String,
    /// The line of its first row.
    line: usize,
    values: Vec<T>,
    /// The greatest magnitude as written.
    peak: f64,
}

/// The sets of a table, in order of their first rows.
pub(super) struct Sets<'a, T> {
    columns: &'a Columns,
    groups: Vec<Group<T>>,
    places: HashMap<(String, String), usize>,
    current: usize,
    rows: usize,
}

impl<'a, T: Real> Sets<'a, T> {
    pub fn new(columns: &'a Columns) -> Self {
        Self { columns, groups: Vec::new(), places: HashMap::new(), current: 0, rows: 0 }
    }

    /// Adds the row at `start` to the set that its cells name. Says whether the row before was in it too.
    #[inline]
    pub fn push(
        &mut self,
        text: Text,
        start: usize,
        [name, label]: [&[u8]; 2],
        frame: &[f64],
    ) -> Result<bool> {
        self.rows += 1;
        limits::check_shape(self.rows, frame.len())?;
        let is_same = |key: &str, cell: &[u8]| key.bytes().eq(cell.iter().copied());
        let same = self
            .groups
            .get(self.current)
            .is_some_and(|it| is_same(&it.name, name) && is_same(&it.label, label));
        if !same {
            let key =
                (key(text, start, self.columns.set, name)?, key(text, start, self.columns.label, label)?);
            self.current = *self.places.entry(key).or_insert_with_key(|(name, label)| {
                let (name, label) = (name.clone(), label.clone());
                self.groups.push(Group {
                    name,
                    label,
                    line: text.block.line(start),
                    values: Vec::new(),
                    peak: 0.0,
                });
                self.groups.len() - 1
            });
        }
        let group = &mut self.groups[self.current];
        limits::reserve(&mut group.values, frame.len())?;
        group.values.extend(frame.iter().copied().map(T::from_f64));
        // The peak matters only while it could still be one that underflows.
        if group.peak < f32::MIN_POSITIVE.into() {
            group.peak = peak(frame).max(group.peak);
        }
        Ok(same)
    }

    /// The finished sets. Names that start again under each label become `label/name`.
    pub fn finish(self) -> Result<Vec<Recording<T>>> {
        let dimension = self.columns.features.len();
        limits::check_shape(self.rows, dimension)?;
        let qualify = self.names_repeat()?;
        let parts = self.groups.into_iter().map(|Group { name, label, line, mut values, peak }| {
            check_underflow(&values, peak).map_err(|cause| invalid!("the set at line {line}: {cause}"))?;
            values.shrink_to_fit();
            Ok(Recording {
                name: self.columns.set.map(|_| if qualify { format!("{label}/{name}") } else { name }),
                label: self.columns.label.map(|_| label),
                ..Recording::new(Matrix::new(values, dimension)?)
            })
        });
        parts.collect()
    }

    /// Whether labels share the names of sets by design. One or a few shared names are refused as slips.
    fn names_repeat(&self) -> Result<bool> {
        let mut firsts: HashMap<&str, &Group<T>> = HashMap::new();
        let repeats = self.groups.iter().filter_map(|group| {
            let first = *firsts.entry(&group.name).or_insert(group);
            (first.line != group.line).then_some((first, group))
        });
        let repeats: Vec<_> = repeats.collect();
        let Some(&(first, second)) = repeats.first() else { return Ok(false) };
        if self.columns.set.is_none() {
            refuse!(
                "line {}: the label changes, but there is no column called set; \
                 name the column that tells sets apart with --set-column",
                second.line
            );
        }
        let mut sizes: HashMap<&str, usize> = HashMap::new();
        self.groups.iter().for_each(|group| *sizes.entry(&group.label).or_default() += 1);
        // Were the names to start again under each label, all sets outside the largest class would repeat one.
        let expected = self.groups.len() - sizes.into_values().max().unwrap_or_default();
        if repeats.len() == 1 && firsts.len() > 1 || 2 * repeats.len() < expected {
            refuse!(
                "line {}: set {:?} has the label {:?}, but {:?} at line {}; \
                 correct the label, or give the two sets different names",
                second.line,
                second.name,
                second.label,
                first.label,
                first.line
            );
        }
        Ok(true)
    }
}

/// The name or label in a cell.
fn key(text: Text, start: usize, column: Option<usize>, cell: &[u8]) -> Result<String> {
    let Some(column) = column else { return Ok(String::new()) };
    match str::from_utf8(cell) {
        Ok("") => Err(text.error(start, column, "the cell is empty; give every row its set and label")),
        Ok(key) => Ok(key.to_owned()),
        Err(_) => Err(text.error(start, column, "this is not UTF-8; save the table as CSV UTF-8")),
    }
}
