//! Drawing random links, a given share of them in reciprocal pairs.

use std::f64::consts::TAU;

use sparsefield_base::{Purpose, Random, Result, Size, Workers};

/// Where a group of links may come from.
pub(crate) enum Reach {
    /// At one of these offsets.
    Within(Vec<(isize, isize)>),
    /// At a normal distance with this deviation.
    Gaussian(f64),
    Anywhere,
}

/// The offsets of the other pixels within `radius`.
pub fn disc(radius: f64) -> Vec<(isize, isize)> {
    let span = -(radius as isize)..=radius as isize;
    let square = span.clone().flat_map(|dy| span.clone().map(move |dx| (dx, dy)));
    square.filter(|&(dx, dy)| (dx, dy) != (0, 0) && (dx * dx + dy * dy) as f64 <= radius * radius).collect()
}

/// A topology under construction.
pub(crate) struct Wiring {
    size: Size,
    links: usize,
    reciprocity: f64,
    random: Random,
    /// `links` slots for each neuron, of which the first `filled[neuron]` are in use.
    sources: Vec<u32>,
    filled: Vec<usize>,
    /// Links that were made as half of a pair.
    paired: usize,
}

impl Wiring {
    /// Draws for a partner with a free slot, before taking one from another neuron.
    const PATIENCE: usize = 8;
    /// Draws for each link, on average, after which pairing gives up.
    const DRAWS_PER_LINK: usize = 64;

    pub fn new(size: Size, links: usize, reciprocity: f64, seed: u64) -> Self {
        let (sources, filled) = (vec![0; size.pixels() * links], vec![0; size.pixels()]);
        Self {
            size,
            links,
            reciprocity,
            random: Random::new(seed, Purpose::Topology, 0),
            sources,
            filled,
            paired: 0,
        }
    }

    /// Brings each neuron up to `total` links from within `reach`. A border neuron with too few
    /// pixels in reach takes them all, and makes up the rest in the next group.
    pub fn add(&mut self, reach: &Reach, total: usize, workers: Workers) -> Result<()> {
        let mut quotas = Vec::new();
        workers
            .each("drawing", 0..self.size.pixels(), |neuron| quotas.push(self.room(reach, neuron, total)))?;
        self.add_pairs(reach, &quotas, workers)?;
        workers.each("drawing", quotas.iter().enumerate(), |(neuron, &quota)| {
            let mut misses = 0;
            while self.filled[neuron] < quota {
                match self.draw(reach, neuron, misses) {
                    Some(source) => self.link(neuron, source),
                    None => misses += 1,
                }
            }
        })
    }

    pub fn paired_share(&self) -> f64 {
        self.paired as f64 / self.sources.len() as f64
    }

    pub fn into_sources(self) -> Vec<u32> {
        self.sources
    }

    fn room(&self, reach: &Reach, neuron: usize, wanted: usize) -> usize {
        let Reach::Within(offsets) = reach else { return wanted };
        let (x, y) = self.size.position(neuron);
        offsets.iter().filter_map(|(dx, dy)| self.size.pixel_at(x + dx, y + dy)).take(wanted).count()
    }

    /// Links neurons both ways until the reciprocal share is met. A neuron that finds only full
    /// partners takes one over, and the neuron that it displaced searches on.
    fn add_pairs(&mut self, reach: &Reach, quotas: &[usize], workers: Workers) -> Result<()> {
        let settled = self.filled.clone();
        let wanted = (self.reciprocity * quotas.iter().sum::<usize>() as f64).ceil() as usize;
        let free_slots = |neuron: usize| std::iter::repeat_n(neuron as u32, quotas[neuron] - settled[neuron]);
        let mut slots: Vec<_> = (0..quotas.len()).flat_map(free_slots).collect();
        workers
            .each("pairing", (1..slots.len()).rev(), |last| slots.swap(last, self.random.below(last + 1)))?;
        let mut draws_left = slots.len() * Self::DRAWS_PER_LINK;
        while let Some(neuron) = slots.pop().filter(|_| self.paired < wanted) {
            if slots.len() % 1024 == 0 {
                workers.report("pairing", self.paired, wanted)?;
            }
            let (mut neuron, mut misses) = (neuron as usize, 0);
            while self.filled[neuron] < quotas[neuron] && draws_left > 0 && misses < Self::DRAWS_PER_LINK {
                draws_left -= 1;
                misses += 1;
                let Some(partner) = self.draw(reach, neuron, misses) else { continue };
                if self.row(partner).contains(&(neuron as u32)) {
                    continue;
                }
                if self.filled[partner] < quotas[partner] {
                    self.pair(neuron, partner);
                    break;
                }
                let pairs = self.filled[partner] - settled[partner];
                if misses > Self::PATIENCE && pairs > 0 {
                    let slot = settled[partner] + self.random.below(pairs);
                    let displaced = self.row(partner)[slot] as usize;
                    self.unpair(partner, displaced);
                    self.pair(neuron, partner);
                    (neuron, misses) = (displaced, Self::PATIENCE);
                }
            }
        }
        Ok(())
    }

    /// One try at a new source for `neuron`.
    fn draw(&mut self, reach: &Reach, neuron: usize, misses: usize) -> Option<usize> {
        let offset = match reach {
            Reach::Within(offsets) => Some(offsets[self.random.below(offsets.len())]),
            Reach::Gaussian(deviation) => {
                // A bell too narrow for the links widens, so that the search always ends.
                let widening = (misses as f64 / (8 * self.links + 64) as f64).max(1.0);
                let length = deviation * widening * (-2.0 * libm::log(1.0 - self.random.unit())).sqrt();
                let (sin, cos) = libm::sincos(TAU * self.random.unit());
                let whole_frame =
                    deviation * widening > 2.0 * self.size.width().max(self.size.height()) as f64;
                (!whole_frame).then(|| ((length * cos).round() as isize, (length * sin).round() as isize))
            }
            Reach::Anywhere => None,
        };
        let source = match offset {
            Some((dx, dy)) => {
                let (x, y) = self.size.position(neuron);
                self.size.pixel_at(x + dx, y + dy)?
            }
            None => self.random.below(self.size.pixels()),
        };
        (source != neuron && !self.row(neuron).contains(&(source as u32))).then_some(source)
    }

    fn row(&self, neuron: usize) -> &[u32] {
        &self.sources[neuron * self.links..][..self.filled[neuron]]
    }

    fn link(&mut self, neuron: usize, source: usize) {
        self.sources[neuron * self.links + self.filled[neuron]] = source as u32;
        self.filled[neuron] += 1;
    }

    fn pair(&mut self, a: usize, b: usize) {
        self.link(a, b);
        self.link(b, a);
        self.paired += 2;
    }

    fn unpair(&mut self, a: usize, b: usize) {
        for (neuron, source) in [(a, b), (b, a)] {
            let slot =
                self.row(neuron).iter().position(|&s| s as usize == source).expect("the two are a pair");
            self.filled[neuron] -= 1;
            self.sources.swap(neuron * self.links + slot, neuron * self.links + self.filled[neuron]);
        }
        self.paired -= 2;
    }
}
