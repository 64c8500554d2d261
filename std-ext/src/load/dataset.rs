//! A whole data set, from a folder or from one file.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;

use super::agree::{self, File};
use super::layout::{Layout, Place, Source};
use super::names::{GroupPattern, similar};
use super::{doubts, frames, notes};
use crate::parallel::in_order;
use crate::read::recording::normalise;
use crate::read::{Medium, Note, NoteKind, ReadOptions, Recording, Role};
use crate::{Dataset, Error, InputError, Origin, Result, Schema, Set};

impl Dataset {
    /// Reads a folder of `<label>/<set>` or of `<label>.csv`, or files that hold their own labels.
    ///
    /// Sets come in natural order of label and name, or in the order of their file. It fails if a file
    /// cannot be read or differs in kind from the rest, if a set has no label, or if a column is in doubt.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &ReadOptions::default())
    }

    /// Reads labelled sets as [`open`](Self::open) does, with options.
    pub fn open_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let (path, options) = (path.as_ref(), &for_archive(path.as_ref(), options));
        let pattern = options.group_pattern.as_deref().map(GroupPattern::new).transpose()?;
        let layout = Layout::of(path)?;
        let read = |index, _: &Source| File::read(&layout.sources[index], options);
        let mut files = in_order(&layout.sources, read)?;
        agree::check_media(&files)?;
        agree::align_channels(&mut files, options)?;
        agree::check_dimensions(&files)?;
        if options.orientation.is_none() {
            agree::check_matlab_orientation(&files).map_err(|cause| cause.in_file(path))?;
        }
        let channels = doubts::suspects(&agree::usual(&files)?.contents, options);
        let mut data = Self::described(&mut files, options)?;
        data.notes.extend(layout.note());

        let mut takes = Vec::new();
        for File { source, contents } in files {
            let has_labels = contents.columns.iter().any(|column| column.1 == Role::Label);
            for mut recording in contents.recordings {
                let find = |it: &GroupPattern| it.find(recording.name.as_deref(), &source.path, path);
                let group =
                    pattern.as_ref().filter(|_| source.place != Place::Background).map(find).transpose();
                recording.group = group.map_err(|cause| cause.in_file(&source.path))?.or(recording.group);
                let found =
                    data.place(recording, source, has_labels).map_err(|cause| cause.in_file(&source.path))?;
                takes.extend(found.into_iter().map(|take| (take, source)));
            }
        }
        check_flat(&takes)?;
        // A model's channels are past doubt.
        if options.dimension.is_none() {
            let takes: Vec<_> =
                takes.iter().map(|it| &it.0).filter(|it| it.medium == Medium::Numbers).collect();
            doubts::check(&takes, &channels).map_err(|cause| cause.in_file(path))?;
        }
        data.sets = sets(takes, options)?;
        let similar = similar(&data.labels());
        data.notes.extend(similar.into_iter().map(Note::from));
        Ok(data)
    }

    /// Reads the sets to classify in a file or a folder of images. Their labels may be empty.
    ///
    /// A file is one set, named as `path` is written, unless it holds several. It fails if the file cannot
    /// be read, or its frames are not those that the options expect.
    pub fn unlabelled(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let source = Source { path: path.as_ref().into(), place: Place::Alone };
        let options = &for_archive(&source.path, options);
        let mut files = [File::read(&source, options)?];
        let data = Self::described(&mut files, options)?;
        let [File { contents, .. }] = files;
        let named =
            |it: Recording| set(Recording { name: Some(full_name(&it, &source)), ..it }, &source, options);
        Ok(Self { sets: contents.recordings.into_iter().map(named).collect::<Result<_>>()?, ..data })
    }

    /// Brings files to one rate, and returns a data set that describes them and has no sets yet.
    fn described(files: &mut [File], options: &ReadOptions) -> Result<Self> {
        let rate = agree::align_rates(files, options)?;
        let usual = agree::usual(files)?;
        let (first, columns) = (usual.first(), usual.contents.columns.iter());
        let is_needed = |(name, role): &&(String, Role)| *role != Role::Channel && !name.is_empty();
        let is_image = matches!(first.medium, Medium::Image { .. });
        let schema = Schema {
            channels: first.channels.to_vec(),
            rate,
            columns: columns.filter(is_needed).cloned().collect(),
            array: options.array.clone(),
            orientation: options.orientation,
            header: options.header,
            decimal: options.decimal,
            take_per_row: options.take_per_row || options.schema.take_per_row,
            network: options.network.as_ref().filter(|_| is_image).map(|network| network.id().clone()),
            ..Schema::default()
        };
        let (preprocessing, is_new) = (frames::preprocessing(first, options), options.dimension.is_none());
        let clock = rate.filter(|_| is_new && first.medium == Medium::Numbers).map(NoteKind::Rate);
        let notes = notes::gather(files, is_new).into_iter().chain(clock.map(Note::from)).collect();
        Ok(Self { preprocessing, schema, notes, ..Self::default() })
    }

    /// Returns a note of the labels of these sets that `training` lacks, if there are any.
    pub fn unknown_labels(&self, training: &Self) -> Option<Note> {
        let known = training.labels();
        let unknown = self.labels().into_iter().filter(|label| known.binary_search(label).is_err());
        let unknown: Vec<_> = unknown.map(String::from).collect();
        (!unknown.is_empty()).then(|| NoteKind::UnknownLabels(unknown).into())
    }

    /// Names a recording by its place, keeps it if it is a log or background, and returns its labelled takes.
    fn place(
        &mut self,
        mut recording: Recording,
        source: &Source,
        has_labels: bool,
    ) -> Result<Vec<Recording>> {
        let name = full_name(&recording, source);
        recording.name = Some(name.clone());
        recording.label = recording.label.as_deref().map(normalise);
        recording.spans.iter_mut().for_each(|span| span.label = normalise(&span.label));
        let (folder, group) = match &source.place {
            Place::Background => {
                self.background.push(recording);
                return Ok(Vec::new());
            }
            Place::Class { label, group } => (Some(normalise(label)), group.as_deref()),
            Place::Alone | Place::Flat { .. } => (None, None),
        };
        recording.group = recording.group.as_deref().or(group).map(normalise);
        if let ([only], Some(_)) = (&recording.spans[..], &folder)
            && only.rows.len() == recording.frames.count()
        {
            recording.label = recording.spans.pop().map(|span| span.label);
        }
        if recording.spans.is_empty() {
            recording.label = Some(match (recording.label, folder, &source.place) {
                (Some(column), Some(folder), _) if column != folder => {
                    return Err(InputError::LabelConflict { column, folder }.into());
                }
                (Some(label), ..) | (_, Some(label), _) => label,
                (.., Place::Flat { label }) if !has_labels => normalise(label),
                _ => recording.implied_label.take().ok_or(InputError::NoLabel)?,
            });
            return Ok(vec![recording]);
        }
        recording.group.get_or_insert_with(|| name.clone());
        let takes = recording.spans.iter().map(|span| Recording {
            name: Some(span.name_in(&name)),
            label: Some(span.label.clone()),
            ..recording.excerpt(span.rows.clone())
        });
        let takes = takes.collect();
        self.logs.push(recording);
        Ok(takes)
    }
}

