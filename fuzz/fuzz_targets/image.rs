//! Any bytes as an image, through each kind of features.
#![no_main]

use conekit::ImageFeatures::{Hog, Lbp, Pixels};
use conekit::input::{ReadOptions, parse_image};
use conekit_fuzz::assert_usable;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let features = [Pixels, Hog, Lbp][file.len() % 3];
    let options = ReadOptions { features, size: Some((16, 16)), ..ReadOptions::default() };
    parse_image(file, &options).iter().for_each(assert_usable);
});
