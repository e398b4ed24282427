//! Choosing the best move for one planet.

use super::{
    PlanetMemory, Planner,
    curves::EnergyModel,
    neighbours::Neighbour,
    rated_moves::{Departure, RatedMove, Sender, Target},
};
use crate::{
    game::world::{Energy, Seconds},
    play::{
        sim::{
            engine::{Game, physics},
            strategy::PlayerContext,
        },
        tuning::opening as tuning,
    },
};

#[derive(Default)]
pub struct Choice {
    pub rated_move: Option<RatedMove>,
    pub profit: f32,
    /// The junk of a better target that the player has no room for, if there is such a target.
    pub lacks_room_for: Option<u64>,
}

/// The result of rating the moves to one neighbour.
#[derive(Default)]
struct Weighed {
    /// The better of the usual move and the move that abandons the sender, if either is worth its cost.
    rated_move: Option<RatedMove>,
    /// Whether the neighbour is worth capturing.
    is_frontier: bool,
}

impl<M: EnergyModel> Planner<M> {
    /// The best move from a planet, if any move is worth a turn. From time to time, a *review* rates every
    /// neighbour. Between reviews, only the neighbours that were nearly the best are rated.
    pub(super) fn choose(
        &self,
        game: &Game,
        context: &mut PlayerContext,
        sender: &Sender<M>,
        memory: &mut PlanetMemory,
    ) -> Choice {
        let has_shortlist =
            memory.neighbours.iter().any(|neighbour| neighbour.profit > memory.shortlist_profit);
        let is_review = game.now >= memory.next_review || (sender.is_ready && !has_shortlist);
        if is_review {
            self.begin_review(game, context, sender, memory);
        }
        let turns_waited = (game.now - memory.next_turn).0 as f32 / self.pace;
        let least_profit = self.turn_price(turns_waited) / self.prizes.priority(sender.node.planet.at);
        let abandoning = self.abandoning_departure(game, sender);
        let room = context.junk_room(game);

        let mut choice = Choice { profit: least_profit, ..Choice::default() };
        let mut profit_without_room = least_profit;
        for neighbour in memory
            .neighbours
            .iter_mut()
            .filter(|neighbour| is_review || neighbour.profit > memory.shortlist_profit)
        {
            neighbour.profit = 0.0;
            let Some(target) = self.open_target(game, context, sender, neighbour) else { continue };
            context.effort += 1 + u32::from(abandoning.is_some());
            let weighed = self.weigh(sender, abandoning.as_ref(), neighbour, &target);
            memory.is_interior &= !weighed.is_frontier;
            let Some(rated_move) = weighed.rated_move else { continue };
            neighbour.profit = rated_move.profit() * context.misjudgement();
            let shed = if rated_move.abandons { sender.node.stats.junk } else { 0 };
            let has_room = target.junk_cost <= room + shed;
            if has_room && neighbour.profit > choice.profit {
                choice.profit = neighbour.profit;
                choice.rated_move = Some(rated_move);
            } else if !has_room && neighbour.profit > profit_without_room {
                profit_without_room = neighbour.profit;
                choice.lacks_room_for = Some(target.junk_cost);
            }
        }

        if is_review || choice.rated_move.is_none() {
            memory.shortlist_profit = self.outlook.params.rules.shortlist_ratio * choice.profit;
        }
        choice.lacks_room_for = choice.lacks_room_for.filter(|_| profit_without_room > choice.profit);
        choice.rated_move =
            choice.rated_move.filter(|&rated_move| self.lands_in_time(game, sender, rated_move));
        choice
    }

