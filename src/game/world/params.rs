//! A deployment's parameters, checked and typed. Fields have the names of the game's keys.

use super::Level;
use crate::{game::hash::LocationId, geometry::Coord};
use serde::{Deserialize, Serialize};

/// The parameters of all forks together. A parameter that the world's fork does not have is zero or `None`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE", default)]
pub struct Params {
    pub planethash_key: u64,
    pub spacetype_key: u64,
    pub biomebase_key: u64,
    pub mimc_rounds: usize,
    /// The id of (0, 0), as the game itself computed it. It proves which hash the game uses.
    #[serde(rename = "originId")]
    pub origin_id: Option<LocationId>,
    /// In a three-dimensional world, `depth` is the number of layers, and `layer` is the z of the layer that
    /// is mapped.
    pub depth: Option<u32>,
    pub layer: Option<u32>,

    pub planet_rarity: u64,
    pub perlin_length_scale: u32,
    pub perlin_mirror_x: bool,
    pub perlin_mirror_y: bool,
    pub perlin_threshold_1: u8,
    pub perlin_threshold_2: u8,
    pub perlin_threshold_3: u8,
    pub biome_threshold_1: u8,
    pub biome_threshold_2: u8,
    pub max_natural_planet_level: u16,
    pub planet_level_thresholds: Vec<u32>,
    /// Indexed by space type, then by level, then by planet type.
    pub planet_type_weights: [[[u32; 5]; 10]; 4],

    /// Ares and Punk: the borders between the zones, each zone's highest level, and what each zone adds to a
    /// level.
    pub max_level_dist: Option<[u32; 5]>,
    pub max_level_limit: Option<[Level; 6]>,
    pub min_level_bias: Option<[i8; 6]>,
    /// Punk: the highest level in each space type, and what each space type adds to a level.
    pub space_type_planet_level_limits: [Level; 4],
    pub space_type_planet_level_bonus: [i8; 4],

    pub init_perlin_min: u8,
    pub init_perlin_max: u8,
    pub spawn_rim_area: u64,
    pub manual_spawn: bool,

    pub world_radius_locked: bool,
    pub world_radius_min: Option<u32>,
    pub target4_radius: Option<u32>,
    pub initial_world_radius: Option<u32>,
    /// Above zero if the world shrinks. Homes then lie between `disc_lower_bound` and `disc_upper_bound`
    /// percent of the world's radius.
    pub shrink: u32,
    pub disc_lower_bound: u32,
    pub disc_upper_bound: u32,
    /// The current radius, inner radius and number of players, where they are known.
    pub world_radius: Option<u32>,
    pub inner_radius: Option<u32>,
    pub players_joined: u32,

    pub time_factor_hundredths: u64,
    /// Arena: a percentage for each column of the stat table.
    pub modifiers: Option<[u64; 8]>,
    #[serde(flatten)]
    pub stat_columns: StatColumns,
    pub space_junk_enabled: bool,
    pub space_junk_limit: u64,
    pub planet_level_junk: [u64; 10],
    /// The move that abandons a planet has these percentages of the planet's speed and range.
    pub abandon_speed_change_percent: u64,
    pub abandon_range_change_percent: u64,
    /// Ares: how many voyages may be on their way to one planet.
    pub max_receiving_planet: u8,
    pub disable_zk_checks: bool,

    /// Points for a hundred units of silver withdrawn.
    pub silver_score_value: u64,
    /// The points for an artifact of each rarity: unknown, common, rare, epic, legendary and mythic.
    pub artifact_point_values: [u64; 6],

    /// Arena: whether holding target planets wins the game, how many targets a player must hold, and how full
    /// of energy each target must be.
    pub target_planets: bool,
    pub targets_required_for_victory: u32,
    pub claim_victory_energy_percent: u64,
    /// Older Arena builds: the number of blocks for which a target must be held. This replaces the test of
    /// the target's energy.
    pub target_planet_hold_blocks_required: Option<u64>,
    /// Older Arena builds: every range grows by its starting value in this many seconds. Zero turns that off.
    pub range_doubling_secs: u64,
    /// Arena: a planet can list homes that it blocks. These say whether a blocked player cannot send to that
    /// planet, and whether that planet cannot count as the player's target.
    pub block_moves: bool,
    pub block_capture: bool,
    pub teams_enabled: bool,
    pub num_teams: u32,
    /// Arena: whether the clock starts when every player is ready, and not with the first move.
    pub confirm_start: bool,
    /// Arena: whether players get a mothership, a whale, a crescent, a gear and a titan.
    pub spaceships: [bool; 5],
    /// Arena: whether a future block helps to decide each artifact, if the configuration says.
    pub random_artifacts: Option<bool>,
    /// Arena: whether the mothership and the whale speed up growth on a home, if the lobby's build is known.
    pub ships_work_at_home: Option<bool>,

