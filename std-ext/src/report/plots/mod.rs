//! The plots, each as the text of an SVG element, and the canvas that they share.

mod bars;
mod confusion;
mod curve;
mod map;
mod signal;
mod stream;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use unicode_width::UnicodeWidthStr;

pub(super) use self::bars::bars;
pub(super) use self::confusion::confusion;
pub(super) use self::curve::curve;
pub(super) use self::map::map;
pub(super) use self::signal::{CHANNELS, Scales, take};
pub(super) use self::stream::{rows_drawn, stream};
use super::map::CLASSES;
use super::text::{Escaped, shortened};

const INK: RGBColor = RGBColor(0x1f, 0x29, 0x37);
const MUTED: RGBColor = RGBColor(0x5f, 0x6b, 0x7c);
const LINE: RGBColor = RGBColor(0xe2, 0xe7, 0xee);
const GROUND: RGBColor = RGBColor(0xf5, 0xf7, 0xfa);
const RIGHT: RGBColor = RGBColor(0x2b, 0x6c, 0xb0);
const WRONG: RGBColor = RGBColor(0xd9, 0x48, 0x1f);

const COLOURS: [RGBColor; CLASSES] = [
    RGBColor(0x2b, 0x6c, 0xb0),
    RGBColor(0xe8, 0x7d, 0x1e),
    RGBColor(0x2f, 0x9e, 0x5b),
    RGBColor(0xd6, 0x33, 0x4a),
    RGBColor(0x80, 0x5a, 0xd5),
    RGBColor(0x12, 0xa5, 0xb8),
    RGBColor(0x8c, 0x5a, 0x3c),
    RGBColor(0xe0, 0x62, 0xb3),
    RGBColor(0x9a, 0x9a, 0x14),
    RGBColor(0x55, 0x60, 0x70),
];

/// The height of text in pixels.
const TEXT: f64 = 13.0;

type Point = (i32, i32);
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

struct Canvas<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    /// What plotters cannot draw: tooltips and inline pictures.
    overlay: String,
}

/// The SVG of what `paint` draws.
fn plot(name: &str, (width, height): Point, paint: impl FnOnce(&mut Canvas) -> Drawn) -> String {
    let mut svg = String::new();
    let overlay = {
        let area = SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area();
        let mut canvas = Canvas { area, overlay: String::new() };
        canvas.area.fill(&WHITE).and_then(|()| paint(&mut canvas)).expect("drawing into memory cannot fail");
        canvas.overlay
    };
    let body = svg.trim_start_matches("<svg").trim_end().trim_end_matches("</svg>");
    format!("<svg role=\"img\" aria-label=\"{name}\"{body}{overlay}</svg>\n")
}

impl Canvas<'_> {
    fn rectangle(&self, from: Point, to: Point, colour: impl Color) -> Drawn {
        self.area.draw(&Rectangle::new([from, to], colour.filled()))
    }

    /// Draws a label, which says the rest of itself when pointed at.
    fn label(&mut self, label: &str, (x, y): Point, side: HPos) -> Drawn {
        let (short, width) = (shortened(label), label_width(&[label]));
        if short != label {
            let left = if matches!(side, HPos::Right) { x - width } else { x };
            self.hint((left, y - 8), (left + width, y + 8), label);
        }
        self.area.draw_text(&short, &font(TEXT, &INK, side), (x, y))
    }

    /// Shows text while the pointer is over a rectangle.
    fn hint(&mut self, (x, y): Point, (right, bottom): Point, text: &str) {
        let (width, height, text) = (right - x, bottom - y, Escaped(text));
        self.overlay += &format!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" opacity="0"><title>{text}</title></rect>"#
        );
    }

    fn picture(&mut self, (x, y): Point, side: i32, address: &str) {
        self.overlay +=
            &format!(r#"<image x="{x}" y="{y}" width="{side}" height="{side}" href="{address}"/>"#);
    }
}

/// Text of a height in pixels, whose middle is level with its anchor.
fn font(pixels: f64, colour: &RGBColor, side: HPos) -> TextStyle<'static> {
    // plotters takes the height of a line.
    ("sans-serif", 1.24 * pixels).into_font().color(colour).pos(Pos::new(side, VPos::Center))
}

/// Room for the widest of some labels. The reader's font is unknown, so this errs on the wide side.
fn label_width(labels: &[&str]) -> i32 {
    let width = |label: &&str| {
        let label = shortened(label);
        let broad =
            label.chars().filter(|letter| letter.is_uppercase() || matches!(letter, 'm' | 'w')).count();
        (TEXT * (0.6 * label.width() as f64 + 0.3 * broad as f64)) as i32 + 6
    };
    labels.iter().map(width).max().unwrap_or(0)
}
