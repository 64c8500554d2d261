//! The store of enrolled examples, which recognizers and detectors share.

use crate::handle::Handle;

/// A store of examples that were learnt after training.
#[repr(C)]
pub struct Enrolled {
    opaque: [usize; 20],
}

impl Handle for Enrolled {
    type Value = conekit_core::Enrolled<Buffer>;
    const TAG: u8 = b'E';
}

/// The bytes of a store. Those that may not be written have no room for more examples.
pub(crate) enum Buffer {
    Writable(&'static mut [u8]),
    ReadOnly(&'static [u8]),
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Writable(bytes) => bytes,
            Self::ReadOnly(bytes) => bytes,
        }
    }
}

impl AsMut<[u8]> for Buffer {
    fn as_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Writable(bytes) => bytes,
            Self::ReadOnly(_) => &mut [],
        }
    }
}
