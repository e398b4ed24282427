//! The default strategy. It puts a value on every planet at every level of energy, and makes the moves
//! that add more value to their target than they take from their source.
//!
//! Captures, pooled attacks and feeding energy forward all follow from that one comparison, which is in
//! `valuation`. This file decides when each planet looks for a move, and along which routes.

mod curves;
mod params;
mod route_set;
#[cfg(test)]
mod tests;
mod valuation;

pub use curves::GrowthCurve;
pub use params::PlannerParams;

use super::{PlayerContext, Strategy};
use crate::{
    sim::{
        Node, PlanetGraph, PlanetIndex, PlaySettings, Route,
        engine::{Action, Game},
        sparse_map::SparseMap,
    },
    world::{Energy, Seconds, Silver, rules::EnergyRules},
};
use curves::{EnergyModel, Linear, Logistic, display_units};
use route_set::RouteSet;
use std::{cmp::Reverse, collections::BinaryHeap};
use valuation::{Offer, Sender, Target, Valuer};

/// An idle planet's wait doubles at most this many times, from at most this many seconds.
const MAX_IDLE_DOUBLINGS: u8 = 12;
const MAX_FIRST_IDLE_WAIT: f32 = 200.0;

pub fn start(graph: &PlanetGraph, settings: &PlaySettings) -> Box<dyn Strategy> {
    let rules = graph.world.rules.moves().energy;
    let params = settings.planner_params.unwrap_or_else(|| PlannerParams::tuned_for(rules));
    if rules == EnergyRules::Logistic {
        Box::new(Planner::<Logistic>::new(graph, params, settings.horizon))
    } else {
        Box::new(Planner::<Linear>::new(graph, params, settings.horizon))
    }
}

struct Planner<M> {
    valuer: Valuer<M>,
    plans: SparseMap<PlanetPlan>,
    /// When each planet next looks for a move. An entry whose time is no longer its plan's is skipped.
    schedule: BinaryHeap<Reverse<ScheduledTurn>>,
}

/// A time and a planet in one number, which a heap orders without branching.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ScheduledTurn(u128);

impl ScheduledTurn {
    fn new(time: Seconds, planet: PlanetIndex) -> Self {
        Self(u128::from(time.0) << 64 | u128::from(planet))
    }

    fn time(self) -> Seconds {
        Seconds((self.0 >> 64) as u64)
    }

    fn planet(self) -> PlanetIndex {
        self.0 as PlanetIndex
    }
}

/// What the planner remembers about a planet of its own.
#[derive(Clone, Copy, Default)]
struct PlanetPlan {
    next_turn: Seconds,
    /// How many times running it has been ready, with nothing to do.
    idle_turns: u8,
    /// Whether it had nothing left to take, when it last looked.
    is_interior: bool,
    /// The routes that will never again be worth a look.
    closed: RouteSet,
    /// The routes that were nearly the best when it last weighed them all.
    shortlist: RouteSet,
    /// When it will next weigh them all.
    next_review: Seconds,
}

impl<M: EnergyModel> Planner<M> {
    fn new(graph: &PlanetGraph, params: PlannerParams, horizon: Seconds) -> Self {
        Self {
            valuer: Valuer::new(params, horizon),
            plans: SparseMap::new(graph.size()),
            schedule: BinaryHeap::new(),
        }
    }

    /// The best move from a planet that holds `held`, if any is worth a turn.
    fn best_move(
        &self,
        game: &Game,
        context: &mut PlayerContext,
        from: PlanetIndex,
        held: Energy,
        plan: &mut PlanetPlan,
    ) -> Option<(Route, Energy)> {
        let params = &self.valuer.params;
        let sender = self.valuer.sender(game, context, game.node(from), held, plan.is_interior);
        let routes = game.routes(from);
        let is_review = game.now >= plan.next_review || (sender.is_ready && plan.shortlist.is_empty());
        let candidates =
            if is_review { RouteSet::first(routes.len()) } else { plan.shortlist }.without(plan.closed);
        context.effort += candidates.size();
        // A review finds out afresh whether there is anything left to take.
        plan.is_interior |= is_review;

        let least_gain_ratio = if sender.is_ready { 1.0 } else { params.urgent_gain_ratio };
        let mut best_profit = params.turn_value + params.turn_backlog * (game.now - plan.next_turn).0 as f32;
        let mut best = None;
        let mut profits = [0.0; RouteSet::CAPACITY];
        let sender_from_home = context.distance_from_home(sender.node.planet.at);
        for index in candidates.iter() {
            let route = &routes[index];
            let target = self.target(game, context, route.to);
            let target_from_home = context.distance_from_home(target.node.planet.at);
            if is_backward(sender.node, &target)
                || context.must_avoid(game, route.to)
                || target.junk_cost > context.junk_room(game)
                || target_from_home > game.graph.reach.targets as f32
            {
                plan.closed.insert(index);
                continue;
            }
            if !game.accepts_voyage(context.player, route.to) {
                continue;
            }
            let Some(Offer { sent, gain, cost }) = self.valuer.offer(game, context, &sender, route, &target)
            else {
                continue;
            };
            let gain = gain * self.outward_factor(&sender, route, target_from_home - sender_from_home);
            plan.is_interior &= target.is_ours || gain <= cost;
            if gain > least_gain_ratio * cost {
                profits[index] = (gain - cost) * context.misjudgement();
                if profits[index] > best_profit {
                    best_profit = profits[index];
                    best = Some((*route, Energy::from_units(sent.min(sender.most) as u64)));
                }
            }
        }

        if is_review || best.is_none() {
            let is_nearly_best = |&index: &usize| profits[index] > params.shortlist_ratio * best_profit;
            plan.shortlist = candidates.iter().filter(is_nearly_best).collect();
        }
        if is_review {
            // The more planets there are, the less each choice matters, and the longer a review lasts.
            plan.next_review = game.now + Seconds((params.review_seconds * self.plans.count() as f32) as u64);
        }
        best
    }

