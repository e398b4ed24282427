//! A planet's choice among its moves.

use super::{
    PlanetPlan, Planner,
    curves::EnergyModel,
    hops::Hop,
    offers::{Launch, Offer, Sender, Target},
};
use crate::{
    game::world::{Energy, Seconds},
    play::sim::{
        engine::{Game, physics},
        strategy::PlayerContext,
    },
};

#[derive(Default)]
pub struct Choice {
    pub offer: Option<Offer>,
    pub profit: f32,
    /// The junk of a better target, for which there is no room.
    pub lacks_room_for: Option<u64>,
}

/// What weighing one hop has shown.
#[derive(Default)]
struct Weighed {
    /// The better of the usual move and the one that abandons the sender, if either is worth its cost.
    offer: Option<Offer>,
    /// Whether its target is worth taking.
    is_frontier: bool,
}

impl<M: EnergyModel> Planner<M> {
    /// The best move from a planet, if any is worth a turn. A *review* weighs every hop. Between reviews,
    /// only those that were nearly the best are weighed.
    pub(super) fn choose(
        &self,
        game: &Game,
        context: &mut PlayerContext,
        sender: &Sender<M>,
        plan: &mut PlanetPlan,
    ) -> Choice {
        let has_shortlist = plan.hops.iter().any(|hop| hop.profit > plan.shortlist_profit);
        let is_review = game.now >= plan.next_review || (sender.is_ready && !has_shortlist);
        if is_review {
            self.begin_review(game, context, sender, plan);
        }
        let turns_waited = (game.now - plan.next_turn).0 as f32 / self.pace;
        let least_profit = self.turn_price(turns_waited) / self.prizes.priority(sender.node.planet.at);
        let abandoning = self.abandoning_launch(game, sender);
        let room = context.junk_room(game);

        let mut choice = Choice { profit: least_profit, ..Choice::default() };
        let mut profit_without_room = least_profit;
        for hop in plan.hops.iter_mut().filter(|hop| is_review || hop.profit > plan.shortlist_profit) {
            hop.profit = 0.0;
            let Some(target) = self.open_target(game, context, sender, hop) else { continue };
            context.effort += 1 + u32::from(abandoning.is_some());
            let weighed = self.weigh(sender, abandoning.as_ref(), hop, &target);
            plan.is_interior &= !weighed.is_frontier;
            let Some(offer) = weighed.offer else { continue };
            hop.profit = offer.profit() * context.misjudgement();
            let shed = if offer.abandons { sender.node.stats.junk } else { 0 };
            let has_room = target.junk_cost <= room + shed;
            if has_room && hop.profit > choice.profit {
                choice.profit = hop.profit;
                choice.offer = Some(offer);
            } else if !has_room && hop.profit > profit_without_room {
                profit_without_room = hop.profit;
                choice.lacks_room_for = Some(target.junk_cost);
            }
        }

        if is_review || choice.offer.is_none() {
            plan.shortlist_profit = self.outlook.params.shortlist_ratio * choice.profit;
        }
        choice.lacks_room_for = choice.lacks_room_for.filter(|_| profit_without_room > choice.profit);
        choice.offer = choice.offer.filter(|&offer| self.lands_in_time(game, sender, offer));
        choice
    }

