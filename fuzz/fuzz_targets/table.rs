//! Any bytes as a text table.
#![no_main]

use conekit::input::parse_table;
use conekit_fuzz::{assert_usable, read_options};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for options in read_options(file) {
        parse_table(file, &options).iter().flatten().for_each(|part| assert_usable(&part.frames));
    }
});
