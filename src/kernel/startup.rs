//! Starting GPUs in the background, since each may take many seconds to compile and to tune.

use super::{
    Devices, KernelName, PacedKernel, Rejected, THREAD_NAME,
    gpu::{Gpu, Tuned, Tuner},
    selection::warn_of_rejected,
};
use crate::{game::hash::KeyedHash, report::Monitor, report::Warning};
use std::{
    mem,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

/// How often a thread that waits for a GPU checks whether it should stop waiting.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// When a GPU that is still starting is no longer wanted, it gets this long to finish its current step. A
/// driver may crash if the process ends while the driver is compiling.
const TIME_TO_FINISH: Duration = Duration::from_secs(5);

/// The GPUs that are still starting. Dropping this value cancels them.
#[derive(Default)]
pub struct Startup(Arc<Shared>);

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    is_abandoned: Arc<AtomicBool>,
}

#[derive(Default)]
struct State {
    running_threads: usize,
    ready: Vec<ReadyKernel>,
    rejected: Rejected,
    estimate: Option<RateEstimate>,
}

/// A GPU's kernel that is waiting to join the working kernels.
pub struct ReadyKernel {
    pub kernel: PacedKernel,
    /// If the card is already scanning, the rate of the kernel that this kernel replaces.
    pub replaced_rate: Option<f64>,
}

impl ReadyKernel {
    fn added_rate(&self) -> f64 {
        self.kernel.pace.rate() - self.replaced_rate.unwrap_or(0.0)
    }

    /// Whether the card's earlier kernel has failed. The card has then been started again on another back end.
    fn is_obsolete(&self) -> bool {
        self.kernel.fallback.as_ref().is_some_and(|fallback| fallback.has_failed.load(Ordering::Relaxed))
    }
}

/// A total rate, which is reported once every GPU has been added to it.
struct RateEstimate {
    rate: f64,
    report: Box<dyn FnOnce(f64) + Send>,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn report_estimate_if_complete(&self) {
        let mut state = self.lock();
        let is_complete = state.running_threads == 0 && !self.is_abandoned.load(Ordering::Relaxed);
        let estimate = state.estimate.take_if(|_| is_complete);
        drop(state);
        if let Some(RateEstimate { rate, report }) = estimate {
            report(rate);
        }
    }
}

impl Startup {
    /// What starts GPUs for a job with this hash.
    pub fn starter(&self, hash: KeyedHash, is_timed: bool, devices: &Devices, monitor: &Monitor) -> Starter {
        Starter {
            shared: self.0.clone(),
            hash,
            is_timed,
            devices: devices.clone(),
            monitor: monitor.clone().cancel_on(self.0.is_abandoned.clone()),
        }
    }

    pub fn has_ready(&self) -> bool {
        self.0.lock().ready.iter().any(|ready| !ready.is_obsolete())
    }

    pub fn take_ready(&self) -> Vec<ReadyKernel> {
        mem::take(&mut self.0.lock().ready)
    }

    pub fn take_rejected(&self) -> Rejected {
        mem::take(&mut self.0.lock().rejected)
    }

    /// Waits until every GPU is ready or has failed, or until `is_enough` returns true.
    pub fn wait_until(&self, is_enough: impl Fn() -> bool) {
        while !is_enough() {
            let state = self.0.lock();
            if state.running_threads == 0 {
                return;
            }
            drop(self.0.changed.wait_timeout(state, POLL_INTERVAL));
        }
    }

    /// Once every GPU has started, calls `report` with the sum of `rate` and the rates of the GPUs that have
    /// not joined the working kernels yet.
    pub fn add_to_estimate(&self, rate: f64, report: Box<dyn FnOnce(f64) + Send>) {
        let mut state = self.0.lock();
        let ready: f64 = state.ready.iter().map(ReadyKernel::added_rate).sum();
        state.estimate = Some(RateEstimate { rate: rate + ready, report });
        drop(state);
        self.0.report_estimate_if_complete();
    }
}

impl Drop for Startup {
    fn drop(&mut self) {
        self.0.is_abandoned.store(true, Ordering::Relaxed);
        let is_running = |state: &mut State| state.running_threads > 0;
        drop(self.0.changed.wait_timeout_while(self.0.lock(), TIME_TO_FINISH, is_running));
        // Each ready kernel holds a `Starter`, which would keep the shared state alive for ever.
        drop(self.take_ready());
    }
}

/// Starts GPUs, each on a thread of its own.
#[derive(Clone)]
pub struct Starter {
    shared: Arc<Shared>,
    hash: KeyedHash,
    /// Whether the job is long enough to gain from tuning.
    is_timed: bool,
    devices: Devices,
    /// This monitor is cancelled when the `Startup` is dropped.
    monitor: Monitor,
}

