//! The forks of the game, and the versions of each that play differently.

use strum::{Display, VariantArray};

/// A fork of the game.
#[derive(Debug, PartialEq, Eq)]
pub struct RuleSet {
    pub name: &'static str,
    /// Other names by which people ask for it.
    aliases: &'static [&'static str],
    /// The version of a deployment that shows no sign of being an older one.
    pub latest_version: Version,
    pub latest_preset: &'static str,
}

impl RuleSet {
    pub const OFFICIAL: Self = Self::new("official", &["round5", "v0.6"], Version::Round5, "round5");
    pub const ARENA: Self = Self::new("arena", &[], Version::Arena, "arena");
    pub const ARES: Self = Self::new("ares", &[], Version::Ares4, "ares-v0.1.5");
    pub const PUNK: Self = Self::new("punk", &["mud"], Version::Punk, "punk-r1");
    pub const AZTEC: Self = Self::new("aztec", &[], Version::Aztec, "aztec");

    pub const ALL: [&Self; 5] = [&Self::OFFICIAL, &Self::ARENA, &Self::ARES, &Self::PUNK, &Self::AZTEC];

    const fn new(
        name: &'static str,
        aliases: &'static [&'static str],
        latest_version: Version,
        latest_preset: &'static str,
    ) -> Self {
        Self { name, aliases, latest_version, latest_preset }
    }

    pub fn named(name: &str) -> Result<&'static Self, String> {
        let name = name.trim().to_ascii_lowercase();
        let has_name = |rules: &&Self| rules.name == name || rules.aliases.contains(&name.as_str());
        Self::ALL.into_iter().find(has_name).ok_or_else(|| {
            let known = Self::ALL.map(|rules| rules.name).join(", ");
            format!("no rule set is called {name:?}: use {known}")
        })
    }
}

/// A version of the rules. Versions differ in ways that no key of a configuration records.
///
/// Maps store these names, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Version {
    Round1,
    Round2,
    Round3,
    Round4,
    /// A community round on the official contracts, from before round 5 brought space junk.
    #[strum(serialize = "before-round5")]
    BeforeRound5,
    Round5,
    Arena,
    #[strum(serialize = "ares-v0.1.1")]
    Ares1,
    #[strum(serialize = "ares-v0.1.2")]
    Ares2,
    #[strum(serialize = "ares-v0.1.3")]
    Ares3,
    /// And v0.1.5.
    #[strum(serialize = "ares-v0.1.4")]
    Ares4,
    /// To v0.1.3.
    #[strum(serialize = "mud-v0.1.1")]
    Mud1,
    #[strum(serialize = "mud-v0.1.4")]
    Mud4,
    Punk,
    /// With the first contracts' rules for sending energy and for pirates.
    #[strum(serialize = "aztec-older")]
    OlderAztec,
    Aztec,
}

impl Version {
    pub fn rule_set(self) -> &'static RuleSet {
        match self {
            Self::Round1 | Self::Round2 | Self::Round3 | Self::Round4 => &RuleSet::OFFICIAL,
            Self::BeforeRound5 | Self::Round5 => &RuleSet::OFFICIAL,
            Self::Arena => &RuleSet::ARENA,
            Self::Ares1 | Self::Ares2 | Self::Ares3 | Self::Ares4 => &RuleSet::ARES,
            Self::Mud1 | Self::Mud4 | Self::Punk => &RuleSet::PUNK,
            Self::OlderAztec | Self::Aztec => &RuleSet::AZTEC,
        }
    }
}