    #[inline(always)]
    fn target<'g>(&self, game: &'g Game, context: &PlayerContext, planet: PlanetIndex) -> Target<'g> {
        let state = game.stored_state(planet);
        let is_ours = state.owner == Some(context.player);
        Target {
            node: game.node(planet),
            is_ours,
            is_interior: is_ours && self.plans.get(planet).is_some_and(|plan| plan.is_interior),
            junk_cost: context.junk_cost(planet, &state),
            state,
        }
    }

    /// A planet farther from home opens up more, while there is time to use it.
    #[inline(always)]
    fn outward_factor(&self, sender: &Sender<M>, route: &Route, distance_gained: f32) -> f32 {
        let Valuer { params, per_horizon, .. } = &self.valuer;
        1.0 + params.outward_bonus * distance_gained / route.distance as f32
            * sender.seconds_left
            * per_horizon
    }

    /// Waits until the planet is ready or, if it is and has nothing to do, for longer each time.
    fn schedule_next_turn(&mut self, game: &Game, planet: PlanetIndex, held: Energy, mut plan: PlanetPlan) {
        let params = &self.valuer.params;
        let node = game.node(planet);
        let share = display_units(held) / node.curve.cap;
        let ready_share = self.valuer.ready_share(node);
        let wait = if share < ready_share {
            // A large planet may have enough for a good move long before it is ready.
            M::seconds_between(node.curve, share, ready_share + 0.005).min(params.check_seconds)
        } else {
            plan.idle_turns = (plan.idle_turns + 1).min(MAX_IDLE_DOUBLINGS);
            let first_wait = (params.idle_wait * node.curve.cap / node.curve.growth).min(MAX_FIRST_IDLE_WAIT);
            first_wait * f32::from(1_u16 << plan.idle_turns) / 2.0
        };
        self.schedule_at(game.now + Seconds(1 + wait as u64), planet, plan);
    }

    fn schedule_at(&mut self, time: Seconds, planet: PlanetIndex, plan: PlanetPlan) {
        self.plans.insert(planet, PlanetPlan { next_turn: time, ..plan });
        self.schedule.push(Reverse(ScheduledTurn::new(time, planet)));
    }
}

/// Among the player's own planets, energy only goes forward: to one that is larger or of level 4 and up,
/// or to one as large that has something left to take.
#[inline(always)]
fn is_backward(sender: &Node, target: &Target) -> bool {
    let target_rank = target.node.class().index() + usize::from(!target.is_interior);
    target.is_ours && target_rank <= sender.class().index().min(3)
}

impl<M: EnergyModel> Strategy for Planner<M> {
    fn next_turn(&self) -> Option<Seconds> {
        self.schedule.peek().map(|Reverse(turn)| turn.time())
    }

    fn decide(&mut self, game: &Game, context: &mut PlayerContext) -> Option<Action> {
        let Reverse(turn) = self.schedule.pop()?;
        let planet = turn.planet();
        let mut plan = *self.plans.get(planet).filter(|plan| plan.next_turn == turn.time())?;
        let state = game.current_state(planet);
        if state.owner != Some(context.player) {
            self.plans.remove(planet);
            // Routes that were closed because it was ours now lead to a target.
            self.plans.values_mut().for_each(|plan| plan.closed = RouteSet::default());
            return None;
        }
        let best = self.best_move(game, context, planet, state.energy, &mut plan);
        if best.is_some() {
            plan.idle_turns = 0;
        }
        let sent = best.map_or(Energy::ZERO, |(_, energy)| energy);
        self.schedule_next_turn(game, planet, state.energy - sent, plan);
        best.map(|(route, energy)| Action::Send { from: planet, to: route.to, energy, silver: Silver::ZERO })
    }

    fn on_energy_received(&mut self, game: &Game, planet: PlanetIndex) {
        let plan = self.plans.get(planet).copied();
        if plan.is_some_and(|plan| plan.next_turn <= game.now) {
            return;
        }
        let plan = PlanetPlan { idle_turns: 0, ..plan.unwrap_or_default() };
        let held = game.stored_state(planet).energy;
        if display_units(held) > self.valuer.params.wake_share * game.node(planet).curve.cap {
            self.schedule_at(game.now, planet, plan);
        } else {
            self.schedule_next_turn(game, planet, held, plan);
        }
    }
}
