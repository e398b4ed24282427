//! Works out why a file's planets do not fit a world. Either one planet is forged, or the file's world has a
//! different key.

use super::claim::{Claim, Flaw, contradicts};
use crate::{
    game::{
        config::matching_preset,
        forks::{FORKS, Fork, known_hashes},
        hash::{KeyedHash, LocationId, Mimc, modulus},
        world::World,
    },
    report::{Error, ImportError, Monitor},
};
use num_bigint::BigUint;
use rayon::prelude::*;
use std::path::Path;

/// How many planets are used to test a guess about the file's world.
pub const SAMPLE: usize = 32;
/// The search for the file's planet key tries every key below this, which takes under a second.
const SEARCHED_KEYS: u64 = 10_000;

type Setting = (&'static str, String);

/// How a file's universe differs from a map's.
struct Difference {
    words: String,
    settings: Vec<Setting>,
}

impl From<String> for Difference {
    fn from(words: String) -> Self {
        Self { words, settings: Vec::new() }
    }
}

/// Some planets of one file, at least one of which has a flaw.
pub struct Diagnosis<'a> {
    pub path: &'a Path,
    pub world: &'a World,
    pub claims: &'a [Claim],
    /// The flaw of each claim, in the same order as `claims`.
    pub flaws: &'a [Option<Flaw>],
    pub monitor: &'a Monitor,
}

/// The first preset in which all of `claims` are true.
pub fn preset_of<'c>(claims: impl Iterator<Item = &'c Claim> + Clone) -> Option<&'static str> {
    claims.clone().next()?;
    matching_preset(|preset| claims.clone().all(|claim| claim.holds_in(preset)))
}

