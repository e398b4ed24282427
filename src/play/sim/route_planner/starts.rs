//! Choosing which of a player's planets a search starts from, and which other planets it may use.

use crate::{
    game::world::{Empire, Level, LivePlanet, Origin, Owner, Planet, PlanetType, World},
    geometry::Coord,
    play::{
        sim::{PlanetGraph, Reach},
        tuning::route as tuning,
    },
};
use std::collections::BTreeMap;

pub const LEVELS: usize = Level::MAX.0 as usize + 1;

fn nearest(planets: &[Planet], at: Coord) -> f64 {
    planets.iter().map(|planet| planet.at.distance(at)).fold(f64::INFINITY, f64::min)
}

/// The player's planets that could deliver the most energy to a target, and then the planets that are nearest to a
/// target. The most useful planet comes first.
pub fn useful_starts<'e>(empire: &'e Empire, targets: &[Planet]) -> Vec<&'e LivePlanet> {
    let distance = |live: &LivePlanet| nearest(targets, live.planet.at);
    // This assumes that relays lose energy at the same rate as the planet's own moves.
    let delivery = |live: &LivePlanet| {
        (live.stats.energy_cap as f64).log2() - distance(live) / live.stats.range.max(1) as f64
    };
    let mut starts: Vec<_> = empire.usable_planets().collect();
    starts.sort_by(|a, b| delivery(b).total_cmp(&delivery(a)));
    if let Some(others) = starts.get_mut(tuning::STRONGEST_STARTS..) {
        others.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    }
    starts.truncate(tuning::STRONGEST_STARTS + tuning::NEAREST_STARTS);
    starts
}

/// A planet with three distances: from the start, to the nearest target, and the sum of those two.
type MeasuredPlanet = ([f64; 3], Planet);

/// The graph of the planets that a search may use. `width` multiplies the usual number of planets.
pub fn choose_planets<'w>(
    world: &'w World,
    known: &[Planet],
    empire: &Empire,
    starts: &[&LivePlanet],
    targets: &[Planet],
    width: usize,
) -> PlanetGraph<'w> {
    let starts: Vec<_> = starts.iter().map(|live| live.planet).collect();
    let mut chosen = BTreeMap::new();
    let mut by_level: [Vec<MeasuredPlanet>; LEVELS] = Default::default();
    for planet in known.iter().filter(|planet| empire.is_free(world, planet)) {
        if empire.voyages_to(planet).iter().any(|voyage| voyage.player == Owner::Player) {
            chosen.insert(planet.at, *planet);
        } else if planet.kind != PlanetType::Quasar {
            // A quasar is of no use, because it does not grow.
            let (from_start, to_target) = (nearest(&starts, planet.at), nearest(targets, planet.at));
            by_level[usize::from(planet.level)]
                .push(([from_start, to_target, from_start + to_target], *planet));
        }
    }
    for planets in &mut by_level {
        let counts = [tuning::PLANETS_NEAR_START, tuning::PLANETS_NEAR_TARGET, tuning::PLANETS_ON_THE_WAY];
        for (measure, count) in counts.into_iter().enumerate() {
            if planets.len() > count * width {
                let nearer = |a: &MeasuredPlanet, b: &MeasuredPlanet| {
                    a.0[measure].total_cmp(&b.0[measure]).then(a.1.at.cmp(&b.1.at))
                };
                planets.select_nth_unstable_by(count * width, nearer);
            }
            chosen.extend(planets.iter().take(count * width).map(|(_, planet)| (planet.at, *planet)));
        }
        let placed = planets.iter().filter(|(_, planet)| planet.origin != Origin::Mined);
        chosen.extend(placed.take(tuning::PLANETS_ON_THE_WAY).map(|(_, planet)| (planet.at, *planet)));
    }
    // The game needs the home to know which planets are blocked.
    chosen.extend(
        starts
            .iter()
            .chain(targets)
            .chain(empire.home.iter().filter(|_| world.has_blocks()))
            .map(|planet| (planet.at, *planet)),
    );
    // The search works out its own moves, so the graph needs no edges.
    PlanetGraph::for_empire(world, chosen.into_values().collect(), empire, Reach::NONE)
}
