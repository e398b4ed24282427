//! One kernel's thread. It does what the scheduler says, and confirms the kernel's answers with the reference.

use super::shared::SharedScheduler;
use crate::{
    game::world::World,
    geometry::Square,
    kernel::{Batch, Fault, Kernel, PacedKernel, measure_latency},
    report::Warning,
    scan::scheduler::{BatchId, Next, WorkerId},
    store::map::ScannedTiles,
};
use std::{
    collections::VecDeque,
    panic::{self, AssertUnwindSafe},
    sync::mpsc::SyncSender,
};

/// What a kernel's thread sends to the thread that stores the results.
pub enum Message {
    Scanned(ScannedTiles),
    Dropped(Warning),
}

pub struct KernelThread<'a, 'plan> {
    pub worker: WorkerId,
    pub world: &'a World,
    pub scheduler: &'a SharedScheduler<'plan>,
    pub results: SyncSender<Message>,
}

impl KernelThread<'_, '_> {
    /// Works until the scheduler has no more to give. Returns the kernel, unless it proved faulty.
    pub fn work(self, mut kernel: PacedKernel) -> Option<PacedKernel> {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.feed(kernel.kernel.as_mut())));
        let Err(fault) = outcome.unwrap_or_else(|_| Err(Fault::Device("it crashed".into()))) else {
            return Some(kernel);
        };
        if let Some(warning) = self.scheduler.report(|scheduler| scheduler.failed(self.worker, fault)) {
            _ = self.results.send(Message::Dropped(warning));
        }
        kernel.discard();
        None
    }

    fn feed(&self, kernel: &mut dyn Kernel) -> Result<(), Fault> {
        let Self { worker, world, scheduler, .. } = *self;
        let mut terrain = world.terrain();
        let mut in_flight = VecDeque::<(BatchId, Vec<Square>, Batch)>::new();
        loop {
            match scheduler.next_batch(worker, in_flight.is_empty(), || kernel.now()) {
                Next::Hash { batch: id, squares } => {
                    let tiles = squares.iter().map(|square| square.rect()).collect();
                    let batch = Batch::new(world.hash(), world.bound(), tiles);
                    kernel.submit(&batch)?;
                    in_flight.push_back((id, squares, batch));
                    // Asking again with no room for a batch would only wait for the lock.
                    if in_flight.len() < kernel.depth() {
                        continue;
                    }
                }
                Next::MeasureLatency => {
                    let latency = measure_latency(kernel, world.hash())?;
                    scheduler.report(|scheduler| scheduler.latency_measured(worker, latency));
                    continue;
                }
                Next::Wait | Next::Done => {}
            }

            let Some((id, squares, batch)) = in_flight.pop_front() else { return Ok(()) };
            let result = kernel.collect(&batch)?;
            let collected = kernel.now();
            let hits = batch.verify(result)?;
            let planets: Vec<_> = hits.into_iter().filter_map(|hit| terrain.planet(hit.at, hit.id)).collect();
            scheduler.add_unstored_planets(planets.len());
            // The receiver is gone only if storing failed, and that also stops the scan.
            _ = self.results.send(Message::Scanned(ScannedTiles { squares, planets }));
            scheduler.report(|scheduler| scheduler.finished(worker, id, collected));
            scheduler.wait_for_storage();
        }
    }
}
