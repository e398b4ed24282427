//! Silver on a planet or on a voyage, and what that silver would score.

use crate::game::world::{Biome, Planet, Silver, rules::MoveRules};

/// An amount of silver, together with the materials that came with it.
///
/// Under Punk's rules, an asteroid field yields a unit of its biome's material with each unit of silver. A
/// plan moves and withdraws the two together. When silver is spent, its material is left behind.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SilverStock {
    pub amount: Silver,
    /// The average points of the materials that come with one unit of this silver.
    material_points: f32,
}

impl SilverStock {
    /// `amount` of silver, with the materials that `field` yields.
    #[inline]
    pub fn mined(amount: Silver, field: &Planet, rules: MoveRules) -> Self {
        Self { amount, material_points: if rules.has_materials { material_points(field.biome) } else { 0.0 } }
    }

    /// Adds as much of `other` as fits under `cap`. The rest is lost.
    #[inline]
    pub fn add(&mut self, other: Self, cap: Silver) {
        let added = Silver(other.amount.0.min(cap.0.saturating_sub(self.amount.0)));
        self.amount = self.amount + added;
        if added > Silver::ZERO && other.material_points != self.material_points {
            let share = added.0 as f32 / self.amount.0 as f32;
            self.material_points += share * (other.material_points - self.material_points);
        }
    }

    /// Splits off `amount`, if there is that much.
    pub fn take(&mut self, amount: Silver) -> Option<Self> {
        self.amount = Silver(self.amount.0.checked_sub(amount.0)?);
        Some(Self { amount, ..*self })
    }

    /// The score of this stock: one point for each unit of silver, plus the points of its materials.
    pub fn worth(self) -> f64 {
        self.amount.units() * (1.0 + f64::from(self.material_points))
    }
}

fn material_points(biome: Biome) -> f32 {
    match biome {
        Biome::Ocean => 105.0,
        Biome::Forest => 110.0,
        Biome::Grassland => 120.0,
        Biome::Tundra => 130.0,
        Biome::Swamp => 150.0,
        Biome::Desert => 180.0,
        Biome::Ice => 200.0,
        Biome::Wasteland => 250.0,
        Biome::Lava => 300.0,
        // This biome yields two materials.
        Biome::Corrupted => 400.0 + 600.0,
    }
}
