//! Dark Forest Ares: zones that cap and lift levels, a ring of nebula to spawn in, and fast quasars.

use super::{
    Official, Radii, Route, RuleSet, Rules, Site,
    zones::{BORDERS, LIMITS, Zones},
};
use crate::{
    config::{Form, Key, Resolved},
    geometry::Coord,
    world::{Params, Planet, PlanetType, Space, stats::BaseStats},
};
use std::sync::Arc;

// Versions differ in ways that no key records, so the early ones are known by their hash keys.
const V0_1_1: [u64; 3] = [2344, 1233423, 2424];
const V0_1_2: [u64; 3] = [2574, 4123, 6139];
const V0_1_3: [u64; 3] = [2354, 136, 6119];

const ZONE_KEYS: &[Key] = &[
    Key::optional("MAX_LEVEL_DIST", BORDERS).of_universe(),
    Key::optional("MAX_LEVEL_LIMIT", LIMITS).of_universe(),
    Key::optional("MIN_LEVEL_BIAS", Form::List(&Form::Int(0, 9), 6)).of_universe(),
];

pub static RULE_SET: RuleSet = RuleSet {
    name: "ares",
    aliases: &[],
    own_keys: ZONE_KEYS,
    dropped_keys: &[],
    telling_keys: &["MAX_LEVEL_DIST"],
    telling_hash_keys: &[V0_1_1],
    has_defaults: false,
    build,
};

/// v0.1.1, which is round 5 but for its quasars.
struct Early(Official);

struct Ares {
    official: Official,
    /// Outermost first.
    zones: Zones,
    is_v0_1_2: bool,
}

fn build(
    params: Arc<Params>,
    config: &Resolved,
    warnings: &mut Vec<String>,
) -> Result<Arc<dyn Rules>, String> {
    let (keys, stated_inner) = (params.keys(), params.inner_radius);
    let speed = match keys {
        V0_1_1 => 75,
        V0_1_2 => 225,
        _ => 160,
    };
    let mut official = Official {
        table: BaseStats::table(config, speed, [100; 8])?,
        quasar_speed: (2, 1),
        quasar_pirates: (1, 2),
        ..Official::new(params, config, warnings)?
    };
    match ZONE_KEYS.iter().find(|key| !config.values.contains_key(key.name)) {
        Some(_) if keys == V0_1_1 => return Ok(Arc::new(Early(official))),
        Some(key) => return Err(format!("{} is missing, and the ares rules have no defaults", key.name)),
        None => {}
    }
    let zones = Zones::new(config, false)?;
    // From v0.1.4 it starts here, and shrinks to nothing during the round.
    let initial = if [V0_1_2, V0_1_3].contains(&keys) { 0 } else { zones.borders[1].saturating_sub(1000) };
    official.radii = Radii { inner: stated_inner.unwrap_or(initial), ..official.radii };
    Ok(Arc::new(Ares { official, zones, is_v0_1_2: keys == V0_1_2 }))
}

/// A voyage to a quasar takes half the time, and loses as much energy.
fn route(distance: u64, speed: u64, to: PlanetType) -> Route {
    let seconds = 100 * distance / speed / if to == PlanetType::Quasar { 2 } else { 1 };
    Route { distance, seconds: seconds.max(1) }
}

impl Rules for Early {
    fn official(&self) -> &Official {
        &self.0
    }

    fn route(&self, distance: u64, speed: u64, to: PlanetType) -> Route {
        route(distance, speed, to)
    }
}

impl Ares {
    /// The level in the site's zone, or on a border in the zone outside it.
    fn zoned_level(&self, site: Site, level: u8) -> u8 {
        let zone = self.zones.borders.iter().position(|&border| site.versus(border).is_ge()).unwrap_or(5);
        let bonus = if zone == 0 { 0 } else { self.zones.bonuses[zone] };
        (i32::from(level) + bonus).min(self.zones.limits[zone]) as u8
    }
}

impl Rules for Ares {
    fn official(&self) -> &Official {
        &self.official
    }

    fn borders(&self) -> &[u32] {
        &self.zones.borders
    }

    fn space(&self, site: Site) -> Space {
        let in_ring =
            site.versus(self.zones.borders[1]).is_gt() && site.versus(self.zones.borders[0]).is_lt();
        if in_ring { Space::Nebula } else { self.official.space_of(site.perlin) }
    }

    fn level(&self, site: Site, roll: u32) -> u8 {
        let level = self.official.level_in(self.space(site), roll);
        let on_border = self.zones.borders.iter().any(|&border| site.versus(border).is_eq());
        if on_border { level } else { self.zoned_level(site, level) }
    }

    fn follows_link(&self, center: Coord) -> bool {
        center.x != 0 && center.y != 0
    }

    fn client_allows(&self, site: Site) -> bool {
        self.zones.client_allows(&self.official, site, |site| self.space(site))
    }

    fn contract_allows(&self, site: Site) -> bool {
        let (params, Radii { inner, outer }) = (&self.official.params, self.official.radii);
        let (claimed, ring) = (site.claimed_radius(), self.zones.borders[1].into());
        let allowed = if self.is_v0_1_2 {
            claimed > ring
                && self.official.within_contracts_rim(site)
                && site.perlin >= params.init_perlin_min
        } else {
            (ring..=outer.into()).contains(&claimed) && params.in_spawn_band(site.perlin)
        };
        allowed && self.space(site) == Space::Nebula && site.versus(inner).is_ge()
    }

    fn client_view(&self, planet: &Planet) -> (u8, PlanetType) {
        let (site, dice) = (Site::new(planet.at, planet.perlin), self.dice(planet.id));
        let level = self.zoned_level(site, self.official.level_in(planet.space, dice.level));
        (level, self.kind(planet.space, level, dice.kind))
    }

    fn route(&self, distance: u64, speed: u64, to: PlanetType) -> Route {
        route(distance, speed, to)
    }
}
