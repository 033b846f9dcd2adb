//! The threads that a job runs on, and how it reports progress and is stopped.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock};
use std::{process, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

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
/// The others come from a rayon pool that is rebuilt after `fork`, where the global one would hang.
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    threads: usize,
    watcher: Option<Watcher<'a>>,
}

impl Default for Workers<'_> {
    /// One thread for each core.
    fn default() -> Self {
        static CORES: OnceLock<usize> = OnceLock::new();
        let threads = *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from));
        Self { threads, watcher: None }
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
        let results = Mutex::new(Vec::with_capacity(total));
        let next = || queue.lock().expect(POISONED).as_mut()?.next();
        let drain = || {
            while let Some((index, item)) = next() {
                let result = self.report(stage, index, total).and_then(|()| work(item));
                if result.is_err() {
                    *queue.lock().expect(POISONED) = None;
                }
                results.lock().expect(POISONED).push((index, result));
            }
        };
        match self.threads.min(total).saturating_sub(1) {
            0 => drain(),
            helpers => pool(helpers)?.in_place_scope(|scope| {
                (0..helpers).for_each(|_| scope.spawn(|_| drain()));
                drain();
            }),
        }
        let mut results = results.into_inner().expect(POISONED);
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

const POISONED: &str = "no worker panics while it holds a lock";

/// This process's pool, grown to at least `threads`.
fn pool(threads: usize) -> Result<Arc<ThreadPool>> {
    static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let mut slot = POOL.lock().expect(POISONED);
    // A forked child inherits the pool but not its threads, so it must not even shut it down.
    std::mem::forget(slot.take_if(|(owner, _)| *owner != process::id()));
    if let Some((_, pool)) = slot.as_ref().filter(|(_, pool)| pool.current_num_threads() >= threads) {
        return Ok(pool.clone());
    }
    let built = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = Arc::new(built.map_err(|error| Error::parameter("threads", error.to_string()))?);
    *slot = Some((process::id(), pool.clone()));
    Ok(pool)
}
