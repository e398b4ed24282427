//! Rust twins of the shaders in `shaders/hash/`, line for line, over any model of their arithmetic.

use crate::{
    arithmetic::{Arithmetic, GREATEST_MULTIPLE, SHRUNK_SUM_EXCESS, SHRUNK_SUM_SHARE},
    program::Program,
};
use dfmap::{
    Coord,
    internal::{
        hash::{Fr, KeyedHash},
        kernel::{
            field::Radix,
            rounds::{self, FIXED_MULTIPLIERS},
        },
    },
};
use std::cell::Cell;

/// What a file in `shaders/field/` offers.
pub trait Functions {
    type Number: Clone;

    fn encode(&self, value: Fr) -> Self::Number;

    /// Calls the WGSL function of this name.
    fn call(&self, name: &str, arguments: &[&Self::Number]) -> Self::Number;
}

/// `scan.wgsl`, for one cell.
pub fn hash<F: Functions>(functions: &F, hash: KeyedHash, at: Coord) -> F::Number {
    let numbers: Vec<_> =
        rounds::for_shader(hash).constants.into_iter().map(|n| functions.encode(n)).collect();
    // The cell is one step in from its tile's corner.
    let moved = |coordinate: i32| {
        let corner = functions.encode((i64::from(coordinate) - 1).into());
        functions.call("add", &[&corner, &functions.encode(1.into())])
    };
    let x = moved(at.x);
    let y = moved(at.y);
    let id = match hash {
        KeyedHash::Mimc(_) => mimc(functions, &numbers, x, y),
        KeyedHash::Poseidon2(_) => poseidon2(functions, &numbers, x, y),
    };
    functions.call("unscale", &[&id])
}

fn mimc<F: Functions>(f: &F, numbers: &[F::Number], x: F::Number, y: F::Number) -> F::Number {
    let run_rounds = |start: [F::Number; 2], steps: &[F::Number]| {
        steps.iter().fold(start, |[previous, current], step| {
            let t = f.call("narrowed", &[&current]);
            let fourth = f.call("square", &[&f.call("square", &[&t])]);
            [t.clone(), f.call("multiply_add", &[&fourth, &t, &previous, step])]
        })
    };
    let (column_steps, cell_steps) = numbers[2..].split_at((numbers.len() - 1) / 2);
    let [left, right] = run_rounds([numbers[0].clone(), f.call("add", &[&numbers[1], &x])], column_steps);
    let [_, id] = run_rounds([right, f.call("add", &[&left, &y])], cell_steps);
    id
}

fn poseidon2<F: Functions>(f: &F, numbers: &[F::Number], x: F::Number, y: F::Number) -> F::Number {
    let add = |a: &F::Number, b: &F::Number| f.call("add", &[a, b]);
    let twice = |a: &F::Number| add(a, a);
    let full_mix = |[a, b, c, d]: &[F::Number; 4]| {
        let low = add(a, b);
        let high = add(c, d);
        let low_heavy = add(&twice(b), &high);
        let high_heavy = add(&twice(d), &low);
        let second = add(&twice(&twice(&low)), &low_heavy);
        let fourth = add(&twice(&twice(&high)), &high_heavy);
        [add(&second, &high_heavy), second, add(&fourth, &low_heavy), fourth]
    };
    let zero = f.encode(0.into());
    let mut s = full_mix(&[numbers[0].clone(), x, y, numbers[1].clone()]);
    for (i, constant) in numbers[2..].iter().enumerate() {
        let base = add(&s[0], constant);
        let fourth = f.call("square", &[&f.call("square", &[&base])]);
        s[0] = f.call("multiply_add", &[&fourth, &base, &zero, &zero]);
        if (16..72).contains(&i) {
            let sum = f.call("shrunk_sum", &s.each_ref());
            s = [0, 1, 2, 3].map(|word| f.call(&format!("multiply_fixed{word}_add"), &[&s[word], &sum]));
        } else {
            s.rotate_left(1);
            if i % 4 == 3 {
                s = full_mix(&s);
            }
        }
    }
    s[0].clone()
}

/// Runs the generated functions on real limbs, and counts their multiplications into an accumulator.
pub struct Limbs {
    radix: Radix,
    programs: Vec<Program>,
    pub products: Cell<usize>,
}

impl Limbs {
    pub fn new(radix: Radix) -> Self {
        Self { radix, programs: Arithmetic::new(radix).programs(), products: Cell::new(0) }
    }
}

impl Functions for Limbs {
    type Number = Vec<u64>;

    fn encode(&self, value: Fr) -> Vec<u64> {
        let words = self.radix.scale([value]).next().unwrap();
        (0..self.radix.limbs).map(|limb| self.radix.limb(&words, limb)).collect()
    }

    fn call(&self, name: &str, arguments: &[&Vec<u64>]) -> Vec<u64> {
        let program = self.programs.iter().find(|program| program.name == name).unwrap();
        self.products.update(|count| count + program.products());
        program.run(&arguments.iter().map(|limbs| limbs.as_slice()).collect::<Vec<_>>())
    }
}

/// Follows the bounds that the functions state, as multiples of p, and panics at one that is too large.
pub struct Bounds(pub Radix);

impl Functions for Bounds {
    type Number = f64;

    fn encode(&self, value: Fr) -> f64 {
        if value == 0.into() { 0.0 } else { 1.0 }
    }

    fn call(&self, name: &str, arguments: &[&f64]) -> f64 {
        let Radix { bits, limbs } = self.0;
        // p is below 2^254.
        let factor = 2_f64.powi(bits as i32 * limbs as i32 - 254);
        let bound = match (name, arguments) {
            ("narrowed", [a]) => **a,
            ("add", [a, b]) => *a + *b,
            ("square", [a]) => *a * *a / factor + 1.0,
            ("multiply_add", [a, b, c, d]) => *a * *b / factor + *c + *d + 1.0,
            ("shrunk_sum", terms) => {
                terms.iter().copied().sum::<f64>() / f64::from(SHRUNK_SUM_SHARE) + SHRUNK_SUM_EXCESS
            }
            ("unscale", [_]) => 1.0,
            (_, [_, addend])
                if (0..FIXED_MULTIPLIERS.len()).any(|i| name == format!("multiply_fixed{i}_add")) =>
            {
                limbs as f64 + 1.0 + *addend
            }
            _ => panic!("no function {name} takes {} arguments", arguments.len()),
        };
        assert!(bound < GREATEST_MULTIPLE as f64, "{name} may reach {bound}p");
        bound
    }
}
