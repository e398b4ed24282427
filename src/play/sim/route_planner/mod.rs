//! The route planner. It searches for the quickest way to capture a planet, or to win a race.
//!
//! The search does not change a plan's steps directly. It changes a *policy*, which gives each planet a few
//! simple orders. Playing a policy on the engine is a *trial*, and produces the steps.
//!
//! 1. `problem` chooses the planets that may matter.
//! 2. `chain` finds chains of single captures across them, and `first_policies` turns those chains into
//!    policies.
//! 3. `search` tries random `changes` to the policies for a fixed amount of work, and plays a `trial` of each
//!    change.
//! 4. `tidy` removes the needless steps of the best trial, and finds its exact time.
//! 5. If no trial wins, `obstacle` explains why.

mod amounts;
mod chain;
mod changes;
mod first_policies;
mod obstacle;
mod policy;
mod problem;
mod search;
mod tidy;
mod trial;

use super::{Outcome, PlanetGraph, engine::Upgrades, unsupported_rules};
use crate::{
    game::world::{Energy, Planet, Seconds, Silver, Stats, World},
    geometry::Coord,
    play::tuning::route as tuning,
    report::{Error, Monitor, Obstacle},
};
use first_policies::FirstPolicies;
use policy::Policy;
use problem::{PLAYER, Problem, choose_planets};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// What a player has at the start of a plan.
#[derive(Clone, Debug, Default)]
pub struct Empire {
    /// The player's home. It is never abandoned, and it decides which planets Arena blocks for this player.
    pub home: Option<Planet>,
    pub planets: BTreeMap<Coord, (Planet, StartingState)>,
    /// The space junk that the player already has.
    pub junk: u64,
}

/// How one of the player's planets starts.
#[derive(Clone, Copy, Debug)]
pub enum StartingState {
    /// The planet starts as a home does when a player joins on it.
    Joining,
    Held {
        energy: Energy,
        silver: Silver,
        upgrades: Upgrades,
        stats: Stats,
    },
}

impl Empire {
    /// The empire of a player who has just joined on `home`.
    pub fn of_home(home: Planet) -> Self {
        Self { home: Some(home), planets: [(home.at, (home, StartingState::Joining))].into(), junk: 0 }
    }
}

impl StartingState {
    fn stats(&self) -> Option<Stats> {
        match *self {
            Self::Joining => None,
            Self::Held { stats, .. } => Some(stats),
        }
    }
}

/// What a plan must achieve, and the limits that it must keep to.
#[derive(Clone, Copy, Debug)]
pub struct Objective {
    pub targets: Targets,
    /// The least time between steps.
    pub pace: Seconds,
    pub abandoning: Abandoning,
}

/// Which planets a plan may abandon, where the rules allow abandoning. A home is never abandoned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Abandoning {
    Never,
    /// Only the planets that the plan itself captures.
    #[default]
    CapturedPlanets,
    /// Also the planets that the player starts with.
    AnyPlanet,
}

#[derive(Clone, Copy, Debug)]
pub enum Targets {
    /// The plan must capture this planet.
    Planet(Planet),
    /// The plan must make it possible to claim victory.
    OfRace,
}

impl Objective {
    fn required(&self, world: &World) -> usize {
        match self.targets {
            Targets::Planet(_) => 1,
            Targets::OfRace => world.targets_required(),
        }
    }

    fn energy_percent(&self, world: &World) -> u64 {
        match self.targets {
            Targets::Planet(_) => 0,
            Targets::OfRace => world.victory_energy_percent(),
        }
    }
}

/// How hard to search. Effort is counted in work and not in time, so the plan is the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// A single chain, with no pooling and no upgrades, which abandons planets only to shed junk. This is the
    /// baseline that the search is measured against.
    SingleChain,
    /// Enough search to tell a good start from a bad start.
    Quick,
    Full,
}

impl Effort {
    fn waypoints(self) -> usize {
        match self {
            Self::SingleChain => 0,
            Self::Quick => tuning::QUICK_WAYPOINTS,
            Self::Full => tuning::FULL_WAYPOINTS,
        }
    }

    /// The work that the search may do, in the units of [`trial::Trial::work`].
    fn work(self) -> u64 {
        match self {
            Self::SingleChain => 0,
            Self::Quick => tuning::QUICK_WORK,
            Self::Full => tuning::FULL_WORK,
        }
    }
}

/// A plan that reaches its objective.
pub struct Solution<'w> {
    /// The planets that the plan's indices refer to.
    pub graph: PlanetGraph<'w>,
    /// The plan and its result. `scored_at` is the time at which the objective is reached, and the score is
    /// minus that time.
    pub outcome: Outcome,
}

/// Searches the `known` planets for the quickest plan. The inner error says why there is no plan. The outer
/// error means that the search was cancelled, or that the world has a rule that the engine does not follow.
pub fn solve<'w>(
    world: &'w World,
    known: &[Planet],
    empire: &Empire,
    objective: &Objective,
    effort: Effort,
    monitor: &Monitor,
) -> Result<Result<Solution<'w>, Obstacle>, Error> {
    unsupported_rules::check_moves(world)?;
    if matches!(objective.targets, Targets::OfRace) {
        unsupported_rules::check_victory(world)?;
    }
    let task = monitor.task("Planning the route", "trial", None);
    let targets = match obstacle::allowed_targets(world, empire, objective) {
        Ok(targets) => targets,
        Err(obstacle) => return Ok(Err(obstacle)),
    };
    let mut width = 1;
    loop {
        let graph = choose_planets(world, known, empire, &targets, width);
        let problem = Problem::new(&graph, empire, objective, &targets, &task);
        let trial = search::best_trial(&problem, first_policies(&problem, effort), effort.work())?;
        let tidied = trial.and_then(|trial| tidy::tidied(&problem, trial.steps));
        monitor.check()?;
        if let Some(mut game) = tidied {
            let owned = game.owned(PLAYER);
            let plan = game.take_plan(PLAYER);
            let outcome =
                Outcome { plan, owned, score: 0.0 - game.now.0 as f64, scored_at: game.now, effort: 0 };
            return Ok(Ok(Solution { graph, outcome }));
        }
        if width == tuning::WIDER_SEARCH_FACTOR || effort != Effort::Full {
            let obstacle = obstacle::explain(&problem);
            return monitor.check().map(|()| Err(obstacle));
        }
        width = tuning::WIDER_SEARCH_FACTOR;
    }
}

fn first_policies(problem: &Problem, effort: Effort) -> Vec<Policy> {
    let plain = FirstPolicies::new(problem, false).direct();
    if effort == Effort::SingleChain {
        return plain.map(Policy::without_relaying).into_iter().collect();
    }
    let builder = FirstPolicies::new(problem, true);
    let waypoints = builder.waypoints(effort.waypoints());
    let by_waypoint: Vec<_> = waypoints
        .par_iter()
        .map(|&planet| [builder.through(planet), builder.shooting_from(planet)])
        .collect();
    [plain, builder.direct()].into_iter().chain(by_waypoint.into_iter().flatten()).flatten().collect()
}