    /// The neighbour as a target, or `None` if no move should go there now.
    #[inline(always)]
    fn open_target<'g>(
        &self,
        game: &'g Game,
        context: &PlayerContext,
        sender: &Sender<M>,
        neighbour: &mut Neighbour,
    ) -> Option<Target<'g>> {
        let has_no_silver = sender.spare_silver == 0.0;
        if neighbour.is_backward && has_no_silver {
            return None;
        }
        let target = self.target(game, context, neighbour.to);
        let is_relay = neighbour.toward_destination >= self.outlook.params.goal.relay_heading;
        neighbour.is_backward =
            is_backward(sender, &target) && !is_relay && !self.prizes.must_fill(target.node, &target.state);
        let can_make_room = game.rules.can_abandon || target.junk_cost <= context.junk_room(game);
        (!(neighbour.is_backward && has_no_silver) && can_make_room && self.is_open(game, context, &target))
            .then_some(target)
    }

    #[inline(always)]
    fn weigh(
        &self,
        sender: &Sender<M>,
        abandoning: Option<&Departure>,
        neighbour: &Neighbour,
        target: &Target,
    ) -> Weighed {
        let params = &self.outlook.params;
        let mut weighed = Weighed::default();
        for departure in [Some(&sender.usual_departure), abandoning].into_iter().flatten() {
            let Some(rated_move) = self.rate_move(sender, departure, neighbour, target) else { continue };
            let is_allowed = !neighbour.is_backward || rated_move.is_for_silver;
            weighed.is_frontier |= !target.is_ours && rated_move.gain > rated_move.cost;
            // Before a planet is ready, only an urgent move is worth slowing its growth.
            let least_gain_ratio =
                if sender.is_ready || rated_move.abandons { 1.0 } else { params.rules.urgent_gain_ratio };
            let is_best = weighed.rated_move.is_none_or(|best| rated_move.profit() > best.profit());
            if is_allowed && is_best && rated_move.gain > least_gain_ratio * rated_move.cost {
                weighed.rated_move = Some(rated_move);
            }
        }
        weighed
    }

    fn begin_review(
        &self,
        game: &Game,
        context: &PlayerContext,
        sender: &Sender<M>,
        memory: &mut PlanetMemory,
    ) {
        // The review finds out again whether the planet has a neighbour that is worth capturing.
        memory.is_interior = true;
        // The more planets the player has, the less each choice matters, so reviews become less frequent.
        let seconds = self.outlook.params.rules.review_seconds
            * self.outlook.time_factor
            * self.memories.count() as f32;
        memory.next_review = game.now + Seconds(seconds as u64);
        if memory.neighbours.is_empty() {
            memory.neighbours = Neighbour::all_from(game, context, sender.planet);
        }

        let direction = self.prizes.direction(game, context, sender.node, self.outlook.seconds_left);
        let known = memory.neighbours.len();
        let rips =
            if sender.spare_silver > 0.0 { self.prizes.rips.in_range(sender.node) } else { Vec::new() };
        for prize in direction.in_range.into_iter().chain(rips) {
            if memory.neighbours.iter().all(|neighbour| neighbour.to != prize) {
                memory.neighbours.extend(Neighbour::between(game, context, sender.planet, prize));
            }
        }
        if direction.destination != memory.destination || memory.neighbours.len() > known {
            memory.destination = direction.destination;
            memory
                .neighbours
                .iter_mut()
                .for_each(|neighbour| neighbour.aim(game, sender.node.planet.at, direction.destination));
        }
    }

    /// The departure for abandoning `sender`, or `None` if the planet cannot be abandoned or is worth too
    /// much.
    fn abandoning_departure(&self, game: &Game, sender: &Sender<M>) -> Option<Departure> {
        let cost = self.keeping_value(sender) - self.junk.price * sender.node.stats.junk as f32;
        let is_cheap = cost < self.outlook.params.rules.abandoning_limit * self.usual_profit;
        (is_cheap && game.can_abandon(sender.planet))
            .then(|| Departure::abandoning(game, sender.planet, cost))
    }

    /// Whether a move may go to `target` now. No move goes back to a planet that was abandoned.
    #[inline(always)]
    pub(super) fn is_open(&self, game: &Game, context: &PlayerContext, target: &Target) -> bool {
        let was_abandoned = target.state.was_owned && target.state.owner.is_none();
        !was_abandoned
            && (target.state.pending == 0 || game.accepts_voyage(context.player, target.planet))
            && !game.is_left_to_teammate(context.player, target.planet)
    }

    /// Checks with the exact rules that the move delivers something, and that it arrives before the horizon.
    pub(super) fn lands_in_time(&self, game: &Game, sender: &Sender<M>, rated_move: RatedMove) -> bool {
        let (stats, sent) = if rated_move.abandons {
            (game.abandoning_stats(sender.planet), sender.state.energy)
        } else {
            (sender.node.stats, Energy::from_units(rated_move.sent as u64))
        };
        game.edge_with(sender.planet, rated_move.to, &stats).is_some_and(|edge| {
            game.now + edge.time <= self.outlook.horizon
                && physics::arriving(game.rules.energy, &stats, edge.decay, sent) > Energy::ZERO
        })
    }
}

/// Whether a move would send energy the wrong way. Between the player's own planets, energy flows only to a
/// larger planet, or to an equally large planet that still has a neighbour to capture.
#[inline(always)]
fn is_backward<M>(sender: &Sender<M>, target: &Target) -> bool {
    let target_rank = target.node.class().index() + usize::from(!target.is_interior);
    target.is_ours && target_rank <= sender.node.class().index().min(tuning::LARGE_LEVEL_CLASS)
}
