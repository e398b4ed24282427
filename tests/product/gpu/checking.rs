//! The host's checks on a GPU. A working device never triggers them, so these tests supply the wrong answers.

use super::simulated::{NO_CACHE, SimulatedGpu, true_answer};
use crate::support::*;
use dfmap::{
    Monitor, Rect,
    internal::{
        hash::{KeyedHash, Mimc, modulus},
        kernel::{
            Batch, BatchResult, Fault, KernelName, Rejected,
            gpu::{Layout, Shader, Tuner, TuningCache},
        },
    },
};
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

/// A batch of 16 cells, all of which are hits.
fn small_batch() -> Batch {
    let bound = format!("0x{:x}", modulus()).parse().unwrap();
    Batch::new(Mimc::new(1, 2).into(), bound, vec![Rect::new(0, 0, 4, 4).unwrap()])
}

#[test]
fn an_output_buffer_with_impossible_numbers_is_a_fault() {
    let batch = small_batch();
    let layout = Layout::new(Shader::NARROW.radix);
    let read = |cells_hashed: u32, cell: u32| {
        let one_candidate =
            [vec![cells_hashed, 1, 0, cell], vec![1; 2 * Shader::NARROW.radix.limbs]].concat();
        layout.read(&batch, &one_candidate, &mut BatchResult::default())
    };
    let ordinary_cell = (batch.probe() + 1) % 16;
    assert_eq!(read(16, ordinary_cell), Ok(true));
    assert!(matches!(read(16, 16), Err(Fault::Wrong(_))), "the cell is outside the batch");
    assert!(matches!(read(0, ordinary_cell), Err(Fault::Wrong(_))), "there are more candidates than cells");
}

#[test]
fn a_hit_that_is_reported_twice_is_a_fault() {
    let batch = small_batch();
    let mut result = true_answer(&batch);
    assert_eq!(batch.verify(result.clone()).unwrap().len(), 16);
    result.hits.push(result.hits[3]);
    assert!(matches!(batch.verify(result), Err(Fault::Wrong(_))));
}

#[test]
fn the_tuner_rejects_a_gpu_that_leaves_hits_out() {
    let honest = SimulatedGpu::new(25e6, Duration::from_millis(1));
    let answer = honest.answer.clone();
    let without_hits = move |batch: &Batch| BatchResult { hits: Vec::new(), ..answer(batch) };
    let gpu = SimulatedGpu { answer: Arc::new(without_hits), ..honest };
    let [hash, ..] = KeyedHash::every_function(1);
    let tuner =
        Tuner { back_end: &gpu, hash, names: &KernelName::GPU, cache: &NO_CACHE, monitor: &Monitor::new() };
    let mut rejected = Rejected::new();
    assert!(tuner.best(&mut rejected, drop).is_none() && tuner.first(&mut rejected).is_none());
    assert_eq!(rejected.len(), 2 * KernelName::GPU.len());
}

#[test]
fn tuning_that_is_cancelled_halfway_is_not_remembered() {
    let sandbox = Sandbox::new();
    let cache = TuningCache { folder: Some(sandbox.path("")) };
    let stop = Arc::new(AtomicBool::new(false));
    let monitor = Monitor::new().cancel_on(stop.clone());
    let usual = SimulatedGpu::new(25e6, Duration::from_millis(1));
    let answer = usual.answer.clone();
    let cancelling = move |batch: &Batch| {
        stop.store(true, Ordering::Relaxed);
        answer(batch)
    };
    let gpu = SimulatedGpu { answer: Arc::new(cancelling), ..usual };
    let [hash, ..] = KeyedHash::every_function(1);
    let tuner = Tuner { back_end: &gpu, hash, names: &KernelName::GPU, cache: &cache, monitor: &monitor };
    assert!(tuner.best(&mut Rejected::new(), drop).is_some());
    assert_eq!(sandbox.files(), [""; 0]);
}
