//! The options that say how to read files, which every command shares.

use std::path::{Path, PathBuf};

use crate::input::{Decimal, Orientation, ReadOptions};
use crate::{ImageFeatures, Network, check_output};

use super::values::one_of;

/// How to read files.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading files", about = None, long_about = None)]
pub struct Reading {
    /// The size that images are scaled to; a model always uses its own [default: 32x32]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(u16, u16)>,
    /// What is measured on each image; a model always uses its own [default: pixels]
    #[arg(long, value_name = "pixels|hog|lbp|NETWORK.onnx", value_parser = features)]
    features: Option<Features>,
    /// The array to take from a .npz or .mat file that holds several; * and ? match any letters
    #[arg(long, value_name = "NAME")]
    array: Option<String>,
    /// Whether frames are the rows (first axis) or the columns (last axis) of a file [default: rows]
    #[arg(long, value_parser = one_of([("rows", Orientation::Rows), ("columns", Orientation::Columns)]))]
    frames: Option<Orientation>,
    /// Whether a table's first row names its columns [default: recognised]
    #[arg(long, value_parser = one_of([("yes", true), ("no", false)]))]
    header: Option<bool>,
    /// A table's decimal mark [default: recognised]
    #[arg(long, value_parser = one_of([("point", Decimal::Point), ("comma", Decimal::Comma)]))]
    decimal: Option<Decimal>,
    /// The column of a long table that names the set [default: set]
    #[arg(long, value_name = "COLUMN")]
    set_column: Option<String>,
    /// The column of a long table that names the class [default: label]
    #[arg(long, value_name = "COLUMN")]
    label_column: Option<String>,
    /// The column that names the person, device or session [default: group, subject, user, …]
    #[arg(long, value_name = "COLUMN")]
    group_column: Option<String>,
    /// Finds the group in each set's name: the first capture of a regular expression, or else its match
    #[arg(long, value_name = "REGEX")]
    group_pattern: Option<String>,
    /// A column that is a time, though its name does not say so; may be repeated
    #[arg(long, value_name = "COLUMN")]
    time_column: Vec<String>,
    /// A column that is not a feature, by name or by number from 1; may be repeated
    #[arg(long, value_name = "COLUMN")]
    ignore_column: Vec<String>,
    /// A column that is a feature, though it looks like a time or a counter; may be repeated
    #[arg(long, value_name = "COLUMN")]
    keep_column: Vec<String>,
    /// Each row of a table is a take of one channel, with its label first, as in the UCR archive
    #[arg(long)]
    take_per_row: bool,
}

/// What is measured on each image, with the network that does it and its file.
type Features = (ImageFeatures, Option<(Network, PathBuf)>);

impl Reading {
    /// Refuses an output that cannot be written, or would replace `data` or a file that these options name.
    pub fn check_output(&self, output: &Path, data: &[&Path]) -> crate::Result<()> {
        let network = self.features.iter().flat_map(|(_, network)| network).map(|(_, path)| &**path);
        check_output(output, &network.chain(data.iter().copied()).collect::<Vec<_>>())
    }

    /// These options, with those that a model's training files were read by.
    pub fn for_model(&self, model: &crate::Model) -> crate::Result<ReadOptions> {
        self.options().for_model(model)
    }

    /// The library's form of these options.
    pub fn options(&self) -> ReadOptions {
        let (features, network) = self.features.clone().unwrap_or_default();
        ReadOptions {
            size: self.size,
            features,
            network: network.map(|(network, _)| network),
            array: self.array.clone(),
            orientation: self.frames,
            header: self.header,
            decimal: self.decimal,
            set_column: self.set_column.clone(),
            label_column: self.label_column.clone(),
            group_column: self.group_column.clone(),
            group_pattern: self.group_pattern.clone(),
            time_columns: self.time_column.clone(),
            take_per_row: self.take_per_row,
            ignored_columns: self.ignore_column.clone(),
            kept_columns: self.keep_column.clone(),
            ..ReadOptions::default()
        }
    }
}

fn size(text: &str) -> Result<(u16, u16), &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    side(width).zip(side(height)).ok_or("give a width and a height in pixels, such as 32x32")
}

fn features(text: &str) -> Result<Features, String> {
    Ok(match text {
        "pixels" => (ImageFeatures::Pixels, None),
        "hog" => (ImageFeatures::Hog, None),
        "lbp" => (ImageFeatures::Lbp, None),
        path if path.to_lowercase().ends_with(".onnx") => (
            ImageFeatures::Network,
            Some((Network::open(path).map_err(|cause| cause.to_string())?, path.into())),
        ),
        _ => return Err("give pixels, hog, lbp or a .onnx file".into()),
    })
}
