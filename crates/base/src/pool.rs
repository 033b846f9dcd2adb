//! The threads that help a calling thread.
//!
//! Each calling thread has a pool of its own. So no job queues behind another thread's, and there
//! is no lock for a forked child to inherit.

use std::cell::Cell;
use std::process;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

thread_local!(static POOL: Cell<Option<Pool>> = const { Cell::new(None) });

struct Pool {
    process: u32,
    threads: Option<ThreadPool>,
}

impl Drop for Pool {
    fn drop(&mut self) {
        // A forked child inherits the pool but not its threads, so it must not even shut it down.
        if self.process != process::id() {
            std::mem::forget(self.threads.take());
        }
    }
}

/// Runs `work` on this thread and on `helpers` others, and waits for all of them.
pub(crate) fn share(helpers: usize, work: &(dyn Fn() + Sync)) -> Result<()> {
    let kept =
        POOL.take().filter(|pool| pool.process == process::id()).and_then(|mut pool| pool.threads.take());
    let threads = match kept.filter(|threads| threads.current_num_threads() >= helpers) {
        Some(threads) => threads,
        None => ThreadPoolBuilder::new()
            .num_threads(helpers)
            .build()
            .map_err(|error| Error::parameter("threads", error.to_string()))?,
    };
    threads.in_place_scope(|scope| {
        (0..helpers).for_each(|_| scope.spawn(|_| work()));
        work();
    });
    POOL.set(Some(Pool { process: process::id(), threads: Some(threads) }));
    Ok(())
}
