//! Which files of a folder are data, and what their places say of them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::read::file::{Format, track_of};
use crate::read::folder::entries;
use crate::read::{Note, NoteKind};
use crate::{Error, InputError, Result};

/// The folder of recordings in which nothing happens, as Speech Commands names it.
const BACKGROUND: &str = "_background_noise_";

/// A file, or a folder of images, and its place.
pub(super) struct Source {
    pub path: PathBuf,
    pub place: Place,
}

/// Where a source lies in a data set.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Place {
    /// It is the whole data set.
    Alone,
    /// It is `<label>.csv` or `<label>.<id>.csv`, unless it has labels of its own.
    Flat { label: String },
    /// It is `<label>/<set>` or `<label>/<group>/<set>`.
    Class { label: String, group: Option<String> },
    /// It is in the folder of background recordings.
    Background,
}

/// The sources of a data set, in natural order, and the files that are passed over.
#[derive(Default)]
pub(super) struct Layout {
    pub sources: Vec<Source>,
    skipped: Vec<PathBuf>,
}

impl Layout {
    /// Finds the sources at `data`. It fails on a file that looks like a set and has no class.
    pub fn of(data: &Path) -> Result<Self> {
        let mut layout = Self::default();
        if !data.is_dir() {
            layout.sources.push(Source { path: data.into(), place: Place::Alone });
            return Ok(layout);
        }
        let top = layout.list(data)?;
        let has_classes = top.iter().any(|entry| !entry.ends_with(BACKGROUND) && entry.is_dir());
        for path in top {
            match Format::of(&path) {
                _ if path.ends_with(BACKGROUND) => layout.add_folder(&path, &Place::Background)?,
                _ if path.is_dir() => {
                    layout.add_folder(&path, &Place::Class { label: name(&path)?.into(), group: None })?;
                }
                None => layout.skipped.push(path),
                // Beside the classes, these list or show them.
                Some(Format::Table | Format::Json | Format::Image) if has_classes => {
                    layout.skipped.push(path)
                }
                Some(Format::Image) => return refuse(InputError::LooseImage, &path),
                Some(_) if has_classes => return refuse(InputError::NoClass, &path),
                Some(_) => {
                    let label = name(&path)?.split('.').next().unwrap_or_default().into();
                    layout.sources.push(Source { path, place: Place::Flat { label } });
                }
            }
        }
        if layout.sources.iter().all(|source| source.place == Place::Background) {
            return refuse(InputError::NoSets, data);
        }
        Ok(layout)
    }

    /// Returns a note of the files that are passed over, if any are.
    pub fn note(&self) -> Option<Note> {
        let (first, others) = self.skipped.split_first()?;
        Some(Note { kind: NoteKind::Skipped, path: Some(first.clone()), others: others.len() })
    }

    fn add_folder(&mut self, folder: &Path, place: &Place) -> Result<()> {
        let found = self.list(folder)?;
        if found.is_empty() && *place != Place::Background {
            return refuse(InputError::EmptyClass, folder);
        }
        for path in found {
            match place {
                Place::Class { label, group: None } if path.is_dir() && !holds_images(&path)? => {
                    let group = Some(name(&path)?.into());
                    self.add_folder(&path, &Place::Class { label: label.clone(), group })?;
                }
                _ if is_image(&path) => return refuse(InputError::LooseImage, &path),
                _ => self.sources.push(Source { path, place: place.clone() }),
            }
        }
        Ok(())
    }

    /// Lists a folder, without its documents and label tracks.
    fn list(&mut self, folder: &Path) -> Result<Vec<PathBuf>> {
        let (documents, mut rest): (Vec<_>, Vec<_>) =
            entries(folder)?.into_iter().partition(|it| is_document(it));
        self.skipped.extend(documents);
        let tracks: HashSet<_> = rest.iter().filter_map(|path| track_of(path)).collect();
        rest.retain(|path| !tracks.contains(path));
        Ok(rest)
    }
}

fn refuse<T>(cause: InputError, path: &Path) -> Result<T> {
    Err(Error::from(cause).in_file(path))
}

fn name(path: &Path) -> Result<&str> {
    path.file_name().and_then(|name| name.to_str()).map_or_else(|| refuse(InputError::Name, path), Ok)
}

fn is_image(path: &Path) -> bool {
    Format::of(path) == Some(Format::Image) && path.is_file()
}

fn holds_images(folder: &Path) -> Result<bool> {
    Ok(entries(folder)?.iter().any(|entry| is_image(entry)))
}

/// Whether a file is a README, a licence or a list, by its name.
fn is_document(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let starts = ["readme", "license", "licence", "copying", "citation", "changelog"];
    let is_named = starts.iter().any(|start| stem.starts_with(start)) || stem.ends_with("_list");
    (extension == "md" || is_named && matches!(extension, "" | "txt" | "rst" | "pdf" | "cff"))
        && !path.is_dir()
}
