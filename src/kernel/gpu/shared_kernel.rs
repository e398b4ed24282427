//! Sharing a GPU between a scan and the tuner, so that the scan can start before the other kernels have compiled.

use crate::kernel::{Batch, BatchResult, Fault, Identity, Kernel};
use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

/// Whoever holds this lock has the card to itself. The tuner's timings would be wrong if a scan ran at the same time.
pub type CardLock = Arc<Mutex<()>>;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A kernel that has two owners. Only one owner may run batches at a time.
#[derive(Clone)]
pub struct SharedKernel(Arc<Mutex<Box<dyn Kernel>>>);

impl SharedKernel {
    pub fn new(kernel: Box<dyn Kernel>) -> Self {
        Self(Arc::new(Mutex::new(kernel)))
    }

    /// The same kernel, which runs one batch at a time and holds `card` during each batch.
    pub fn taking_turns(&self, card: &CardLock) -> Box<dyn Kernel> {
        Box::new(TakingTurns { kernel: self.clone(), card: card.clone() })
    }
}

impl Kernel for SharedKernel {
    fn identity(&self) -> Identity {
        lock(&self.0).identity()
    }

    fn depth(&self) -> usize {
        lock(&self.0).depth()
    }

    fn batch_time(&self) -> Duration {
        lock(&self.0).batch_time()
    }

    fn now(&self) -> Duration {
        lock(&self.0).now()
    }

    fn submit(&mut self, batch: &Batch) -> Result<(), Fault> {
        lock(&self.0).submit(batch)
    }

    fn collect(&mut self, batch: &Batch) -> Result<BatchResult, Fault> {
        lock(&self.0).collect(batch)
    }
}

struct TakingTurns {
    kernel: SharedKernel,
    card: CardLock,
}

impl Kernel for TakingTurns {
    fn identity(&self) -> Identity {
        self.kernel.identity()
    }

    fn batch_time(&self) -> Duration {
        self.kernel.batch_time()
    }

    fn now(&self) -> Duration {
        self.kernel.now()
    }

    fn submit(&mut self, _: &Batch) -> Result<(), Fault> {
        Ok(())
    }

    fn collect(&mut self, batch: &Batch) -> Result<BatchResult, Fault> {
        let _turn = lock(&self.card);
        self.kernel.run(batch)
    }
}
