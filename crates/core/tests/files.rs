//! The two file formats: what must open for ever, and what must be refused.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparsefield_base::{Bitmap, Defect, Size, Stack, Workers};
use sparsefield_core::{Model, Network, Options};
use sparsefield_topology::Topology;

// Written by the first release. Never regenerate them.
const TOPOLOGY_V1: &[u8] = include_bytes!("pinned/version-1.sft");
const MODEL_V1: &[u8] = include_bytes!("pinned/version-1.sfm");

/// The file with some bytes replaced, and its checksum made right again.
fn altered(file: &[u8], changes: &[(usize, u8)]) -> Vec<u8> {
    let mut bytes = file.to_vec();
    changes.iter().for_each(|&(place, byte)| bytes[place % file.len()] = byte);
    let checksum = crc32fast::hash(&bytes[16..]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn version_1_files_open_whole() {
    let (topology, model) =
        (Topology::from_bytes(TOPOLOGY_V1).unwrap(), Model::from_bytes(MODEL_V1).unwrap());
    let size = Size::new(6, 5).unwrap();
    assert_eq!((topology.size(), topology.links()), (size, 5));
    assert_eq!(model.topology(), &topology);
    assert_eq!(
        (topology.sources_of(29), model.weights_of(29), model.biases()[29]),
        (&[4, 12, 17, 22, 27][..], &[1, 0, 1, 0, 1][..], 0)
    );
    let images =
        Stack::collect(size, [Bitmap::from_fn(size, |x, _| x < 3), Bitmap::from_fn(size, |_, y| y % 2 == 0)]);
    let recalled = model.recall(&images, &Options::default(), Workers::SERIAL).unwrap();
    let names: Vec<_> =
        recalled.outcomes.iter().map(|outcome| model.catalog().describe(outcome.matched)).collect();
    assert_eq!(names, ["left", "縞"]);
}

#[test]
fn each_defect_has_its_own_error() {
    let defect = |bytes: &[u8]| Model::from_bytes(bytes).unwrap_err();
    assert_eq!(defect(b""), Defect::Foreign);
    assert_eq!(defect(TOPOLOGY_V1), Defect::WrongKind { found: "topology", expected: "model" });
    assert_eq!(
        Topology::from_bytes(MODEL_V1).unwrap_err(),
        Defect::WrongKind { found: "model", expected: "topology" }
    );
    assert_eq!(defect(&altered(MODEL_V1, &[(8, 2)])), Defect::NewerVersion(2));
    assert!(matches!(defect(&[MODEL_V1, &[0]].concat()), Defect::Length { .. }));
    // A huge width, too many links, too many images, a source past the end, and a name without an end.
    for change in [(19, 0x7f), (26, 1), (30, 1), (67, 1), (MODEL_V1.len() - 1, b'x')] {
        assert!(matches!(defect(&altered(MODEL_V1, &[change])), Defect::Invalid(_)), "{change:?}");
    }
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    let opens = |bytes: &[u8]| Model::from_bytes(bytes).is_ok() || Topology::from_bytes(bytes).is_ok();
    for file in [TOPOLOGY_V1, MODEL_V1] {
        assert!((0..file.len()).all(|length| !opens(&file[..length])));
        for bit in 0..8 * file.len() {
            let mut bytes = file.to_vec();
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(!opens(&bytes), "bit {bit}");
        }
    }
}

#[test]
fn saving_over_a_mapped_model_leaves_it_usable() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.sfm");
    Model::from_bytes(MODEL_V1).unwrap().save(&path).unwrap();
    let mapped = Model::open(&path).unwrap();
    mapped.topology().save(&path).unwrap();
    assert_eq!(mapped.bytes(), MODEL_V1);
    assert_eq!(std::fs::read(&path).unwrap(), TOPOLOGY_V1);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_file_that_lies_is_refused_or_works(changes in prop::collection::vec((prop_oneof![8..40usize, 0..4096usize], any::<u8>()), 1..4)) {
        if let Ok(topology) = Topology::from_bytes(&altered(TOPOLOGY_V1, &changes)) {
            prop_assert!(topology.statistics().reciprocal_share <= 1.0);
        }
        if let Ok(model) = Model::from_bytes(&altered(MODEL_V1, &changes)) {
            let cues = Stack::collect(model.size(), vec![Bitmap::blank(model.size()); 20]);
            prop_assert_eq!(model.recall(&cues, &Options::default(), Workers::SERIAL).unwrap().outcomes.len(), 20);
        }
    }
}
