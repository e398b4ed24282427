//! Energy, silver, time and levels, as types that cannot be mixed up.

use serde::{Deserialize, Serialize};
use std::{fmt, iter::Sum, ops};

macro_rules! add_and_subtract {
    ($name:ident) => {
        impl ops::Add for $name {
            type Output = Self;

            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl ops::Sub for $name {
            type Output = Self;

            fn sub(self, other: Self) -> Self {
                Self(self.0 - other.0)
            }
        }
    };
}

macro_rules! amount_in_thousandths {
    ($name:ident) => {
        /// An amount in thousandths, as the contract holds it. Players see whole units.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
        pub struct $name(pub u64);

        impl $name {
            pub const ZERO: Self = Self(0);

            pub const fn from_units(units: u64) -> Self {
                Self(1000 * units)
            }

            /// The amount in whole units, rounded down.
            pub fn whole_units(self) -> u64 {
                self.0 / 1000
            }

            pub fn units(self) -> f64 {
                self.0 as f64 / 1000.0
            }
        }

        impl Sum for $name {
            fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
                amounts.fold(Self::ZERO, ops::Add::add)
            }
        }

        add_and_subtract!($name);
    };
}

amount_in_thousandths!(Energy);
amount_in_thousandths!(Silver);

/// A length of time in the game, or a time counted from the start of an opening.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Seconds(pub u64);

/// A planet's level, from 0 to 9.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Level(pub u8);

add_and_subtract!(Seconds);

impl Seconds {
    pub const ZERO: Self = Self(0);
}

/// Prints like a clock, for example `1:02:03`.
impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{:02}:{:02}", self.0 / 3600, self.0 / 60 % 60, self.0 % 60)
    }
}

impl Level {
    pub const MAX: Self = Self(9);

    /// This level's row in a table that has one row for each level.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// This level plus `bonus`, clamped to the range from 0 to `limit`.
    pub fn raised(self, bonus: i8, limit: Self) -> Self {
        Self(self.0.saturating_add_signed(bonus)).min(limit)
    }
}
