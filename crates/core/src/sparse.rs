//! Recall in a sparse network: sharing the cues among the kernels and the threads.

use sparsefield_base::{Bitmap, Layout, Result, Stack, Workers, zeros};

use crate::catalog::Catalog;
use crate::dynamics::{Course, Run, settle_each};
use crate::engine::{Engine, one_by_one};
use crate::isa::{InstructionSet, Width};
use crate::kernel::fields::fields;
use crate::kernel::fill::{Masked, fill};
use crate::kernel::{Compiled, Single, batch, gathered};
use crate::mask;
use crate::matrix::Matrix;
use crate::options::{Kernel, Options};
use crate::outcome::Outcome;
use crate::plan::{Call, Demand};

pub(crate) struct Sparse {
    pub compiled: Compiled,
    demand: Demand,
}

impl Sparse {
    pub fn new(matrix: Matrix) -> Self {
        Self { compiled: Compiled::new(matrix), demand: Demand::default() }
    }

    pub fn call<'a>(&'a self, cues: usize, options: &'a Options, threads: usize) -> Call<'a> {
        Call { compiled: &self.compiled, cues, options, threads }
    }

    fn single(
        &self,
        cue: Bitmap,
        kernel: Kernel,
        options: &Options,
        workers: Workers,
    ) -> Result<Box<dyn Run + '_>> {
        let routed = (kernel != Kernel::Scalar).then(|| self.compiled.routed(workers)).transpose()?;
        Ok(Box::new(Single::new(&self.compiled, routed, cue, options.isa)))
    }

    fn fill_sliced(
        &self,
        cues: &Stack,
        masks: &Stack,
        width: Width,
        isa: InstructionSet,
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
                fill(&self.compiled, Masked { cues, masks, filler: &filler }, width, isa, workers, filled)
            },
        )?;
        Stack::from_bytes(cues.layout(), filled)
    }

    fn settle_gathered(
        &self,
        cues: &Stack,
        options: &Options,
        catalog: &Catalog,
        workers: Workers,
        images: &mut [u8],
    ) -> Result<Vec<Outcome>> {
        let (routed, stride) = (self.compiled.routed(workers)?, cues.layout().bytes());
        let size = cues.len().div_ceil(workers.threads()).clamp(1, gathered::CUES);
        let ended =
            workers.map("recalling", images.chunks_mut(size * stride).enumerate(), |(group, images)| {
                let start = |index| {
                    let run = Single::new(&self.compiled, Some(routed), cues.get(index), options.isa);
                    (Course::new(&run, index, options), run)
                };
                let mut all = Vec::from_iter((group * size..).take(images.len() / stride).map(start));
                loop {
                    let going = all.iter_mut().filter(|(course, _)| !course.is_over());
                    let (courses, mut runs): (Vec<_>, Vec<_>) =
                        going.map(|(course, run)| (course, run)).unzip();
                    if runs.is_empty() {
                        break;
                    }
                    Single::look_ahead(&mut runs, routed, options.isa)?;
                    courses
                        .into_iter()
                        .zip(runs)
                        .try_for_each(|(course, run)| course.advance(run, workers))?;
                }
                let finish = |((course, run), image): (&(Course, Single), &mut [u8])| {
                    image.copy_from_slice(run.state().bytes());
                    course.outcome(catalog)
                };
                Ok(Vec::from_iter(all.iter().zip(images.chunks_mut(stride)).map(finish)))
            })?;
        Ok(ended.concat())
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
            let own =
                if options.kernel.is_some() { width } else { width.min(Width::holding(cues.len() / stride)) };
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
            let kernel = options.kernel.map(|_| Kernel::Sliced(width.min(Width::holding(again.len()))));
            let ended =
                self.settle(&again, &Options { kernel, ..options.clone() }, catalog, workers, &mut results)?;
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
        self.single(cue, self.call(1, options, 1).kernel()?, options, workers)
    }

    fn fill(
        &self,
        cues: &Stack,
        masks: &Stack,
        options: &Options,
        workers: Workers,
    ) -> Result<Stack<'static>> {
        match self.call(cues.len(), options, workers.threads()).kernel_to_fill()? {
            Kernel::Sliced(width) => self.fill_sliced(cues, masks, width, options.isa, workers),
            Kernel::Routed | Kernel::Gathered => {
                let routed = self.compiled.routed(workers)?;
                mask::fill_each(|state, _| routed.signs(state, options.isa), cues, masks, workers)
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
        let call = self.call(cues.len(), options, workers.threads());
        self.demand.meet(call, workers)?;
        match call.kernel()? {
            Kernel::Sliced(width) => self.settle_sliced(cues, width, options, catalog, workers, images),
            Kernel::Gathered => self.settle_gathered(cues, options, catalog, workers, images),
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
