//! Every tuned number of the planners and the ranking, each with a name, a unit and a range.
//!
//! | File | Numbers |
//! |---|---|
//! | `planner_params` | The opening planner's parameters, which the tuner in `tools/tuner` searches for |
//! | `opening` | The other constants of openings |
//! | `route` | The constants of the route planner |
//! | `by_hand` | The constants that make a plan fit for a person to follow |
//! | `ranking` | The constants that decide which homes are played |
//! | `lobby` | The constants with which homes of equal strength are chosen |
//!
//! A range gives the values that make sense. The tuner stays inside the ranges, and a test checks every value. The
//! game's own rules are not tuned, so their numbers stay beside the code that uses them.

use crate::game::world::Seconds;
use std::ops::RangeInclusive;

macro_rules! definition {
    ($name:ident, $unit:ident, $min:literal, $max:literal) => {
        Definition { name: stringify!($name), unit: Unit::$unit, range: f64::from($min)..=f64::from($max) }
    };
}

/// Declares constants in the form `NAME: type = value, Unit in min..=max;`, and a function that lists them.
macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $value:expr, $unit:ident in $min:literal..=$max:literal;)*) => {
        use super::{Definition, Numbers, Unit};

        $($(#[$doc])* pub const $name: $type = $value;)*

        pub(super) fn all() -> Vec<(Definition, Vec<f64>)> {
            vec![$((definition!($name, $unit, $min, $max), $name.numbers())),*]
        }
    };
}

pub mod by_hand;
pub mod lobby;
pub mod opening;
mod planner_params;
pub mod ranking;
pub mod route;

pub use planner_params::{
    GoalParams, Parameter, PlannerParams, RulesParams, TunedValues, usual_foundry_points,
};

/// The name, unit and range of a tuned number. If the number is an array, the range applies to every entry.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: &'static str,
    pub unit: Unit,
    pub range: RangeInclusive<f64>,
}

/// What a tuned number measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// A number of things.
    Count,
    /// A part of a whole, where 1 is the whole.
    Share,
    /// A part of a whole, where 100 is the whole.
    Percent,
    /// A probability, from 0 to 1.
    Chance,
    /// A number that multiplies or divides another.
    Factor,
    /// How much one thing counts, compared with others of its kind.
    Weight,
    /// A power to which another number is raised.
    Exponent,
    /// The natural logarithm of a factor.
    Logarithm,
    /// A planet's level, or a difference between levels.
    Level,
    /// Seconds of game time.
    Seconds,
    /// Multiples of the player's pace.
    Turns,
    /// Multiples of a planet's time scale, which is a quarter of its energy cap divided by its growth.
    TimeScales,
    /// Units of the game's coordinates.
    Distance,
    /// Multiples of the typical distance between the world's planets.
    Spacings,
    /// Multiples of the sending planet's range.
    Ranges,
    /// Energy, in the units that the game displays.
    Energy,
    /// Thousandths of a displayed unit of energy, which is how the contract counts.
    Thousandths,
    /// Silver, in the units that the game displays.
    Silver,
    /// Units of space junk.
    Junk,
    /// Points in the game's own score.
    Points,
    /// The opening planner's measure of worth. A unit of energy that is held at the end of the game is worth 1.
    Value,
    /// That measure of worth, for each unit of something else.
    ValuePerUnit,
    /// A planner's count of its own effort, which stands in for computing time.
    Work,
}

/// Every tuned number, as the name of its group, its definition and its present values.
pub fn all() -> Vec<(&'static str, Definition, Vec<f64>)> {
    let mut groups = vec![
        ("opening", opening::all()),
        ("route", route::all()),
        ("by_hand", by_hand::all()),
        ("ranking", ranking::all()),
        ("lobby", lobby::all()),
    ];
    for (table, parameters) in TunedValues::current().tables() {
        let listed =
            |Parameter { definition, values }| (definition, values.iter().flat_map(f32::numbers).collect());
        groups.push((table, parameters.into_iter().map(listed).collect()));
    }
    let mut all = Vec::new();
    for (group, members) in groups {
        all.extend(members.into_iter().map(|(definition, values)| (group, definition, values)));
    }
    all
}

/// Lists the numbers that a constant is made of.
trait Numbers {
    fn numbers(&self) -> Vec<f64>;
}

macro_rules! single_numbers {
    ($($type:ty),*) => {$(
        impl Numbers for $type {
            fn numbers(&self) -> Vec<f64> {
                vec![*self as f64]
            }
        }
    )*};
}
single_numbers!(i8, u8, i32, u32, u64, usize, f32, f64);

impl Numbers for Seconds {
    fn numbers(&self) -> Vec<f64> {
        self.0.numbers()
    }
}

impl Numbers for (f64, f64) {
    fn numbers(&self) -> Vec<f64> {
        vec![self.0, self.1]
    }
}

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    fn numbers(&self) -> Vec<f64> {
        self.iter().flat_map(T::numbers).collect()
    }
}
