//! The native driver of the scheduler: a [`Scanner`] runs each of this machine's kernels on its own thread.

mod kernel_thread;
mod run;
mod shared;

use super::{Plan, Scan, scheduler::Scheduler};
use crate::{
    game::world::World,
    geometry::Region,
    kernel::{Devices, Identity, KernelChoice, KernelSet, Selector},
    report::{Error, Monitor},
    store::map::{Map, ScannedTiles},
};
use run::Run;
use std::{num::NonZeroUsize, time::Duration};

/// Hashes a world's cells on this machine's GPUs and CPU. A scanner keeps its kernels from one scan to the next, so only
/// its first scan waits for them to be tested.
///
/// A scan starts at once on the CPU, and each GPU joins it when its shaders are ready.
#[derive(Default)]
pub struct Scanner {
    choice: KernelChoice,
    devices: Devices,
    threads: Option<NonZeroUsize>,
    pub(crate) monitor: Monitor,
    kernel_set: Option<KernelSet>,
}

/// What one scan did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The cells hashed. Cells that the map already had are not hashed again.
    pub cells: u64,
    /// The planets found on those cells.
    pub planets: u64,
    /// The time spent hashing, confirming and storing.
    pub time: Duration,
    /// Whether the scan was cancelled, or ran out of time, before the end of its plan.
    pub stopped_early: bool,
    /// The kernels that did the work, with one entry for each of their threads.
    pub(crate) kernels: Vec<Identity>,
}

impl Scanner {
    /// A scanner that uses every real GPU, and every core.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses these kernels.
    pub fn kernels(self, choice: KernelChoice) -> Self {
        Self { choice, kernel_set: None, ..self }
    }

    /// Uses only the GPUs with these numbers, which count from 0 in the order that `dfmap bench` lists them.
    /// An empty list means every GPU. A scan fails if there is no GPU with one of the numbers.
    pub fn devices(self, numbers: impl IntoIterator<Item = usize>) -> Self {
        let devices = Devices { numbers: numbers.into_iter().collect(), ..self.devices };
        Self { devices, kernel_set: None, ..self }
    }

    /// Hashes on this many CPU threads.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), kernel_set: None, ..self }
    }

    /// Reports progress and dropped kernels to `monitor`, and stops when `monitor` cancels.
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// Adds `region` to `map`, rounded out to whole chunks, from its middle outwards.
    pub fn scan(&mut self, map: &mut Map, region: impl Into<Region>) -> Result<Summary, Error> {
        Scan::new().region(region).run(map, self)
    }

    /// A scanner with exactly these kernels.
    #[doc(hidden)]
    pub fn with_kernel_set(kernel_set: KernelSet) -> Self {
        Self { kernel_set: Some(kernel_set), ..Self::default() }
    }

    /// A scanner that takes its GPUs from `devices`.
    #[doc(hidden)]
    pub fn with_devices(devices: Devices) -> Self {
        Self { devices, ..Self::default() }
    }

    /// Chooses kernels for a job of this many cells, unless the scanner already has suitable kernels.
    pub(crate) fn prepare(&mut self, world: &World, cells: u64) -> Result<&mut KernelSet, Error> {
        let selector = Selector {
            choice: &self.choice,
            devices: &self.devices,
            threads: self.threads,
            hash: world.hash(),
            cells,
            monitor: &self.monitor,
        };
        let kernel_set = match self.kernel_set.take().filter(|kernel_set| selector.can_reuse(kernel_set)) {
            Some(kernel_set) => kernel_set,
            None => {
                let _task = self.monitor.task("Trying the kernels", "kernel", None);
                selector.select()?
            }
        };
        Ok(self.kernel_set.insert(kernel_set))
    }

    /// Estimates the rate of a job of this many cells from a brief trial, and gives the rate to `report`. If a GPU is
    /// still starting, this returns at once and `report` is called later, so that the job need not wait.
    pub fn estimate_rate(
        &mut self,
        world: &World,
        cells: u64,
        report: impl FnOnce(f64) + Send + 'static,
    ) -> Result<(), Error> {
        self.prepare(world, cells)?.estimate_rate(world.hash(), Box::new(report));
        Ok(())
    }

    /// Hashes the squares of `plan`, and hands each result to `sink` once the reference has confirmed it.
    pub(crate) fn run(
        &mut self,
        world: &World,
        plan: Plan,
        sink: impl FnMut(ScannedTiles) -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        self.drive(world, Scheduler::new(world, plan)?, sink)
    }

    /// Like [`Self::run`], for a caller that must know that the scheduler accepts the world before it does anything else.
    pub(super) fn drive(
        &mut self,
        world: &World,
        scheduler: Scheduler,
        mut sink: impl FnMut(ScannedTiles) -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        let plan = scheduler.plan();
        if plan.cells == 0 {
            return Ok(Summary::default());
        }
        let monitor = self.monitor.clone();
        let task = plan.reports_progress.then(|| monitor.task("Scanning", "cell", Some(plan.cells)));
        let kernel_set = match self.prepare(world, plan.cells) {
            Err(Error::Interrupted) => return Ok(Summary { stopped_early: true, ..Summary::default() }),
            prepared => prepared?,
        };
        Run::new(plan, &monitor, task, &mut sink).hash(world, scheduler, kernel_set)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{CHUNK, Coord, Coverage, Square};
    use std::sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    };

    fn run(plan: Plan, monitor: Monitor) -> Summary {
        let mut scanner = Scanner::new().kernels("portable".parse().unwrap()).monitor(monitor);
        scanner.run(&World::preset("arena").unwrap(), plan, |_| Ok(())).unwrap()
    }

    /// Looks at every chunk of a vast region, and wants none.
    fn endless_search(coverage: &Coverage) -> Plan<'_> {
        let began = std::time::Instant::now();
        let key = move |square: Square| {
            // Without this, a search that ignored its stop signal would make the test hang instead of fail.
            assert!(began.elapsed() < Duration::from_secs(60), "the search was never stopped");
            (square.side > CHUNK).then_some(square.side)
        };
        Plan::ordered(Region::disc(Coord::ORIGIN, 1 << 30), coverage, CHUNK, key)
    }

    #[test]
    fn a_search_that_finds_nothing_keeps_to_its_time() {
        let nothing = Coverage::default();
        let plan = Plan { time_limit: Some(Duration::from_millis(20)), ..endless_search(&nothing) };
        let summary = run(plan, Monitor::new());
        assert!(summary.stopped_early && summary.cells == 0);
    }

    #[test]
    fn a_search_that_finds_nothing_reports_progress_and_can_be_cancelled() {
        let flag = Arc::new(AtomicBool::new(false));
        // A count of planets shows that the scan itself is running.
        let monitor = Monitor::new().cancel_on(flag.clone()).on_progress(move |progress| {
            flag.fetch_or(progress.planets.is_some(), Ordering::Relaxed);
        });
        assert!(run(endless_search(&Coverage::default()), monitor).stopped_early);
    }

    #[test]
    fn a_plan_that_is_done_did_not_stop_early() {
        let summary = run(Plan::list(vec![Square::around(Coord::ORIGIN, 64)]), Monitor::new());
        assert!(!summary.stopped_early && summary.cells == 4096);
    }
}
