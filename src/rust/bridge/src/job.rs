//! Long work runs on threads of its own while R polls it, so that R handles Ctrl-C and the bar.

use std::hint::black_box;
use std::sync::mpsc::{channel, Receiver, RecvTimeoutError};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use extendr_api::prelude::*;
use monitor::Monitor;

use crate::guard::{catch, guard, Fallible};

/// A finished job's last step, which makes R objects and so must run on R's thread.
type Delivery = Box<dyn FnOnce() -> Robj + Send>;

type Work = Box<dyn FnOnce(&Monitor) -> Fallible<Delivery> + Send>;

/// The address space that glibc's allocator asks for on behalf of a new thread.
const BYTES_TO_START: f64 = (128 << 20) as f64;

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
        let work =
            |monitor: &Monitor| work(monitor).map(|value| Box::new(|| deliver(value)) as Delivery);
        Self::spawn(threads, Box::new(work))
    }

    /// Not generic, so that the library holds one copy of it.
    fn spawn(threads: usize, work: Work) -> Fallible<ExternalPtr<Self>> {
        if !job_has_room(0.0) {
            return Err("R has too little memory left to start. Free some, or give R more.".into());
        }
        let monitor = Arc::new(Monitor::default());
        let (sender, outcome) = channel();
        // A pool for each job: rayon's global one hangs in a forked child.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let watched = Arc::clone(&monitor);
        let thread = thread::Builder::new().spawn(move || {
            let result = pool.install(|| catch(|| work(&watched)));
            // Nobody listens once the job is dropped.
            let _ = sender.send(result);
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

/// Whether the system would grant a job so many bytes, which are reserved but never touched. An
/// allocation that fails later ends the R session.
#[extendr]
fn job_has_room(bytes: f64) -> bool {
    let mut room = Vec::<u8>::new();
    let granted = room.try_reserve_exact((bytes + BYTES_TO_START) as usize).is_ok();
    // The compiler may otherwise drop an allocation that nothing uses.
    black_box(room);
    granted
}

extendr_module! {
    mod job;
    fn job_has_room;
    fn job_poll;
    fn job_stop;
}
