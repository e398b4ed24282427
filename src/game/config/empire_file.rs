//! The empire file, which a console line downloads from a running game.

mod artifacts;
mod planet;

use super::{form::Form, number, planet_list::Fields, text};
use crate::{
    game::world::{Empire, Energy, LivePlanet, LiveVoyage, Owner, Seconds, Silver, World},
    geometry::Coord,
    report::{ConfigProblem, ConsoleFile, Error, Monitor, Warning},
    text::{counted, excerpt, grouped},
};
use planet::Entry;
use rayon::prelude::*;
use serde_json::Value;
use std::{
    collections::{BTreeMap, BTreeSet},
    io::Read,
    sync::Arc,
};

const MAX_PLANETS: usize = 20_000;
const MAX_OTHER_PLANETS: usize = 200_000;
const MAX_VOYAGES: usize = 50_000;
const MAX_TEAMMATES: usize = 1000;
const COUNT: Form = Form::Int(0, u32::MAX as i64);
/// Unix seconds, until the year 2286. A time in milliseconds is too large, and so is refused.
const TIME: Form = Form::RoundedUp(10_000_000_000);

impl Empire {
    /// Reads the file that the console line downloads, or the bare list from `df.getMyPlanets()`. Errors refer to the
    /// text as `source`, and `monitor` gets a warning about any of the player's planets that cannot act.
    pub fn read(text: impl Read, source: &str, world: &World, monitor: &Monitor) -> Result<Self, Error> {
        let document = text::read(text, source, ConsoleFile::Empire)?;
        from_document(&document, world, monitor).map_err(|problem| Error::config(source, problem))
    }
}

fn from_document(document: &Value, world: &World, monitor: &Monitor) -> Result<Empire, ConfigProblem> {
    let top = Fields { name: "the file".into(), entry: document };
    let mine = if document.is_array() { Some(document) } else { top.get("myPlanets") };
    let mine = mine.ok_or_else(|| ConfigProblem::needs(ConsoleFile::Empire, "it has no myPlanets"))?;
    let mine = list("myPlanets", Some(mine), "planet", MAX_PLANETS)?;
    let others = list("otherPlanets", top.get("otherPlanets"), "planet", MAX_OTHER_PLANETS)?;
    let voyages = list("voyages", top.get("voyages"), "voyage", MAX_VOYAGES)?;
    if mine.is_empty() {
        return Err("it lists no planet. A player has no planets before joining the game".into());
    }
    let optional = |key, form: Form| {
        top.get(key).map(|value| form.read(key, value)).transpose().map(|number| number?.as_u64())
    };
    let players = Players::read(&top, mine)?;
    let saved_at = optional("now", TIME)?;
    let block = optional("blockNumber", artifacts::BLOCK)?;

    let (planets, left_out) = planets("myPlanets", mine, world, &players, Some(&Owner::Player), block)?;
    let mut others = self::planets("otherPlanets", others, world, &players, None, block)?.0;
    others.retain(|at, _| !planets.contains_key(at));
    let causes = Vec::from_iter(BTreeSet::from_iter(left_out.iter().copied())).join(" or ");
    if planets.values().all(|live| live.is_closed) {
        return Err(format!("it lists no planet that a plan can use, because each planet is {causes}").into());
    }
    if !left_out.is_empty() {
        monitor.warn(Warning::EmpirePlanetsLeftOut { count: left_out.len() as u64, causes });
    }

    let stated_home =
        top.get("home").map(|entry| Fields { name: "home".into(), entry }.place()).transpose()?;
    let homes: Vec<_> = planets.values().filter(|live| live.is_home).collect();
    // A player who has captured another player's home has two such planets, and either may be their own.
    let only_home = if let [home] = homes[..] { Some(home.planet) } else { None };
    let home = stated_home.and_then(|at| world.planet_at(at)).or(only_home);
    let has_taken_junk = |live: &&LivePlanet| {
        !live.awaits_junk && !live.is_home && Some(live.planet) != home && live.junk == 0
    };
    let junk_of_planets = planets.values().filter(has_taken_junk).map(|live| live.stats.junk).sum();
    Ok(Empire {
        home,
        junk: optional("junk", COUNT)?.unwrap_or(junk_of_planets),
        junk_limit: optional("junkLimit", COUNT)?,
        knows_others: top.get("otherPlanets").is_some(),
        voyages: read_voyages(voyages, saved_at, &players)?,
        gear_ship: artifacts::gear_ship(&top, mine, saved_at, world)?,
        others: Arc::new(others),
        planets,
        saved_at,
    })
}

/// The entries of the list `name`, which may be missing. `noun` says what each entry is.
fn list<'a>(
    name: &str,
    value: Option<&'a Value>,
    noun: &str,
    limit: usize,
) -> Result<&'a [Value], ConfigProblem> {
    let entries = match value {
        None => return Ok(&[]),
        Some(Value::Array(entries)) => entries,
        Some(other) => return Err(format!("{name} is {}, but must be a list", excerpt(other)).into()),
    };
    if entries.len() > limit {
        let count = counted(entries.len() as u64, noun);
        return Err(format!("{name} has {count}, and the limit is {}", grouped(limit as u64)).into());
    }
    Ok(entries)
}

