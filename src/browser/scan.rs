//! The explorer's driver of the [`Scheduler`]. It runs in the map's worker.
//!
//! The page reports each [`ScanEvent`], and gets back the jobs that the scheduler then has for the hashing workers.

use super::{
    Host,
    choices::Choices,
    memory_map::MemoryMap,
    protocol::{Failure, FailureKind, Tile},
};
use crate::{
    draw::view::whole_world,
    game::{spawn::TileOrder, world::World},
    geometry::{Coord, Coverage, Rect, Region, Square},
    kernel::{Fault, Identity, KernelName, Pace},
    play::sim::{Goal, PlaySettings, Reach},
    report::{Error, Monitor, Warning},
    scan::{
        Plan, Shard, Start,
        scheduler::{BatchId, Next, Scheduler, Status, Worker, WorkerId},
    },
};
use serde::{Deserialize, Serialize};
use std::{sync::Arc, time::Duration};

/// One batch waits while another runs, so that a worker is not idle while messages travel.
const CPU_BATCHES_IN_FLIGHT: usize = 2;
const CPU_BATCH_TIME: Duration = Duration::from_millis(200);
/// Firefox looks for a GPU's results only every 100 ms, so a GPU needs more batches waiting.
const GPU_BATCHES_IN_FLIGHT: usize = 4;
/// A GPU's batches are short, because the same GPU draws the page.
const GPU_BATCH_TIME: Duration = Duration::from_millis(50);
/// A GPU is compared with the CPU after this many batches, when its batches have reached their full size.
const BATCHES_BEFORE_COMPARING: u32 = 32;
/// The search for the spawn area is given up after this long.
const SEARCH_MILLISECONDS: f64 = 30_000.0;
/// The view of a scan's start reaches this many times the usual distance between planets.
const SPACINGS_AROUND_START: f64 = 24.0;

/// Which part of the world to scan first.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Aim {
    /// Only this area is scanned. Without a view, the scan spreads from the spawn area, as `dfmap explore` does.
    view: Option<Rect>,
    /// Without a view, the scan spreads from this place instead, over the whole world.
    #[cfg_attr(test, ts(optional = nullable))]
    around: Option<Coord>,
    /// Picks the part of the spawn area from which the scan spreads, as `dfmap explore --seed` does.
    #[cfg_attr(test, ts(optional = nullable))]
    seed: Option<u32>,
    choices: Choices,
    /// The homes around which to scan before the patch grows.
    leaders: Vec<Coord>,
}

#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum ScanEvent {
    /// Starts the scan, or turns a running scan to another area.
    Aim {
        aim: Aim,
    },
    /// No more jobs are handed out until the next aim.
    Pause,
    /// The page has added some workers, or has failed to start them.
    Ready,
    LatencyMeasured {
        worker: WorkerId,
        milliseconds: f64,
    },
    /// The batch's piece has already been added to the map.
    Finished {
        worker: WorkerId,
        batch: BatchId,
    },
    Failed {
        worker: WorkerId,
        is_wrong_answer: bool,
        cause: String,
    },
}

/// What the page is to do after an event.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ScanUpdate {
    status: ScanStatus,
    jobs: Vec<Job>,
    /// The workers that the page is to end.
    dismissed: Vec<WorkerId>,
    /// After an aim, a view of where the scan starts.
    start: Option<Rect>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
enum ScanStatus {
    Running,
    NeedsWorkers,
    Paused,
    Complete,
}

#[derive(Serialize)]
#[serde(tag = "job", rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
enum Job {
    Hash {
        worker: WorkerId,
        batch: BatchId,
        tiles: Vec<Tile>,
    },
    /// Time this many tiny batches, all in flight together.
    MeasureLatency {
        worker: WorkerId,
        batches: usize,
    },
}

pub struct Scan {
    world: &'static World,
    host: Arc<dyn Host>,
    /// It is made on first use, because a world that cannot be scanned can still be viewed.
    scheduler: Option<Scheduler<'static>>,
    /// The workers that the page is running.
    workers: Vec<WorkerId>,
    is_paused: bool,
    /// How many batches a GPU has finished.
    gpu_batches: u32,
    /// The goal and the seed of the latest aim, and the place from which the scan spreads for them.
    start: Option<((Goal, Option<u32>), Coord)>,
}