    pub admin_can_add_planets: bool,
    /// The planets that the admin will place. Configurations give this list under any of these three names.
    pub placed_planets: Vec<ListedPlanet>,
    pub init_planets: Vec<ListedPlanet>,
    pub admin_planets: Vec<ListedPlanet>,
    /// The planets whose places a running game has made public.
    #[serde(rename = "revealedPlanets")]
    pub revealed_planets: Vec<ListedPlanet>,
}

/// The columns of the stat table that a console dump or a contract gave. Each column has one value for each
/// level, in the units that players see.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StatColumns {
    pub default_population_cap: Option<[f64; 10]>,
    pub default_population_growth: Option<[f64; 10]>,
    pub default_silver_cap: Option<[f64; 10]>,
    pub default_silver_growth: Option<[f64; 10]>,
    pub default_range: Option<[f64; 10]>,
    pub default_speed: Option<[f64; 10]>,
    pub default_defense: Option<[f64; 10]>,
    pub default_barbarian_percentage: Option<[f64; 10]>,
}

/// A planet that a configuration lists.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ListedPlanet {
    pub x: i32,
    pub y: i32,
    /// Only a revealed planet may lack a level and a type.
    pub level: Option<Level>,
    pub planet_type: Option<u8>,
    pub require_valid_location_id: bool,
    pub is_spawn_planet: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_target_planet: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_owned: bool,
    /// Whether it is the home of the player who saved the world file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_my_home: bool,
    /// The planet's id, if the configuration states it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<LocationId>,
    /// The homes that this planet blocks. A lobby's file lists them by place, and every other kind of
    /// configuration lists them by id.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocked_planet_ids: Vec<LocationId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocked_planet_locs: Vec<Coord>,
}

impl ListedPlanet {
    pub fn at(&self) -> Coord {
        Coord::new(self.x, self.y)
    }
}

impl Params {
    /// The planet, space and biome keys.
    pub fn keys(&self) -> [u64; 3] {
        [self.planethash_key, self.spacetype_key, self.biomebase_key]
    }

    pub fn in_spawn_band(&self, perlin: u8) -> bool {
        (self.init_perlin_min..self.init_perlin_max).contains(&perlin)
    }

    /// The planets that the admin will place. A lobby's own `ADMIN_PLANETS` replaces the `INIT_PLANETS` that
    /// the lobby was copied from.
    pub fn planned_planets(&self) -> impl Iterator<Item = &ListedPlanet> {
        let from_lobby = if self.admin_planets.is_empty() { &self.init_planets } else { &self.admin_planets };
        self.placed_planets.iter().chain(from_lobby)
    }

    /// Checks for faults that reading each value on its own does not find.
    pub(super) fn check(&self) -> Result<(), String> {
        for (space, levels) in self.planet_type_weights.iter().enumerate() {
            if let Some(level) = levels.iter().position(|weights| *weights == [0; 5]) {
                return Err(format!(
                    "PLANET_TYPE_WEIGHTS[{space}][{level}] is all zeros, but at least one weight must be above 0"
                ));
            }
        }
        if self.planet_level_thresholds.iter().all(|&threshold| threshold == 0) {
            return Err("PLANET_LEVEL_THRESHOLDS is all zeros, which is what round 5's first client wrongly reports. \
                Use the values of planetLevelThresholds instead"
                .into());
        }
        match (self.layer, self.depth) {
            (Some(_), None) => Err("LAYER is given without DEPTH, the number of layers".into()),
            (Some(layer), Some(depth)) if layer >= depth => Err(format!(
                "LAYER is {layer}, but with a DEPTH of {depth} it must be from 0 to {}",
                depth - 1
            )),
            _ => Ok(()),
        }
    }
}
