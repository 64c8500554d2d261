//! Accuracy by class.

use plotters::style::Color;
use plotters::style::text_anchor::HPos;

use super::{INK, MUTED, RIGHT, TEXT, WRONG, font, label_width, plot};
use crate::report::tally::Class;

/// A bar for each class, split into its right answers and its wrong ones.
pub fn bars(classes: &[Class]) -> String {
    let left = label_width(&Vec::from_iter(classes.iter().map(|class| class.label))) + 8;
    let (row, length) = if classes.len() <= 12 { (34, 220) } else { (20, 800 - left) };
    plot("Accuracy by class", (left + length + 150, row * classes.len() as i32), |canvas| {
        for (class, y) in classes.iter().zip((row / 2..).step_by(row as usize)) {
            let (top, bottom) = (y - row / 3, y + row / 3);
            let end = left + length * class.right as i32 / class.tests as i32;
            canvas.label(class.label, (left - 8, y), HPos::Right)?;
            canvas.rectangle((end, top), (left + length, bottom), WRONG.mix(0.25))?;
            canvas.rectangle((left, top), (end, bottom), RIGHT)?;
            let (percent, counts) =
                (format!("{:.1}%", class.percent()), format!("{} of {}", class.right, class.tests));
            canvas.area.draw_text(&percent, &font(TEXT, &INK, HPos::Right), (left + length + 56, y))?;
            canvas.area.draw_text(&counts, &font(11.0, &MUTED, HPos::Left), (left + length + 64, y))?;
        }
        Ok(())
    })
}
