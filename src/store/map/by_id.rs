//! Finding a planet by its id.

use super::Map;
use crate::{
    game::world::{IdPattern, Levels},
    geometry::{Coord, Rect},
    report::{Error, Monitor},
};

impl Map {
    /// The coordinates of the planets whose ids match. Ids have no index, so this reads every planet.
    pub(crate) fn places_with_id(&self, id: &IdPattern, monitor: &Monitor) -> Result<Vec<Coord>, Error> {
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
