//! The threads that the core and the backend share.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A root's threads. The calling thread is one of them; the others start with the first job that needs them.
///
/// Clones share the threads.
#[derive(Clone, Debug)]
pub struct Workers {
    threads: usize,
    pool: Arc<OnceLock<Option<ThreadPool>>>,
}

impl Workers {
    const MAX_THREADS: usize = 256;

    /// That many threads, or one for each core.
    pub fn new(threads: Option<usize>) -> Self {
        let threads = threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        Self { threads: threads.clamp(1, Self::MAX_THREADS), pool: Arc::default() }
    }

    /// The number of threads, the caller's included.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Does every job, on one thread for each item of `scratch` at most, and returns when all are done.
    pub fn run<S: Send, J>(
        &self,
        scratch: &mut [S],
        jobs: impl ExactSizeIterator<Item = J> + Send,
        work: impl Fn(&mut S, J) + Sync,
    ) {
        let threads = self.threads.min(scratch.len()).min(jobs.len());
        let Some((own, others)) = scratch[..threads].split_first_mut() else { return };
        let jobs = Mutex::new(jobs);
        let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = |scratch: &mut S| std::iter::from_fn(next).for_each(|job| work(scratch, job));
        match (!others.is_empty()).then(|| self.pool()).flatten() {
            Some(pool) => pool.in_place_scope(|scope| {
                for scratch in others {
                    scope.spawn(|_| drain(scratch));
                }
                drain(own);
            }),
            None => drain(own),
        }
    }

    /// Does every job: on all threads if `parallel`, otherwise on the caller's.
    pub(crate) fn for_each<J>(
        &self,
        parallel: bool,
        jobs: impl ExactSizeIterator<Item = J> + Send,
        work: impl Fn(J) + Sync,
    ) {
        let threads = if parallel { self.threads } else { 1 };
        self.run(&mut vec![(); threads], jobs, |(), job| work(job));
    }

    /// Where the system refuses more threads, the caller's does all the work.
    fn pool(&self) -> Option<&ThreadPool> {
        let builder = || ThreadPoolBuilder::new().thread_name(|index| format!("tercet-{index}"));
        self.pool.get_or_init(|| builder().num_threads(self.threads - 1).build().ok()).as_ref()
    }
}
