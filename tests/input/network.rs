//! Features of images from a tiny synthetic ONNX network.

use conekit::input::{ReadOptions, parse_image};
use conekit::{Network, Result};
use image::{ImageFormat, Rgb, RgbImage};

use super::files::{encoded, put};
use super::refused;
use crate::support::{conekit, json_lines};

/// A field of a protocol buffer that holds up to 16,383 bytes.
fn field(number: u8, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let bytes = bytes.as_ref();
    [&[number << 3 | 2, bytes.len() as u8 | 0x80, (bytes.len() >> 7) as u8], bytes].concat()
}

/// A network of one operator, on an input of this shape, in which 0 leaves a size open.
fn onnx(operator: &str, shape: &[u8], metadata: &[(&str, &str)]) -> Vec<u8> {
    let axis = |&size: &u8| field(1, if size == 0 { field(2, "open") } else { vec![1 << 3, size] });
    let floats = [vec![1 << 3, 1], field(2, shape.iter().flat_map(axis).collect::<Vec<_>>())].concat();
    let input = [field(1, "x"), field(2, field(1, floats))].concat();
    let node = [field(1, "x"), field(2, "y"), field(4, operator)].concat();
    let graph = [field(1, node), field(11, input), field(12, field(1, "y"))].concat();
    let entries =
        metadata.iter().flat_map(|(key, value)| field(14, [field(1, key), field(2, value)].concat()));
    // Version 8 of the format, and 17 of the operators.
    [vec![1 << 3, 8], field(7, graph), field(8, [2 << 3, 17]), entries.collect()].concat()
}

/// The features of an image whose left half is red and whose right half is cyan.
fn features(network: &[u8], size: Option<(u16, u16)>) -> Result<Vec<f32>> {
    let folder = tempfile::tempdir().unwrap();
    let network = Some(Network::open(put(&folder, "tiny.onnx", network))?);
    let image = RgbImage::from_fn(2, 1, |x, _| Rgb([[255, 0, 0], [0, 255, 255]][x as usize]));
    let options = ReadOptions { network, size, ..ReadOptions::default() };
    Ok(parse_image(&encoded(image, ImageFormat::Png), &options)?.values().into())
}

#[track_caller]
fn assert_near(found: Result<Vec<f32>>, expected: &[f32]) {
    let found = found.unwrap();
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?}");
}

#[test]
fn a_network_sees_colours_standardised_as_for_imagenet() {
    let [red, green, blue] = [(0.485, 0.229), (0.456, 0.224), (0.406, 0.225)]
        .map(|(mean, deviation)| move |level: f32| (level - mean) / deviation);
    let first = [red(1.0), red(0.0), green(0.0), green(1.0), blue(0.0), blue(1.0)];
    assert_near(features(&onnx("Identity", &[1, 3, 1, 2], &[]), Some((9, 9))), &first);
    assert_near(features(&onnx("Identity", &[0, 3, 0, 0], &[]), Some((2, 1))), &first);
    let pooled = features(&onnx("GlobalAveragePool", &[0, 3, 0, 0], &[]), None);
    assert_near(pooled, &[red(0.5), green(0.5), blue(0.5)]);
}

#[test]
fn a_network_may_state_its_own_scale_and_have_channels_last_or_one() {
    let plain = [("mean", "0"), ("std", "1, 1, 0.5")];
    let row = [1.0, 0.0, 0.0, 0.0, 1.0, 2.0];
    assert_near(features(&onnx("Identity", &[1, 2, 2, 3], &plain), None), &row.repeat(2));
    assert_near(features(&onnx("Identity", &[1, 1, 1, 2], &plain), None), &[0.299, 0.701]);
}

#[test]
fn a_network_that_cannot_describe_images_is_refused() {
    refused(features(&onnx("Identity", &[1, 100], &[]), None), &["tiny.onnx", "not a batch of grey or RGB"]);
    refused(features(&onnx("NoSuchThing", &[1, 3, 2, 2], &[]), None), &["tiny.onnx", "NoSuchThing"]);
    refused(features(&onnx("Identity", &[1, 3, 2, 2], &[("std", "wide")]), None), &["its std"]);
    refused(features(&onnx("Log", &[1, 3, 2, 2], &[]), None), &["finite"]);
    refused(features(b"no network", None), &["cannot be used"]);
}

#[test]
fn a_model_remembers_its_network_and_refuses_another() {
    let folder = tempfile::tempdir().unwrap();
    // The two colours have one level of grey, so only the network can tell them apart.
    for (label, colour) in [("red", [196, 0, 0]), ("green", [0, 100, 0])] {
        for index in 0..9 {
            let image = RgbImage::from_pixel(4, 4, Rgb(colour.map(|level| level + 3 * index)));
            put(
                &folder,
                &format!("data/{label}/{}/{index}.png", index % 3),
                encoded(image, ImageFormat::Png),
            );
        }
    }
    let pool = |side| onnx("GlobalAveragePool", &[1, 3, side, side], &[]);
    let (network, other) = (put(&folder, "pool.onnx", pool(8)), put(&folder, "other.onnx", pool(9)));
    let [data, model, set, moved] =
        ["data", "a.cone", "data/red/1", "b.onnx"].map(|it| folder.path().join(it));
    assert!(conekit(&[&"train", &data, &"-o", &model, &"--features", &network]).status.success());
    let said = |output: std::process::Output| String::from_utf8(output.stderr).unwrap();
    let over = said(conekit(&[&"train", &data, &"-o", &network, &"--features", &network]));
    assert!(over.contains("would replace"), "{over}");
    assert_eq!(json_lines(&conekit(&[&"classify", &model, &set, &"--json"]))[0]["label"], "red");
    let refusal = said(conekit(&[&"classify", &model, &set, &"--features", &other]));
    assert!(refusal.contains("pool.onnx (SHA-256") && refusal.contains("not this one"), "{refusal}");

    std::fs::rename(&network, &moved).unwrap();
    assert!(said(conekit(&[&"classify", &model, &set])).contains("give its path with --features"));
    let found = json_lines(&conekit(&[&"classify", &model, &set, &"--json", &"--features", &moved]));
    assert_eq!(found[0]["label"], "red");
    std::fs::rename(&other, &network).unwrap();
    assert!(said(conekit(&[&"classify", &model, &set])).contains("not this one"));
}
