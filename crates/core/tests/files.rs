//! The two file formats: what must open for ever, and what must be refused.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparsefield_base::{Bitmap, Defect, Layout, Size, Stack, Tones, Workers};
use sparsefield_core::{Model, Network, Options};
use sparsefield_topology::Topology;

// Each was written by the release that brought in its version. Never regenerate them.
const TOPOLOGY_V1: &[u8] = include_bytes!("pinned/version-1.sft");
const MODEL_V1: &[u8] = include_bytes!("pinned/version-1.sfm");
const TOPOLOGY_V2: &[u8] = include_bytes!("pinned/version-2.sft");
const MODEL_V2: &[u8] = include_bytes!("pinned/version-2.sfm");
const PINNED: [(&[u8], &[u8]); 2] = [(TOPOLOGY_V1, MODEL_V1), (TOPOLOGY_V2, MODEL_V2)];

/// The file with some bytes replaced, and its checksum made right again.
fn altered(file: &[u8], changes: &[(usize, u8)]) -> Vec<u8> {
    let mut bytes = file.to_vec();
    changes.iter().for_each(|&(place, byte)| bytes[place % file.len()] = byte);
    let checksum = crc32fast::hash(&bytes[16..]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

fn pinned_images() -> Stack<'static> {
    let size = Size::new(6, 5).unwrap();
    Stack::collect(size, [Bitmap::from_fn(size, |x, _| x < 3), Bitmap::from_fn(size, |_, y| y % 2 == 0)])
}

#[test]
fn pinned_files_open_whole() {
    for (topology, model) in PINNED {
        let (topology, model) = (Topology::from_bytes(topology).unwrap(), Model::from_bytes(model).unwrap());
        assert_eq!(
            (topology.layout(), topology.links(), model.topology()),
            (pinned_images().layout(), 5, &topology)
        );
        assert!(topology.sources_of(29).eq([4, 12, 17, 22, 27]));
        assert_eq!((model.weights_of(29), model.biases()[29]), (&[1, 0, 1, 0, 1][..], 0));
        let recalled = model.recall(&pinned_images(), &Options::default(), Workers::SERIAL).unwrap();
        assert!(
            recalled
                .outcomes
                .iter()
                .map(|outcome| model.catalog().describe(outcome.matched))
                .eq(["left", "縞"])
        );
    }
}

#[test]
fn version_1_is_saved_as_version_2_with_nothing_lost() {
    let (old, new) = (Model::from_bytes(MODEL_V1).unwrap(), Model::from_bytes(MODEL_V2).unwrap());
    assert_eq!((old.catalog().originals(), new.catalog().originals()), (None, Some(pinned_images())));
    assert!(new.settings().unwrap().starts_with(r#"{"rule":"paper""#));
    let completed = Model::from_bytes(&old.to_bytes()).unwrap().with_catalog(new.catalog().clone()).unwrap();
    assert_eq!(completed.with_settings(new.settings()).to_bytes(), MODEL_V2);
    assert_eq!(Topology::from_bytes(TOPOLOGY_V1).unwrap().to_bytes(), TOPOLOGY_V2);
}

#[test]
fn every_layout_and_both_widths_of_source_come_back() {
    let size = Size::new(64, 64).unwrap();
    let pictures = [Tones::Grey(3), Tones::Colour(8)].map(|tones| Layout::picture(size, tones));
    for layout in [2, 65_536, 65_537].map(Layout::vector).into_iter().chain(pictures).map(Result::unwrap) {
        let neurons = layout.neurons();
        let ring = Topology::new(layout, 1, (1..neurons as u32).chain([0]).collect()).unwrap();
        assert_eq!(ring.to_bytes().len(), 128 + neurons * if neurons <= 65_536 { 2 } else { 4 });
        assert_eq!(Topology::from_bytes(&ring.to_bytes()).unwrap(), ring);
    }
}

#[test]
fn an_unknown_section_is_skipped_unless_it_is_needed() {
    let place = MODEL_V2.windows(4).position(|tag| tag == b"sett").unwrap();
    assert_eq!(Model::from_bytes(&altered(MODEL_V2, &[(place, b'x')])).unwrap().settings(), None);
    assert_eq!(
        Model::from_bytes(&altered(MODEL_V2, &[(place, b'X')])).unwrap_err(),
        Defect::NewerSection("Xett".into())
    );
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
    assert_eq!(defect(&altered(MODEL_V1, &[(8, 3)])), Defect::NewerVersion(3));
    assert!(matches!(defect(&[MODEL_V1, &[0]].concat()), Defect::Length { .. }));
    // A huge width, too many links, too many images, a source past the end, and a name without an end.
    for change in [(19, 0x7f), (26, 1), (30, 1), (67, 1), (MODEL_V1.len() - 1, b'x')] {
        assert!(matches!(defect(&altered(MODEL_V1, &[change])), Defect::Invalid(_)), "{change:?}");
    }
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    let opens = |bytes: &[u8]| Model::from_bytes(bytes).is_ok() || Topology::from_bytes(bytes).is_ok();
    for file in [TOPOLOGY_V1, MODEL_V1, TOPOLOGY_V2, MODEL_V2] {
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
    Model::from_bytes(MODEL_V2).unwrap().save(&path).unwrap();
    let mapped = Model::open(&path).unwrap();
    mapped.topology().save(&path).unwrap();
    assert_eq!(mapped.to_bytes(), MODEL_V2);
    assert_eq!(std::fs::read(&path).unwrap(), TOPOLOGY_V2);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_file_that_lies_is_refused_or_works(changes in prop::collection::vec((prop_oneof![8..150usize, 0..4096usize], any::<u8>()), 1..4), version in 0..2usize) {
        if let Ok(topology) = Topology::from_bytes(&altered(PINNED[version].0, &changes)) {
            prop_assert!(topology.statistics().reciprocal_share <= 1.0);
        }
        if let Ok(model) = Model::from_bytes(&altered(PINNED[version].1, &changes)) {
            let cues = Stack::collect(model.layout(), vec![Bitmap::blank(model.layout()); 20]);
            prop_assert_eq!(model.recall(&cues, &Options::default(), Workers::SERIAL).unwrap().outcomes.len(), 20);
        }
    }
}
