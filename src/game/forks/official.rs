//! Dark Forest v0.6: rounds 1 to 5, their lobbies, and community rounds on the same contracts.
//!
//! The other forks start from [`FORK`] and [`ROUND_5`], and list only what differs.

use super::{
    ConfigFile, Fork, PlacedPlanets, PlayedPoints, Recognition, Scoring, Version, descriptor::preset,
};
use crate::game::{
    config::{ForkKeys, HASH_KEYS, predates_junk},
    hash::Mimc,
    map_file::MAX_SIDE,
    world::{
        Bonus, Seconds,
        rules::{BaseRules, Prospecting, RadiusGrowth, Ratio, Rules},
    },
};
use std::sync::Arc;

pub const FORK: Fork = Fork {
    name: "official",
    aliases: &["round5", "v0.6"],
    title: "Dark Forest v0.6",
    hash: |key| Mimc::new(key, Mimc::FULL_ROUNDS).into(),
    keys: KEYS,
    config_file: ConfigFile {
        tables: &[],
        where_to_paste_keys: "Paste this under [initializers]:",
        hash_key_names: HASH_KEYS,
        client_swaps_abandon_keys: true,
    },
    recognition: Recognition::NONE,
    versions: &[
        Version {
            name: "round1",
            hash_keys: &[[420, 421, 422]],
            rules: |base, _| Ok(round_1(base)),
            max_chunk_side: 256,
            ..ROUND_2
        },
        ROUND_2,
        ROUND_3,
        Version {
            name: "round4",
            hash_keys: &[[6278, 6279, 6270]],
            radius_growth: RadiusGrowth::AddedToTarget { deployed_target: Some(1600) },
            ..ROUND_3
        },
        // Community rounds that were played before round 5 brought space junk.
        Version {
            name: "before-round5",
            recognise: Some(predates_junk),
            rules: |base, _| Ok(before_round_5(base)),
            ..ROUND_5
        },
        ROUND_5,
    ],
    presets: &[
        preset!("round1", Some(Scoring::Silver)),
        preset!("round2", Some(Scoring::SilverAndArtifacts)),
        preset!("round3", Some(Scoring::Center)),
        preset!("round4", Some(Scoring::SilverAndArtifacts)),
        preset!("round5", Some(Scoring::SilverAndArtifacts)),
    ],
    played_points: &[
        PlayedPoints {
            hash_keys: ROUND_2_HASH_KEYS,
            values: &[("ARTIFACT_POINT_VALUES", "[0, 5000, 20000, 240000, 3000000, 20000000]")],
        },
        ROUND_5_POINTS,
    ],
    scoring: None,
    usual_pace: Seconds(10),
    placed_planets: PlacedPlanets::Taken,
    lobby_decides_planets: false,
    contract_swaps_mirrors: false,
};

#[rustfmt::skip]
const KEYS: ForkKeys = ForkKeys {
    own: &[],
    dropped: &["INNER_RADIUS"],
    has_defaults: true,
    unused_prefixes: &[
        "CAPTURE_ZONE", "CLAIM_", "LOCATION_REVEAL_COOLDOWN", "MIN_RADIUS", "PHOTOID_ACTIVATION_DELAY",
        "PLANET_TRANSFER_ENABLED", "ROUND_END", "ROUND_NAME", "SHRINK_FACTOR", "SHRINK_START", "START_PAUSED",
        "TOKEN_MINT_END_",
    ],
    reported_prefixes: &[
        "adminAddress", "DESTROY_THRESHOLD", "GAME_START_BLOCK", "planetCumulativeRarities", "upgrades",
    ],
};

const ROUND_2_HASH_KEYS: [u64; 3] = [430, 431, 432];

const ROUND_2: Version = Version {
    name: "round2",
    hash_keys: &[ROUND_2_HASH_KEYS],
    rules: |base, _| Ok(round_2(base)),
    radius_growth: RadiusGrowth::AtLeastTarget { deployed_target: Some(1600) },
    ..ROUND_5
};

const ROUND_3: Version = Version {
    name: "round3",
    hash_keys: &[[1729, 1730, 1731]],
    rules: |base, _| Ok(before_round_5(BaseRules { quasar_speed: Ratio::ONE, ..base })),
    radius_growth: RadiusGrowth::AddedToTarget { deployed_target: Some(69420) },
    ..ROUND_5
};

pub const ROUND_5: Version = Version {
    name: "round5",
    hash_keys: &[],
    recognise: None,
    rules: |base, _| Ok(Arc::new(base)),
    radius_growth: RadiusGrowth::AddedToTarget { deployed_target: None },
    max_chunk_side: MAX_SIDE,
};

pub const ROUND_5_POINTS: PlayedPoints = PlayedPoints {
    hash_keys: [115, 116, 117],
    values: &[
        ("SILVER_SCORE_VALUE", "10"),
        ("ARTIFACT_POINT_VALUES", "[0, 100000, 200000, 500000, 20000000, 50000000]"),
    ],
};

fn round_1(mut base: BaseRules) -> Arc<dyn Rules> {
    base.artifacts.give_points = false;
    round_2(base)
}

fn round_2(base: BaseRules) -> Arc<dyn Rules> {
    before_round_5(BaseRules { quasar_pirates: Ratio::ONE, ..base })
}

/// Ships came with round 5, and so did the bonus that halves a planet's space junk.
fn before_round_5(mut base: BaseRules) -> Arc<dyn Rules> {
    // The contract asks for more than 95%, but rounds the percentage down first.
    base.artifacts.prospecting = Prospecting::WithEnergy { percent: 96 };
    base.bonuses.remove(Bonus::SpaceJunk);
    Arc::new(base)
}
