//! Recall in a sparse network: sharing the cues among the kernels and the threads.

use sparsefield_base::{Bitmap, Layout, Result, Stack, Workers, zeros};

use crate::catalog::Catalog;
use crate::dynamics::{Run, settle_each};
use crate::engine::{Engine, one_by_one};
use crate::kernel::fields::fields;
use crate::kernel::fill::{Masked, fill};
use crate::kernel::{Compiled, Single, batch};
use crate::level::{Level, Width};
use crate::mask;
use crate::matrix::Matrix;
use crate::options::{Kernel, Options};
use crate::outcome::Outcome;
use crate::plan::{self, Demand};

pub(crate) struct Sparse {
    pub compiled: Compiled,
    demand: Demand,
}

impl Sparse {
    pub fn new(matrix: Matrix) -> Self {
        Self { compiled: Compiled::new(matrix), demand: Demand::default() }
    }

    fn single(
        &self,
        cue: Bitmap,
        kernel: Kernel,
        options: &Options,
        workers: Workers,
    ) -> Result<Box<dyn Run + '_>> {
        let routed = (kernel == Kernel::Routed).then(|| self.compiled.routed(workers)).transpose()?;
        Ok(Box::new(Single::new(&self.compiled, routed, cue, options.level)))
    }

    fn fill_sliced(
        &self,
        cues: &Stack,
        masks: &Stack,
        width: Width,
        level: Level,
        workers: Workers,
    ) -> Result<Stack<'static>> {
        let (step, filler) = (width.lanes() * cues.layout().bytes(), mask::filler(cues.layout()));
        let mut filled = zeros(cues.bytes().len())?;
        workers.map(
            "filling",
            cues.bytes().chunks(step).zip(filled.chunks_mut(step)).enumerate(),
            |(batch, (cues, filled))| {
                let masks = if masks.len() == 1 {
                    masks.bytes()
                } else {
                    &masks.bytes()[batch * step..][..cues.len()]
                };
                fill(&self.compiled, Masked { cues, masks, filler: &filler }, width, level, workers, filled)
            },
        )?;
        Stack::from_bytes(cues.layout(), filled)
    }

    fn settle_sliced(
        &self,
        cues: &Stack,
        width: Width,
        options: &Options,
        catalog: &Catalog,
        workers: Workers,
        images: &mut [u8],
    ) -> Result<Vec<Outcome>> {
        let stride = cues.layout().bytes();
        let batches =
            cues.bytes().chunks(width.lanes() * stride).zip(images.chunks_mut(width.lanes() * stride));
        let ended = workers.map("recalling", batches, |(cues, images)| {
            // The last batch may be short enough for narrower vectors.
            let own = match plan::choose(&self.compiled, cues.len() / stride, options, 1)? {
                Kernel::Sliced(own) => own.min(width),
                _ => Width::Narrow,
            };
            let mut outcomes = batch::settle(&self.compiled, cues, own, options, workers, images)?;
            for (outcome, image) in outcomes.iter_mut().zip(images.chunks(stride)) {
                outcome.iter_mut().for_each(|outcome| outcome.matched = catalog.recognise(image));
            }
            Ok(outcomes)
        })?;

        // The slow cues that the batches gave up on start again together.
        let mut outcomes = ended.concat();
        let stragglers: Vec<_> = (0..cues.len()).filter(|&cue| outcomes[cue].is_none()).collect();
        if !stragglers.is_empty() {
            let again = Stack::collect(cues.layout(), stragglers.iter().map(|&cue| cues.get(cue)));
            let mut results = vec![0; again.bytes().len()];
            let ended = self.settle(&again, options, catalog, workers, &mut results)?;
            for ((cue, outcome), result) in stragglers.into_iter().zip(ended).zip(results.chunks(stride)) {
                outcomes[cue] = Some(outcome);
                images[cue * stride..][..stride].copy_from_slice(result);
            }
        }
        Ok(outcomes.into_iter().flatten().collect())
    }
}

impl Engine for Sparse {
    fn layout(&self) -> Layout {
        self.compiled.matrix.topology.layout()
    }

    fn inputs(&self, state: &[i8], neurons: &[usize], workers: Workers) -> Result<Vec<i32>> {
        workers.heartbeat()?;
        Ok(self.compiled.matrix.rows().inputs(neurons, state))
    }

    fn bias(&self, neuron: usize) -> i32 {
        self.compiled.matrix.biases[neuron].into()
    }

    fn fields(&self, states: &[Bitmap], out: &mut [i32], workers: Workers) -> Result<()> {
        if states.len() == 1 {
            return one_by_one(self, states, out, workers);
        }
        fields(self.compiled.matrix.rows(), states, out);
        Ok(())
    }

    fn start(&self, cue: Bitmap, options: &Options, workers: Workers) -> Result<Box<dyn Run + '_>> {
        self.single(cue, plan::choose(&self.compiled, 1, options, 1)?, options, workers)
    }

    fn fill(
        &self,
        cues: &Stack,
        masks: &Stack,
        options: &Options,
        workers: Workers,
    ) -> Result<Stack<'static>> {
        // Filling is `sync` and cold, whatever recall will be.
        let options = Options { level: options.level, kernel: options.kernel, ..Options::default() };
        match plan::choose(&self.compiled, cues.len(), &options, workers.threads())? {
            Kernel::Sliced(width) => self.fill_sliced(cues, masks, width, options.level, workers),
            Kernel::Routed => {
                let routed = self.compiled.routed(workers)?;
                mask::fill_each(|state, _| routed.signs(state, options.level), cues, masks, workers)
            }
            Kernel::Scalar => mask::fill_each(
                |state, unknown| mask::signs(self, state, unknown, workers),
                cues,
                masks,
                workers,
            ),
        }
    }

    fn settle(
        &self,
        cues: &Stack,
        options: &Options,
        catalog: &Catalog,
        workers: Workers,
        images: &mut [u8],
    ) -> Result<Vec<Outcome>> {
        self.demand.meet(&self.compiled, cues.len(), options, workers)?;
        match plan::choose(&self.compiled, cues.len(), options, workers.threads())? {
            Kernel::Sliced(width) => self.settle_sliced(cues, width, options, catalog, workers, images),
            kernel => settle_each(
                |cue| self.single(cue, kernel, options, workers),
                cues,
                options,
                catalog,
                workers,
                images,
            ),
        }
    }
}
