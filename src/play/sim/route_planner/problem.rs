//! The input of one search: the planets that may matter, what the player starts with, and the targets.

use super::{Abandoning, Empire, Objective, StartingState, amounts::MoveEstimate};
use crate::{
    game::world::{Level, Origin, Planet, PlanetType, Seconds, Stats, World},
    geometry::Coord,
    play::{
        sim::{
            PlanetGraph, PlanetIndex, Reach,
            engine::{Entrant, Game, Holding, PlayerId, physics},
        },
        tuning::route as tuning,
    },
    report::Task,
};
use std::{collections::BTreeMap, sync::OnceLock};

/// The one player in a search's games.
pub const PLAYER: PlayerId = 0;

const LEVELS: usize = Level::MAX.0 as usize + 1;

/// A planet with three distances: from the start, to the nearest target, and the sum of those two.
type MeasuredPlanet = ([f64; 3], Planet);

/// Chooses the planets that a search may use. `width` multiplies the usual number of planets.
pub fn choose_planets<'w>(
    world: &'w World,
    known: &[Planet],
    empire: &Empire,
    targets: &[Planet],
    width: usize,
) -> PlanetGraph<'w> {
    let starts = most_useful(world, empire, targets);
    let is_usable = |planet: &&Planet| {
        let is_blocked = empire.home.is_some_and(|home| world.blocks_move(&home, planet.at));
        // A planet that has been touched probably belongs to someone else. With CONFIRM_START, every spawn
        // planet will.
        let is_a_rivals =
            world.is_taken(planet) || (world.params.confirm_start && world.is_spawn_planet(planet));
        // A quasar is of no use, because it does not grow.
        !is_blocked && !is_a_rivals && planet.kind != PlanetType::Quasar
    };
    let nearest = |planets: &[Planet], at: Coord| {
        planets.iter().map(|planet| planet.at.distance(at)).fold(f64::INFINITY, f64::min)
    };
    let mut chosen = BTreeMap::new();
    let mut by_level: [Vec<MeasuredPlanet>; LEVELS] = Default::default();
    for planet in known.iter().filter(is_usable).filter(|planet| !empire.planets.contains_key(&planet.at)) {
        let from_start = nearest(&starts, planet.at);
        let to_target = nearest(targets, planet.at);
        by_level[usize::from(planet.level)].push(([from_start, to_target, from_start + to_target], *planet));
    }
    for planets in &mut by_level {
        for (measure, count) in
            [tuning::PLANETS_NEAR_START, tuning::PLANETS_NEAR_TARGET, tuning::PLANETS_ON_THE_WAY]
                .into_iter()
                .enumerate()
        {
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
    chosen.extend(starts.iter().chain(targets).chain(&empire.home).map(|planet| (planet.at, *planet)));
    // The search works out its own moves, so the graph needs no edges.
    PlanetGraph::new(world, chosen.into_values().collect(), Reach::NONE)
}

/// The player's planets that could deliver the most energy to a target, if relays lose energy at the same
/// rate as the planet's own moves.
fn most_useful(world: &World, empire: &Empire, targets: &[Planet]) -> Vec<Planet> {
    let merit = |(planet, start): &(Planet, StartingState)| {
        let stats = start.stats().unwrap_or_else(|| world.stats(planet));
        let distance =
            targets.iter().map(|target| target.at.distance(planet.at)).fold(f64::INFINITY, f64::min);
        (stats.energy_cap as f64).log2() - distance / stats.range.max(1) as f64
    };
    let mut planets: Vec<_> = empire.planets.values().map(|owned| (merit(owned), owned.0)).collect();
    planets.sort_by(|a, b| b.0.total_cmp(&a.0));
    planets.into_iter().take(tuning::MAX_STARTING_PLANETS).map(|(_, planet)| planet).collect()
}

/// Everything that stays the same during one search.
pub struct Problem<'g> {
    pub graph: &'g PlanetGraph<'g>,
    /// The game before its first step.
    pub start: Game<'g>,
    pub owned: Vec<PlanetIndex>,
    /// The target planets that can count for this player.
    pub targets: Vec<PlanetIndex>,
    pub objective: &'g Objective,
    /// Whether any planet may be abandoned.
    pub may_abandon: bool,
    /// Counts the trials of the search.
    pub task: &'g Task,
    /// The planets that are never abandoned. They include every planet that may be the player's home.
    kept: Vec<PlanetIndex>,
    neighbours: Vec<OnceLock<[Vec<PlanetIndex>; LEVELS]>>,
}

