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

/// The order in which a team's members plan.
#[derive(Clone, Copy)]
struct Turns {
    /// The position of the member who plans first.
    first: usize,
    /// The targets are shared evenly among this many members. Later members take only what those members cannot reach.
    sharers: usize,
}

impl Race<'_> {
    /// The quickest plans found for a team on `homes`. A member who has no target to take gets a plan with no steps.
    ///
    /// The members plan one after another, so a quick search first finds out who should plan first, and whether the
    /// members should share the targets at all.
    pub fn plan_for_team(&self, homes: &[Planet], effort: Effort) -> Result<TeamPlans, Error> {
        let effort = effort.min(self.effort);
        let quick = effort.min(Effort::Quick);
        let firsts = 0..homes.len().min(tuning::MAX_PLANNING_ORDERS);
        let mut orders: Vec<_> = firsts.clone().map(|first| Turns { first, sharers: homes.len() }).collect();
        if self.area.world.teams_share_targets() && homes.len() > 1 {
            orders.extend(firsts.map(|first| Turns { first, sharers: 1 }));
        }
        let tries: Vec<_> = orders
            .par_iter()
            .map(|&turns| self.plan_in_turn(homes, turns, quick))
            .collect::<Result<_, _>>()?;
        let time =
            |plans: &TeamPlans| plans.as_ref().map_or(Seconds(u64::MAX), |plans| time_of_victory(plans));
        let (turns, best) =
            orders.into_iter().zip(tries).min_by_key(|(_, plans)| time(plans)).expect("a team has a member");
        if effort == quick {
            return Ok(best);
        }
        let thorough = self.plan_in_turn(homes, turns, effort)?;
        Ok(if time(&thorough) <= time(&best) { thorough } else { best })
    }

    /// Lets each member plan in turn. Each member takes a share of the targets that are left, or as many of them as that
    /// member can reach.
    fn plan_in_turn(&self, homes: &[Planet], turns: Turns, effort: Effort) -> Result<TeamPlans, Error> {
        let Turns { first, sharers } = turns;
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
                1..=targets_left.div_ceil(sharers.saturating_sub(turn).max(1))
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
