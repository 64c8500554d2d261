//! A whole data set, from a folder of `<label>/<set>` or from one long table.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::ReadOptions;
use super::folder::entries;
use super::source::{self, Contents, Format, check_dimension};
use crate::{Dataset, Preprocessing, Result, Set};

impl Dataset {
    /// Reads a folder of `<label>/<set>`, or one table with `set` and `label` columns.
    ///
    /// Sets come in natural order of label and name, or in the order of the table.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &ReadOptions::default())
    }

    /// Reads as [`open`](Self::open) does, with options.
    pub fn open_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let sources = if path.is_dir() { sources(path)? } else { vec![(None, path.to_owned())] };
        // Collecting results before errors makes the reported file the same on any number of threads.
        let contents: Vec<_> = sources.par_iter().map(|(_, path)| source::read(path, options)).collect();
        let contents = contents.into_iter().collect::<Result<Vec<Contents<f32>>>>()?;
        let paths: Vec<&Path> = sources.iter().map(|(_, path)| path.as_path()).collect();
        let preprocessing = shared_preprocessing(&paths, &contents)?;
        check_dimensions(&paths, &contents)?;
        check_column_order(&paths, &contents)?;
        if options.orientation.is_none() {
            check_matlab_orientation(&paths, &contents).map_err(|cause| cause.in_file(path))?;
        }

        let mut sets = Vec::new();
        for ((folder, path), contents) in sources.iter().zip(contents) {
            for part in contents.parts {
                let label = label(folder.as_deref(), part.label, part.name.is_some());
                let label = label.map_err(|cause| cause.in_file(path))?;
                let name = match part.name {
                    Some(name) if folder.is_none() => name,
                    Some(name) => format!("{}: {name}", path.display()),
                    None => path.display().to_string(),
                };
                sets.push(Set { group: None, name, label, frames: part.frames });
            }
        }
        Ok(Self { sets, preprocessing, ..Self::default() })
    }
}

/// Each set's label and path.
fn sources(data: &Path) -> Result<Vec<(Option<String>, PathBuf)>> {
    let mut sources = Vec::new();
    for class in entries(data)? {
        let refusal = |cause: &str| Err(invalid!("{cause}").in_file(&class));
        if !class.is_dir() {
            return refusal(
                "this file is in no class; a data set is a folder of <label>/<set>, \
                 so move the file into its label's folder, or out of the data set",
            );
        }
        let Some(label) = class.file_name().and_then(|name| name.to_str()) else {
            return refusal("the name of this class is not Unicode; rename the folder");
        };
        let sets = entries(&class)?;
        if sets.is_empty() {
            return refusal("this class is empty; add sets to it, or remove the folder");
        }
        if let Some(image) = sets.iter().find(|set| Format::of(set) == Some(Format::Image) && set.is_file()) {
            let cause = invalid!("this image is in no set; a set of images is a folder, <label>/<set>/*.png");
            return Err(cause.in_file(image));
        }
        sources.extend(sets.into_iter().map(|set| (Some(label.to_owned()), set)));
    }
    if sources.is_empty() {
        return Err(invalid!("it is empty; a data set is a folder of <label>/<set>").in_file(data));
    }
    Ok(sources)
}

/// The label of a set, from its folder or its table's column.
fn label(folder: Option<&str>, column: Option<String>, named: bool) -> Result<String> {
    match (folder, column) {
        (Some(folder), Some(column)) if folder != column => refuse!(
            "its label column says {column:?}, but its folder says {folder:?}; \
             move the file, or give --ignore-column for that column"
        ),
        (Some(folder), _) => Ok(folder.to_owned()),
        (None, Some(column)) if named => Ok(column),
        (None, Some(_)) => refuse!("it has no column called set; name the one to use with --set-column"),
        (None, None) if named => {
            refuse!("it has no column called label; name the one to use with --label-column")
        }
        (None, None) => refuse!(
            "this is one set, and a data set is a folder of <label>/<set>, or a table with set and label \
             columns (--set-column and --label-column name others)"
        ),
    }
}

