//! Any bytes as sktime's `.ts` format.
#![no_main]

use conekit::input::parse_ts;
use conekit_fuzz::assert_usable;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    parse_ts(file).iter().flatten().for_each(|take| assert_usable(&take.frames));
});
