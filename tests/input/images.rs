//! Images and their features.

use conekit::input::{ReadOptions, parse_image, read_matrix};
use conekit::{Dataset, ImageFeatures, Preprocessing};
use image::imageops::{FilterType, resize};
use image::{GrayImage, ImageFormat, Luma, Rgba, RgbaImage};

use super::files::{encoded, put};
use super::refused;
use crate::support::{conekit, json_lines, shared};

fn picture(width: u32, height: u32, level: impl Fn(u32, u32) -> u32, format: ImageFormat) -> Vec<u8> {
    encoded(GrayImage::from_fn(width, height, |x, y| Luma([level(x, y) as u8])), format)
}

fn frame(bytes: &[u8], size: (u16, u16), features: ImageFeatures) -> Vec<f32> {
    let options = ReadOptions { size: Some(size), features, ..ReadOptions::default() };
    parse_image(bytes, &options).unwrap().values().to_vec()
}

#[test]
fn pixels_are_grey_levels_in_every_format() {
    let pgm = b"P5 3 2 255\n\x00\x32\x64\x01\x33\x65".to_vec();
    let [png, bmp] =
        [ImageFormat::Png, ImageFormat::Bmp].map(|format| picture(3, 2, |x, y| 50 * x + y, format));
    for bytes in [pgm, png, bmp] {
        assert_eq!(frame(&bytes, (3, 2), ImageFeatures::Pixels), [0.0, 50.0, 100.0, 1.0, 51.0, 101.0]);
    }
    let red_then_clear = RgbaImage::from_fn(2, 1, |x, _| Rgba([255, 0, 0, 255 - 255 * x as u8]));
    let levels = frame(&encoded(red_then_clear, ImageFormat::Png), (2, 1), ImageFeatures::Pixels);
    assert_eq!(levels.iter().map(|level| level.round()).collect::<Vec<_>>(), [76.0, 255.0]);
}

#[test]
fn scaling_agrees_with_the_triangle_filter_of_the_image_crate() {
    let mut random = fastrand::Rng::with_seed(3);
    let noise = GrayImage::from_fn(37, 50, |_, _| Luma([random.u8(..)]));
    let bytes = encoded(noise.clone(), ImageFormat::Png);
    for (width, height) in [(1, 1), (8, 7), (37, 25), (90, 51)] {
        let expected = resize(&noise, width.into(), height.into(), FilterType::Triangle);
        let found = frame(&bytes, (width, height), ImageFeatures::Pixels);
        assert_eq!(found.len(), expected.len());
        assert!(found.iter().zip(expected.iter()).all(|(a, &b)| (a - f32::from(b)).abs() < 0.51));
    }
}

#[test]
fn exif_turns_a_photograph_upright() {
    let bright_left = picture(32, 16, |x, _| if x < 16 { 255 } else { 0 }, ImageFormat::Jpeg);
    // One tag: orientation 6, a quarter turn clockwise.
    let exif = b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let turned = [&bright_left[..2], exif, &bright_left[2..]].concat();
    let bright = |bytes| {
        frame(bytes, (2, 4), ImageFeatures::Pixels).iter().map(|&level| level > 128.0).collect::<Vec<_>>()
    };
    assert_eq!(bright(&bright_left), [true, false].repeat(4));
    assert_eq!(bright(&turned), [[true; 4], [false; 4]].concat());
    refused(parse_image::<f32>(&turned[..turned.len() - 5], &ReadOptions::default()), &["cut short"]);
}

#[test]
fn a_jpeg_of_a_rare_kind_is_not_called_damaged() {
    let jpeg = picture(16, 16, |x, y| x * y, ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|pair| pair == b"\xff\xc0").unwrap();
    for (place, byte, kind) in
        [(1, 0xc9, "arithmetic"), (1, 0xc3, "lossless"), (4, 12, "12-bit"), (11, 0x31, "third")]
    {
        let mut rare = jpeg.clone();
        rare[frame + place] = byte;
        refused(parse_image::<f32>(&rare, &ReadOptions::default()), &["kind of image is not read", kind]);
    }
    refused(
        parse_image::<f32>(b"GIF89a\x01\0\x01\0", &ReadOptions::default()),
        &["kind of image is not read"],
    );
}

