//! Any bytes as Edge Impulse's JSON.
#![no_main]

use conekit::input::parse_impulse;
use conekit_fuzz::{assert_usable, read_options};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for options in read_options(file) {
        parse_impulse(file, &options).iter().for_each(|take| assert_usable(&take.frames));
    }
});
