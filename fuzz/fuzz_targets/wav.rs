//! Any bytes as a recording: whole, as a stream that comes in two parts, and through the sound front end.
#![no_main]

use std::io::Read;

use conekit::input::{ReadOptions, SoundReader, parse_wav};
use conekit_fuzz::assert_usable;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let (early, late) = file.split_at(file.len() * 2 / 3);
    let Ok(whole) = SoundReader::wav(file).and_then(SoundReader::read_to_end) else { return };
    assert_usable(&whole.frames);
    let mut stream = SoundReader::wav(early.chain(late)).unwrap();
    let mut count = 0;
    while let Some(block) = stream.next_block().unwrap() {
        count += block.len();
    }
    assert_eq!(count, whole.frames.count());
    // Resampling and mel bands are slow beside the parser, so only some files go on to them.
    if file.len().is_multiple_of(61) {
        parse_wav(file, &ReadOptions::default()).iter().for_each(|(frames, _)| assert_usable(frames));
    }
});
