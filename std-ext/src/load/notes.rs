//! The notes of many files, in a few lines.

use super::agree::File;
use crate::read::{Note, NoteKind, Role};

/// Past these, notes of a kind are only counted.
const SHOWN: usize = 3;

/// Takes the files' notes, with the roles of their columns if `with_roles`. One that many share is given once.
pub(super) fn gather(files: &mut [File], with_roles: bool) -> Vec<Note> {
    let mut notes: Vec<Note> = Vec::new();
    for file in files {
        let columns = &file.contents.columns;
        let is_plain = file.first().channels.is_empty() && columns.iter().all(|it| it.1 == Role::Channel);
        let roles =
            (with_roles && !is_plain && !columns.is_empty()).then(|| NoteKind::Columns(columns.clone()));
        for kind in roles.into_iter().chain(file.contents.notes.drain(..)) {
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
