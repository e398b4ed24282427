//! What a plan assumes about the planets for which it has no live data.

use crate::{
    game::world::{Empire, LivePlanet, Owner, Planet, World},
    geometry::Coord,
    play::rank::Opening,
    report::{Monitor, Warning},
};
use std::{borrow::Cow, sync::Arc};

/// Whether another player must own `planet`, although `empire` has no data about it.
fn has_unknown_defender(world: &World, empire: &Empire, planet: &Planet) -> bool {
    empire.live(planet.at).is_none() && (world.must_be_joined(planet) || world.is_owned(planet))
}

/// `empire`, with a defender at full strength on each of the `targets` whose real defender is unknown.
pub fn with_assumed_defenders<'e>(world: &World, empire: &'e Empire, targets: &[Coord]) -> Cow<'e, Empire> {
    let mut assumed = Cow::Borrowed(empire);
    let targets = targets.iter().filter_map(|&at| world.planet_at(at));
    for planet in targets.filter(|planet| has_unknown_defender(world, empire, planet)) {
        let mut defender = LivePlanet::full(world, planet, Owner::Opponent("unknown".into()));
        defender.is_home = world.is_spawn_planet(&planet);
        if defender.is_home && world.has_mothership_at_home() {
            defender.stats.energy_growth *= 2;
        }
        Arc::make_mut(&mut assumed.to_mut().others).insert(planet.at, defender);
    }
    assumed
}

/// Warns about each target of `plan` that may have another defender than the plan assumes.
pub fn warn_of_assumed_defenders(world: &World, empire: &Empire, plan: &Opening, monitor: &Monitor) {
    for planet in plan.targets.iter().filter_map(|&at| world.planet_at(at)) {
        if has_unknown_defender(world, empire, &planet) {
            monitor.warn(Warning::AssumedFullDefender { at: planet.at });
        } else if empire.live(planet.at).is_none() && world.is_taken(&planet) {
            monitor.warn(Warning::TargetMayBeOwned { at: planet.at });
        }
    }
}

/// Warns about every assumption that `plan` rests on.
pub fn warn_of_assumptions(world: &World, empire: &Empire, plan: &Opening, monitor: &Monitor) {
    warn_of_assumed_defenders(world, empire, plan, monitor);
    let is_unowned =
        |at| world.planet_at(at).is_some_and(|planet| !has_unknown_defender(world, empire, &planet));
    if !empire.knows_others && plan.plan.captures().any(|made| is_unowned(made.to)) {
        monitor.warn(Warning::AssumedPirates);
    }
}
