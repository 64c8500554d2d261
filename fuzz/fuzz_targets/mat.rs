//! Any bytes as a MATLAB file.
#![no_main]

use conekit::input::parse_mat_sets;
use conekit_fuzz::{assert_usable, read_options};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for options in read_options(file) {
        parse_mat_sets(file, &options).iter().flatten().for_each(|set| assert_usable(&set.frames));
    }
});
