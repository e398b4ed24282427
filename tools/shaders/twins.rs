//! Rust versions of the shaders in `shaders/hash/`, for tests. They call the same functions in the same
//! order, and run either on real limbs or on upper bounds.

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

    fn radix(&self) -> Radix;

    fn encode(&self, value: Fr) -> Self::Number;

    /// A `u32` argument.
    fn word(&self, value: u32) -> Self::Number;

    /// Calls the WGSL function of this name.
    fn call(&self, name: &str, arguments: &[&Self::Number]) -> Self::Number;
}

/// `scan.wgsl`, for one cell that is this far from its tile's corner along both axes. Returns a `Product`.
pub fn hash<F: Functions>(f: &F, hash: KeyedHash, at: Coord, distance: u32) -> F::Number {
    let constants = rounds::for_shader(hash, f.radix()).constants;
    let numbers: Vec<_> = constants.into_iter().map(|constant| f.encode(constant)).collect();
    let corner = |coordinate: i32| f.encode((i64::from(coordinate) - i64::from(distance)).into());
    let x = moved(f, &corner(at.x), distance);
    let least_y = corner(at.y);
    match hash {
        KeyedHash::Mimc(_) => mimc_cell(f, &numbers, &mimc_column(f, &numbers, &x, &least_y), distance),
        KeyedHash::Poseidon2(_) => poseidon2(f, &numbers, x, moved(f, &least_y, distance)),
    }
}

fn moved<F: Functions>(f: &F, start: &F::Number, distance: u32) -> F::Number {
    f.call("add", &[start, &f.encode(distance.into())])
}

/// t, and then the coefficients from the highest down.
pub fn mimc_column<F: Functions>(
    f: &F,
    numbers: &[F::Number],
    x: &F::Number,
    least_y: &F::Number,
) -> Vec<F::Number> {
    let first_cell_step = numbers.len() / 2 + 2;
    let start = [numbers[0].clone(), f.call("add", &[&numbers[1], x])];
    let [previous, current] = mimc_rounds(f, start, &numbers[3..first_cell_step]);
    let t = f.call("add", &[&previous, least_y]);
    let addend = f.call("add", &[&current, &numbers[first_cell_step]]);

    let zero = f.encode(0.into());
    let mut column = vec![t.clone()];
    let mut power = numbers[2].clone();
    for binomial in [5, 10, 10, 5, 1] {
        let raised = f.call("multiply_add", &[&power, &t, &zero, &zero]);
        power = f.call("multiply_digit_add", &[&raised, &f.word(1), &zero]);
        column.push(f.call("multiply_digit_add", &[&raised, &f.word(binomial), &zero]));
    }
    column[5] = f.call("add", &[&column[5], &addend]);
    column
}

fn mimc_cell<F: Functions>(f: &F, numbers: &[F::Number], column: &[F::Number], distance: u32) -> F::Number {
    let current = column[1..].iter().fold(numbers[2].clone(), |sum, coefficient| {
        f.call("multiply_digit_add", &[&sum, &f.word(distance), coefficient])
    });
    let [steps @ .., last_step] = &numbers[numbers.len() / 2 + 3..] else {
        return f.call("as_product", &[&current]);
    };
    let [previous, current] = mimc_rounds(f, [moved(f, &column[0], distance), current], steps);
    let fourth = f.call("square", &[&f.call("square", &[&current])]);
    f.call("product_add", &[&fourth, &current, &previous, last_step])
}

fn mimc_rounds<F: Functions>(f: &F, start: [F::Number; 2], steps: &[F::Number]) -> [F::Number; 2] {
    steps.iter().fold(start, |[previous, current], step| {
        let t = f.call("narrowed", &[&current]);
        let fourth = f.call("square", &[&f.call("square", &[&t])]);
        [t.clone(), f.call("multiply_add", &[&fourth, &t, &previous, step])]
    })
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
    f.call("as_product", &[&s[0]])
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

    fn radix(&self) -> Radix {
        self.radix
    }

    fn word(&self, value: u32) -> Vec<u64> {
        vec![value.into()]
    }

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

/// Computes an upper bound for each result, in units of p. Panics if a bound is too large.
pub struct Bounds(pub Radix);

impl Functions for Bounds {
    type Number = f64;

    fn radix(&self) -> Radix {
        self.0
    }

    /// No bound depends on a digit's value.
    fn word(&self, _: u32) -> f64 {
        0.0
    }

    fn encode(&self, value: Fr) -> f64 {
        if value == 0.into() { 0.0 } else { 1.0 }
    }

    fn call(&self, name: &str, arguments: &[&f64]) -> f64 {
        let Radix { bits, limbs } = self.0;
        // p is below 2^254.
        let factor = 2_f64.powi(bits as i32 * limbs as i32 - 254);
        let bound = match (name, arguments) {
            ("narrowed" | "as_product", [a]) => **a,
            ("add", [a, b]) => *a + *b,
            ("square", [a]) => *a * *a / factor + 1.0,
            ("multiply_add", [a, b, c, d]) => *a * *b / factor + *c + *d + 1.0,
            ("shrunk_sum", terms) => {
                terms.iter().copied().sum::<f64>() / f64::from(SHRUNK_SUM_SHARE) + SHRUNK_SUM_EXCESS
            }
            ("multiply_digit_add", [a, _, c]) => *a + *c + 1.0,
            // A product is measured in multiples of R * p.
            ("product_add", [a, b, c, d]) => *a * *b / factor + *c + *d,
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
