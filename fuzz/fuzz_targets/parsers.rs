//! Both parsers, and recall with whatever they let through.

#![no_main]

use sparsefield_base::{Bitmap, Stack, Workers};
use sparsefield_core::{Model, Network, Options, reference};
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
        let cue = Bitmap::from_fn(model.size(), |x, y| (x + y) % 3 == 0);
        let options = Options { sweeps: 10, ..Options::default() };
        let (expected, ..) = reference::recall(&model, &cue, options.update, options.sweeps);
        // Neuron by neuron, then routed, then bit-sliced.
        for batch in [1, 1, 16] {
            let recalled = model
                .recall(&Stack::collect(model.size(), vec![&cue; batch]), &options, Workers::SERIAL)
                .unwrap();
            assert_eq!(recalled.images.get(0), expected);
            model.catalog().describe(recalled.outcomes[0].matched);
        }
    }
});
