//! Any bytes as a `.npz` archive.
#![no_main]

use conekit::input::parse_npz;
use conekit_fuzz::{assert_usable, read_options};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for options in read_options(file) {
        parse_npz(file, &options).iter().for_each(assert_usable);
    }
});
