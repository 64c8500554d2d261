//! A log's signal, with its true spans and the found ones along it.

use std::collections::BTreeSet;
use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::signal::{Scales, signal};
use super::{COLOURS, Canvas, Drawn, GROUND, MUTED, font, label_width, plot};
use crate::stream::Watched;

const LEFT: i32 = 48;
const WIDTH: i32 = 960;
const SIGNAL: i32 = 120;
const BAND: i32 = 22;
/// More spans than these cannot be told apart in that width.
const SPANS: usize = 120;
/// The most labels in the key.
const KEY: usize = 40;

/// Returns the rows of a log that are drawn: all, unless it has too many spans.
pub fn rows_drawn(watched: &Watched) -> usize {
    let cuts = [
        watched.log.spans.get(SPANS).map(|span| span.rows.start),
        watched.events.get(2 * SPANS).map(|event| event.start as usize),
    ];
    cuts.into_iter().flatten().fold(watched.log.frames.count(), usize::min).max(1)
}

/// Returns the plot of a log. A label has its colour by its place among the sorted `labels`.
pub fn stream(watched: &Watched, labels: &[&str]) -> String {
    let (log, rows) = (watched.log, rows_drawn(watched));
    let truth = log.spans.iter().map(|span| (span.rows.clone(), &*span.label, true));
    let found = watched
        .events
        .iter()
        .map(|event| (event.start as usize..event.end as usize, &*event.label, event.accepted));
    let bands = [("True", Vec::from_iter(truth)), ("Found", found.collect())].map(|(name, mut spans)| {
        spans.retain(|span| span.0.start < rows);
        (name, spans)
    });
    let colour = |label: &str| colour(labels.partition_point(|&other| other < label));
    let place =
        |row: usize| log.rate.map_or(format!("row {row}"), |rate| format!("{:.1} s", row as f64 / rate));
    let keyed: BTreeSet<_> = bands.iter().flat_map(|band| &band.1).map(|span| span.1).collect();
    let keyed: Vec<_> = keyed.into_iter().take(KEY).collect();
    let (entry, axis) = (label_width(&keyed) + 22, SIGNAL + 2 * (BAND + 4) + 14);
    let across = (WIDTH / entry).max(1) as usize;
    plot(
        "A log with its true and found spans",
        (LEFT + WIDTH + 4, axis + 16 + 20 * keyed.len().div_ceil(across) as i32),
        |canvas| {
            let scales = Scales::of([&log.frames].into_iter());
            signal(canvas, log.frames.rows().slice(0..rows), &scales, (LEFT, 0), (WIDTH, SIGNAL))?;
            for ((name, spans), top) in bands.iter().zip([SIGNAL + 4, SIGNAL + BAND + 8]) {
                canvas.area.draw_text(name, &font(12.0, &MUTED, HPos::Right), (LEFT - 8, top + BAND / 2))?;
                canvas.rectangle((LEFT, top), (LEFT + WIDTH, top + BAND), GROUND)?;
                for (span, label, accepted) in spans {
                    let note = if *accepted { "" } else { " · not accepted" };
                    let hint =
                        format!("{name}: {label} · {} to {}{note}", place(span.start), place(span.end));
                    bar(canvas, pixels(span, rows), top, (colour(label), *accepted), &hint)?;
                }
            }
            for (quarter, side) in
                [HPos::Left, HPos::Center, HPos::Center, HPos::Center, HPos::Right].into_iter().enumerate()
            {
                canvas.area.draw_text(
                    &place(rows * quarter / 4),
                    &font(11.0, &MUTED, side),
                    (LEFT + WIDTH * quarter as i32 / 4, axis),
                )?;
            }
            for (index, label) in keyed.iter().enumerate() {
                let (x, y) =
                    (LEFT + entry * (index % across) as i32, axis + 22 + 20 * (index / across) as i32);
                canvas.rectangle((x, y - 6), (x + 12, y + 6), colour(label))?;
                canvas.label(label, (x + 17, y), HPos::Left)?;
            }
            Ok(())
        },
    )
}

/// Returns the colour of a label. After the palette come its lighter tints.
fn colour(index: usize) -> RGBAColor {
    COLOURS[index % COLOURS.len()].mix([1.0, 0.5, 0.25][index / COLOURS.len() % 3])
}

fn pixels(span: &Range<usize>, rows: usize) -> Range<i32> {
    let [start, end] = [span.start, span.end]
        .map(|row| LEFT + (f64::from(WIDTH) * row.min(rows) as f64 / rows as f64).round() as i32);
    start..end.max(start + 1)
}

/// Draws a span. One that was not accepted is thin.
fn bar(
    canvas: &mut Canvas,
    pixels: Range<i32>,
    top: i32,
    (colour, accepted): (RGBAColor, bool),
    hint: &str,
) -> Drawn {
    let inset = if accepted { 0 } else { BAND / 3 };
    canvas.hint((pixels.start, top), (pixels.end, top + BAND), hint);
    canvas.rectangle((pixels.start, top + inset), (pixels.end, top + BAND - inset), colour)
}
