//! Hashing tiles, on this thread or through the shader that the page runs. Both are checked as any kernel is.

use super::{Reply, piece::Piece};
use crate::{
    game::{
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
use serde_json::{Value, json};
use std::{collections::HashMap, ops::Range};

/// WebGPU has no 64-bit integers.
const SHADER: Shader = Shader::NARROW;

pub struct Hasher {
    world: &'static World,
    /// Once it has given the known answer.
    cpu: Option<Box<dyn Kernel>>,
    layout: Layout,
    /// The batches that the GPU is working on, by number.
    started: HashMap<u32, Started>,
    next_number: u32,
}

struct Started {
    batch: Batch,
    /// None for the known answer.
    tiles: Option<Vec<Square>>,
    result: BatchResult,
}

fn failed(fault: Fault) -> Error {
    KernelError::Failed(KernelFailure::new("the kernel", fault)).into()
}

impl Hasher {
    pub fn new(world: &'static World) -> Self {
        Self { world, cpu: None, layout: Layout::new(SHADER.radix), started: HashMap::new(), next_number: 0 }
    }

    fn batch(&self, tiles: &[Square]) -> Batch {
        Batch::new(self.world.hash(), self.world.bound(), tiles.iter().map(|tile| tile.rect()).collect())
    }

    fn confirm(&self, batch: &Batch, tiles: Vec<Square>, result: BatchResult) -> Result<Piece, Error> {
        let mut hits = batch.verify(result).map_err(failed)?;
        hits.retain(|hit| self.world.is_minable(hit.id));
        Ok(Piece { hashed: tiles, imported: Vec::new(), hits })
    }

    fn cpu(&mut self) -> Result<&mut dyn Kernel, Error> {
        let kernel = match self.cpu.take() {
            Some(kernel) => kernel,
            None => {
                let mut kernel =
                    KernelName::CPU.into_iter().find_map(cpu::kernel).expect("one runs anywhere");
                pass_known_answer(kernel.as_mut(), self.world.hash()).map_err(failed)?;
                kernel
            }
        };
        Ok(self.cpu.insert(kernel).as_mut())
    }

    /// Returns the name of the kernel that gave it.
    pub fn cpu_known_answer(&mut self) -> Result<KernelName, Error> {
        Ok(self.cpu()?.identity().name)
    }

    pub fn hash_on_cpu(&mut self, tiles: Vec<Square>) -> Result<Piece, Error> {
        let batch = self.batch(&tiles);
        let result = self.cpu()?.run(&batch).map_err(failed)?;
        self.confirm(&batch, tiles, result)
    }

    pub fn start(&mut self, tiles: Option<Vec<Square>>) -> Value {
        let batch =
            tiles.as_ref().map_or_else(|| known_answer_batch(self.world.hash()), |tiles| self.batch(tiles));
        self.next_number += 1;
        let reply = json!({"batch": self.next_number, "cells": batch.cells(), "hitCapacity": HIT_CAPACITY});
        self.started.insert(self.next_number, Started { batch, tiles, result: BatchResult::default() });
        reply
    }

    pub fn shader(&mut self, number: u32, workgroup_size: u32) -> Value {
        let batch = &self.started[&number].batch;
        let code = SHADER.source(self.layout.input(batch, 0..batch.cells()).hash_source, workgroup_size);
        json!({"kernel": SHADER.name, "code": code, "outputBytes": self.layout.output_bytes()})
    }

    /// The contents of the buffers that the shader reads, in the order of their bindings.
    pub fn input(&mut self, number: u32, cells: Range<u32>) -> Reply {
        let input = self.layout.input(&self.started[&number].batch, cells);
        let buffers = [
            bytemuck::bytes_of(&input.job),
            bytemuck::cast_slice(&input.tiles),
            bytemuck::cast_slice(&input.numbers),
        ];
        let lengths = buffers.map(<[u8]>::len);
        let value =
            json!({"lengths": lengths, "columns": input.job.columns, "columnBytes": input.column_bytes});
        Reply { value, bytes: buffers.concat() }
    }

    /// Returns false if nominees were lost, and the cells must be hashed again in halves.
    pub fn read(&mut self, number: u32, output: &[u8]) -> Result<bool, Error> {
        let Started { batch, result, .. } = self.started.get_mut(&number).expect("the batch was started");
        let words: Vec<u32> = output.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        self.layout.read(batch, &words, result).map_err(failed)
    }

    pub fn finish(&mut self, number: u32) -> Result<Piece, Error> {
        let Started { batch, tiles, result } = self.started.remove(&number).expect("the batch was started");
        match tiles {
            Some(tiles) => self.confirm(&batch, tiles, result),
            None => check_known_answer(&batch, result).map(|()| Piece::default()).map_err(failed),
        }
    }
}

impl ChunkScanner for Hasher {
    fn planets_in(&mut self, world: &World, chunks: Vec<Square>) -> Result<Vec<Planet>, Error> {
        let hits = if chunks.is_empty() { Vec::new() } else { self.hash_on_cpu(chunks)?.hits };
        let mut terrain = world.terrain();
        Ok(hits.into_iter().filter_map(|hit| terrain.planet(hit.at, hit.id)).collect())
    }
}
