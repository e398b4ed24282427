//! Dark Forest Ares: zones that cap and lift levels, a ring of nebula to spawn in, and fast quasars.

use super::{ArrivalLimit, Official, Radii, Rules, Site, SpawnMethod, Travel, zones::Zones};
use crate::game::world::{
    Level, Planet, PlanetType, Space, Version,
    stats::{BaseStats, Ratio},
};
use std::sync::Arc;

/// v0.1.1, which is round 5 but for its quasars.
struct WithoutZones(Official);

struct Ares {
    base: Official,
    version: Version,
    /// Outermost first.
    zones: Zones,
}

pub fn build(version: Version, mut base: Official) -> Result<Arc<dyn Rules>, String> {
    let speed = match version {
        Version::Ares1 => 75,
        Version::Ares2 => 225,
        _ => 160,
    };
    base.table = BaseStats::table(&base.params, speed);
    base.quasar_speed = Ratio::DOUBLE;
    base.moves.arrivals = ArrivalLimit::EachSide(base.params.max_receiving_planet);
    base.moves.has_least_withdrawal = matches!(version, Version::Ares3 | Version::Ares4);

    let zones = match Zones::new(&base.params) {
        Err(_) if version == Version::Ares1 => return Ok(Arc::new(WithoutZones(base))),
        zones => zones?,
    };
    if !zones.borders.iter().rev().is_sorted() {
        return Err(zones.out_of_order("fall", "punk"));
    }
    // From v0.1.4 the inner radius starts here, and shrinks to nothing during the round.
    let has_inner_radius = !matches!(version, Version::Ares2 | Version::Ares3);
    let initial = if has_inner_radius { zones.borders[1].saturating_sub(1000) } else { 0 };
    base.radii.inner = base.params.inner_radius.unwrap_or(initial);
    Ok(Arc::new(Ares { base, version, zones }))
}

/// A voyage to a quasar takes half the time, and loses as much energy as any other.
fn travel(distance: u64, speed: u64, to: PlanetType) -> Travel {
    let usual_seconds = 100 * distance / speed;
    let seconds = if to == PlanetType::Quasar { usual_seconds / 2 } else { usual_seconds };
    Travel::new(distance, seconds.max(1))
}

impl Rules for WithoutZones {
    fn base(&self) -> &Official {
        &self.0
    }

    fn travel(&self, distance: u64, speed: u64, to: PlanetType) -> Travel {
        travel(distance, speed, to)
    }
}

impl Ares {
    /// The level in the site's zone or, on a border, in the zone outside it.
    fn zoned_level(&self, site: Site, level: Level) -> Level {
        let zone =
            self.zones.borders.iter().position(|&border| site.cmp_distance(border).is_ge()).unwrap_or(5);
        let bonus = if zone == 0 { 0 } else { self.zones.bonuses[zone] };
        level.raised(bonus, self.zones.limits[zone])
    }
}

impl Rules for Ares {
    fn base(&self) -> &Official {
        &self.base
    }

    fn borders(&self) -> &[u32] {
        &self.zones.borders
    }

    fn space(&self, site: Site) -> Space {
        let [outer, inner, ..] = self.zones.borders;
        let in_spawn_ring = site.cmp_distance(inner).is_gt() && site.cmp_distance(outer).is_lt();
        if in_spawn_ring { Space::Nebula } else { self.base.space_of(site.perlin) }
    }

    fn level(&self, site: Site, roll: u32) -> Level {
        let level = self.base.level_in(self.space(site), roll);
        let on_border = self.zones.borders.iter().any(|&border| site.cmp_distance(border).is_eq());
        if on_border { level } else { self.zoned_level(site, level) }
    }

    fn spawn_method(&self) -> SpawnMethod {
        if self.version == Version::Ares2 { SpawnMethod::RandomSearch } else { SpawnMethod::LinkWithoutZero }
    }

    fn client_allows(&self, site: Site) -> bool {
        if self.version == Version::Ares2 {
            return self.base.allows_spawn(site);
        }
        self.zones.client_allows(&self.base, site, |site| self.space(site))
    }

    fn contract_allows(&self, site: Site) -> bool {
        let params = &self.base.params;
        let Radii { inner, outer } = self.base.radii;
        let claimed = site.claimed_radius();
        let ring = self.zones.borders[1].into();
        let allowed = if self.version == Version::Ares2 {
            claimed > ring && self.base.within_contracts_rim(site) && site.perlin >= params.init_perlin_min
        } else {
            (ring..=outer.into()).contains(&claimed) && params.in_spawn_band(site.perlin)
        };
        allowed && self.space(site) == Space::Nebula && site.cmp_distance(inner).is_ge()
    }

    fn client_view(&self, planet: &Planet) -> (Level, PlanetType) {
        let rolls = self.rolls(planet.id);
        let level = self.zoned_level(Site::of(planet), self.base.level_in(planet.space, rolls.level));
        (level, self.kind(planet.space, level, rolls.kind))
    }

    fn travel(&self, distance: u64, speed: u64, to: PlanetType) -> Travel {
        travel(distance, speed, to)
    }
}
