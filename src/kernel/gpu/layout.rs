//! The contents of the buffers that `shaders/scan.wgsl` reads and writes. The CUDA kernels use the same buffers.

use crate::{
    game::hash::{Fr, KeyedHash, LocationId, modulus},
    kernel::{
        Batch, BatchResult, Fault,
        field::{Radix, Words},
        rounds::{self, ShaderRounds},
    },
};
use bytemuck::{Pod, Zeroable};
use num_bigint::BigUint;
use std::{iter, ops::Range};

/// How many candidates one dispatch can return. A candidate is a cell that passed the shader's approximate
/// comparison with the bound.
pub const HIT_CAPACITY: u32 = 16384;
/// The shader's `fraction` function estimates id / p, where p is the field's modulus, with this many bits.
pub const FRACTION_BITS: u32 = 28;
/// The largest error of that estimate, in units of its last bit. The estimate may be too high, but is never
/// too low.
pub const FRACTION_MARGIN: u32 = 64;
const WORD_BYTES: u64 = 4;

/// The shader's `Job` struct. `shaders/scan.wgsl` explains each field.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Job {
    pub first_cell: u32,
    pub end_cell: u32,
    pub columns: u32,
    tiles: u32,
    constants: u32,
    probe: u32,
    pub bound: u32,
    capacity: u32,
}

/// The shader's `Tile` struct.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Tile {
    first_cell: u32,
    height: u32,
    first_column: u32,
    corner: u32,
}

/// What the shader needs to hash some of a batch's cells.
pub struct Input {
    /// The batch's hash, as WGSL.
    pub hash_source: &'static str,
    pub job: Job,
    pub tiles: Vec<Tile>,
    /// The hash's constants, the numbers from 0 up to the longest side of a tile, and each tile's x and y.
    pub numbers: Vec<u32>,
    /// The size of the buffer in which the shader stores the work that is shared by each column's cells.
    pub column_bytes: u64,
}

/// Translates between batches and buffers.
pub struct Layout {
    radix: Radix,
    /// How many limbs a candidate's hash has.
    hash_limbs: usize,
    latest: Option<PreparedHash>,
    /// The limbs of 0, 1, 2 and so on. The shader adds these numbers to a tile's corner. The host therefore
    /// converts only two numbers for each tile, whatever the tile's size.
    offsets: Vec<u32>,
    /// To convert a hash to an id, its limbs are packed into groups that each fit a `u128`. The id is the
    /// sum of each group's value times the group's weight here.
    weights: Vec<Fr>,
}

struct PreparedHash {
    hash: KeyedHash,
    rounds: ShaderRounds,
    constant_words: Vec<u32>,
}

impl Layout {
    /// The size of the two counts at the start of the output. Only they need clearing before a dispatch.
    pub const COUNT_BYTES: u64 = 2 * WORD_BYTES;

    /// For a shader, which reports each candidate's hash as a product that has not been reduced.
    pub fn new(radix: Radix) -> Self {
        Self::with_hashes(radix, 2 * radix.limbs, radix.factor() * radix.factor())
    }

    /// For a CUDA kernel, which reports each candidate's hash as a number in Montgomery form.
    pub fn for_cuda(radix: Radix) -> Self {
        Self::with_hashes(radix, radix.limbs, radix.factor())
    }

    /// Each reported hash has `hash_limbs` limbs, and equals the id times `hash_factor`, modulo p.
    fn with_hashes(radix: Radix, hash_limbs: usize, hash_factor: Fr) -> Self {
        let group_factor = Fr::from(1_u128 << (limbs_in_a_group(radix) as u32 * radix.bits));
        let lowest = Fr::from(1) / hash_factor;
        let weights = iter::successors(Some(lowest), |weight| Some(*weight * group_factor));
        let groups = hash_limbs.div_ceil(limbs_in_a_group(radix));
        Self { radix, hash_limbs, latest: None, offsets: Vec::new(), weights: weights.take(groups).collect() }
    }

    pub fn input(&mut self, batch: &Batch, cells: Range<u32>) -> Input {
        let radix = self.radix;
        let number_words = radix.limbs * words_in_a_limb(radix);
        self.latest.take_if(|prepared| prepared.hash != batch.hash);
        let PreparedHash { rounds, constant_words, .. } = self.latest.get_or_insert_with(|| {
            let rounds = rounds::for_shader(batch.hash, radix);
            let constant_words = words(radix, radix.scale(rounds.constants.iter().copied())).collect();
            PreparedHash { hash: batch.hash, rounds, constant_words }
        });

        let longest_side = batch.tiles().map(|(tile, _)| tile.width().max(tile.height())).max().unwrap_or(0);
        let offset_words = longest_side as usize * number_words;
        if self.offsets.len() < offset_words {
            self.offsets = words(radix, radix.scale_run(0.into(), longest_side)).collect();
        }
        let mut numbers = [constant_words.as_slice(), &self.offsets[..offset_words]].concat();

        let mut corner = (numbers.len() / number_words) as u32;
        let mut tiles = Vec::new();
        let mut columns = 0;
        for (tile, first_cell) in batch.tiles() {
            tiles.push(Tile { first_cell, height: tile.height() as u32, first_column: columns, corner });
            columns += tile.width() as u32;
            corner += 2;
        }
        let corners = batch.tiles().flat_map(|(tile, _)| [tile.x0.into(), tile.y0.into()]);
        numbers.extend(words(radix, radix.scale(corners)));

        let job = Job {
            first_cell: cells.start,
            end_cell: cells.end,
            columns,
            tiles: tiles.len() as u32,
            constants: rounds.constants.len() as u32,
            probe: batch.probe(),
            bound: fraction(batch.bound).saturating_add(FRACTION_MARGIN),
            capacity: HIT_CAPACITY,
        };
        let column_bytes =
            u64::from(columns) * (rounds.numbers_per_column * number_words) as u64 * WORD_BYTES;
        Input { hash_source: rounds.source, job, tiles, numbers, column_bytes }
    }

