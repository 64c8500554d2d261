//! Learns on the device, and remembers across resets.
//!
//! If the file `label.txt` is there, which stands in for a button and a menu, each set becomes an example of
//! that label. Otherwise each set is classified, among the trained classes and the enrolled ones.
#![no_std]
#![no_main]

use core::ffi::CStr;

use conekit_core::{Enrolled, Recognizer};
use conekit_firmware::meter::Stopwatch;
use conekit_firmware::{Failure, Sensor, console, include_model, storage};

include_model!();

const EXAMPLES: usize = 16;
const LABEL_BYTES: usize = 64;
const SCRATCH_BYTES: usize = MODEL.header().scratch_bytes::<f32>(EXAMPLES);
const MEMORY_BYTES: usize = MODEL.header().enrolment_bytes(EXAMPLES, LABEL_BYTES);
const SAVED: &CStr = c"enrolled.bin";

conekit_firmware::main!(learn_or_classify, SCRATCH_BYTES, MEMORY_BYTES);

fn learn_or_classify(scratch: &mut [u8], memory: &mut [u8]) -> Result<(), Failure> {
    let mut enrolled = match storage::load(SAVED, memory)? {
        Some(_) => Enrolled::restore(&MODEL, memory)?,
        None => Enrolled::new(&MODEL, memory)?,
    };
    let mut text = [0; LABEL_BYTES];
    let label = storage::load(c"label.txt", &mut text)?.map(str::from_utf8).transpose();
    let label = label.map_err(|_| Failure::Other("label.txt is not UTF-8"))?;

    let (mut sensor, mut stopwatch) = (Sensor::open()?, Stopwatch::new()?);
    let mut recognizer = Recognizer::<f32, _>::new(BuiltIn, scratch)?;
    let mut frame = [0f32; MODEL.header().sample_length()];
    while sensor.next_set() {
        while sensor.next_frame(&mut frame)? {
            stopwatch.time(|| recognizer.push(&frame))?;
        }
        if let Some(label) = label {
            recognizer.enrol(label, &mut enrolled)?;
            storage::save(SAVED, enrolled.as_bytes())?;
        } else {
            let answer = stopwatch.time(|| recognizer.answer_with(&enrolled))?;
            console::show(&answer, stopwatch.take());
        }
        recognizer.reset();
    }
    Ok(())
}
