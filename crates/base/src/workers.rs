//! The threads that a job runs on, and how it reports progress and is stopped.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use crate::{Error, Result, limits, require_within};

/// How far one stage of a job has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// What is being done, such as `"wiring"`. Empty if this is only a chance to stop.
    pub stage: &'static str,
    /// Items started.
    pub done: usize,
    /// Items in the stage.
    pub total: usize,
}

type Watcher<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// A number of threads, and optionally a callback that watches their progress.
///
/// The calling thread is always one of the workers, so small jobs never wait for another thread.
/// The others come from a rayon pool of its own, which is rebuilt after `fork`.
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    threads: usize,
    watcher: Option<Watcher<'a>>,
}

impl Default for Workers<'_> {
    /// One thread for each core.
    fn default() -> Self {
        // Counting the cores is slow, and a `OnceLock` could stay locked in a forked child.
        static CORES: AtomicUsize = AtomicUsize::new(0);
        if CORES.load(Relaxed) == 0 {
            CORES.store(thread::available_parallelism().map_or(1, usize::from), Relaxed);
        }
        Self { threads: CORES.load(Relaxed), watcher: None }
    }
}

impl<'a> Workers<'a> {
    /// The calling thread alone.
    pub const SERIAL: Self = Self { threads: 1, watcher: None };

    /// This many threads, or one for each core.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        let threads = threads.unwrap_or_else(|| Self::default().threads);
        require_within("threads", threads, 1..=limits::THREADS)?;
        Ok(Self { threads, watcher: None })
    }

    /// Calls `watcher` between items of work, from any worker. If it breaks, the job ends with
    /// [`Error::Interrupted`].
    pub fn watched_by(self, watcher: Watcher<'a>) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    /// The number of threads.
    pub fn threads(self) -> usize {
        self.threads
    }

    /// One thread with the same watcher, for work inside an item.
    pub fn alone(self) -> Self {
        Self { threads: 1, ..self }
    }

    /// Reports progress, and fails if the watcher asks to stop.
    pub fn report(self, stage: &'static str, done: usize, total: usize) -> Result<()> {
        match self.watcher.map(|watcher| watcher(Progress { stage, done, total })) {
            Some(ControlFlow::Break(())) => Err(Error::Interrupted),
            _ => Ok(()),
        }
    }

    /// Lets the watcher stop an item of work that takes long.
    pub fn heartbeat(self) -> Result<()> {
        self.report("", 0, 0)
    }

    /// Visits `items` in order on this thread, and reports progress every so often. It is for the
    /// many small steps of a long loop, such as one for each neuron.
    #[inline]
    pub fn each<I: ExactSizeIterator>(
        self,
        stage: &'static str,
        items: I,
        mut visit: impl FnMut(I::Item),
    ) -> Result<()> {
        const STEPS_PER_REPORT: usize = 1024;
        let total = items.len();
        for (done, item) in items.enumerate() {
            if done % STEPS_PER_REPORT == 0 {
                self.report(stage, done, total)?;
            }
            visit(item);
        }
        Ok(())
    }

    /// Applies `work` to each item and returns the results in order, or the first item's error.
    pub fn map<I, T>(
        self,
        stage: &'static str,
        items: I,
        work: impl Fn(I::Item) -> Result<T> + Sync,
    ) -> Result<Vec<T>>
    where
        I: ExactSizeIterator + Send,
        T: Send,
    {
        let total = items.len();
        let queue = Mutex::new(Some(items.enumerate()));
        let results = Mutex::new(Vec::from_iter((0..total).map(|_| None)));
        let next = || queue.lock().expect(POISONED).as_mut()?.next();
        let drain = || {
            while let Some((index, item)) = next() {
                let result = self.report(stage, index, total).and_then(|()| work(item));
                if result.is_err() {
                    *queue.lock().expect(POISONED) = None;
                }
                results.lock().expect(POISONED)[index] = Some(result);
            }
        };
        match self.threads.min(total).saturating_sub(1) {
            #[cfg(not(target_family = "wasm"))]
            helpers @ 1.. => crate::pool::share(helpers, &drain)?,
            _ => drain(),
        }
        results.into_inner().expect(POISONED).into_iter().flatten().collect()
    }
}

const POISONED: &str = "no worker panics while it holds a lock";
