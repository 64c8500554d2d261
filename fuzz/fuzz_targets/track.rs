//! Any bytes as an Audacity label track.
#![no_main]

use conekit::input::parse_track;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for span in parse_track(file, 8000.0, 80_000).iter().flatten() {
        assert!(!span.rows.is_empty() && span.rows.end <= 80_000 && !span.label.is_empty());
    }
});
