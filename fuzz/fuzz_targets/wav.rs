//! Any bytes as a recording, through the sound front end.
#![no_main]

use conekit::input::parse_wav;
use conekit_fuzz::{assert_usable, read_options};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for options in read_options(file) {
        parse_wav(file, &options).iter().for_each(|(frames, _)| assert_usable(frames));
    }
});
