//! Long work runs on threads of its own while R polls it, so that R handles Ctrl-C and the bar.

use std::sync::mpsc::{channel, Receiver, RecvTimeoutError};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use extendr_api::prelude::*;
use monitor::Monitor;

use crate::guard::{catch, guard, Fallible};

/// A finished job's last step, which makes R objects and so must run on R's thread.
type Delivery = Box<dyn FnOnce() -> Robj + Send>;

pub struct Job {
    monitor: Arc<Monitor>,
    outcome: Receiver<std::result::Result<Delivery, String>>,
    thread: Option<JoinHandle<()>>,
}

impl Job {
    /// Starts `work`, which must not touch R, on `threads` threads (0 for all cores). `deliver`
    /// converts its result.
    pub fn start<T: Send + 'static>(
        threads: usize,
        work: impl FnOnce(&Monitor) -> Fallible<T> + Send + 'static,
        deliver: impl FnOnce(T) -> Robj + Send + 'static,
    ) -> Fallible<ExternalPtr<Self>> {
        let monitor = Arc::new(Monitor::default());
        let (sender, outcome) = channel();
        // A pool for each job: rayon's global one hangs in a forked child.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let watched = Arc::clone(&monitor);
        let thread = thread::Builder::new().spawn(move || {
            let result = pool.install(|| catch(|| work(&watched)));
            // Nobody listens once the job is dropped.
            let _ = sender.send(result.map(|value| Box::new(|| deliver(value)) as Delivery));
        })?;
        Ok(ExternalPtr::new(Self { monitor, outcome, thread: Some(thread) }))
    }

    fn stop(&mut self) {
        self.monitor.stop();
        if let Some(thread) = self.thread.take() {
            // The thread catches its own panics.
            let _ = thread.join();
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Waits up to `seconds` for the job's result, and otherwise gives its progress.
#[extendr]
fn job_poll(job: ExternalPtr<Job>, seconds: f64) -> List {
    guard(|| match job.outcome.recv_timeout(Duration::from_secs_f64(seconds)) {
        Ok(outcome) => Ok(list!(finished = true, result = outcome?())),
        Err(RecvTimeoutError::Timeout) => {
            let at = job.monitor.progress();
            let (done, total) = (at.done as f64, at.total as f64);
            Ok(list!(finished = false, step = at.step, done = done, total = total))
        }
        Err(RecvTimeoutError::Disconnected) => Err("the job has already ended".into()),
    })
}

/// Stops the job and waits for its threads.
#[extendr]
fn job_stop(mut job: ExternalPtr<Job>) {
    job.stop();
}

extendr_module! {
    mod job;
    fn job_poll;
    fn job_stop;
}
