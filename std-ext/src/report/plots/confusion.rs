//! The confusion matrix.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{GROUND, INK, MUTED, RIGHT, TEXT, WRONG, font, label_width, plot};
use crate::report::tally::Tally;
use crate::report::text::shortened;

/// The rows and columns of the sorted `labels`, and a last column for any labels left out.
pub fn confusion(tally: &Tally, labels: &[&str]) -> String {
    let others = (labels.len() < tally.labels.len()).then_some("(any other)");
    let columns: Vec<_> = labels.iter().copied().chain(others).collect();
    let mut counts = vec![vec![0; columns.len()]; labels.len()];
    let right = tally.classes.iter().map(|class| (class.label, class.label, class.right));
    for (label, given, count) in right.chain(tally.mistakes.iter().copied()) {
        if let Ok(row) = labels.binary_search(&label) {
            counts[row][labels.binary_search(&given).unwrap_or(labels.len())] += count;
        }
    }

    let left = label_width(labels) + 28;
    let roomiest = if columns.len() <= 4 {
        72
    } else if columns.len() <= 12 {
        36
    } else {
        28
    };
    let cell = ((980 - left) / columns.len() as i32).clamp(15, roomiest);
    let upright = label_width(&columns) <= cell;
    let top = 28 + if upright { 16 } else { label_width(&columns) };
    let (width, height) = (cell * columns.len() as i32, cell * labels.len() as i32);
    let digits = counts.iter().flatten().max().map_or(1, |most| most.to_string().len());
    let figures = (1.5 * f64::from(cell - 2) / digits as f64).min(0.65 * f64::from(cell)).min(TEXT);

    plot("Confusion matrix", (left + width, top + height), |canvas| {
        let turned = |style: TextStyle<'static>| style.transform(FontTransform::Rotate270);
        let caption = font(11.0, &MUTED, HPos::Center);
        canvas.area.draw_text("label given", &caption, (left + width / 2, 8))?;
        canvas.area.draw_text("true label", &turned(caption), (8, top + height / 2))?;
        canvas.rectangle((left, top), (left + width, top + height), GROUND)?;
        for (given, x) in columns.iter().zip((left..).step_by(cell as usize)) {
            let (style, y) = match upright {
                true => (font(TEXT, &INK, HPos::Center), top - 14),
                false => (turned(font(TEXT, &INK, HPos::Left)), top - 8),
            };
            canvas.area.draw_text(&shortened(given), &style, (x + cell / 2, y))?;
            canvas.rectangle((x + cell - 1, top), (x + cell, top + height), WHITE)?;
        }
        for ((label, counts), y) in labels.iter().zip(&counts).zip((top..).step_by(cell as usize)) {
            canvas.label(label, (left - 8, y + cell / 2), HPos::Right)?;
            canvas.rectangle((left, y + cell - 1), (left + width, y + cell), WHITE)?;
            let tests: usize = counts.iter().sum();
            let cells = columns.iter().zip(counts).zip((left..).step_by(cell as usize));
            for ((given, &count), x) in cells.filter(|&((_, &count), _)| count > 0) {
                // The root keeps a rare mistake visible.
                let depth = (100.0 * (count as f64 / tests as f64).sqrt()).round().max(12.0) / 100.0;
                let (colour, end) =
                    (if given == label { RIGHT } else { WRONG }, (x + cell - 1, y + cell - 1));
                canvas.rectangle((x, y), end, colour.mix(depth))?;
                let style = font(figures, if depth > 0.7 { &WHITE } else { &INK }, HPos::Center);
                canvas.area.draw_text(&count.to_string(), &style, (x + cell / 2, y + cell / 2))?;
                canvas.hint(
                    (x, y),
                    end,
                    &format!("True: {label} · Given: {given} · Count: {count} of {tests}"),
                );
            }
        }
        Ok(())
    })
}
