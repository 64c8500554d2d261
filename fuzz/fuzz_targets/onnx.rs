//! Any bytes as an ONNX network, which is then run on a small image.
#![no_main]

use conekit::Network;

libfuzzer_sys::fuzz_target!(init: conekit_fuzz::let_panics_unwind(), |file: &[u8]| {
    let Ok(network) = Network::from_bytes("fuzzed.onnx", file.into()) else { return };
    let size = network.size(Some((4, 4)));
    let pixels = usize::from(size.0) * usize::from(size.1);
    if pixels <= 256 {
        _ = network.features(&vec![vec![128.0; pixels]; if network.is_grey() { 1 } else { 3 }], size);
    }
});
