//! These tests drive the scheduler with simulated workers and a simulated clock. Nothing is hashed.

use super::*;
use crate::{
    geometry::{CHUNK, Coord, Coverage, Region},
    kernel::Batch,
};
use std::{cell::Cell, iter};

const BATCH_TIME: Duration = Duration::from_millis(30);

/// A simulated CPU thread or GPU. It works on one batch at a time, in the order in which it was given them.
#[derive(Clone, Copy)]
struct Device {
    name: KernelName,
    /// Cells a second.
    rate: f64,
    depth: usize,
    /// The device is busy for this long with each batch, before it hashes anything.
    latency: Duration,
    /// The driver hears of a result this long after the device has finished it.
    delay: Duration,
}

const CPU: Device = Device {
    name: KernelName::Portable,
    rate: 1e6,
    depth: 1,
    latency: Duration::ZERO,
    delay: Duration::ZERO,
};
const GPU: Device =
    Device { name: KernelName::GpuWide, rate: 60e6, depth: 3, latency: Duration::from_micros(500), ..CPU };

/// A batch that a device has been given, and when its result will reach the driver.
struct Pending {
    arrival: Duration,
    worker: WorkerId,
    batch: BatchId,
    squares: Vec<Square>,
}

struct Simulation<'a> {
    scheduler: Scheduler<'a>,
    now: Duration,
    /// Each worker's device, and the time at which that device is next free.
    devices: BTreeMap<WorkerId, (Device, Duration)>,
    pending: Vec<Pending>,
    /// The batches that the scheduler has accepted, with the time at which each arrived.
    finished: Vec<Pending>,
}

impl<'a> Simulation<'a> {
    fn new(plan: Plan<'a>) -> Self {
        Self::in_world(&World::preset("round5").unwrap(), plan)
    }

    fn in_world(world: &World, plan: Plan<'a>) -> Self {
        Self {
            scheduler: Scheduler::new(world, plan).unwrap(),
            now: Duration::ZERO,
            devices: BTreeMap::new(),
            pending: Vec::new(),
            finished: Vec::new(),
        }
    }

    fn add(&mut self, device: Device) -> WorkerId {
        let kernel = Identity { name: device.name, device: "a simulated device".into() };
        let worker = Worker { kernel, depth: device.depth, batch_time: BATCH_TIME, pace: Pace::default() };
        let id = self.scheduler.add_worker(worker);
        self.devices.insert(id, (device, self.now));
        id
    }

    /// Gives every worker all the work that the scheduler has for it.
    fn feed(&mut self) {
        for (&worker, (device, free_at)) in &mut self.devices {
            loop {
                match self.scheduler.next_batch(worker, || self.now) {
                    Next::Hash { batch, squares } => {
                        let hashing = Duration::from_secs_f64(cells(&squares) as f64 / device.rate);
                        *free_at = self.now.max(*free_at) + device.latency + hashing;
                        self.pending.push(Pending {
                            arrival: *free_at + device.delay,
                            worker,
                            batch,
                            squares,
                        });
                    }
                    Next::MeasureLatency => {
                        assert!(self.pending.iter().all(|pending| pending.worker != worker));
                        // Batches that are in flight together share one delay.
                        let latency = device.latency + device.delay / device.depth as u32;
                        self.scheduler.latency_measured(worker, latency);
                    }
                    Next::Wait | Next::Done => break,
                }
            }
        }
    }

    /// Delivers the next result. Returns false if no result is on its way.
    fn step(&mut self) -> bool {
        self.feed();
        let Some(next) = (0..self.pending.len()).min_by_key(|&index| self.pending[index].arrival) else {
            return false;
        };
        let result = self.pending.remove(next);
        self.now = result.arrival;
        if self.scheduler.finished(result.worker, result.batch, self.now) {
            self.finished.push(result);
        }
        true
    }

    /// Runs for a time, and leaves every worker with batches in flight.
    fn run_for(&mut self, seconds: f64) {
        let end = self.now + Duration::from_secs_f64(seconds);
        while self.now < end {
            assert!(self.step(), "the scan ended after {:?}", self.now);
        }
        self.feed();
    }

    fn run_to_end(&mut self) -> Status {
        while self.step() {}
        self.scheduler.status()
    }