impl Diagnosis<'_> {
    /// The error that refuses the file. `claim` is the first claim that has a flaw.
    pub fn refusal(&self, claim: &Claim, flaw: Flaw) -> Error {
        let path = self.path.into();
        let difference = match flaw {
            Flaw::Id => self.other_hash(claim),
            Flaw::Rarity => self.other_rarity(),
            Flaw::Existence => self.other_existence_test(),
            Flaw::Perlin | Flaw::Biomebase => self.other_noise(),
        };
        if self.monitor.is_cancelled() {
            return Error::Interrupted;
        }
        match difference {
            Some(Difference { words, settings }) => {
                let preset = preset_of(self.sample());
                ImportError::OtherUniverse { path, preset, difference: words, settings }
            }
            None => ImportError::WrongPlanet { path, at: claim.at, problem: self.describe(claim, flaw) },
        }
        .into()
    }

    fn with_flaw(&self, flaw: Flaw) -> impl Iterator<Item = &Claim> + Clone {
        self.claims.iter().zip(self.flaws).filter(move |(_, own)| **own == Some(flaw)).map(|(claim, _)| claim)
    }

    /// Planets from all over the file, and some of those with a flaw.
    fn sample(&self) -> impl Iterator<Item = &Claim> + Clone {
        let spread = self.claims.iter().step_by(self.claims.len().div_ceil(SAMPLE));
        let flawed = self.claims.iter().zip(self.flaws).filter(|(_, flaw)| flaw.is_some());
        spread.chain(flawed.map(|(claim, _)| claim).take(SAMPLE))
    }

    /// Whether so many planets have these flaws that they cannot be isolated mistakes.
    fn is_common(&self, flaws: &[Flaw]) -> bool {
        let count: usize = flaws.iter().map(|&flaw| self.with_flaw(flaw).count()).sum();
        count >= 3 || 2 * count > self.claims.len()
    }

    fn describe(&self, claim: &Claim, flaw: Flaw) -> String {
        let mut terrain = self.world.terrain();
        let noise = |name: &str, key: &str, stated: Option<f64>, actual: u8| {
            format!("its {name} is {actual} under this world's {key}, and not {}", stated.unwrap_or_default())
        };
        match flaw {
            Flaw::Id => format!(
                "that place hashes to {}, which is not the id that the file gives",
                self.world.hash().id(claim.at)
            ),
            Flaw::Rarity => format!("no planet can be mined there with PLANET_RARITY {}", self.rarity()),
            Flaw::Existence => format!(
                "{} has no planet there, with this world's PLANET_LEVEL_THRESHOLDS",
                self.world.fork.title
            ),
            Flaw::Perlin => {
                noise("perlin", "SPACETYPE_KEY", claim.perlin, terrain.perlin.at(claim.at).floor())
            }
            Flaw::Biomebase => {
                noise("biomebase", "BIOMEBASE_KEY", claim.biomebase, terrain.biomebase.at(claim.at).floor())
            }
        }
    }

    fn rarity(&self) -> u64 {
        self.world.params.planet_rarity
    }

    fn other_hash(&self, claim: &Claim) -> Option<Difference> {
        let wrong_ids = self.with_flaw(Flaw::Id).count();
        if wrong_ids < 3 && wrong_ids < self.claims.len() {
            return None;
        }
        let own = self.world.hash();
        let own_key = self.world.params.planethash_key;
        let Some((hash, key)) = self.hash_of(claim) else {
            let or_layer = if self.world.params.depth.is_some() { " or its LAYER" } else { "" };
            let words = format!(
                "no preset fits it, and its ids are not those of {own} under PLANETHASH_KEY {own_key}. Its \
                 key{or_layer} differs, or its hash does: {}",
                who_uses_which_hash()
            );
            return (2 * wrong_ids > self.claims.len().max(2)).then(|| words.into());
        };
        let mut words = Vec::new();
        let mut settings = Vec::new();
        if hash.with_key(own_key) != own {
            words.push(format!("its hash is {}, and this map's is {}", hash_name(hash), hash_name(own)));
            settings.extend(setting_for(hash, own));
        }
        if key != own_key {
            words.push(format!("its PLANETHASH_KEY is {key}, and this map's is {own_key}"));
            settings.push(("PLANETHASH_KEY", key.to_string()));
        }
        Some(Difference { words: words.join("; "), settings })
    }

    /// The hash and the key that give a claim its id.
    fn hash_of(&self, claim: &Claim) -> Option<(KeyedHash, u64)> {
        let _task = self.monitor.task("Looking for the file's world", "key", None);
        let fits = |hash: &KeyedHash| claim.id.is(hash.id(claim.at));
        let own_key = self.world.params.planethash_key;
        let any_rounds = (2..=Mimc::FULL_ROUNDS).map(|rounds| Mimc::new(own_key, rounds).into());
        if let Some(hash) = any_rounds.chain(known_hashes(own_key)).find(fits) {
            return Some((hash, own_key));
        }
        let keys = (0..SEARCHED_KEYS).into_par_iter().filter(|_| !self.monitor.is_cancelled());
        keys.find_map_any(|key| Some((known_hashes(key).into_iter().find(fits)?, key)))
    }

    fn other_rarity(&self) -> Option<Difference> {
        let largest = self.with_flaw(Flaw::Rarity).map(|claim| self.world.hash().id(claim.at)).max()?;
        let most = greatest_rarity(largest);
        // A single id that is far too large, among correct ids, was made up. It is no sign of a different
        // rarity.
        if !self.is_common(&[Flaw::Rarity]) && most < self.rarity() / 2 {
            return None;
        }
        let words = format!(
            "its ids are right, but its PLANET_RARITY is at most {most}, and this map's is {}",
            self.rarity()
        );
        Some(words.into())
    }

    fn other_existence_test(&self) -> Option<Difference> {
        let fork = self.world.fork.title;
        let words = format!(
            "its ids are right, but some fail {fork}'s existence test, which needs a level roll below the \
                     first of PLANET_LEVEL_THRESHOLDS. That threshold differs, or the game is not {fork}"
        );
        Some(words.into())
    }

    fn other_noise(&self) -> Option<Difference> {
        if !self.is_common(&[Flaw::Perlin, Flaw::Biomebase]) {
            return None;
        }
        let mut terrain = self.world.terrain();
        let perlin_differs = self.with_flaw(Flaw::Perlin).next().is_some();
        let biomebase_differs = self
            .claims
            .iter()
            .any(|claim| contradicts(claim.biomebase, terrain.biomebase.at(claim.at).floor()));
        let params = &self.world.params;
        let space_key = format!("SPACETYPE_KEY is not {}", params.spacetype_key);
        let biome_key = format!("BIOMEBASE_KEY is not {}", params.biomebase_key);
        let shape = "or else PERLIN_LENGTH_SCALE, PERLIN_MIRROR_X or PERLIN_MIRROR_Y differs";
        let words = match (perlin_differs, biomebase_differs) {
            (true, false) => {
                format!("its ids are right, but its perlin values differ: its {space_key}, {shape}")
            }
            (false, _) => {
                format!("its ids are right, but its biomebase values differ: its {biome_key}, {shape}")
            }
            (true, true) => {
                if let Some((key, value)) = self.fitting_noise_shape() {
                    let words = format!(
                        "its ids are right, and its terrain fits {key} = {value}, which is not this map's setting"
                    );
                    return Some(Difference { words, settings: vec![(key, value)] });
                }
                format!(
                    "its ids are right, but its terrain differs: its {space_key} and its {biome_key}, {shape}"
                )
            }
        };
        Some(words.into())
    }

    /// Looks for a scale or a mirror setting that makes all of the sample's perlin and biomebase values
    /// correct.
    fn fitting_noise_shape(&self) -> Option<Setting> {
        let scales = (0..=14).map(|power| ("PERLIN_LENGTH_SCALE", (1 << power).to_string()));
        let mirrors = ["PERLIN_MIRROR_X", "PERLIN_MIRROR_Y"]
            .into_iter()
            .flat_map(|key| ["true", "false"].map(|value| (key, value.to_owned())));
        mirrors.chain(scales).find(|(key, value)| {
            self.world.with(key, value).is_ok_and(|world| self.sample().all(|claim| claim.holds_in(&world)))
        })
    }
}