#[test]
fn hog_puts_a_gradient_in_the_bins_of_its_direction() {
    for (bytes, bins) in [
        (picture(32, 32, |x, _| 4 * x, ImageFormat::Png), &[0][..]),
        (picture(32, 32, |_, y| 200 - 4 * y, ImageFormat::Png), &[4, 5]),
    ] {
        let hog = frame(&bytes, (32, 32), ImageFeatures::Hog);
        assert_eq!(hog.len(), 324);
        // After clipping, a block shares its unit length equally among its four cells and these bins.
        let share = (4.0 * bins.len() as f32).sqrt().recip();
        for (index, value) in hog.iter().enumerate() {
            let expected = if bins.contains(&(index % 9)) { share } else { 0.0 };
            assert!((value - expected).abs() < 1e-4, "{index}: {value}");
        }
    }
}

#[test]
fn lbp_counts_every_pixel_and_ignores_lighting() {
    let lbp = |level: fn(u32, u32) -> u32| {
        frame(&picture(32, 32, level, ImageFormat::Png), (32, 32), ImageFeatures::Lbp)
    };
    let dim = lbp(|x, y| x * y % 61);
    assert_eq!(dim.len(), 16 * 59);
    assert!(dim.chunks(59).all(|cell| cell.iter().sum::<f32>() == 64.0));
    assert_eq!(dim, lbp(|x, y| 3 * (x * y % 61) + 20));
    // On a flat image every neighbour ties, which is the last uniform pattern.
    assert!(lbp(|_, _| 9).chunks(59).all(|cell| cell[57] == 64.0));
}

#[test]
fn a_folder_is_a_set_of_its_own_images_in_natural_order() {
    let folder = tempfile::tempdir().unwrap();
    for (name, level) in [("v10.png", 10), ("v2.PNG", 2), ("v1.png", 1), ("maps/v3.png", 3), (".v4.png", 4)] {
        put(&folder, &format!("cup/cup1/{name}"), picture(5, 9, |_, _| level, ImageFormat::Png));
    }
    let data = Dataset::open(&folder).unwrap();
    assert_eq!(
        data.preprocessing,
        Preprocessing::Image { width: 32, height: 32, features: ImageFeatures::Pixels }
    );
    assert_eq!(data.sets[0].frames.rows().iter().map(|row| row[1023]).collect::<Vec<_>>(), [1.0, 2.0, 10.0]);

    let remembered = Preprocessing::Image { width: 16, height: 24, features: ImageFeatures::Hog };
    let read =
        || read_matrix::<f32>(folder.path().join("cup/cup1"), &ReadOptions::default().like(remembered));
    assert_eq!(read().unwrap().dimension(), 72);
    put(&folder, "cup/cup1/v5.png", "no image");
    refused(read(), &["v5.png", "not a PNG"]);
    put(&folder, "cup/cup1/v6.tiff", "");
    refused(read(), &["v6.tiff", "convert it"]);
}

#[test]
#[ignore = "needs the shared data"]
fn a_model_of_image_folders_labels_them_all_with_no_options() {
    let (data, folder) = (shared("data/eth80-images"), tempfile::tempdir().unwrap());
    let (sets, model) = (Dataset::open(&data).unwrap().sets, folder.path().join("eth.cone"));
    assert_eq!(sets.len(), 12);
    for features in ["pixels", "hog", "lbp"] {
        let trained =
            conekit(&[&"train", &data, &"-o", &model, &"--size", &"32x32", &"--features", &features]);
        assert!(trained.status.success());
        for set in &sets {
            let found = json_lines(&conekit(&[&"classify", &model, &set.name, &"--json"]));
            assert_eq!(found[0]["label"], set.label, "{features}");
        }
    }
}
