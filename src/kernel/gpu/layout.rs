//! The contents of the buffers that `shaders/scan.wgsl` reads and writes.

use crate::{
    hash::{Fr, KeyedHash},
    kernel::{
        Batch, BatchResult, Fault, Radix, Schedule,
        limbs::{column_starts, words},
    },
};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

/// How many nominees one dispatch can return.
pub const HIT_CAPACITY: u32 = 16384;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Job {
    pub first_cell: u32,
    pub end_cell: u32,
    pub columns: u32,
    tiles: u32,
    rounds: u32,
    probe: u32,
    bound: u32,
    capacity: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Tile {
    first_cell: u32,
    height: u32,
    first_column: u32,
    first_row: u32,
}

/// What the shader needs to hash some of a batch's cells.
pub struct Input {
    pub job: Job,
    pub tiles: Vec<Tile>,
    /// The column steps, the cell steps, each column's start and each row's y.
    pub numbers: Vec<u32>,
}

/// Translates between batches and buffers.
pub struct Layout {
    radix: Radix,
    /// The hash that `steps` belongs to.
    hash: Option<KeyedHash>,
    steps: Vec<u32>,
}

impl Layout {
    pub fn new(radix: Radix) -> Self {
        Self { radix, hash: None, steps: Vec::new() }
    }

    pub fn input(&mut self, batch: &Batch, cells: Range<u32>) -> Input {
        if self.hash.replace(batch.hash) != Some(batch.hash) {
            let Schedule { column, cell } = Schedule::new(batch.hash.mimc());
            self.steps = self.encode(column.into_iter().chain(cell)).collect();
        }
        let mut numbers = self.steps.clone();
        let xs = batch.tiles().flat_map(|(tile, _)| tile.x0..tile.x1);
        numbers.extend(self.encode(column_starts(batch.hash.mimc(), xs)));

        let (mut tiles, mut columns, mut row) = (Vec::new(), 0, (numbers.len() / self.radix.limbs) as u32);
        for (tile, first_cell) in batch.tiles() {
            tiles.push(Tile {
                first_cell,
                height: tile.height() as u32,
                first_column: columns,
                first_row: row,
            });
            columns += tile.width() as u32;
            row += tile.height() as u32;
        }
        numbers.extend(self.encode(batch.tiles().flat_map(|(tile, _)| tile.y0..tile.y1).map(Fr::from)));

        let job = Job {
            first_cell: cells.start,
            end_cell: cells.end,
            columns,
            tiles: tiles.len() as u32,
            rounds: batch.hash.mimc().rounds as u32,
            probe: batch.probe(),
            bound: (words(batch.bound)[3] >> 32) as u32,
            capacity: HIT_CAPACITY,
        };
        Input { job, tiles, numbers }
    }

    fn encode(&self, values: impl Iterator<Item = Fr>) -> impl Iterator<Item = u32> {
        let radix = self.radix;
        radix
            .scale(values)
            .flat_map(move |words| (0..radix.limbs).map(move |limb| radix.limb(&words, limb) as u32))
    }

    pub fn prefix_bytes(&self, columns: u32) -> u64 {
        u64::from(columns) * 2 * 4 * self.radix.limbs as u64
    }

    pub fn output_bytes(&self) -> u64 {
        4 * (2 + u64::from(HIT_CAPACITY) * (1 + self.radix.limbs as u64))
    }

    /// Adds one dispatch's output to `report`. Returns false, adding nothing, if nominees were lost.
    pub fn read(&self, batch: &Batch, output: &[u32], report: &mut BatchResult) -> Result<bool, Fault> {
        let (cells, count) = (output[0], output[1]);
        if count > cells {
            return Err(Fault::Wrong(format!("it nominated {count} of {cells} cells")));
        }
        if count > HIT_CAPACITY {
            return Ok(false);
        }
        report.cells = report.cells.saturating_add(cells);
        for nominee in output[2..].chunks(1 + self.radix.limbs).take(count as usize) {
            match self.radix.id(nominee[1..].iter().map(|&limb| limb.into())) {
                Some(id) if nominee[0] < batch.cells() => batch.nominate(report, nominee[0], id),
                _ => return Err(Fault::Wrong("a cell or its hash is out of range".into())),
            }
        }
        Ok(true)
    }
}
