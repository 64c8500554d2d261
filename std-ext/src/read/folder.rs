//! The entries of a folder that count, in natural order.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// The files and folders in `folder`, 2 before 10, without those that systems and editors leave behind.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let names = std::fs::read_dir(folder).and_then(|list| list.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: Vec<_> = names.map_err(|cause| Error::from(cause).in_file(folder))?;
    names.retain(|name| !is_litter(&name.to_string_lossy()));
    names.sort_unstable_by(|a, b| natural(a.as_encoded_bytes(), b.as_encoded_bytes()).then_with(|| a.cmp(b)));
    Ok(names.iter().map(|name| folder.join(name)).collect())
}

fn is_litter(name: &str) -> bool {
    let known = ["Thumbs.db", "ehthumbs.db", "desktop.ini", "__MACOSX", "Icon\r"];
    name.starts_with('.') || name.starts_with("~$") || known.iter().any(|it| it.eq_ignore_ascii_case(name))
}

/// Compares names with each run of digits taken as a number.
fn natural(a: &[u8], b: &[u8]) -> Ordering {
    fn pieces(name: &[u8]) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| {
            if !piece[0].is_ascii_digit() {
                return (piece[0].to_ascii_lowercase(), 0, &[][..]);
            }
            let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
            (b'0', digits.len(), digits)
        })
    }
    pieces(a).cmp(pieces(b))
}