type Planets = BTreeMap<Coord, LivePlanet>;

/// Reads one list of planets. Also returns one cause for each planet that a plan cannot use.
fn planets(
    name: &str,
    entries: &[Value],
    world: &World,
    players: &Players,
    owner: Option<&Owner>,
    block: Option<u64>,
) -> Result<(Planets, Vec<&'static str>), ConfigProblem> {
    let read = |(index, entry)| {
        planet::read(&Fields { name: format!("{name}[{index}]"), entry }, world, players, owner, block)
    };
    let entries: Vec<_> = entries.par_iter().enumerate().map(read).collect();
    let mut planets = Planets::new();
    let mut causes = Vec::new();
    for entry in entries {
        let Entry { live, cannot_act } = entry?;
        causes.extend(cannot_act);
        let Some(live) = live else { continue };
        let at = live.planet.at;
        if planets.insert(at, live.clone()).is_some_and(|other| other != live) {
            return Err(format!("it lists the planet at {at} twice, with different values").into());
        }
    }
    Ok((planets, causes))
}

/// Leaves out the voyages that had arrived by `now`, because the planets' energy already includes them.
fn read_voyages(
    entries: &[Value],
    now: Option<u64>,
    players: &Players,
) -> Result<Vec<LiveVoyage>, ConfigProblem> {
    let mut voyages = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let now = now.ok_or("it has voyages but no `now`, so it does not say how soon they arrive")?;
        if players.account.is_none() {
            return Err("it has voyages but no `account`, so it does not say which are the player's".into());
        }
        let fields = Fields { name: format!("voyages[{index}]"), entry };
        let name = &fields.name;
        let to = fields.get("toPlanet").and_then(number::location_id);
        let energy = planet::thousandths(&fields, "energyArriving")?;
        let energy = Energy(energy.ok_or_else(|| format!("{name} has no energyArriving"))?);
        // The game records a ship's voyage as sent by nobody, with no energy.
        let ships_sender = || (energy == Energy::ZERO).then(|| Owner::Opponent("nobody".into()));
        let voyage = LiveVoyage {
            to: to.ok_or_else(|| format!("{name} has no toPlanet, which must be {}", Form::Id.describe()))?,
            from: fields.get("fromPlanet").and_then(number::location_id),
            player: players
                .named(&fields, "player")?
                .or_else(ships_sender)
                .ok_or_else(|| format!("{name} has no player"))?,
            energy,
            silver: Silver(planet::thousandths(&fields, "silverMoved")?.unwrap_or(0)),
            arrives: Seconds((fields.number("arrivalTime", TIME)? as u64).saturating_sub(now)),
        };
        voyages.extend((voyage.arrives > Seconds::ZERO).then_some(voyage));
    }
    voyages.sort_by_key(|voyage| voyage.to);
    Ok(voyages)
}

/// Tells the player and their teammates from the other players.
struct Players {
    account: Option<String>,
    teammates: BTreeSet<String>,
}

impl Players {
    fn read(top: &Fields, my_planets: &[Value]) -> Result<Self, ConfigProblem> {
        // The bare list has no account, but its planets name their owner.
        let account = match (top.get("account"), my_planets[0].get("owner")) {
            (Some(account), _) => address("account", account)?,
            (None, Some(owner)) => address("myPlanets[0].owner", owner)?,
            (None, None) => None,
        };
        let teammates = list("teammates", top.get("teammates"), "player", MAX_TEAMMATES)?;
        let teammates = teammates.iter().filter_map(|teammate| address("a teammate", teammate).transpose());
        Ok(Self { account, teammates: teammates.collect::<Result<_, _>>()? })
    }

    /// The player whose address is in the field `key`. Returns `None` if the field is missing or names nobody.
    fn named(&self, fields: &Fields, key: &str) -> Result<Option<Owner>, String> {
        let Some(given) = fields.get(key) else { return Ok(None) };
        Ok(address(&format!("{}.{key}", fields.name), given)?.map(|address| {
            if self.account.as_ref() == Some(&address) {
                Owner::Player
            } else if self.teammates.contains(&address) {
                Owner::Teammate(address.into())
            } else {
                Owner::Opponent(address.into())
            }
        }))
    }
}

/// An address in lower case, or `None` for the zero address, which stands for nobody.
fn address(name: &str, value: &Value) -> Result<Option<String>, String> {
    const MOST_DIGITS: usize = 64;
    let text = value.as_str().unwrap_or_default().trim().to_ascii_lowercase();
    match text.strip_prefix("0x") {
        Some(digits)
            if digits.len() <= MOST_DIGITS && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) =>
        {
            Ok(digits.bytes().any(|digit| digit != b'0').then_some(text))
        }
        _ => Err(format!("{name} is {}, but must be an address: 0x and hex digits", excerpt(value))),
    }
}