impl<'g> Problem<'g> {
    pub fn new(
        graph: &'g PlanetGraph<'g>,
        empire: &Empire,
        objective: &'g Objective,
        targets: &[Planet],
        task: &'g Task,
    ) -> Self {
        let mut start = Game::empty(graph);
        let home = empire.home.and_then(|home| graph.find(home.at));
        let joins = empire
            .home
            .is_some_and(|home| matches!(empire.planets.get(&home.at), Some((_, StartingState::Joining))));
        match home.filter(|_| joins) {
            Some(home) => start.join(home, None),
            None => start.add_player(Entrant { home, ..Entrant::default() }),
        };
        start.add_junk(PLAYER, empire.junk);

        let mut owned = Vec::new();
        let mut homes = Vec::from_iter(home);
        for (planet, how) in empire.planets.values() {
            let Some(planet) = graph.find(planet.at) else { continue };
            owned.push(planet);
            if empire.home.is_none() && graph.world.is_kind_of_home(&graph.node(planet).planet) {
                homes.push(planet);
            }
            match *how {
                StartingState::Held { energy, silver, upgrades, stats } => {
                    start.give(PLAYER, Holding { planet, energy, silver, upgrades, stats: Some(stats) });
                }
                StartingState::Joining if Some(planet) == home => {}
                StartingState::Joining => {
                    let energy = Game::new(graph, &[planet]).stored_state(planet).energy;
                    start.give(PLAYER, Holding { planet, energy, ..Holding::default() });
                    homes.push(planet);
                }
            }
        }
        let mut kept = homes;
        if objective.abandoning != Abandoning::AnyPlanet {
            kept.extend(&owned);
        }
        Self {
            graph,
            may_abandon: objective.abandoning != Abandoning::Never && start.rules.can_abandon,
            start,
            owned,
            targets: targets.iter().filter_map(|target| graph.find(target.at)).collect(),
            objective,
            task,
            kept,
            neighbours: vec![OnceLock::new(); graph.size()],
        }
    }

    /// Once this is true, each stage of the search gives up early. [`solve`](super::solve) then fails, so an
    /// unfinished result is never used.
    pub fn is_cancelled(&self) -> bool {
        self.task.monitor().is_cancelled()
    }

    pub fn pace(&self) -> Seconds {
        self.objective.pace
    }

    pub fn planet(&self, index: PlanetIndex) -> &Planet {
        &self.graph.node(index).planet
    }

    /// A planet's stats at the start.
    pub fn stats(&self, index: PlanetIndex) -> &Stats {
        &self.start.node(index).stats
    }

    pub fn distance(&self, from: PlanetIndex, to: PlanetIndex) -> f64 {
        self.planet(from).at.distance(self.planet(to).at)
    }

    pub fn can_abandon(&self, planet: PlanetIndex) -> bool {
        self.may_abandon && !self.kept.contains(&planet)
    }

    /// The energy that a target with these stats must hold in order to count towards the objective.
    pub fn victory_energy(&self, stats: &Stats) -> f64 {
        (stats.energy_cap as f64 * self.objective.energy_percent(self.graph.world) as f64 / 100.0).ceil()
    }

    /// The energy that must arrive to capture a planet in its starting state.
    pub fn defenders(&self, planet: PlanetIndex) -> f64 {
        let state = self.start.stored_state(planet);
        if state.owner.is_some() {
            0.0
        } else {
            physics::needed_to_take(self.stats(planet), state.energy).0 as f64
        }
    }

    /// Estimates for a move from a planet with these stats. `abandons` says whether the move abandons the
    /// planet.
    pub fn estimate(
        &self,
        from: PlanetIndex,
        to: PlanetIndex,
        stats: &Stats,
        abandons: bool,
    ) -> Option<MoveEstimate> {
        let stats = if abandons { self.start.abandoning(*stats) } else { *stats };
        Some(MoveEstimate::new(self.start.rules.energy, stats, self.graph.edge_between(from, to, &stats)?))
    }

    /// The planets of one level that are nearest to `planet`, nearest first.
    pub fn neighbours(&self, planet: PlanetIndex, level: u8) -> &[PlanetIndex] {
        let by_level = self.neighbours[planet as usize].get_or_init(|| {
            let at = self.planet(planet).at;
            let mut by_level: [Vec<_>; LEVELS] = Default::default();
            for (index, other) in self.graph.planets().filter(|&(index, _)| index != planet) {
                by_level[usize::from(other.level)].push((other.at.distance_squared(at), index));
            }
            by_level.map(|mut others| {
                if others.len() > tuning::NEIGHBOURS_PER_LEVEL {
                    others.select_nth_unstable(tuning::NEIGHBOURS_PER_LEVEL);
                    others.truncate(tuning::NEIGHBOURS_PER_LEVEL);
                }
                others.sort_unstable();
                others.into_iter().map(|(_, index)| index).collect()
            })
        });
        &by_level[usize::from(level).min(LEVELS - 1)]
    }
}
