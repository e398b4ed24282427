//! Dark Forest MUD and its successor, Punk. They have zones, read planets from different bytes of the id, and
//! compute stats in a different order.

use super::{
    ConfigFile, ConfigTable, Fork, PlacedPlanets, Recognition, Scoring, Version, descriptor::preset, official,
};
use crate::{
    game::{
        config::{
            ForkKeys, Form, Key,
            keys::{DISTANCE, LEVEL, LEVEL_BONUS, LEVEL_ROLL, PERLIN_THRESHOLDS, RADIUS},
        },
        hash::LocationId,
        world::{
            Bonus, Level, Planet, PlanetType, Seconds, Space, Stats, VariantArray,
            rules::{
                ArrivalLimit, ArtifactRules, BaseRules, BaseStats, JunkRule, Prospecting, Radii,
                RadiusGrowth, Ratio, Rolls, Rules, Site, SpawnMethod, Travel, Zones,
            },
        },
    },
    report::Warning,
};
use std::sync::Arc;

pub const FORK: Fork = Fork {
    name: "punk",
    aliases: &["mud"],
    title: "Punk",
    keys: KEYS,
    config_file: ConfigFile {
        tables: TABLES,
        where_to_paste_keys: "Paste this under [snark]:",
        hash_key_names: ["a_planet_hash_key", "c_space_type_key", "b_biome_base_key"],
        client_swaps_abandon_keys: false,
    },
    recognition: Recognition { own_keys: &["SPACE_TYPE_PLANET_LEVEL_LIMITS"], ..Recognition::NONE },
    versions: &[
        // v0.1.2 and v0.1.3 have the same rules.
        Version {
            name: "mud-v0.1.1",
            hash_keys: &[[1010, 4010, 2283], [2025, 2010, 1294], [2021, 2008, 1314]],
            rules: rules_of_first_mud,
            ..PUNK
        },
        Version { name: "mud-v0.1.4", hash_keys: &[[1876, 2456, 2451]], rules: rules_of_last_mud, ..PUNK },
        PUNK,
    ],
    presets: &[
        preset!("mud-v0.1.1", Some(Scoring::Silver), common = "punk"),
        preset!("mud-v0.1.2", Some(Scoring::Silver), common = "punk"),
        preset!("mud-v0.1.3", Some(Scoring::Silver), common = "punk"),
        preset!("mud-v0.1.4", Some(Scoring::Silver), common = "punk"),
        preset!("punk-r1", Some(Scoring::Silver), common = "punk"),
    ],
    played_points: &[],
    placed_planets: PlacedPlanets::Impossible,
    ..official::FORK
};

const PUNK: Version =
    Version { name: "punk", rules: rules_of_punk, radius_growth: RadiusGrowth::Fixed, ..official::ROUND_5 };

const KEYS: ForkKeys = ForkKeys {
    own: &[
        Key::required("PLANET_LEVEL_THRESHOLDS", Form::List(&LEVEL_ROLL, 9)).defining_universe(),
        Key::required("SPACE_TYPE_PLANET_LEVEL_LIMITS", Form::List(&LEVEL, 4)).defining_universe(),
        Key::required("SPACE_TYPE_PLANET_LEVEL_BONUS", Form::List(&LEVEL_BONUS, 4)).defining_universe(),
        Key::required("MAX_LEVEL_DIST", Form::List(&DISTANCE, 5)).defining_universe(),
        Key::required("MAX_LEVEL_LIMIT", Form::List(&LEVEL, 6)).defining_universe(),
        Key::required("MIN_LEVEL_BIAS", Form::List(&LEVEL_BONUS, 6)).defining_universe(),
        Key::required("WORLD_RADIUS_MIN", RADIUS),
        Key::implied("SPACE_JUNK_ENABLED", Form::Flag, "false"),
    ],
    dropped: &[
        "MAX_NATURAL_PLANET_LEVEL",
        "TIME_FACTOR_HUNDREDTHS",
        "SPAWN_RIM_AREA",
        "WORLD_RADIUS_LOCKED",
        "TARGET4_RADIUS",
        "INITIAL_WORLD_RADIUS",
        "SHRINK",
        "DISC_LOWER_BOUND",
        "DISC_UPPER_BOUND",
        "PLAYERS_JOINED",
        "ADMIN_CAN_ADD_PLANETS",
        "PLACED_PLANETS",
    ],
    has_defaults: false,
    unused_prefixes: &[],
    reported_prefixes: &[
        "PLAYER_AMOUNT_LIMIT",
        "SPACE_JUNK_FREE_ALLOCATION",
        "SPACE_JUNK_LINEAR_",
        "SPACE_JUNK_QUADRATIC_",
    ],
};

