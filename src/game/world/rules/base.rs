//! Round 5's rules, from which every version's rules start.

use super::{
    ArrivalLimit, ArtifactRules, EnergyRules, JunkRule, MoveRules, Radii, RadiusGrowth, Rules, Site,
    radius::world_radius,
};
use crate::{
    game::world::{
        Bonuses, Level, Params, Planet, PlanetType, Space, Stats, VariantArray,
        stats::{BaseStats, Ratio},
    },
    report::{ConfigProblem, Warning},
};
use std::{f64::consts::PI, sync::Arc};

/// The highest level in each type of space.
const LEVEL_CAPS: [Level; 4] = [Level(4), Level(5), Level::MAX, Level::MAX];

/// Round 5's rules. The fields are the values that other versions change.
pub struct BaseRules {
    pub params: Arc<Params>,
    pub radii: Radii,
    /// In a shrinking world, the least and the greatest radius at which players may spawn.
    pub spawn_ring: Option<[u32; 2]>,
    pub bonuses: Bonuses,
    pub table: [BaseStats; 10],
    pub has_junk: bool,
    pub quasar_speed: Ratio,
    pub quasar_pirates: Ratio,
    pub time_factor: Ratio,
    pub moves: MoveRules,
    pub artifacts: ArtifactRules,
}

impl Rules for BaseRules {
    fn base(&self) -> &BaseRules {
        self
    }
}

impl BaseRules {
    pub fn new(
        growth: RadiusGrowth,
        params: Arc<Params>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, ConfigProblem> {
        if params.world_radius.is_none() && params.shrink > 0 {
            warnings.push(Warning::AssumedStartingRadius);
        }
        let radius = world_radius(growth, &params)?;
        let share_of_radius = |percent: u32| (u64::from(radius) * u64::from(percent) / 100) as u32;
        let ring = [params.disc_lower_bound, params.disc_upper_bound].map(share_of_radius);
        Ok(Self {
            radii: Radii { inner: 0, outer: radius },
            spawn_ring: (params.shrink > 0).then_some(ring),
            bonuses: Bonuses::all(),
            table: BaseStats::table(&params, 75),
            has_junk: params.space_junk_enabled,
            quasar_speed: Ratio::HALF,
            quasar_pirates: Ratio::HALF,
            // The contract divides by 100 before it multiplies, so a factor of 150 is no faster than 100.
            time_factor: Ratio(params.time_factor_hundredths / 100, 1),
            moves: MoveRules {
                energy: EnergyRules::Logistic,
                arrivals: ArrivalLimit::EachSide(6),
                reorders_voyages: true,
                junk: JunkRule::FirstMove,
                can_abandon: params.space_junk_enabled,
                has_least_withdrawal: false,
                has_materials: false,
            },
            artifacts: ArtifactRules::ROUND_5,
            params,
        })
    }

    pub fn space_of(&self, perlin: u8) -> Space {
        let Params { perlin_threshold_1, perlin_threshold_2, perlin_threshold_3, .. } = *self.params;
        let thresholds = [perlin_threshold_1, perlin_threshold_2, perlin_threshold_3];
        Space::VARIANTS[thresholds.iter().position(|&threshold| perlin < threshold).unwrap_or(3)]
    }

    pub fn level_in(&self, space: Space, roll: u32) -> Level {
        let thresholds = &self.params.planet_level_thresholds;
        let rolled = thresholds.iter().rposition(|&threshold| roll < threshold).unwrap_or(0);
        let natural = rolled.min(self.params.max_natural_planet_level.into());
        Level(natural as u8).min(LEVEL_CAPS[space as usize])
    }

    pub fn kind_of(&self, space: Space, level: Level, roll: u8) -> PlanetType {
        let weights = self.params.planet_type_weights[space as usize][level.index()];
        let total: u32 = weights.iter().sum();
        let mut rest = total;
        let index = weights.iter().position(|weight| {
            rest -= weight;
            u32::from(roll) >= 256 * rest / total
        });
        PlanetType::VARIANTS[index.unwrap_or(0)]
    }

    /// The table's row for a planet's level, with that level's junk.
    pub fn base_stats(&self, planet: &Planet) -> BaseStats {
        let level = usize::from(planet.level);
        let mut row = self.table[level];
        row.stats.junk = if self.has_junk { self.params.planet_level_junk[level] } else { 0 };
        row
    }

    pub fn stats_of(&self, planet: &Planet) -> Stats {
        let row = self.base_stats(planet);
        let mut stats = row.stats;
        stats.apply_bonuses(planet);
        stats.apply_space(planet.space);
        stats.apply_type(planet.kind, self.quasar_speed);
        stats.pirates = row.pirates(stats.energy_cap, planet.space);
        if planet.kind == PlanetType::Quasar {
            self.quasar_pirates.scale(&mut stats.pirates);
        }
        stats.apply_time_factor(self.time_factor);
        stats
    }

    /// Players spawn in a ring just inside the world's edge. This is the ring's inner radius, computed in
    /// floating point as the client does.
    fn rim_distance(&self) -> f64 {
        match self.params.spawn_rim_area {
            0 => 0.0,
            area => ((PI * f64::from(self.radii.outer).powi(2) - area as f64).max(0.0) / PI).sqrt(),
        }
    }

    /// The client's test of a home. The contract's test is slightly looser, so the client's test decides.
    pub fn allows_spawn(&self, site: Site) -> bool {
        let in_ring =
            |[least, most]: [u32; 2]| site.cmp_distance(least).is_ge() && site.cmp_distance(most).is_lt();
        self.params.in_spawn_band(site.perlin)
            && site.cmp_distance(self.radii.outer).is_lt()
            && (site.distance_squared as f64).sqrt() > self.rim_distance()
            && self.spawn_ring.is_none_or(in_ring)
    }

    /// The contract's test that a home is inside the world, and near enough to the world's edge.
    pub fn passes_contracts_rim_test(&self, site: Site) -> bool {
        let area = |radius: u64| u128::from(radius).pow(2) * 314 / 100;
        let claimed = site.claimed_radius();
        let outer = self.radii.outer.into();
        let rim_area = u128::from(self.params.spawn_rim_area);
        claimed <= outer && (rim_area == 0 || area(claimed) + rim_area >= area(outer))
    }
}
