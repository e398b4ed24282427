//! Dark Forest MUD and Punk: zones, other bytes of the id, and stats built in another order.

use super::{
    Dice, Official, Radii, Route, RuleSet, Rules, Site,
    zones::{BORDERS, LIMITS, Zones},
};
use crate::{
    config::{Form, Key, Resolved},
    geometry::Coord,
    hash::LocationId,
    world::{
        Bonus, Params, Planet, PlanetType, Space, Stats, VariantArray,
        params::{LEVEL_ROLL, RADIUS},
        stats::BaseStats,
    },
};
use serde::Deserialize;
use std::{cmp::Ordering, sync::Arc};

const BONUS: Form = Form::Int(-9, 9);

pub static RULE_SET: RuleSet = RuleSet {
    name: "punk",
    aliases: &["mud"],
    own_keys: &[
        Key::required("PLANET_LEVEL_THRESHOLDS", Form::List(&LEVEL_ROLL, 9)).of_universe(),
        Key::required("SPACE_TYPE_PLANET_LEVEL_LIMITS", Form::List(&Form::Int(0, 9), 4)).of_universe(),
        Key::required("SPACE_TYPE_PLANET_LEVEL_BONUS", Form::List(&BONUS, 4)).of_universe(),
        Key::required("MAX_LEVEL_DIST", BORDERS).of_universe(),
        Key::required("MAX_LEVEL_LIMIT", LIMITS).of_universe(),
        Key::required("MIN_LEVEL_BIAS", Form::List(&BONUS, 6)).of_universe(),
        Key::required("WORLD_RADIUS_MIN", RADIUS),
        Key::implied("SPACE_JUNK_ENABLED", Form::Flag, "false"),
    ],
    dropped_keys: &[
        "MAX_NATURAL_PLANET_LEVEL",
        "TIME_FACTOR_HUNDREDTHS",
        "SPAWN_RIM_AREA",
        "WORLD_RADIUS_LOCKED",
        "TARGET4_RADIUS",
        "INITIAL_WORLD_RADIUS",
        "SHRINK",
        "PLAYERS_JOINED",
        "ADMIN_CAN_ADD_PLANETS",
        "PLACED_PLANETS",
    ],
    telling_keys: &["SPACE_TYPE_PLANET_LEVEL_LIMITS"],
    telling_hash_keys: &[],
    has_defaults: false,
    build,
};

/// The zone that is all nebula. Players spawn there, or beyond.
const SPAWN_ZONE: usize = 4;

#[derive(Deserialize)]
struct BySpace {
    #[serde(rename = "SPACE_TYPE_PLANET_LEVEL_LIMITS")]
    limits: [i32; 4],
    #[serde(rename = "SPACE_TYPE_PLANET_LEVEL_BONUS")]
    bonuses: [i32; 4],
}

struct Punk {
    official: Official,
    /// Innermost first.
    zones: Zones,
    by_space: BySpace,
}

fn build(
    params: Arc<Params>,
    config: &Resolved,
    warnings: &mut Vec<String>,
) -> Result<Arc<dyn Rules>, String> {
    if let Some(counts) =
        params.planet_type_weights.as_flattened().iter().find(|counts| counts.iter().sum::<u32>() != 256)
    {
        return Err(format!(
            "PLANET_TYPE_WEIGHTS has the row {counts:?}, but under the punk rules each must sum to 256"
        ));
    }
    let zones = Zones::new(config, true)?;
    let inner = params.inner_radius.unwrap_or_else(|| {
        let inner = zones.borders[SPAWN_ZONE - 1];
        warnings.push(format!(
            "no inner radius is given, so the spawn zone's edge, {inner}, is used: pass --inner-radius"
        ));
        inner
    });
    let mut official = Official {
        table: BaseStats::table(config, 160, [100; 8])?,
        ..Official::new(params, config, warnings)?
    };
    official.radii.inner = inner;
    Ok(Arc::new(Punk { official, zones, by_space: config.typed()? }))
}

