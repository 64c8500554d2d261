//! Learning examples after training, without the training sets.

pub(crate) mod learn;
pub(crate) mod store;
