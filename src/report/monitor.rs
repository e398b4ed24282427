//! How any long job reports its progress and warnings, and learns that it should stop.

use crate::report::{Error, Warning};
use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
};

type Listener<T> = Option<Arc<dyn Fn(&T) + Send + Sync>>;

/// Receives a long job's progress and warnings, and can stop the job. It is cheap to clone.
#[derive(Clone, Default)]
pub struct Monitor {
    cancel: Arc<AtomicBool>,
    /// Another reason to stop, such as a deadline.
    should_stop: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    on_progress: Listener<Progress>,
    on_warning: Listener<Warning>,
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
    /// How many units are done.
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

    /// Calls `listener` as a job advances. The calls are frequent, and may come from any thread.
    pub fn on_progress(self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(listener)), ..self }
    }

    /// Calls `listener` with the message of each [`Warning`]. This replaces any earlier listener for warnings.
    pub fn on_warning(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.on_typed_warning(move |warning| listener(&warning.to_string()))
    }

    /// Like [`Self::on_warning`], but `listener` gets the [`Warning`] itself, with its fields.
    pub fn on_typed_warning(self, listener: impl Fn(&Warning) + Send + Sync + 'static) -> Self {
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

    /// Adds a reason to stop, such as a deadline, to any reasons that this monitor already has.
    #[doc(hidden)]
    pub fn also_cancel_when(self, should_stop: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        let earlier = self.should_stop;
        let either = move || should_stop() || earlier.as_ref().is_some_and(|earlier| earlier());
        Self { should_stop: Some(Arc::new(either)), ..self }
    }

    /// A monitor for a job that is one unit of a larger task. Only the larger task then reports progress.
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

    pub(crate) fn warn(&self, warning: Warning) {
        if let Some(listener) = &self.on_warning {
            listener(&warning);
        }
    }

    /// Starts a task. `total` is its number of units, if that is known. The task ends when it is dropped.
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

/// One stage of a job. Several threads may report progress on the same task.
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

    /// Reports `progress` as it is given. Use this when there is more to report than a count, such as planets found.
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
