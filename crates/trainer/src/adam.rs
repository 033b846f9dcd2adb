//! Kingma and Ba's optimiser.

/// Steps along the recent mean slope, in units of its recent size.
pub(crate) struct Adam {
    moments: Vec<(f32, f32)>,
    /// What is left of the zeros that the two means started from.
    start: (f32, f32),
}

impl Adam {
    const MEMORY: (f32, f32) = (0.9, 0.99);

    pub fn new(weights: usize) -> Self {
        Self { moments: vec![(0.0, 0.0); weights], start: (1.0, 1.0) }
    }

    pub fn step(&mut self, weights: &mut [f32], gradient: &[f32], rate: f32) {
        let (short, long) = Self::MEMORY;
        self.start = (self.start.0 * short, self.start.1 * long);
        for ((weight, slope), (mean, square)) in weights.iter_mut().zip(gradient).zip(&mut self.moments) {
            (*mean, *square) =
                (short * *mean + (1.0 - short) * slope, long * *square + (1.0 - long) * slope * slope);
            *weight -= rate * *mean / (1.0 - self.start.0) / ((*square / (1.0 - self.start.1)).sqrt() + 1e-3);
        }
    }
}