    /// The far end of `hop`, if a move may go there now.
    #[inline(always)]
    fn open_target<'g>(
        &self,
        game: &'g Game,
        context: &PlayerContext,
        sender: &Sender<M>,
        hop: &mut Hop,
    ) -> Option<Target<'g>> {
        let has_no_silver = sender.spare_silver == 0.0;
        if hop.is_backward && has_no_silver {
            return None;
        }
        let target = self.target(game, context, hop.to);
        let is_relay = hop.toward_beacon >= self.outlook.params.goal.relay_heading;
        hop.is_backward = is_backward(sender, &target) && !is_relay;
        let can_make_room = game.rules.can_abandon || target.junk_cost <= context.junk_room(game);
        (!(hop.is_backward && has_no_silver) && can_make_room && self.is_open(game, context, &target))
            .then_some(target)
    }

    #[inline(always)]
    fn weigh(&self, sender: &Sender<M>, abandoning: Option<&Launch>, hop: &Hop, target: &Target) -> Weighed {
        let params = &self.outlook.params;
        let mut weighed = Weighed::default();
        for launch in [Some(&sender.usual_launch), abandoning].into_iter().flatten() {
            let Some(offer) = self.offer(sender, launch, hop, target) else { continue };
            let is_allowed = !hop.is_backward || offer.is_for_silver;
            weighed.is_frontier |= !target.is_ours && offer.gain > offer.cost;
            // Before a planet is ready, only an urgent move is worth slowing its growth.
            let least_gain_ratio =
                if sender.is_ready || offer.abandons { 1.0 } else { params.urgent_gain_ratio };
            let is_best = weighed.offer.is_none_or(|best| offer.profit() > best.profit());
            if is_allowed && is_best && offer.gain > least_gain_ratio * offer.cost {
                weighed.offer = Some(offer);
            }
        }
        weighed
    }

    fn begin_review(&self, game: &Game, context: &PlayerContext, sender: &Sender<M>, plan: &mut PlanetPlan) {
        // It finds out afresh whether there is anything left to take.
        plan.is_interior = true;
        // The more planets there are, the less each choice matters, and the longer a review lasts.
        let seconds = self.outlook.params.review_seconds * self.outlook.slowness * self.plans.count() as f32;
        plan.next_review = game.now + Seconds(seconds as u64);
        if plan.hops.is_empty() {
            plan.hops = Hop::all_from(game, context, sender.planet);
        }

        let bearing = self.prizes.bearing(game, context, sender.node, self.outlook.seconds_left);
        let known = plan.hops.len();
        for prize in bearing.in_range {
            if plan.hops.iter().all(|hop| hop.to != prize) {
                plan.hops.extend(Hop::between(game, context, sender.planet, prize));
            }
        }
        if bearing.beacon != plan.beacon || plan.hops.len() > known {
            plan.beacon = bearing.beacon;
            plan.hops.iter_mut().for_each(|hop| hop.aim(game, sender.node.planet.at, bearing.beacon));
        }
    }

    /// Abandoning is weighed only for a planet that is worth no more than a few good moves.
    fn abandoning_launch(&self, game: &Game, sender: &Sender<M>) -> Option<Launch> {
        let cost = self.keeping_value(sender) - self.junk.price * sender.node.stats.junk as f32;
        let is_cheap = cost < self.outlook.params.abandoning_limit * self.usual_profit;
        (is_cheap && game.can_abandon(sender.planet)).then(|| Launch::abandoning(game, sender.planet, cost))
    }

    /// Whether a move may go to `target` now. None goes back to a planet that was abandoned.
    #[inline(always)]
    pub(super) fn is_open(&self, game: &Game, context: &PlayerContext, target: &Target) -> bool {
        let was_abandoned = target.state.was_owned && target.state.owner.is_none();
        !was_abandoned
            && (target.state.pending == 0 || game.accepts_voyage(context.player, target.planet))
            && !game.is_left_to_teammate(context.player, target.planet)
    }

    /// Checks by the exact rules that something arrives, and before the end.
    pub(super) fn lands_in_time(&self, game: &Game, sender: &Sender<M>, offer: Offer) -> bool {
        let (stats, sent) = if offer.abandons {
            (game.abandoning_stats(sender.planet), sender.state.energy)
        } else {
            (sender.node.stats, Energy::from_units(offer.sent as u64))
        };
        game.graph.edge_between(sender.planet, offer.to, &stats).is_some_and(|edge| {
            game.now + edge.time <= self.outlook.horizon
                && physics::arriving(game.rules.energy, &stats, edge.decay, sent) > Energy::ZERO
        })
    }
}

/// Energy flows only to a larger planet, or to one as large that has something left to take.
#[inline(always)]
fn is_backward<M>(sender: &Sender<M>, target: &Target) -> bool {
    let target_rank = target.node.class().index() + usize::from(!target.is_interior);
    target.is_ours && target_rank <= sender.node.class().index().min(3)
}
