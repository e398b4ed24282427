//! Runs the committed PTX, and each operation alone, in the interpreter.

use crate::{
    ARITHMETICS, HASHES,
    arithmetic::{Arithmetic, Number, shrunk_bound, split},
    code::{Code, Value},
    interpreter::{self, Entry, Memory},
    path, scan,
};
use dfmap::{
    Coord, LocationId, Rect,
    internal::{
        forks::known_hashes,
        hash::{Fr, KeyedHash, Mimc, Poseidon2, modulus},
        kernel::{
            Batch, BatchResult, check_known_answer,
            field::Radix,
            gpu::{HIT_CAPACITY, Input, Layout},
            known_answer_batch,
            rounds::FIXED_MULTIPLIERS,
        },
    },
};
use num_bigint::BigUint;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use std::{collections::HashMap, fs};

const BLOCK_SIZE: u32 = 64;

fn upload(memory: &mut Memory, bytes: &[u8]) -> u64 {
    let address = memory.allocate(bytes.len());
    memory.bytes(address, bytes.len()).unwrap().copy_from_slice(bytes);
    address
}

/// A number as memory holds it.
fn to_bytes(radix: Radix, number: &BigUint) -> Vec<u8> {
    let limb_bytes = |limb: u64| limb.to_le_bytes().into_iter().take(radix.bits.div_ceil(32) as usize * 4);
    split(radix, number).into_iter().flat_map(limb_bytes).collect()
}

/// One committed file.
struct Kernels {
    entries: HashMap<String, Entry>,
    layout: Layout,
    radix: Radix,
}

impl Kernels {
    /// The files for this hash, one for each arithmetic.
    fn all(hash: KeyedHash) -> [Self; 2] {
        let hash = HASHES[usize::from(matches!(hash, KeyedHash::Poseidon2(_)))];
        ARITHMETICS.map(|arithmetic| Self {
            entries: interpreter::parse(&fs::read_to_string(path(hash, arithmetic)).unwrap()).unwrap(),
            layout: Layout::for_cuda(arithmetic.radix()),
            radix: arithmetic.radix(),
        })
    }

    /// Runs both kernels, and returns the output buffer.
    fn dispatch(&self, input: &Input) -> Vec<u32> {
        let mut memory = Memory::default();
        let output_bytes = self.layout.output_bytes() as usize;
        let parameters = [
            upload(&mut memory, bytemuck::bytes_of(&input.job)),
            upload(&mut memory, bytemuck::cast_slice(&input.tiles)),
            upload(&mut memory, bytemuck::cast_slice(&input.numbers)),
            memory.allocate(input.column_bytes as usize),
            memory.allocate(output_bytes),
        ];
        memory.bytes(parameters[4], 8).unwrap().fill(0);
        let cells = input.job.end_cell - input.job.first_cell;
        for (name, threads) in [("hash_columns", input.job.columns), ("hash_cells", cells)] {
            let blocks = threads.div_ceil(BLOCK_SIZE);
            self.entries[name].launch(&mut memory, blocks, BLOCK_SIZE, &parameters).unwrap();
        }
        memory
            .bytes(parameters[4], output_bytes)
            .unwrap()
            .chunks(4)
            .map(bytemuck::pod_read_unaligned)
            .collect()
    }

    /// Hashes the batch in two dispatches, as the host does when one dispatch has too many candidates.
    fn run(&mut self, batch: &Batch) -> BatchResult {
        let mut result = BatchResult::default();
        let middle = batch.cells() / 2;
        for cells in [0..middle, middle..batch.cells()] {
            let input = self.layout.input(batch, cells);
            assert_eq!(self.layout.read(batch, &self.dispatch(&input), &mut result), Ok(true));
        }
        result
    }
}

/// The bound that every id is below.
fn no_bound() -> LocationId {
    "f".repeat(64).parse().unwrap()
}

fn rect(x0: i64, y0: i64, width: i64, height: i64) -> Rect {
    Rect::new(x0, y0, x0 + width, y0 + height).unwrap()
}

