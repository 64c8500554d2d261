//! Settings as the tag and the words of one section of a model's file.

/// The four bytes that name a section.
pub(crate) type Tag = [u8; 4];

/// The tag and the 32-bit words of a section of settings.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub tag: Tag,
    words: [u32; Self::MOST_WORDS],
    count: usize,
}

impl Settings {
    const MOST_WORDS: usize = 12;

    pub const fn new<const N: usize>(tag: &Tag, words: [u32; N]) -> Self {
        let mut all = [0; Self::MOST_WORDS];
        *all.first_chunk_mut().expect("a section's words are counted while compiling") = words;
        Self { tag: *tag, words: all, count: N }
    }

    /// Reads a section's body, unless that is not a short run of whole words.
    pub const fn read(tag: Tag, body: &[u8]) -> Option<Self> {
        let ((stored, []), mut words) = (body.as_chunks(), [0; Self::MOST_WORDS]) else { return None };
        let mut count = 0;
        while count < stored.len() && count < Self::MOST_WORDS {
            words[count] = u32::from_le_bytes(stored[count]);
            count += 1;
        }
        if count == stored.len() { Some(Self { tag, words, count }) } else { None }
    }

    pub const fn words(&self) -> &[u32] {
        match self.words.split_at_checked(self.count) {
            Some((words, _)) => words,
            None => &[],
        }
    }
}

/// Returns the word for an optional count: 0 stands for none.
pub(crate) const fn code(count: Option<usize>) -> u32 {
    match count {
        Some(count) => count as u32,
        None => 0,
    }
}

/// Returns the optional count that a word stands for.
pub(crate) const fn optional(word: u32) -> Option<usize> {
    if word == 0 { None } else { Some(word as usize) }
}

pub(crate) const fn within(value: usize, least: usize, most: usize) -> bool {
    least <= value && value <= most
}
