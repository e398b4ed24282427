//! Ranking the homes of a race by their time to victory.

use super::{
    Home, HomeStatus, Opening, Query, Ranking, Rows,
    districts::{districts, homes_in, spaced},
    opening::{named_home, why_no_one_can_join},
    route::{PlanningArea, region_around, warn_of_assumed_defenders},
    scorer::Scorer,
    ties::mark_ties_in_race,
};
use crate::{
    game::{
        spawn::{ChunkScanner, HomeSearch, SpawnCheck},
        world::{
            Empire, Planet, PlanetSource, World,
            rules::{Site, SpawnMethod},
        },
    },
    geometry::{Coord, Coverage, Region},
    play::{
        sim::{
            PlanetGraph, PlaySettings, Reach, StrategyKind,
            route_planner::{Abandoning, Effort, Objective, Targets},
        },
        tuning::ranking as tuning,
    },
    report::{Error, Monitor, RouteError},
};
use rayon::prelude::*;
use std::sync::Arc;

/// Scores a home by the quickest victory that the route planner finds from it.
pub(super) struct RaceScorer;

impl Scorer for RaceScorer {
    fn required_region(&self, world: &World) -> Result<Option<Region>, RouteError> {
        race_region(world).map(Some)
    }

    fn plan(
        &self,
        source: &dyn PlanetSource,
        at: Coord,
        play: &PlaySettings,
        monitor: &Monitor,
    ) -> Result<Opening, Error> {
        let home = named_home(source, at, monitor)?;
        let plan = Race::load(source, play, monitor)?.plan(home, Effort::Full, monitor)??;
        let empire = Empire::of_home(source.world(), home);
        warn_of_assumed_defenders(source.world(), &empire, &plan, monitor);
        plan.warn_of_risks(source.world(), &empire, monitor);
        Ok(Opening { cannot_join: why_no_one_can_join(source.world(), &home), ..plan })
    }

    fn score_homes(
        &self,
        source: &dyn PlanetSource,
        places: &[Coord],
        play: &PlaySettings,
        monitor: &Monitor,
    ) -> Result<Vec<Home>, Error> {
        let menu = source.world().spawn_menu();
        let unscored = |&at: &Coord| {
            let spawn_number = menu.iter().position(|spawn| spawn.at == at).map(|index| index + 1);
            Ok(Home {
                spawn_number,
                ..Home::unscored(named_home(source, at, monitor)?, HomeStatus::Ranked, None)
            })
        };
        let mut homes = places.iter().map(unscored).collect::<Result<Vec<_>, Error>>()?;
        let effort = if homes.len() <= tuning::MAX_FULL_SEARCHES { Effort::Full } else { Effort::Quick };
        Race::load(source, play, monitor)?.score(&mut homes.iter_mut().collect::<Vec<_>>(), effort)?;
        Ok(homes)
    }

    fn rank(
        &self,
        source: &dyn PlanetSource,
        query: &Query,
        scanner: &mut dyn ChunkScanner,
        monitor: &Monitor,
    ) -> Result<Ranking, Error> {
        rank_by_time(source, query, scanner, monitor)
    }

    /// Each home already has its plan, which explains its time.
    fn explain(&self, _: &dyn PlanetSource, ranking: &mut Ranking, _: &Monitor) -> Result<(), Error> {
        mark_ties_in_race(&mut ranking.homes);
        Ok(())
    }
}

/// The region that must be scanned for a race. It surrounds the placed planets or, if homes are mined, is the
/// whole world.
pub(super) fn race_region(world: &World) -> Result<Region, RouteError> {
    let &target = world.targets().first().ok_or(RouteError::NotARace)?;
    if world.rules.spawn_method() != SpawnMethod::Manual {
        return Ok(world.region());
    }
    Ok(region_around(world, target, world.known_planets().iter().map(|planet| planet.at)))
}

/// The planets of a race, and the settings with which it is planned.
pub struct Race<'a> {
    pub(super) area: PlanningArea<'a>,
    pub(super) objective: Objective,
    /// The most effort that is spent on any home.
    pub(super) effort: Effort,
    pub(super) monitor: &'a Monitor,
}

impl<'a> Race<'a> {
    pub fn load(
        source: &'a dyn PlanetSource,
        play: &PlaySettings,
        monitor: &'a Monitor,
    ) -> Result<Self, Error> {
        Ok(Self {
            area: PlanningArea::load(source, race_region(source.world())?, monitor)?,
            objective: Objective {
                targets: Targets::OfRace,
                share: None,
                pace: play.pace,
                abandoning: Abandoning::CapturedPlanets,
                forbids_falling: false,
            },
            effort: if play.strategy == StrategyKind::Naive { Effort::SingleChain } else { Effort::Full },
            monitor,
        })
    }

    /// Plans with `effort`. If that finds no way, searches harder before it says that the home cannot win.
    fn plan(
        &self,
        home: Planet,
        effort: Effort,
        monitor: &Monitor,
    ) -> Result<Result<Opening, RouteError>, Error> {
        let effort = effort.min(self.effort);
        match self.area.plan(&Empire::of_home(self.area.world, home), &self.objective, effort, monitor)? {
            Err(RouteError::NoWay { obstacle, .. })
                if effort < self.effort && obstacle.depends_on_planets() =>
            {
                self.plan(
                    home,
                    if effort == Effort::SingleChain { Effort::Quick } else { Effort::Full },
                    monitor,
                )
            }
            plan => Ok(plan.map(|plan| Opening { home, ..plan })),
        }
    }

