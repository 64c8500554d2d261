//! Classifies each set that the sensor gives, frame by frame. Start your own firmware from this.
#![no_std]
#![no_main]

use conekit_core::Recognizer;
use conekit_firmware::meter::Stopwatch;
use conekit_firmware::{Failure, Sensor, console, include_model};

include_model!();

const SCRATCH_BYTES: usize = MODEL.header().scratch_bytes::<f32>(0);

conekit_firmware::main!(classify, SCRATCH_BYTES);

fn classify(scratch: &mut [u8]) -> Result<(), Failure> {
    let (mut sensor, mut stopwatch) = (Sensor::open()?, Stopwatch::new()?);
    let mut recognizer = Recognizer::<f32, _>::new(BuiltIn, scratch)?;
    let mut frame = [0f32; MODEL.header().sample_length()];
    while sensor.next_set() {
        while sensor.next_frame(&mut frame)? {
            stopwatch.time(|| recognizer.push(&frame))?;
        }
        let answer = stopwatch.time(|| recognizer.answer())?;
        console::show(&answer, stopwatch.take());
        recognizer.reset();
    }
    Ok(())
}