    fn batches_of(&self, worker: WorkerId) -> impl Iterator<Item = &Pending> {
        self.finished.iter().filter(move |batch| batch.worker == worker)
    }

    fn cells_of(&self, worker: WorkerId) -> u64 {
        self.batches_of(worker).map(|batch| cells(&batch.squares)).sum()
    }

    fn hashed(&self) -> Coverage {
        self.finished.iter().flat_map(|batch| batch.squares.iter().copied()).collect()
    }

    fn assert_each_cell_was_hashed_once(&self, region: Region) {
        assert!(self.hashed().covers(region));
        assert_eq!(self.finished.iter().map(|batch| cells(&batch.squares)).sum::<u64>(), region.cells());
    }
}

fn cells(squares: &[Square]) -> u64 {
    squares.iter().map(|square| square.cells()).sum()
}

fn disc(radius: u32) -> Region {
    Region::disc(Coord::new(-70, 300), radius)
}

fn plan_of(region: Region) -> Plan<'static> {
    Plan::list(Coverage::default().gaps(region, Square::QUADRANTS).collect())
}

/// An endless row of squares, of which the plan expects only `cells`.
fn row(side: u32, cells: u64) -> Plan<'static> {
    Plan::new((0..).map(move |index| Square::around(Coord::new(index * side as i32, 0), side)), cells)
}

fn wrong() -> Fault {
    Fault::Wrong("it reported a false hit".into())
}

#[test]
fn a_gpu_and_cpus_are_all_kept_busy_and_hash_each_cell_once() {
    let region = disc(8000);
    let mut scan = Simulation::new(plan_of(region));
    let devices = [GPU, Device { rate: 4e6, ..CPU }, CPU, Device { rate: 0.2e6, ..CPU }];
    let workers = devices.map(|device| scan.add(device));
    assert_eq!(scan.run_to_end(), Status::Complete);
    scan.assert_each_cell_was_hashed_once(region);

    let seconds = scan.now.as_secs_f64();
    for (worker, device) in iter::zip(workers, devices) {
        let busy_share = scan.cells_of(worker) as f64 / device.rate / seconds;
        assert!(busy_share > 0.95, "worker {worker} hashed for only {busy_share} of the time");
        assert_eq!(scan.scheduler.next_batch(worker, || scan.now), Next::Done);
    }
}

#[test]
fn the_last_expected_cells_are_shared_by_speed_and_later_cells_come_in_full_batches() {
    let mut scan = Simulation::new(row(256, u64::MAX));
    let [fast, slow] = [31e6, 1e6].map(|rate| scan.add(Device { rate, ..CPU }));
    scan.run_for(1.0);
    while !scan.pending.is_empty() {
        let Pending { worker, batch, arrival, .. } = scan.pending.remove(0);
        scan.scheduler.finished(worker, batch, arrival);
    }
    scan.scheduler.replace_plan(row(256, 1 << 17));
    let mut take = |worker| match scan.scheduler.next_batch(worker, || Duration::from_secs(2)) {
        Next::Hash { batch, squares } => {
            scan.scheduler.finished(worker, batch, Duration::from_millis(2020));
            cells(&squares)
        }
        other => panic!("{other:?}"),
    };
    assert!((2048..=4096).contains(&take(slow)));
    assert!((60_000..1 << 17).contains(&take(fast)));
    assert!((0..5).map(|_| take(fast)).last().unwrap() > 400_000);
}

#[test]
fn batches_take_the_wanted_time_or_less_if_someone_waits_for_each() {
    for (latency, wanted) in [(Duration::MAX, 0.03), (Duration::from_millis(5), 0.005)] {
        let mut scan = Simulation::new(Plan { latency, ..row(512, u64::MAX) });
        scan.add(CPU);
        scan.run_for(1.0);
        let seconds = cells(&scan.pending[0].squares) as f64 / CPU.rate;
        assert!((wanted / 2.0..=wanted).contains(&seconds), "{seconds}");
    }
}

#[test]
fn enough_batches_in_flight_keep_a_gpu_busy_when_its_results_arrive_late() {
    let busy_share = |depth| {
        let mut scan = Simulation::new(row(512, u64::MAX));
        let gpu = scan.add(Device { depth, delay: Duration::from_millis(100), ..GPU });
        scan.run_for(60.0);
        assert!(scan.pending.len() <= depth);
        scan.cells_of(gpu) as f64 / GPU.rate / scan.now.as_secs_f64()
    };
    assert!(busy_share(4) > 0.95, "{}", busy_share(4));
    assert!(busy_share(1) < 0.92);
}