    /// Plans the homes that could be among the best `rows`. Each round spends more effort on fewer homes.
    fn score_leaders(&self, world: &World, homes: &mut [Home], rows: usize, apart: u32) -> Result<(), Error> {
        let mut leaders: Vec<_> = homes.iter_mut().filter(|home| home.status == HomeStatus::Ranked).collect();
        let to_target =
            |home: &Home| world.targets().iter().map(|at| at.distance_squared(home.planet.at)).min();
        leaders.sort_by_key(|home| to_target(home));
        leaders.truncate(tuning::CHAIN_SEARCHES.max(rows.saturating_mul(tuning::CHAIN_SEARCHES_PER_ROW)));

        for (effort, kept) in [
            (Effort::SingleChain, tuning::MAX_QUICK_SEARCHES),
            (Effort::Quick, rows.min(tuning::MAX_FULL_SEARCHES)),
        ] {
            if leaders.len() > kept.max(tuning::MAX_FULL_SEARCHES) {
                self.score(&mut leaders, effort)?;
                leaders.sort_by_key(|home| quickest_first(home));
                leaders = spaced(leaders, apart, |home| home.planet.at).take(kept).collect();
            }
        }
        self.score(&mut leaders, Effort::Full)
    }

    /// Plans each of `homes`. A new plan replaces the home's earlier plan.
    fn score(&self, homes: &mut [&mut Home], effort: Effort) -> Result<(), Error> {
        let task = self.monitor.task("Planning races", "plan", Some(homes.len() as u64));
        homes.par_iter_mut().try_for_each(|home| {
            match self.plan(home.planet, effort, &self.monitor.without_progress())? {
                Ok(plan) => {
                    home.status = HomeStatus::Ranked;
                    home.score = Some(plan.score);
                    home.still_to_scan = plan.still_to_scan;
                    home.route = Some(Ok(Arc::new(plan)));
                }
                Err(RouteError::NoWay { obstacle, still_to_scan }) if home.score.is_none() => {
                    home.status = HomeStatus::CannotWin;
                    home.still_to_scan = still_to_scan;
                    home.route = Some(Err(obstacle));
                }
                Err(_) => {}
            }
            home.runs = 1;
            task.advance(1)
        })
    }
}

/// Ranks the homes of a race, quickest first. Placed spawn planets are listed even if they cannot win.
fn rank_by_time(
    source: &dyn PlanetSource,
    query: &Query,
    scanner: &mut dyn ChunkScanner,
    monitor: &Monitor,
) -> Result<Ranking, Error> {
    let world = source.world();
    let scanned = source.scanned_area()?;
    let play = query.play(world);
    let race = Race::load(source, &play, monitor)?;
    let are_placed = world.rules.spawn_method() == SpawnMethod::Manual;
    let mut homes = free_homes(source, &scanned, query.within, monitor)?;
    let mut ranking = Ranking::default();
    ranking.play = play;
    query.keep_allowed(source, &mut homes, |home| home, &mut ranking.counts, monitor)?;
    let joinable = homes.iter().filter(|home| home.status != HomeStatus::RefusedByContract);
    joinable.for_each(|home| ranking.counts.add(home));
    ranking.shortage = ranking.counts.shortage(world, query, &scanned);

    let usual_distance = if are_placed { 0 } else { Query::usual_distance(world) };
    let (rows, apart) = query.rows.count_and_distance(query.apart.unwrap_or(usual_distance));
    race.score_leaders(world, &mut homes, rows, apart)?;
    homes.sort_by_key(|home| (quickest_first(home), home.spawn_number(), home.planet.at));
    homes.retain(|home| are_placed || home.runs > 0 || query.rows == Rows::All);

    let mut search = HomeSearch::new(world, Some(source), scanner, monitor)?;
    for mut home in spaced(homes, apart, |home| home.planet.at).take(rows) {
        home.prove_link(&mut search)?;
        ranking.homes.push(home);
    }
    Ok(ranking)
}

/// A sorting key that puts first the homes that win, then the homes that cannot win, and last the homes that
/// were not planned.
fn quickest_first(home: &Home) -> (u64, bool) {
    (home.seconds().unwrap_or(u64::MAX), home.runs == 0)
}

fn free_homes(
    source: &dyn PlanetSource,
    scanned: &Coverage,
    within: Region,
    monitor: &Monitor,
) -> Result<Vec<Home>, Error> {
    let world = source.world();
    if world.rules.spawn_method() == SpawnMethod::Manual {
        let in_menu = |(number, planet): (usize, Planet)| {
            let is_allowed = SpawnCheck::Contract.allows(world, Site::of(&planet));
            let status = if is_allowed { HomeStatus::Ranked } else { HomeStatus::RefusedByContract };
            Home { spawn_number: Some(number), ..Home::unscored(planet, status, None) }
        };
        let joined = world.joined_spawn().map(|planet| Home::unscored(planet, HomeStatus::Ranked, None));
        return Ok((1..).zip(world.spawn_menu()).map(in_menu).chain(joined).collect());
    }
    let mut homes = Vec::new();
    for district in districts(world, scanned, within) {
        let graph = PlanetGraph::load(source, [district], Reach::NONE, monitor)?;
        homes.extend(homes_in(&graph, scanned, district).into_iter().map(|(_, home)| home));
    }
    Ok(homes)
}
