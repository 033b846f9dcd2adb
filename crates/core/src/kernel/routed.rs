//! Full sweeps of one cue: a [`Router`] lines up the inputs, and a [`Panel`] adds them.

use fearless_simd::dispatch;
use sparsefield_base::{Bitmap, Result, Workers};

use super::adder::GROUP;
use super::frontier::FanOut;
use super::gathered::Gatherer;
use super::lanes::{Lanes, Line};
use super::panel::{Panel, Thresholds};
use super::router::Router;
use super::scratch::with_scratch;
use crate::isa::{InstructionSet, simd};
use crate::mask::Ternary;
use crate::matrix::Matrix;
use crate::options::Update;

/// An `async` sweep is left to the scalar kernel after so many guesses, or if one still mends more than
/// a few neurons and two thirds of what the one before did.
const FEW_MENDED: usize = 8;
const MOST_GUESSES: usize = 16;

pub(crate) struct Routed {
    router: Router,
    gatherer: Option<Gatherer>,
    panel: Panel,
    thresholds: Thresholds,
    /// In the order of the routed inputs, the links whose source comes before their neuron.
    earlier: Vec<Line>,
}

impl Routed {
    /// Above this many links, preparing would take seconds.
    pub const MOST_LINKS: usize = 1 << 23;

    pub fn new(matrix: &Matrix, fan_out: &FanOut, workers: Workers) -> Result<Self> {
        let rows = matrix.rows();
        let (router, panel) =
            (Router::new(rows, fan_out, workers)?, Panel::new(rows, matrix.topology.layout()));
        let mut earlier = vec![Line::default(); rows.neurons().div_ceil(Line::BITS) * rows.links];
        for neuron in 0..rows.neurons() {
            let lines = earlier[neuron / Line::BITS * rows.links..].iter_mut();
            lines.zip(rows.sources_of(neuron)).for_each(|(line, source)| line.mark(neuron, source < neuron));
        }
        let gatherer = Gatherer::suits(rows.neurons()).then(|| Gatherer::new(rows));
        Ok(Self {
            router,
            gatherer,
            thresholds: panel.thresholds(None, InstructionSet::default()),
            panel,
            earlier,
        })
    }

    /// The state that follows `state`, unless this is an `async` sweep that would take too long.
    ///
    /// In such a sweep, a neuron sees the new state of those before it. So that is guessed, and each
    /// result is the next guess. Only the true state leads to itself, and a memory soon gets there.
    pub fn sweep(
        &self,
        state: &Bitmap,
        update: Update,
        jolts: Option<&[i32]>,
        isa: InstructionSet,
    ) -> Result<Option<Bitmap>> {
        let jolted = jolts.map(|jolts| self.panel.thresholds(Some(jolts), isa));
        let thresholds = jolted.as_ref().unwrap_or(&self.thresholds);
        self.with_room(|old, guessed| {
            self.router.route(state, isa, old);
            let mut guess = self.panel.fire(old, thresholds, isa);
            if update == Update::Sync || guess == *state {
                return Some(guess);
            }
            let mut mended = dispatch!(simd(isa), _ => guess.distance(state));
            for _ in 0..MOST_GUESSES {
                self.router.route(&guess, isa, guessed);
                dispatch!(simd(isa), simd => for ((guessed, old), earlier) in guessed.iter_mut().zip(&*old).zip(&self.earlier) {
                    guessed.0 = earlier.load(simd).swap(old.load(simd), guessed.load(simd)).0.into();
                });
                let next = self.panel.fire(guessed, thresholds, isa);
                let before = std::mem::replace(&mut mended, dispatch!(simd(isa), _ => next.distance(&guess)));
                if mended == 0 || mended > FEW_MENDED.max(before * 2 / 3) {
                    return (mended == 0).then_some(next);
                }
                guess = next;
            }
            None
        })
    }

    /// What a `sync` sweep makes of each of a few states.
    pub fn sweep_together(&self, states: &[&Bitmap], isa: InstructionSet) -> Result<Vec<Bitmap>> {
        let gatherer = self.gatherer.as_ref().expect("only small networks are gathered");
        gatherer.sweep(states, &self.panel, &self.thresholds, isa)
    }

    /// The sign of each neuron's input.
    pub fn signs(&self, [dark, light]: &Ternary, isa: InstructionSet) -> Result<Ternary> {
        self.with_room(|from_dark, from_light| {
            self.router.route(dark, isa, from_dark);
            self.router.route(light, isa, from_light);
            self.panel.signs(from_dark, from_light, isa)
        })
    }

    /// Lends room to route two states.
    fn with_room<T>(&self, work: impl FnOnce(&mut [Line], &mut [Line]) -> T) -> Result<T> {
        let lines = self.router.lines() + GROUP;
        with_scratch(2 * 8 * lines, |scratch| {
            let (first, second) = bytemuck::cast_slice_mut(scratch).split_at_mut(lines);
            Ok(work(first, second))
        })
    }
}
