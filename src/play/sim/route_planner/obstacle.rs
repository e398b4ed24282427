//! Why no plan was found.

use super::{
    Objective, Targets,
    chain::{ChainOptions, Chains, Hop},
    first_policies::FirstPolicies,
    problem::Problem,
};
use crate::{
    game::world::{Empire, Planet, PlanetType, World, rules::EnergyRules},
    play::{
        sim::{Enough, PLAYER, PlanetIndex},
        tuning::route as tuning,
    },
    report::Obstacle,
};

/// The targets that can count for the player.
pub struct AllowedTargets {
    pub planets: Vec<Planet>,
    /// How many of them the player must hold.
    pub required: usize,
    /// How many other targets the player's teammates must hold.
    pub left_to_teammates: usize,
}

/// Fails if the rules alone leave too few targets, whatever the plan.
pub fn allowed_targets(
    world: &World,
    empire: &Empire,
    objective: &Objective,
) -> Result<AllowedTargets, Obstacle> {
    let (targets, required) = match objective.targets {
        Targets::Planet(planet, _) => (vec![planet], 1),
        Targets::OfRace => {
            (world.targets().iter().filter_map(|&at| world.planet_at(at)).collect(), world.targets_required())
        }
    };
    let obstacle =
        |home, target: &Planet| obstacle_at(world, empire, home, objective.targets.enough(world), target);
    let planets: Vec<_> =
        targets.iter().copied().filter(|target| obstacle(empire.home, target).is_none()).collect();
    let share = objective.share.unwrap_or(required);
    if planets.len() >= share {
        return Ok(AllowedTargets { planets, required: share, left_to_teammates: required - share });
    }
    if world.params.teams_enabled
        && objective.share.is_none()
        && matches!(objective.targets, Targets::OfRace)
        && !planets.is_empty()
    {
        let spawns: Vec<_> =
            world.known_planets().into_iter().filter(|planet| world.is_spawn_planet(planet)).collect();
        let is_allowed =
            |target: &&Planet| spawns.iter().any(|&spawn| obstacle(Some(spawn), target).is_none());
        if targets.iter().filter(is_allowed).count() >= required {
            return Ok(AllowedTargets {
                required: planets.len(),
                left_to_teammates: required - planets.len(),
                planets,
            });
        }
    }
    let first = targets.iter().find_map(|target| obstacle(empire.home, target));
    Err(first
        .filter(|_| targets.len() >= required)
        .unwrap_or(Obstacle::TooFewTargets { targets: targets.len(), required }))
}

/// The rule that keeps `target` from counting for a player who joined on `home`, if there is one.
fn obstacle_at(
    world: &World,
    empire: &Empire,
    home: Option<Planet>,
    enough: Enough,
    target: &Planet,
) -> Option<Obstacle> {
    let at = target.at;
    let live = empire.live(at);
    let is_held = live.is_some_and(|live| live.is_friendly());
    let is_capped = target.kind == PlanetType::Quasar
        || live.is_some_and(|live| live.is_paused)
        || world.rules.moves().energy != EnergyRules::Logistic;
    let cap = live.map_or_else(|| world.stats(target), |live| live.stats).energy_cap;
    Some(match (home, enough) {
        (Some(home), Enough::PercentOfCap(_)) if world.blocks_capture(&home, at) => {
            Obstacle::NeverCounts { target: at, home: home.at }
        }
        (Some(home), _) if !is_held && world.blocks_move(&home, at) => {
            Obstacle::MovesBlocked { target: at, home: home.at }
        }
        _ if !world.allows_moves_to(target) => Obstacle::OutsideWorld { target: at },
        _ if live.is_some_and(|live| live.is_closed) => Obstacle::DestroyedOrFrozen { target: at },
        (_, Enough::PercentOfCap(percent @ 101..)) if is_capped => {
            Obstacle::CannotHold { target: at, percent }
        }
        (_, Enough::Energy(energy)) if is_capped && energy.0 > cap => {
            Obstacle::AboveCap { target: at, cap: cap / 1000 }
        }
        _ => return None,
    })
}

/// The most likely reason why no policy solves `problem`.
pub fn explain(problem: &Problem) -> Obstacle {
    let reached = Chains::find(problem, &Hop::starts(problem), &[], &[], ChainOptions::PLAIN).reached;
    let gap = |from: PlanetIndex, to: PlanetIndex| problem.distance(from, to) - reach(problem, from);
    let best_sender = |&target: &PlanetIndex| {
        let nearest = reached.iter().copied().min_by(|&a, &b| gap(a, target).total_cmp(&gap(b, target)))?;
        (gap(nearest, target) > 0.0).then_some((nearest, target))
    };
    let out_of_range: Vec<_> = problem.targets().iter().filter_map(best_sender).collect();
    let in_range = problem.targets().len() - out_of_range.len();
    let nearest_miss = out_of_range.into_iter().min_by(|a, b| gap(a.0, a.1).total_cmp(&gap(b.0, b.1)));
    if let Some((nearest, target)) = nearest_miss.filter(|_| in_range < problem.condition.required) {
        return Obstacle::OutOfRange {
            target: problem.planet(target).at,
            nearest: problem.planet(nearest).at,
            distance: problem.distance(nearest, target).ceil() as u64,
            reach: reach(problem, nearest) as u64,
        };
    }
    if !FirstPolicies::with_options(problem, ChainOptions::PLAIN).has_junk_room() {
        Obstacle::TooMuchJunk {
            room: problem.start.junk_room(PLAYER),
            limit: problem.start.junk_limit(PLAYER),
        }
    } else if problem.is_contested {
        Obstacle::TooWeak { target: problem.planet(problem.targets()[0]).at }
    } else {
        Obstacle::TooManySteps { limit: tuning::MAX_STEPS }
    }
}

/// The approximate distance over which a nearly full planet can deliver any energy.
fn reach(problem: &Problem, planet: PlanetIndex) -> f64 {
    let stats = problem.stats(planet);
    if stats.speed == 0 { 0.0 } else { stats.range as f64 * (20.0 * tuning::NEARLY_FULL).log2() }
}
