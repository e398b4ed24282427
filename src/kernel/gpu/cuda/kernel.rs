//! Running batches on one card through CUDA, several at a time.

use super::{
    Card, Ptx,
    driver::{CardMemory, Event, MirroredMemory, Module, Stream},
};
use crate::{
    game::hash::KeyedHash,
    kernel::{
        Batch, BatchResult, Fault, Identity, Kernel,
        gpu::{BATCH_TIME, BATCHES_IN_FLIGHT, BackEnd, Layout, Variant},
    },
};
use std::{collections::VecDeque, ops::Range, sync::Arc, time::Duration};

/// The smallest size of a buffer that grows with the batches. Growing a buffer makes the host wait for the card.
const LEAST_BUFFER_BYTES: usize = 1 << 18;

pub struct CudaKernel {
    identity: Identity,
    ptx: Ptx,
    block_size: u32,
    layout: Layout,
    stream: Arc<Stream>,
    /// A module for each hash function that has been used, with one of that function's hashes.
    modules: Vec<(KeyedHash, Module)>,
    /// These stay here while the card uses them, so that an error cannot free them too early.
    buffers: Vec<Buffers>,
    in_flight: VecDeque<Dispatch>,
}

/// The memory of one dispatch, which later dispatches use again.
struct Buffers {
    /// The job, the tiles and the numbers, one after another.
    input: MirroredMemory,
    columns: CardMemory,
    output: MirroredMemory,
    finished: Event,
    is_in_use: bool,
}

struct Dispatch {
    cells: Range<u32>,
    /// An index into [`CudaKernel::buffers`].
    buffers: usize,
}

impl CudaKernel {
    pub fn new(card: &Card, variant: Variant) -> Result<Self, Fault> {
        let ptx = Ptx::named(variant.name).ok_or_else(|| Fault::Device("it is not a CUDA kernel".into()))?;
        Ok(Self {
            identity: card.identity(variant.name),
            ptx,
            block_size: variant.workgroup_size,
            layout: Layout::for_cuda(ptx.radix),
            stream: Stream::open(card)?,
            modules: Vec::new(),
            buffers: Vec::new(),
            in_flight: VecDeque::new(),
        })
    }

    /// The index of the module for this hash. The module is compiled when it is first needed.
    fn module(&mut self, hash: KeyedHash) -> Result<usize, Fault> {
        if let Some(index) = self.modules.iter().position(|(other, _)| other.is_same_function(hash)) {
            return Ok(index);
        }
        self.modules.push((hash, Module::compile(&self.stream, self.ptx.source(hash))?));
        Ok(self.modules.len() - 1)
    }

    /// The index of buffers that are at least this large, and that the card is not using.
    fn take_buffers(&mut self, input_bytes: usize, column_bytes: usize) -> Result<usize, Fault> {
        let stream = &self.stream;
        let rounded = |bytes: usize| bytes.next_power_of_two().max(LEAST_BUFFER_BYTES);
        let index = self.buffers.iter().position(|buffers| !buffers.is_in_use).unwrap_or(self.buffers.len());
        if index == self.buffers.len() {
            self.buffers.push(Buffers {
                input: MirroredMemory::new(stream, rounded(input_bytes))?,
                columns: CardMemory::new(stream, rounded(column_bytes))?,
                output: MirroredMemory::new(stream, self.layout.output_bytes() as usize)?,
                finished: Event::new(stream)?,
                is_in_use: false,
            });
        }
        let buffers = &mut self.buffers[index];
        if buffers.input.card.bytes < input_bytes {
            buffers.input = MirroredMemory::new(stream, rounded(input_bytes))?;
        }
        if buffers.columns.bytes < column_bytes {
            buffers.columns = CardMemory::new(stream, rounded(column_bytes))?;
        }
        buffers.is_in_use = true;
        Ok(index)
    }

    fn dispatch(&mut self, batch: &Batch, cells: Range<u32>) -> Result<Dispatch, Fault> {
        let input = self.layout.input(batch, cells.clone());
        let job: &[u32] = bytemuck::cast_slice(bytemuck::bytes_of(&input.job));
        let tiles: &[u32] = bytemuck::cast_slice(&input.tiles);
        let words = [job, tiles, &input.numbers].concat();
        let module = self.module(batch.hash)?;
        let index = self.take_buffers(size_of_val(words.as_slice()), input.column_bytes as usize)?;
        let (_, module) = &self.modules[module];
        let buffers = &mut self.buffers[index];

        // The kernels load 16 bytes of a number at a time. The sizes of a job and a tile keep the numbers aligned.
        let job_address = buffers.input.card.address;
        let tiles_address = job_address + size_of_val(job) as u64;
        let numbers_address = tiles_address + size_of_val(tiles) as u64;
        let addresses = [
            job_address,
            tiles_address,
            numbers_address,
            buffers.columns.address,
            buffers.output.card.address,
        ];
        // SAFETY: `Layout` sizes each buffer for the indices that the job leads to, and the kernel checks the one
        // index that depends on hashes. The buffers stay in use until their event has passed, and `drop` waits for
        // the card before the buffers and the module are freed.
        unsafe {
            buffers.input.upload(&words)?;
            buffers.output.card.clear(Layout::COUNT_BYTES as usize)?;
            module.launch(c"hash_columns", input.job.columns, self.block_size, addresses)?;
            module.launch(c"hash_cells", cells.end - cells.start, self.block_size, addresses)?;
            buffers.output.download()?;
        }
        buffers.finished.record()?;
        Ok(Dispatch { cells, buffers: index })
    }

    /// Adds a dispatch's candidates to `result`. If they did not all fit, its cells are hashed again, in halves.
    fn finish(&mut self, batch: &Batch, dispatch: Dispatch, result: &mut BatchResult) -> Result<(), Fault> {
        let buffers = &mut self.buffers[dispatch.buffers];
        buffers.finished.wait()?;
        buffers.is_in_use = false;
        if !self.layout.read(batch, buffers.output.words(), result)? {
            for half in Layout::halves(dispatch.cells)? {
                let again = self.dispatch(batch, half)?;
                self.finish(batch, again, result)?;
            }
        }
        Ok(())
    }
}

impl Drop for CudaKernel {
    fn drop(&mut self) {
        // An error means that the card has stopped, or that it is stuck, in which case nothing is freed.
        _ = self.stream.wait_until_idle();
    }
}

impl Kernel for CudaKernel {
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
        self.stream.enter()?;
        let dispatch = self.dispatch(batch, 0..batch.cells())?;
        self.in_flight.push_back(dispatch);
        Ok(())
    }

    fn collect(&mut self, batch: &Batch) -> Result<BatchResult, Fault> {
        self.stream.enter()?;
        let dispatch =
            self.in_flight.pop_front().ok_or_else(|| Fault::Device("no batch was submitted".into()))?;
        let mut result = BatchResult::default();
        self.finish(batch, dispatch, &mut result)?;
        Ok(result)
    }
}
