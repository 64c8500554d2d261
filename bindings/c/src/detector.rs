//! The detector: push the samples of a stream that never ends, and hear of its events.

use core::ffi::c_void;

use conekit_core::Sample;

use crate::handle::Handle;
use crate::memory::{self, output};
use crate::model::{Link, Model, Text, linked};
use crate::status::{Result, Status, status};
use crate::store::Enrolled;

/// Finds the takes in a stream, or its states under a model with a window.
#[repr(C)]
pub struct Detector {
    opaque: [usize; 28],
}

impl Handle for Detector {
    type Value = Watcher;
    const TAG: u8 = b'D';
}

/// A take or a state in a stream.
#[repr(C)]
pub struct Event {
    /// Its first sample, counted from 0 at the start of the stream.
    pub start: u64,
    /// The sample after its last.
    pub end: u64,
    /// The best guess: a value of the exported enum, or past those a class that was enrolled.
    pub index: usize,
    /// The best guess's label.
    pub label: Text,
    /// How much it looks like that class.
    pub confidence: f32,
    /// Whether the confidence reaches the model's threshold. If not, it is "none of these", or an anomaly.
    pub accepted: bool,
}

impl From<conekit_core::Event<'_, f32>> for Event {
    fn from(event: conekit_core::Event<f32>) -> Self {
        let conekit_core::Event { start, end, class: index, label, confidence, accepted } = event;
        Self { start, end, index, label: label.into(), confidence, accepted }
    }
}

/// Hears of an event that is over. It must not use the detector or change its store of examples.
pub type Listener = Option<unsafe extern "C" fn(event: *const Event, context: *mut c_void)>;

/// A detector, and whom it tells.
pub(crate) struct Watcher {
    detector: conekit_core::Detector<'static, f32, Link>,
    channels: usize,
    /// It is looked up at each call, since the caller may enrol more examples in between.
    enrolled: *const Enrolled,
    listener: unsafe extern "C" fn(*const Event, *mut c_void),
    context: *mut c_void,
}

impl Watcher {
    /// Returns the store of examples, if one was given. It must still be in place.
    #[inline(always)]
    unsafe fn store<'a>(&self) -> Result<Option<&'a <Enrolled as Handle>::Value>> {
        let is_used = cfg!(feature = "enrolment") && !self.enrolled.is_null();
        // SAFETY: the caller's duty is the same.
        is_used.then(|| unsafe { Enrolled::get(self.enrolled) }).transpose()
    }
}

/// Sets up a detector on `scratch`, at any alignment. It will call `listener` with each event and `context`.
///
/// It fails if the scratch is shorter than the exported `DETECTOR_BYTES`, or the model cannot follow a stream.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_detector_init(
    detector: *mut Detector,
    model: *const Model,
    scratch: *mut c_void,
    scratch_bytes: usize,
    listener: Listener,
    context: *mut c_void,
) -> Status {
    // SAFETY: by the contract, the model and the scratch outlive the detector.
    status(|| unsafe {
        Detector::set_up(detector, || {
            let listener = listener.ok_or(Status::ConekitErrorNull)?;
            let model = linked(model)?;
            let detector = conekit_core::Detector::new(model, memory::bytes(scratch, scratch_bytes)?)?;
            Ok(Watcher {
                detector,
                channels: model.header().sample_length(),
                enrolled: core::ptr::null(),
                listener,
                context,
            })
        })
    })
}

/// Has a detector count the examples of a store in, from now on. The exported `ENROLLING_DETECTOR_BYTES` sizes
/// its scratch.
#[cfg(feature = "enrolment")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_detector_use(detector: *mut Detector, enrolled: *const Enrolled) -> Status {
    status(|| {
        // SAFETY: by the contract.
        let (watcher, _) = unsafe { (Detector::get_mut(detector)?, Enrolled::get(enrolled)?) };
        watcher.enrolled = enrolled;
        Ok(())
    })
}

/// Takes the next `count` samples of the stream, which lie end to end, and tells the listener of any events.
///
/// Sound has one channel, with full scale at -1 and 1. It fails if `channels` is not the model's. A sample that
/// is not finite is an error too, but is only left out: the others are taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_watch_f32(
    detector: *mut Detector,
    samples: *const f32,
    count: usize,
    channels: usize,
) -> Status {
    // SAFETY: by the contract.
    unsafe { watch(detector, samples, count, channels) }
}

/// Takes samples of `int16_t`s, as `conekit_watch_f32` does. For sound their range is full scale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_watch_i16(
    detector: *mut Detector,
    samples: *const i16,
    count: usize,
    channels: usize,
) -> Status {
    // SAFETY: by the contract.
    unsafe { watch(detector, samples, count, channels) }
}

/// Takes samples of `int32_t`s, as `conekit_watch_f32` does. For sound their range is full scale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_watch_i32(
    detector: *mut Detector,
    samples: *const i32,
    count: usize,
    channels: usize,
) -> Status {
    // SAFETY: by the contract.
    unsafe { watch(detector, samples, count, channels) }
}

/// Gives the state that the stream is in, as a span up to the latest sample. Its label may yet change.
///
/// It gives CONEKIT_ERROR_EMPTY before the first window is full, and under a model with no window.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_current(detector: *mut Detector, state: *mut Event) -> Status {
    status(|| {
        // SAFETY: by the contract.
        let (watcher, state) = unsafe { (Detector::get_mut(detector)?, output(state)?) };
        // SAFETY: by the contract, the store outlives the detector.
        let open = match unsafe { watcher.store() }? {
            Some(store) => watcher.detector.current_with(store),
            None => watcher.detector.current(),
        };
        state.write(open.ok_or(Status::ConekitErrorEmpty)?.into());
        Ok(())
    })
}

/// Ends the stream, tells the listener of any event that was under way, and starts a new one at sample 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn conekit_finish(detector: *mut Detector) -> Status {
    // SAFETY: by the contract, the store outlives the detector, and the listener takes this context.
    status(|| unsafe {
        let watcher = Detector::get_mut(detector)?;
        let last = match watcher.store()? {
            Some(store) => watcher.detector.finish_with(store)?,
            None => watcher.detector.finish()?,
        };
        if let Some(event) = last {
            (watcher.listener)(&event.into(), watcher.context);
        }
        Ok(())
    })
}

#[inline(always)]
unsafe fn watch<S: Sample<f32>>(
    detector: *mut Detector,
    samples: *const S,
    count: usize,
    channels: usize,
) -> Status {
    // SAFETY: by the contract, the store outlives the detector, and the listener takes this context.
    status(|| unsafe {
        let watcher = Detector::get_mut(detector)?;
        if channels != watcher.channels {
            return Err(Status::ConekitErrorDimension);
        }
        let (mut samples, store) =
            (memory::values(samples, count.saturating_mul(channels))?, watcher.store()?);
        let mut outcome = Ok(());
        loop {
            let next = match store {
                Some(store) => watcher.detector.next_event_with(&mut samples, store),
                None => watcher.detector.next_event(&mut samples),
            };
            match next {
                Ok(Some(event)) => (watcher.listener)(&event.into(), watcher.context),
                Ok(None) => return outcome,
                // The detector has taken that sample off, so the loop moves on.
                Err(error @ conekit_core::Error::NotFinite { .. }) => outcome = Err(error.into()),
                Err(error) => return Err(error.into()),
            }
        }
    })
}
