//! Any bytes as a text table.
#![no_main]

use conekit::input::parse_table;
use conekit_fuzz::{assert_usable, read_options};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for options in read_options(file) {
        for recording in parse_table(file, &options).iter().flatten() {
            assert_usable(&recording.frames);
            assert!(recording.rate.is_none_or(|rate| rate.is_finite() && rate > 0.0));
            assert!(recording.spans.iter().all(|span| span.rows.end <= recording.frames.count()));
        }
    }
});
