//! Gathers the rows of a table into sets, by their set and label cells.

use std::collections::HashMap;

use super::columns::Columns;
use super::text::{Row, Text};
use crate::input::Part;
use crate::input::array::check_underflow;
use crate::{Matrix, Real, Result};

/// The rows so far of one set. A name or label is empty where the table has no such column.
pub(super) struct Group<T> {
    name: String,
    label: String,
    /// Where its first row begins.
    start: usize,
    pub values: Vec<T>,
    /// The greatest magnitude as written.
    pub peak: f64,
}

/// The sets of a table, in order of their first rows.
pub(super) struct Sets<'a, T> {
    text: Text<'a>,
    columns: &'a Columns,
    groups: Vec<Group<T>>,
    places: HashMap<(String, String), usize>,
    current: usize,
}

impl<'a, T: Real> Sets<'a, T> {
    pub fn new(text: Text<'a>, columns: &'a Columns) -> Self {
        Self { text, columns, groups: Vec::new(), places: HashMap::new(), current: 0 }
    }

    /// The set of a row, and whether the row before was in it too.
    #[inline]
    pub fn of(&mut self, row: &Row) -> Result<(&mut Group<T>, bool)> {
        let Columns { set, label, .. } = *self.columns;
        let has = |column: Option<usize>, key: &str| column.is_none_or(|it| row.cell(it) == key.as_bytes());
        let same =
            self.groups.get(self.current).is_some_and(|it| has(set, &it.name) && has(label, &it.label));
        if !same {
            let key = (self.key(row, set)?, self.key(row, label)?);
            self.current = *self.places.entry(key).or_insert_with_key(|(name, label)| {
                let (name, label) = (name.clone(), label.clone());
                self.groups.push(Group { name, label, start: row.start, values: Vec::new(), peak: 0.0 });
                self.groups.len() - 1
            });
        }
        Ok((&mut self.groups[self.current], same))
    }

    fn key(&self, row: &Row, column: Option<usize>) -> Result<String> {
        let Some(column) = column else { return Ok(String::new()) };
        match str::from_utf8(row.cell(column)) {
            Ok("") => {
                Err(self.text.error(row, column, "the cell is empty; give every row its set and label"))
            }
            Ok(key) => Ok(key.to_owned()),
            Err(_) => Err(self.text.error(row, column, "this is not UTF-8; save the table as CSV UTF-8")),
        }
    }

    /// The finished sets. Names that start again under each label become `label/name`.
    pub fn finish(self) -> Result<Vec<Part<T>>> {
        let qualify = self.names_repeat()?;
        let dimension = self.columns.features.len();
        let parts = self.groups.into_iter().map(|Group { name, label, start, mut values, peak }| {
            check_underflow(&values, || Ok(peak))
                .map_err(|cause| invalid!("the set at line {}: {cause}", self.text.line(start)))?;
            values.shrink_to_fit();
            Ok(Part {
                name: self.columns.set.map(|_| if qualify { format!("{label}/{name}") } else { name }),
                label: self.columns.label.map(|_| label),
                frames: Matrix::new(values, dimension)?,
            })
        });
        parts.collect()
    }

    /// Whether labels share the names of sets by design. One or a few shared names are refused as slips.
    fn names_repeat(&self) -> Result<bool> {
        let mut firsts: HashMap<&str, &Group<T>> = HashMap::new();
        let repeats = self.groups.iter().filter_map(|group| {
            let first = *firsts.entry(&group.name).or_insert(group);
            (first.start != group.start).then_some((first, group))
        });
        let repeats: Vec<_> = repeats.collect();
        let Some(&(first, second)) = repeats.first() else { return Ok(false) };
        let line = |group: &Group<T>| self.text.line(group.start);
        if self.columns.set.is_none() {
            refuse!(
                "line {}: the label changes, but there is no column called set; \
                 name the column that tells sets apart with --set-column",
                line(second)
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
                line(second),
                second.name,
                second.label,
                first.label,
                line(first)
            );
        }
        Ok(true)
    }
}
