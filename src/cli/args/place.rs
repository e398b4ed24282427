//! Arguments that name a place, by its coordinates or by the id of the planet there.

use super::values::distance;
use crate::{
    cli::{
        progress,
        source::{FOLDER, default_map},
    },
    game::world::{IdPattern, World},
    geometry::{Coord, Region, parse_numbers},
    store::{
        map::{Map, is_map},
        open::LoadedWorld,
    },
};
use anyhow::{Result, bail};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    str::FromStr,
};

const COMMAS: [char; 3] = [',', '，', '、'];

#[derive(Clone, Debug)]
pub enum Place {
    At(Coord),
    Planet(IdPattern),
}

impl FromStr for Place {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match (text.parse(), text.parse()) {
            (Ok(at), _) => Ok(Self::At(at)),
            (_, Ok(id)) => Ok(Self::Planet(id)),
            (Err(problem), _) if text.contains(COMMAS) => Err(problem),
            _ => {
                Err("expected X,Y in whole numbers, or a planet's id: 64 hex digits, the decimal number, or \
                      shortened like 0000416de3..a7de"
                    .into())
            }
        }
    }
}

impl Place {
    /// Reads the place that `text` starts with. Also returns whatever follows the comma after that place.
    pub fn split_off(text: &str) -> Result<(Self, &str), String> {
        let split_at_comma = |count: usize| match text.match_indices(COMMAS).nth(count) {
            Some((index, comma)) => (&text[..index], &text[index + comma.len()..]),
            None => (text, ""),
        };
        let (id, after_id) = split_at_comma(0);
        let (pair, after_pair) = split_at_comma(1);
        match id.parse() {
            Ok(id) => Ok((Self::Planet(id), after_id)),
            Err(_) => Ok((pair.parse()?, after_pair)),
        }
    }
}

/// `X,Y,R`, or `ID,R`.
#[derive(Clone, Debug)]
pub struct Disc {
    center: Place,
    radius: u32,
}

impl FromStr for Disc {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match Place::split_off(text) {
            Ok((center, radius)) if distance(radius).is_ok() && !radius.contains(COMMAS) => {
                Ok(Self { center, radius: distance(radius)? })
            }
            _ => {
                let [x, y, radius] = parse_numbers(text, "X,Y,R")?;
                Ok(Self { center: format!("{x},{y}").parse()?, radius: distance(&radius.to_string())? })
            }
        }
    }
}

/// Turns places into coordinates. An id does not reveal where its planet is, so the planet must be known already.
pub struct Places {
    world: World,
    /// The map in which to look for an id. It need not exist.
    map: PathBuf,
}

impl Places {
    pub fn new(world: &World, map: &Path) -> Self {
        Self { world: world.clone(), map: map.into() }
    }

    pub fn of_map(map: &Map) -> Self {
        Self::new(map.world(), map.path())
    }

    /// For a world that is not a map, ids are looked for in the world's usual map.
    pub fn of_world(loaded: &LoadedWorld) -> Self {
        let usual = || Self::new(&loaded.world, &default_map(Path::new(FOLDER), &loaded.name));
        loaded.map.as_ref().map_or_else(usual, Self::of_map)
    }

    pub fn find(&self, place: &Place) -> Result<Coord> {
        match place {
            Place::At(at) => Ok(*at),
            Place::Planet(id) => self.find_planet(id),
        }
    }

    pub fn find_if_given(&self, place: &Option<Place>) -> Result<Option<Coord>> {
        place.as_ref().map(|place| self.find(place)).transpose()
    }

    pub fn find_all(&self, places: &[Place]) -> Result<Vec<Coord>> {
        places.iter().map(|place| self.find(place)).collect()
    }

    pub fn find_disc(&self, disc: &Disc) -> Result<Region> {
        Ok(Region::disc(self.find(&disc.center)?, disc.radius))
    }

    fn find_planet(&self, id: &IdPattern) -> Result<Coord> {
        let known = self.world.known_planets().into_iter().filter(|planet| id.matches(planet.id));
        let mut found: BTreeSet<_> = known.map(|planet| planet.at).collect();
        let has_map = is_map(&self.map);
        if has_map {
            let map = Map::open(&self.map)?;
            map.check_universe(&self.world)?;
            found.extend(map.places_with_id(id, &progress::monitor())?);
        }
        match Vec::from_iter(found)[..] {
            [at] => Ok(at),
            [first, second, ..] => {
                bail!("the planets at {first} and at {second} both match {id}: give the whole id, or X,Y")
            }
            [] if has_map => bail!(
                "{} has no planet with the id {id}. An id does not reveal where its planet is, so give X,Y, or scan \
                 or import that area first",
                self.map.display()
            ),
            [] => bail!(
                "the id {id} does not reveal where its planet is: give X,Y, or give a map that has the planet"
            ),
        }
    }
}
