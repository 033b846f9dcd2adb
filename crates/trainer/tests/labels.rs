//! Names, checksums and originals label a result, and never steer one.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparsefield_base::{Bitmap, Pose, Purpose, Random, Size, Stack, Workers};
use sparsefield_core::{Alignment, Catalog, Model, Network, Options};
use sparsefield_image::Damage;
use sparsefield_trainer::{Rule, Settings, train};

/// Random blocks, `grain` pixels wide.
fn blocks(size: Size, grain: usize, random: &mut Random) -> Bitmap {
    let coarse = Bitmap::random(size, 0.4, random);
    Bitmap::from_fn(size, |x, y| coarse.get(y / grain * size.width() + x / grain))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 30, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_stripped_model_gives_the_same_pixels_and_poses(
        (count, grain) in (1..6usize, 1..7usize),
        rule in prop::sample::select(&[Rule::Learned, Rule::Learned, Rule::Paper]),
        (dx, dy, degrees) in (-3..=3, -3..=3, -10.0..10.0),
        flip in prop::sample::select(&[0.0, 0.1, 0.3, 0.5, 0.9]),
        is_masked: bool,
        seed: u64,
    ) {
        let (size, mut random) = (Size::new(32, 28).unwrap(), Random::new(seed, Purpose::Pattern, 0));
        let images = Stack::collect(size, (0..count).map(|_| blocks(size, grain, &mut random)));
        let settings = Settings::default().with_rule(rule).with_links(9);
        let model = train(&Catalog::numbered_names(count), &images, &settings, Workers::SERIAL).unwrap().model;
        let stripped = Model::new(model.topology(), model.weights(), model.biases(), &Catalog::default()).unwrap();

        let damage = Damage::default().with_flip(flip).with_pose(Pose { dx, dy, degrees });
        let (cues, known) = (damage.apply_all(&images, seed, Workers::SERIAL).unwrap(), Bitmap::from_fn(size, |x, _| x > 9));
        let range = Alignment::default().with_max_shift(4).with_max_rotate(10.0);
        for align in [None, Some(range)] {
            let options = Options::default().with_align(align).with_mask(is_masked.then(|| Stack::from(&known)));
            let [whole, bare] = [&model, &stripped].map(|model| model.recall(&cues, &options, Workers::SERIAL).unwrap());
            prop_assert_eq!((whole.images, whole.poses), (bare.images, bare.poses));
        }
    }
}
