//! Judging from the terrain alone how good the homes around a place are likely to be. This hashes no location.

use super::estimate::prize_worth;
use crate::{
    game::{
        hash::LocationId,
        spawn::SpawnCheck,
        world::{Level, Planet, PlanetType, Terrain, World, level_chances, rules::Site, type_chance},
    },
    geometry::Coord,
    play::{
        sim::{Goal, PlaySettings, Reach},
        tuning::ranking as tuning,
    },
};
use std::{collections::HashMap, f64::consts::TAU};

/// How many places are sampled on each circle around a place.
const SAMPLES_PER_CIRCLE: u32 = 8;

pub struct TerrainOdds<'w> {
    terrain: Terrain<'w>,
    play: PlaySettings,
    reach: f64,
    /// The expected worth of one cell, by the number of the rules' borders that the cell lies beyond, and by its perlin.
    worth_of_cell: HashMap<(usize, u8), f64>,
}

impl<'w> TerrainOdds<'w> {
    /// Returns `None` if the terrain says little about this goal. Energy grows everywhere, and a race has its targets.
    pub fn new(world: &'w World, play: &PlaySettings) -> Option<Self> {
        let reach = Reach::new(world, play).targets.into();
        let odds = Self { terrain: world.terrain(), play: *play, reach, worth_of_cell: HashMap::new() };
        (!matches!(play.goal, Goal::Energy | Goal::Target)).then_some(odds)
    }

    /// How promising the homes around `at` are. The number is only good for comparing places.
    pub fn promise(&mut self, at: Coord) -> f64 {
        let world = self.terrain.world;
        // The best of many homes is better than the best of a few.
        let near = self.sites_around(at, tuning::ROOM_CIRCLES.map(|spacings| spacings * world.spacing()));
        let room = 1 + near.into_iter().filter(|&site| SpawnCheck::Both.allows(world, site)).count();
        let for_room = tuning::ROOM_EXPONENT * (room as f64).ln();
        if self.play.goal == Goal::Center {
            return for_room - at.distance(Coord::ORIGIN) / self.reach;
        }
        let in_reach = self.sites_around(at, tuning::PRIZE_CIRCLES.map(|share| share * self.reach));
        let worth: f64 = in_reach.into_iter().map(|site| self.worth_at(site)).sum();
        for_room + worth.max(f64::MIN_POSITIVE).ln()
    }

    /// Places on circles of these radii around `center`, without the places to which no move may go.
    fn sites_around(&mut self, center: Coord, radii: impl IntoIterator<Item = f64>) -> Vec<Site> {
        let limits = self.terrain.world.rules.radii();
        let mut sites = Vec::new();
        for (circle, radius) in radii.into_iter().enumerate() {
            for step in 0..SAMPLES_PER_CIRCLE {
                // Every other circle is turned by half a step.
                let angle = TAU * (f64::from(step) + circle as f64 / 2.0) / f64::from(SAMPLES_PER_CIRCLE);
                let along = |start: i32, share: f64| (f64::from(start) + radius * share).round() as i32;
                let at = Coord::new(along(center.x, angle.cos()), along(center.y, angle.sin()));
                if (limits.inner.into()..limits.outer.into()).contains(&at.distance(Coord::ORIGIN)) {
                    sites.push(self.terrain.site(at));
                }
            }
        }
        sites
    }

    fn worth_at(&mut self, site: Site) -> f64 {
        let world = self.terrain.world;
        let borders_passed =
            world.rules.borders().iter().filter(|&&border| site.cmp_distance(border).is_gt()).count();
        let key = (borders_passed, site.perlin);
        *self.worth_of_cell.entry(key).or_insert_with(|| expected_worth(world, &self.play, site))
    }
}

/// The worth of each prize that a cell at `site` could hold, multiplied by the chance that the cell holds that prize.
fn expected_worth(world: &World, play: &PlaySettings, site: Site) -> f64 {
    let space = world.rules.space(site);
    let chances = level_chances(world, site);
    let without_bonuses = world.derive(Coord::ORIGIN, LocationId([0xff; 32]), 0, 0);
    let worth = |level: u8, kind: PlanetType| {
        let stats = world.stats(&Planet { level, kind, space, ..without_bonuses });
        let points = if kind == PlanetType::Foundry { world.average_artifact_points(level) } else { 0.0 };
        let chance =
            chances[usize::from(level)] * type_chance(world, space, Level(level), |other| other == kind);
        chance * prize_worth(world, play, &stats, points)
    };
    let of_level = |level| worth(level, PlanetType::AsteroidField) + worth(level, PlanetType::Foundry);
    tuning::PRIZE_LEVELS.into_iter().map(of_level).sum()
}
