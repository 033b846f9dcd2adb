//! The ways in which a cue can differ from its image.

use sparsefield_base::{Bitmap, Pose, Purpose, Random, Result, Stack, Workers, require_within};

/// Damage to do to an image: first the pose, then the cluster, then the flips.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Damage {
    /// The probability that each pixel is inverted. At 0.5 nothing of the image is left.
    pub flip: f64,
    /// The share of the area in one connected patch whose pixels become random.
    pub cluster: f64,
    /// A rotation and shift. Pixels that enter the frame are light.
    pub pose: Pose,
}

impl Damage {
    sparsefield_base::setters! {
        with_flip => flip: f64;
        with_cluster => cluster: f64;
        with_pose => pose: Pose;
    }

    /// Checks the ranges.
    pub fn check(&self) -> Result<()> {
        require_within("flip", self.flip, 0.0..=1.0)?;
        require_within("cluster", self.cluster, 0.0..=1.0)?;
        require_within("rotate", self.pose.degrees, -360.0..=360.0)
    }

    /// Damages the image at place `index` of a series. Each seed and index has its own noise.
    pub fn apply(&self, image: &Bitmap, seed: u64, index: usize) -> Result<Bitmap> {
        self.check()?;
        let (size, mut random) = (image.size(), Random::new(seed, Purpose::Damage, index));
        let mut cue = if self.pose == Pose::default() { image.clone() } else { self.pose.apply(image) };
        if self.cluster > 0.0 {
            let patch = self.patch(&cue, &mut random);
            cue = Bitmap::random(size, 0.5, &mut random).over(&cue, &patch);
        }
        Ok(cue.flipped(self.flip, &mut random))
    }

    /// Damages each image of a stack.
    pub fn apply_all(&self, images: &Stack, seed: u64, workers: Workers) -> Result<Stack<'static>> {
        self.check()?;
        Stack::generate(images.layout(), images.len(), "damaging", workers, |index| {
            self.apply(&images.get(index), seed, index)
        })
    }

    /// Grows a patch from a random pixel, by adding a random pixel of its rim at each step.
    fn patch(&self, image: &Bitmap, random: &mut Random) -> Bitmap {
        let size = image.size();
        let (mut patch, mut reached) = (Bitmap::blank(size), Bitmap::blank(size));
        let mut rim = vec![random.below(size.pixels())];
        reached.flip(rim[0]);
        for _ in 0..(self.cluster * size.pixels() as f64).round() as usize {
            let pixel = rim.swap_remove(random.below(rim.len()));
            patch.flip(pixel);
            let (x, y) = size.position(pixel);
            for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                if let Some(neighbour) =
                    size.pixel_at(x + dx, y + dy).filter(|&neighbour| !reached.get(neighbour))
                {
                    reached.flip(neighbour);
                    rim.push(neighbour);
                }
            }
        }
        patch
    }
}
