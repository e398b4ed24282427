//! One home's opening, as a log that a person can follow.

use crate::{
    Error,
    geometry::{Coord, Rect, Region},
    map::Map,
    sim::{Galaxy, Index, Play, Reach, Variation},
    spawn::Judge,
    world::{Planet, PlanetType},
};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Opening {
    #[serde(skip)]
    pub home: Planet,
    /// The horizon.
    pub seconds: u64,
    pub moves: Vec<LoggedMove>,
    pub owned: Vec<Coord>,
    pub score: f64,
    /// The scan that would settle it, if unscanned ground could change it.
    #[serde(skip)]
    pub unsettled: Option<Region>,
}

/// Times are in seconds, and energy in thousandths.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LoggedMove {
    pub time: u64,
    pub from: Coord,
    pub to: Coord,
    pub sent: u64,
    pub arriving: u64,
    pub arrives: u64,
    pub captures: bool,
    /// The target's.
    pub level: u8,
}

pub fn opening(map: &Map, at: Coord, play: &Play) -> Result<Opening, Error> {
    let (galaxy, homes) = galaxy_of(map, &[at], play)?;
    let outcome = play.solo(&galaxy, homes[0], Variation::Plain);
    let planet = |index| galaxy.node(index).planet;
    let moves = outcome.moves.iter().map(|made| LoggedMove {
        time: made.time,
        from: planet(made.from).at,
        to: planet(made.to).at,
        sent: made.sent,
        arriving: made.arriving,
        arrives: made.arrives,
        captures: made.captures,
        level: planet(made.to).level,
    });
    Ok(Opening {
        home: planet(homes[0]),
        seconds: play.horizon,
        moves: moves.collect(),
        owned: outcome.owned.iter().map(|&index| planet(index).at).collect(),
        score: outcome.score,
        unsettled: galaxy.unsettled(&map.coverage()?, at),
    })
}

/// The planets around some homes that a user has named, and those homes' indices.
pub fn galaxy_of<'m>(map: &'m Map, homes: &[Coord], play: &Play) -> Result<(Galaxy<'m>, Vec<Index>), Error> {
    let world = map.world();
    let galaxy = Galaxy::load(map, homes.iter().map(|&at| Rect::cell(at)), Reach::new(world, play.horizon))?;
    let find = |&at: &Coord| {
        let refuse = |why: String| Err(Error::Request(format!("{at} {why}")));
        let Some(index) = galaxy.find(at) else {
            let homes = galaxy
                .planets()
                .map(|(_, planet)| planet)
                .filter(|planet| Judge::Contract.accepts(world, planet));
            let nearest = homes.min_by_key(|planet| planet.at.distance_squared(at));
            return refuse(match world.planet_at(at) {
                Some(_) if map.covers(Rect::cell(at))? => "lies outside the playable world".into(),
                Some(_) => format!(
                    "has not been scanned. Run `dfmap scan` with --center {},{} --radius {}",
                    at.x,
                    at.y,
                    galaxy.reach.total()
                ),
                None => nearest.map_or("holds no planet".into(), |home| {
                    format!("holds no planet. The nearest home is {}", home.at)
                }),
            });
        };
        match galaxy.node(index).planet {
            Planet { level: 0, kind: PlanetType::Planet, .. } => Ok(index),
            planet if world.is_spawn_planet(&planet) => Ok(index),
            Planet { level, kind, .. } => {
                refuse(format!("is a level {level} {kind}, and a home is a plain planet of level 0"))
            }
        }
    };
    let indices = homes.iter().map(find).collect::<Result<_, _>>()?;
    Ok((galaxy, indices))
}
