//! Any bytes as FLAC, Ogg, MP3 or M4A.
#![no_main]

use conekit::input::SoundReader;
use conekit_fuzz::assert_usable;

libfuzzer_sys::fuzz_target!(init: conekit_fuzz::let_panics_unwind(), |file: &[u8]| {
    if let Ok(sound) = SoundReader::compressed(file).and_then(SoundReader::read_to_end) {
        assert_usable(&sound.frames);
    }
});
