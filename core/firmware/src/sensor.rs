//! A stand-in for a sensor: recordings in the host's file `sensor.bin`.

use bytemuck::Pod;
use semihosting::fs::File;
use semihosting::io::Read;

use crate::Failure;

/// Plays back sets. In the file, each is a `u32` that counts its frames, then the frames, all little-endian.
pub struct Sensor {
    file: File,
    frames_left: u32,
}

impl Sensor {
    /// Opens the file in the emulator's working folder.
    pub fn open() -> Result<Self, Failure> {
        let file = File::open(c"sensor.bin").map_err(|_| Failure::Other("cannot open sensor.bin"))?;
        Ok(Self { file, frames_left: 0 })
    }

    /// Starts the next set, if there is one.
    pub fn next_set(&mut self) -> bool {
        self.file.read_exact(bytemuck::bytes_of_mut(&mut self.frames_left)).is_ok()
    }

    /// Reads as many of a sound's next samples as fit in `block`, and returns them. At its end there are none.
    pub fn next_samples<'a>(&mut self, block: &'a mut [i16]) -> Result<&'a [i16], Failure> {
        let (samples, _) = block.split_at_mut(block.len().min(self.frames_left as usize));
        self.frames_left -= samples.len() as u32;
        self.file.read_exact(bytemuck::cast_slice_mut(samples))?;
        Ok(samples)
    }

    /// Reads the set's next frame, if there is one.
    pub fn next_frame(&mut self, frame: &mut [impl Pod]) -> Result<bool, Failure> {
        let Some(left) = self.frames_left.checked_sub(1) else { return Ok(false) };
        self.frames_left = left;
        self.file.read_exact(bytemuck::cast_slice_mut(frame))?;
        Ok(true)
    }
}
