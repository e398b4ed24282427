//! Dark Forest Arena: a short hash, stat modifiers, and spawn planets that an author places.

use super::{Official, RuleSet, Rules, Site};
use crate::{
    config::{Form, Key, Resolved},
    world::{Params, stats::BaseStats},
};
use serde::Deserialize;
use std::sync::Arc;

pub static RULE_SET: RuleSet = RuleSet {
    name: "arena",
    aliases: &[],
    own_keys: &[
        // Builds before 26 April 2022 used 220, and no key says which a game is.
        Key::implied("MIMC_ROUNDS", Form::Int(2, 220), "5").of_universe(),
        Key::implied(
            "MODIFIERS",
            Form::List(&Form::Int(0, 100_000), 8),
            "[100, 100, 100, 100, 100, 100, 100, 100]",
        ),
        Key::implied("MANUAL_SPAWN", Form::Flag, "false"),
        Key::optional("INIT_PLANETS", Form::Planets),
        Key::optional("ADMIN_PLANETS", Form::Planets),
    ],
    dropped_keys: &["INNER_RADIUS"],
    telling_keys: &["MODIFIERS", "MANUAL_SPAWN"],
    telling_hash_keys: &[],
    has_defaults: true,
    build,
};

#[derive(Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
struct Own {
    modifiers: [u64; 8],
    manual_spawn: bool,
}

struct Arena {
    official: Official,
    manual_spawn: bool,
}

fn build(
    params: Arc<Params>,
    config: &Resolved,
    warnings: &mut Vec<String>,
) -> Result<Arc<dyn Rules>, String> {
    let Own { modifiers, manual_spawn } = config.typed()?;
    let official = Official {
        table: BaseStats::table(config, 75, modifiers)?,
        quasar_speed: (1, 2),
        quasar_pirates: (1, 2),
        time_factor: (params.time_factor_hundredths, 100),
        ..Official::new(params, config, warnings)?
    };
    Ok(Arc::new(Arena { official, manual_spawn }))
}

impl Rules for Arena {
    fn official(&self) -> &Official {
        &self.official
    }

    fn exists(&self, level_roll: u32) -> bool {
        level_roll < self.official.params.planet_level_thresholds[0]
    }

    fn spawns_by_hand(&self) -> bool {
        self.manual_spawn
    }

    fn contract_allows(&self, site: Site) -> bool {
        self.official.params.in_spawn_band(site.perlin) && self.official.within_contracts_rim(site)
    }
}
