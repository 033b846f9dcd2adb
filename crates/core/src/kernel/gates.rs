//! Evaluating one neuron of a circuit in every lane.

use fearless_simd::Simd;

use super::adder::{Counter, GROUP, PLANES, with_planes};
use super::lanes::Lanes;
use super::terms::{Inputs, View};
use crate::threshold::Threshold;

/// Powers of two in the signed-digit form of an `i8`.
pub(super) const DIGITS: usize = 8;

/// One neuron. Each has its own shape, so that a few costly ones do not slow the rest.
#[derive(Clone, Copy, Default)]
pub(super) struct Gate {
    pub first_term: u32,
    /// The number of a [`Shape`], or [`Self::MAJORITY_OF_SEVEN`].
    pub shape: u32,
}

impl Gate {
    pub const MAJORITY_OF_SEVEN: u32 = u32::MAX;
}

/// How a neuron's terms divide among the powers of two, and what their count is compared with.
#[derive(PartialEq)]
pub(super) struct Shape {
    /// The groups of terms for each power of two.
    groups: [u16; DIGITS],
    /// The powers of two up to the highest in use.
    digits: usize,
    planes: usize,
    /// The threshold's bits, inverted, each spread over a byte.
    complement: [u8; PLANES[2]],
}

impl Shape {
    pub fn new(groups: [u16; DIGITS], threshold: Threshold) -> Self {
        Self {
            groups,
            digits: groups.iter().rposition(|&groups| groups > 0).map_or(1, |highest| highest + 1),
            planes: threshold.planes(),
            complement: std::array::from_fn(|bit| (threshold.fires_at >> bit & 1).wrapping_sub(1) as u8),
        }
    }

    /// Whether it needs more than the narrowest counter.
    pub fn is_wide(&self) -> bool {
        self.planes > PLANES[0]
    }

    #[inline(always)]
    fn terms(&self) -> u32 {
        self.groups.iter().map(|&groups| u32::from(groups) * GROUP as u32).sum()
    }

    /// Takes a neuron's terms from `inputs`, and adds them up.
    #[inline(always)]
    fn count<S: Simd, V: Lanes<S>, const P: usize>(&self, inputs: &mut Inputs<S, V>) -> Counter<V, P> {
        let mut counter = Counter::zero(inputs.simd);
        for &groups in self.groups[..self.digits].iter().rev() {
            counter.double();
            inputs.add_to(&mut counter, usize::from(groups) * GROUP);
        }
        counter
    }

    #[inline(always)]
    fn fires<S: Simd, V: Lanes<S>, const P: usize>(&self, inputs: &mut Inputs<S, V>) -> V {
        let simd = inputs.simd;
        self.count::<S, V, P>(inputs).reaches(
            #[inline(always)]
            |plane| V::filled(simd, self.complement[plane]),
        )
    }
}

/// A circuit's arrays, looked up once for a whole sweep.
#[derive(Clone, Copy)]
pub(super) struct Gates<'a> {
    pub terms: View<'a>,
    pub gates: &'a [Gate],
    /// The neurons in the order of their terms, and the first gate and length of each run in that. A
    /// run has one shape, or else a wide one for each neuron, and those follow each other.
    pub order: &'a [u32],
    pub runs: &'a [(Gate, usize)],
    pub shapes: &'a [Shape],
}

impl Gates<'_> {
    /// The lanes in which a neuron turns dark.
    #[inline(always)]
    pub fn fires<S: Simd, V: Lanes<S>>(self, neuron: usize, state: Inputs<S, V>) -> V {
        let (simd, gate) = (state.simd, self.gates[neuron]);
        let mut inputs = state.from(gate.first_term);
        let Some(shape) = self.shapes.get(gate.shape as usize) else {
            return inputs.count_seven().majority();
        };
        with_planes!(simd, shape.planes, P => shape.fires::<S, V, P>(&mut inputs))
    }

    /// Shows `visit` what [`Self::fires`] gives for every neuron, in the order that is quickest.
    #[inline(always)]
    pub fn fire_all<S: Simd, V: Lanes<S>>(self, state: Inputs<S, V>, mut visit: impl FnMut(usize, V)) {
        let (state, mut order) = (state.looking_ahead(), self.order);
        for &(gate, length) in self.runs {
            let run = order.split_off(..length).expect("the runs make up the order");
            let (neurons, mut inputs) =
                (run.iter().map(|&neuron| neuron as usize), state.from(gate.first_term));
            // The commonest shapes have loops of their own, in which nothing is looked up.
            match self.shapes.get(gate.shape as usize) {
                None => {
                    for neuron in neurons {
                        visit(neuron, inputs.count_seven().majority());
                    }
                }
                Some(shape) if !shape.is_wide() => {
                    for neuron in neurons {
                        visit(neuron, shape.fires::<S, V, { PLANES[0] }>(&mut inputs));
                    }
                }
                Some(_) => {
                    for (neuron, shape) in neurons.zip(&self.shapes[gate.shape as usize..]) {
                        let mut own = inputs;
                        inputs = inputs.from(shape.terms());
                        visit(
                            neuron,
                            with_planes!(state.simd, shape.planes, P => shape.fires::<S, V, P>(&mut own)),
                        );
                    }
                }
            }
        }
    }

    /// The lanes in which a neuron's input is above zero, and those in which it is below, when some
    /// sources are `dark`, some `light` and the others silent.
    #[inline(always)]
    pub fn signs<S: Simd, V: Lanes<S>>(self, neuron: usize, [dark, light]: [Inputs<S, V>; 2]) -> [V; 2] {
        let gate = self.gates[neuron];
        let (mut dark, mut light) = (dark.from(gate.first_term), light.from(gate.first_term));
        let Some(shape) = self.shapes.get(gate.shape as usize) else {
            return dark.count_seven().compare(&light.count_seven());
        };
        with_planes!(dark.simd, shape.planes, P => shape.count::<S, V, P>(&mut dark).compare(&shape.count(&mut light)))
    }
}
