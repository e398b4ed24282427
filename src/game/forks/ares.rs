//! Dark Forest Ares: zones that limit and raise planets' levels, a ring of nebula to spawn in, and fast
//! quasars.

use super::{Fork, Recognition, Scoring, Version, descriptor::preset, official};
use crate::game::{
    config::{
        ForkKeys, Form, Key,
        keys::{DISTANCE, LEVEL},
    },
    world::{
        Level, Planet, PlanetType, Seconds, Space,
        rules::{
            ArrivalLimit, ArtifactRules, BaseRules, BaseStats, Radii, Ratio, Rules, Site, SpawnMethod,
            Travel, Zones,
        },
    },
};
use std::sync::Arc;

const V0_1_1_HASH_KEYS: [u64; 3] = [2344, 1233423, 2424];

pub const FORK: Fork = Fork {
    name: "ares",
    aliases: &[],
    title: "Ares",
    keys: KEYS,
    recognition: Recognition {
        own_keys: &["MAX_LEVEL_DIST"],
        hash_keys: &[V0_1_1_HASH_KEYS],
        ..Recognition::NONE
    },
    versions: &[
        Version {
            name: "ares-v0.1.1",
            hash_keys: &[V0_1_1_HASH_KEYS],
            rules: |base, _| rules(base, V0_1_1),
            ..official::ROUND_5
        },
        Version {
            name: "ares-v0.1.2",
            hash_keys: &[[2574, 4123, 6139]],
            rules: |base, _| rules(base, V0_1_2),
            ..official::ROUND_5
        },
        Version {
            name: "ares-v0.1.3",
            hash_keys: &[[2354, 136, 6119]],
            rules: |base, _| rules(base, V0_1_3),
            ..official::ROUND_5
        },
        // v0.1.5 has the same rules.
        Version { name: "ares-v0.1.4", rules: |base, _| rules(base, V0_1_4), ..official::ROUND_5 },
    ],
    presets: &[
        preset!("ares-v0.1.1", Some(Scoring::SilverAndArtifacts)),
        preset!("ares-v0.1.2", Some(Scoring::Center), common = "ares"),
        preset!("ares-v0.1.3", Some(Scoring::Center), common = "ares"),
        preset!("ares-v0.1.4", Some(Scoring::Center), common = "ares"),
        preset!("ares-v0.1.5", Some(Scoring::SilverAndArtifacts), common = "ares"),
    ],
    played_points: &[],
    ..official::FORK
};

const KEYS: ForkKeys = ForkKeys {
    own: &[
        // These three are optional because v0.1.1 has no zones.
        Key::optional("MAX_LEVEL_DIST", Form::List(&DISTANCE, 5)).defining_universe(),
        Key::optional("MAX_LEVEL_LIMIT", Form::List(&LEVEL, 6)).defining_universe(),
        Key::optional("MIN_LEVEL_BIAS", Form::List(&LEVEL, 6)).defining_universe(),
        Key::implied("MAX_RECEIVING_PLANET", Form::Int(0, 255), "8").never_suggested(),
    ],
    dropped: &[],
    has_defaults: false,
    unused_prefixes: &[
        "ACTIVATE_ARTIFACT_",
        "BLUE_",
        "BURN_",
        "BUY_",
        "ENTRY_FEE",
        "KARDASHEV_",
        "MAX_ARTIFACT_PER_PLANET",
        "MAX_SENDING_PLANET",
        "PINK_",
        "STELLAR_ACTIVATION_DELAY",
    ],
    reported_prefixes: &["ARTIFACTS", "ENABLED_ARTIFACT_TYPE_COUNTS"],
};

/// What differs between the versions of Ares.
struct Differences {
    /// The speed of a planet before any bonus.
    speed: u64,
    needs_zones: bool,
    has_inner_radius: bool,
    has_least_withdrawal: bool,
    /// Whether players spawn near the rim, as in round 5, with a client that ignores links.
    spawns_near_rim: bool,
}

