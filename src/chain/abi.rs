//! The contract's getters, and the part of each reply that dfmap needs.
//!
//! A reply may be longer than the struct that is declared for it. The rest is ignored.

use alloy_sol_types::{SolType, sol, sol_data};

pub type U256 = <sol_data::Uint<256> as SolType>::RustType;

sol! {
    struct SnarkConstants {
        bool disable_zk_checks;
        uint256 planethash_key;
        uint256 spacetype_key;
        uint256 biomebase_key;
        bool perlin_mirror_x;
        bool perlin_mirror_y;
        uint256 perlin_length_scale;
    }

    /// The first 248 words, on which both versions of the contract agree.
    struct GameConstants {
        bool admin_can_add_planets;
        bool world_radius_locked;
        uint256 world_radius_min;
        uint256 max_natural_planet_level;
        uint256 time_factor_hundredths;
        uint256[3] perlin_thresholds;
        uint256 init_perlin_min;
        uint256 init_perlin_max;
        uint256 spawn_rim_area;
        uint256[2] biome_thresholds;
        uint256[10] planet_level_thresholds;
        uint256 planet_rarity;
        uint256[3] transfer_and_delays;
        uint8[5][10][4] planet_type_weights;
        uint256 silver_score_value;
        uint256[6] artifact_point_values;
        bool space_junk_enabled;
        uint256 space_junk_limit;
        uint256[10] planet_level_junk;
        uint256 abandon_speed_change_percent;
        uint256 abandon_range_change_percent;
    }

    /// The first 28 fields, on which Arena's builds from July 2022 agree.
    struct ArenaConstants {
        bool target_planets;
        bool manual_spawn;
        bytes32 config_hash;
        uint256[8] modifiers;
        bool[5] spaceships;
        uint256 claim_victory_energy_percent;
        bool random_artifacts;
        bool no_admin;
        bytes32[] init_planet_hashes;
        bool confirm_start;
        uint256 targets_required_for_victory;
        bool block_moves;
        bool block_capture;
        bool start_paused;
        bool teams_enabled;
        uint256 num_teams;
        bool ranked;
    }

    struct ArenaPlanetInfo {
        bool is_spawn;
        bool is_target;
        uint256[] blocked_homes;
    }

    /// Energy and silver are in thousandths.
    struct DefaultStats {
        bytes label;
        uint64 energy_cap;
        uint64 energy_growth;
        uint64 range;
        uint64 speed;
        uint64 defense;
        uint64 silver_growth;
        uint64 silver_cap;
        uint64 pirate_percentage;
    }

    /// Coordinates are residues modulo the field's prime.
    struct RevealedCoords {
        uint256 id;
        uint256 x;
        uint256 y;
        address revealer;
    }

    /// The first 12 words of a planet, on which both versions of the contract agree.
    struct PlanetHead {
        address owner;
        uint256[9] stats;
        uint8 level;
        uint8 kind;
    }

    struct Round5Planet {
        PlanetHead head;
        uint256[1] rest;
    }

    struct MonorepoPlanet {
        PlanetHead head;
        uint256[21] rest;
    }

    function getSnarkConstants() returns (SnarkConstants);
    function getGameConstants() returns (GameConstants);
    function getArenaConstants() returns (ArenaConstants);
    function getPlanetLevelThresholds() returns (uint256[]);
    function getDefaultStats() returns (DefaultStats[]);
    function worldRadius() returns (uint256);

    function getNPlanets() returns (uint256);
    function bulkGetPlanetIds(uint256 start, uint256 end) returns (uint256[]);
    function getNRevealedPlanets() returns (uint256);
    function bulkGetRevealedPlanetIds(uint256 start, uint256 end) returns (uint256[]);
    function bulkGetRevealedCoordsByIds(uint256[] ids) returns (RevealedCoords[]);

    function getNSpawnPlanets() returns (uint256);
    function bulkGetSpawnPlanetIds(uint256 start, uint256 end) returns (uint256[]);
    function bulkGetPlanetsArenaInfoByIds(uint256[] ids) returns (ArenaPlanetInfo[]);

    interface Round5 {
        function bulkGetPlanetsByIds(uint256[] ids) returns (Round5Planet[]);
    }

    interface Monorepo {
        function bulkGetPlanetsByIds(uint256[] ids) returns (MonorepoPlanet[]);
    }
}

/// The versions of the contract. Their getters have the same names, but return different structs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Round5,
    Monorepo,
    /// Round 5's layout, with more getters.
    Arena,
}

impl Layout {
    /// Tells the version from the number of 32-byte words that `getGameConstants()` returns.
    pub fn with_game_constants(words: usize) -> Option<Self> {
        match words {
            265 => Some(Self::Round5),
            333 => Some(Self::Monorepo),
            _ => None,
        }
    }
}
