//! The real data sets, and the protocols that the figures are measured by.

use std::ops::Range;
use std::path::PathBuf;

use conekit::{Dataset, Error, Result, Set, Split};

/// A path in the data folder: `CONEKIT_DATA`, or `../shared/data`.
pub fn path(name: &str) -> PathBuf {
    const BESIDE_CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/data");
    std::env::var_os("CONEKIT_DATA").map_or_else(|| BESIDE_CHECKOUT.into(), PathBuf::from).join(name)
}

/// The labelled sets in one of its folders.
pub fn open(name: &str) -> Result<Dataset> {
    Dataset::open(path(name))
}

/// A set's file name, without its folder or extension.
pub fn stem(set: &Set) -> &str {
    std::path::Path::new(&set.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// The ten fixed splits of ETH-80 that train on `per_class` objects, which is 1 or 5.
pub fn eth_splits(eth: &Dataset, per_class: usize) -> Result<Vec<Split<'_>>> {
    let file = path("eth80-splits.json");
    let text = std::fs::read_to_string(&file).map_err(|error| Error::from(error).in_file(&file))?;
    let mut lists: std::collections::HashMap<String, Vec<Vec<String>>> = serde_json::from_str(&text)
        .map_err(|error| Error::from(std::io::Error::from(error)).in_file(&file))?;
    let split = |objects: Vec<String>| {
        let (train, test) = eth.sets.iter().partition(|set| objects.iter().any(|object| object == stem(set)));
        Split { source: eth, train, test }
    };
    Ok(lists.remove(&format!("eth-{per_class}")).unwrap_or_default().into_iter().map(split).collect())
}

/// Each of ETH-80's objects as a class, with a set for each range of its views.
///
/// Views 25 to 40 circle the object's equator in order.
pub fn eth_arcs(eth: &Dataset, arcs: &[Range<usize>]) -> Dataset {
    let arc = |object: &Set, views: &Range<usize>| Set {
        name: format!("{} {views:?}", stem(object)),
        group: None,
        origin: Default::default(),
        label: stem(object).into(),
        frames: object.frames.rows().slice(views.clone()).into(),
    };
    let sets = eth.sets.iter().flat_map(|object| arcs.iter().map(move |views| arc(object, views)));
    Dataset { sets: sets.collect(), ..Dataset::default() }
}

/// Each Myo subject's training and test recordings.
pub fn myo() -> Result<Vec<(Dataset, Dataset)>> {
    let folders = std::fs::read_dir(path("myo")).map_err(|error| Error::from(error).in_file(path("myo")))?;
    let mut subjects = folders.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    subjects.sort();
    subjects
        .iter()
        .map(|subject| Ok((Dataset::open(subject.join("train"))?, Dataset::open(subject.join("test"))?)))
        .collect()
}

/// The sets that `keep` picks.
pub fn subset<'a>(sets: impl IntoIterator<Item = &'a Set>, keep: impl Fn(&Set) -> bool) -> Dataset {
    Dataset { sets: sets.into_iter().filter(|set| keep(set)).cloned().collect(), ..Dataset::default() }
}
