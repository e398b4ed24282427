//! Choosing the planets to show, in one pass over the map and in bounded memory.

use crate::{
    Error,
    map::Map,
    world::{Filter, Origin, Planet},
};

/// The largest planets that fit a budget.
pub struct Marks {
    pub by_level: [Vec<Planet>; 10],
    /// No mined planet below this level is shown.
    pub least_level: u8,
    /// Of the least level, one planet in this many is shown. Above 1 only if that level stands alone.
    pub one_in: u32,
}

impl Marks {
    pub fn new(map: &Map, filter: &Filter, budget: usize) -> Result<Self, Error> {
        let mut marks = Self { by_level: Default::default(), least_level: 0, one_in: 1 };
        let (mut left, mut count) = (filter.bounds(), 0);
        while let Some(strip) = map.next_strip(&mut left, filter.levels.from(marks.least_level))? {
            for planet in
                strip.into_iter().filter(|planet| planet.origin == Origin::Mined && filter.matches(planet))
            {
                if marks.shows(&planet) {
                    marks.by_level[usize::from(planet.level)].push(planet);
                    count += 1;
                }
                while count > budget.max(1) {
                    marks.coarsen();
                    count = marks.count();
                }
            }
        }
        // Placed and revealed planets are few, and are what a reader looks for.
        for planet in map.world().known_planets().into_iter().filter(|planet| filter.matches(planet)) {
            marks.by_level[usize::from(planet.level)].push(planet);
        }
        Ok(marks)
    }

    pub fn count(&self) -> usize {
        self.by_level.iter().map(Vec::len).sum()
    }

    pub fn leaves_some_out(&self) -> bool {
        self.least_level > 0 || self.one_in > 1
    }

    fn shows(&self, planet: &Planet) -> bool {
        // No rule set reads these bytes of the id.
        planet.level > self.least_level
            || (planet.level == self.least_level && planet.id.three_bytes(17).is_multiple_of(self.one_in))
    }

    /// Drops the smallest level or, if little else would be left, half of it.
    fn coarsen(&mut self) {
        let least = self.by_level.iter().position(|planets| !planets.is_empty()).unwrap_or(0);
        let mut smallest = std::mem::take(&mut self.by_level[least]);
        if self.count() * 50 > smallest.len() || self.one_in >= 1 << 24 {
            (self.least_level, self.one_in) = (least as u8 + 1, 1);
        } else {
            self.one_in = if self.least_level == least as u8 { 2 * self.one_in } else { 2 };
            self.least_level = least as u8;
            smallest.retain(|planet| self.shows(planet));
            self.by_level[least] = smallest;
        }
    }
}
