//! Dark Forest v0.6, rounds 1 to 5.

use super::{Radii, RuleSet, Rules, Site};
use crate::{
    config::{Resolved, console_advice},
    world::{
        Params, Planet, PlanetType, Space, Stats, VariantArray,
        stats::{BaseStats, Ratio, scale},
    },
};
use std::{f64::consts::PI, sync::Arc};

pub static RULE_SET: RuleSet = RuleSet {
    name: "official",
    aliases: &["round5", "v0.6"],
    own_keys: &[],
    dropped_keys: &["INNER_RADIUS"],
    telling_keys: &[],
    telling_hash_keys: &[],
    has_defaults: true,
    build: |params, config, warnings| Ok(Arc::new(Official::new(params, config, warnings)?)),
};

/// The hash keys of rounds 1 to 4, and their TARGET4_RADIUS, which their console dumps lack.
const EARLY_ROUNDS: [([u64; 3], u32); 4] = [
    ([420, 421, 422], 1600),
    ([430, 431, 432], 1600),
    ([1729, 1730, 1731], 69420),
    ([6278, 6279, 6270], 1600),
];

/// Round 5's rules, with the numbers that other versions change.
pub struct Official {
    pub(super) params: Arc<Params>,
    pub(super) radii: Radii,
    pub(super) table: [BaseStats; 10],
    pub(super) quasar_speed: Ratio,
    pub(super) quasar_pirates: Ratio,
    pub(super) time_factor: Ratio,
}

impl Rules for Official {
    fn official(&self) -> &Official {
        self
    }
}

impl Official {
    pub(super) fn new(
        params: Arc<Params>,
        config: &Resolved,
        warnings: &mut Vec<String>,
    ) -> Result<Self, String> {
        let round = EARLY_ROUNDS.iter().position(|(keys, _)| *keys == params.keys()).map(|index| index + 1);
        if params.world_radius.is_none() && params.shrink > 0 {
            warnings.push("this world shrinks over time, and its starting radius is used: pass --world-radius for today's".into());
        }
        Ok(Self {
            radii: Radii { inner: 0, outer: radius(&params, round)? },
            table: BaseStats::table(config, 75, [100; 8])?,
            quasar_speed: if matches!(round, Some(3 | 4)) { (1, 1) } else { (1, 2) },
            quasar_pirates: if matches!(round, Some(1 | 2)) { (1, 1) } else { (1, 2) },
            time_factor: (params.time_factor_hundredths / 100, 1),
            params,
        })
    }

    pub(super) fn space_of(&self, perlin: u8) -> Space {
        let Params { perlin_threshold_1, perlin_threshold_2, perlin_threshold_3, .. } = *self.params;
        let thresholds = [perlin_threshold_1, perlin_threshold_2, perlin_threshold_3];
        Space::VARIANTS[thresholds.iter().position(|&threshold| perlin < threshold).unwrap_or(3)]
    }

    pub(super) fn level_in(&self, space: Space, roll: u32) -> u8 {
        let rolled =
            self.params.planet_level_thresholds.iter().rposition(|&threshold| roll < threshold).unwrap_or(0);
        rolled.min([4, 5, 9, 9][space as usize]).min(self.params.max_natural_planet_level.into()) as u8
    }

    pub(super) fn kind_of(&self, space: Space, level: u8, roll: u8) -> PlanetType {
        let weights = self.params.planet_type_weights[space as usize][usize::from(level)];
        let total: u32 = weights.iter().sum();
        let mut rest = total;
        let index = weights.iter().position(|weight| {
            rest -= weight;
            u32::from(roll) >= 256 * rest / total
        });
        PlanetType::VARIANTS[index.unwrap_or(0)]
    }

    /// The table's row, with the junk that the planet's level brings.
    pub(super) fn base_stats(&self, planet: &Planet) -> (BaseStats, Stats) {
        let level = usize::from(planet.level);
        let junk = if self.params.space_junk_enabled { self.params.planet_level_junk[level] } else { 0 };
        (self.table[level], Stats { junk, ..self.table[level].stats })
    }

    pub(super) fn stats_of(&self, planet: &Planet) -> Stats {
        let (base, mut stats) = self.base_stats(planet);
        stats.apply_bonuses(planet);
        stats.apply_space(planet.space);
        stats.apply_type(planet.kind, self.quasar_speed);
        stats.pirates = base.pirates(stats.energy_cap, planet.space);
        if planet.kind == PlanetType::Quasar {
            scale(&mut stats.pirates, self.quasar_pirates);
        }
        stats.apply_time_factor(self.time_factor);
        stats
    }

    /// The inner edge of the spawn ring, in the client's floating point.
    fn rim_distance(&self) -> f64 {
        match self.params.spawn_rim_area {
            0 => 0.0,
            area => ((PI * f64::from(self.radii.outer).powi(2) - area as f64).max(0.0) / PI).sqrt(),
        }
    }

    /// The client's test. The contract's is slightly looser, so this one decides.
    pub(super) fn allows_spawn(&self, site: Site) -> bool {
        self.params.in_spawn_band(site.perlin)
            && site.versus(self.radii.outer).is_lt()
            && (site.distance_squared as f64).sqrt() > self.rim_distance()
    }

    /// The contract's test of the rim and of the world's radius.
    pub(super) fn within_contracts_rim(&self, site: Site) -> bool {
        let area = |radius: u64| u128::from(radius).pow(2) * 314 / 100;
        let (claimed, outer, rim) =
            (site.claimed_radius(), self.radii.outer.into(), self.params.spawn_rim_area);
        claimed <= outer && (rim == 0 || area(claimed) + u128::from(rim) >= area(outer))
    }
}

/// The radius that the contract would set. Level 4 planets on chain add to it, and are not known.
fn radius(params: &Params, round: Option<usize>) -> Result<u32, String> {
    let (least, initial) = (params.world_radius_min, params.initial_world_radius);
    let locked = least.or(initial).filter(|_| params.world_radius_locked);
    if let Some(radius) = params.world_radius.or(initial.filter(|_| params.shrink > 0)).or(locked) {
        return Ok(radius);
    }
    let recorded = round.filter(|_| least.is_none()).map(|round| EARLY_ROUNDS[round - 1].1);
    let players = u128::from(params.players_joined);
    let level_4_planets = match (params.target4_radius.or(recorded).map(u128::from), round) {
        (Some(target), Some(1 | 2)) => target.max(20 * players),
        (Some(target), _) => target + 40 * players,
        (None, _) if least.is_some() => 20 * players,
        (None, _) => {
            return Err(format!(
                "it does not give the world's radius: pass --world-radius. {}",
                console_advice()
            ));
        }
    };
    let cells_each =
        u128::from((1 << 24) / params.planet_level_thresholds[4].max(1)) * u128::from(params.planet_rarity);
    let grown = (level_4_planets.saturating_mul(cells_each).saturating_mul(100) / 314).isqrt();
    let grown = i32::try_from(grown)
        .map_err(|_| format!("the world's radius would be {grown}, beyond 32 bits: pass --world-radius"))?;
    Ok(grown.unsigned_abs().max(least.unwrap_or(1)))
}
