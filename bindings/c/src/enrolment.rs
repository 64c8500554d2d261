//! Examples that are learnt on the device, and their saved form.

use core::ffi::{CStr, c_char, c_void};

use crate::handle::Handle;
use crate::memory::{self, check, output, values};
use crate::model::{Model, linked};
use crate::recognizer::{Answer, Recognizer};
use crate::status::{Status, status};
use crate::store::{Buffer, Enrolled};

/// Sets up a store with no examples in `buffer`, at any alignment. The exported `ENROLLED_BYTES` sizes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_enrolled_init(
    enrolled: *mut Enrolled,
    model: *const Model,
    buffer: *mut c_void,
    buffer_bytes: usize,
) -> Status {
    // SAFETY: by the contract, the buffer outlives the store.
    status(|| unsafe {
        Enrolled::set_up(enrolled, || {
            let (model, buffer) = (linked(model)?, memory::bytes(buffer, buffer_bytes)?);
            Ok(conekit_core::Enrolled::new(&model, Buffer::Writable(buffer))?)
        })
    })
}

/// Sets up a store from saved bytes at the start of `buffer`. The room after them takes more examples.
///
/// It fails if they are damaged or absent, or were saved for another model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_enrolled_restore(
    enrolled: *mut Enrolled,
    model: *const Model,
    buffer: *mut c_void,
    buffer_bytes: usize,
) -> Status {
    // SAFETY: the pointer and the length are checked, and by the contract the buffer outlives the store.
    status(|| unsafe {
        Enrolled::set_up(enrolled, || {
            check(buffer.cast::<u8>(), buffer_bytes)?;
            let (model, buffer) =
                (linked(model)?, core::slice::from_raw_parts_mut(buffer.cast(), buffer_bytes));
            Ok(conekit_core::Enrolled::restore(&model, Buffer::Writable(buffer))?)
        })
    })
}

/// Sets up a store on saved bytes that stay in flash. It takes no more examples.
///
/// It fails as `conekit_enrolled_restore` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_enrolled_view(
    enrolled: *mut Enrolled,
    model: *const Model,
    saved: *const c_void,
    saved_bytes: usize,
) -> Status {
    // SAFETY: by the contract, the bytes outlive the store.
    status(|| unsafe {
        Enrolled::set_up(enrolled, || {
            let (model, saved) = (linked(model)?, values(saved.cast(), saved_bytes)?);
            Ok(conekit_core::Enrolled::restore(&model, Buffer::ReadOnly(saved))?)
        })
    })
}

/// Gives the number of bytes to save, from the start of the store's buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_enrolled_length(enrolled: *const Enrolled, length: *mut usize) -> Status {
    status(|| {
        // SAFETY: by the contract.
        let (enrolled, length) = unsafe { (Enrolled::get(enrolled)?, output(length)?) };
        length.write(enrolled.as_bytes().len());
        Ok(())
    })
}

/// Learns the samples so far as an example of `label`, a known class or a new one, in UTF-8 that ends in a zero.
///
/// It fails, and changes nothing, if there are no samples, the store is full, or the recognizer's scratch has
/// no room for another example. The exported `ENROLLING_SCRATCH_BYTES` sizes that scratch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_enrol(
    recognizer: *mut Recognizer,
    enrolled: *mut Enrolled,
    label: *const c_char,
) -> Status {
    status(|| {
        check(label, 1)?;
        // SAFETY: the label is not null, and by the contract it ends in a zero.
        let (recognizer, enrolled, label) = unsafe {
            (Recognizer::get_mut(recognizer)?, Enrolled::get_mut(enrolled)?, CStr::from_ptr(label))
        };
        Ok(recognizer.enrol(label.to_str().map_err(|_| Status::ConekitErrorLabel)?, enrolled)?)
    })
}

/// Learns the samples so far as an example of this device's own normal, under a model of one class.
///
/// Such examples take the place of the trained normal, and from the fifth on they set the threshold too. It
/// fails as `conekit_enrol` does, and under a model of several classes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_learn_normal(
    recognizer: *mut Recognizer,
    enrolled: *mut Enrolled,
) -> Status {
    // SAFETY: by the contract.
    status(|| unsafe { Ok(Recognizer::get_mut(recognizer)?.learn_normal(Enrolled::get_mut(enrolled)?)?) })
}

/// Classifies the samples so far among the model's classes and the enrolled ones.
///
/// It fails if there are no samples, the store is another model's, or the scratch has no room for its examples.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_classify_with(
    recognizer: *mut Recognizer,
    enrolled: *const Enrolled,
    answer: *mut Answer,
) -> Status {
    status(|| {
        // SAFETY: by the contract.
        let (recognizer, enrolled, answer) =
            unsafe { (Recognizer::get_mut(recognizer)?, Enrolled::get(enrolled)?, output(answer)?) };
        answer.write(recognizer.answer_with(enrolled)?.into());
        Ok(())
    })
}
