//! Dark Forest Aztec: round 5's planets and spawning, with the Poseidon2 hash, linear growth and decay, and no space
//! junk.

use super::{ConfigFile, Fork, Preset, Recognition, Scoring, Version, descriptor::preset, official};
use crate::{
    game::{
        config::{ForkKeys, Form, Key, Settings},
        hash::Poseidon2,
        world::{
            Seconds,
            rules::{ArrivalLimit, BaseRules, EnergyRules, RadiusGrowth, Ratio, Rules},
        },
    },
    report::{ConfigProblem, ConsoleFile, Warning},
};
use std::sync::Arc;

pub const FORK: Fork = Fork {
    name: "aztec",
    aliases: &[],
    title: "Aztec",
    hash: |key| Poseidon2::new(key).into(),
    keys: KEYS,
    config_file: ConfigFile { where_to_paste_keys: "Deploy with this:", ..official::FORK.config_file },
    recognition: Recognition {
        test: Some(has_aztec_admin),
        refuse_if_ambiguous: Some(refuse_if_ambiguous),
        ..Recognition::NONE
    },
    versions: &[
        // Aztec's first contracts had other rules for sending energy and for pirates.
        Version {
            name: "aztec-older",
            rules: |base, warnings| Ok(rules(base, EnergyRules::OlderLinear, warnings)),
            ..LATEST
        },
        LATEST,
    ],
    presets: &[Preset { is_unconfirmed: true, ..preset!("aztec", None) }],
    played_points: &[],
    scoring: Some(Scoring::SilverAndArtifacts),
    // The client proves one transaction at a time, and a proof is slow.
    usual_pace: Seconds(60),
    contract_swaps_mirrors: true,
    ..official::FORK
};

const LATEST: Version = Version {
    name: "aztec",
    rules: |base, warnings| Ok(rules(base, EnergyRules::Linear, warnings)),
    radius_growth: RadiusGrowth::Fixed,
    ..official::ROUND_5
};

const KEYS: ForkKeys = ForkKeys {
    own: &[Key::implied("SPACE_JUNK_ENABLED", Form::Flag, "false")],
    dropped: &[
        "MIMC_ROUNDS",
        "DEPTH",
        "LAYER",
        "INNER_RADIUS",
        "TARGET4_RADIUS",
        "INITIAL_WORLD_RADIUS",
        "SHRINK",
        "DISC_LOWER_BOUND",
        "DISC_UPPER_BOUND",
    ],
    has_defaults: false,
    unused_prefixes: &[],
    reported_prefixes: &[],
};

fn admin_address(settings: &Settings) -> Option<&str> {
    settings.entries("adminAddress").find_map(|entry| entry.value.as_str())
}

/// An Ethereum address is `0x` and 40 digits. An Aztec address is longer.
fn has_aztec_admin(settings: &Settings) -> bool {
    admin_address(settings).is_some_and(|address| address.trim().len() > 42)
}

/// Aztec's default hash keys are also the defaults of the last official contracts.
fn refuse_if_ambiguous(settings: &Settings) -> Result<(), ConfigProblem> {
    const DEFAULT_HASH_KEYS: [u64; 3] = [6279, 6280, 6271];
    if settings.is_dump
        && admin_address(settings).is_none()
        && settings.hash_keys() == Some(DEFAULT_HASH_KEYS)
    {
        return Err(ConfigProblem::needs(
            ConsoleFile::World,
            "these hash keys are the defaults of both Aztec and the last official contracts, which hash differently, \
             and nothing here says which game this is. Name the rules, aztec or official, or get a complete file",
        ));
    }
    Ok(())
}

fn rules(mut base: BaseRules, energy: EnergyRules, warnings: &mut Vec<Warning>) -> Arc<dyn Rules> {
    let params = &base.params;
    if params.perlin_mirror_x != params.perlin_mirror_y {
        warnings.push(Warning::MirrorsDisagree);
    }
    if params.players_joined > 0 {
        warnings.push(Warning::PlayerCountIgnored);
    }
    base.time_factor = Ratio(params.time_factor_hundredths, 100);
    base.has_junk = false;
    base.moves.can_abandon = false;
    base.moves.reorders_voyages = false;
    base.moves.arrivals = ArrivalLimit::EachSide(10);
    base.moves.energy = energy;
    // Aztec's blocks are slow, so 255 of them take at least this long.
    base.artifacts.time_to_find = Seconds(3600);
    Arc::new(base)
}
