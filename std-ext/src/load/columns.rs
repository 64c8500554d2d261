//! Leaves columns out of arrays, whose readers know no roles.

use crate::read::{Contents, Medium, ReadOptions, Role};
use crate::{InputError, Result};

/// Drops the columns of a file of numbers that the options or the model leave out.
///
/// A table has had that done as it was read. Frames of the model's own length stay as they are.
pub(super) fn leave_out(contents: &mut Contents<f32>, options: &ReadOptions) -> Result<()> {
    let first = &contents.recordings[0];
    let width = first.frames.dimension();
    if !contents.columns.is_empty() || first.medium != Medium::Numbers || options.dimension == Some(width) {
        return Ok(());
    }
    let remembered = options.schema.columns.iter().map(|(name, role)| (name, *role));
    let mut unwanted = options
        .columns()
        .chain(remembered)
        .filter(|it| matches!(it.1, Role::Time | Role::Ignored))
        .peekable();
    if unwanted.peek().is_none() || contents.recordings.iter().any(|it| it.frames.dimension() != width) {
        return Ok(());
    }
    let name =
        |column: usize| first.channels.get(column).cloned().unwrap_or_else(|| (column + 1).to_string());
    let mut columns: Vec<_> = (0..width).map(|column| (name(column), Role::Channel)).collect();
    for (name, role) in unwanted {
        let named = columns.iter().position(|column| column.0.eq_ignore_ascii_case(name));
        let numbered = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        named.or(numbered).and_then(|column| columns.get_mut(column)).into_iter().for_each(|it| it.1 = role);
    }
    let kept: Vec<_> = (0..width).filter(|&column| columns[column].1 == Role::Channel).collect();
    if kept.is_empty() {
        return Err(InputError::NoChannels.into());
    }
    contents.recordings.iter_mut().for_each(|recording| recording.select(&kept));
    contents.columns = columns;
    Ok(())
}
