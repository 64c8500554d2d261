//! Tables, errors and progress, for a person at a terminal.

use std::io::{self, Write};
use std::time::Duration;

use crate::Error;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use unicode_width::UnicodeWidthStr;

use super::advice::advice;

/// Prints an error. If that fails too, nobody is listening.
pub fn report(error: &Error) {
    let advice = advice(error.kind()).map(|advice| format!("; {advice}")).unwrap_or_default();
    let _ = writeln!(io::stderr(), "error: {}", visible(&format!("{error}{advice}")));
}

/// Prints what reading or training had to say, apart from the results.
pub fn notes(notes: impl IntoIterator<Item = impl ToString>) {
    for note in notes {
        let _ = writeln!(io::stderr(), "note: {}", visible(&note.to_string()));
    }
}

pub fn warn(doubt: &Error) {
    let _ = writeln!(io::stderr(), "warning: {}", visible(&doubt.to_string()));
}

/// The text with escapes for the characters that would move the cursor or reorder the rest of the line.
pub fn visible(text: &str) -> String {
    let unruly = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if unruly(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Prints rows in aligned columns: the first `text_columns` to the left, and the rest to the right.
pub fn table(out: &mut dyn Write, text_columns: usize, rows: &[Vec<String>]) -> io::Result<()> {
    let rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(|cell| visible(cell)).collect()).collect();
    let widest =
        |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width()).max();
    let widths: Vec<_> = (0..).map_while(widest).collect();
    for row in &rows {
        let cell = |(column, cell): (usize, &String)| {
            let gap = " ".repeat(widths[column] - cell.width());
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
