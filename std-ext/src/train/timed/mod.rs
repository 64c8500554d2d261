//! Fitting timed views: their spaces, their dictionaries, and the model that sums them.

pub(crate) mod folded;
pub(crate) mod mixture;
pub(crate) mod space;
