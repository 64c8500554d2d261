//! Text as numbered lines, from a file or a live stream.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::limits;
use crate::Result;

/// UTF-8, or UTF-16 with a byte-order mark, whose lines end in LF, CRLF or CR.
pub(super) struct Text<R> {
    source: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// Lines that were looked at, and are yet to be read.
    pub ahead: VecDeque<Vec<u8>>,
    /// The number, from 1, of the line that was read last.
    pub line: usize,
    after_return: bool,
}

impl<R: Read> Text<R> {
    pub fn new(source: R) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Self { source: BufReader::new(decoded), ahead: VecDeque::new(), line: 0, after_return: false }
    }

    /// Replaces `line` with the next one, as soon as that has ended, and says whether there was one.
    pub fn read(&mut self, line: &mut Vec<u8>) -> Result<bool> {
        self.line += 1;
        let Some(next) = self.ahead.pop_front() else { return self.fetch(line) };
        *line = next;
        Ok(true)
    }

    /// Adds a line to those ahead, and returns it.
    pub fn look(&mut self) -> Result<Option<&[u8]>> {
        let mut line = Vec::new();
        if !self.fetch(&mut line)? {
            return Ok(None);
        }
        self.ahead.push_back(line);
        Ok(self.ahead.back().map(Vec::as_slice))
    }

    /// Takes a line from the source. One past the limit is passed over, and refused.
    fn fetch(&mut self, line: &mut Vec<u8>) -> Result<bool> {
        line.clear();
        let mut length = 0;
        let has_ended = loop {
            let bytes = self.source.fill_buf()?;
            if std::mem::take(&mut self.after_return) && bytes.first() == Some(&b'\n') {
                self.source.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\r', b'\n', bytes);
            let piece = &bytes[..end.unwrap_or(bytes.len())];
            length += piece.len();
            if length <= limits::LINE_BYTES {
                limits::reserve(line, piece.len())?;
                line.extend_from_slice(piece);
            }
            self.after_return = end.is_some_and(|end| bytes[end] == b'\r');
            let used = piece.len() + usize::from(end.is_some());
            self.source.consume(used);
            if end.is_some() || used == 0 {
                break end.is_some();
            }
        };
        limits::check("bytes in a line", length, limits::LINE_BYTES)?;
        Ok(has_ended || length > 0)
    }
}
