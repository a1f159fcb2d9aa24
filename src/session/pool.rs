//! The rayon threads of a run, each with a worker of its own.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::judge::Worker;

pub struct Pool {
    workers: Vec<Worker>,
    /// `None` runs everything on the calling thread.
    threads: Option<ThreadPool>,
}

impl Pool {
    pub fn new(size: usize) -> Self {
        let size = size.clamp(1, crate::exec::most_workers());
        let mut threads = None;
        if size > 1 {
            match ThreadPoolBuilder::new().num_threads(size).build() {
                Ok(pool) => threads = Some(pool),
                Err(error) => tracing::debug!("no threads, so cases run one by one: {error}"),
            }
        }
        Self { workers: (0..size).map(|_| Worker::default()).collect(), threads }
    }

    pub fn size(&self) -> usize {
        self.workers.len()
    }

    /// Ends the workers' processes, and does `work` meanwhile.
    pub fn dismiss_during<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let Some(threads) = &self.threads else {
            self.workers[0] = Worker::default();
            return work();
        };
        threads.in_place_scope(|scope| {
            for worker in &mut self.workers {
                scope.spawn(|_| *worker = Worker::default());
            }
            work()
        })
    }

    /// Runs `work` once on each worker, all at the same time.
    pub fn each<T: Send>(&mut self, work: impl Fn(&mut Worker) -> Vec<T> + Sync) -> Vec<Vec<T>> {
        let Some(threads) = &self.threads else { return vec![work(&mut self.workers[0])] };
        let mut done: Vec<Vec<T>> = self.workers.iter().map(|_| Vec::new()).collect();
        threads.scope(|scope| {
            for (worker, done) in self.workers.iter_mut().zip(&mut done) {
                scope.spawn(|_| *done = work(worker));
            }
        });
        done
    }

    /// Calls `work` for each number below `count`, and returns what it gave in that order. A worker
    /// stops when `work` gives it `None`.
    pub fn map<T: Send>(
        &mut self,
        count: usize,
        work: impl Fn(&mut Worker, usize) -> Option<T> + Sync,
    ) -> Vec<T> {
        let next = AtomicUsize::new(0);
        let done = self.each(|worker| {
            let mut done = Vec::new();
            loop {
                let number = next.fetch_add(1, Relaxed);
                if number >= count {
                    return done;
                }
                let Some(value) = work(worker, number) else { return done };
                done.push((number, value));
            }
        });
        in_order(done).map(|(_, value)| value).collect()
    }
}

/// What several workers gave, sorted by its numbers.
pub fn in_order<T>(done: Vec<Vec<(usize, T)>>) -> impl Iterator<Item = (usize, T)> {
    let mut all: Vec<(usize, T)> = done.into_iter().flatten().collect();
    all.sort_by_key(|(number, _)| *number);
    all.into_iter()
}
