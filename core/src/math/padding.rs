//! Row lengths rounded up to suit vector registers. They are the same on every processor, so that a
//! host can state a device's memory exactly.

/// The `f32`s in a cache line, and in the widest vector.
const LINE: usize = 16;

/// A length rounded up to whole cache lines.
pub(crate) const fn whole_lines(length: usize) -> usize {
    length.saturating_add(LINE - 1) / LINE * LINE
}

/// A row length rounded up, where that is little to pay, so that rows start on cache lines.
pub(crate) const fn padded(length: usize) -> usize {
    if length < 4 * LINE { length } else { whole_lines(length) }
}
