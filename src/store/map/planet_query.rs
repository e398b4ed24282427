//! Listing a map's planets: which planets, in what order, and whether the list can be complete.

use super::{
    Group, Map, Unscanned,
    groups::groups,
    sorted::{largest_first, nearest_first},
};
use crate::{
    game::world::{Filter, Planet},
    geometry::{Coord, Region},
    report::{Error, Monitor, RequestError},
};

/// Which of a map's planets to list, and in what order. The default order is by x and then by y.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PlanetQuery {
    filter: Filter,
    order: Order,
    limit: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
enum Order {
    #[default]
    ByPlace,
    NearestTo(Coord),
    LargestThenNearestTo(Coord),
}

impl PlanetQuery {
    /// Lists every planet that passes `filter`.
    pub fn matching(filter: Filter) -> Self {
        Self { filter, ..Self::default() }
    }

    /// Lists the planets that are nearest to `center` first.
    pub fn nearest_first(self, center: Coord) -> Self {
        Self { order: Order::NearestTo(center), ..self }
    }

    /// Lists the highest level first. Within a level, the planets that are nearest to `center` come first.
    pub fn largest_first(self, center: Coord) -> Self {
        Self { order: Order::LargestThenNearestTo(center), ..self }
    }

    /// Lists at most this many planets, or this many groups.
    pub fn limit(self, count: usize) -> Self {
        Self { limit: Some(count), ..self }
    }

    /// Reads the planets from `map` as they are needed, so even a very long list takes little memory.
    pub fn list<'m>(&self, map: &'m Map) -> impl Iterator<Item = Result<Planet, Error>> + use<'m> {
        let filter = self.filter.clone();
        let planets: Box<dyn Iterator<Item = Result<Planet, Error>> + 'm> = match self.order {
            Order::ByPlace => Box::new(map.select(filter)),
            Order::NearestTo(center) => Box::new(nearest_first(map, filter, center)),
            Order::LargestThenNearestTo(center) => Box::new(largest_first(map, filter, center)),
        };
        planets.take(self.limit.unwrap_or(usize::MAX))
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
        if let Order::NearestTo(center) = self.order
            && self.filter.regions.is_empty()
            && let Some(limit @ 1..) = self.limit
            && let Some(last) = self.list(map).nth(limit - 1)
        {
            return Ok(Region::disc(center, last?.at.distance(center).ceil() as u32));
        }
        Ok(self.filter.regions.last().copied().unwrap_or(map.world().region()))
    }
}