/// The greatest PLANET_RARITY at which `id` is a planet.
pub fn greatest_rarity(id: LocationId) -> u64 {
    let rarity = modulus() / (BigUint::from_bytes_be(id.bytes()) + 1_u8);
    rarity.try_into().unwrap_or(u64::MAX)
}

/// The first fork that uses the function of `hash`, unless that function is MiMC, which most forks use.
fn fork_with_unusual_hash(hash: KeyedHash) -> Option<&'static Fork> {
    Fork::using(hash).next().filter(|_| !matches!(hash, KeyedHash::Mimc(_)))
}

fn who_uses_which_hash() -> String {
    let unusual = FORKS.iter().filter(|fork| fork_with_unusual_hash((fork.hash)(0)).is_some());
    let list: Vec<_> = unusual.map(|fork| format!("{} uses {}", fork.title, (fork.hash)(0))).collect();
    format!("{}, and every other game uses MiMC", list.join(", "))
}

fn hash_name(hash: KeyedHash) -> String {
    match (hash, fork_with_unusual_hash(hash)) {
        (_, Some(fork)) => format!("{}'s {hash}", fork.title),
        (KeyedHash::Mimc(Mimc { layer: Some(layer), .. }), None) => format!("{hash} in LAYER {layer}"),
        _ => hash.to_string(),
    }
}

/// The setting that would make a world hash with `hash` instead of `own`, if there is such a setting.
fn setting_for(hash: KeyedHash, own: KeyedHash) -> Option<Setting> {
    match (hash, own) {
        (KeyedHash::Mimc(mimc), KeyedHash::Mimc(own)) if mimc.rounds == own.rounds => None,
        (KeyedHash::Mimc(mimc), _) => Some(("MIMC_ROUNDS", mimc.rounds.to_string())),
        _ => Some(("rules", fork_with_unusual_hash(hash)?.name.into())),
    }
}