/// Numbers up to `greatest`: beside each multiple of p, with limbs at their extremes, and at random.
fn edge_values(radix: Radix, greatest: &BigUint) -> Vec<BigUint> {
    let one = || BigUint::from(1_u32);
    let lower_bits = radix.bits as usize * (radix.limbs - 1);
    let lower_limbs = (one() << lower_bits) - 1_u32;
    let mut values =
        vec![BigUint::ZERO, one(), greatest.clone(), (greatest >> lower_bits << lower_bits) - 1_u32];
    for multiple in (1..85_u32).map(|times| modulus() * times) {
        let full = &multiple | &lower_limbs;
        values.extend([&multiple - 1_u32, &full + 1_u32, full, multiple]);
    }
    for shift in (0..radix.limbs).map(|limb| limb * radix.bits as usize) {
        values.extend([one() << shift, (one() << shift) - 1_u32, BigUint::from(radix.mask()) << shift]);
    }
    let mut random = Pcg64::seed_from_u64(1);
    for _ in 0..8 {
        let mut bytes = [0; 40];
        random.fill_bytes(&mut bytes);
        values.push(BigUint::from_bytes_le(&bytes) % greatest);
    }
    values.retain(|value| value <= greatest);
    values
}

#[test]
fn the_committed_files_are_current() {
    for hash in HASHES {
        for arithmetic in ARITHMETICS {
            let path = path(hash, arithmetic);
            let is_current = fs::read_to_string(&path).unwrap() == scan::module(hash, arithmetic);
            assert!(is_current, "{} is stale: run `cargo run --example generate-ptx`", path.display());
        }
    }
}

#[test]
fn every_known_hash_passes_the_known_answer_test() {
    for hash in known_hashes(115) {
        let batch = known_answer_batch(hash);
        for mut kernels in Kernels::all(hash) {
            assert_eq!(check_known_answer(&batch, kernels.run(&batch)), Ok(()), "{hash}");
        }
    }
}

#[test]
fn whole_hashes_equal_the_references_at_the_ends_of_the_keys_rounds_and_coordinates() {
    let (least, most) = (i64::from(i32::MIN), i64::from(i32::MAX));
    let tiles = vec![
        rect(least, least, 2, 1),
        rect(most, most - 1, 1, 2),
        rect(-1, -1, 2, 3),
        rect(7, 9, 1, 1),
        rect(9, 7, 1, 1),
    ];
    let mut hashes = [known_hashes(0), known_hashes(u64::MAX)].concat();
    hashes.extend([Mimc::new(1, 2), Mimc::new(1, 3), Mimc::new(1, 6).in_layer(9)].map(KeyedHash::from));
    let mut batches: Vec<_> =
        hashes.into_iter().map(|hash| Batch::new(hash, no_bound(), tiles.clone())).collect();
    let tallest = rect(5, -9000, 1, Batch::MAX_HEIGHT as i64);
    batches.push(Batch::new(Mimc::new(1, 2).into(), no_bound(), vec![tallest]));
    for batch in batches {
        for mut kernels in Kernels::all(batch.hash) {
            let hits = batch.verify(kernels.run(&batch)).unwrap();
            assert_eq!(hits.len(), batch.cells() as usize, "{:?}", batch.hash);
        }
    }
}

/// No coordinate has such limbs in Montgomery form, so the test writes them into the buffer itself.
#[test]
fn whole_hashes_are_exact_when_x_and_y_have_extreme_limbs() {
    for hash in [Mimc::new(0, 5).into(), Poseidon2::new(0).into()] {
        let reference = |x: Fr, y: Fr| match hash {
            KeyedHash::Mimc(mimc) => {
                [x, y]
                    .into_iter()
                    .fold(mimc.start(), |mut state, input| {
                        state.left += input;
                        mimc.absorb(state, 0)
                    })
                    .left
            }
            KeyedHash::Poseidon2(_) => {
                Poseidon2::permute([Fr::from(0), x, y, Poseidon2::empty_state(3)[3]])[0]
            }
        };
        let batch = Batch::new(hash, no_bound(), vec![rect(0, 0, 1, 1)]);
        for mut kernels in Kernels::all(hash) {
            let radix = kernels.radix;
            let values = edge_values(radix, &(modulus() - 1_u32));
            for (x, y) in values.iter().zip(values.iter().rev()) {
                let mut input = kernels.layout.input(&batch, 0..1);
                let corner = [to_bytes(radix, x), to_bytes(radix, y)].concat();
                let numbers: &mut [u8] = bytemuck::cast_slice_mut(&mut input.numbers);
                numbers.rchunks_mut(corner.len()).next().unwrap().copy_from_slice(&corner);

                let mut result = BatchResult::default();
                kernels.layout.read(&batch, &kernels.dispatch(&input), &mut result).unwrap();
                let [x, y] = [x, y].map(|value| Fr::from(value.clone()) / radix.factor());
                assert_eq!(result.probe, Some(reference(x, y).into()), "{hash} of {x}, {y}");
            }
        }
    }
}

