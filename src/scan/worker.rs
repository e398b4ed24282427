//! One kernel's thread: it keeps the kernel fed, and confirms its answers with the reference.

use super::queue::Queue;
use crate::{
    geometry::Square,
    kernel::{Batch, Fault, Identity, Kernel, Pace},
    map::ScannedTiles,
    world::World,
};
use std::{
    collections::VecDeque,
    panic::{self, AssertUnwindSafe},
    sync::mpsc::SyncSender,
    time::Instant,
};

/// A panic on a thread of this name is reported as a fault, and needs no other message.
pub const THREAD_NAME: &str = "dfmap-kernel";

/// A finished batch, or the fault for which a kernel was dropped.
pub type Message = Result<ScannedTiles, (Identity, Fault)>;

struct Assignment {
    squares: Vec<Square>,
    batch: Batch,
    submitted: Instant,
}

/// Works until the queue is over. Returns the kernel, unless it proved faulty.
pub fn work(
    mut kernel: Box<dyn Kernel>,
    world: &World,
    queue: &Queue,
    results: &SyncSender<Message>,
) -> Option<Box<dyn Kernel>> {
    let identity = kernel.identity();
    let mut in_flight = VecDeque::new();
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        feed(kernel.as_mut(), world, queue, &mut in_flight, results)
    }));
    let Err(fault) = outcome.unwrap_or_else(|_| Err(Fault::Device("it crashed".into()))) else {
        return Some(kernel);
    };

    // A CPU kernel is the same code on every thread, while a GPU's fault may be one card's.
    if !identity.name.is_gpu() {
        queue.ban(identity.name);
    }
    for assignment in in_flight {
        queue.end_batch(assignment.squares);
    }
    _ = results.send(Err((identity, fault)));
    None
}

fn feed(
    kernel: &mut dyn Kernel,
    world: &World,
    queue: &Queue,
    in_flight: &mut VecDeque<Assignment>,
    results: &SyncSender<Message>,
) -> Result<(), Fault> {
    let name = kernel.identity().name;
    let mut pace = Pace::new(kernel.batch_time().min(queue.latency));
    let mut terrain = world.terrain();
    let mut last_collected = Instant::now();
    loop {
        while in_flight.len() < kernel.depth()
            && let Some(squares) = queue.take(name, pace.cells(world.bound()), in_flight.is_empty())
        {
            let batch =
                Batch::new(world.hash(), world.bound(), squares.iter().map(|square| square.rect()).collect());
            in_flight.push_back(Assignment { squares, batch, submitted: Instant::now() });
            kernel.submit(&in_flight[in_flight.len() - 1].batch)?;
        }
        let Some(Assignment { squares, batch, submitted }) = in_flight.front() else { return Ok(()) };
        let report = kernel.collect(batch)?;
        pace.record(batch.cells(), last_collected.max(*submitted).elapsed());
        last_collected = Instant::now();

        let planets =
            batch.verify(report)?.into_iter().filter_map(|hit| terrain.planet(hit.at, hit.id)).collect();
        // The receiver is gone only if storing failed, which also stops the queue.
        _ = results.send(Ok(ScannedTiles { squares: squares.clone(), planets }));
        in_flight.pop_front();
        queue.end_batch(Vec::new());
    }
}