#[test]
fn a_failed_gpus_batches_go_to_the_others_and_its_late_results_are_refused() {
    let region = disc(3000);
    let mut scan = Simulation::new(plan_of(region));
    let [broken, twin, _] = [GPU, GPU, CPU].map(|device| scan.add(device));
    scan.run_for(0.05);
    assert_eq!(scan.pending.iter().filter(|batch| batch.worker == broken).count(), GPU.depth);
    let before = [broken, twin].map(|worker| scan.cells_of(worker));

    assert!(matches!(scan.scheduler.failed(broken, wrong()), Some(Warning::KernelDropped { .. })));
    assert_eq!(scan.scheduler.failed(broken, wrong()), None);
    assert_eq!(scan.run_to_end(), Status::Complete);
    scan.assert_each_cell_was_hashed_once(region);
    assert_eq!(scan.cells_of(broken), before[0]);
    assert!(scan.cells_of(twin) > before[1] + region.cells() / 2);
}

#[test]
fn a_wrong_answer_on_the_cpu_bans_its_kernel_and_another_kernel_can_finish_the_scan() {
    let region = disc(1000);
    let mut scan = Simulation::new(plan_of(region));
    let [first, second] = [CPU; 2].map(|device| scan.add(device));
    scan.run_for(0.2);
    scan.scheduler.failed(first, wrong());
    assert_eq!(scan.run_to_end(), Status::NeedsWorkers);
    assert!(scan.scheduler.remove_worker(second).is_none());
    assert_eq!(scan.scheduler.last_fault().unwrap().1, wrong());

    scan.add(CPU);
    assert_eq!(scan.scheduler.status(), Status::NeedsWorkers);
    scan.add(Device { name: KernelName::Avx2, ..CPU });
    assert_eq!(scan.run_to_end(), Status::Complete);
    scan.assert_each_cell_was_hashed_once(region);
}

#[test]
fn a_crash_drops_only_its_own_cpu_worker_and_a_repeated_crash_is_reported_once() {
    let region = disc(1000);
    let mut scan = Simulation::new(plan_of(region));
    let [first, second, _] = [CPU; 3].map(|device| scan.add(device));
    scan.run_for(0.2);
    let warnings =
        [first, second].map(|worker| scan.scheduler.failed(worker, Fault::Device("it crashed".into())));
    assert!(matches!(warnings, [Some(_), None]));
    assert_eq!(scan.run_to_end(), Status::Complete);
    scan.assert_each_cell_was_hashed_once(region);
}

#[test]
fn an_idle_worker_waits_in_case_the_last_batch_fails() {
    let chunk = Square::chunk(Coord::ORIGIN);
    let mut scan = Simulation::new(Plan::list(vec![chunk]));
    let [busy, idle] = [GPU, CPU].map(|device| scan.add(device));
    scan.feed();
    assert_eq!(scan.scheduler.next_batch(idle, || scan.now), Next::Wait);
    assert_eq!(scan.scheduler.status(), Status::Running);
    scan.scheduler.failed(busy, wrong());
    assert_eq!(scan.run_to_end(), Status::Complete);
    assert_eq!(scan.cells_of(idle), chunk.cells());
}

#[test]
fn a_stopped_scan_finishes_the_batches_in_flight_and_starts_no_more() {
    let mut scan = Simulation::new(plan_of(disc(8000)));
    for device in [GPU, CPU] {
        scan.add(device);
    }
    scan.run_for(0.5);
    let started = scan.finished.len() + scan.pending.len();
    scan.scheduler.plan().stop.raise();
    assert_eq!(scan.run_to_end(), Status::Stopped);
    assert_eq!(scan.finished.len(), started);
}

#[test]
fn a_search_that_is_stopped_does_not_count_as_complete() {
    let nothing = Coverage::default();
    let plan = Plan::ordered(disc(8000), &nothing, 256, |_| Some(0));
    let stop = plan.stop.clone();
    let mut scan = Simulation::new(plan);
    let worker = scan.add(CPU);
    // The signal rises after the scheduler has looked at it, and before the search begins.
    let clock = || {
        stop.raise();
        Duration::ZERO
    };
    assert_eq!(scan.scheduler.next_batch(worker, clock), Next::Done);
    assert_eq!(scan.scheduler.status(), Status::Stopped);
}

