//! Keeping only the homes that a query allows: those in its places that have the planets it needs nearby.

use super::{Home, HomeCounts, Query};
use crate::{
    game::world::{Need, PlanetSource},
    geometry::{Coord, PlaceSet, Rect},
    report::{Error, Monitor, RequestError},
};

impl Query {
    /// Removes the items whose homes this query does not allow, and counts the homes that only lack nearby planets.
    pub(crate) fn keep_allowed<T>(
        &self,
        source: &dyn PlanetSource,
        items: &mut Vec<T>,
        home_of: impl Fn(&T) -> &Home,
        counts: &mut HomeCounts,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let place = |item: &T| home_of(item).planet.at;
        items.retain(|item| self.allows(place(item)));
        let allowed = items.len();
        let farthest = self.needs.iter().map(|need| need.within).max();
        let bounds = items.iter().map(|item| Rect::cell(place(item))).reduce(Rect::hull);
        if let Some((bounds, farthest)) = bounds.zip(farthest) {
            let planets = source.planets_in_with_progress(bounds.grown(farthest), monitor)?;
            for need in &self.needs {
                let matching = planets.iter().filter(|planet| need.filter.matches(planet));
                let places = PlaceSet::new(matching.map(|planet| planet.at));
                items.retain(|item| !monitor.is_cancelled() && is_met(need, &places, place(item)));
            }
        }
        counts.lacking_needs += allowed - items.len();
        monitor.check()
    }

    /// Fails if the needs pass a limit, or ask for something that cannot be known in the world of `source`.
    pub(crate) fn check_needs(&self, source: &dyn PlanetSource) -> Result<(), RequestError> {
        RequestError::check_range(
            "the number of needs",
            self.needs.len() as u64,
            0..=Self::MAX_NEEDS as u64,
        )?;
        self.needs.iter().try_for_each(|need| need.check(source.world()))
    }
}

/// `matching` has the places of the planets that pass the need's filter. The home itself does not count.
fn is_met(need: &Need, matching: &PlaceSet, home: Coord) -> bool {
    matching.within(home, need.within.into()).filter(|&at| at != home).nth(need.count as usize - 1).is_some()
}
