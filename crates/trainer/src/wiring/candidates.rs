//! Every possible source, grouped into classes and packed for scoring.

use std::collections::HashMap;

use sparsefield_base::{Purpose, Random, Result, room_for};

use super::kin::Kin;
use super::pool::{BLOCK, Pool};
use crate::job::Job;
use crate::lessons::{Lessons, REGIONS};

/// The integer that stands for a mean input of one.
pub(super) const UNIT: f32 = 120.0;
/// The side of the square of pixels that fill one block, when classes are kept in order of place.
const TILE: isize = 8;

/// Sources that send the same in every lesson are interchangeable, so the search is among classes
/// of them. Where the place of a source matters, each class is one neuron.
#[derive(Default)]
pub(super) struct Class {
    /// None for padding.
    pub members: Vec<u32>,
    pub kin: u32,
    /// That of its first member.
    pub position: (i32, i32),
}

pub(crate) struct Candidates<'a> {
    pub lessons: Lessons<'a>,
    pub(super) kin: Kin,
    /// Region by region, each padded to whole blocks.
    pub(super) classes: Vec<Class>,
    pub(super) class_of: Vec<u32>,
    pub(super) pool: Pool,
    /// By class, the mean input in each lesson, in [`UNIT`]s.
    means: Vec<i8>,
}

impl<'a> Candidates<'a> {
    pub fn new(job: Job, lessons: Lessons<'a>) -> Result<Self> {
        let kin = Kin::new(job, &mut Random::new(job.settings.seed, Purpose::Wiring, 0))?;
        let (mut classes, mut regions) = (Vec::new(), Vec::new());
        for (region, mut found) in classify(job, &lessons, &kin)?.into_iter().enumerate() {
            if job.settings.max_length.is_some() {
                found.sort_by_key(|class| {
                    (class.position.1 as isize / TILE, class.position.0 as isize / TILE)
                });
            }
            classes.append(&mut found);
            classes.resize_with(classes.len().next_multiple_of(BLOCK), Class::default);
            regions.resize(classes.len() / BLOCK, region as u8);
        }
        let mut class_of = vec![0; job.neurons()];
        let (mut means, mut pool) =
            (room_for(classes.len() * lessons.lessons.len())?, Pool::new(regions, lessons.features)?);
        job.workers.each("grouping", classes.iter().enumerate(), |(index, class)| {
            class.members.iter().for_each(|&neuron| class_of[neuron as usize] = index as u32);
            if let Some(&first) = class.members.first() {
                let features = lessons.features_of(first as usize);
                let own = lessons.means(&features, lessons.region_of(first as usize));
                means.extend(own.into_iter().map(|mean| (UNIT * mean).round_ties_even() as i8));
                pool.set(index, &features);
            }
            means.resize((index + 1) * lessons.lessons.len(), 0);
        })?;
        Ok(Self { lessons, kin, classes, class_of, pool, means })
    }

    #[inline(always)]
    pub(super) fn means(&self, class: u32) -> &[i8] {
        &self.means[class as usize * self.lessons.lessons.len()..][..self.lessons.lessons.len()]
    }
}

/// Splits each group of kin by what its members send.
fn classify(job: Job, lessons: &Lessons, kin: &Kin) -> Result<[Vec<Class>; REGIONS]> {
    let mut regions: [Vec<Class>; REGIONS] = Default::default();
    job.workers.each("grouping", kin.members.iter().enumerate(), |(group, members)| {
        let mut known = HashMap::new();
        for &neuron in members.iter().filter(|&&neuron| job.targets.is_source(neuron as usize)) {
            let (own, region) = (neuron as usize, lessons.region_of(neuron as usize));
            let further = Vec::from_iter(lessons.further.iter().map(|images| images.column(own)));
            let key =
                (region, job.targets.spin(own, 0), further, job.settings.limits_wiring().then_some(own));
            let index = *known.entry(key).or_insert_with(|| {
                let (x, y) = job.targets.layout.position(own);
                regions[region].push(Class {
                    members: Vec::new(),
                    kin: group as u32,
                    position: (x as i32, y as i32),
                });
                regions[region].len() - 1
            });
            regions[region][index].members.push(neuron);
        }
    })?;
    Ok(regions)
}
