//! A player's own planets, as a console line downloads them from a running game.

use super::{
    form::{Form, items},
    number,
    planet_list::Fields,
    text,
};
use crate::{
    game::world::{Energy, Planet, Silver, Stats, World},
    geometry::Coord,
    report::{ConfigProblem, ConsoleFile, Error, Monitor, Warning},
    text::{counted, excerpt, grouped},
};
use serde_json::Value;
use std::{
    collections::{BTreeMap, BTreeSet},
    io::Read,
};

const MAX_PLANETS: usize = 20_000;
const AMOUNT: Form = Form::Decimal(1_000_000_000);
const RANKS: Form = Form::List(&Form::Int(0, 4), 3);

#[derive(Clone, Debug)]
pub struct MyPlanets {
    pub home: Option<Planet>,
    /// The player's space junk, if the client reported it.
    pub junk: Option<u64>,
    pub planets: BTreeMap<Coord, MyPlanet>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MyPlanet {
    pub planet: Planet,
    pub energy: Energy,
    pub silver: Silver,
    /// The planet's upgrade ranks in defense, range and speed.
    pub ranks: [u8; 3],
    /// The planet's stats, including the effects of its upgrades, ships and artifacts.
    pub stats: Stats,
}

impl MyPlanets {
    /// Reads the file that the console line downloads, or the bare list from `df.getMyPlanets()`. `source`
    /// names the input in messages.
    pub fn read(reader: impl Read, source: &str, world: &World, monitor: &Monitor) -> Result<Self, Error> {
        let document = text::read(reader, source, ConsoleFile::Empire)?;
        Self::from_document(&document, world, monitor).map_err(|problem| Error::config(source, problem))
    }

    fn from_document(document: &Value, world: &World, monitor: &Monitor) -> Result<Self, ConfigProblem> {
        let top = Fields { name: "the list".into(), entry: document };
        let list = if document.is_array() { Some(document) } else { top.get("myPlanets") };
        let entries = list
            .and_then(items)
            .ok_or_else(|| ConfigProblem::needs(ConsoleFile::Empire, "it has no myPlanets"))?;
        if entries.len() > MAX_PLANETS {
            return Err(format!(
                "it has {}, and the limit is {}",
                counted(entries.len() as u64, "planet"),
                grouped(MAX_PLANETS as u64)
            )
            .into());
        }
        let home = top.get("home").map(|entry| Fields { name: "home".into(), entry }.place()).transpose()?;
        let junk = top.get("junk").map(|_| top.number("junk", Form::Int(0, u32::MAX.into()))).transpose()?;
        let mut mine = Self {
            home: home.and_then(|at| world.planet_at(at)),
            junk: junk.map(|junk| junk as u64),
            planets: BTreeMap::new(),
        };
        let mut left_out = 0;
        let mut causes = BTreeSet::new();
        for (index, entry) in entries.iter().enumerate() {
            let fields = Fields { name: format!("myPlanets[{index}]"), entry };
            let owned = match my_planet(&fields, world)? {
                Entry::Usable(owned) => *owned,
                Entry::LeftOut(cause) => {
                    left_out += 1;
                    causes.insert(cause);
                    continue;
                }
            };
            if fields.flag("isHomePlanet")? {
                mine.home.get_or_insert(owned.planet);
            }
            if mine.planets.insert(owned.planet.at, owned).is_some_and(|other| other != owned) {
                return Err(format!(
                    "it lists the planet at {} twice, with different values",
                    owned.planet.at
                )
                .into());
            }
        }
        if entries.is_empty() {
            return Err("it lists no planet. A player has no planets before joining the game".into());
        }
        let causes = Vec::from_iter(causes).join(" or ");
        if mine.planets.is_empty() {
            return Err(
                format!("it lists no planet that a plan can use, because each planet is {causes}").into()
            );
        }
        if left_out > 0 {
            monitor.warn(Warning::EmpirePlanetsLeftOut { count: left_out, causes });
        }
        Ok(mine)
    }
}

/// One entry of the list.
enum Entry {
    Usable(Box<MyPlanet>),
    /// A planet that no plan can use, with the reason.
    LeftOut(&'static str),
}

fn my_planet(fields: &Fields, world: &World) -> Result<Entry, ConfigProblem> {
    let name = &fields.name;
    if !fields.entry.is_object() {
        let found = if fields.entry.is_array() { "a list".into() } else { excerpt(fields.entry) };
        let reason = format!("{name} is {found}, but must be one planet: an object with its x, y and energy");
        return Err(ConfigProblem::needs(ConsoleFile::Empire, reason));
    }
    let in_location = fields.get("location").and_then(|location| location.get("coords"));
    let place = Fields { name: name.clone(), entry: in_location.unwrap_or(fields.entry) };
    if fields.flag("destroyed")? {
        return Ok(Entry::LeftOut("destroyed"));
    }
    if place.get("x").is_none() && place.get("y").is_none() {
        return Ok(Entry::LeftOut("unmined"));
    }
    let at = place.place()?;
    let id = fields.get("locationId").and_then(number::location_id);
    if id.is_some_and(|id| id != world.hash().id(at)) {
        return Err(
            format!("the planet at {at} has a different id in this map, so the file and the map are from different games").into()
        );
    }
    let Some(planet) = world.planet_at(at) else { return Ok(Entry::LeftOut("not in this world")) };

    // The client reports whole units, but the contract and dfmap count in thousandths.
    let given = |key: &str| {
        let plain = fields.get(key).map(|value| AMOUNT.read(&format!("{name}.{key}"), value)).transpose()?;
        Ok::<_, String>(plain.and_then(|value| value.as_f64()))
    };
    let thousandths = |key| Ok::<_, String>(given(key)?.map(|units| (units * 1000.0).round() as u64));
    let first = world.stats(&planet);
    let whole = |key, first: u64| Ok::<_, String>(given(key)?.map_or(first, |value| value as u64));
    let ranks = fields
        .get("upgradeState")
        .map(|ranks| RANKS.read(&format!("{name}.upgradeState"), ranks))
        .transpose()?;
    Ok(Entry::Usable(Box::new(MyPlanet {
        planet,
        energy: Energy(thousandths("energy")?.ok_or_else(|| format!("{name} has no energy"))?),
        silver: Silver(thousandths("silver")?.unwrap_or(0).min(first.silver_cap)),
        ranks: [0, 1, 2]
            .map(|branch| ranks.as_ref().and_then(|ranks| ranks[branch].as_u64()).unwrap_or(0) as u8),
        stats: Stats {
            energy_cap: thousandths("energyCap")?.unwrap_or(first.energy_cap),
            energy_growth: thousandths("energyGrowth")?.unwrap_or(first.energy_growth),
            silver_growth: thousandths("silverGrowth")?.unwrap_or(first.silver_growth),
            range: whole("range", first.range)?,
            speed: whole("speed", first.speed)?,
            defense: whole("defense", first.defense)?,
            ..first
        },
    })))
}
