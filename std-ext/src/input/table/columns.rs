//! What each column of a table is for.

use super::header::Head;
use super::number::{integer, is_number};
use crate::Result;
use crate::input::ReadOptions;

/// The columns of a table, from 0, by their use. The rest are ignored.
pub(super) struct Columns {
    pub features: Vec<usize>,
    pub set: Option<usize>,
    pub label: Option<usize>,
    /// Columns that the options say are features, whatever they look like.
    pub kept: Vec<usize>,
    /// The empty columns to the left of a spreadsheet's table.
    pub margin: usize,
}

impl Columns {
    pub fn new(head: &Head, options: &ReadOptions) -> Result<Self> {
        let find_all = |names: &[String], option| -> Result<Vec<usize>> {
            let found: Result<Vec<_>> = names.iter().map(|name| find(head, name, option)).collect();
            Ok(found?.concat())
        };
        let ignored = find_all(&options.ignored_columns, "--ignore-column")?;
        let kept = find_all(&options.kept_columns, "--keep-column")?;
        let find_one = |given: &Option<String>, usual, option| {
            let free = |column: &usize| !ignored.contains(column) && !kept.contains(column);
            let found = match given {
                Some(name) => find(head, name, option)?,
                None => called(head, usual).into_iter().filter(free).collect(),
            };
            if let [first, second, ..] = found[..] {
                refuse!("columns {} and {} have one name; give {option} a number", first + 1, second + 1);
            }
            Ok(found.first().copied())
        };
        let set = find_one(&options.set_column, "set", "--set-column")?;
        let label = find_one(&options.label_column, "label", "--label-column")?;

        let is_blank = |&column: &usize| {
            head.names(column).all(<[u8]>::is_empty)
                && head.data.iter().all(|row| row.cell(column).is_empty())
        };
        let margin = (0..head.width).take_while(is_blank).count();
        let index = (margin..head.width).take_while(|&column| is_index(head, column)).count();
        let is_feature = |column: &usize| {
            let has_other_use = ignored.contains(column) || [set, label].contains(&Some(*column));
            !has_other_use && (*column >= margin + index || kept.contains(column))
        };
        let features: Vec<usize> = (0..head.width).filter(is_feature).collect();
        if features.is_empty() {
            refuse!("no column is left for features; ignore fewer, or name one with --keep-column");
        }
        Ok(Self { features, set, label, kept, margin })
    }

    /// The set and label columns.
    pub fn keys(&self) -> [Option<usize>; 2] {
        [self.set, self.label]
    }
}

/// The columns with a name, in any letter case if none has it exactly.
fn called(head: &Head, name: &str) -> Vec<usize> {
    let matching = |same: fn(&[u8], &[u8]) -> bool| -> Vec<usize> {
        (0..head.width).filter(|&column| head.names(column).any(|it| same(it, name.as_bytes()))).collect()
    };
    Some(matching(<[u8]>::eq))
        .filter(|found| !found.is_empty())
        .unwrap_or_else(|| matching(<[u8]>::eq_ignore_ascii_case))
}

/// The columns that an option means, by name or else by number from 1.
fn find(head: &Head, name: &str, option: &str) -> Result<Vec<usize>> {
    let found = called(head, name);
    match name.parse::<usize>() {
        _ if !found.is_empty() => Ok(found),
        Ok(number) if (1..=head.width).contains(&number) => Ok(vec![number - 1]),
        _ => refuse!(
            "it has no column called {name:?}; give {option} a name from the header, or a number from 1 to {}",
            head.width
        ),
    }
}

/// Whether a column at the left is the index that pandas writes.
fn is_index(head: &Head, column: usize) -> bool {
    let is_fraction = |cell: &[u8]| is_number(cell) && integer(cell).is_none();
    head.names(column).any(|name| {
        if name.is_empty() || name.starts_with(b"Unnamed: ") {
            // Fractions may be measurements that lost their name.
            !head.data.iter().any(|row| is_fraction(row.cell(column)))
        } else {
            // A glove has an index finger, so the name alone is not enough.
            name.eq_ignore_ascii_case(b"index") && head.data.len() > 1 && head.counts(column)
        }
    })
}

/// How an option names a column: by its name if that is a word of its own, and else by its number.
pub(super) fn argument(head: &Head, column: usize) -> String {
    let name = head.names(column).next().and_then(|name| str::from_utf8(name).ok());
    match name.filter(|name| !name.is_empty() && called(head, name) == [column]) {
        Some(name) if name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') => name.to_owned(),
        Some(name) => format!("{name:?}"),
        // A leading zero keeps the number apart from the names that pandas gives.
        None if !called(head, &(column + 1).to_string()).is_empty() => format!("0{}", column + 1),
        None => (column + 1).to_string(),
    }
}