/// Returns the options for a file, which has a take in each row if it is named as the UCR archive's are.
fn for_archive(path: &Path, options: &ReadOptions) -> ReadOptions {
    let (name, mut options) = (path.to_string_lossy(), options.clone());
    let is_named = name.ends_with("_TRAIN.tsv") || name.ends_with("_TEST.tsv");
    options.schema.take_per_row |=
        is_named && options.dimension <= Some(1) && options.columns().next().is_none();
    options
}

/// Refuses a folder of `wave1.csv`, `wave2.csv` and so on, in which each set would be a class.
fn check_flat(takes: &[(Recording, &Source)]) -> Result<()> {
    let (mut labels, mut stems, mut numbered) = (HashSet::new(), HashSet::new(), None);
    for (take, source) in takes {
        match &source.place {
            Place::Flat { label } if take.label.as_ref() == Some(label) && labels.insert(label) => {
                numbered =
                    numbered.or((!stems.insert(label.replace(char::is_numeric, ""))).then_some(source));
            }
            _ => return Ok(()),
        }
    }
    numbered.map_or(Ok(()), |source| Err(Error::from(InputError::NoClass).in_file(&source.path)))
}

/// Returns a name that tells a recording from the others of its data set.
fn full_name(recording: &Recording, source: &Source) -> String {
    match &recording.name {
        Some(name) if source.place == Place::Alone => name.clone(),
        Some(name) => format!("{}: {name}", source.path.display()),
        None => source.path.display().to_string(),
    }
}

fn sets(takes: Vec<(Recording, &Source)>, options: &ReadOptions) -> Result<Vec<Set>> {
    // Collecting results before errors makes the reported file the same on any number of threads.
    let sets: Vec<_> = takes.into_par_iter().map(|(take, source)| set(take, source, options)).collect();
    sets.into_iter().collect()
}

fn set(mut take: Recording, source: &Source, options: &ReadOptions) -> Result<Set> {
    let (name, label, group) = (take.name.take(), take.label.take(), take.group.take());
    let origin = Origin { path: Some(source.path.clone()), lines: std::mem::take(&mut take.lines) };
    let expected = options.dimension.filter(|_| take.medium != Medium::Sound);
    let frames = take.frames;
    agree::check_dimension(&frames, expected.unwrap_or(frames.dimension()), "the model")
        .map_err(|cause| cause.in_file(&source.path))?;
    Ok(Set { name: name.unwrap_or_default(), label: label.unwrap_or_default(), group, frames, origin })
}