const V0_1_1: Differences =
    Differences { speed: 75, needs_zones: false, has_least_withdrawal: false, ..V0_1_4 };
const V0_1_2: Differences =
    Differences { speed: 225, has_least_withdrawal: false, spawns_near_rim: true, ..V0_1_3 };
const V0_1_3: Differences = Differences { has_inner_radius: false, ..V0_1_4 };
const V0_1_4: Differences = Differences {
    speed: 160,
    needs_zones: true,
    has_inner_radius: true,
    has_least_withdrawal: true,
    spawns_near_rim: false,
};

/// The rules of v0.1.1, which differ from round 5's only for quasars.
struct WithoutZones(BaseRules);

struct Ares {
    base: BaseRules,
    spawns_near_rim: bool,
    /// Outermost first.
    zones: Zones,
}

fn rules(mut base: BaseRules, version: Differences) -> Result<Arc<dyn Rules>, String> {
    base.table = BaseStats::table(&base.params, version.speed);
    base.quasar_speed = Ratio::DOUBLE;
    base.moves.arrivals = ArrivalLimit::EachSide(base.params.max_receiving_planet);
    base.moves.has_least_withdrawal = version.has_least_withdrawal;
    base.artifacts.time_to_find = ArtifactRules::time_to_find_with_blocks_of(Seconds(2));
    base.artifacts.bonus_chances = ArtifactRules::bonus_chances_out_of(256.0);

    let zones = match Zones::new(&base.params) {
        Err(_) if !version.needs_zones => return Ok(Arc::new(WithoutZones(base))),
        zones => zones?,
    };
    if !zones.borders.iter().rev().is_sorted() {
        return Err(zones.out_of_order("fall", "punk"));
    }
    // The inner radius starts at this value, and shrinks to zero during the round.
    let initial = if version.has_inner_radius { zones.borders[1].saturating_sub(1000) } else { 0 };
    base.radii.inner = base.params.inner_radius.unwrap_or(initial);
    Ok(Arc::new(Ares { base, spawns_near_rim: version.spawns_near_rim, zones }))
}

/// A voyage to a quasar takes half the usual time, but loses as much energy as any other voyage.
fn travel(distance: u64, speed: u64, to: PlanetType) -> Travel {
    let usual_seconds = 100 * distance / speed;
    let seconds = if to == PlanetType::Quasar { usual_seconds / 2 } else { usual_seconds };
    Travel::new(distance, seconds.max(1))
}

impl Rules for WithoutZones {
    fn base(&self) -> &BaseRules {
        &self.0
    }

    fn travel(&self, distance: u64, speed: u64, to: PlanetType) -> Travel {
        travel(distance, speed, to)
    }
}

impl Ares {
    /// Applies the bonus and the limit of the site's zone to `level`. A site on a border counts as in the
    /// outer zone.
    fn zoned_level(&self, site: Site, level: Level) -> Level {
        let zone =
            self.zones.borders.iter().position(|&border| site.cmp_distance(border).is_ge()).unwrap_or(5);
        let bonus = if zone == 0 { 0 } else { self.zones.bonuses[zone] };
        level.raised(bonus, self.zones.limits[zone])
    }
}

impl Rules for Ares {
    fn base(&self) -> &BaseRules {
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
        if self.spawns_near_rim { SpawnMethod::RandomSearch } else { SpawnMethod::LinkWithoutZero }
    }

    fn client_allows(&self, site: Site) -> bool {
        if self.spawns_near_rim {
            return self.base.allows_spawn(site);
        }
        self.zones.client_allows(&self.base, site, |site| self.space(site))
    }

    fn contract_allows(&self, site: Site) -> bool {
        let params = &self.base.params;
        let Radii { inner, outer } = self.base.radii;
        let claimed = site.claimed_radius();
        let ring = self.zones.borders[1].into();
        let allowed = if self.spawns_near_rim {
            claimed > ring
                && self.base.passes_contracts_rim_test(site)
                && site.perlin >= params.init_perlin_min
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
