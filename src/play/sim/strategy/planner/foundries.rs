//! What a foundry is worth to the planner. A foundry scores only if its artifact can be collected before the end.

use super::curves::{EnergyModel, GrowthCurve};
use crate::{
    game::world::{ArtifactSearch, World, rules::Prospecting},
    geometry::Coord,
    play::{
        sim::{
            Node,
            engine::{Game, PlanetState, PlayerId},
        },
        tuning::{GoalParams, opening as tuning, usual_foundry_points},
    },
};

pub struct Foundries {
    params: GoalParams,
    prospecting: Prospecting,
    usual_points: f32,
    spacing: f32,
    ship: Option<ShipOutlook>,
}

/// Where the gear ship is or is flying to, and how far it can fly from there before the end.
#[derive(Clone, Copy)]
struct ShipOutlook {
    at: Coord,
    distance_left: f32,
}

impl Foundries {
    pub fn new(world: &World, params: GoalParams) -> Self {
        Self {
            params,
            prospecting: world.rules.artifacts().prospecting,
            usual_points: usual_foundry_points(world).max(1.0),
            spacing: world.spacing() as f32,
            ship: None,
        }
    }

    pub fn follow_ship(&mut self, game: &Game, player: PlayerId, seconds_left: f32) {
        self.ship = game.gear_ship(player).map(|ship| {
            let Node { planet, stats, .. } = game.graph.node(ship.planet);
            let flying_time = seconds_left - ship.arrives.0.saturating_sub(game.now.0) as f32;
            let speed = stats.speed as f32 / 100.0 / tuning::USUAL_SHORTCUT as f32;
            ShipOutlook { at: planet.at, distance_left: flying_time * speed }
        });
    }

    /// The value of a foundry's artifact, if the player were sure to collect it.
    pub fn full_value(&self, foundry: &Node, state: &PlanetState) -> f32 {
        if state.artifact_search == ArtifactSearch::Over {
            return 0.0;
        }
        self.params.foundry_value
            * (foundry.artifact_points as f32 / self.usual_points).powf(self.params.foundry_exponent)
    }

    /// How likely the player is to bring whatever the rules demand to a foundry at `at`.
    #[inline]
    pub fn chance_of_visit(&self, at: Coord) -> f32 {
        let Some(ship) = self.ship else {
            return if matches!(self.prospecting, Prospecting::WithEnergy { .. }) { 1.0 } else { 0.0 };
        };
        let distance = ship.at.distance(at) as f32;
        let remoteness = distance / (self.params.ship_distance * self.spacing);
        if distance < ship.distance_left { 1.0 / (1.0 + remoteness * remoteness) } else { 0.0 }
    }

    /// Whether `planet` is a foundry that must fill with energy before it can be prospected.
    #[inline]
    pub fn must_fill(&self, planet: &Node, state: &PlanetState) -> bool {
        planet.artifact_points > 0.0
            && matches!(self.prospecting, Prospecting::WithEnergy { percent: 1.. })
            && state.artifact_search != ArtifactSearch::Over
    }
}

/// The share of its value that a foundry has earned if it must fill, and holds `energy` with `seconds_left`. The share
/// is 1 if growth alone will fill the foundry in time.
pub fn filling_progress<M: EnergyModel>(curve: GrowthCurve, energy: f32, seconds_left: f32) -> f32 {
    if energy <= 0.0 {
        return 0.0;
    }
    // Under logistic growth, a share's odds rise exponentially. So their ratio is about the share of the needed energy
    // that the foundry has.
    let odds = |share: f32| share / (1.0 - share).max(1e-6);
    let final_share = M::grown(curve, energy, M::period(curve, seconds_left.max(0.0))) / curve.cap;
    let filled = (odds(final_share) / odds(tuning::FULL_FOUNDRY_SHARE)).min(1.0);
    tuning::UNFILLED_FOUNDRY_SHARE + (1.0 - tuning::UNFILLED_FOUNDRY_SHARE) * filled
}
