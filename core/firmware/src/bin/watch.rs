//! Watches a motion sensor that never stops, and announces each state or gesture. Start an always-on board from this.
#![no_std]
#![no_main]

use conekit_core::Detector;
use conekit_firmware::meter::Stopwatch;
use conekit_firmware::{Failure, Sensor, console, include_model};

include_model!();

const SCRATCH_BYTES: usize = MODEL.header().detector_bytes::<f32>(0);

conekit_firmware::main!(watch, SCRATCH_BYTES);

fn watch(scratch: &mut [u8]) -> Result<(), Failure> {
    let (mut sensor, mut stopwatch) = (Sensor::open()?, Stopwatch::new()?);
    let mut detector = Detector::<f32, _>::new(BuiltIn, scratch)?;
    let mut row = [0f32; MODEL.header().sample_length()];
    while sensor.next_set() {
        while sensor.next_frame(&mut row)? {
            if let Some(event) = stopwatch.time(|| detector.push(&row))? {
                console::announce(&event, stopwatch.take());
            }
        }
        if let Some(event) = stopwatch.time(|| detector.finish())? {
            console::announce(&event, stopwatch.take());
        }
        console::end_stream(stopwatch.take());
    }
    Ok(())
}
