//! The two kernels of a file, which do the same as the two passes of `shaders/scan.wgsl`.
//!
//! Their five parameters are the addresses of that shader's five buffers, and the shader explains every field.
//! One thing differs: a candidate's hash is a number, and not an unreduced product.

use crate::{
    arithmetic::{Arithmetic, Number},
    code::{Code, Value, Value::Integer, ZERO},
};
use dfmap::internal::{
    hash::{Fr, modulus},
    kernel::{
        field::Radix,
        gpu::{FRACTION_BITS, FRACTION_MARGIN},
    },
};
use num_bigint::BigUint;

const PARAMETERS: [&str; 5] = ["job", "tiles", "numbers", "columns", "output"];

// The offset of each field in the shader's `Job`.
const JOB_FIRST_CELL: u64 = 0;
const JOB_END_CELL: u64 = 4;
const JOB_COLUMNS: u64 = 8;
const JOB_TILES: u64 = 12;
const JOB_CONSTANTS: u64 = 16;
const JOB_PROBE: u64 = 20;
const JOB_BOUND: u64 = 24;
const JOB_CAPACITY: u64 = 28;

// The offset of each field in the shader's `Tile`, and the size of a tile.
const TILE_FIRST_CELL: u64 = 0;
const TILE_HEIGHT: u64 = 4;
const TILE_FIRST_COLUMN: u64 = 8;
const TILE_CORNER: u64 = 12;
const TILE_BYTES: u64 = 16;

// The offset of each field in the shader's `Output`.
const OUTPUT_CELLS: u64 = 0;
const OUTPUT_COUNT: u64 = 4;
const OUTPUT_PROBE_FRACTION: u64 = 8;
const OUTPUT_CANDIDATES: u64 = 12;

/// One hash function. It takes the same constants, and keeps the same numbers for a column, as its shader.
pub trait Hash {
    /// The start of its files' names.
    fn name(&self) -> &'static str;

    fn numbers_per_column(&self) -> u64;

    /// Stores what a tile's cells with one x share, at the address `column`.
    fn hash_column(&self, code: &mut Code, scan: &Scan, column: Value, x: &Number, least_y: &Number);

    /// The id of the cell that is `distance` above the lowest cell of the column at the address `column`.
    fn hash_cell(&self, code: &mut Code, scan: &Scan, column: Value, distance: Value) -> Number;
}

/// What both kernels start with.
pub struct Scan<'a> {
    pub arithmetic: &'a dyn Arithmetic,
    /// The address of the shader's `numbers`, which start with the hash's constants.
    pub numbers: Value,
    pub constant_count: Value,
    job: Value,
}

/// The text of one file.
pub fn module(hash: &dyn Hash, arithmetic: &dyn Arithmetic) -> String {
    let Radix { bits, limbs } = arithmetic.radix();
    format!(
        "// Generated from tools/ptx/ by `cargo run --example generate-ptx`.\n\
         //\n\
         // The hash {}, modulo BN254's scalar prime, on {limbs} limbs of {bits} bits.\n\n\
         .version 7.0\n.target sm_50\n.address_size 64\n\n{}\n{}",
        hash.name(),
        hash_columns(hash, arithmetic).into_entry("hash_columns", &PARAMETERS),
        hash_cells(hash, arithmetic).into_entry("hash_cells", &PARAMETERS),
    )
}

/// The first kernel, in which each thread does the work that depends on one x alone.
fn hash_columns(hash: &dyn Hash, arithmetic: &dyn Arithmetic) -> Code {
    let mut code = Code::default();
    let scan = Scan::new(&mut code, arithmetic);
    let column = thread_number(&mut code);
    scan.return_unless_below(&mut code, column, JOB_COLUMNS);

    let tile = scan.find_tile(&mut code, column, TILE_FIRST_COLUMN);
    let first_column = code.load_word(tile, TILE_FIRST_COLUMN);
    let distance = code.word("sub.u32", &[column, first_column]);
    let corner = code.load_word(tile, TILE_CORNER);
    let corner = scan.number_address(&mut code, corner);
    let [least_x, least_y] = [0, 1].map(|index| arithmetic.load_reduced(&mut code, corner, index));
    let x = scan.moved(&mut code, &least_x, distance);
    let column = scan.column_address(&mut code, hash, column);
    hash.hash_column(&mut code, &scan, column, &x, &least_y);
    code
}

/// The second kernel, in which each thread hashes one cell.
fn hash_cells(hash: &dyn Hash, arithmetic: &dyn Arithmetic) -> Code {
    let mut code = Code::default();
    let scan = Scan::new(&mut code, arithmetic);
    let thread = thread_number(&mut code);
    let first_cell = code.load_word(scan.job, JOB_FIRST_CELL);
    let cell = code.word("add.u32", &[first_cell, thread]);
    scan.return_unless_below(&mut code, cell, JOB_END_CELL);

    let tile = scan.find_tile(&mut code, cell, TILE_FIRST_CELL);
    let [first_cell, height, first_column] =
        [TILE_FIRST_CELL, TILE_HEIGHT, TILE_FIRST_COLUMN].map(|field| code.load_word(tile, field));
    let offset = code.word("sub.u32", &[cell, first_cell]);
    let column = code.word("div.u32", &[offset, height]);
    let distance = code.word("rem.u32", &[offset, height]);
    let column = code.word("add.u32", &[first_column, column]);
    let column = scan.column_address(&mut code, hash, column);
    let id = hash.hash_cell(&mut code, &scan, column, distance);
    scan.report(&mut code, cell, &id);
    code
}

fn thread_number(code: &mut Code) -> Value {
    let parts = ["%ctaid.x", "%ntid.x", "%tid.x"].map(|name| code.word("mov.u32", &[Value::Special(name)]));
    code.word("mad.lo.u32", &parts)
}

