//! A table's text in blocks of whole rows, so that a file is never held whole.

use std::cell::Cell;
use std::io::Read;

use crate::Result;
use crate::input::limits;

/// The usual length of a block, which stays in a processor's cache.
const BYTES: usize = 1 << 18;

/// The least number of lines in a block, so that the first one shows the layout.
const LINES: usize = 16;

/// One block after another of UTF-8 text.
pub(super) struct Blocks<R> {
    source: R,
    /// This block, and the start of the next.
    buffer: Vec<u8>,
    end: usize,
    first_line: usize,
    /// The place whose line was last asked for, and the lines above it in the block.
    counted: Cell<(usize, usize)>,
}

/// Some whole rows.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub bytes: &'a [u8],
    first_line: usize,
    counted: &'a Cell<(usize, usize)>,
}

impl<R: Read> Blocks<R> {
    pub fn new(source: R) -> Self {
        Self { source, buffer: Vec::new(), end: 0, first_line: 1, counted: Cell::default() }
    }

    /// The next block, which is empty at the end.
    pub fn advance(&mut self) -> Result<Block<'_>> {
        self.first_line += lines(&self.buffer[..self.end]);
        self.buffer.drain(..self.end);
        self.counted.take();
        self.end = loop {
            let wanted = self.buffer.len().max(BYTES);
            limits::reserve(&mut self.buffer, wanted)?;
            let arrived = self.source.by_ref().take(wanted as u64).read_to_end(&mut self.buffer)?;
            check(&self.buffer)?;
            if let Some(end) =
                if arrived < wanted { Some(self.buffer.len()) } else { last_row_end(&self.buffer) }
            {
                break end;
            }
        };
        Ok(Block { bytes: &self.buffer[..self.end], first_line: self.first_line, counted: &self.counted })
    }
}

impl Block<'_> {
    /// The first place from `start` on that is not the end of a line.
    #[inline]
    pub fn skip_line_ends(self, start: usize) -> usize {
        start + self.bytes[start..].iter().take_while(|byte| is_line_end(byte)).count()
    }

    /// The line in the file, from 1, of the row that begins at `start`.
    pub fn line(self, start: usize) -> usize {
        let start = self.skip_line_ends(start);
        let (from, above) = Some(self.counted.get()).filter(|&(from, _)| from <= start).unwrap_or_default();
        let above = above + lines(&self.bytes[from..start]);
        self.counted.set((start, above));
        self.first_line + above
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

/// Counts in bytes, many at a time.
fn count(bytes: &[u8], wanted: u8) -> usize {
    let in_chunk =
        |chunk: &[u8]| chunk.iter().fold(0_u8, |sum, &byte| sum.wrapping_add((byte == wanted).into()));
    bytes.chunks(224).map(|chunk| usize::from(in_chunk(chunk))).sum()
}

/// The number of line ends, whether they are LF, CRLF or CR.
fn lines(bytes: &[u8]) -> usize {
    Some(count(bytes, b'\n')).filter(|&lines| lines > 0).unwrap_or_else(|| count(bytes, b'\r'))
}

/// Where the last line starts, if enough lines come before it and it is not within quotes.
fn last_row_end(bytes: &[u8]) -> Option<usize> {
    let end = 1 + bytes.windows(2).rposition(|pair| is_line_end(&pair[0]) && !is_line_end(&pair[1]))?;
    let has_enough = bytes[..end].split(is_line_end).filter(|line| !line.is_empty()).nth(LINES).is_some();
    (has_enough && count(&bytes[..end], b'"').is_multiple_of(2)).then_some(end)
}

/// Refuses what is not text, and a line of far too many cells, which would take several times its size.
fn check(bytes: &[u8]) -> Result<()> {
    if bytes[..bytes.len().min(1024)].contains(&0) {
        refuse!("this is not text, or is UTF-16 with no byte-order mark; save it as UTF-8");
    }
    if bytes.len() <= limits::DIMENSION {
        return Ok(());
    }
    for line in bytes.split(is_line_end) {
        let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count();
        let cells = b",;\t|".map(|delimiter| count(line, delimiter)).into_iter().fold(words, usize::max);
        if cells > 2 * limits::DIMENSION {
            refuse!("a line has more values than the limit of {}; write one frame a line", limits::DIMENSION);
        }
    }
    Ok(())
}