#[test]
fn an_id_just_below_the_bound_is_a_hit_and_other_cells_are_not_reported() {
    let hash = KeyedHash::from(Mimc::new(7, 3));
    let tile = rect(0, 0, 4, 8);
    let mut ids: Vec<_> = tile.coords().map(|at: Coord| hash.id(at)).collect();
    ids.sort();
    for mut kernels in Kernels::all(hash) {
        for (lower_ids, id) in ids.iter().enumerate() {
            let bound = Fr::from(BigUint::from_bytes_be(id.bytes()) + 1_u32).into();
            let batch = Batch::new(hash, bound, vec![tile]);
            assert_eq!(batch.verify(kernels.run(&batch)).unwrap().len(), lower_ids + 1);

            let input = kernels.layout.input(&batch, 0..batch.cells());
            let is_probe_extra = hash.id(batch.coord(batch.probe())) > *id;
            assert_eq!(kernels.dispatch(&input)[1] as usize, lower_ids + 1 + usize::from(is_probe_extra));
        }
    }
}

#[test]
fn candidates_beyond_the_buffer_are_counted_and_not_written() {
    let hash = Mimc::new(1, 2).into();
    let batch = Batch::new(hash, no_bound(), vec![rect(0, 0, 129, 128)]);
    assert!(batch.cells() > HIT_CAPACITY);
    for mut kernels in Kernels::all(hash) {
        let input = kernels.layout.input(&batch, 0..batch.cells());
        assert_eq!(kernels.dispatch(&input)[..2], [batch.cells(); 2]);
    }
}

/// Runs one operation on every pair of edge values. Its result must equal `expected` modulo p, and must keep to
/// the bounds that the generator claims for it.
fn check_operation(
    arithmetic: &dyn Arithmetic,
    greatest: [&BigUint; 2],
    operation: impl Fn(&mut Code, &Number, &Number) -> Number,
    expected: impl Fn(Fr, Fr) -> Fr,
) {
    let radix = arithmetic.radix();
    let size = arithmetic.number_bytes();
    let limb_size = size as usize / radix.limbs;
    let mut code = Code::default();
    let address = code.parameter("numbers");
    let [a, b] = [0, 1].map(|index| Number {
        greatest: greatest[index].clone(),
        ..arithmetic.load(&mut code, address, index as u64)
    });
    let result = operation(&mut code, &a, &b);
    for (&limb, offset) in result.limbs.iter().zip((0..).step_by(limb_size)) {
        code.store(&[limb], address, offset);
    }
    let entries = interpreter::parse(&code.into_entry("operation", &["numbers"])).unwrap();

    let [a_values, b_values] = greatest.map(|greatest| edge_values(radix, greatest));
    for (a, b) in a_values.iter().flat_map(|a| b_values.iter().map(move |b| (a, b))) {
        let mut memory = Memory::default();
        let address = upload(&mut memory, &[to_bytes(radix, a), to_bytes(radix, b)].concat());
        entries["operation"].launch(&mut memory, 1, 1, &[address]).unwrap();
        let bytes = memory.bytes(address, size as usize).unwrap();
        let limbs: Vec<_> = bytes.chunks(limb_size).map(BigUint::from_bytes_le).collect();
        let value = limbs.iter().rfold(BigUint::ZERO, |sum, limb| (sum << radix.bits) + limb);
        assert!(value <= result.greatest, "{a:#x}, {b:#x}");
        assert!(limbs.iter().all(|limb| *limb <= result.greatest_limb.into()), "{a:#x}, {b:#x}");
        assert_eq!(Fr::from(value), expected(a.clone().into(), b.clone().into()), "{a:#x}, {b:#x}");
    }
}

