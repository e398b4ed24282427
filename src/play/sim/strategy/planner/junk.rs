//! Putting a price on space junk, and shedding junk by abandoning the planets that are worth least.

use super::{
    Planner,
    curves::EnergyModel,
    neighbours::Neighbour,
    rated_moves::{Departure, RatedMove, Sender},
    valuation::Outlook,
};
use crate::{
    game::world::Seconds,
    play::{
        sim::{
            PlanetIndex,
            engine::{Action, Game},
            strategy::PlayerContext,
        },
        tuning::opening as tuning,
    },
};

#[derive(Default)]
pub struct JunkBudget {
    /// The value of having room for one unit of junk.
    pub price: f32,
    /// The room that the player wants to have free for the next captures.
    wanted_room: u64,
    /// The room when the price was last set. The price is set again when the room changes, or at
    /// `next_pricing`.
    priced_room: u64,
    next_pricing: Seconds,
    /// When the room last changed.
    last_change: Seconds,
}

impl JunkBudget {
    /// Asks for room for `junk`, and for at least the usual reserve. It is called after an attack on a planet
    /// with junk, and when a lack of room prevented such an attack.
    pub fn want_room(&mut self, game: &Game, junk: u64) {
        let reserve = tuning::MAX_JUNK_RESERVE
            .min(game.graph.world.params.space_junk_limit / tuning::JUNK_RESERVE_DIVISOR);
        self.wanted_room = self.wanted_room.max(junk).max(reserve);
    }
}

impl<M: EnergyModel> Planner<M> {
    /// Updates the price of junk. Where junk can be shed, the price approaches the cost of shedding as room
    /// runs out. Where it cannot, the price is high while there is still time to find better planets.
    pub(super) fn price_junk(&mut self, game: &Game, context: &PlayerContext) {
        let room = context.junk_room(game);
        if room == self.junk.priced_room && game.now < self.junk.next_pricing {
            return;
        }
        if room != self.junk.priced_room {
            self.junk.last_change = game.now;
        }
        let params = &self.outlook.params;
        let limit = game.junk_limit(context.player).max(1) as f32;
        let used = 1.0 - room as f32 / limit;
        let earliness = self.outlook.earliness;
        self.junk.price = if game.rules.can_abandon {
            let cheapest = self.cheapest_to_shed().map_or(0.0, |(cost, _)| cost);
            params.rules.shedding_weight * cheapest * used.powi(tuning::JUNK_PRICE_EXPONENT)
                + params.rules.least_junk_price * earliness * used
        } else {
            let Outlook { seconds_left, lookahead, time_factor, .. } = self.outlook;
            let scarcity = used
                * (1.0 + params.rules.junk_scarcity * used)
                * (tuning::USUAL_JUNK_LIMIT / limit).min(tuning::MAX_JUNK_SCARCITY);
            let beyond_lookahead = (seconds_left / lookahead).powf(params.rules.junk_saving);
            // If nothing has been captured for a long time, the price is too high.
            let waited =
                (game.now - self.junk.last_change).0 as f32 / (params.rules.junk_patience * time_factor);
            params.rules.junk_price * earliness * scarcity * beyond_lookahead / (1.0 + waited * waited)
        };
        self.junk.priced_room = room;
        self.junk.next_pricing =
            game.now + Seconds((tuning::JUNK_PRICING_INTERVAL * self.outlook.time_factor) as u64);
    }

    fn cheapest_to_shed(&self) -> Option<(f32, PlanetIndex)> {
        let costs =
            self.memories.iter().filter_map(|(planet, memory)| Some((memory.shedding_cost?, *planet)));
        costs.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The value that is lost by abandoning a planet.
    pub(super) fn keeping_value(&self, sender: &Sender<M>) -> f32 {
        sender.value + self.prizes.keeping_value(sender.node, &sender.state, self.outlook.seconds_left)
    }

    /// The value that abandoning a planet would lose for each unit of junk, given that some of its energy is
    /// saved. Returns `None` if abandoning the planet cannot shed junk.
    pub(super) fn shedding_cost(&self, game: &Game, sender: &Sender<M>) -> Option<f32> {
        let lost = self.keeping_value(sender) - self.outlook.params.rules.salvaged_share * sender.energy;
        let can_shed = game.rules.can_abandon && sender.node.stats.junk > 0 && !sender.state.is_kept;
        (can_shed && lost.is_finite()).then(|| lost.max(0.0) / sender.node.stats.junk as f32)
    }

    /// Abandons the planet that is worth least, if the player wants more room for junk.
    pub(super) fn shed_junk(&mut self, game: &Game, context: &mut PlayerContext) -> Option<Action> {
        while game.rules.can_abandon && context.junk_room(game) < self.junk.wanted_room {
            let Some((_, planet)) = self.cheapest_to_shed() else { break };
            // If the planet cannot be abandoned now, its next turn makes it a candidate again.
            self.memories.get_mut(planet)?.shedding_cost = None;
            if let Some(rated_move) = self.best_abandoning_move(game, context, planet) {
                self.memories.remove(planet);
                return Some(rated_move.action(planet));
            }
        }
        self.junk.wanted_room = 0;
        None
    }

    /// The best move that abandons `planet`, among the moves whose target adds no junk.
    fn best_abandoning_move(
        &self,
        game: &Game,
        context: &mut PlayerContext,
        planet: PlanetIndex,
    ) -> Option<RatedMove> {
        let state = game.current_state(planet);
        if state.owner != Some(context.player) || !game.can_abandon(planet) {
            return None;
        }
        let sender = self.sender(game, planet, state, true);
        let departure = Departure::abandoning(game, planet, 0.0);
        let farthest = tuning::MAX_ABANDONING_RANGES * sender.node.stats.range as f64;
        let is_near = |&other: &PlanetIndex| {
            game.graph.node(other).planet.at.distance(sender.node.planet.at) <= farthest
        };
        let owned = self.memories.iter().map(|&(other, _)| other).filter(is_near);
        let to_owned = owned.filter_map(|other| Neighbour::between(game, context, planet, other));

        let mut best: Option<RatedMove> = None;
        let mut weighed = 0;
        for neighbour in to_owned.chain(self.memories.get(planet)?.neighbours.iter().copied()) {
            let target = self.target(game, context, neighbour.to);
            if target.junk_cost > 0 || !self.is_open(game, context, &target) {
                continue;
            }
            weighed += 1;
            let rated_move = self.rate_move(&sender, &departure, &neighbour, &target);
            best =
                rated_move.filter(|rated_move| best.is_none_or(|best| rated_move.gain > best.gain)).or(best);
        }
        context.effort += weighed;
        best.filter(|&rated_move| self.lands_in_time(game, &sender, rated_move))
    }
}