impl Punk {
    /// A site on a border is outside it for the contract (`is_lt`), and inside for the client (`is_le`).
    fn zone(&self, site: Site, inside: fn(Ordering) -> bool) -> usize {
        self.zones.borders.iter().position(|&border| inside(site.versus(border))).unwrap_or(5)
    }

    fn space_in(&self, zone: usize, site: Site) -> Space {
        if zone == SPAWN_ZONE { Space::Nebula } else { self.official.space_of(site.perlin) }
    }

    fn level_in(&self, zone: usize, site: Site, roll: u32) -> u8 {
        let space = self.space_in(zone, site) as usize;
        let thresholds = &self.official.params.planet_level_thresholds;
        let rolled = 9 - thresholds.iter().position(|&threshold| roll < threshold).unwrap_or(9) as i32;
        let lifted = (rolled + self.by_space.bonuses[space] + self.zones.bonuses[zone]).max(0);
        lifted.min(self.by_space.limits[space]).min(self.zones.limits[zone]) as u8
    }
}

impl Rules for Punk {
    fn official(&self) -> &Official {
        &self.official
    }

    fn borders(&self) -> &[u32] {
        &self.zones.borders
    }

    fn level_byte(&self) -> usize {
        29
    }

    fn dice(&self, id: LocationId) -> Dice {
        let b = id.bytes();
        let bonuses = Bonus::from_rolls(b[23..=27].iter().rev().copied());
        Dice { level: id.three_bytes(self.level_byte()), kind: b[28], bonuses }
    }

    fn space(&self, site: Site) -> Space {
        self.space_in(self.zone(site, Ordering::is_lt), site)
    }

    fn level(&self, site: Site, roll: u32) -> u8 {
        self.level_in(self.zone(site, Ordering::is_lt), site, roll)
    }

    fn kind(&self, space: Space, level: u8, roll: u8) -> PlanetType {
        let mut total = 0;
        let index = self.official.params.planet_type_weights[space as usize][usize::from(level)]
            .iter()
            .position(|count| {
                total += count;
                total > roll.into()
            });
        PlanetType::VARIANTS[index.unwrap_or(0)]
    }

    fn stats(&self, planet: &Planet) -> Stats {
        let (base, mut stats) = self.official.base_stats(planet);
        stats.apply_space(planet.space);
        stats.pirates = base.pirates(stats.energy_cap, planet.space);
        if planet.kind == PlanetType::Quasar {
            stats.pirates = stats.pirates * 5 / 2;
        }
        stats.apply_type(planet.kind, (2, 1));
        stats.apply_bonuses(planet);
        stats
    }

    fn follows_link(&self, center: Coord) -> bool {
        center.x != 0 && center.y != 0
    }

    fn client_allows(&self, site: Site) -> bool {
        self.zones
            .client_allows(&self.official, site, |site| self.space_in(self.zone(site, Ordering::is_le), site))
    }

    fn contract_allows(&self, site: Site) -> bool {
        let Radii { inner, outer } = self.official.radii;
        self.space(site) == Space::Nebula
            && self.zone(site, Ordering::is_lt) >= SPAWN_ZONE
            && self.official.params.in_spawn_band(site.perlin)
            && site.claimed_radius() <= outer.into()
            && site.versus(inner).is_ge()
    }

    fn client_view(&self, planet: &Planet) -> (u8, PlanetType) {
        let (site, dice) = (Site::new(planet.at, planet.perlin), self.dice(planet.id));
        let zone = self.zone(site, Ordering::is_le);
        let level = self.level_in(zone, site, dice.level);
        (level, self.kind(self.space_in(zone, site), level, dice.kind))
    }

    /// A quasar is half as far away, for time and for decay.
    fn route(&self, distance: u64, speed: u64, to: PlanetType) -> Route {
        let distance = if to == PlanetType::Quasar { distance / 2 } else { distance };
        Route { distance, seconds: 100 * distance / speed }
    }
}
