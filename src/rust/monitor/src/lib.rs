//! The line between a running job and whoever waits for it: progress goes one way, a request to
//! stop goes the other.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// The job was asked to stop, and did.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the job was stopped")]
pub struct Stopped;

/// Where a job stands.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Progress {
    pub step: String,
    pub done: usize,
    pub total: usize,
}

/// Shared by reference between a job's threads and its owner.
#[derive(Debug, Default)]
pub struct Monitor {
    step: Mutex<(String, usize)>,
    done: AtomicUsize,
    stop: AtomicBool,
}

impl Monitor {
    /// Starts a named step of `total` units of work.
    pub fn begin(&self, step: impl Into<String>, total: usize) {
        *self.step.lock().unwrap_or_else(PoisonError::into_inner) = (step.into(), total);
        self.done.store(0, Relaxed);
    }

    /// Counts finished units of work, and fails if the job should stop.
    pub fn advance(&self, units: usize) -> Result<(), Stopped> {
        self.done.fetch_add(units, Relaxed);
        self.check()
    }

    /// Fails if the job should stop. Cheap enough for an inner loop.
    pub fn check(&self) -> Result<(), Stopped> {
        if self.stop.load(Relaxed) {
            Err(Stopped)
        } else {
            Ok(())
        }
    }

    /// Asks the job to stop.
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    pub fn progress(&self) -> Progress {
        let (step, total) = self.step.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let done = self.done.load(Relaxed).min(total);
        Progress { step, done, total }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reports_progress_until_stopped() {
        let monitor = Monitor::default();
        monitor.begin("Searching", 3);
        assert_eq!(monitor.advance(2), Ok(()));
        let Progress { step, done, total } = monitor.progress();
        assert_eq!((step.as_str(), done, total), ("Searching", 2, 3));
        monitor.stop();
        assert_eq!(monitor.advance(1), Err(Stopped));
    }
}
