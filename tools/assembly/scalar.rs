//! The scalar half of the ARM kernel. It computes the same numbers as `src/kernel/field/portable.rs`, so the
//! same bounds hold. In particular, a reduced product is below R, so no partial sum can carry out of the top
//! limb.

use crate::{
    arm::{A, B, Code, Kind, RESULT, SCALAR, SHRINK_TABLE, STEP},
    program::Value,
};
use dfmap::internal::kernel::field::Radix;
use std::array;

const RADIX: Radix = Radix { bits: 64, limbs: 4 };

type Number = [Value; 4];

/// result = a * a, for the cell that is `offset` bytes into `result` and `a`.
pub fn square(code: &mut Code, offset: usize) {
    let a = read(code, A, offset);
    // Columns 1 to 6 of the products of different limbs.
    let mut t = Vec::new();
    for i in 0..3 {
        add_row(code, &mut t, 2 * i, a[i], &a[i + 1..]);
    }
    let doubled = add(code, &t, &t, true);
    let diagonal: Vec<_> =
        a.iter().flat_map(|&limb| [low(code, limb, limb), high(code, limb, limb)]).collect();
    let mut t = add(code, &doubled, &diagonal[1..], false);
    t.insert(0, diagonal[0]);
    let square = reduce(code, &t);
    write(code, offset, &square);
}

/// result += a * b + step, shrunk.
pub fn multiply_add(code: &mut Code, offset: usize, step_offset: usize) {
    let a = read(code, A, offset);
    let b = read(code, B, offset);
    let mut t = Vec::new();
    for (i, &limb) in a.iter().enumerate() {
        add_row(code, &mut t, i, limb, &b);
    }
    let product = reduce(code, &t);
    let previous = read(code, RESULT, offset);
    let step = read(code, STEP, step_offset);
    let addend = add(code, &previous, &step, false);
    let sum = add(code, &addend, &product, true);

    let index = code.scalar(Kind::Other, "extr x{0}, x{1}, x{2}, #59", &[sum[4], sum[3]]);
    let entry = code.scalar(Kind::Other, &format!("add x{{0}}, {SHRINK_TABLE}, x{{1}}, lsl #5"), &[index]);
    let minus_multiple: Number = array::from_fn(|limb| {
        code.scalar(Kind::Other, &format!("ldr x{{0}}, [x{{1}}, #{}]", 8 * limb), &[entry])
    });
    let shrunk = add(code, &sum[..4], &minus_multiple, false);
    write(code, offset, &shrunk);
}

fn read(code: &mut Code, base: &str, offset: usize) -> Number {
    array::from_fn(|limb| code.read(&SCALAR, base, offset + 8 * limb))
}

fn write(code: &mut Code, offset: usize, number: &[Value]) {
    for (limb, &value) in number.iter().enumerate() {
        code.write_result(offset + 8 * limb, value);
    }
}

/// Reduces eight limbs. The three lowest limbs jump to the fourth limb, and a Montgomery step clears the
/// fourth limb.
fn reduce(code: &mut Code, t: &[Value]) -> Vec<Value> {
    let constant = |code: &mut Code, limbs: [u64; 4]| limbs.map(|limb| code.constant(&SCALAR, limb.into()));
    let mut upper = t[3..].to_vec();
    for (i, &limb) in t[..3].iter().enumerate() {
        let jump = constant(code, RADIX.limb_inverse(3 - i as u32));
        add_row(code, &mut upper, 0, limb, &jump);
    }
    let inverse = code.constant(&SCALAR, RADIX.minus_inverse().into());
    let factor = low(code, upper[0], inverse);
    let p = constant(code, RADIX.modulus());
    add_row(code, &mut upper, 0, factor, &p);
    upper.split_off(1)
}

/// Adds factor * b to `t`, from limb `at` up. Afterwards that part of `t` is one limb longer than b. The
/// total must fit in those limbs.
fn add_row(code: &mut Code, t: &mut Vec<Value>, at: usize, factor: Value, b: &[Value]) {
    let old = t.split_off(at);
    let mut sum: Vec<_> = b.iter().map(|&limb| low(code, factor, limb)).collect();
    if !old.is_empty() {
        sum = add(code, &old, &sum, old.len() == b.len());
    }
    let highs: Vec<_> = b.iter().map(|&limb| high(code, factor, limb)).collect();
    t.push(sum[0]);
    t.extend(add(code, &highs, &sum[1..], false));
}

/// a + b, where b is no longer than a. The result is as long as a, or one limb longer if `keeps_carry`.
fn add(code: &mut Code, a: &[Value], b: &[Value], keeps_carry: bool) -> Vec<Value> {
    assert!((1..=a.len()).contains(&b.len()));
    let mut sum = Vec::new();
    for (index, &limb) in a.iter().enumerate() {
        let name = if index == 0 { "adds" } else { "adcs" };
        sum.push(match b.get(index) {
            Some(&other) => {
                code.scalar(Kind::Carry, &format!("{name} x{{0}}, x{{1}}, x{{2}}"), &[limb, other])
            }
            None => code.scalar(Kind::Carry, "adcs x{0}, x{1}, xzr", &[limb]),
        });
    }
    if keeps_carry {
        sum.push(code.scalar(Kind::Carry, "cset x{0}, cs", &[]));
    }
    sum
}

fn low(code: &mut Code, a: Value, b: Value) -> Value {
    code.scalar(Kind::Multiply, "mul x{0}, x{1}, x{2}", &[a, b])
}

fn high(code: &mut Code, a: Value, b: Value) -> Value {
    code.scalar(Kind::Multiply, "umulh x{0}, x{1}, x{2}", &[a, b])
}
