//! How any long job reports its progress and warnings, and learns that it should stop.

use crate::report::Error;
use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
};

type Listener<T> = Option<Arc<dyn Fn(&T) + Send + Sync>>;

/// Watches long jobs, and can stop them. The default one does neither. Cheap to clone.
#[derive(Clone, Default)]
pub struct Monitor {
    cancel: Arc<AtomicBool>,
    /// Another reason to stop, such as a deadline.
    should_stop: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    on_progress: Listener<Progress>,
    on_warning: Listener<str>,
    on_note: Listener<str>,
}

/// How far one task has come. A task may start while another is still running.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, such as `Scanning`.
    pub task: &'static str,
    /// What `done` counts, such as `cell`.
    pub unit: &'static str,
    /// How many of those are done.
    pub done: u64,
    /// The part of the task that is done, from 0 to 1, where that is known.
    pub share: Option<f64>,
    /// For a scan, the planets found so far.
    pub planets: Option<u64>,
    /// Whether this is the task's last report.
    pub is_finished: bool,
}

impl Monitor {
    /// A monitor that ignores everything, and never stops a job.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops jobs once `flag` is set. A scan ends early and keeps what is done. Any other job fails
    /// with [`Error::Interrupted`].
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: flag, ..self }
    }

    /// Calls `listener` as a job advances: often, and from any thread.
    pub fn on_progress(self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(listener)), ..self }
    }

    /// Calls `listener` with anything that a job has reason to doubt, or has had to work around.
    pub fn on_warning(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_warning: Some(Arc::new(listener)), ..self }
    }

    /// Calls `listener` with news that needs no action, such as that a GPU has joined a scan.
    #[doc(hidden)]
    pub fn on_note(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_note: Some(Arc::new(listener)), ..self }
    }

    #[doc(hidden)]
    pub fn note(&self, message: &str) {
        if let Some(listener) = &self.on_note {
            listener(message);
        }
    }

    #[doc(hidden)]
    pub fn also_cancel_when(self, should_stop: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { should_stop: Some(Arc::new(should_stop)), ..self }
    }

    /// For a job that is one unit of a larger task, which reports the progress of the whole.
    pub(crate) fn without_progress(&self) -> Self {
        Self { on_progress: None, ..self.clone() }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
            || self.should_stop.as_ref().is_some_and(|should_stop| should_stop())
    }

    /// Fails if the job should stop.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.is_cancelled() { Err(Error::Interrupted) } else { Ok(()) }
    }

    pub(crate) fn warn(&self, message: impl AsRef<str>) {
        if let Some(listener) = &self.on_warning {
            listener(message.as_ref());
        }
    }

    /// Starts a task of `total` units, if that number is known. It ends when the result is dropped.
    #[doc(hidden)]
    pub fn task(&self, name: &'static str, unit: &'static str, total: Option<u64>) -> Task {
        let task = Task { monitor: self.clone(), name, unit, total, done: AtomicU64::new(0) };
        task.report(task.progress());
        task
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Monitor").field("is_cancelled", &self.is_cancelled()).finish_non_exhaustive()
    }
}

/// One stage of a job. Threads may share it.
pub struct Task {
    monitor: Monitor,
    name: &'static str,
    unit: &'static str,
    total: Option<u64>,
    done: AtomicU64,
}

impl Task {
    pub(crate) fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// Reports that `units` more are done. Fails if the job should stop.
    pub fn advance(&self, units: u64) -> Result<(), Error> {
        self.done.fetch_add(units, Ordering::Relaxed);
        self.report(self.progress());
        self.monitor.check()
    }

    pub fn progress(&self) -> Progress {
        let done = self.done.load(Ordering::Relaxed);
        let share = self.total.map(|total| (done as f64 / total.max(1) as f64).min(1.0));
        Progress { task: self.name, unit: self.unit, done, share, planets: None, is_finished: false }
    }

    /// For a task that knows more about its progress than a count.
    pub fn report(&self, progress: Progress) {
        self.done.fetch_max(progress.done, Ordering::Relaxed);
        if let Some(listener) = &self.monitor.on_progress {
            listener(&progress);
        }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.report(Progress { is_finished: true, ..self.progress() });
    }
}
