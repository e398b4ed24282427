//! A map's planets by distance or by level, with few of them in memory at a time.

use super::Map;
use crate::{
    game::world::{Filter, Levels, Planet},
    geometry::{Coord, Overlap, PlaceSet},
    report::Error,
};
use std::{iter, sync::Arc};

/// The map is read once for each batch of planets. Batches start at this size, and grow to [`LARGEST_BATCH`].
const FIRST_BATCH: usize = 1000;
const LARGEST_BATCH: usize = 500_000;
/// The search looks this far at first, and then farther and farther.
const FIRST_RADIUS: u32 = 1024;

/// The matching planets, nearest to any of `places` first. Ties go by x and then by y.
pub fn nearest_first(
    map: &Map,
    filter: Filter,
    places: Arc<PlaceSet>,
) -> impl Iterator<Item = Result<Planet, Error>> {
    let mut search = Search {
        map,
        filter,
        places,
        radius: Some(FIRST_RADIUS),
        last: None,
        batch: FIRST_BATCH,
        is_done: false,
    };
    let mut batch = Vec::new().into_iter();
    iter::from_fn(move || {
        while batch.len() == 0 && !search.is_done {
            match search.next_batch() {
                Ok(planets) => batch = planets.into_iter(),
                Err(error) => {
                    search.is_done = true;
                    return Some(Err(error));
                }
            }
        }
        batch.next().map(Ok)
    })
}

/// The matching planets, of the highest level first, and within a level as for [`nearest_first`].
pub fn largest_first(
    map: &Map,
    filter: Filter,
    places: Arc<PlaceSet>,
) -> impl Iterator<Item = Result<Planet, Error>> {
    let wanted = filter.levels;
    let levels = (0..10).rev().filter(move |&level| wanted.contains(level));
    levels.flat_map(move |level| {
        nearest_first(map, Filter { levels: Levels(1 << level), ..filter.clone() }, places.clone())
    })
}

struct Search<'m> {
    map: &'m Map,
    filter: Filter,
    places: Arc<PlaceSet>,
    /// How far from the places the search looks. `None` means everywhere.
    radius: Option<u32>,
    /// The sort key of the last planet that was returned.
    last: Option<(u128, Coord)>,
    batch: usize,
    is_done: bool,
}

impl Search<'_> {
    fn next_batch(&mut self) -> Result<Vec<Planet>, Error> {
        let places = self.places.clone();
        let order = |planet: &Planet| (planet.at.distance_squared(places.nearest(planet.at)), planet.at);
        let is_near = |at| self.radius.is_none_or(|radius| places.is_within(at, radius));
        let mut filter = self.filter.clone();
        filter.regions.extend(self.radius.map(|radius| places.disc_around(radius)));

        let mut planets = Vec::new();
        for planet in self.map.select(filter) {
            let planet = planet?;
            if Some(order(&planet)) > self.last && is_near(planet.at) {
                planets.push(planet);
            }
            if planets.len() == 2 * self.batch {
                planets.select_nth_unstable_by_key(self.batch, order);
                planets.truncate(self.batch);
            }
        }
        planets.sort_unstable_by_key(order);
        planets.truncate(self.batch);
        self.last = planets.last().map(order).or(self.last);
        if planets.len() == self.batch {
            self.batch = (20 * self.batch).min(LARGEST_BATCH);
        } else {
            self.look_farther()?;
        }
        Ok(planets)
    }

    fn look_farther(&mut self) -> Result<(), Error> {
        self.is_done = self.radius.is_none();
        let scanned = self.map.coverage()?.bounds().unwrap_or(self.places.bounds);
        let is_a_limit = |&radius: &u32| self.places.disc_around(radius).overlap(scanned) != Overlap::Whole;
        self.radius = self.radius.and_then(|radius| radius.checked_mul(4)).filter(is_a_limit);
        Ok(())
    }
}
