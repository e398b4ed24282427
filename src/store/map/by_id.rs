//! Finding a planet by its id.

use super::Map;
use crate::{
    game::world::{IdPattern, Levels, World},
    geometry::{Coord, Rect},
    report::{Error, Monitor, RequestError},
};
use std::collections::BTreeSet;

impl World {
    /// The place of the planet whose id matches `id`. An id does not reveal where its planet is, so the planet must be
    /// placed or revealed in this world, or be in `map`.
    pub fn find_planet(&self, id: &IdPattern, map: Option<&Map>, monitor: &Monitor) -> Result<Coord, Error> {
        let known = self.known_planets().into_iter().filter(|planet| id.matches(planet.id));
        let mut found: BTreeSet<_> = known.map(|planet| planet.at).collect();
        if let Some(map) = map {
            map.check_universe(self)?;
            found.extend(map.places_with_id(id, monitor)?);
        }
        let id = id.to_string();
        match Vec::from_iter(found)[..] {
            [at] => Ok(at),
            [first, second, ..] => Err(RequestError::AmbiguousId { id, first, second }.into()),
            [] => Err(RequestError::UnknownId { id, map: map.map(|map| map.path().into()) }.into()),
        }
    }
}

impl Map {
    /// The coordinates of the planets whose ids match. Ids have no index, so this reads every planet.
    fn places_with_id(&self, id: &IdPattern, monitor: &Monitor) -> Result<Vec<Coord>, Error> {
        let task = monitor.task("Looking for the planet", "planet", Some(self.level_counts()?.iter().sum()));
        let mut places = Vec::new();
        let mut unread = Some(Rect::PLANE);
        while let Some(planets) = self.next_strip_unchecked(&mut unread, Levels::default())? {
            places.extend(planets.iter().filter(|planet| id.matches(planet.id)).map(|planet| planet.at));
            task.advance(planets.len() as u64)?;
        }
        // The stored rows were not checked, so each match is hashed again.
        places.retain(|&at| self.world().planet_at(at).is_some_and(|planet| id.matches(planet.id)));
        Ok(places)
    }
}