#[test]
fn each_operation_is_exact_and_keeps_its_bounds_on_edge_values() {
    for arithmetic in ARITHMETICS {
        let radix = arithmetic.radix();
        let r = radix.factor();
        let shrunk = &shrunk_bound();
        let largest = &((BigUint::from(1_u32) << (radix.bits as usize * radix.limbs)) - 1_u32);
        let large = &(modulus() * 5_u32);

        check_operation(arithmetic, [largest, shrunk], |code, a, _| arithmetic.shrink(code, a), |a, _| a);
        check_operation(arithmetic, [large, large], |code, a, b| arithmetic.add(code, a, b), |a, b| a + b);
        let shrunk_sum = |code: &mut Code, a: &Number, b: &Number| {
            let doubled = arithmetic.double(code, a);
            let sum = arithmetic.add(code, &doubled, b);
            arithmetic.shrink(code, &sum)
        };
        check_operation(arithmetic, [large, large], shrunk_sum, |a, b| a + a + b);

        let square = |code: &mut Code, a: &Number, _: &Number| {
            let a = arithmetic.factor(code, a);
            arithmetic.square(code, &a)
        };
        check_operation(arithmetic, [large, shrunk], square, |a, _| a * a / r);
        let multiply = |code: &mut Code, a: &Number, b: &Number| {
            let [a, b] = [a, b].map(|number| arithmetic.factor(code, number));
            arithmetic.multiply(code, &a, &b)
        };
        check_operation(arithmetic, [shrunk, shrunk], multiply, |a, b| a * b / r);

        for word in [0, 1, u32::MAX] {
            let multiply_word = |code: &mut Code, a: &Number, _: &Number| {
                let a = arithmetic.factor(code, a);
                arithmetic.multiply_word(code, &a, Value::Integer(word.into()))
            };
            check_operation(arithmetic, [shrunk, shrunk], multiply_word, |a, _| {
                a * Fr::from(word) / radix.base()
            });
        }
        for &multiplier in FIXED_MULTIPLIERS {
            let multiply_fixed = |code: &mut Code, a: &Number, _: &Number| {
                let a = arithmetic.factor(code, a);
                arithmetic.multiply_fixed(code, &a, multiplier)
            };
            check_operation(arithmetic, [shrunk, shrunk], multiply_fixed, |a, _| a * multiplier);
        }
    }
}

#[test]
fn the_interpreter_refuses_what_a_card_would_get_wrong_in_silence() {
    let run = |lines: &str| {
        let text =
            format!(".visible .entry test(.param .u64 at)\n{{\nld.param.u64 %d0, [at];\n{lines}\n}}\n");
        let mut memory = Memory::default();
        let address = memory.allocate(8);
        interpreter::parse(&text)?["test"].launch(&mut memory, 1, 1, &[address])
    };
    assert_eq!(run("ld.global.u32 %r0, [%d0+4];"), Ok(()));
    for (lines, complaint) in [
        ("ld.global.u32 %r0, [%d0+8];", "not allocated"),
        ("ld.global.u32 %r0, [%d0+2];", "misaligned"),
        ("addc.u32 %r0, 1, 1;", "not set"),
        ("add.cc.u32 %r0, 0xffffffff, 1;\naddc.u32 %r1, 0xffffffff, 0;", "carry was lost"),
        ("sub.cc.u32 %r0, 0, 1;\nsubc.u32 %r1, 0, 0;", "carry was lost"),
        ("fma.rz.f64 %d1, 0d3fe0000000000000, 0d0, 0d0;", "no whole number"),
        ("popc.b32 %r0, 1;", "unknown instruction"),
    ] {
        assert!(run(lines).unwrap_err().contains(complaint), "{lines}");
    }
}
