//! Both parsers, and recall with whatever they let through.

#![no_main]

use sparsefield_base::{Bitmap, Stack, Workers};
use sparsefield_core::{Kernel, Model, Network, Options, Width, reference};
use sparsefield_topology::Topology;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // With a wrong checksum, nothing would get past the header.
    let mut bytes = data.to_vec();
    if let Some(checked) = data.get(16..) {
        bytes[12..16].copy_from_slice(&crc32fast::hash(checked).to_le_bytes());
    }
    if let Ok(topology) = Topology::from_bytes(&bytes) {
        topology.statistics();
        assert_eq!(Topology::from_bytes(&topology.to_bytes()), Ok(topology));
    }
    if let Ok(model) = Model::from_bytes(&bytes) {
        let cue = Bitmap::from_pixels(model.layout(), (0..).map(|neuron| neuron % 3 == 0));
        let options = Options::default().with_sweeps(10);
        let (expected, ..) = reference::recall(&model, &cue, options.update, options.sweeps);
        for kernel in [Kernel::Scalar, Kernel::Routed, Kernel::Sliced(Width::Narrow)] {
            let (cues, options) = (Stack::from(&cue), options.clone().with_kernel(kernel));
            let recalled = model.recall(&cues, &options, Workers::SERIAL).unwrap();
            assert_eq!(recalled.images.get(0), expected);
            model.catalog().describe(recalled.outcomes[0].matched);
            model.closeness(&cues, &options, &recalled, Workers::SERIAL).unwrap();
        }
        let saved = model.to_bytes();
        assert_eq!(Model::from_bytes(&saved).unwrap().to_bytes(), saved);
    }
});
