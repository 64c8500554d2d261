//! Users' text, made safe and short enough to show.

use std::fmt::{self, Display, Write};

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The most columns that a label takes in a plot.
const LABEL_COLUMNS: usize = 28;

/// Text that stays text in HTML and SVG, both between tags and in a quoted attribute.
pub(super) struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        visible(self.0).chars().try_for_each(|letter| match letter {
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '&' => f.write_str("&amp;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            _ => f.write_char(letter),
        })
    }
}

/// Spells out the characters that XML forbids, and those that would reorder the text around them.
fn visible(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.chars() {
        let unruly =
            matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
        if unruly || letter.is_control() {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// A label for a plot. A long one loses its middle, since labels often differ only at one end.
pub(super) fn shortened(label: &str) -> String {
    let label = visible(label);
    if label.width() <= LABEL_COLUMNS {
        return label;
    }
    let fitting = |letters: &mut dyn Iterator<Item = char>| {
        let mut columns = 0;
        let fits = |letter: &char| {
            columns += letter.width().unwrap_or(0);
            columns < LABEL_COLUMNS / 2
        };
        letters.take_while(fits).map(char::len_utf8).sum::<usize>()
    };
    let (head, tail) = (fitting(&mut label.chars()), fitting(&mut label.chars().rev()));
    format!("{}…{}", &label[..head], &label[label.len() - tail..])
}

/// A count and its noun, such as "1 set" or "3 classes".
pub(super) fn counted(count: usize, noun: &str) -> String {
    match count {
        1 => format!("1 {noun}"),
        _ if noun.ends_with('s') => format!("{count} {noun}es"),
        _ => format!("{count} {noun}s"),
    }
}