#[test]
fn a_new_plan_and_a_late_worker_repeat_no_cell_even_after_a_failure() {
    let region = disc(3000);
    let mut scan = Simulation::new(plan_of(region));
    let [first, _] = [CPU; 2].map(|device| scan.add(device));
    scan.run_for(0.5);
    let mut claimed = scan.hashed();
    claimed.extend(scan.scheduler.squares_in_flight());
    scan.scheduler.replace_plan(Plan::list(claimed.gaps(region, Square::QUADRANTS).collect()));
    scan.scheduler.failed(first, Fault::Device("it crashed".into()));
    scan.add(GPU);
    assert_eq!(scan.run_to_end(), Status::Complete);
    scan.assert_each_cell_was_hashed_once(region);
}

#[test]
fn a_batch_does_not_wait_long_for_a_slow_plan() {
    let mut scan = Simulation::new(row(CHUNK, u64::MAX));
    let worker = scan.add(CPU);
    scan.run_for(1.0);
    let Pending { batch, squares, arrival, .. } = scan.pending.remove(0);
    assert!(squares.len() > 100);
    scan.scheduler.finished(worker, batch, arrival);

    // This clock moves as if each square took 30 ms to find.
    let time = Cell::new(arrival);
    let next = scan.scheduler.next_batch(worker, || time.replace(time.get() + Duration::from_millis(30)));
    assert!(matches!(&next, Next::Hash { squares, .. } if squares.len() == 4), "{next:?}");
}

#[test]
fn a_batch_keeps_to_the_kernels_limits_whatever_the_squares() {
    let sparse = World::preset("round5").unwrap().with("PLANET_RARITY", "1000000").unwrap();
    for side in [16, 128, 512, 1 << 20] {
        let mut scan = Simulation::in_world(&sparse, row(side, u64::MAX));
        scan.add(Device { rate: 1e11, ..GPU });
        scan.run_for(0.02);
        for Pending { squares, .. } in &scan.finished {
            assert!(squares.iter().map(|square| u64::from(square.side)).sum::<u64>() <= Batch::MAX_COLUMNS);
            assert!(squares.iter().all(|square| u64::from(square.side) <= Batch::MAX_HEIGHT));
            assert!((1..=Batch::MAX_CELLS).contains(&cells(squares)));
        }
    }
}

#[test]
fn a_gpus_batch_is_filled_and_a_cpus_batch_keeps_its_squares_whole() {
    let settled_batch = |device| {
        let mut scan = Simulation::new(row(512, u64::MAX));
        // That is 500,000 cells in a batch, or nearly two squares.
        scan.add(Device { rate: 5e5 / BATCH_TIME.as_secs_f64(), latency: Duration::ZERO, ..device });
        scan.run_for(0.5);
        scan.finished.pop().unwrap().squares
    };
    assert!(cells(&settled_batch(GPU)) > 468_000);
    assert_eq!(settled_batch(CPU).len(), 1);
}

#[test]
fn in_a_dense_world_the_cpu_workers_share_a_limit_on_planets() {
    let dense = World::preset("round5").unwrap().with("PLANET_RARITY", "4").unwrap();
    let mut scan = Simulation::in_world(&dense, row(512, u64::MAX));
    for _ in 0..16 {
        scan.add(CPU);
    }
    scan.run_for(0.1);
    let planets = scan.pending.iter().map(|batch| cells(&batch.squares)).sum::<u64>() / 4;
    assert!((MAX_UNSTORED_PLANETS / 2..=MAX_UNSTORED_PLANETS).contains(&planets), "{planets}");
}

#[test]
fn a_world_with_a_mock_hash_is_scanned_only_by_a_plan_that_allows_it() {
    let mock = World::preset("round5").unwrap().with("DISABLE_ZK_CHECKS", "true").unwrap();
    assert!(matches!(Scheduler::new(&mock, plan_of(disc(100))), Err(Error::MockHash)));
    assert!(Scheduler::new(&mock, Plan { allows_mock_hash: true, ..plan_of(disc(100)) }).is_ok());
}
