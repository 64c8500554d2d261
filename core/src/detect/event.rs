//! What a detector says of a stretch of a stream.

/// What a [`Detector`](crate::Detector) says of a stretch of a stream.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event<'a, T> {
    /// The first row, or sample of sound, counted from 0.
    pub start: u64,
    /// The row or sample after the last.
    pub end: u64,
    /// The best guess, as an index into the trained classes and then the enrolled ones.
    pub class: usize,
    /// The best guess's label.
    pub label: &'a str,
    /// The [confidence](crate::Answer::confidence) of the take, or the mean over the windows of a span.
    pub confidence: T,
    /// Whether it is like its class. If not, it is "none of these", or under a model of one class an anomaly.
    pub accepted: bool,
}

impl<'a, T> Event<'a, T> {
    /// Returns the label, unless the stretch looks like none of the classes.
    pub fn accepted_label(&self) -> Option<&'a str> {
        self.accepted.then_some(self.label)
    }
}
