//! Accuracy against the number of angles.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{INK, LINE, MUTED, RIGHT, font, plot};
use crate::report::curve::Curve;
use crate::report::text::counted;

/// The curve, with a ring at the number of angles that is `used`.
pub fn curve(curve: &Curve, used: usize) -> String {
    let points = || curve.points.iter().map(|&(count, accuracy)| (count, 100.0 * accuracy));
    let (least, most) = points().fold((100.0, 0.0), |(least, most), (_, y)| (y.min(least), y.max(most)));
    let percents = (5.0 * (least / 5.0).ceil() - 5.0).max(0.0)..(5.0 * (most / 5.0).floor() + 5.0).min(100.0);
    plot("Accuracy against the number of angles", (720, 320), |canvas| {
        let mut chart = ChartBuilder::on(&canvas.area)
            .margin_top(26)
            .margin_right(24)
            .x_label_area_size(44)
            .y_label_area_size(52)
            .build_cartesian_2d(0..curve.most_angles(), percents)?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(LINE)
            .axis_style(LINE)
            .label_style(font(12.0, &MUTED, HPos::Center))
            .x_labels(17)
            .y_labels(6)
            .y_label_formatter(&|percent| format!("{percent:.0}%"))
            .x_desc("number of angles")
            .draw()?;
        chart.draw_series(LineSeries::new(points(), RIGHT.stroke_width(2)))?;
        for point @ (count, percent) in points() {
            let (x, y) = chart.backend_coord(&point);
            canvas.area.draw(&Circle::new((x, y), 4, RIGHT.filled()))?;
            if count == used {
                canvas.area.draw(&Circle::new((x, y), 8, INK))?;
            }
            if curve.most_angles() <= 20 || count == used {
                canvas.area.draw_text(
                    &format!("{percent:.1}"),
                    &font(11.0, &INK, HPos::Center),
                    (x, y - 17),
                )?;
            }
            canvas.hint(
                (x - 8, y - 8),
                (x + 8, y + 8),
                &format!("{}: {percent:.1}%", counted(count, "angle")),
            );
        }
        Ok(())
    })
}
