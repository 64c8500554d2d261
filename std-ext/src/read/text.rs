//! Text as numbered lines, from a file or a live stream.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::mem::take;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::limits;
use crate::Result;

/// UTF-8, or UTF-16 with a byte-order mark, whose lines end in LF, CRLF or CR.
pub(super) struct Text<R> {
    source: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// The lines that have been looked at and not yet passed, each with its number from 1.
    pub ahead: VecDeque<(usize, Vec<u8>)>,
    /// The number of lines that have been looked at.
    pub count: usize,
    /// The memory of a passed line, for the next.
    spare: Vec<u8>,
    after_return: bool,
}

impl<R: Read> Text<R> {
    pub fn new(source: R) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        let (ahead, count, spare, after_return) = Default::default();
        Self { source: BufReader::new(decoded), ahead, count, spare, after_return }
    }

    /// Returns a line ahead, counted from 0, as soon as it has ended.
    #[inline]
    pub fn look(&mut self, index: usize) -> Result<Option<&[u8]>> {
        while self.ahead.len() <= index && self.fetch()? {}
        Ok(self.ahead.get(index).map(|(_, line)| &line[..]))
    }

    /// Passes the first `count` of the lines ahead.
    #[inline]
    pub fn pass(&mut self, count: usize) {
        for _ in 0..count {
            self.spare = self.ahead.pop_front().unwrap_or_default().1;
        }
    }

    /// Passes the next line, and returns its number and its text.
    pub fn next(&mut self) -> Result<Option<(usize, &[u8])>> {
        self.look(0)?;
        let Some((number, line)) = self.ahead.pop_front() else { return Ok(None) };
        self.spare = line;
        Ok(Some((number, &self.spare)))
    }

    /// Adds a line to those ahead, if there is one. One past the limit is refused, and counts as blank.
    fn fetch(&mut self) -> Result<bool> {
        let (mut line, mut length) = (take(&mut self.spare), 0);
        line.clear();
        loop {
            let bytes = self.source.fill_buf()?;
            if take(&mut self.after_return) && bytes.first() == Some(&b'\n') {
                self.source.consume(1);
                continue;
            } else if bytes.is_empty() && length == 0 {
                return Ok(false);
            }
            let end = memchr::memchr2(b'\r', b'\n', bytes);
            let piece = &bytes[..end.unwrap_or(bytes.len())];
            length += piece.len();
            if length <= limits::LINE_BYTES {
                limits::reserve(&mut line, piece.len())?;
                line.extend_from_slice(piece);
            } else {
                line.clear();
            }
            self.after_return = end.is_some_and(|end| bytes[end] == b'\r');
            let used = piece.len() + usize::from(end.is_some());
            self.source.consume(used);
            if end.is_some() || used == 0 {
                self.count += 1;
                self.ahead.push_back((self.count, line));
                return limits::check("bytes in a line", length, limits::LINE_BYTES).map(|()| true);
            }
        }
    }
}
