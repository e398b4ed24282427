//! The ways in which forks differ about collecting artifacts. The simulator's engine applies them.
//!
//! A foundry yields one artifact, to its owner, after two transactions: first *prospect*, and then *find*.

use crate::game::world::Seconds;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArtifactRules {
    pub prospecting: Prospecting,
    /// The find must come less than 256 blocks after the prospect. This is that time on the fork's usual chain.
    pub time_to_find: Seconds,
    /// The chances that luck adds 0, 1 or 2 to the foundry's level, which then decides the artifact's rarity.
    pub bonus_chances: [f64; 3],
    /// Whether a foundry's id alone decides its artifact.
    pub are_predictable: bool,
    /// Whether finding an artifact adds to the player's score.
    pub give_points: bool,
}

/// What the owner of a foundry needs in order to prospect it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prospecting {
    /// The player's one gear ship must be on the foundry, for both the prospect and the find.
    WithGearShip,
    /// The foundry must hold at least this percentage of its energy cap.
    WithEnergy { percent: u64 },
    /// A gear ship is needed, and players get none.
    Impossible,
}

impl ArtifactRules {
    pub const ROUND_5: Self = Self {
        prospecting: Prospecting::WithGearShip,
        time_to_find: Self::time_to_find_with_blocks_of(Seconds(5)),
        bonus_chances: Self::bonus_chances_out_of(255.0),
        are_predictable: false,
        give_points: true,
    };

    pub const fn time_to_find_with_blocks_of(block: Seconds) -> Seconds {
        Seconds(255 * block.0)
    }

    /// Every fork adds one level for 12 of its possible rolls, and two levels for 4 of them.
    pub const fn bonus_chances_out_of(rolls: f64) -> [f64; 3] {
        [(rolls - 16.0) / rolls, 12.0 / rolls, 4.0 / rolls]
    }

    pub fn needs_gear_ship(self) -> bool {
        self.prospecting == Prospecting::WithGearShip
    }
}
