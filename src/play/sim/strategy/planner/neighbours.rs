//! The planets that one sender considers sending to, and the direction in which each lies.

use super::PlannerParams;
use crate::{
    geometry::Coord,
    play::sim::{Edge, PlanetIndex, engine::Game, strategy::PlayerContext},
};

/// A planet that a sender considers sending to, with what the planner remembers about that move.
#[derive(Clone, Copy)]
pub struct Neighbour {
    pub to: PlanetIndex,
    pub distance: f32,
    /// The travel time at the sender's original speed.
    pub seconds: f32,
    /// The distance from home that the move gains, as a share of its length. `toward_destination` is the
    /// distance that it gains towards the sender's destination, as the same kind of share.
    outward: f32,
    pub toward_destination: f32,
    /// The move's profit when it was last rated.
    pub profit: f32,
    /// Whether the neighbour is one of the player's planets that energy should not flow to. Silver may still
    /// go there.
    pub is_backward: bool,
}

impl Neighbour {
    /// The neighbour at the end of `edge`. Returns `None` if that planet is out of reach, is blocked for the
    /// player, or may belong to a stranger.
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

    /// The neighbours at the ends of all the edges of `from`.
    pub fn all_from(game: &Game, context: &PlayerContext, from: PlanetIndex) -> Vec<Self> {
        let sender = game.graph.node(from);
        let from_home = context.distance_from_home(sender.planet.at);
        let edges = sender.edges(game.graph);
        let mut neighbours = Vec::with_capacity(edges.len());
        neighbours.extend(edges.iter().filter_map(|edge| Self::along(game, context, from_home, edge)));
        neighbours
    }

    /// Works out how directly the move leads to `destination`, the place that the sender's energy should flow
    /// towards.
    pub fn aim(&mut self, game: &Game, from: Coord, destination: Option<Coord>) {
        let to = game.graph.node(self.to).planet.at;
        let gained =
            destination.map_or(0.0, |destination| from.distance(destination) - to.distance(destination));
        self.toward_destination = gained as f32 / self.distance;
        self.is_backward = false;
    }

    /// The factor by which the move's direction changes its gain. A planet farther from home opens up more
    /// targets, which matters while there is time left. A planet nearer to the destination brings a prize
    /// closer.
    #[inline(always)]
    pub fn heading_factor(&self, params: &PlannerParams, earliness: f32) -> f32 {
        let outward_bonus = params.rules.outward_bonus * params.goal.outward_weight * earliness;
        (1.0 + outward_bonus * self.outward + params.goal.destination_bonus * self.toward_destination)
            .max(params.goal.least_heading)
    }
}
