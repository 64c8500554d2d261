//! Any bytes as a model's record of its training files. They are also tried as its text.
#![no_main]

use conekit::Schema;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A last block of deflate that is stored: its length, the complement of that, and the bytes.
    let length = bytes.len() as u16;
    let stored = [&[1][..], &length.to_le_bytes(), &(!length).to_le_bytes(), bytes].concat();
    for schema in [bytes, &stored].into_iter().flat_map(Schema::decode) {
        let again = Schema::decode(&schema.encode()).unwrap();
        assert!(again == schema || again.channels.is_empty() && again.hashes.is_some());
    }
});
