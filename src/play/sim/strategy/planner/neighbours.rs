//! The moves that one planet considers, and which way each leads.

use super::PlannerParams;
use crate::{
    geometry::Coord,
    play::sim::{Edge, PlanetIndex, engine::Game, strategy::PlayerContext},
};

/// A edge, as the planner sees it in one game.
#[derive(Clone, Copy)]
pub struct Neighbour {
    pub to: PlanetIndex,
    pub distance: f32,
    /// At the sender's first speed.
    pub seconds: f32,
    /// The distance from home that it gains, and that to the sender's destination, for each unit of its length.
    outward: f32,
    pub toward_destination: f32,
    /// Its profit when it was last weighed.
    pub profit: f32,
    /// Whether it leads to a planet of ours that energy does not flow to. Silver still may.
    pub is_backward: bool,
}

impl Neighbour {
    /// There is none to a planet that is beyond the game's reach, or that the player is blocked from.
    #[inline]
    fn along(game: &Game, context: &PlayerContext, sender_from_home: f32, edge: &Edge) -> Option<Self> {
        let from_home = context.distance_from_home(game.graph.node(edge.to).planet.at);
        let distance = edge.distance as f32;
        let neighbour = Self {
            to: edge.to,
            distance,
            seconds: edge.time.0 as f32 + 1.0,
            outward: (from_home - sender_from_home) / distance,
            toward_destination: 0.0,
            profit: 0.0,
            is_backward: false,
        };
        let is_in_reach =
            from_home <= context.reach.targets as f32 && edge.distance <= context.reach.longest_move;
        let is_open = !game.is_blocked(context.player, edge.to) && !game.may_be_a_strangers(edge.to);
        (is_in_reach && is_open).then_some(neighbour)
    }

    pub fn between(game: &Game, context: &PlayerContext, from: PlanetIndex, to: PlanetIndex) -> Option<Self> {
        let sender = game.graph.node(from);
        let edge = game.graph.edge_between(from, to, &sender.stats)?;
        Self::along(game, context, context.distance_from_home(sender.planet.at), &edge)
    }

    /// Along each of the graph's edges from a planet.
    pub fn all_from(game: &Game, context: &PlayerContext, from: PlanetIndex) -> Vec<Self> {
        let sender = game.graph.node(from);
        let from_home = context.distance_from_home(sender.planet.at);
        let edges = sender.edges(game.graph);
        let mut neighbours = Vec::with_capacity(edges.len());
        neighbours.extend(edges.iter().filter_map(|edge| Self::along(game, context, from_home, edge)));
        neighbours
    }

    /// Measures it against a place that the sender's energy should head for.
    pub fn aim(&mut self, game: &Game, from: Coord, destination: Option<Coord>) {
        let to = game.graph.node(self.to).planet.at;
        let gained =
            destination.map_or(0.0, |destination| from.distance(destination) - to.distance(destination));
        self.toward_destination = gained as f32 / self.distance;
        self.is_backward = false;
    }

    /// A planet farther from home opens up more, while there is time to use it. One nearer the destination
    /// brings a prize nearer.
    #[inline(always)]
    pub fn heading_factor(&self, params: &PlannerParams, earliness: f32) -> f32 {
        let outward_bonus = params.rules.outward_bonus * params.goal.outward_weight * earliness;
        (1.0 + outward_bonus * self.outward + params.goal.destination_bonus * self.toward_destination)
            .max(params.goal.least_heading)
    }
}
