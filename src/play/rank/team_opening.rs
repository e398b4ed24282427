//! The plans of a team's members, who play together and never send anything to the same planet.

use super::{
    Opening, TeamQuery, graph_around,
    opening::{named_home, plan_from, why_no_one_can_join},
    race::Race,
    team_race::time_of_victory,
};
use crate::{
    game::world::{PlanetSource, Seconds},
    geometry::{Coord, Region},
    play::sim::{Goal, PlanetGraph, PlaySettings, Variation, route_planner::Effort},
    report::{Error, Monitor, RequestError},
};
use std::collections::BTreeSet;

/// One plan for each member of a team. No two plans touch the same planet, so a member who is late or absent spoils
/// no other member's plan.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TeamOpening {
    /// What the score measures.
    pub goal: Goal,
    /// How long the plans last. In a race, this is when the team can claim victory.
    pub seconds: Seconds,
    /// The team's score: the sum of the members' scores or, for the centre, the best of them. In a race, it is the
    /// number of seconds to victory, made negative.
    pub score: f64,
    /// The plans, in the order in which the homes were given. In a race, a member may have no step to take.
    pub members: Vec<Opening>,
}

/// Plans the openings of a team whose members join on `homes` at the same time.
pub fn team_opening(
    source: &dyn PlanetSource,
    homes: &[Coord],
    play: &PlaySettings,
    monitor: &Monitor,
) -> Result<TeamOpening, Error> {
    TeamQuery::check_size(homes.len())?;
    RequestError::check_distinct(homes)?;
    let goal = play.goal;
    if goal.is_time_trial() {
        let homes = homes.iter().map(|&at| named_home(source, at, monitor)).collect::<Result<Vec<_>, _>>()?;
        let _task = monitor.task("Planning the team's race", "plan", None);
        let mut members = Race::load(source, play, monitor)?.plan_for_team(&homes, Effort::Full)??;
        members
            .iter_mut()
            .for_each(|plan| plan.cannot_join = why_no_one_can_join(source.world(), &plan.home));
        let seconds = time_of_victory(&members);
        return Ok(TeamOpening { goal, seconds, score: -(seconds.0 as f64), members });
    }
    let members = plan_members(source, homes, play, monitor)?;
    Ok(TeamOpening {
        goal,
        seconds: play.horizon,
        score: goal.of_team(members.iter().map(|plan| plan.score)),
        members,
    })
}

/// One game of the whole team decides which planets are whose. Each member then plans alone, without the planets of
/// the other members. A plan may take any planet that nobody claims, and frees the claimed planets that it does not use.
fn plan_members(
    source: &dyn PlanetSource,
    homes: &[Coord],
    play: &PlaySettings,
    monitor: &Monitor,
) -> Result<Vec<Opening>, Error> {
    let (graph, indices) = graph_around(source, homes, play, monitor)?;
    let together =
        play.play_in_teams(&graph, indices.iter().map(|&home| (home, 1)), Variation::Plain, monitor)?;
    let mut claims: Vec<Vec<Coord>> = together
        .iter()
        .map(|outcome| outcome.plan.with_coordinates(&graph).destinations().collect())
        .collect();

    let task = monitor.task("Planning the team's openings", "plan", Some(homes.len() as u64));
    let mut plans = Vec::new();
    for (member, &home) in homes.iter().enumerate() {
        claims[member].clear();
        let taken: BTreeSet<_> = claims.iter().flatten().chain(homes).filter(|&&at| at != home).collect();
        let nearby = Region::disc(home, graph.reach.total());
        let planets = graph.planets().map(|(_, &planet)| planet);
        let free = planets.filter(|planet| nearby.contains(planet.at) && !taken.contains(&planet.at));
        let own_graph = PlanetGraph::new(graph.world, free.collect(), graph.reach);
        let index = own_graph.find(home).expect("a member's home is among that member's planets");
        let plan = plan_from(source, &own_graph, index, play, &monitor.without_progress())?;
        claims[member] = plan.plan.destinations().collect();
        plans.push(plan);
        task.advance(1)?;
    }
    Ok(plans)
}
