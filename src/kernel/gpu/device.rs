//! Running batches on one device, several at a time.

use super::{
    BackEnd, Shader, Variant,
    adapters::{Adapter, required_features},
    layout::Layout,
    pipelines::Pipelines,
};
use crate::kernel::{Batch, BatchResult, Fault, Identity, Kernel};
use std::{
    collections::VecDeque,
    fmt::Display,
    ops::Range,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, OnceLock, mpsc},
    time::Duration,
};
use wgpu::{BufferUsages, util::DeviceExt};

/// The most workgroups that a dispatch has along one axis. Every adapter allows this many.
const GRID_WIDTH: u32 = 32768;
/// How long a GPU's batch should take. This is short enough to keep a desktop responsive. Batches are made
/// longer for a device with high latency.
pub const BATCH_TIME: Duration = Duration::from_millis(30);
pub const BATCHES_IN_FLIGHT: usize = 3;
/// A device that does not answer for this long counts as lost.
pub(super) const TIMEOUT: Duration = Duration::from_secs(60);

pub struct GpuKernel {
    identity: Identity,
    variant: Variant,
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    layout: Layout,
    /// Every dispatch writes here, and then copies its output to a readback buffer of its own.
    output: wgpu::Buffer,
    idle_readbacks: Vec<wgpu::Buffer>,
    in_flight: VecDeque<Dispatch>,
    /// The first error that wgpu reported to a callback.
    failure: Arc<OnceLock<String>>,
}

struct Dispatch {
    cells: Range<u32>,
    submission: Option<wgpu::SubmissionIndex>,
    readback: wgpu::Buffer,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

fn failed(error: impl Display) -> Fault {
    Fault::Device(error.to_string())
}

/// Runs wgpu calls, and turns any failure into a fault. Some of those calls panic when the device is lost.
fn guarded<T>(failure: &OnceLock<String>, calls: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    let result = panic::catch_unwind(AssertUnwindSafe(calls));
    match failure.get() {
        Some(reason) => Err(failed(reason)),
        None => result.unwrap_or_else(|_| Err(failed("it was lost"))),
    }
}

impl GpuKernel {
    pub fn new(gpu: &Adapter, variant: Variant) -> Result<Self, Fault> {
        let failure = Arc::new(OnceLock::new());
        guarded(&failure, || Self::open(gpu, variant, &failure))
    }

    fn open(gpu: &Adapter, variant: Variant, failure: &Arc<OnceLock<String>>) -> Result<Self, Fault> {
        let shader = Shader::named(variant.name);
        let request = gpu.adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: required_features(variant.name),
            required_limits: gpu.adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        });
        let (device, queue) = pollster::block_on(request).map_err(failed)?;
        let on_error = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        let on_loss = failure.clone();
        device.set_device_lost_callback(move |reason, message| {
            _ = on_loss.set(format!("it was lost ({reason:?}) {message}").trim().to_owned());
        });

        let layout = Layout::new(shader.radix);
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Ok(Self {
            identity: gpu.identity(shader.name),
            variant,
            output: buffer(&device, layout.output_bytes(), usage),
            pipelines: Pipelines::new(device.clone(), shader, variant.workgroup_size),
            device,
            queue,
            layout,
            idle_readbacks: Vec::new(),
            in_flight: VecDeque::new(),
            failure: failure.clone(),
        })
    }

    fn dispatch(&mut self, batch: &Batch, cells: Range<u32>) -> Dispatch {
        let input = self.layout.input(batch, cells.clone());
        let passes = self.pipelines.for_hash(input.hash_source);
        let device = &self.device;
        let filled = |contents, usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let group = self.pipelines.bind(&[
            filled(bytemuck::bytes_of(&input.job), BufferUsages::UNIFORM),
            filled(bytemuck::cast_slice(&input.tiles), BufferUsages::STORAGE),
            filled(bytemuck::cast_slice(&input.numbers), BufferUsages::STORAGE),
            buffer(device, input.column_bytes, BufferUsages::STORAGE),
            self.output.clone(),
        ]);

        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.clear_buffer(&self.output, 0, Some(Layout::COUNT_BYTES));
        for (pipeline, invocations) in
            [(&passes.hash_columns, input.job.columns), (&passes.hash_cells, cells.end - cells.start)]
        {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &group, &[]);
            let workgroups = invocations.div_ceil(self.variant.workgroup_size);
            let rows = workgroups.div_ceil(GRID_WIDTH);
            pass.dispatch_workgroups(workgroups.div_ceil(rows), rows, 1);
        }
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let readback = self.idle_readbacks.pop().unwrap_or_else(|| buffer(device, self.output.size(), usage));
        encoder.copy_buffer_to_buffer(&self.output, 0, &readback, 0, None);

        let submission = self.queue.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        readback.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        Dispatch { cells, submission, readback, mapped }
    }

    /// Waits for a dispatch, and adds the cells that it reported to `result`. If the reported cells
    /// overflowed the output buffer, the dispatch is run again in two halves.
    fn finish(&mut self, batch: &Batch, dispatch: Dispatch, result: &mut BatchResult) -> Result<(), Fault> {
        let Dispatch { cells, submission, readback, mapped } = dispatch;
        let wait = wgpu::PollType::Wait { submission_index: submission, timeout: Some(TIMEOUT) };
        self.device.poll(wait).map_err(failed)?;
        mapped.recv_timeout(TIMEOUT).map_err(failed)?.map_err(failed)?;
        let view = readback.get_mapped_range(..).map_err(failed)?;
        let is_whole = self.layout.read(batch, bytemuck::cast_slice(&view), result)?;
        drop(view);
        readback.unmap();
        self.idle_readbacks.push(readback);

        if is_whole {
            return Ok(());
        }
        for half in Layout::halves(cells)? {
            let again = self.dispatch(batch, half);
            self.finish(batch, again, result)?;
        }
        Ok(())
    }
}

fn buffer(device: &wgpu::Device, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

impl Kernel for GpuKernel {
    fn identity(&self) -> Identity {
        self.identity.clone()
    }

    fn depth(&self) -> usize {
        BATCHES_IN_FLIGHT
    }

    fn batch_time(&self) -> Duration {
        BATCH_TIME
    }

    fn submit(&mut self, batch: &Batch) -> Result<(), Fault> {
        let dispatch = guarded(&self.failure.clone(), || Ok(self.dispatch(batch, 0..batch.cells())))?;
        self.in_flight.push_back(dispatch);
        Ok(())
    }

    fn collect(&mut self, batch: &Batch) -> Result<BatchResult, Fault> {
        let dispatch = self.in_flight.pop_front().ok_or_else(|| failed("no batch was submitted"))?;
        let mut result = BatchResult::default();
        guarded(&self.failure.clone(), || self.finish(batch, dispatch, &mut result))?;
        Ok(result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::hash::KeyedHash,
        kernel::{gpu::adapters::enumerate, pass_known_answer},
    };

    #[test]
    fn a_lost_device_is_a_fault_and_no_panic() {
        // If there is no adapter, `kernel/tests.rs` says so, or fails.
        if let Some(adapter) = enumerate(wgpu::Backends::PRIMARY).first() {
            let mut kernel = GpuKernel::new(adapter, Variant::untuned(adapter.kernels()[0])).unwrap();
            let [hash, ..] = KeyedHash::every_function(1);
            assert_eq!(pass_known_answer(&mut kernel, hash), Ok(()));
            kernel.device.destroy();
            assert!(matches!(pass_known_answer(&mut kernel, hash), Err(Fault::Device(_))));
        }
    }
}