impl Scan {
    pub(super) fn new(world: &'static World, host: Arc<dyn Host>) -> Self {
        Self {
            world,
            host,
            scheduler: None,
            workers: Vec::new(),
            is_paused: true,
            gpu_batches: 0,
            start: None,
        }
    }

    fn scheduler(&mut self) -> Result<&mut Scheduler<'static>, Error> {
        let scheduler =
            self.scheduler.take().map_or_else(|| Scheduler::new(self.world, Plan::list(Vec::new())), Ok)?;
        Ok(self.scheduler.insert(scheduler))
    }

    /// `gpu` is the name of the worker's GPU, unless the worker hashes on the CPU.
    pub fn add_worker(&mut self, name: KernelName, gpu: Option<String>) -> Result<WorkerId, Error> {
        let (depth, batch_time) = match gpu {
            Some(_) => (GPU_BATCHES_IN_FLIGHT, GPU_BATCH_TIME),
            None => (CPU_BATCHES_IN_FLIGHT, CPU_BATCH_TIME),
        };
        let kernel = Identity { name, device: gpu.unwrap_or_else(|| "a Web Worker".into()) };
        let id = self.scheduler()?.add_worker(Worker { kernel, depth, batch_time, pace: Pace::default() });
        self.workers.push(id);
        Ok(id)
    }

    pub fn handle(
        &mut self,
        event: ScanEvent,
        map: &MemoryMap,
        monitor: &Monitor,
    ) -> Result<ScanUpdate, Failure> {
        let now = self.clock();
        let mut start = None;
        match event {
            ScanEvent::Aim { aim } => {
                // The scan stays paused if the aim fails.
                self.is_paused = true;
                start = Some(self.aim(aim, map.scanned(), monitor)?);
                self.is_paused = false;
            }
            ScanEvent::Pause => self.is_paused = true,
            ScanEvent::Ready => {}
            ScanEvent::LatencyMeasured { worker, milliseconds } => {
                let latency = Duration::try_from_secs_f64(milliseconds / 1000.0)
                    .map_err(|problem| FailureKind::BadRequest.because(problem))?;
                self.scheduler()?.latency_measured(worker, latency);
            }
            ScanEvent::Finished { worker, batch } => {
                self.scheduler()?.finished(worker, batch, now());
                self.compare_with_cpu(worker, monitor);
            }
            ScanEvent::Failed { worker, is_wrong_answer, cause } => {
                let fault = if is_wrong_answer { Fault::Wrong(cause) } else { Fault::Device(cause) };
                if let Some(warning) = self.scheduler()?.failed(worker, fault) {
                    monitor.warn(warning);
                }
            }
        }

        if !self.is_paused {
            map.check_room().inspect_err(|_| self.is_paused = true)?;
        }
        let dismissed = self.dismiss_unusable_workers();
        let jobs = self.next_jobs();
        let status = match self.scheduler.as_ref().filter(|_| !self.is_paused).map(Scheduler::status) {
            Some(Status::Running) => ScanStatus::Running,
            Some(Status::NeedsWorkers) => ScanStatus::NeedsWorkers,
            Some(Status::Complete) => ScanStatus::Complete,
            Some(Status::Stopped) | None => ScanStatus::Paused,
        };
        Ok(ScanUpdate { status, jobs, dismissed, start })
    }

    /// Counts a batch that `worker` has finished. Warns once if that worker is a GPU that is slower than the CPU.
    fn compare_with_cpu(&mut self, worker: WorkerId, monitor: &Monitor) {
        let workers = self.scheduler.iter().flat_map(Scheduler::usable_workers);
        let (gpus, cpus): (Vec<_>, Vec<_>) = workers.partition(|(_, worker)| worker.kernel.name.is_gpu());
        let Some((_, gpu)) = gpus.iter().find(|&&(id, _)| id == worker) else { return };
        self.gpu_batches = self.gpu_batches.saturating_add(1);
        let cpu_rate: f64 = cpus.iter().map(|(_, cpu)| cpu.pace.rate()).sum();
        if self.gpu_batches == BATCHES_BEFORE_COMPARING && gpu.pace.rate() < cpu_rate {
            monitor.warn(Warning::GpuSlowerThanCpu { gpu: gpu.kernel.device.clone() });
        }
    }

    fn clock(&self) -> impl Fn() -> Duration + use<> {
        let host = self.host.clone();
        move || Duration::from_secs_f64(host.milliseconds() / 1000.0)
    }

    /// Removes the workers that have failed, and those that run a kernel that the scheduler has banned.
    fn dismiss_unusable_workers(&mut self) -> Vec<WorkerId> {
        let Some(scheduler) = &mut self.scheduler else { return Vec::new() };
        let is_unusable = |id: &mut WorkerId| scheduler.usable_workers().all(|(usable, _)| usable != *id);
        let dismissed: Vec<_> = self.workers.extract_if(.., is_unusable).collect();
        for &id in &dismissed {
            scheduler.remove_worker(id);
        }
        dismissed
    }

    fn next_jobs(&mut self) -> Vec<Job> {
        let now = self.clock();
        let Some(scheduler) = self.scheduler.as_mut().filter(|_| !self.is_paused) else { return Vec::new() };
        let mut jobs = Vec::new();
        for &worker in &self.workers {
            loop {
                jobs.push(match scheduler.next_batch(worker, &now) {
                    Next::Hash { batch, squares } => {
                        Job::Hash { worker, batch, tiles: squares.into_iter().map(Tile::of).collect() }
                    }
                    Next::MeasureLatency => Job::MeasureLatency { worker, batches: GPU_BATCHES_IN_FLIGHT },
                    Next::Wait | Next::Done => break,
                });
            }
        }
        jobs
    }

    /// Gives the scheduler a new plan. Returns a view of where that plan starts.
    fn aim(&mut self, aim: Aim, scanned: &Coverage, monitor: &Monitor) -> Result<Rect, Failure> {
        let world = self.world;
        let play = aim.choices.query()?.play(world);
        let mut claimed = scanned.clone();
        claimed.extend(self.scheduler()?.squares_in_flight());
        let claimed = Arc::new(claimed);

        let (plan, shown) = if let Some(view) = aim.view {
            (
                Plan::region_in_world(world, Region::from(view), claimed, Shard::ALL)
                    .clipped_to(world.region()),
                view,
            )
        } else if let Some(at) = aim.around {
            let distance = move |tile: Square| Some(tile.rect().nearest(at).distance_squared(at));
            (Plan::ordered(world.region(), claimed, Shard::SIDE, distance), Rect::cell(at))
        } else if let Some(region) = play.goal.required_region(world).map_err(Error::from)? {
            (Plan::region_in_world(world, region, claimed, Shard::ALL), region.bounds())
        } else {
            let start = self.find_start(&play, aim.seed, monitor)?;
            let order = TileOrder::new(world, start, &aim.leaders, Reach::new(world, &play).total());
            let around = (SPACINGS_AROUND_START * world.spacing()) as u32;
            let shown = if 2 * around < world.radius() {
                Rect::cell(start).grown(around)
            } else {
                whole_world(world)
            };
            (Plan::spawn_area(world, claimed, order, Shard::ALL), shown)
        };
        self.scheduler()?.replace_plan(plan);
        Ok(shown)
    }

    fn find_start(
        &mut self,
        play: &PlaySettings,
        seed: Option<u32>,
        monitor: &Monitor,
    ) -> Result<Coord, Error> {
        if let Some((_, start)) = self.start.filter(|&(earlier, _)| earlier == (play.goal, seed)) {
            return Ok(start);
        }
        let host = self.host.clone();
        let deadline = host.milliseconds() + SEARCH_MILLISECONDS;
        let timed = monitor.clone().also_cancel_when(move || host.milliseconds() > deadline);
        let start =
            seed.map_or(Start::BestOdds, |seed| Start::Seeded(seed.into())).find(self.world, play, &timed)?;
        Ok(self.start.insert(((play.goal, seed), start)).1)
    }
}
