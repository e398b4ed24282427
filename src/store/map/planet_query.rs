//! Listing a map's planets: which planets, in what order, and whether the list can be complete.

use super::{
    Group, Map, Unscanned,
    groups::groups,
    sorted::{largest_first, nearest_first},
};
use crate::{
    game::world::{Empire, Filter, Planet},
    geometry::{Coord, PlaceSet, Region},
    report::{Error, Monitor, RequestError},
};
use std::sync::Arc;

/// Which of a map's planets to list, and in what order. The default order is by x and then by y.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PlanetQuery {
    filter: Filter,
    /// Planets must lie within this distance of one of these places.
    near: Option<(Arc<PlaceSet>, u32)>,
    order: Order,
    limit: Option<usize>,
}

#[derive(Clone, Debug, Default)]
enum Order {
    #[default]
    ByPlace,
    NearestTo(Arc<PlaceSet>),
    LargestThenNearestTo(Arc<PlaceSet>),
}

impl PlanetQuery {
    /// Lists every planet that passes `filter`.
    pub fn matching(filter: Filter) -> Self {
        Self { filter, ..Self::default() }
    }

    /// Lists the planets that are nearest to `center` first.
    pub fn nearest_first(self, center: Coord) -> Self {
        Self { order: Order::NearestTo(PlaceSet::new([center]).into()), ..self }
    }

    /// Lists the highest level first. Within a level, the planets that are nearest to `center` come first.
    pub fn largest_first(self, center: Coord) -> Self {
        Self { order: Order::LargestThenNearestTo(PlaceSet::new([center]).into()), ..self }
    }

    /// Like [`Self::nearest_first`], but measures from the nearest planet of `empire`.
    pub fn nearest_to_empire_first(self, empire: &Empire) -> Self {
        Self { order: Order::NearestTo(empire.place_set().into()), ..self }
    }

    /// Like [`Self::largest_first`], but measures from the nearest planet of `empire`.
    pub fn largest_near_empire_first(self, empire: &Empire) -> Self {
        Self { order: Order::LargestThenNearestTo(empire.place_set().into()), ..self }
    }

    /// Lists only the planets within `distance` of a planet of `empire`. [Groups](Self::groups) may also come from the
    /// gaps between the empire's planets.
    pub fn near_empire(self, empire: &Empire, distance: u32) -> Self {
        let places = empire.place_set();
        Self {
            filter: self.filter.within(places.disc_around(distance)),
            near: Some((places.into(), distance)),
            ..self
        }
    }

    /// Lists at most this many planets, or this many groups.
    pub fn limit(self, count: usize) -> Self {
        Self { limit: Some(count), ..self }
    }

    /// Reads the planets from `map` as they are needed, so even a very long list takes little memory.
    pub fn list<'m>(&self, map: &'m Map) -> impl Iterator<Item = Result<Planet, Error>> + use<'m> {
        let filter = self.filter.clone();
        let planets: Box<dyn Iterator<Item = Result<Planet, Error>> + 'm> = match self.order.clone() {
            Order::ByPlace => Box::new(map.select(filter)),
            Order::NearestTo(places) => Box::new(nearest_first(map, filter, places)),
            Order::LargestThenNearestTo(places) => Box::new(largest_first(map, filter, places)),
        };
        let near = self.near.clone();
        let is_listed = move |planet: &Result<Planet, Error>| match (planet, &near) {
            (Ok(planet), Some((places, distance))) => places.is_within(planet.at, *distance),
            _ => true,
        };
        planets.filter(is_listed).take(self.limit.unwrap_or(usize::MAX))
    }

    /// Finds the planets that have at least `least` matching planets within `radius`. The largest groups come first,
    /// and no planet is a member of two groups. [`Group::default_radius`] gives a radius that suits the world.
    pub fn groups(
        &self,
        map: &Map,
        least: usize,
        radius: u32,
        monitor: &Monitor,
    ) -> Result<Vec<Group>, Error> {
        RequestError::check_range("the size of a group", least as u64, 1..=u32::MAX.into())?;
        groups(map, self.filter.clone(), least, radius, self.limit.unwrap_or(usize::MAX), monitor)
    }

    /// The area that `map` has not scanned, and whose planets could change the list. Returns `None` if the list is
    /// complete.
    pub fn unscanned(&self, map: &Map) -> Result<Option<Unscanned>, Error> {
        map.unscanned(self.region_that_matters(map)?)
    }

    /// In a list of the nearest few planets, nothing beyond the last listed planet matters.
    fn region_that_matters(&self, map: &Map) -> Result<Region, Error> {
        if let Order::NearestTo(places) = &self.order
            && self.filter.regions.is_empty()
            && let Some(limit @ 1..) = self.limit
            && let Some(last) = self.list(map).nth(limit - 1)
        {
            return Ok(places.disc_around(places.distance(last?.at).ceil() as u32));
        }
        Ok(self.filter.regions.last().copied().unwrap_or(map.world().region()))
    }
}
