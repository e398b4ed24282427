//! Arguments that name a place, by its coordinates or by the id of the planet there.

use super::values::distance;
use crate::{
    cli::{progress, source::default_map},
    game::world::{IdPattern, World},
    geometry::{Coord, Region, parse_numbers},
    store::{
        map::{Map, is_map},
        open::LoadedWorld,
    },
};
use anyhow::Result;
use std::{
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

/// A disc, written as `X,Y,R` or as `ID,R`.
#[derive(Clone, Debug)]
pub struct Disc {
    center: Place,
    radius: u32,
}

impl FromStr for Disc {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Ok((center, rest)) = Place::split_off(text)
            && !rest.contains(COMMAS)
            && let Ok(radius) = distance(rest)
        {
            return Ok(Self { center, radius });
        }
        // This reads the other forms, such as three numbers in brackets, and explains any mistake.
        let [x, y, radius] = parse_numbers(text, "X,Y,R")?;
        Ok(Self { center: format!("{x},{y}").parse()?, radius: distance(&radius.to_string())? })
    }
}

/// Turns places into coordinates. An id does not reveal where its planet is, so the planet must be known already.
pub struct Places {
    pub(super) world: World,
    /// The map in which to look for an id. The file need not exist.
    map: PathBuf,
}

impl Places {
    pub fn new(world: &World, map: &Path) -> Self {
        Self { world: world.clone(), map: map.into() }
    }

    pub fn of_map(map: &Map) -> Self {
        Self::new(map.world(), map.path())
    }

    /// If the world did not come from a map, ids are looked for in the world's default map.
    pub fn of_world(loaded: &LoadedWorld) -> Self {
        let usual = || Self::new(&loaded.world, &default_map(&loaded.name));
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
        let map = is_map(&self.map).then(|| Map::open(&self.map)).transpose()?;
        Ok(self.world.find_planet(id, map.as_ref(), &progress::monitor())?)
    }
}
