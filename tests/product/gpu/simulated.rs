//! A simulated GPU, with a set rate, latency and stalls, behind the real scheduler and tuner.
//!
//! The GPU has its own clock, which advances only while the host waits for a result. So hours of simulated
//! time pass at once, and the load on this machine cannot change a result. `benches/simulated.rs` uses this
//! module too.

use dfmap::{
    Map, Monitor, Rect, Scanner, World,
    internal::{
        hash::KeyedHash,
        kernel::{
            Batch, BatchResult, Devices, Fault, Identity, Kernel, KernelName, KernelSet, Rejected, cpu,
            gpu::{BATCH_TIME, BATCHES_IN_FLIGHT, BackEnd, Gpu, Tuned, Tuner, TuningCache, Variant},
        },
    },
};
use std::{
    collections::VecDeque,
    mem,
    sync::{Arc, Mutex, MutexGuard, mpsc},
    thread,
    time::{Duration, Instant},
};

/// The variant that runs at the device's full rate.
pub const FASTEST: Variant = Variant { name: KernelName::GpuWide, workgroup_size: 128 };

/// Gives a batch's result.
pub type Answer = Arc<dyn Fn(&Batch) -> BatchResult + Send + Sync>;

#[derive(Clone)]
pub struct SimulatedGpu {
    pub name: &'static str,
    /// Cells a second, in the fastest variant.
    pub rate: f64,
    /// The extra time for which each batch occupies the device, besides its hashing.
    pub latency: Duration,
    /// The time that each result takes to reach the host, while the device goes on with the next batch.
    pub delay: Duration,
    /// The extra time that a kernel's first batch takes.
    pub compilation: Duration,
    /// The number of one batch, from 0, and how much longer it takes.
    pub stall: Option<(usize, Duration)>,
    /// The number of the batch at which the device is lost.
    pub lost_at: Option<usize>,
    /// Whether the host really sleeps while it waits for a result.
    pub is_real_time: bool,
    pub is_software: bool,
    pub answer: Answer,
    /// While a test holds this lock, the GPU seems to be still compiling.
    pub compiler: Arc<Mutex<()>>,
    /// Like `compiler`, but only for `gpu-narrow`, which is the second kernel to be compiled.
    pub narrow_compiler: Arc<Mutex<()>>,
    /// The GPU's clones and its kernels share this history.
    pub history: Arc<Mutex<History>>,
}

pub struct History {
    epoch: Instant,
    /// The host's time, and the time at which the device has done all that it was given.
    pub now: Duration,
    free_at: Duration,
    /// Each batch's cells, and the time for which it held the device.
    pub batches: Vec<(u32, Duration)>,
    pub opened: Vec<Variant>,
    /// The variant that ran the latest batch.
    pub last_used: Option<Variant>,
}

/// What the portable kernel finds.
pub fn true_answer(batch: &Batch) -> BatchResult {
    cpu::kernel(KernelName::Portable).unwrap().run(batch).unwrap()
}

/// No planets, except in a batch as small as the known answer's. This takes no time, however large the batch.
fn empty_answer(batch: &Batch) -> BatchResult {
    if (2..100).contains(&batch.cells()) {
        return true_answer(batch);
    }
    let probe = batch.hash.id(batch.coord(batch.probe()));
    BatchResult { hits: Vec::new(), cells: batch.cells(), probe: Some(probe) }
}

impl SimulatedGpu {
    pub fn new(rate: f64, latency: Duration) -> Self {
        let history = History {
            epoch: Instant::now(),
            now: Duration::ZERO,
            free_at: Duration::ZERO,
            batches: Vec::new(),
            opened: Vec::new(),
            last_used: None,
        };
        Self {
            name: "a simulated GPU",
            rate,
            latency,
            delay: Duration::ZERO,
            compilation: Duration::ZERO,
            stall: None,
            lost_at: None,
            is_real_time: false,
            is_software: false,
            answer: Arc::new(empty_answer),
            compiler: Arc::default(),
            narrow_compiler: Arc::default(),
            history: Arc::new(Mutex::new(history)),
        }
    }

