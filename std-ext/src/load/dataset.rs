//! A whole data set, from a folder or from one file.

use std::path::Path;

use rayon::prelude::*;

use super::agree::{self, File};
use super::frames;
use super::layout::{Layout, Place, Source};
use super::names::{GroupPattern, normalise, similar};
use crate::input::{Medium, Note, ReadOptions, Recording, source};
use crate::parallel::in_order;
use crate::{Dataset, InputError, Origin, Result, Schema, Set};

impl Dataset {
    /// Reads a folder of `<label>/<set>` or of `<label>.csv`, or files that hold their own labels.
    ///
    /// Sets come in natural order of label and name, or in the order of their file. It fails if a file
    /// cannot be read or differs in kind from the rest, or if a set has no label.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &ReadOptions::default())
    }

    /// Reads labelled sets as [`open`](Self::open) does, with options.
    pub fn open_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let pattern = options.group_pattern.as_deref().map(GroupPattern::new).transpose()?;
        let layout = Layout::of(path)?;
        let read = |index, _: &Source| read(&layout.sources[index], options);
        let mut files = in_order(&layout.sources, read)?;
        agree::check_media(&files)?;
        agree::align_channels(&files)?;
        agree::check_dimensions(&files)?;
        if options.orientation.is_none() {
            agree::check_matlab_orientation(&files).map_err(|cause| cause.in_file(path))?;
        }
        let mut data = Self::described(&mut files, options)?;
        data.notes.extend(layout.note());

        let mut takes = Vec::new();
        for File { source, contents } in files {
            for mut recording in contents.recordings {
                let find = |it: &GroupPattern| it.find(recording.name.as_deref(), &source.path, path);
                let group =
                    pattern.as_ref().filter(|_| source.place != Place::Background).map(find).transpose();
                recording.group = group.map_err(|cause| cause.in_file(&source.path))?.or(recording.group);
                let found = data.place(recording, source).map_err(|cause| cause.in_file(&source.path))?;
                takes.extend(found.into_iter().map(|take| (take, source)));
            }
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
        let mut files = [read(&source, options)?];
        let data = Self::described(&mut files, options)?;
        let [File { contents, .. }] = files;
        let named =
            |it: Recording| set(Recording { name: Some(full_name(&it, &source)), ..it }, &source, options);
        Ok(Self { sets: contents.recordings.into_iter().map(named).collect::<Result<_>>()?, ..data })
    }

    /// Brings files to one rate, and returns a data set that describes them and has no sets yet.
    fn described(files: &mut [File], options: &ReadOptions) -> Result<Self> {
        let rate = agree::align_rates(files, options)?;
        let says_most = |it: &&Recording| (it.medium != Medium::Numbers, !it.channels.is_empty());
        let usual = files.iter().rev().map(File::first).max_by_key(says_most).ok_or(InputError::NoSets)?;
        let preprocessing = frames::preprocessing(usual, options);
        let schema = Schema { channels: usual.channels.clone(), rate };
        Ok(Self { preprocessing, schema, notes: gather_notes(files), ..Self::default() })
    }

    /// Names a recording by its place, keeps it if it is a log or background, and returns its labelled takes.
    fn place(&mut self, mut recording: Recording, source: &Source) -> Result<Vec<Recording>> {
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
                (.., Place::Flat { label }) => normalise(label),
                _ => return Err(InputError::NoLabel.into()),
            });
            return Ok(vec![recording]);
        }
        recording.group.get_or_insert_with(|| name.clone());
        let takes = recording.spans.iter().map(|span| Recording {
            name: Some(format!("{name}: {}..{}", span.rows.start, span.rows.end)),
            label: Some(span.label.clone()),
            ..recording.excerpt(span.rows.clone())
        });
        let takes = takes.collect();
        self.logs.push(recording);
        Ok(takes)
    }
}

fn read<'a>(source: &'a Source, options: &ReadOptions) -> Result<File<'a>> {
    Ok(File { source, contents: source::read(&source.path, options)? })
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

/// Gathers the files' notes. A kind that many files share is given once.
fn gather_notes(files: &mut [File]) -> Vec<Note> {
    /// Past these, notes of a kind are only counted.
    const SHOWN: usize = 3;
    let mut notes: Vec<Note> = Vec::new();
    for file in files {
        for kind in file.contents.notes.drain(..) {
            let is_alike = |note: &Note| std::mem::discriminant(&note.kind) == std::mem::discriminant(&kind);
            let alike: Vec<_> = (0..notes.len()).filter(|&index| is_alike(&notes[index])).collect();
            match alike.iter().find(|&&index| notes[index].kind == kind).or(alike.get(SHOWN - 1)) {
                Some(&index) => notes[index].others += 1,
                None => notes.push(Note { kind, path: Some(file.source.path.clone()), others: 0 }),
            }
        }
    }
    notes
}
