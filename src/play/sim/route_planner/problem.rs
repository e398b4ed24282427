//! The input of one search: the game at its start, and what must be achieved.

use super::{Abandoning, Objective, amounts::MoveEstimate, obstacle::AllowedTargets, starts::LEVELS};
use crate::{
    game::world::{Empire, Energy, Planet, Seconds, Stats},
    play::{
        sim::{
            Condition, Enough, PLAYER, PlanetGraph, PlanetIndex,
            by_hand::Lateness,
            engine::{Game, Margins, physics},
        },
        tuning::{by_hand, route as tuning},
    },
    report::Task,
};
use std::sync::OnceLock;

/// Everything that stays the same during one stage of a search.
pub struct Problem<'g> {
    pub graph: &'g PlanetGraph<'g>,
    /// The game before its first step. It has margins.
    pub start: Game<'g>,
    /// The planets that the player owns, or will capture with voyages that are already under way.
    pub owned: Vec<PlanetIndex>,
    pub condition: Condition,
    /// Whether the energy that a target lacks can rise again. That happens if an opponent holds or attacks the target,
    /// or if the target must be filled beyond its cap.
    pub is_contested: bool,
    /// Whether any planet may be abandoned.
    pub may_abandon: bool,
    /// Counts the trials of the search.
    pub task: &'g Task,
    pace: Seconds,
    neighbours: Vec<OnceLock<[Vec<PlanetIndex>; LEVELS]>>,
}

impl<'g> Problem<'g> {
    pub fn new(
        graph: &'g PlanetGraph<'g>,
        empire: &Empire,
        objective: &Objective,
        allowed: &AllowedTargets,
        task: &'g Task,
    ) -> Self {
        let start = Game::of_empire(graph, empire, objective.abandoning != Abandoning::AnyPlanet);
        let is_owned = |&planet: &PlanetIndex| {
            [start.stored_state(planet), start.final_state(planet)]
                .iter()
                .any(|state| state.owner == Some(PLAYER))
        };
        let enough = objective.targets.enough(graph.world);
        let is_contested = |&target: &PlanetIndex| {
            let state = start.stored_state(target);
            (state.owner.is_some() && !start.belongs_to(&state, PLAYER))
                || !start.attacks_on(target, PLAYER).is_empty()
                || matches!(enough, Enough::Energy(energy) if energy > Energy::ZERO)
        };
        let targets: Vec<_> = allowed.planets.iter().filter_map(|target| graph.find(target.at)).collect();
        let mut problem = Self {
            graph,
            owned: graph.planets().map(|(planet, _)| planet).filter(is_owned).collect(),
            is_contested: targets.iter().any(is_contested),
            condition: Condition {
                targets,
                required: allowed.required,
                enough,
                forbids_falling: objective.forbids_falling,
            },
            may_abandon: objective.abandoning != Abandoning::Never && start.rules.can_abandon,
            start,
            task,
            pace: Seconds::ZERO,
            neighbours: vec![OnceLock::new(); graph.size()],
        };
        problem.set_play(tuning::STAGE_PACES[0], by_hand::LOSSES[0]);
        problem
    }

    /// Sets the least time between steps, and the margins that go with it.
    pub fn set_play(&mut self, pace: Seconds, loss: f64) {
        self.pace = pace;
        self.start.margins = Some(Margins { delay: Lateness::at_pace(pace).most, loss });
    }

    /// The target planets that can count for this player.
    pub fn targets(&self) -> &[PlanetIndex] {
        &self.condition.targets
    }

    /// Once this is true, each stage of the search gives up early. [`solve`](super::solve) then fails, so an
    /// unfinished result is never used.
    pub fn is_cancelled(&self) -> bool {
        self.task.monitor().is_cancelled()
    }

    pub fn pace(&self) -> Seconds {
        self.pace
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
        self.may_abandon && !self.start.stored_state(planet).is_kept
    }

    /// The energy that a target with these stats must hold in order to count towards the objective.
    pub fn victory_energy(&self, stats: &Stats) -> f64 {
        self.condition.energy_for(stats).0 as f64
    }

    /// The energy that must arrive to capture a planet, once the voyages that are already under way have landed. An
    /// opponent's planet is assumed to have grown to its cap.
    pub fn defenders(&self, planet: PlanetIndex) -> f64 {
        let state = self.start.final_state(planet);
        let stats = self.stats(planet);
        let energy = match state.owner {
            _ if self.start.belongs_to(&state, PLAYER) => return 0.0,
            Some(_) if stats.energy_growth > 0 => state.energy.max(Energy(stats.energy_cap)),
            _ => state.energy,
        };
        physics::needed_to_take(stats, energy).0 as f64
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
        Some(MoveEstimate::new(self.start.rules.energy, stats, self.start.edge_with(from, to, &stats)?))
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
