//! Any bytes as a MATLAB v7.3 file. It differs from `mat` in its seeds, and in keeping to that version.
#![no_main]

use conekit::input::parse_mat_sets;
use conekit_fuzz::{assert_usable, read_options};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if file.get(124..128) != Some(b"\x00\x02IM") {
        return;
    }
    for options in read_options(file) {
        parse_mat_sets(file, &options).iter().flatten().for_each(|set| assert_usable(&set.frames));
    }
});
