//! Why no plan was found.

use super::{
    Empire, Objective, Targets,
    chain::{ChainOptions, Chains, Hop},
    first_policies::FirstPolicies,
    problem::{PLAYER, Problem},
};
use crate::{
    game::world::{Planet, PlanetType, World},
    play::{sim::PlanetIndex, tuning::route as tuning},
    report::Obstacle,
};

/// The targets that can count for this player. Fails if the rules alone leave too few targets, whatever the
/// plan.
pub fn allowed_targets(
    world: &World,
    empire: &Empire,
    objective: &Objective,
) -> Result<Vec<Planet>, Obstacle> {
    let (planets, is_race) = match objective.targets {
        Targets::Planet(planet) => (vec![planet], false),
        Targets::OfRace => (world.targets().iter().filter_map(|&at| world.planet_at(at)).collect(), true),
    };
    let percent = objective.energy_percent(world);
    let obstacle = |target: &Planet| {
        let at = target.at;
        let is_owned = empire.planets.contains_key(&at);
        match empire.home {
            Some(home) if is_race && world.blocks_capture(&home, at) => {
                Some(Obstacle::NeverCounts { target: at, home: home.at })
            }
            Some(home) if !is_owned && world.blocks_move(&home, at) => {
                Some(Obstacle::MovesBlocked { target: at, home: home.at })
            }
            _ if !world.allows_moves_to(target) => Some(Obstacle::OutsideWorld { target: at }),
            _ if percent > 100 && target.kind == PlanetType::Quasar => {
                Some(Obstacle::CannotHold { target: at, percent })
            }
            _ => None,
        }
    };
    let required = objective.required(world);
    let allowed: Vec<_> = planets.iter().copied().filter(|target| obstacle(target).is_none()).collect();
    match planets.iter().find_map(obstacle) {
        _ if allowed.len() >= required => Ok(allowed),
        Some(obstacle) if planets.len() >= required => Err(obstacle),
        _ => Err(Obstacle::TooFewTargets { targets: planets.len(), required }),
    }
}

/// The most likely reason why no policy solves `problem`.
pub fn explain(problem: &Problem) -> Obstacle {
    let reached = Chains::find(problem, &Hop::starts(problem), &[], &[], ChainOptions::PLAIN).reached;
    let gap = |from: PlanetIndex, to: PlanetIndex| problem.distance(from, to) - reach(problem, from);
    let best_sender = |&target: &PlanetIndex| {
        let nearest = reached.iter().copied().min_by(|&a, &b| gap(a, target).total_cmp(&gap(b, target)))?;
        (gap(nearest, target) > 0.0).then_some((nearest, target))
    };
    let out_of_range: Vec<_> = problem.targets.iter().filter_map(best_sender).collect();
    let in_range = problem.targets.len() - out_of_range.len();
    let nearest_miss = out_of_range.into_iter().min_by(|a, b| gap(a.0, a.1).total_cmp(&gap(b.0, b.1)));
    if let Some((nearest, target)) =
        nearest_miss.filter(|_| in_range < problem.objective.required(problem.graph.world))
    {
        return Obstacle::OutOfRange {
            target: problem.planet(target).at,
            nearest: problem.planet(nearest).at,
            distance: problem.distance(nearest, target).ceil() as u64,
            reach: reach(problem, nearest) as u64,
        };
    }
    let room = problem.start.junk_room(PLAYER);
    let participants = FirstPolicies::with_options(problem, ChainOptions::PLAIN)
        .direct()
        .into_iter()
        .flat_map(|policy| policy.participants);
    if participants.map(|participant| problem.start.stored_state(participant.planet).junk).sum::<u64>() > room
    {
        Obstacle::TooMuchJunk { room, limit: problem.graph.world.params.space_junk_limit }
    } else {
        Obstacle::TooManySteps { limit: tuning::MAX_STEPS }
    }
}

/// The approximate distance over which a nearly full planet can deliver any energy.
fn reach(problem: &Problem, planet: PlanetIndex) -> f64 {
    let stats = problem.stats(planet);
    if stats.speed == 0 { 0.0 } else { stats.range as f64 * (20.0 * tuning::NEARLY_FULL).log2() }
}
