//! Mel bands from sound.
