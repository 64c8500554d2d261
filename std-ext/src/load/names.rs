//! Labels and groups, as they are compared and found.

use std::collections::HashMap;
use std::path::{Path, is_separator};

use regex_lite::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::read::NoteKind;
use crate::{InputError, Result};

/// Returns a note for each label that differs from an earlier one only in case, in the form of its letters or in punctuation.
pub(super) fn similar(labels: &[&str]) -> Vec<NoteKind> {
    let plain = |label: &str| {
        let folded = label.nfkc().collect::<String>().to_lowercase();
        folded.trim_end_matches(['.', ',', ';']).replace(['_', '-'], " ")
    };
    let mut seen = HashMap::new();
    let note = |&label: &&str| {
        let earlier: String = seen.insert(plain(label), label.to_owned())?;
        Some(NoteKind::SimilarLabels(earlier, label.into()))
    };
    labels.iter().filter_map(note).collect()
}

/// A regular expression that finds a set's group in its name.
pub(super) struct GroupPattern(Regex);

impl GroupPattern {
    pub fn new(pattern: &str) -> Result<Self> {
        Ok(Self(Regex::new(pattern).map_err(|cause| InputError::Pattern(cause.to_string()))?))
    }

    /// Finds the group of a set that has a `name` within the file at `path`, in the data set `data`.
    ///
    /// The narrowest name that matches counts, so that the folders above a data set change nothing. A path
    /// is also tried with `_` between its parts, as `0/ann_5.wav` is often known as `0_ann_5.wav`.
    pub fn find(&self, name: Option<&str>, path: &Path, data: &Path) -> Result<String> {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let below = path.strip_prefix(data).unwrap_or(path).to_string_lossy();
        let (slashed, joined) = (below.replace(is_separator, "/"), below.replace(is_separator, "_"));
        let names = [name.unwrap_or(&file), &file, &slashed, &joined, &path.to_string_lossy()];
        let found = names.iter().find_map(|name| {
            let captures = self.0.captures(name)?;
            let group = captures.iter().skip(1).flatten().next().or(captures.get(0))?;
            Some(group.as_str().to_owned()).filter(|group| !group.is_empty())
        });
        Ok(found
            .ok_or_else(|| InputError::NoGroup { pattern: self.0.as_str().into(), name: names[0].into() })?)
    }
}