/// The tables of `df.config.toml`.
const TABLES: &[ConfigTable] = &[
    ConfigTable {
        name: "snark",
        keys: &[
            ("planet_hash_key", "PLANETHASH_KEY"),
            ("biome_base_key", "BIOMEBASE_KEY"),
            ("space_type_key", "SPACETYPE_KEY"),
            ("perlin_length_scale", "PERLIN_LENGTH_SCALE"),
            ("perlin_mirror_x", "PERLIN_MIRROR_X"),
            ("perlin_mirror_y", "PERLIN_MIRROR_Y"),
        ],
    },
    ConfigTable { name: "universe", keys: &[("sparsity", "PLANET_RARITY"), ("radius", "WORLD_RADIUS_MIN")] },
    ConfigTable {
        name: "temp",
        keys: &[
            ("skip_proof_check", "DISABLE_ZK_CHECKS"),
            ("spawn_perlin_min", "INIT_PERLIN_MIN"),
            ("spawn_perlin_max", "INIT_PERLIN_MAX"),
        ],
    },
    ConfigTable {
        name: "space_type",
        keys: &[
            ("perlin_thresholds", PERLIN_THRESHOLDS),
            ("planet_level_limits", "SPACE_TYPE_PLANET_LEVEL_LIMITS"),
            ("planet_level_bonus", "SPACE_TYPE_PLANET_LEVEL_BONUS"),
        ],
    },
    ConfigTable {
        name: "universe_zone",
        keys: &[
            ("borders", "MAX_LEVEL_DIST"),
            ("planet_level_limits", "MAX_LEVEL_LIMIT"),
            ("planet_level_bonus", "MIN_LEVEL_BIAS"),
        ],
    },
    ConfigTable { name: "planet_level", keys: &[("thresholds", "PLANET_LEVEL_THRESHOLDS")] },
    ConfigTable {
        name: "planet_biome",
        keys: &[("threshold1", "BIOME_THRESHOLD_1"), ("threshold2", "BIOME_THRESHOLD_2")],
    },
    ConfigTable { name: "planet_type", keys: &[("thresholds", "PLANET_TYPE_WEIGHTS")] },
    ConfigTable { name: "inner_circle", keys: &[("radius", "INNER_RADIUS")] },
    ConfigTable {
        name: "junk_config",
        keys: &[
            ("SPACE_JUNK_ENABLED", "SPACE_JUNK_ENABLED"),
            ("SPACE_JUNK_LIMIT", "SPACE_JUNK_LIMIT"),
            ("PLANET_LEVEL_JUNK", "PLANET_LEVEL_JUNK"),
            ("ABANDON_SPEED_CHANGE_PERCENT", "ABANDON_SPEED_CHANGE_PERCENT"),
            ("ABANDON_RANGE_CHANGE_PERCENT", "ABANDON_RANGE_CHANGE_PERCENT"),
        ],
    },
];

/// The zone that is all nebula. Players spawn in this zone, or further out.
const SPAWN_ZONE: usize = 4;

struct Punk {
    base: BaseRules,
    /// Innermost first.
    zones: Zones,
}

/// Punk adds materials and a larger limit on arrivals to the last version of MUD.
fn rules_of_punk(mut base: BaseRules, warnings: &mut Vec<Warning>) -> Result<Arc<dyn Rules>, String> {
    base.moves.arrivals = ArrivalLimit::InAll(30);
    base.moves.has_materials = true;
    rules_of_last_mud(base, warnings)
}

/// From MUD v0.1.4, moves cost no junk. A planet's owner takes on its junk in a separate step.
fn rules_of_last_mud(mut base: BaseRules, warnings: &mut Vec<Warning>) -> Result<Arc<dyn Rules>, String> {
    if base.params.space_junk_enabled {
        base.moves.junk = JunkRule::TakenByOwner;
    }
    rules_of_first_mud(base, warnings)
}

fn rules_of_first_mud(mut base: BaseRules, warnings: &mut Vec<Warning>) -> Result<Arc<dyn Rules>, String> {
    let params = base.params.clone();
    let rows = params.planet_type_weights.as_flattened();
    if let Some(row) = rows.iter().find(|row| row.iter().sum::<u32>() != 256) {
        return Err(format!(
            "PLANET_TYPE_WEIGHTS has the row {row:?}, but under the punk rules each row must sum to 256"
        ));
    }
    let zones = Zones::new(&params)?;
    if !zones.borders.is_sorted() {
        return Err(zones.out_of_order("rise", "ares"));
    }
    base.radii.inner = params.inner_radius.unwrap_or_else(|| {
        let edge = zones.borders[SPAWN_ZONE - 1];
        warnings.push(Warning::AssumedInnerRadius { radius: edge });
        edge
    });
    base.table = BaseStats::table(&params, 160);
    base.bonuses.remove(Bonus::SpaceJunk);
    base.moves.can_abandon = false;
    base.moves.reorders_voyages = false;
    base.moves.has_least_withdrawal = true;
    base.artifacts = ArtifactRules {
        prospecting: Prospecting::WithEnergy { percent: 0 },
        time_to_find: ArtifactRules::time_to_find_with_blocks_of(Seconds(2)),
        bonus_chances: ArtifactRules::bonus_chances_out_of(256.0),
        are_predictable: false,
        give_points: false,
    };
    Ok(Arc::new(Punk { base, zones }))
}

impl Punk {
    /// For the contract, a site on a border is in the outer zone.
    fn contract_zone(&self, site: Site) -> usize {
        self.zones.borders.iter().position(|&border| site.cmp_distance(border).is_lt()).unwrap_or(5)
    }

    /// For the client, a site on a border is in the inner zone.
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
    fn base(&self) -> &BaseRules {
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

    /// A quasar counts as half as far away, both for the travel time and for the loss of energy.
    fn travel(&self, distance: u64, speed: u64, to: PlanetType) -> Travel {
        let distance = if to == PlanetType::Quasar { distance / 2 } else { distance };
        Travel::new(distance, 100 * distance / speed)
    }
}
