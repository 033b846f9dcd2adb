//! What a link costs, apart from its fit to the lessons.
//!
//! A few neurons that listen mainly to each other can hold one another in the wrong state for ever.
//! So links cost more when they come from a small class, close a short loop, or repeat a class.
//! A link that would break a limit costs infinitely much. Prices are in units of the mean loss.

use sparsefield_base::Random;

use super::candidates::{Candidates, Class};
use super::kin::frailty;
use super::pool::BLOCK;
use super::task::{Cohort, Effort};
use crate::settings::Settings;
use crate::tuning::*;

/// What the links from one class cost.
#[derive(Clone, Copy)]
pub(super) struct Price {
    first: f32,
    /// How much dearer each further link is.
    step: f32,
    /// The links that the class can give.
    room: u32,
}

impl Price {
    pub const NONE: Self = Self { first: 0.0, step: 0.0, room: 0 };

    /// The price of the next link when `used` are taken.
    #[inline(always)]
    pub fn after(self, used: u32) -> f32 {
        if used < self.room { self.first + self.step * used as f32 } else { f32::INFINITY }
    }
}

pub(super) struct Prices<'a> {
    candidates: &'a Candidates<'a>,
    settings: &'a Settings,
    /// The part of each class's price that is the same for every listener.
    common: Vec<f32>,
    /// The frailty of each class, and that of its kin.
    frailty: Vec<(f32, f32)>,
    fan_out: Vec<usize>,
    /// For each small group of kin, the small groups that listen to it, once for each link, with the
    /// share of their neurons that do.
    listeners: Vec<Vec<(u32, f32)>>,
    /// The least and greatest column and row in each block.
    bounds: Vec<[i32; 4]>,
    /// One link matters less among more links.
    pub scale: f32,
    /// One image matters less among more images, so mere preferences must weigh less too.
    preference: f32,
    /// The price of each pixel of length.
    per_pixel: f32,
}

impl<'a> Prices<'a> {
    pub fn new(candidates: &'a Candidates, settings: &'a Settings, links: usize, effort: Effort) -> Self {
        let Candidates { classes, kin, lessons, .. } = candidates;
        let (size, scale) = (lessons.targets.layout.size(), FEWEST_LINKS as f32 / links as f32);
        let diagonal = squared_distance((0, 0), (size.width() as i32, size.height() as i32)).sqrt() as f32;
        let of_class = |class: &Class| {
            let size = if settings.limits_wiring() { kin.size(class.kin) } else { class.members.len() };
            (frailty(size), frailty(kin.size(class.kin)))
        };
        let bounds = |block: &[Class]| {
            let positions =
                block.iter().filter(|class| !class.members.is_empty()).map(|class| class.position);
            positions.fold([i32::MAX, 0, i32::MAX, 0], |[left, right, top, bottom], (x, y)| {
                [left.min(x), right.max(x), top.min(y), bottom.max(y)]
            })
        };
        let mut prices = Self {
            candidates,
            settings,
            common: vec![0.0; classes.len()],
            frailty: classes.iter().map(of_class).collect(),
            fan_out: vec![0; classes.len()],
            listeners: vec![Vec::new(); kin.members.len()],
            bounds: classes.chunks(BLOCK).map(bounds).collect(),
            scale,
            preference: (FEWEST_LINKS as f32 / lessons.targets.count() as f32).min(1.0),
            per_pixel: scale * effort.length_price / diagonal,
        };
        (0..classes.len()).for_each(|class| prices.update_common(class));
        prices
    }

    /// Notes a cohort's links, or with `sign` −1 forgets them.
    pub fn count(&mut self, cohort: &Cohort, sign: isize) {
        let Candidates { classes, kin, lessons, .. } = self.candidates;
        // Nobody listens back to a readout.
        let can_loop = lessons.targets.sources() == lessons.targets.layout.neurons();
        let own = kin.of_neuron[cohort.own()];
        for pick in &cohort.choice.picks {
            let (class, source) = (pick.class as usize, classes[pick.class as usize].kin);
            if self.settings.max_fan_out.is_some() {
                self.fan_out[class] = self.fan_out[class].wrapping_add_signed(sign);
                self.update_common(class);
            }
            if can_loop && kin.size(own).max(kin.size(source)) <= SMALL_KIN {
                let (listeners, entry) = (
                    &mut self.listeners[source as usize],
                    (own, cohort.neurons.len() as f32 / kin.size(own) as f32),
                );
                let place = listeners.partition_point(|&other| other < entry);
                if sign > 0 { listeners.insert(place, entry) } else { _ = listeners.remove(place) }
            }
        }
    }

