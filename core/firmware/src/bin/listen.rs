//! Classifies sound: 16-bit samples go through the front end that the model was trained with.
#![no_std]
#![no_main]

use conekit_core::Recognizer;
use conekit_firmware::meter::Stopwatch;
use conekit_firmware::{Failure, Sensor, console, include_model};

include_model!();

const SCRATCH_BYTES: usize = MODEL.header().scratch_bytes::<f32>(0);

conekit_firmware::main!(listen, SCRATCH_BYTES);

fn listen(scratch: &mut [u8]) -> Result<(), Failure> {
    let (mut microphone, mut stopwatch) = (Sensor::open()?, Stopwatch::new()?);
    let mut recognizer = Recognizer::<f32, _>::new(BuiltIn, scratch)?;
    let mut sample = [0i16];
    while microphone.next_set() {
        while microphone.next_frame(&mut sample)? {
            stopwatch.time(|| recognizer.push_sound(&sample))?;
        }
        let answer = stopwatch.time(|| recognizer.answer())?;
        console::show(&answer, stopwatch.take());
        recognizer.reset();
    }
    Ok(())
}