/// The preprocessing of the files that had any, or else the commonest names of columns.
fn shared_preprocessing(paths: &[&Path], contents: &[Contents<f32>]) -> Result<Preprocessing> {
    let describe = |preprocessing| match preprocessing {
        Preprocessing::Audio { sample_rate } => format!("sound at {sample_rate} Hz"),
        _ => "images".to_owned(),
    };
    let kinds = paths.iter().zip(contents).map(|(path, contents)| (*path, contents.preprocessing));
    let kinds = kinds.filter(|(_, kind)| *kind != Preprocessing::None);
    let (tables, kinds): (Vec<_>, Vec<_>) =
        kinds.partition(|(_, kind)| matches!(kind, Preprocessing::Table { .. }));
    let Some(&(example, usual)) = commonest(&kinds, |&(_, kind)| kind) else {
        return Ok(commonest(&tables, |&(_, kind)| kind).map_or(Preprocessing::None, |&(_, kind)| kind));
    };
    if let Some(&(odd, kind)) = kinds.iter().find(|(_, kind)| *kind != usual) {
        let (kind, example, usual) = (describe(kind), example.display(), describe(usual));
        let cause = invalid!("it holds {kind}, but {example} holds {usual}; convert it or move it out");
        return Err(cause.in_file(odd));
    }
    Ok(usual)
}

/// Names the first file whose frames differ in length from most.
fn check_dimensions(paths: &[&Path], contents: &[Contents<f32>]) -> Result<()> {
    let files = paths.iter().zip(contents);
    let sets: Vec<_> = files.filter_map(|(path, file)| Some((*path, &file.parts.first()?.frames))).collect();
    let Some((example, usual)) = commonest(&sets, |(_, frames)| frames.dimension()) else { return Ok(()) };
    let example = example.display().to_string();
    sets.iter().try_for_each(|(path, frames)| {
        check_dimension(frames, usual.dimension(), &example).map_err(|cause| cause.in_file(path))
    })
}

/// Features go by their places, so tables must not have the same names in different orders.
fn check_column_order(paths: &[&Path], contents: &[Contents<f32>]) -> Result<()> {
    let files = paths.iter().zip(contents).map(|(path, file)| (*path, &file.columns));
    let tables: Vec<_> = files.filter(|(_, names)| !names.is_empty()).collect();
    let Some(&(example, usual)) = commonest(&tables, |&(_, names)| names) else { return Ok(()) };
    let known: HashSet<&String> = usual.iter().collect();
    for (path, names) in tables {
        if let Some((found, expected)) = names.iter().zip(usual).find(|(a, b)| a != b && known.contains(a)) {
            let example = example.display();
            let cause =
                invalid!("it has column {found:?} where {example} has {expected:?}; put them in one order");
            return Err(cause.in_file(path));
        }
    }
    Ok(())
}

/// Asks about MATLAB files that all look like a long feature vector in each column, as is the custom there.
fn check_matlab_orientation(paths: &[&Path], contents: &[Contents<f32>]) -> Result<()> {
    /// The pixels of a very small image.
    const LONG: usize = 100;
    let mut shapes =
        contents.iter().flat_map(|file| &file.parts).map(|it| (it.frames.count(), it.frames.dimension()));
    if let Some((rows, columns)) = shapes.next()
        && rows >= LONG.max(columns + 1)
        && paths.iter().all(|path| Format::of(path) == Some(Format::Mat))
        && shapes.all(|shape| shape == (rows, columns))
    {
        refuse!(
            "every matrix is {rows} × {columns}, which could be {rows} frames or {columns}; \
             give --frames rows or --frames columns"
        );
    }
    Ok(())
}

/// The first of the items whose key is the commonest.
fn commonest<I, K: Hash + Eq>(items: &[I], key: impl Fn(&I) -> K) -> Option<&I> {
    let mut counts = HashMap::new();
    items.iter().for_each(|item| *counts.entry(key(item)).or_insert(0_usize) += 1);
    items.iter().rev().max_by_key(|item| counts[&key(item)])
}
