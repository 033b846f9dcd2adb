//! Pixels that say the same thing.

use std::collections::HashMap;

use sparsefield_base::Random;

use crate::lessons::Lessons;

/// Pixels whose values agree in every image, or disagree in every image, form a class. As sources
/// they are interchangeable, and as neurons they pose the same problem, so the search for links
/// works on classes. Seven images make at most 64 of them.
pub(super) struct Classes {
    /// The pixels of each class. Both the classes and their pixels are in random order.
    pub members: Vec<Vec<u32>>,
    /// Each cohort's class. A cohort is a share of a class's pixels that choose their links together.
    pub of_cohort: Vec<u32>,
    pub cohort_of_pixel: Vec<u32>,
    /// For each class, its value in each image as +1 or −1, and then zeros up to `stride`.
    spins: Vec<i8>,
    pub stride: usize,
}

impl Classes {
    pub fn new(lessons: &Lessons, random: &mut Random) -> Self {
        let mut pixels: Vec<_> = (0..lessons.size.pixels() as u32).collect();
        random.shuffle(&mut pixels);
        let stride = lessons.count().next_multiple_of(8);
        let mut classes = Self {
            members: Vec::new(),
            of_cohort: Vec::new(),
            cohort_of_pixel: vec![0; pixels.len()],
            spins: Vec::new(),
            stride,
        };
        let mut known = HashMap::new();
        for pixel in pixels {
            let polarity = Self::polarity(lessons, pixel);
            let mut column: Vec<_> = lessons
                .column(pixel as usize)
                .iter()
                .map(|&word| if polarity > 0 { word } else { !word })
                .collect();
            column[(lessons.count() - 1) / 64] &= u64::MAX >> (63 - (lessons.count() - 1) % 64);
            let class = *known.entry(column).or_insert_with(|| {
                classes.members.push(Vec::new());
                classes.spins.extend(
                    (0..lessons.count()).map(|image| polarity * lessons.spin(pixel as usize, image) as i8),
                );
                classes.spins.resize(classes.members.len() * stride, 0);
                classes.members.len() - 1
            });
            classes.members[class].push(pixel);
        }
        for class in 0..classes.count() {
            let (first, cohorts) = (classes.of_cohort.len(), classes.cohorts(class));
            for (index, &pixel) in classes.members[class].iter().enumerate() {
                classes.cohort_of_pixel[pixel as usize] = (first + index % cohorts) as u32;
            }
            classes.of_cohort.resize(first + cohorts, class as u32);
        }
        classes
    }

    /// +1 if a pixel has its class's values, and −1 if it has their opposites. A class is dark in
    /// the first image.
    #[inline]
    pub fn polarity(lessons: &Lessons, pixel: u32) -> i8 {
        lessons.spin(pixel as usize, 0) as i8
    }

    /// A large class has several cohorts, so that it does not rest on one choice of sources.
    #[inline]
    pub fn cohorts(&self, class: usize) -> usize {
        self.members[class].len().div_ceil(8).min(32)
    }

    pub fn of_pixel(&self, pixel: usize) -> usize {
        self.of_cohort[self.cohort_of_pixel[pixel] as usize] as usize
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }

    #[inline]
    pub fn spins(&self, class: usize) -> &[i8] {
        &self.spins[class * self.stride..][..self.stride]
    }
}
