//! What a link costs, apart from its fit to the images.
//!
//! A few neurons that listen mainly to each other can hold one another in the wrong state for ever.
//! So links cost more when they come from a small class, close a short loop, or repeat a class.
//! Prices are in units of the mean loss over the images. The figures were found by an evolutionary
//! search on letters, drawings and silhouettes with seven links.

use sparsefield_base::{Random, Size};

use super::classes::Classes;

/// The size of a class that is half as frail as a single pixel.
const STURDY_SIZE: f32 = 11.0;
/// A link from a frail class.
const FRAIL: f32 = 0.02;
/// A link from one's own class, if that is frail.
const OWN: f32 = 0.066;
/// A link from a neighbouring pixel, if both are frail. Neighbours form loops, and are hidden together.
const NEARBY: f32 = 0.01;
const NEARBY_RADIUS: f32 = 4.0;
/// Each earlier link from the same class: from any, and in addition from a frail one.
const REPEAT: (f32, f32) = (0.0016, 0.019);
/// The random part of a price, which makes the cohorts of a class choose differently.
const JITTER: f32 = 0.009;

/// The price of the first link from a class, and how much dearer each further link is.
#[derive(Clone, Copy)]
pub(super) struct Price {
    pub first: f32,
    pub step: f32,
}

impl Price {
    /// The price of the next link when `used` are taken.
    #[inline(always)]
    pub fn after(self, used: u32) -> f32 {
        self.first + self.step * used as f32
    }
}

pub(super) struct Prices {
    /// The part of each class's price that is the same for every listener.
    pub common: Vec<f32>,
    frailty: Vec<f32>,
    positions: Vec<(isize, isize)>,
    /// For each class, the class of each cohort that listens to it, once for each link.
    listeners: Vec<Vec<u32>>,
    /// One link matters less among more links.
    scale: f32,
    /// One image matters less among more images, so mere preferences must weigh less too.
    preference: f32,
}

impl Prices {
    pub fn new(classes: &Classes, size: Size, images: usize, links: usize) -> Self {
        let (scale, preference) = (7.0 / links as f32, (7.0 / images as f32).min(1.0));
        let frailty: Vec<_> = classes
            .members
            .iter()
            .map(|members| STURDY_SIZE / (STURDY_SIZE + members.len() as f32))
            .collect();
        Self {
            common: frailty.iter().map(|frailty| scale * preference * FRAIL * frailty).collect(),
            positions: classes.members.iter().map(|members| size.position(members[0] as usize)).collect(),
            listeners: vec![Vec::new(); classes.count()],
            frailty,
            scale,
            preference,
        }
    }

    /// Notes that a cohort of class `own` has taken a link from `source`.
    pub fn add_link(&mut self, own: u32, source: u32) {
        let listeners = &mut self.listeners[source as usize];
        listeners.insert(listeners.partition_point(|&listener| listener <= own), own);
    }

    /// Undoes [`Self::add_link`].
    pub fn remove_link(&mut self, own: u32, source: u32) {
        let listeners = &mut self.listeners[source as usize];
        listeners.remove(listeners.partition_point(|&listener| listener < own));
    }

    /// What a cohort of class `own` pays for links from `source`. `mutual` is the price of a link
    /// from a class that listens back, if both are frail.
    #[inline(always)]
    pub fn of(
        &self,
        classes: &Classes,
        own: usize,
        source: usize,
        mutual: f32,
        random: &mut Random,
    ) -> Price {
        let frail = self.frailty[source];
        let loops = if source == own {
            OWN * frail
        } else {
            let listeners = &self.listeners[own];
            let from = listeners.partition_point(|&listener| (listener as usize) < source);
            let links_back =
                listeners[from..].iter().take_while(|&&listener| listener as usize == source).count();
            let ((x, y), (own_x, own_y)) = (self.positions[source], self.positions[own]);
            let apart = ((x - own_x).pow(2) + (y - own_y).pow(2)) as f32 / (NEARBY_RADIUS * NEARBY_RADIUS);
            frail
                * self.frailty[own]
                * (mutual * self.scale.sqrt() * links_back as f32 / classes.cohorts(source) as f32
                    + NEARBY / (1.0 + apart))
        };
        Price {
            first: self.common[source]
                + self.scale * (loops + self.preference * JITTER * random.unit() as f32),
            step: self.scale * self.scale * (REPEAT.0 + REPEAT.1 * frail),
        }
    }
}
