//! Choosing the place from which a scan of the spawn area spreads.

use crate::{
    game::{
        spawn::{SpawnCheck, best_start, check_world, seeded_start},
        world::{World, rules::SpawnMethod},
    },
    geometry::Coord,
    play::{rank::TerrainOdds, sim::PlaySettings, tuning::ranking as tuning},
    report::{Error, Monitor, SpawnError},
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// How to choose the place.
#[derive(Clone, Copy, Debug)]
pub enum Start {
    /// Where the terrain gives the goal its best odds. If the terrain says little about the goal, this is where there is
    /// most room to spawn.
    BestOdds,
    Near(Coord),
    /// In the most promising of a few parts of the spawn area that this seed picks.
    Seeded(u64),
}

impl Start {
    /// Fails if no one can spawn in `world`. The search can be slow, so `monitor` should cancel it after some time.
    /// The error is then [`SpawnError::SpawnAreaNotFound`].
    pub fn find(self, world: &World, play: &PlaySettings, monitor: &Monitor) -> Result<Coord, Error> {
        let found = check_world(world, monitor).and_then(|()| match self {
            Self::BestOdds => best_start(world, monitor),
            Self::Near(at) => Ok(Some(at)),
            Self::Seeded(seed) => seeded_start(world, seed, monitor),
        });
        let first = match found {
            Err(Error::Interrupted) => return Err(SpawnError::SpawnAreaNotFound.into()),
            found => found?.unwrap_or(Coord::ORIGIN),
        };
        let are_mined = world.rules.spawn_method() != SpawnMethod::Manual;
        let Some(mut odds) = TerrainOdds::new(world, play).filter(|_| are_mined) else { return Ok(first) };

        // If time runs out, the best place so far will do.
        let others = self.other_places(world, monitor).into_iter().take_while(|_| !monitor.is_cancelled());
        let rated = others.chain([first]).map(|at| (odds.promise(at), at));
        Ok(rated.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(first, |(_, at)| at))
    }

    /// Other places in the spawn area at which the scan could start.
    fn other_places(self, world: &World, monitor: &Monitor) -> Vec<Coord> {
        match self {
            Self::Near(_) => Vec::new(),
            Self::Seeded(seed) => {
                let mut random = Pcg32::seed_from_u64(!seed);
                (1..tuning::STARTS_PER_SEED)
                    .map_while(|_| seeded_start(world, random.random(), monitor).ok()?)
                    .collect()
            }
            Self::BestOdds => {
                let radius = i64::from(world.radius());
                let lines = i64::from(tuning::START_GRID);
                let steps = || (0..lines).map(move |line| (radius * (2 * line + 1) / lines - radius) as i32);
                let mut terrain = world.terrain();
                let grid = steps().flat_map(|x| steps().map(move |y| Coord::new(x, y)));
                let places: Vec<_> =
                    grid.filter(|&at| SpawnCheck::Both.allows(world, terrain.site(at))).collect();
                places.iter().copied().step_by(places.len().div_ceil(tuning::MAX_STARTS).max(1)).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::world::{Filter, PlanetType},
        geometry::Region,
        play::sim::Goal,
    };

    #[test]
    fn a_scan_for_artifacts_starts_near_foundries_and_a_scan_for_the_centre_starts_near_the_origin() {
        let world = World::preset("aztec").unwrap();
        let monitor = Monitor::new();
        let start = |start: Start, goal| start.find(&world, &PlaySettings::for_goal(goal), &monitor).unwrap();
        let foundries_near = |at| {
            let filter = Filter::new().kinds([PlanetType::Foundry]).within(Region::disc(at, 1500));
            world.odds(&filter, &monitor).unwrap().expected
        };
        let for_energy = start(Start::BestOdds, Goal::Energy);
        let for_artifacts = start(Start::BestOdds, Goal::Artifacts);
        assert!(SpawnCheck::Both.allows(&world, world.terrain().site(for_artifacts)));
        assert!(foundries_near(for_energy) < 1.0 && foundries_near(for_artifacts) > 3.0);

        let by_seed = |goal| (0..4).map(|seed| foundries_near(start(Start::Seeded(seed), goal))).sum::<f64>();
        assert!(by_seed(Goal::Points) > by_seed(Goal::Energy));
        let from_origin = |at: Coord| at.distance(Coord::ORIGIN);
        assert!(from_origin(start(Start::BestOdds, Goal::Center)) <= from_origin(for_energy));
    }
}
