//! Choosing the planets to show, in one pass over the map and in bounded memory.

use crate::{
    Error, Monitor,
    map::Map,
    world::{Filter, Origin, Planet},
};

/// The first of three bytes of an id that no rule set reads, so that a sample by them is fair.
const SAMPLING_BYTE: usize = 17;
/// Three bytes can thin a level no further than this.
const SPARSEST_SAMPLE: u32 = 1 << 24;
/// A level with this many times as many planets as all higher ones is thinned, and not left out.
const DOMINANT_RATIO: usize = 50;

/// The largest planets that fit a budget.
#[derive(Default)]
pub(super) struct ShownPlanets {
    pub by_level: [Vec<Planet>; 10],
    /// No mined planet below this level is shown.
    pub least_level: u8,
    /// Of the least level, one planet in this many is shown.
    pub one_in: u32,
}

impl ShownPlanets {
    /// At most `budget` of the mined planets that pass `filter`, and all of the others that do.
    pub fn choose(map: &Map, filter: &Filter, budget: usize, monitor: &Monitor) -> Result<Self, Error> {
        let task = monitor.task("Reading planets", "planet", None);
        let mut shown = Self { one_in: 1, ..Self::default() };
        let mut unread = filter.bounds();
        while let Some(strip) = map.next_strip(&mut unread, filter.levels.from(shown.least_level))? {
            task.advance(strip.len() as u64)?;
            for planet in strip {
                if planet.origin == Origin::Mined && filter.matches(&planet) && shown.admits(&planet) {
                    shown.add(planet);
                    while shown.count() > budget.max(1) {
                        shown.make_room();
                    }
                }
            }
        }
        // Placed and revealed planets are few, and are what a reader looks for.
        for planet in map.world().known_planets().into_iter().filter(|planet| filter.matches(planet)) {
            shown.add(planet);
        }
        Ok(shown)
    }

    /// The smallest first.
    pub fn iter(&self) -> impl Iterator<Item = &Planet> {
        self.by_level.iter().flatten()
    }

    pub fn count(&self) -> usize {
        self.by_level.iter().map(Vec::len).sum()
    }

    pub fn leaves_some_out(&self) -> bool {
        self.least_level > 0 || self.one_in > 1
    }

    fn add(&mut self, planet: Planet) {
        self.by_level[usize::from(planet.level)].push(planet);
    }

    fn admits(&self, planet: &Planet) -> bool {
        let is_in_sample = || planet.id.three_bytes(SAMPLING_BYTE).is_multiple_of(self.one_in);
        planet.level > self.least_level || (planet.level == self.least_level && is_in_sample())
    }

    /// Drops the smallest level or, if little else would be left, half of it.
    fn make_room(&mut self) {
        let level = self.by_level.iter().position(|planets| !planets.is_empty()).unwrap_or(0);
        let mut smallest = std::mem::take(&mut self.by_level[level]);
        if self.count() * DOMINANT_RATIO > smallest.len() || self.one_in >= SPARSEST_SAMPLE {
            self.least_level = level as u8 + 1;
            self.one_in = 1;
        } else {
            self.one_in = if self.least_level == level as u8 { 2 * self.one_in } else { 2 };
            self.least_level = level as u8;
            smallest.retain(|planet| self.admits(planet));
            self.by_level[level] = smallest;
        }
    }
}
