//! Hashing tiles, either on this thread or through the shader that JavaScript runs on WebGPU.
//!
//! The answers from both get the same checks as the answers of the command's kernels.

use super::{
    piece::Piece,
    protocol::{Failure, FailureKind},
};
use crate::{
    game::{
        hash::KeyedHash,
        spawn::ChunkScanner,
        world::{Planet, World},
    },
    geometry::Square,
    kernel::{
        Batch, BatchResult, Fault, Kernel, KernelName, check_known_answer, cpu,
        gpu::{HIT_CAPACITY, Layout, Shader},
        known_answer_batch, pass_known_answer,
    },
    report::{Error, KernelError, KernelFailure},
};
use serde::Serialize;
use std::{collections::HashMap, ops::Range};

/// WebGPU has no 64-bit integers, so it runs the narrow shader.
const SHADER: Shader = Shader::NARROW;

/// A batch that the GPU is to hash.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GpuBatch {
    /// The number by which later requests name this batch.
    batch: u32,
    cells: u32,
    /// The most hits that one dispatch can report.
    hit_capacity: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GpuShader {
    /// The kernel's name.
    kernel: &'static str,
    /// The shader, in WGSL.
    code: String,
    output_bytes: u64,
}

/// The sizes for one dispatch of the shader.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GpuInput {
    /// The length of each buffer that the shader reads, in the order of the bindings.
    lengths: [usize; 3],
    columns: u32,
    /// The size of the buffer in which the shader keeps the work that a column's cells share.
    column_bytes: u64,
}

pub struct Hasher {
    world: &'static World,
    /// The CPU kernel, once it has given the known answer.
    cpu: Option<Box<dyn Kernel>>,
    layout: Layout,
    /// The batches that the GPU is working on, by number.
    running: HashMap<u32, RunningBatch>,
    last_number: u32,
}

struct RunningBatch {
    batch: Batch,
    /// The batch that tests for the known answer has no tiles.
    tiles: Option<Vec<Square>>,
    result: BatchResult,
}

fn not_running(number: u32) -> Failure {
    FailureKind::BadRequest.because(format!("batch {number} is not running"))
}

impl Hasher {
    pub fn new(world: &'static World) -> Self {
        Self { world, cpu: None, layout: Layout::new(SHADER.radix), running: HashMap::new(), last_number: 0 }
    }

    fn batch(&self, tiles: &[Square]) -> Batch {
        Batch::new(self.world.hash(), self.world.bound(), tiles.iter().map(|tile| tile.rect()).collect())
    }

    fn confirm(&self, batch: &Batch, tiles: Vec<Square>, result: BatchResult) -> Result<Piece, Fault> {
        let mut hits = batch.verify(result)?;
        hits.retain(|hit| self.world.is_minable(hit.id));
        Ok(Piece { hashed: tiles, imported: Vec::new(), hits })
    }

    fn cpu(&mut self) -> Result<&mut dyn Kernel, Fault> {
        let kernel = match self.cpu.take() {
            Some(kernel) => kernel,
            None => first_passing_kernel(self.world.hash())?,
        };
        Ok(self.cpu.insert(kernel).as_mut())
    }

    /// Checks that the CPU kernel gives the known answer, and returns the kernel's name.
    pub fn test_cpu_kernel(&mut self) -> Result<KernelName, Fault> {
        Ok(self.cpu()?.identity().name)
    }

    pub fn hash_on_cpu(&mut self, tiles: Vec<Square>) -> Result<Piece, Fault> {
        let batch = self.batch(&tiles);
        let result = self.cpu()?.run(&batch)?;
        self.confirm(&batch, tiles, result)
    }

    pub fn start(&mut self, tiles: Option<Vec<Square>>) -> GpuBatch {
        let batch =
            tiles.as_ref().map_or_else(|| known_answer_batch(self.world.hash()), |tiles| self.batch(tiles));
        let cells = batch.cells();
        self.last_number += 1;
        self.running.insert(self.last_number, RunningBatch { batch, tiles, result: BatchResult::default() });
        GpuBatch { batch: self.last_number, cells, hit_capacity: HIT_CAPACITY }
    }

    pub fn shader(&mut self, number: u32, workgroup_size: u32) -> Result<GpuShader, Failure> {
        let RunningBatch { batch, .. } = self.running.get(&number).ok_or_else(|| not_running(number))?;
        let code = SHADER.source(self.layout.input(batch, 0..batch.cells()).hash_source, workgroup_size);
        Ok(GpuShader { kernel: SHADER.name.into(), code, output_bytes: self.layout.output_bytes() })
    }

    /// Also returns the contents of the buffers that the shader reads, one after another.
    pub fn input(&mut self, number: u32, cells: Range<u32>) -> Result<(GpuInput, Vec<u8>), Failure> {
        let RunningBatch { batch, .. } = self.running.get(&number).ok_or_else(|| not_running(number))?;
        if cells.is_empty() || cells.end > batch.cells() {
            return Err(FailureKind::BadRequest.because(format!("batch {number} has no cells {cells:?}")));
        }
        let input = self.layout.input(batch, cells);
        let buffers = [
            bytemuck::bytes_of(&input.job),
            bytemuck::cast_slice(&input.tiles),
            bytemuck::cast_slice(&input.numbers),
        ];
        let lengths = buffers.map(<[u8]>::len);
        let sizes = GpuInput { lengths, columns: input.job.columns, column_bytes: input.column_bytes };
        Ok((sizes, buffers.concat()))
    }

    /// Returns false if the buffer of hits overflowed, so that the cells must be hashed again in halves.
    pub fn read(&mut self, number: u32, output: &[u8]) -> Result<bool, Failure> {
        let RunningBatch { batch, result, .. } =
            self.running.get_mut(&number).ok_or_else(|| not_running(number))?;
        if output.len() as u64 != self.layout.output_bytes() {
            return Err(FailureKind::BadRequest.because("the shader's output has the wrong length"));
        }
        let words: Vec<u32> = output.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        Ok(self.layout.read(batch, &words, result)?)
    }

    pub fn finish(&mut self, number: u32) -> Result<Piece, Failure> {
        let RunningBatch { batch, tiles, result } =
            self.running.remove(&number).ok_or_else(|| not_running(number))?;
        Ok(match tiles {
            Some(tiles) => self.confirm(&batch, tiles, result)?,
            None => check_known_answer(&batch, result).map(|()| Piece::default())?,
        })
    }
}

/// The first CPU kernel that passes the known-answer test. If every kernel fails, returns the last fault.
fn first_passing_kernel(hash: KeyedHash) -> Result<Box<dyn Kernel>, Fault> {
    let mut outcome = Ok(());
    for mut kernel in KernelName::CPU.into_iter().filter_map(cpu::kernel) {
        outcome = pass_known_answer(kernel.as_mut(), hash);
        if outcome.is_ok() {
            return Ok(kernel);
        }
    }
    Err(outcome.expect_err("the portable kernel runs anywhere"))
}

impl ChunkScanner for Hasher {
    fn planets_in(&mut self, world: &World, chunks: Vec<Square>) -> Result<Vec<Planet>, Error> {
        if chunks.is_empty() {
            return Ok(Vec::new());
        }
        let failed = |fault| KernelError::Failed(KernelFailure::new("the kernel", fault));
        let Piece { hits, .. } = self.hash_on_cpu(chunks).map_err(failed)?;
        let mut terrain = world.terrain();
        Ok(hits.into_iter().filter_map(|hit| terrain.planet(hit.at, hit.id)).collect())
    }
}
