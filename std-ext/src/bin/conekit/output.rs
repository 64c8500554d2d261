//! Tables, errors and progress, for a person at a terminal.

use std::io::{self, Write};
use std::time::Duration;

use conekit::Error;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Prints an error. If that fails too, nobody is listening.
pub fn report(error: &Error) {
    let _ = writeln!(io::stderr(), "error: {error}");
}

pub fn warn(doubt: &Error) {
    let _ = writeln!(io::stderr(), "warning: {doubt}");
}

/// Prints rows in aligned columns: the first `text_columns` to the left, and the rest to the right.
pub fn table(out: &mut dyn Write, text_columns: usize, rows: &[Vec<String>]) -> io::Result<()> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max()
    };
    let widths: Vec<_> = (0..columns).filter_map(widest).collect();
    for row in rows {
        let cell = |(column, cell): (usize, &String)| {
            let gap = " ".repeat(widths[column] - cell.chars().count());
            if column < text_columns { format!("{cell}{gap}") } else { format!("{gap}{cell}") }
        };
        writeln!(out, "{}", row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

/// A row of a table.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;

/// A bar of `steps`, or a spinner if they are unknown. It shows on a terminal only, until it is dropped.
pub fn progress(work: &'static str, steps: Option<usize>) -> ProgressBar {
    let (bar, template) = match steps {
        Some(steps) => (ProgressBar::new(steps as u64), "{msg} {wide_bar} {pos}/{len}"),
        None => (ProgressBar::new_spinner(), "{spinner} {msg} {elapsed}"),
    };
    let style = ProgressStyle::with_template(template).expect("both templates are valid");
    let bar = bar.with_style(style).with_message(work).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}
