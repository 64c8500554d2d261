//! Any bytes as a `.npy` file.
#![no_main]

use conekit::input::parse_npy;
use conekit_fuzz::{assert_usable, read_options};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for options in read_options(file) {
        parse_npy(file, &options).iter().for_each(assert_usable);
    }
});