    /// The size of the shader's `Output` struct: two counts, the probe's fraction, and each candidate's cell
    /// and hash.
    pub fn output_bytes(&self) -> u64 {
        WORD_BYTES * (3 + u64::from(HIT_CAPACITY) * self.candidate_words() as u64)
    }

    fn candidate_words(&self) -> usize {
        1 + self.hash_limbs * words_in_a_limb(self.radix)
    }

    /// Adds one dispatch's output to `result`. If there were more candidates than the buffer holds, adds
    /// nothing and returns false.
    pub fn read(&self, batch: &Batch, output: &[u32], result: &mut BatchResult) -> Result<bool, Fault> {
        let cells = output[0];
        let count = output[1];
        let probe_fraction = output[2];
        if count > cells {
            return Err(Fault::Wrong(format!("it reported {count} of {cells} cells")));
        }
        if count > HIT_CAPACITY {
            return Ok(false);
        }
        result.cells = result.cells.saturating_add(cells);
        for candidate in output[3..].chunks(self.candidate_words()).take(count as usize) {
            let cell = candidate[0];
            if cell >= batch.cells() {
                return Err(Fault::Wrong("a cell is out of range".into()));
            }
            let id = self.id(&candidate[1..]);
            let excess = || probe_fraction.wrapping_sub(fraction(id)) % (1 << FRACTION_BITS);
            if cell == batch.probe() && (probe_fraction >> FRACTION_BITS != 0 || excess() > FRACTION_MARGIN) {
                return Err(Fault::Wrong("it compares hashes with the bound wrongly".into()));
            }
            batch.add_candidate(result, cell, id);
        }
        Ok(true)
    }

    /// The two ranges in which to hash these cells again, after their candidates did not fit the output.
    pub fn halves(cells: Range<u32>) -> Result<[Range<u32>; 2], Fault> {
        if cells.end - cells.start <= HIT_CAPACITY {
            return Err(Fault::Wrong("it reported more cells than it was given".into()));
        }
        let middle = cells.start.midpoint(cells.end);
        Ok([cells.start..middle, middle..cells.end])
    }

    /// Converts a candidate's hash, as the GPU reports it, to an id.
    pub fn id(&self, hash: &[u32]) -> LocationId {
        let limb_words = words_in_a_limb(self.radix);
        let limb = |words: &[u32]| words.iter().rfold(0, |sum, &word| sum << 32 | u128::from(word));
        let value = |group: &[u32]| {
            group.chunks(limb_words).rfold(0, |sum, words| sum << self.radix.bits | limb(words))
        };
        let groups = hash.chunks(limbs_in_a_group(self.radix) * limb_words);
        groups.zip(&self.weights).map(|(group, weight)| Fr::from(value(group)) * weight).sum::<Fr>().into()
    }
}

fn limbs_in_a_group(radix: Radix) -> usize {
    ((u128::BITS - 1) / radix.bits) as usize
}

/// The exact value that the shader's `fraction` function estimates, rounded down.
pub fn fraction(id: LocationId) -> u32 {
    u32::try_from((BigUint::from_bytes_be(id.bytes()) << FRACTION_BITS) / modulus()).unwrap_or(u32::MAX)
}

/// A limb of more than 32 bits takes two words in a buffer, with the low word first.
fn words_in_a_limb(radix: Radix) -> usize {
    radix.bits.div_ceil(32) as usize
}

/// The numbers as a buffer holds them.
fn words(radix: Radix, numbers: impl Iterator<Item = Words>) -> impl Iterator<Item = u32> {
    let limbs = numbers.flat_map(move |number| (0..radix.limbs).map(move |limb| radix.limb(&number, limb)));
    limbs.flat_map(move |limb| [limb as u32, (limb >> 32) as u32].into_iter().take(words_in_a_limb(radix)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{game::hash::Mimc, geometry::Rect, kernel::gpu::Shader};

    #[test]
    fn a_wrong_estimate_of_the_probe_is_a_fault() {
        let layout = Layout::new(Shader::NARROW.radix);
        let product = vec![1234; 2 * Shader::NARROW.radix.limbs];
        let id = layout.id(&product);
        let batch = Batch::new(Mimc::new(1, 2).into(), id, vec![Rect::new(0, 0, 1, 1).unwrap()]);
        let is_accepted = |estimate| {
            let output = [vec![1, 1, estimate, batch.probe()], product.clone()].concat();
            layout.read(&batch, &output, &mut BatchResult::default()).is_ok()
        };
        let exact = fraction(id);
        assert_eq!([exact, exact + FRACTION_MARGIN].map(is_accepted), [true; 2]);
        let wrong = [exact - 1, exact + FRACTION_MARGIN + 1, exact + (1 << FRACTION_BITS)];
        assert_eq!(wrong.map(is_accepted), [false; 3]);
    }
}
