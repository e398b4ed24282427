//! A race that a team wins together. The members share out the targets, and leave each other's planets alone.

use super::{Opening, race::Race};
use crate::{
    game::world::{Empire, LivePlanet, Owner, Planet, Seconds},
    geometry::Coord,
    play::{
        sim::{
            Goal, Outcome, PlanetGraph, Reach,
            route_planner::{Effort, Objective},
        },
        tuning::ranking as tuning,
    },
    report::{Error, RouteError},
};
use rayon::prelude::*;
use std::{collections::BTreeSet, sync::Arc};

/// One plan for each member, or the reason why the team cannot win.
pub type TeamPlans = Result<Vec<Opening>, RouteError>;

/// The time at which the last of a team's `plans` holds its targets.
pub fn time_of_victory(plans: &[Opening]) -> Seconds {
    plans.iter().map(|plan| plan.seconds).max().unwrap_or_default()
}

impl Race<'_> {
    /// The quickest plans found for a team on `homes`. A member who has no target to take gets a plan with no steps.
    ///
    /// The members plan one after another, so a quick search first finds out who should plan first.
    pub fn plan_for_team(&self, homes: &[Planet], effort: Effort) -> Result<TeamPlans, Error> {
        let effort = effort.min(self.effort);
        let quick = effort.min(Effort::Quick);
        let firsts = (0..homes.len().min(tuning::MAX_PLANNING_ORDERS)).into_par_iter();
        let tries: Vec<_> =
            firsts.map(|first| self.plan_in_turn(homes, first, quick)).collect::<Result<_, _>>()?;
        let time =
            |plans: &TeamPlans| plans.as_ref().map_or(Seconds(u64::MAX), |plans| time_of_victory(plans));
        let (first, best) =
            tries.into_iter().enumerate().min_by_key(|(_, plans)| time(plans)).expect("a team has a member");
        if effort == quick {
            return Ok(best);
        }
        let thorough = self.plan_in_turn(homes, first, effort)?;
        Ok(if time(&thorough) <= time(&best) { thorough } else { best })
    }

    /// Lets each member plan in turn, starting with the member at position `first`. Each member takes an even share of
    /// the targets that are left, or as many of them as that member can reach.
    fn plan_in_turn(&self, homes: &[Planet], first: usize, effort: Effort) -> Result<TeamPlans, Error> {
        let world = self.area.world;
        let mut plans: Vec<_> = homes.iter().map(|&home| self.plan_without_steps(home)).collect();
        let mut used: BTreeSet<_> = homes.iter().map(|home| home.at).collect();
        let mut targets_left = world.targets_required();
        let mut obstacle = None;
        for turn in 0..homes.len() {
            let member = (first + turn) % homes.len();
            let empire = self.empire_among_teammates(homes[member], &used);
            // Unless the lobby has teams, one player must hold every required target.
            let shares = if world.params.teams_enabled {
                1..=targets_left.div_ceil(homes.len() - turn)
            } else {
                world.targets_required()..=targets_left
            };
            for share in shares.rev() {
                let objective = Objective { share: Some(share), ..self.objective };
                match self.area.plan(&empire, &objective, effort, &self.monitor.without_progress())? {
                    Ok(plan) => {
                        used.extend(plan.plan.destinations());
                        targets_left -= share;
                        plans[member] = Opening { home: homes[member], ..plan };
                        break;
                    }
                    Err(error) => obstacle = obstacle.or(Some(error)),
                }
            }
        }
        Ok(obstacle.filter(|_| targets_left > 0).map_or(Ok(plans), Err))
    }

    /// The empire of a player who joins on `home`, and may send nothing to the planets that teammates have `used`.
    fn empire_among_teammates(&self, home: Planet, used: &BTreeSet<Coord>) -> Empire {
        let world = self.area.world;
        let closed = |planet: Planet| {
            (
                planet.at,
                LivePlanet { owner: None, is_closed: true, ..LivePlanet::full(world, planet, Owner::Player) },
            )
        };
        let others = used.iter().filter(|&&at| at != home.at).filter_map(|&at| world.planet_at(at));
        Empire { others: Arc::new(others.map(closed).collect()), ..Empire::of_home(world, home) }
    }

    fn plan_without_steps(&self, home: Planet) -> Opening {
        let graph = PlanetGraph::new(self.area.world, Vec::new(), Reach::NONE);
        Opening {
            owned: vec![home.at],
            ..Opening::new(&graph, home, Goal::Target, Seconds::ZERO, &Outcome::default())
        }
    }
}
