//! A model: loaded from bytes, or built into the library.

use core::ffi::c_char;

use conekit_core::Preprocessing;

use crate::handle::Handle;
use crate::memory::output;
use crate::status::{Result, Status, status};

type CoreModel = conekit_core::Model<'static>;

/// A checked view of a model's bytes.
#[cfg(not(feature = "built-in"))]
#[repr(C)]
pub struct Model {
    opaque: [usize; 480],
}

/// Stands for the model that is built into the library.
#[cfg(feature = "built-in")]
#[repr(C)]
pub struct Model {
    opaque: [usize; 1],
}

/// UTF-8 text that does not end in a zero. Print it with `printf("%.*s", (int)text.length, text.bytes)`.
#[repr(C)]
pub struct Text {
    /// The first byte.
    pub bytes: *const c_char,
    /// The number of bytes.
    pub length: usize,
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self { bytes: text.as_ptr().cast(), length: text.len() }
    }
}

/// What a model takes and needs. `conekit export` writes the same numbers as constants.
#[repr(C)]
pub struct ModelInfo {
    /// The number of classes.
    pub classes: usize,
    /// The values in one sample: 1 for sound.
    pub channels: usize,
    /// Samples a second for a model of sound, and otherwise 0.
    pub sound_rate: u32,
    /// The scratch of a recognizer.
    pub scratch_bytes: usize,
    /// The scratch of a detector.
    pub detector_bytes: usize,
    /// The buffer of a store of examples.
    pub enrolled_bytes: usize,
}

#[cfg(not(feature = "built-in"))]
mod source {
    use core::ffi::c_void;

    use super::*;
    use crate::memory::values;

    /// What leads a recognizer to its model.
    #[derive(Clone, Copy)]
    pub(crate) struct Link(&'static CoreModel);

    impl core::ops::Deref for Link {
        type Target = CoreModel;

        fn deref(&self) -> &CoreModel {
            self.0
        }
    }

    impl Handle for Model {
        type Value = CoreModel;
        const TAG: u8 = b'M';
    }

    pub(super) fn link(model: &'static CoreModel) -> Link {
        Link(model)
    }

    /// Checks a model's bytes, which stay where they are, in flash or RAM, at any alignment.
    ///
    /// It fails if they are not a model, are damaged, or were written by a later release.
    #[unsafe(no_mangle)]
    pub unsafe extern "C" fn conekit_load(model: *mut Model, bytes: *const c_void, length: usize) -> Status {
        // SAFETY: by the contract, the bytes outlive the model.
        status(|| unsafe {
            Model::set_up(model, || Ok(CoreModel::from_bytes(values(bytes.cast(), length)?)?))
        })
    }
}

#[cfg(feature = "built-in")]
mod source {
    use super::*;

    const BYTES: &[u8] =
        include_bytes!(env!("CONEKIT_MODEL", "set CONEKIT_MODEL to a model's absolute path"));
    const CHECKSUM: u32 = u32::from_le_bytes(*BYTES.last_chunk().unwrap());

    static MODEL: CoreModel = match CoreModel::from_bytes(BYTES) {
        Ok(model) => model,
        Err(_) => panic!("the model cannot be read; `conekit inspect` says why"),
    };

    /// What leads a recognizer to its model. It has no fields, so the compiler knows the model in every call.
    #[derive(Clone, Copy)]
    pub(crate) struct Link(());

    impl core::ops::Deref for Link {
        type Target = CoreModel;

        fn deref(&self) -> &CoreModel {
            &MODEL
        }
    }

    impl Handle for Model {
        type Value = Link;
        const TAG: u8 = b'M';
    }

    pub(super) fn link(model: &'static Link) -> Link {
        *model
    }

    /// Sets up the model that is built into the library. The `LOAD` macro of an exported header calls this.
    ///
    /// It fails unless `checksum` is that model's, so that a header and a library cannot drift apart.
    #[unsafe(no_mangle)]
    pub unsafe extern "C" fn conekit_load_built_in(model: *mut Model, checksum: u32) -> Status {
        let link = || (checksum == CHECKSUM).then_some(Link(())).ok_or(Status::ConekitErrorOtherModel);
        // SAFETY: by the contract.
        status(|| unsafe { Model::set_up(model, link) })
    }
}

pub(crate) use source::Link;

/// Returns what leads to a model, which must stay in place for as long as that is used.
#[inline(always)]
pub(crate) unsafe fn linked(model: *const Model) -> Result<Link> {
    // SAFETY: the caller's duty is the same.
    unsafe { Model::get(model) }.map(source::link)
}

/// Describes a model, with sizes for `examples` enrolled examples whose new labels total `label_bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_describe(
    model: *const Model,
    examples: usize,
    label_bytes: usize,
    info: *mut ModelInfo,
) -> Status {
    status(|| {
        // SAFETY: by the contract.
        let (model, info) = unsafe { (linked(model)?, output(info)?) };
        let spec = model.header();
        info.write(ModelInfo {
            classes: spec.classes + spec.enrolled.classes,
            channels: spec.sample_length(),
            sound_rate: if let Preprocessing::Audio { sample_rate } = spec.preprocessing {
                sample_rate
            } else {
                0
            },
            scratch_bytes: spec.scratch_bytes::<f32>(examples),
            detector_bytes: spec.detector_bytes::<f32>(examples),
            enrolled_bytes: spec.enrolment_bytes(examples, label_bytes),
        });
        Ok(())
    })
}

/// Gives the label of one of a model's classes. It fails if there is no such class.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_label(model: *const Model, index: usize, label: *mut Text) -> Status {
    status(|| {
        // SAFETY: by the contract.
        let (model, label) = unsafe { (linked(model)?, output(label)?) };
        label.write(model.label(index).ok_or(Status::ConekitErrorDimension)?.into());
        Ok(())
    })
}
