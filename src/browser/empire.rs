//! What the explorer and the plugin show of a running game: who owns what, and which planets are in danger.

use crate::{
    draw::view::overlay::{self, ShapeGroup},
    game::world::{Empire, LivePlanet, Owner, World},
    geometry::{Coord, Rect},
    play::threats::Threat,
    report::Error,
    text::{counted, grouped},
};
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EmpireData {
    /// The places of the player's planets.
    places: Vec<Coord>,
    /// A view of those planets and of their surroundings.
    view: Rect,
    overlay: Vec<ShapeGroup>,
    /// Every planet that the file describes.
    planets: Vec<LivePlanetData>,
    /// When the empire file was saved, in Unix seconds.
    saved_at: Option<u64>,
}

/// What a planet's card shows in place of the facts of an untouched planet.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct LivePlanetData {
    at: Coord,
    /// Who holds the planet, and with how much energy and silver.
    holding: String,
    /// The stats as a profile lists them, without the pirates.
    #[cfg_attr(test, ts(type = "number[]"))]
    stats: Vec<serde_json::Number>,
}

impl LivePlanetData {
    fn new(live: &LivePlanet) -> Self {
        let holder = match live.owner {
            Some(Owner::Player) => "Yours",
            Some(Owner::Teammate(_)) => "A teammate's",
            Some(Owner::Opponent(_)) => "An opponent's",
            None => "Held by pirates",
        };
        let (energy, silver) = (grouped(live.energy.whole_units()), grouped(live.silver.whole_units()));
        let stats = live.stats.in_display_units().into_iter().filter(|&(name, _)| name != "pirates");
        Self {
            at: live.planet.at,
            holding: format!("{holder}, with {energy} energy and {silver} silver"),
            stats: stats.map(|(_, value)| value).collect(),
        }
    }
}

impl EmpireData {
    pub fn new(empire: &Empire) -> Self {
        Self {
            places: empire.places().collect(),
            view: crate::draw::view::framing::empire(empire),
            overlay: overlay::owners(empire),
            planets: empire.all_planets().map(LivePlanetData::new).collect(),
            saved_at: empire.saved_at,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ThreatList {
    summary: String,
    /// The planets that are under attack or could fall, worst first.
    rows: Vec<ThreatRow>,
    overlay: Vec<ShapeGroup>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ThreatRow {
    at: Coord,
    level: u8,
    /// Whether the attacks that are under way will capture the planet.
    falls: bool,
    /// When the planet falls or could fall, counted from when the empire was read. Null if the planet holds.
    seconds: Option<u64>,
    /// The worst attack, in words.
    cause: String,
}

impl ThreatList {
    pub fn new(world: &World, empire: &Empire) -> Result<Self, Error> {
        let threats = empire.threats(world)?;
        let is_listed =
            |threat: &&Threat| threat.could_fall || threat.attacks.iter().any(|attack| attack.under_way);
        let falling = threats.iter().filter(|threat| threat.falls).count() as u64;
        let at_risk = threats.iter().filter(|threat| threat.could_fall).count() as u64 - falling;
        let summary = match (falling, at_risk) {
            (0, 0) => "No opponent that you can see could take a planet of yours now.".into(),
            (0, _) => format!("{} could fall if an opponent attacked now.", counted(at_risk, "planet")),
            (_, 0) => format!("{} will fall to attacks that are under way.", counted(falling, "planet")),
            _ => format!("{} will fall, and {} more could.", counted(falling, "planet"), grouped(at_risk)),
        };
        let rows = threats.iter().filter(is_listed).map(ThreatRow::new).collect();
        Ok(Self { summary, rows, overlay: overlay::threats(&threats) })
    }
}

impl ThreatRow {
    fn new(threat: &Threat) -> Self {
        let (under_way, possible): (Vec<_>, Vec<_>) =
            threat.attacks.iter().partition(|attack| attack.under_way);
        let (attacks, verb) = if threat.falls || !threat.could_fall {
            (under_way, "is on its way")
        } else if threat.worst_case.is_empty() {
            (possible, "could arrive")
        } else {
            (threat.worst_case.iter().collect(), "could arrive")
        };
        let energy: u64 = attacks.iter().map(|attack| attack.energy.whole_units()).sum();
        let source = match attacks[..] {
            [attack] => attack.from.map_or("a planet that you have not found".into(), |at| at.to_string()),
            _ => counted(attacks.len() as u64, "planet"),
        };
        let held = grouped(threat.energy.whole_units());
        Self {
            at: threat.at,
            level: threat.level,
            falls: threat.falls,
            seconds: threat.seconds.map(|seconds| seconds.0),
            cause: format!("{} energy {verb} from {source}. The planet holds {held}.", grouped(energy)),
        }
    }
}
