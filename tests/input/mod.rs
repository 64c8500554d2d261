//! Tests of the file readers. Every file is synthetic, unless a test needs the shared data.

mod arrays;
mod files;
mod folders;
mod images;
#[cfg(target_os = "linux")]
mod limits;
mod live;
mod long_tables;
mod matlab;
#[cfg(feature = "onnx")]
mod network;
mod resampling;
mod roles;
mod series;
mod sound;
mod sound_files;
mod tables;

/// Asserts that a call was refused with a message that has all of `words`.
#[track_caller]
fn refused<T: std::fmt::Debug>(result: conekit::Result<T>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
}
