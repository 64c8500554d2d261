//! The role of each column of a table.
//!
//! Options come first, then what a model remembers, and then names and values.

use std::collections::HashSet;
use std::sync::Arc;

use super::clock::{self, Pace, is_date};
use super::head::Head;
use super::names::{self, Hint};
use super::number::{count_from, either, integer, is_value, starts_as_number};
use super::row::Row;
use crate::read::channels::pick;
use crate::read::{ReadOptions, Role};
use crate::schema::hashes;
use crate::{InputError, Result};

/// The columns of a table, counted from 0.
pub(super) struct Columns {
    /// The name of each, or else its number from 1. It is empty for a column that is blank throughout.
    pub names: Vec<String>,
    pub roles: Vec<Role>,
    /// The columns that make a frame, in its order.
    pub channels: Vec<usize>,
    /// Their names, or none if the header gives none or just counts them.
    pub channel_names: Arc<[String]>,
    /// The finest of the times, and the seconds in its unit if they are known.
    pub clock: Option<(usize, Option<f64>)>,
}

impl Columns {
    /// Gives each column its role. `data` is the first rows of data.
    pub fn new(head: &Head, data: &[&Row], options: &ReadOptions) -> Result<Self> {
        let headers = if options.header == Some(false) { &[] } else { &head.headers[..] };
        let titles: Vec<_> = (0..head.width).map(|column| title(headers, column)).collect();
        let named = names_row(headers, options).map_or(headers, std::slice::from_ref);
        let written: Vec<_> = (0..head.width).map(|column| title(named, column)).collect();
        let is_blank = |column: usize| data.iter().all(|row| row.cell(column).is_empty());
        let name = |(column, name): (usize, &String)| match name.is_empty() && !is_blank(column) {
            true => (column + 1).to_string(),
            false => name.clone(),
        };
        let names: Vec<_> = written.iter().enumerate().map(name).collect();
        let (has_header, is_comment) = (!headers.is_empty(), head.is_comment);
        let table = Evidence { names: &written, shown: &names, data, has_header, is_comment };

        let mut given = vec![None; head.width];
        for (name, role) in options.columns() {
            match table.find(name)[..] {
                [] => return Err(InputError::NoColumn { name: name.clone(), width: head.width }.into()),
                [_, _, ..] if role.is_key() => return Err(InputError::SharedName(name.clone()).into()),
                ref found => found.iter().for_each(|&column| _ = given[column].get_or_insert(role)),
            }
        }
        let known = table.known_channels(&given, &options.schema.channels)?;
        known.iter().flatten().for_each(|&column| given[column] = Some(Role::Channel));
        // A file with only the model's channels has none of the other columns of its training files.
        for (name, role) in options.schema.columns.iter().filter(|_| options.dimension != Some(head.width)) {
            let is_same =
                |&it: &usize| written[it].is_empty() || written[it].to_lowercase() == name.to_lowercase();
            if !role.is_key() || !given.contains(&Some(*role)) {
                let found = table.find(name).into_iter().filter(is_same);
                found.for_each(|column| _ = given[column].get_or_insert(*role));
            }
        }

        let of_channels = |roles: &[Role]| (0..head.width).filter(|&it| roles[it] == Role::Channel).collect();
        let mut roles = table.roles(&given, true)?;
        let mut channels: Vec<usize> = of_channels(&roles);
        if let Some(known) = known {
            channels.into_iter().filter(|&it| given[it].is_none()).for_each(|it| roles[it] = Role::Ignored);
            channels = known;
        } else if options.dimension > Some(channels.len()) {
            roles = table.roles(&given, false)?;
            channels = of_channels(&roles);
        }
        if channels.is_empty() {
            return Err(InputError::NoChannels.into());
        }
        let channel_titles: Vec<_> = channels.iter().map(|&column| titles[column].clone()).collect();
        let is_named = names_channels(&channel_titles);
        let (sorted, order) = hashes(&channel_titles);
        let is_shuffled = options.column_hashes.is_some_and(|known| known.0 == sorted && known.1 != order);
        if is_named && is_shuffled && options.schema.channels.is_empty() {
            return Err(InputError::ColumnOrder.into());
        }
        let clock = table.finest_clock(&roles, &titles);
        let channel_names = channels.iter().filter(|_| is_named).map(|&it| names[it].clone()).collect();
        Ok(Self { names, roles, channels, channel_names, clock })
    }

    /// Returns how the clock ran, given its readings.
    pub fn pace(&self, readings: &[f64]) -> Option<Pace> {
        Pace::of(readings, self.clock?.1)
    }
}

/// Returns what all the header rows say of a column.
fn title(headers: &[Row], column: usize) -> String {
    let cells: Vec<_> = headers.iter().map(|row| String::from_utf8_lossy(row.cell(column))).collect();
    cells.join(" ").trim().into()
}

/// Returns the one of several header rows that tells the columns apart, as units and headings do not.
fn names_row<'a>(headers: &'a [Row], options: &ReadOptions) -> Option<&'a Row> {
    let is_distinct = |row: &&Row| row.cells().collect::<HashSet<_>>().len() == row.width;
    let distinct = || headers.iter().filter(is_distinct);
    distinct().rfind(|row| names::knows_any(row, options)).or_else(|| distinct().next())
}

/// Whether some names are more than blanks, or pandas' count from zero.
fn names_channels(names: &[String]) -> bool {
    count_from(names.iter().map(String::as_bytes)) != Some(0) && names.iter().any(|name| !name.is_empty())
}

