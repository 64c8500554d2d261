//! Any bytes as a table that is read row by row.
#![no_main]

use conekit::input::RowReader;
use conekit_fuzz::read_options;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for options in read_options(file) {
        for mut reader in
            RowReader::of_file(file, &options).into_iter().chain([RowReader::new(file, &options)])
        {
            while let Ok(Some(row)) = reader.next_row() {
                let Ok(row) = row else { continue };
                assert!(row.iter().all(|value| value.is_finite()));
                assert!(options.dimension.is_none_or(|dimension| dimension == row.len()));
            }
        }
    }
});