/// What is needed to replace a GPU's kernel if the kernel fails.
pub struct Fallback {
    starter: Starter,
    gpu: Gpu,
    /// The kernel that is running.
    running: KernelName,
    /// The kernels that may replace it.
    names: Vec<KernelName>,
    /// The first kernel on a back end shares this flag with the tuned kernel that replaces it.
    has_failed: Arc<AtomicBool>,
}

impl Fallback {
    /// Whether both kernels come from one start of one card.
    pub fn is_for_same_start(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.has_failed, &other.has_failed)
    }

    /// Starts the same card on its next back end, if the card has another back end.
    pub fn start(self) {
        let Self { starter, gpu, running, names, has_failed } = self;
        has_failed.store(true, Ordering::Relaxed);
        starter.spawn(move |starter| match gpu.without_back_end_of(running) {
            Some(remainder) => starter.try_back_end(remainder, names),
            None => starter.try_next_back_end(&gpu, names),
        });
    }
}

impl Starter {
    /// Looks for real GPUs, and starts the fastest kernel on each GPU.
    pub fn start_real_gpus(&self) {
        self.spawn(|starter| {
            let gpus = starter.devices.find(&starter.monitor).unwrap_or_default();
            for gpu in gpus.into_iter().filter(|gpu| !gpu.back_end().is_software()) {
                starter.start(gpu, KernelName::GPU.into());
            }
        });
    }

    /// Starts the fastest of these kernels on `gpu`.
    pub fn start(&self, gpu: Gpu, names: Vec<KernelName>) {
        self.spawn(move |starter| starter.try_back_end(gpu, names));
    }

    fn spawn(&self, work: impl FnOnce(&Self) + Send + 'static) {
        let starter = self.clone();
        self.shared.lock().running_threads += 1;
        let spawned = thread::Builder::new().name(THREAD_NAME.into()).spawn(move || {
            if panic::catch_unwind(AssertUnwindSafe(|| work(&starter))).is_err() {
                starter.monitor.warn(Warning::GpuDriverCrashed);
            }
            starter.end_thread();
        });
        if let Err(error) = spawned {
            self.monitor.warn(Warning::GpuNotStarted { cause: error.to_string() });
            self.end_thread();
        }
    }

    fn end_thread(&self) {
        self.shared.lock().running_threads -= 1;
        self.shared.report_estimate_if_complete();
        self.shared.changed.notify_all();
    }

    fn try_back_end(&self, gpu: Gpu, names: Vec<KernelName>) {
        let supported: Vec<_> = gpu.kernels().filter(|name| names.contains(name)).collect();
        if supported.is_empty() || self.monitor.is_cancelled() {
            return self.try_next_back_end(&gpu, names);
        }
        let has_failed = Arc::<AtomicBool>::default();
        let failure = has_failed.clone();
        let tuner = Tuner {
            back_end: gpu.back_end(),
            hash: self.hash,
            names: &supported,
            cache: &self.devices.cache,
            monitor: &self.monitor.clone().also_cancel_when(move || failure.load(Ordering::Relaxed)),
        };
        self.monitor.note(&format!("{gpu} is compiling its kernels, and joins when the first is ready."));

        // The name and the rate of the kernel that the card is scanning with.
        let mut scanning: Option<(KernelName, f64)> = None;
        let mut hand_over = |Tuned { variant, kernel, pace, .. }: Tuned| {
            if tuner.monitor.is_cancelled() {
                return;
            }
            let running = variant.name;
            let replaced = scanning.replace((running, pace.rate()));
            match replaced {
                None => self.monitor.note(&format!("{gpu} is ready, with {running}.")),
                Some((name, _)) if name == running => {}
                Some(_) => self.monitor.note(&format!("{gpu} changes to {running}, which is faster.")),
            }
            let (gpu, names, has_failed) = (gpu.clone(), names.clone(), has_failed.clone());
            let fallback = Some(Fallback { starter: self.clone(), gpu, running, names, has_failed });
            let kernel = PacedKernel { kernel, pace, fallback };
            self.add_ready(ReadyKernel { kernel, replaced_rate: replaced.map(|(_, rate)| rate) });
        };
        let mut rejected = Rejected::new();
        let tuned = if self.is_timed {
            tuner.best(&mut rejected, &mut hand_over)
        } else {
            tuner.first(&mut rejected)
        };
        warn_of_rejected(&self.monitor, &rejected);
        self.shared.lock().rejected.extend(rejected);
        match tuned {
            Some(tuned) => hand_over(tuned),
            None => self.try_next_back_end(&gpu, names),
        }
    }

    fn try_next_back_end(&self, gpu: &Gpu, names: Vec<KernelName>) {
        if !self.monitor.is_cancelled()
            && let Some(next) = gpu.through_next_back_end()
        {
            self.try_back_end(next, names);
        }
    }

    fn add_ready(&self, kernel: ReadyKernel) {
        let mut state = self.shared.lock();
        if let Some(estimate) = &mut state.estimate {
            estimate.rate += kernel.added_rate();
        }
        state.ready.push(kernel);
        self.shared.changed.notify_all();
    }
}