/// What the top of a table shows of its columns.
struct Evidence<'a> {
    /// The names as written, and with numbers for those that are not.
    names: &'a [String],
    shown: &'a [String],
    data: &'a [&'a Row],
    has_header: bool,
    is_comment: bool,
}

impl Evidence<'_> {
    /// Returns the columns that an option means: by name, in any letter case, or by number from 1.
    fn find(&self, name: &str) -> Vec<usize> {
        let (all, lower) = (0..self.names.len(), name.to_lowercase());
        let ways: [Vec<_>; 3] = [
            all.clone().filter(|&column| self.names[column] == name).collect(),
            all.clone().filter(|&column| self.names[column].to_lowercase() == lower).collect(),
            all.filter(|&column| name.parse() == Ok(column + 1)).collect(),
        ];
        ways.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// Returns the columns of a model's channels, if both it and the table have names.
    fn known_channels(&self, given: &[Option<Role>], wanted: &[String]) -> Result<Option<Vec<usize>>> {
        if wanted.is_empty() || !self.has_header {
            return Ok(None);
        }
        let free =
            Vec::from_iter((0..given.len()).filter(|&it| given[it].is_none_or(|it| it == Role::Channel)));
        let plain = self.names.iter().filter(|name| !name.is_empty() && Hint::of(name) == Hint::None);
        // A comment may have as many words as the table has columns by chance.
        let is_chance = self.is_comment && wanted.iter().all(|name| self.find(name).is_empty());
        match pick(&Vec::from_iter(free.iter().map(|&column| self.shown[column].clone())), wanted) {
            Ok(places) => Ok(Some(places.into_iter().map(|place| free[place]).collect())),
            Err(_) if is_chance || !names_channels(&Vec::from_iter(plain.cloned())) => Ok(None),
            Err(missing) => Err(missing),
        }
    }

    /// Returns the roles, with or without those that a name only suggests.
    fn roles(&self, given: &[Option<Role>], takes_hints: bool) -> Result<Vec<Role>> {
        let guess = |column: usize| given[column].unwrap_or_else(|| self.guess(column, takes_hints));
        let mut roles: Vec<_> = (0..given.len()).map(guess).collect();
        for role in [Role::Set, Role::Label, Role::Group] {
            let mut rivals: Vec<_> = (0..roles.len()).filter(|&column| roles[column] == role).collect();
            rivals.sort_by_key(|&column| (given[column].is_none(), names::group_rank(&self.names[column])));
            match rivals[..] {
                [first, _, ..] if role != Role::Group && given[first].is_none() => {
                    return Err(InputError::SharedName(self.names[first].clone()).into());
                }
                _ => rivals.into_iter().skip(1).for_each(|column| roles[column] = Role::Ignored),
            }
        }
        Ok(roles)
    }

    fn guess(&self, column: usize, takes_hints: bool) -> Role {
        let cells = || self.data.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty());
        let name = &self.names[column];
        // pandas writes its index first, under no name, and calls it this when it reads it back.
        let is_index = self.has_header && self.names[..=column].iter().all(String::is_empty)
            || name.starts_with("Unnamed: ") && column < 3;
        let hint = if is_index { Hint::Clock } else { Hint::of(name) };
        // Text that starts as a number does is a damaged one, unless it never changes, as a serial number.
        let is_fixed = || self.data.len() > 2 && cells().all(|cell| cell == self.data[0].cell(column));
        let is_text = cells().all(|cell| !is_value(cell)) && (!cells().any(starts_as_number) || is_fixed());
        let (rises, hardly_falls) = if hint == Hint::None { (0, false) } else { self.trend(column) };
        match hint {
            Hint::Role(role) if takes_hints || role != Role::Group => role,
            _ if cells().next().is_some() && cells().all(is_date) => Role::Time,
            _ if is_text => Role::Ignored,
            _ if is_index && cells().all(|cell| integer(cell).is_some()) => Role::Ignored,
            _ if !takes_hints || !hardly_falls || self.data.len() < 2 => Role::Channel,
            // A slow sensor, such as a thermometer called `t`, also rises now and then.
            Hint::Clock if 2 * rises >= self.data.len() || cells().all(clock::is_unix_time) => Role::Time,
            Hint::Counter if 2 * rises >= self.data.len() => Role::Ignored,
            Hint::Identifier if cells().all(|cell| integer(cell).is_some()) => Role::Ignored,
            _ => Role::Channel,
        }
    }

    /// Returns how often a column rises, and whether it hardly ever falls but to start again.
    fn trend(&self, column: usize) -> (usize, bool) {
        let values: Vec<_> = self.data.iter().filter_map(|row| clock::reading(row.cell(column))).collect();
        let rises = values.windows(2).filter(|pair| pair[1] > pair[0]).count();
        let falls = values.windows(2).filter(|pair| pair[1] < pair[0] && pair[1] != values[0]).count();
        let restarts = values.windows(2).filter(|pair| pair[1] < pair[0]).count() - falls;
        (rises, 10 * falls < values.len() && 2 * restarts <= rises)
    }

    /// Returns the time that ticks most often, by choice with a known unit, and the seconds in that.
    fn finest_clock(&self, roles: &[Role], titles: &[String]) -> Option<(usize, Option<f64>)> {
        let clocks =
            (0..roles.len()).rev().filter(|&column| roles[column] == Role::Time).filter_map(|column| {
                let cell = self
                    .data
                    .iter()
                    .map(|row| row.cell(column))
                    .find(|cell| clock::reading(cell).is_some())?;
                Some((column, if either(cell).is_some() { names::unit(&titles[column]) } else { Some(1.0) }))
            });
        clocks.max_by_key(|&(column, unit)| (self.trend(column).0, unit.is_some()))
    }
}
