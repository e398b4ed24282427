//! One kernel's thread: it keeps the kernel fed, and confirms its answers with the reference.

use super::queue::{Order, Queue};
use crate::{
    game::{
        hash::{KeyedHash, LocationId},
        world::World,
    },
    geometry::Square,
    kernel::{Batch, Fault, Identity, PacedKernel, Timing, measure_latency},
    store::map::ScannedTiles,
};
use std::{
    collections::VecDeque,
    panic::{self, AssertUnwindSafe},
    sync::mpsc::SyncSender,
    time::Instant,
};

/// A finished batch, or the fault for which a kernel was dropped.
pub type Message = Result<ScannedTiles, (Identity, Fault)>;

pub struct Worker<'a, 'plan> {
    /// Its place among the queue's workers.
    pub index: usize,
    pub world: &'a World,
    pub queue: &'a Queue<'plan>,
    pub results: SyncSender<Message>,
}

struct Assignment {
    squares: Vec<Square>,
    batch: Batch,
    submitted: Instant,
}

impl Worker<'_, '_> {
    /// Works until the queue has no more to give. Returns the kernel, unless it proved faulty.
    pub fn work(self, mut kernel: PacedKernel) -> Option<PacedKernel> {
        let identity = kernel.identity();
        let mut in_flight = VecDeque::new();
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.feed(&mut kernel, &mut in_flight)));
        let Err(fault) = outcome.unwrap_or_else(|_| Err(Fault::Device("it crashed".into()))) else {
            return Some(kernel);
        };

        self.queue.drop_worker(self.index, identity.name);
        for assignment in in_flight {
            self.queue.end_batch(assignment.squares);
        }
        _ = self.results.send(Err((identity, fault)));
        kernel.discard();
        None
    }

    fn feed(&self, paced: &mut PacedKernel, in_flight: &mut VecDeque<Assignment>) -> Result<(), Fault> {
        let world = self.world;
        let name = paced.identity().name;
        let batch_time = paced.kernel.batch_time().min(self.queue.latency);
        let PacedKernel { kernel, pace, .. } = paced;
        let mut terrain = world.terrain();
        let rarity = least_rarity(world);
        let densest_bound = LocationId::rarity_bound(rarity);
        // A GPU's batch is limited by its buffer of hits. The CPU has many workers, which share one limit.
        let most_cells =
            if name.is_gpu() { u64::MAX } else { self.queue.planets_per_batch().saturating_mul(rarity) };
        loop {
            // Latency can be measured only while nothing else is in flight.
            let mut is_draining = name.is_gpu() && pace.is_latency_due();
            if is_draining && in_flight.is_empty() {
                pace.set_latency(measure_latency(kernel.as_mut(), world.hash())?);
                is_draining = false;
            }
            while !is_draining && in_flight.len() < kernel.depth() {
                let order = Order {
                    worker: self.index,
                    kernel: name,
                    cells: pace.cells(batch_time, densest_bound).min(most_cells),
                    rate: pace.rate(),
                    is_idle: in_flight.is_empty(),
                };
                let Some(squares) = self.queue.take(&order) else { break };
                let tiles = squares.iter().map(|square| square.rect()).collect();
                let batch = Batch::new(world.hash(), world.bound(), tiles);
                // It is listed first, so that its squares are handed back if submitting fails.
                in_flight.push_back(Assignment { squares, batch, submitted: kernel.now() });
                kernel.submit(&in_flight[in_flight.len() - 1].batch)?;
            }

            let Some(Assignment { squares, batch, submitted }) = in_flight.front() else { return Ok(()) };
            let result = kernel.collect(batch)?;
            let timing = Timing { cells: batch.cells(), submitted: *submitted, collected: kernel.now() };
            pace.record(timing, batch_time);

            let hits = batch.verify(result)?;
            let planets: Vec<_> = hits.into_iter().filter_map(|hit| terrain.planet(hit.at, hit.id)).collect();
            self.queue.add_waiting_planets(planets.len());
            // The receiver is gone only if storing failed, which also stops the queue.
            _ = self.results.send(Ok(ScannedTiles { squares: squares.clone(), planets }));
            in_flight.pop_front();
            self.queue.end_batch(Vec::new());
            self.queue.wait_for_storage();
        }
    }
}

/// The rarity of planets where they are densest.
///
/// MiMC's first round constant comes in its second swapping round. With only two rounds in all, an id is a plain
/// power of the coordinates, so it is small, and a planet, in every cell of a wide band.
fn least_rarity(world: &World) -> u64 {
    match world.hash() {
        KeyedHash::Mimc(mimc) if mimc.rounds <= 2 => 1,
        _ => world.params.planet_rarity,
    }
}