impl<'a> Scan<'a> {
    fn new(code: &mut Code, arithmetic: &'a dyn Arithmetic) -> Self {
        let job = code.parameter("job");
        let numbers = code.parameter("numbers");
        Self { arithmetic, numbers, constant_count: code.load_word(job, JOB_CONSTANTS), job }
    }

    /// The address of an element of `numbers`.
    pub fn number_address(&self, code: &mut Code, index: Value) -> Value {
        code.element(self.numbers, index, self.arithmetic.number_bytes())
    }

    /// Loads the constant at the address in the register `cursor`, and moves the cursor to the next constant.
    pub fn next_constant(&self, code: &mut Code, cursor: Value) -> Number {
        let constant = self.arithmetic.load_reduced(code, cursor, 0);
        code.instruction("add.u64", &[cursor, cursor, Integer(self.arithmetic.number_bytes())]);
        constant
    }

    /// A number plus a distance within a tile.
    pub fn moved(&self, code: &mut Code, start: &Number, distance: Value) -> Number {
        let index = code.word("add.u32", &[self.constant_count, distance]);
        let address = self.number_address(code, index);
        let distance = self.arithmetic.load_reduced(code, address, 0);
        self.arithmetic.add(code, start, &distance)
    }

    fn column_address(&self, code: &mut Code, hash: &dyn Hash, column: Value) -> Value {
        let columns = code.parameter("columns");
        code.element(columns, column, hash.numbers_per_column() * self.arithmetic.number_bytes())
    }

    fn return_unless_below(&self, code: &mut Code, value: Value, job_field: u64) {
        let limit = code.load_word(self.job, job_field);
        let is_beyond = code.predicate("setp.ge.u32", &[value, limit]);
        code.return_if(is_beyond);
    }

    /// The address of the last tile whose `field` is at most `index`.
    fn find_tile(&self, code: &mut Code, index: Value, field: u64) -> Value {
        code.comment("A binary search for the tile.");
        let tiles = code.parameter("tiles");
        let low = code.word("mov.b32", &[ZERO]);
        let high = code.load_word(self.job, JOB_TILES);
        code.repeat(|code| {
            let sum = code.word("add.u32", &[low, high]);
            let middle = code.word("shr.u32", &[sum, Integer(1)]);
            let tile = code.element(tiles, middle, TILE_BYTES);
            let start = code.load_word(tile, field);
            let is_later = code.predicate("setp.gt.u32", &[start, index]);
            code.instruction("selp.b32", &[low, low, middle, is_later]);
            code.instruction("selp.b32", &[high, middle, high, is_later]);
            let remaining = code.word("sub.u32", &[high, low]);
            code.predicate("setp.gt.u32", &[remaining, Integer(1)])
        });
        code.element(tiles, low, TILE_BYTES)
    }

    /// Counts the cell as hashed, and reports it if it is the probe or if its id may be below the bound.
    fn report(&self, code: &mut Code, cell: Value, id: &Number) {
        code.comment("The id over p, compared with the bound.");
        let words = self.arithmetic.words(code, id);
        let estimate = fraction(code, self.arithmetic.radix(), &words);
        let output = code.parameter("output");
        let [probe, bound] = [JOB_PROBE, JOB_BOUND].map(|field| code.load_word(self.job, field));
        let is_not_probe = code.predicate("setp.ne.u32", &[cell, probe]);
        let is_too_high = code.predicate("setp.gt.u32", &[estimate, bound]);
        let is_passed_over = code.predicate("and.pred", &[is_not_probe, is_too_high]);
        code.jump_if(is_passed_over, "COUNT");
        code.jump_if(is_not_probe, "REPORT");
        code.store(&[estimate], output, OUTPUT_PROBE_FRACTION);

        code.label("REPORT");
        let slot = code.increment(output, OUTPUT_COUNT);
        let capacity = code.load_word(self.job, JOB_CAPACITY);
        let is_full = code.predicate("setp.ge.u32", &[slot, capacity]);
        code.jump_if(is_full, "COUNT");
        let candidate = code.element(output, slot, 4 + self.arithmetic.number_bytes());
        let fields = [cell].into_iter().chain(words.into_iter().map(|(word, _)| word));
        for (field, offset) in fields.zip((OUTPUT_CANDIDATES..).step_by(4)) {
            code.store(&[field], candidate, offset);
        }

        code.label("COUNT");
        code.increment(output, OUTPUT_CELLS);
    }
}

/// The id that these words stand for, over p, in units of 2^-[`FRACTION_BITS`]. It is too high by up to
/// [`FRACTION_MARGIN`] units, modulo 1.
///
/// The id over p is the sum, modulo 1, of each word times the fraction (its weight / R modulo p) / p. Those
/// fractions are rounded down to 64 bits, and the margin makes up for that.
fn fraction(code: &mut Code, radix: Radix, words: &[(Value, Fr)]) -> Value {
    let dropped_bits = u64::from(64 - FRACTION_BITS);
    let margin = u64::from(FRACTION_MARGIN) << dropped_bits;
    assert!((words.len() as u64) << 32 <= margin);
    let mut sum = Integer(margin);
    for &(word, weight) in words {
        let fraction = (BigUint::from(weight / radix.factor()) << 64_u32) / modulus();
        let word = code.long("cvt.u64.u32", &[word]);
        sum = code.long("mad.lo.u64", &[word, Integer(fraction.try_into().unwrap()), sum]);
    }
    let estimate = code.long("shr.u64", &[sum, Integer(dropped_bits)]);
    code.word("cvt.u32.u64", &[estimate])
}
