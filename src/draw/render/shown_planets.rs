//! Choosing the planets to show, in one pass over the maps and in bounded memory.

use crate::{
    game::world::{Filter, Origin, Planet},
    report::{Error, Monitor},
    store::map::Map,
};

/// Planets are sampled by the three bytes of their ids that start here. No rule reads these bytes, so the
/// sample is fair.
const SAMPLING_BYTE: usize = 17;
/// Three bytes cannot pick a sparser sample than one planet in this many.
const SPARSEST_SAMPLE: u32 = 1 << 24;
/// If a level has this many times as many planets as all higher levels together, a sample of it is shown.
/// Leaving the level out would make the picture almost empty.
const DOMINANT_RATIO: usize = 50;

/// The largest planets that fit a budget.
#[derive(Default)]
pub(super) struct ShownPlanets {
    pub by_level: [Vec<ShownPlanet>; 10],
    /// No mined planet below this level is shown.
    pub least_level: u8,
    /// At `least_level`, one planet in this many is shown.
    pub one_in: u32,
}

pub(super) struct ShownPlanet {
    pub planet: Planet,
    /// Which of the maps the planet is from.
    pub map_index: usize,
}

impl ShownPlanets {
    /// Chooses among the planets that pass `filter`: at most `budget` mined planets, and every placed or
    /// revealed planet.
    pub fn choose(maps: &[&Map], filter: &Filter, budget: usize, monitor: &Monitor) -> Result<Self, Error> {
        let task = monitor.task("Reading planets", "planet", None);
        let mut shown = Self { one_in: 1, ..Self::default() };
        for (map_index, map) in maps.iter().enumerate() {
            let mut unread = filter.bounds();
            while let Some(strip) =
                map.next_strip_unchecked(&mut unread, filter.levels.from(shown.least_level))?
            {
                task.advance(strip.len() as u64)?;
                for planet in strip {
                    if planet.origin == Origin::Mined && filter.matches(&planet) && shown.admits(&planet) {
                        shown.add(planet, map_index);
                        shown.shrink_to(budget.max(1));
                    }
                }
            }
        }
        drop(task);
        // Only the chosen planets are checked, because a picture of a large map shows few of the planets that
        // were read.
        for (map_index, map) in maps.iter().enumerate() {
            let of_this_map = shown.iter().filter(|shown| shown.map_index == map_index);
            let planets: Vec<_> = of_this_map.map(|shown| shown.planet).collect();
            filter.bounds().map_or(Ok(()), |bounds| map.check_planets(&planets, bounds, monitor))?;
        }
        // Placed and revealed planets are few, and are what a reader looks for.
        for (map_index, map) in maps.iter().enumerate() {
            for planet in map.world().known_planets().into_iter().filter(|planet| filter.matches(planet)) {
                shown.add(planet, map_index);
            }
        }
        Ok(shown)
    }

    /// The planets, with the lowest level first.
    pub fn iter(&self) -> impl Iterator<Item = &ShownPlanet> {
        self.by_level.iter().flatten()
    }

    pub fn any(&self, test: impl Fn(&Planet) -> bool) -> bool {
        self.iter().any(|shown| test(&shown.planet))
    }

    pub fn count(&self) -> usize {
        self.by_level.iter().map(Vec::len).sum()
    }

    pub fn leaves_some_out(&self) -> bool {
        self.least_level > 0 || self.one_in > 1
    }

    fn add(&mut self, planet: Planet, map_index: usize) {
        self.by_level[usize::from(planet.level)].push(ShownPlanet { planet, map_index });
    }

    fn shrink_to(&mut self, budget: usize) {
        while self.count() > budget {
            self.thin_out();
        }
    }

    fn admits(&self, planet: &Planet) -> bool {
        let is_in_sample = || planet.id.three_bytes(SAMPLING_BYTE).is_multiple_of(self.one_in);
        planet.level > self.least_level || (planet.level == self.least_level && is_in_sample())
    }

    /// Drops the lowest level. If that would leave too few planets, it drops only half of that level's
    /// planets.
    fn thin_out(&mut self) {
        let level = self.by_level.iter().position(|planets| !planets.is_empty()).unwrap_or(0);
        let mut smallest = std::mem::take(&mut self.by_level[level]);
        if self.count() * DOMINANT_RATIO > smallest.len() || self.one_in >= SPARSEST_SAMPLE {
            self.least_level = level as u8 + 1;
            self.one_in = 1;
        } else {
            self.one_in = if self.least_level == level as u8 { 2 * self.one_in } else { 2 };
            self.least_level = level as u8;
            smallest.retain(|shown| self.admits(&shown.planet));
            self.by_level[level] = smallest;
        }
    }
}