    pub fn history(&self) -> MutexGuard<'_, History> {
        let mut history = self.history.lock().unwrap();
        if self.is_real_time {
            history.now = history.epoch.elapsed();
        }
        history
    }

    /// A scanner with this device alone, which knows nothing of its speed.
    pub fn untuned_scanner(&self) -> Scanner {
        Scanner::with_kernel_set(KernelSet::new(vec![self.kernel(FASTEST).unwrap()], Vec::new()))
    }

    /// Scans a square on the x axis into `map`, and returns the time that took on the device's clock.
    pub fn time_scan(&self, scanner: &mut Scanner, map: &mut Map, x: i64, side: i64) -> Duration {
        let start = self.history().now;
        let summary = scanner.scan(map, Rect::new(x, 0, x + side, side).unwrap()).unwrap();
        assert_eq!(summary.cells as i64, side * side);
        self.history().now - start
    }

    /// The share of its rate that it reaches in a scan of two minutes, the first small batches included.
    pub fn share_of_rate(&self) -> f64 {
        let folder = tempfile::tempdir().unwrap();
        let mut map = Map::edit(folder.path().join("map"), &world()).unwrap();
        let side = ((120.0 * self.rate).sqrt() / 512.0).ceil() * 512.0;
        let time = self.time_scan(&mut self.untuned_scanner(), &mut map, 0, side as i64);
        side * side / time.as_secs_f64() / self.rate
    }

    /// What the tuner chooses.
    pub fn tune(&self, cache: &TuningCache) -> Tuned {
        let [hash, ..] = KeyedHash::every_function(1);
        let tuner =
            Tuner { back_end: self, hash, names: &KernelName::SHADERS, cache, monitor: &Monitor::new() };
        tuner.best(&mut Rejected::new(), drop).unwrap()
    }

    /// The rate from which a scan's length would be estimated.
    pub fn estimated_rate(&self) -> f64 {
        let mut scanner = Scanner::with_devices(devices(&[&[self]])).kernels("gpu".parse().unwrap());
        let (sender, rate) = mpsc::channel();
        scanner.estimate_rate(&world(), u64::MAX, move |rate| sender.send(rate).unwrap()).unwrap();
        rate.recv().unwrap()
    }
}

pub fn world() -> World {
    World::preset("round5").unwrap()
}

pub const NO_CACHE: TuningCache = TuningCache { folder: None };

/// A machine with these cards, each of which is a list of back ends.
pub fn devices(cards: &[&[&SimulatedGpu]]) -> Devices {
    let back_end = |&simulated: &&SimulatedGpu| Arc::new(simulated.clone()) as Arc<dyn BackEnd>;
    let gpus =
        cards.iter().enumerate().map(|(number, card)| Gpu::new(number, card.iter().map(back_end).collect()));
    Devices { numbers: Vec::new(), simulated: Some(gpus.collect()), cache: NO_CACHE }
}

impl BackEnd for SimulatedGpu {
    fn device(&self) -> String {
        self.name.into()
    }

    fn driver(&self) -> String {
        "none".into()
    }

    fn vendor(&self) -> u32 {
        0
    }

    fn is_software(&self) -> bool {
        self.is_software
    }

    fn kernels(&self) -> Vec<KernelName> {
        KernelName::SHADERS.into()
    }

    fn kernel(&self, variant: Variant) -> Result<Box<dyn Kernel>, Fault> {
        drop(self.compiler.lock());
        drop((variant.name == KernelName::GpuNarrow).then(|| self.narrow_compiler.lock()));
        self.history().opened.push(variant);
        let kernel_share = if variant.name == FASTEST.name { 1.0 } else { 0.8 };
        let size_share = if variant.workgroup_size == FASTEST.workgroup_size { 1.0 } else { 0.85 };
        Ok(Box::new(SimulatedKernel {
            gpu: self.clone(),
            variant,
            rate: self.rate * kernel_share * size_share,
            compilation: self.compilation,
            arrivals: VecDeque::new(),
        }))
    }
}

struct SimulatedKernel {
    gpu: SimulatedGpu,
    variant: Variant,
    rate: f64,
    /// The compilation time that has not been spent yet.
    compilation: Duration,
    /// When the result of each batch in flight reaches the host.
    arrivals: VecDeque<Duration>,
}

impl Kernel for SimulatedKernel {
    fn identity(&self) -> Identity {
        self.gpu.identity(self.variant.name)
    }

    fn depth(&self) -> usize {
        BATCHES_IN_FLIGHT
    }

    fn batch_time(&self) -> Duration {
        BATCH_TIME
    }

    fn now(&self) -> Duration {
        self.gpu.history().now
    }

    fn submit(&mut self, batch: &Batch) -> Result<(), Fault> {
        let mut history = self.gpu.history();
        let number = history.batches.len();
        if self.gpu.lost_at.is_some_and(|lost_at| number >= lost_at) {
            return Err(Fault::Device("it was unplugged".into()));
        }
        let stall = self.gpu.stall.filter(|&(stalled, _)| stalled == number).unwrap_or_default().1;
        let hashing = Duration::from_secs_f64(f64::from(batch.cells()) / self.rate);
        let busy = self.gpu.latency + hashing + stall;
        history.free_at = history.free_at.max(history.now + mem::take(&mut self.compilation)) + busy;
        history.batches.push((batch.cells(), busy));
        history.last_used = Some(self.variant);
        self.arrivals.push_back(history.free_at + self.gpu.delay);
        Ok(())
    }

    fn collect(&mut self, batch: &Batch) -> Result<BatchResult, Fault> {
        let arrival = self.arrivals.pop_front().unwrap();
        let wait = arrival.saturating_sub(self.gpu.history().now);
        if self.gpu.is_real_time {
            thread::sleep(wait);
        } else {
            self.gpu.history().now += wait;
        }
        Ok((self.gpu.answer)(batch))
    }
}