    fn update_common(&mut self, class: usize) {
        let load = self.settings.max_fan_out.map_or(0.0, |most| self.fan_out[class] as f32 / most as f32);
        self.common[class] = match self.candidates.classes[class].members.is_empty() || load >= 1.0 {
            true => f32::INFINITY,
            false => self.scale * (self.preference * FRAIL * self.frailty[class].0 + CROWDED * load * load),
        };
    }

    /// Whether a class has all the listeners that it may have.
    pub fn is_full(&self, class: u32) -> bool {
        self.common[class as usize].is_infinite()
    }

    /// The blocks that may have a source for a neuron.
    pub fn blocks_in_reach(&self, own: usize) -> Vec<usize> {
        let (x, y) = self.position(own);
        let reaches = |&block: &usize| {
            let [left, right, top, bottom] = self.bounds[block];
            self.is_in_reach((x, y), (x.clamp(left, right), y.clamp(top, bottom)))
        };
        (0..self.bounds.len()).filter(|block| self.settings.max_length.is_none() || reaches(block)).collect()
    }

    /// A first estimate of the prices in a block.
    #[inline(always)]
    pub fn rough(&self, own: usize, block: usize) -> [f32; BLOCK] {
        let mut prices = self.common.as_chunks().0[block];
        if self.settings.max_length.is_some() || self.per_pixel > 0.0 {
            let position = self.position(own);
            for (price, class) in prices.iter_mut().zip(&self.candidates.classes[block * BLOCK..]) {
                *price += self.of_length(position, class.position);
            }
        }
        prices
    }

    /// What a cohort pays for links from each of some classes.
    #[inline(always)]
    pub fn of(&self, cohort: &Cohort, effort: Effort, random: &mut Random) -> impl FnMut(u32) -> Price {
        let Candidates { classes, kin, class_of, .. } = self.candidates;
        let (own_class, own_kin, position) =
            (class_of[cohort.own()], kin.of_neuron[cohort.own()], self.position(cohort.own()));
        let (own_frailty, listeners) =
            (self.frailty[own_class as usize].1, &self.listeners[own_kin as usize]);
        let is_vector = self.candidates.lessons.targets.layout.is_vector();
        #[inline(always)]
        move |source: u32| {
            let (class, (frail, frail_kin)) = (&classes[source as usize], self.frailty[source as usize]);
            let apart = squared_distance(position, class.position) as f32;
            let mut loops = if class.kin == own_kin {
                OWN * frail_kin
            } else {
                let from = listeners.partition_point(|&(listener, _)| listener < class.kin);
                let back = listeners[from..]
                    .iter()
                    .take_while(|&&(listener, _)| listener == class.kin)
                    .map(|&(_, share)| share);
                let nearby =
                    if is_vector { 0.0 } else { NEARBY / (1.0 + apart / (NEARBY_RADIUS * NEARBY_RADIUS)) };
                frail_kin
                    * own_frailty
                    * (effort.mutual_price * self.scale.sqrt() * back.sum::<f32>() + nearby)
            };
            if let [only] = class.members[..]
                && cohort.trouble.suspects.contains(&only)
            {
                loops += SUSPECT;
            }
            // No neuron may listen to itself, and any of a cohort's may be in any class of its kin.
            let has_own = if cohort.neurons.len() == 1 { source == own_class } else { class.kin == own_kin };
            Price {
                first: self.common[source as usize]
                    + self.of_length(position, class.position)
                    + self.scale * (loops + self.preference * JITTER * random.unit() as f32),
                step: self.scale * self.scale * (REPEAT.0 + REPEAT.1 * frail),
                room: (class.members.len() as u32).saturating_sub(has_own.into()),
            }
        }
    }

    #[inline(always)]
    fn of_length(&self, a: (i32, i32), b: (i32, i32)) -> f32 {
        if self.is_in_reach(a, b) {
            self.per_pixel * (squared_distance(a, b) as f32).sqrt()
        } else {
            f32::INFINITY
        }
    }

    #[inline(always)]
    pub fn position(&self, neuron: usize) -> (i32, i32) {
        let (x, y) = self.candidates.lessons.targets.layout.position(neuron);
        (x as i32, y as i32)
    }

    #[inline(always)]
    pub fn is_in_reach(&self, a: (i32, i32), b: (i32, i32)) -> bool {
        self.settings.max_length.is_none_or(|most| squared_distance(a, b) <= most * most)
    }
}

#[inline(always)]
fn squared_distance((x, y): (i32, i32), (other_x, other_y): (i32, i32)) -> f64 {
    f64::from(x - other_x).powi(2) + f64::from(y - other_y).powi(2)
}
