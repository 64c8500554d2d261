//! The recognizer: push the samples of a take, ask what it is, reset.

use core::ffi::c_void;

use conekit_core::Sample;

use crate::handle::Handle;
use crate::memory::{self, output};
use crate::model::{Link, Model, Text, linked};
use crate::status::{Status, status};

/// Classifies one take at a time, sample by sample.
#[repr(C)]
pub struct Recognizer {
    opaque: [usize; 16],
}

impl Handle for Recognizer {
    type Value = conekit_core::Recognizer<'static, f32, Link>;
    const TAG: u8 = b'R';
}

/// What a model says of a take. Its pointers hold until the next call on the recognizer.
#[repr(C)]
pub struct Answer {
    /// The best guess: a value of the exported enum, or past those a class that was enrolled.
    pub index: usize,
    /// The best guess's label.
    pub label: Text,
    /// Each class's score. Higher is closer.
    pub scores: *const f32,
    /// The number of scores.
    pub classes: usize,
    /// How much the take looks like the best class.
    pub confidence: f32,
    /// Whether the confidence reaches the model's threshold. If not, the take is "none of these".
    pub accepted: bool,
}

impl From<conekit_core::Answer<'_, f32>> for Answer {
    fn from(answer: conekit_core::Answer<f32>) -> Self {
        let conekit_core::Answer { class: index, label, scores, confidence, accepted } = answer;
        Self {
            index,
            label: label.into(),
            scores: scores.as_ptr(),
            classes: scores.len(),
            confidence,
            accepted,
        }
    }
}

/// Sets up a recognizer on `scratch`, at any alignment.
///
/// It fails if that is shorter than the exported `SCRATCH_BYTES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_recognizer_init(
    recognizer: *mut Recognizer,
    model: *const Model,
    scratch: *mut c_void,
    scratch_bytes: usize,
) -> Status {
    // SAFETY: by the contract, the model and the scratch outlive the recognizer.
    status(|| unsafe {
        Recognizer::set_up(recognizer, || {
            Ok(conekit_core::Recognizer::new(linked(model)?, memory::bytes(scratch, scratch_bytes)?)?)
        })
    })
}

/// Adds one sample, of one value a channel, in the units of training.
///
/// It fails, and changes nothing, if `channels` is not the model's or a value is not finite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_push_f32(
    recognizer: *mut Recognizer,
    sample: *const f32,
    channels: usize,
) -> Status {
    // SAFETY: by the contract.
    unsafe { push(recognizer, sample, channels) }
}

/// Adds one sample of `int16_t`s, as `conekit_push_f32` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_push_i16(
    recognizer: *mut Recognizer,
    sample: *const i16,
    channels: usize,
) -> Status {
    // SAFETY: by the contract.
    unsafe { push(recognizer, sample, channels) }
}

/// Adds one sample of `int32_t`s, as `conekit_push_f32` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_push_i32(
    recognizer: *mut Recognizer,
    sample: *const i32,
    channels: usize,
) -> Status {
    // SAFETY: by the contract.
    unsafe { push(recognizer, sample, channels) }
}

/// Adds `count` samples that lie end to end, which is quicker than one by one.
///
/// It fails as `conekit_push_f32` does, or if there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_push_block_f32(
    recognizer: *mut Recognizer,
    samples: *const f32,
    count: usize,
    channels: usize,
) -> Status {
    // SAFETY: by the contract.
    unsafe { push_block(recognizer, samples, count, channels) }
}

/// Adds several samples of `int16_t`s, as `conekit_push_block_f32` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_push_block_i16(
    recognizer: *mut Recognizer,
    samples: *const i16,
    count: usize,
    channels: usize,
) -> Status {
    // SAFETY: by the contract.
    unsafe { push_block(recognizer, samples, count, channels) }
}

/// Adds several samples of `int32_t`s, as `conekit_push_block_f32` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_push_block_i32(
    recognizer: *mut Recognizer,
    samples: *const i32,
    count: usize,
    channels: usize,
) -> Status {
    // SAFETY: by the contract.
    unsafe { push_block(recognizer, samples, count, channels) }
}

/// Adds samples of sound at the model's rate, with full scale at -1 and 1.
///
/// It fails, and changes nothing, if the model is not one of sound or a sample is not finite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_push_sound_f32(
    recognizer: *mut Recognizer,
    samples: *const f32,
    count: usize,
) -> Status {
    // SAFETY: by the contract.
    unsafe { push_sound(recognizer, samples, count) }
}

/// Adds samples of sound whose full scale is the range of an `int16_t`, as `conekit_push_sound_f32` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_push_sound_i16(
    recognizer: *mut Recognizer,
    samples: *const i16,
    count: usize,
) -> Status {
    // SAFETY: by the contract.
    unsafe { push_sound(recognizer, samples, count) }
}

/// Adds samples of sound whose full scale is the range of an `int32_t`, as `conekit_push_sound_f32` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_push_sound_i32(
    recognizer: *mut Recognizer,
    samples: *const i32,
    count: usize,
) -> Status {
    // SAFETY: by the contract.
    unsafe { push_sound(recognizer, samples, count) }
}

/// Classifies the samples so far. More may be pushed afterwards. It fails if there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_classify(recognizer: *mut Recognizer, answer: *mut Answer) -> Status {
    status(|| {
        // SAFETY: by the contract.
        let (recognizer, answer) = unsafe { (Recognizer::get_mut(recognizer)?, output(answer)?) };
        answer.write(recognizer.answer()?.into());
        Ok(())
    })
}

/// Forgets the take, to start the next one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_reset(recognizer: *mut Recognizer) -> Status {
    // SAFETY: by the contract.
    status(|| unsafe { Recognizer::get_mut(recognizer) }.map(conekit_core::Recognizer::reset))
}

#[inline(always)]
unsafe fn push<S: Sample<f32>>(recognizer: *mut Recognizer, sample: *const S, channels: usize) -> Status {
    // SAFETY: by the contract.
    status(|| unsafe { Ok(Recognizer::get_mut(recognizer)?.push(memory::values(sample, channels)?)?) })
}

#[inline(always)]
unsafe fn push_block<S: Sample<f32>>(
    recognizer: *mut Recognizer,
    samples: *const S,
    count: usize,
    channels: usize,
) -> Status {
    // SAFETY: by the contract.
    status(|| unsafe {
        Ok(Recognizer::get_mut(recognizer)?.push_rows(memory::rows(samples, count, channels)?)?)
    })
}

#[inline(always)]
unsafe fn push_sound<S: Sample<f32>>(recognizer: *mut Recognizer, samples: *const S, count: usize) -> Status {
    // SAFETY: by the contract.
    status(|| unsafe { Ok(Recognizer::get_mut(recognizer)?.push_sound(memory::values(samples, count)?)?) })
}
