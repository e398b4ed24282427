//! Dark Forest MUD and Punk: zones, other bytes of the id, and stats built in another order.

use super::{ArrivalLimit, JunkRule, Official, Radii, Rolls, Rules, Site, SpawnMethod, Travel, zones::Zones};
use crate::game::{
    hash::LocationId,
    world::{
        Bonus, Level, Planet, PlanetType, Space, Stats, VariantArray, Version,
        stats::{BaseStats, Ratio},
    },
};
use std::sync::Arc;

/// The zone that is all nebula. Players spawn there, or beyond.
const SPAWN_ZONE: usize = 4;

struct Punk {
    base: Official,
    /// Innermost first.
    zones: Zones,
}

pub fn build(
    version: Version,
    mut base: Official,
    warnings: &mut Vec<String>,
) -> Result<Arc<dyn Rules>, String> {
    let params = base.params.clone();
    let rows = params.planet_type_weights.as_flattened();
    if let Some(row) = rows.iter().find(|row| row.iter().sum::<u32>() != 256) {
        return Err(format!(
            "PLANET_TYPE_WEIGHTS has the row {row:?}, but under the punk rules each must sum to 256"
        ));
    }
    let zones = Zones::new(&params)?;
    if !zones.borders.is_sorted() {
        return Err(zones.out_of_order("rise", "ares"));
    }
    base.radii.inner = params.inner_radius.unwrap_or_else(|| {
        let edge = zones.borders[SPAWN_ZONE - 1];
        warnings.push(format!(
            "no inner radius is given, so the spawn zone's edge, {edge}, is used: set INNER_RADIUS to today's"
        ));
        edge
    });
    base.table = BaseStats::table(&params, 160);
    base.bonuses.remove(Bonus::SpaceJunk);
    if version != Version::Mud1 && params.space_junk_enabled {
        base.moves.junk = JunkRule::TakenByOwner;
    }
    if version == Version::Punk {
        base.moves.arrivals = ArrivalLimit::InAll(30);
        base.moves.has_materials = true;
    }
    base.moves.can_abandon = false;
    base.moves.reorders_voyages = false;
    base.moves.has_least_withdrawal = true;
    Ok(Arc::new(Punk { base, zones }))
}

impl Punk {
    /// For the contract, a site on a border is in the zone outside it.
    fn contract_zone(&self, site: Site) -> usize {
        self.zones.borders.iter().position(|&border| site.cmp_distance(border).is_lt()).unwrap_or(5)
    }

    /// For the client, it is in the zone inside.
    fn client_zone(&self, site: Site) -> usize {
        self.zones.borders.iter().position(|&border| site.cmp_distance(border).is_le()).unwrap_or(5)
    }

    fn space_in(&self, zone: usize, site: Site) -> Space {
        if zone == SPAWN_ZONE { Space::Nebula } else { self.base.space_of(site.perlin) }
    }

    fn level_in(&self, zone: usize, site: Site, roll: u32) -> Level {
        let params = &self.base.params;
        let space = self.space_in(zone, site) as usize;
        let below_top = params.planet_level_thresholds.iter().position(|&threshold| roll < threshold);
        let rolled = Level(9 - below_top.unwrap_or(9) as u8);
        let bonus = params.space_type_planet_level_bonus[space] + self.zones.bonuses[zone];
        rolled.raised(bonus, params.space_type_planet_level_limits[space].min(self.zones.limits[zone]))
    }
}

impl Rules for Punk {
    fn base(&self) -> &Official {
        &self.base
    }

    fn borders(&self) -> &[u32] {
        &self.zones.borders
    }

    fn level_byte(&self) -> usize {
        29
    }

    fn rolls(&self, id: LocationId) -> Rolls {
        let bytes = id.bytes();
        let bonuses = Bonus::from_rolls(bytes[23..=27].iter().rev().copied());
        Rolls { level: id.three_bytes(self.level_byte()), kind: bytes[28], bonuses }
    }

    fn space(&self, site: Site) -> Space {
        self.space_in(self.contract_zone(site), site)
    }

    fn level(&self, site: Site, roll: u32) -> Level {
        self.level_in(self.contract_zone(site), site, roll)
    }

    fn kind(&self, space: Space, level: Level, roll: u8) -> PlanetType {
        let counts = self.base.params.planet_type_weights[space as usize][level.index()];
        let mut total = 0;
        let index = counts.iter().position(|count| {
            total += count;
            total > roll.into()
        });
        PlanetType::VARIANTS[index.unwrap_or(0)]
    }

    fn stats(&self, planet: &Planet) -> Stats {
        let row = self.base.base_stats(planet);
        let mut stats = row.stats;
        stats.apply_space(planet.space);
        stats.pirates = row.pirates(stats.energy_cap, planet.space);
        if planet.kind == PlanetType::Quasar {
            Ratio(5, 2).scale(&mut stats.pirates);
        }
        stats.apply_type(planet.kind, Ratio::DOUBLE);
        stats.apply_bonuses(planet);
        stats
    }

    fn spawn_method(&self) -> SpawnMethod {
        SpawnMethod::LinkWithoutZero
    }

    fn client_allows(&self, site: Site) -> bool {
        self.zones.client_allows(&self.base, site, |site| self.space_in(self.client_zone(site), site))
    }

    fn contract_allows(&self, site: Site) -> bool {
        let Radii { inner, outer } = self.base.radii;
        self.space(site) == Space::Nebula
            && self.contract_zone(site) >= SPAWN_ZONE
            && self.base.params.in_spawn_band(site.perlin)
            && site.claimed_radius() <= outer.into()
            && site.cmp_distance(inner).is_ge()
    }

    fn client_view(&self, planet: &Planet) -> (Level, PlanetType) {
        let site = Site::of(planet);
        let rolls = self.rolls(planet.id);
        let zone = self.client_zone(site);
        let level = self.level_in(zone, site, rolls.level);
        (level, self.kind(self.space_in(zone, site), level, rolls.kind))
    }

    /// A quasar is half as far away, for time and for decay.
    fn travel(&self, distance: u64, speed: u64, to: PlanetType) -> Travel {
        let distance = if to == PlanetType::Quasar { distance / 2 } else { distance };
        Travel::new(distance, 100 * distance / speed)
    }
}
