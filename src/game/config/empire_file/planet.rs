//! One planet of the empire file.

use super::{COUNT, Players, artifacts};
use crate::{
    game::{
        config::{form::Form, number, planet_list::Fields},
        world::{Energy, LivePlanet, Owner, Planet, Silver, Stats, World, rules::JunkRule},
    },
    report::{ConfigProblem, ConsoleFile},
    text::excerpt,
};

const AMOUNT: Form = Form::Decimal(1_000_000_000);
const RANKS: Form = Form::List(&Form::Int(0, 4), 3);

pub struct Entry {
    /// `None` if the file does not say where the planet is, or if the world has no planet there.
    pub live: Option<LivePlanet>,
    /// Why no plan can use the planet, if none can.
    pub cannot_act: Option<&'static str>,
}

/// Reads a planet. `owner` is given for the player's own list, whose entries need not name their owner.
/// `block` is the chain's latest block when the file was saved.
pub fn read(
    fields: &Fields,
    world: &World,
    players: &Players,
    owner: Option<&Owner>,
    block: Option<u64>,
) -> Result<Entry, ConfigProblem> {
    let name = &fields.name;
    if !fields.entry.is_object() {
        let found = if fields.entry.is_array() { "a list".into() } else { excerpt(fields.entry) };
        let reason = format!("{name} is {found}, but must be one planet: an object with its x, y and energy");
        return Err(ConfigProblem::needs(ConsoleFile::Empire, reason));
    }
    let in_location = fields.get("location").and_then(|location| location.get("coords"));
    let place = Fields { name: name.clone(), entry: in_location.unwrap_or(fields.entry) };
    if place.get("x").is_none() && place.get("y").is_none() {
        return Ok(Entry { live: None, cannot_act: Some("unmined") });
    }
    let at = place.place()?;
    let planet = world.planet_at(at);
    let stated_id = fields.get("locationId").and_then(number::location_id);
    if stated_id.is_some_and(|id| id != planet.map_or_else(|| world.hash().id(at), |planet| planet.id)) {
        return Err(
            format!("the planet at {at} has a different id in this map, so the file and the map are from different games").into()
        );
    }
    let Some(planet) = planet else { return Ok(Entry { live: None, cannot_act: Some("not in this world") }) };

    let owner = match owner {
        Some(owner) => Some(owner.clone()),
        None if fields.get("owner").is_none() => return Err(format!("{name} has no owner").into()),
        None => players.named(fields, "owner")?,
    };
    let cannot_act = if fields.flag("destroyed")? {
        Some("destroyed")
    } else {
        fields.flag("frozen")?.then_some("frozen")
    };
    let is_paused = fields.get("pausers").is_some() && fields.number("pausers", COUNT)? > 0;
    let stats = stats(fields, world.stats(&planet), is_paused)?;
    let ranks = fields
        .get("upgradeState")
        .map(|ranks| RANKS.read(&format!("{name}.upgradeState"), ranks))
        .transpose()?;
    let (junk, awaits_junk) = junk(fields, world, players, &planet, owner.as_ref())?;
    let live = LivePlanet {
        planet,
        owner,
        energy: Energy(thousandths(fields, "energy")?.ok_or_else(|| format!("{name} has no energy"))?),
        silver: Silver(thousandths(fields, "silver")?.unwrap_or(0).min(stats.silver_cap)),
        ranks: [0, 1, 2]
            .map(|branch| ranks.as_ref().and_then(|ranks| ranks[branch].as_u64()).unwrap_or(0) as u8),
        stats,
        junk,
        awaits_junk,
        is_home: fields.flag("isHomePlanet")?,
        is_paused,
        is_closed: cannot_act.is_some(),
        is_joining: false,
        artifact_search: artifacts::search(fields, block)?,
    };
    Ok(Entry { live: Some(live), cannot_act })
}

fn amount(fields: &Fields, key: &str) -> Result<Option<f64>, String> {
    let plain =
        fields.get(key).map(|value| AMOUNT.read(&format!("{}.{key}", fields.name), value)).transpose()?;
    Ok(plain.and_then(|value| value.as_f64()))
}

/// The client reports whole units, but the contract and dfmap count in thousandths.
pub fn thousandths(fields: &Fields, key: &str) -> Result<Option<u64>, String> {
    Ok(amount(fields, key)?.map(|units| (units * 1000.0).round() as u64))
}

/// `first` has the planet's original stats, which stand in for any that the file leaves out.
fn stats(fields: &Fields, first: Stats, is_paused: bool) -> Result<Stats, String> {
    let whole = |key, first: u64| Ok::<_, String>(amount(fields, key)?.map_or(first, |value| value as u64));
    let energy_growth = thousandths(fields, "energyGrowth")?.unwrap_or(first.energy_growth);
    Ok(Stats {
        energy_cap: thousandths(fields, "energyCap")?.unwrap_or(first.energy_cap),
        energy_growth: if is_paused { 0 } else { energy_growth },
        silver_growth: thousandths(fields, "silverGrowth")?.unwrap_or(first.silver_growth),
        range: whole("range", first.range)?,
        speed: whole("speed", first.speed)?,
        defense: whole("defense", first.defense)?,
        ..first
    })
}

/// The junk that the player would still have to take on for this planet, and whether the planet is idle until its
/// owner takes on its junk.
fn junk(
    fields: &Fields,
    world: &World,
    players: &Players,
    planet: &Planet,
    owner: Option<&Owner>,
) -> Result<(u64, bool), String> {
    let whole = world.stats(planet).junk;
    Ok(match world.rules.moves().junk {
        JunkRule::TakenByOwner => {
            let is_stated = fields.get("junkOwner").is_some();
            let awaits_junk =
                is_stated && owner.is_some() && players.named(fields, "junkOwner")?.as_ref() != owner;
            (if owner == Some(&Owner::Player) && !awaits_junk { 0 } else { whole }, awaits_junk)
        }
        JunkRule::FirstMove if fields.get("spaceJunk").is_some() => {
            (whole.min(fields.number("spaceJunk", COUNT)? as u64), false)
        }
        // The move that captured a planet took its junk. Joining on a spawn planet leaves the junk there.
        JunkRule::FirstMove => {
            (if owner.is_some() && !world.is_spawn_planet(planet) { 0 } else { whole }, false)
        }
    })
}
