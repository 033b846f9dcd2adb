//! The ways in which a cue can differ from its image.

use sparsefield_base::{
    Bitmap, Pose, Purpose, Random, Result, Size, Stack, Workers, require, require_within,
};

use crate::noise::Noise;

/// A side of the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Side {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Top, Self::Bottom];

    /// Whether a pixel is within the given share of the frame from this side.
    pub fn covers(self, share: f64, size: Size, x: usize, y: usize) -> bool {
        let (place, length) = match self {
            Self::Left | Self::Right => (x, size.width()),
            Self::Top | Self::Bottom => (y, size.height()),
        };
        let from_side = if matches!(self, Self::Left | Self::Top) { place } else { length - 1 - place };
        (from_side as f64 + 0.5) < share * length as f64
    }

    fn part(self, share: f64, size: Size) -> Bitmap {
        let whole = Bitmap::blank(size).negative();
        let columns = (0..size.width()).filter(|&x| !self.covers(share, size, x, 0)).count() as isize;
        let rows = (0..size.height()).filter(|&y| !self.covers(share, size, 0, y)).count() as isize;
        match self {
            Self::Left => whole.shifted(-columns, 0),
            Self::Right => whole.shifted(columns, 0),
            Self::Top => whole.shifted(0, -rows),
            Self::Bottom => whole.shifted(0, rows),
        }
    }
}

/// Damage to do to an image, in the order of these fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Damage {
    /// A rotation and shift. Pixels that enter the frame are light.
    pub pose: Pose,
    /// The share of the frame that is painted white, from one side.
    pub paint_white: f64,
    /// The share of the frame that is painted black, from the same side.
    pub paint_black: f64,
    /// That side. By default each image draws its own.
    pub side: Option<Side>,
    /// The share of the area in one connected patch whose pixels become random.
    pub cluster: f64,
    /// The probability that each pixel turns white.
    pub lose_ink: f64,
    /// The probability that each pixel turns black.
    pub add_ink: f64,
    /// The probability that each pixel is dropped, which leaves it black, as zero is in an array.
    pub drop: f64,
    /// The probability that each pixel turns black or white, at random.
    pub salt_pepper: f64,
    /// The probability that each pixel is inverted. At 0.5 nothing of a two-tone image is left.
    pub flip: f64,
    /// The deviation of Gaussian noise on each sample, where black to white is 1. It is clamped.
    pub noise: f64,
}

impl Damage {
    sparsefield_base::setters! {
        with_pose => pose: Pose;
        with_paint_white => paint_white: f64;
        with_paint_black => paint_black: f64;
        with_cluster => cluster: f64;
        with_lose_ink => lose_ink: f64;
        with_add_ink => add_ink: f64;
        with_drop => drop: f64;
        with_salt_pepper => salt_pepper: f64;
        with_flip => flip: f64;
        with_noise => noise: f64;
        ?with_side => side: Side;
    }

    /// Checks the ranges.
    pub fn check(&self) -> Result<()> {
        let shares = [
            ("paint_white", self.paint_white),
            ("paint_black", self.paint_black),
            ("cluster", self.cluster),
            ("lose_ink", self.lose_ink),
            ("add_ink", self.add_ink),
            ("drop", self.drop),
            ("salt_pepper", self.salt_pepper),
            ("flip", self.flip),
        ];
        shares.into_iter().try_for_each(|(name, share)| require_within(name, share, 0.0..=1.0))?;
        require(self.side.is_none() || self.paint_white + self.paint_black > 0.0, "side", || {
            "there is no paint to put there".into()
        })?;
        require_within("noise", self.noise, 0.0..=100.0)?;
        require_within("rotate", self.pose.degrees, -360.0..=360.0)
    }

    /// Whether it favours one tone, so that the image with the fewest differing pixels need not be
    /// the one that a cue came from.
    pub fn is_one_sided(&self) -> bool {
        self.paint_white + self.paint_black + self.lose_ink + self.add_ink + self.drop > 0.0
    }

    /// Damages the image at place `index` of a series. Each seed and index has its own noise.
    pub fn apply(&self, image: &Bitmap, seed: u64, index: usize) -> Result<Bitmap> {
        Ok(self.prepared()?(image, seed, index))
    }

    /// Damages each image of a stack.
    pub fn apply_all(&self, images: &Stack, seed: u64, workers: Workers) -> Result<Stack<'static>> {
        let apply = self.prepared()?;
        Stack::generate(images.layout(), images.len(), "damaging", workers, |index| {
            Ok(apply(&images.get(index), seed, index))
        })
    }

    /// [`Self::apply`] for a long series, with the work that is the same for every image done.
    pub fn prepared(&self) -> Result<impl Fn(&Bitmap, u64, usize) -> Bitmap> {
        self.check()?;
        let noise = (self.noise > 0.0).then(|| Noise::new(self.noise));
        Ok(move |image: &Bitmap, seed, index| self.damaged(image, noise.as_ref(), seed, index))
    }

    fn damaged(&self, image: &Bitmap, noise: Option<&Noise>, seed: u64, index: usize) -> Bitmap {
        let (layout, size, mut random) =
            (image.layout(), image.size(), Random::new(seed, Purpose::Damage, index));
        let mut cue = if self.pose == Pose::default() { image.clone() } else { self.pose.apply(image) };
        // Inverting a pixel changes only its top bits, and black is white inverted.
        let inverting = |pixels: Bitmap| {
            if pixels.layout() == layout {
                pixels
            } else {
                pixels.spread(layout.coarse(1)).with_planes_of(layout)
            }
        };
        let tone = |is_black: bool| {
            if is_black { inverting(Bitmap::blank(size).negative()) } else { Bitmap::blank(layout) }
        };
        let mut lay = |tone: Bitmap, pixels: Bitmap| cue = tone.over(&cue, &pixels.spread(layout));
        let side =
            || self.side.unwrap_or_else(|| Side::ALL[Random::new(seed, Purpose::Direction, index).below(4)]);
        for (share, is_black) in [(self.paint_white, false), (self.paint_black, true)] {
            if share > 0.0 {
                lay(tone(is_black), side().part(share, size));
            }
        }
        if self.cluster > 0.0 {
            let patch = self.patch(size, &mut random);
            lay(Bitmap::random(layout, 0.5, &mut random), patch);
        }
        for (share, is_black) in [(self.lose_ink, false), (self.add_ink, true), (self.drop, true)] {
            if share > 0.0 {
                lay(tone(is_black), Bitmap::random(size, share, &mut random));
            }
        }
        if self.salt_pepper > 0.0 {
            lay(
                inverting(Bitmap::random(size, 0.5, &mut random)),
                Bitmap::random(size, self.salt_pepper, &mut random),
            );
        }
        let cue =
            cue.combine(&inverting(Bitmap::random(size, self.flip, &mut random)), |bit, flip| bit ^ flip);
        noise.map(|noise| noise.apply(&cue, &mut random)).unwrap_or(cue)
    }

    /// Grows a patch from a random pixel, by adding a random pixel of its rim at each step.
    fn patch(&self, size: Size, random: &mut Random) -> Bitmap {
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
