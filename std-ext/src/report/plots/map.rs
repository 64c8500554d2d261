//! The map of the cones, with its key.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{COLOURS, Canvas, Drawn, GROUND, INK, MUTED, Point, TEXT, font, label_width, plot};
use crate::report::generators::Gallery;
use crate::report::map::{Map, View};
use crate::report::text::counted;

const MARGIN: i32 = 12;
/// The room for a panel's heading.
const TOP: i32 = 56;
const SIDE: i32 = 360;
const KEY_PICTURES: usize = 3;

/// The ways to draw a set.
#[derive(Clone, Copy)]
enum Mark {
    Training,
    Test,
    Missed,
}

/// A panel for each space, and a key that shows some of each class's generators if there are pictures.
pub fn map(map: &Map, gallery: Option<&Gallery>) -> String {
    let panels = match &map.after {
        Some(after) => vec![("Before the discriminant space", &map.before), ("After it", after)],
        None if map.is_timed => vec![("In the timed views", &map.before)],
        None => vec![("In the features' own space", &map.before)],
    };
    let key = MARGIN + panels.len() as i32 * (SIDE + 2 * MARGIN);
    let row = (SIDE / map.labels.len() as i32).min(if gallery.is_some() { 60 } else { 36 });
    let labels = key + 28 + gallery.map_or(0, |_| KEY_PICTURES as i32 * (row - 4) + 6);
    plot("Map of the cones", (labels + label_width(&map.labels) + MARGIN, TOP + SIDE + 40), |canvas| {
        for ((name, view), left) in panels.into_iter().zip((MARGIN..).step_by((SIDE + 2 * MARGIN) as usize)) {
            heading(canvas, name, view, left)?;
            panel(canvas, map, view, left)?;
        }
        for (class, (label, top)) in map.labels.iter().zip((TOP..).step_by(row as usize)).enumerate() {
            badge(canvas, class, (key + 10, top + row / 2))?;
            let pictures = gallery.and_then(|gallery| gallery.pictures.get(label)).into_iter().flatten();
            for (picture, x) in pictures.take(KEY_PICTURES).zip((key + 28..).step_by(row as usize - 4)) {
                canvas.picture((x, top + 3), row - 6, picture);
            }
            canvas.label(label, (labels, top + row / 2), HPos::Left)?;
        }
        if gallery.is_some() {
            canvas.area.draw_text("generators", &font(11.0, &MUTED, HPos::Left), (key + 28, TOP - 14))?;
        }
        let marks =
            [(Mark::Training, "training set"), (Mark::Test, "test set"), (Mark::Missed, "test set, missed")];
        for ((mark, name), x) in marks.into_iter().zip((2 * MARGIN..).step_by(110)) {
            mark.draw(canvas, (x, TOP + SIDE + 20), MUTED)?;
            canvas.area.draw_text(name, &font(12.0, &MUTED, HPos::Left), (x + 12, TOP + SIDE + 20))?;
        }
        Ok(())
    })
}

fn heading(canvas: &Canvas, name: &str, view: &View, left: i32) -> Drawn {
    let mut facts = counted(view.dimensions, "dimension");
    if let [Some(own), Some(others)] = view.likeness {
        facts += &format!(" · similarity {own:.2} in a class, {others:.2} across");
    }
    canvas.area.draw_text(name, &font(TEXT + 2.0, &INK, HPos::Left), (left, TOP - 34))?;
    canvas.area.draw_text(&facts, &font(11.0, &MUTED, HPos::Left), (left, TOP - 14))
}

/// Each set, on a spoke from the centre of its class.
fn panel(canvas: &mut Canvas, map: &Map, view: &View, left: i32) -> Drawn {
    let points = fitted(view, left);
    let centre = |class| {
        let own: Vec<_> = map.dots.iter().zip(&points).filter(|(dot, _)| dot.class == class).collect();
        let (x, y) = own.iter().fold((0, 0), |(x, y), (_, point)| (x + point.0, y + point.1));
        (x / own.len() as i32, y / own.len() as i32)
    };
    let centres: Vec<_> = (0..map.labels.len()).map(centre).collect();
    canvas.rectangle((left, TOP), (left + SIDE, TOP + SIDE), GROUND)?;
    for (dot, &point) in map.dots.iter().zip(&points) {
        canvas.area.draw(&PathElement::new([centres[dot.class], point], COLOURS[dot.class].mix(0.3)))?;
    }
    for (dot, &(x, y)) in map.dots.iter().zip(&points) {
        let (mark, note) = match dot.verdict {
            None => (Mark::Training, String::new()),
            Some(verdict) if verdict.is_right() => (Mark::Test, String::new()),
            Some(verdict) => (Mark::Missed, format!(" · Given: {}", verdict.predicted)),
        };
        mark.draw(canvas, (x, y), COLOURS[dot.class])?;
        canvas.hint((x - 5, y - 5), (x + 5, y + 5), &format!("{}{note}", dot.set.name));
    }
    centres.into_iter().enumerate().try_for_each(|(class, centre)| badge(canvas, class, centre))
}

/// The places in pixels, filling a panel at one scale for both axes.
fn fitted(view: &View, left: i32) -> Vec<Point> {
    let [(x, width), (y, height)] = [0, 1].map(|axis| {
        let values = || view.places.iter().map(|place| place[axis]);
        let (low, high) = (values().fold(0.0, f64::min), values().fold(0.0, f64::max));
        (low.midpoint(high), high - low)
    });
    // Equal cones all lie at one place.
    let scale = f64::from(SIDE - 40) / width.max(height).max(1.0);
    let pixel = |offset: f64| SIDE / 2 + (scale * offset).round() as i32;
    view.places.iter().map(|place| (left + pixel(place[0] - x), TOP + pixel(place[1] - y))).collect()
}

/// A class's letter, which tells it from the others without colour.
fn badge(canvas: &Canvas, class: usize, at: Point) -> Drawn {
    canvas.area.draw(&Circle::new(at, 9, WHITE.filled()))?;
    canvas.area.draw(&Circle::new(at, 8, COLOURS[class].filled()))?;
    canvas.area.draw_text(
        &char::from(b'A' + class as u8).to_string(),
        &font(10.0, &WHITE, HPos::Center),
        (at.0, at.1 + 1),
    )
}

impl Mark {
    fn draw(self, canvas: &Canvas, at: Point, colour: RGBColor) -> Drawn {
        match self {
            Self::Training => canvas.area.draw(&Circle::new(at, 4, colour.filled())),
            Self::Test => canvas.area.draw(&Circle::new(at, 3, colour.stroke_width(2))),
            Self::Missed => canvas.area.draw(&Cross::new(at, 4, colour.stroke_width(2))),
        }
    }
}
