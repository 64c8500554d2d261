//! Files past the limits, or whose headers claim more than they hold, under caps on memory and time.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use conekit::input::limits;

use super::files::{compressed, mat, npy, npz, put, variable};

/// Asserts that the binary refuses a file within 128 MiB of address space and 5 s of processor time.
#[track_caller]
fn assert_refused(path: &Path, cause: &str) {
    let script = "ulimit -v 131072 && ulimit -t 5 && exec \"$0\" angles \"$1\" \"$1\"";
    let mut command = Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_conekit")]).arg(path).env("RAYON_NUM_THREADS", "1");
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains(path.to_str().unwrap()) && message.contains(cause), "{message}");
}

#[test]
fn a_header_that_claims_more_than_the_file_holds_is_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let array = npy("<f8", false, "(16000, 16000)", &[0; 64]);
    let matrix = variable("X", 6, &[16_000, 16_000], 9, &[0; 64]);
    for (name, bytes) in [
        ("a.npz", npz(&[("x", array.clone())])),
        ("a.npy", array),
        ("b.npy", npy("<f8", false, "(4294967296, 4294967296, 4294967296)", &[])),
        ("a.mat", mat(&[compressed(&matrix)])),
        ("b.mat", mat(&[matrix])),
        ("a.pgm", b"P5 8000 8000 255\n\0".to_vec()),
    ] {
        assert_refused(&put(&folder, name, bytes), "claims");
    }
}

#[test]
fn a_file_past_a_limit_is_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    // A file that is a hole after its first bytes takes no room on the disk.
    let sparse = |name, start: &[u8], more: usize| {
        let path = put(&folder, name, start);
        File::options().write(true).open(&path).unwrap().set_len((start.len() + more) as u64).unwrap();
        path
    };
    let (wide, long) = (limits::DIMENSION + 1, limits::FRAMES + 1);
    let zeros = |rows: usize, columns: usize| npy("|u1", false, &format!("({rows}, {columns})"), &[]);
    for path in [
        sparse("wide.npy", &zeros(200, wide), 200 * wide),
        sparse("long.npy", &zeros(long, 10), 10 * long),
        sparse("both.npy", &zeros(20_000, 20_000), 400_000_000),
        sparse("huge.csv", b"1,2\n", limits::FILE_BYTES as usize),
        put(&folder, "wide.npz", npz(&[("x", [zeros(1, wide), vec![0; wide]].concat())])),
        put(&folder, "wide.mat", mat(&[compressed(&variable("X", 6, &[1, wide as u32], 2, &vec![0; wide]))])),
        put(&folder, "wide.csv", "1,".repeat(20 * limits::DIMENSION)),
        put(&folder, "huge.pgm", "P5 60000 60000 255\n"),
    ] {
        assert_refused(&path, "limit");
    }
}

#[test]
fn a_lack_of_memory_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let bomb = npz(&[("x", npy("|u1", false, "(20000, 1000)", &vec![0; 20_000_000]))]);
    assert_refused(&put(&folder, "zeros.npz", bomb), "not enough memory");
}
