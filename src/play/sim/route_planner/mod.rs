//! The route planner. It searches for the quickest way to capture a planet, or to win a race.
//!
//! The search does not change a plan's steps directly. It changes a *policy*, which gives each planet a few
//! simple orders. Playing a policy on the engine is a *trial*, and produces the steps.
//!
//! 1. `starts` chooses the planets that may matter, and `problem` sets up a game on them.
//! 2. `chain` finds chains of single captures across them. `first_policies` turns those chains into
//!    policies, and `helpers` adds the player's other planets.
//! 3. `search` tries random `changes` to the policies for a fixed amount of work, and plays a `trial` of each
//!    change.
//! 4. `stages` repeats that search for quicker and quicker paces. After each stage, `tidy` removes the needless
//!    steps of the best trial, and the rest become a plan for a person.
//! 5. If no trial wins, `obstacle` explains why.

mod amounts;
mod chain;
mod changes;
mod first_policies;
mod helpers;
mod obstacle;
mod policy;
mod problem;
mod search;
mod stages;
mod starts;
mod tidy;
mod trial;

pub use starts::useful_starts;

use super::{Enough, Outcome, PlanetGraph, unsupported_rules};
use crate::{
    game::world::{Empire, Energy, LivePlanet, Owner, Planet, Seconds, World},
    play::tuning::route as tuning,
    report::{Error, Monitor, Obstacle, Task},
};
use first_policies::FirstPolicies;
use obstacle::AllowedTargets;
use policy::Policy;
use problem::Problem;
use rayon::prelude::*;
use starts::choose_planets;
use std::sync::Arc;

/// What a plan must achieve, and the limits that it must keep to.
#[derive(Clone, Copy, Debug)]
pub struct Objective {
    pub targets: Targets,
    /// In a team's race, how many targets this player must hold. If this is `None`, the player holds as many of the
    /// required targets as the rules allow.
    pub share: Option<usize>,
    /// The least time between steps.
    pub pace: Seconds,
    pub abandoning: Abandoning,
    /// Whether a target that the player owns must never fall. Otherwise the plan may lose it, and take it back.
    pub forbids_falling: bool,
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
    /// The player must hold this planet, with at least this much energy, and keep it against the attacks that are
    /// under way.
    Planet(Planet, Energy),
    /// The plan must make it possible to claim victory.
    OfRace,
}

impl Targets {
    fn enough(self, world: &World) -> Enough {
        match self {
            Self::Planet(_, energy) => Enough::Energy(energy),
            Self::OfRace => Enough::PercentOfCap(world.victory_energy_percent()),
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
}

/// A plan that reaches its objective.
pub struct Solution<'w> {
    /// The planets that the plan's indices refer to.
    pub graph: PlanetGraph<'w>,
    /// The plan and its result. `scored_at` is the time at which the objective is reached, and the score is
    /// minus that time.
    pub outcome: Outcome,
    /// In a team's race, the number of targets that the player is blocked from, and that teammates must hold.
    pub left_to_teammates: usize,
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
    let mut starts = useful_starts(empire, &targets.planets);
    let mut width = 1;
    let graph_from =
        |starts: &[&LivePlanet], width| choose_planets(world, known, empire, starts, &targets.planets, width);
    if starts.len() > 1 {
        drop_distant_starts(&graph_from(&starts, width), &mut starts, empire, objective, &targets, &task);
    }
    loop {
        let graph = graph_from(&starts, width);
        let mut problem = Problem::new(&graph, empire, objective, &targets, &task);
        let mut found = stages::search_in_stages(&mut problem, objective.pace, effort)?;
        if found.best.is_none()
            && let Some(regrown) = with_regrown_defenders(empire, &targets.planets)
        {
            let mut harder = Problem::new(&graph, &regrown, objective, &targets, &task);
            let policies = stages::search_in_stages(&mut harder, objective.pace, effort)?.policies;
            found = stages::adapt(&mut problem, objective.pace, policies)?;
        }
        monitor.check()?;
        if let Some(outcome) = found.best {
            return Ok(Ok(Solution { graph, outcome, left_to_teammates: targets.left_to_teammates }));
        }
        let obstacle = if found.has_winning_trial { Obstacle::NoMargin } else { obstacle::explain(&problem) };
        monitor.check()?;
        if width == tuning::WIDER_SEARCH_FACTOR || effort != Effort::Full || !obstacle.may_need_a_detour() {
            return Ok(Err(obstacle));
        }
        width = tuning::WIDER_SEARCH_FACTOR;
    }
}

/// `empire` with every opponent's target grown to its cap, or `None` if no target has room to grow.
///
/// A weak defender draws the search towards early attacks that almost succeed, even if no early attack can. A plan
/// against the regrown defender does not have that lure, and it also beats the weak defender.
fn with_regrown_defenders(empire: &Empire, targets: &[Planet]) -> Option<Empire> {
    let mut regrown: Option<Empire> = None;
    for live in targets.iter().filter_map(|target| empire.others.get(&target.at)) {
        let energy = Energy(live.stats.energy_cap);
        if live.owner.as_ref().is_some_and(Owner::is_opponent) && live.energy < energy {
            let others = Arc::make_mut(&mut regrown.get_or_insert_with(|| empire.clone()).others);
            others.insert(live.planet.at, LivePlanet { energy, ..live.clone() });
        }
    }
    regrown
}

/// Leaves out the player's planets that are too far away to help before the quickest chain arrives. Owning such a
/// planet then does not change the search at all, and so cannot lead it to a slower plan.
fn drop_distant_starts(
    graph: &PlanetGraph,
    starts: &mut Vec<&LivePlanet>,
    empire: &Empire,
    objective: &Objective,
    targets: &AllowedTargets,
    task: &Task,
) {
    let problem = Problem::new(graph, empire, objective, targets, task);
    let policies = FirstPolicies::new(&problem, true);
    let Some(path) = policies.quickest_path() else { return };
    let may_shed = objective.abandoning == Abandoning::AnyPlanet && !policies.has_junk_room();
    if problem.is_contested || targets.required > 1 || may_shed {
        return;
    }
    let (first, last) = (path[0], path[path.len() - 1]);
    let usual = tuning::START_DISTANCE_FACTOR * problem.distance(first.planet, last.planet);
    let target = problem.planet(last.planet).at;
    starts.retain(|live| {
        let speed = problem.start.abandoning(live.stats).speed.max(live.stats.speed);
        live.planet.at.distance(target) <= usual.max(last.ready * speed as f64 / 100.0)
    });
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
    let mut policies: Vec<_> =
        [plain, builder.direct()].into_iter().chain(by_waypoint.into_iter().flatten()).flatten().collect();
    let fed: Vec<_> = policies.par_iter().filter_map(|policy| policy.with_feeders(problem)).collect();
    policies.extend(fed);
    policies.into_iter().map(|policy| policy.with_planets_to_shed(problem)).collect()
}
