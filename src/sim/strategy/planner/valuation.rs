//! What the planner thinks a planet is worth, and what a move would gain and cost.

use super::{
    PlannerParams,
    curves::{EnergyModel, GrowthCurve, display_units},
};
use crate::{
    sim::{
        Node, Route,
        engine::{Game, PlanetState},
        strategy::{PlayerContext, most_by_hand},
    },
    world::{Energy, Seconds},
};
use std::marker::PhantomData;

/// No planet waits for more than this share of its cap, which it nears ever more slowly.
const MAX_READY_SHARE: f32 = 0.97;

/// Values planets and moves for one length of opening.
pub struct Valuer<M> {
    pub params: PlannerParams,
    pub horizon: Seconds,
    /// One over the horizon.
    pub per_horizon: f32,
    model: PhantomData<M>,
}

/// One planet's value at one time, as a function of its energy.
struct Valuation<M> {
    curve: GrowthCurve,
    seconds_left: f32,
    period_left: f32,
    /// The value of a second of exporting, at the end of the opening.
    export_rate: f32,
    /// How that grows with the square of the time left.
    compounding: f32,
    surplus_weight: f32,
    filling_time: f32,
    model: PhantomData<M>,
}

impl<M: EnergyModel> Valuation<M> {
    /// What it will hold at the end, and what it can send away before it must fill up for that.
    #[inline(always)]
    fn value(&self, energy: f32) -> f32 {
        if energy <= 0.0 {
            return 0.0;
        }
        let head_start = M::head_start(self.curve, energy, self.surplus_weight);
        let exporting =
            (self.seconds_left + (head_start - self.filling_time) * self.curve.time_scale).max(0.0);
        M::grown(self.curve, energy, self.period_left)
            + self.export_rate * exporting * (1.0 + self.compounding * exporting * exporting)
    }
}

/// A planet that is looking for a move.
pub struct Sender<'a, M> {
    pub node: &'a Node,
    valuation: Valuation<M>,
    energy: f32,
    value: f32,
    /// The most that it can send by hand.
    pub most: f32,
    junk_price: f32,
    pub is_ready: bool,
    pub seconds_left: f32,
}

/// The far end of a route.
pub struct Target<'a> {
    pub node: &'a Node,
    pub state: PlanetState,
    pub is_ours: bool,
    /// Whether it is ours, and has nothing left to take.
    pub is_interior: bool,
    pub junk_cost: u64,
}

/// A move that a sender could make.
pub struct Offer {
    pub sent: f32,
    pub gain: f32,
    pub cost: f32,
}

/// Rounded towards zero, which needs no call to the maths library.
fn whole(units: f32) -> f32 {
    units as i32 as f32
}

impl<M: EnergyModel> Valuer<M> {
    pub fn new(params: PlannerParams, horizon: Seconds) -> Self {
        Self { params, horizon, per_horizon: 1.0 / horizon.0 as f32, model: PhantomData }
    }

    pub fn ready_share(&self, node: &Node) -> f32 {
        self.params.ready_share[node.class().index()].min(MAX_READY_SHARE)
    }

    #[inline(always)]
    fn valuation(&self, node: &Node, is_interior: bool, seconds_left: f32) -> Valuation<M> {
        let params = &self.params;
        let weight = if is_interior { params.interior_weight } else { 1.0 };
        Valuation {
            curve: node.curve,
            seconds_left,
            period_left: M::period(node.curve, seconds_left),
            export_rate: node.curve.growth * params.export_value[node.class().index()] * weight,
            compounding: params.compounding * self.per_horizon * self.per_horizon,
            surplus_weight: params.surplus_weight,
            filling_time: params.filling_time,
            model: PhantomData,
        }
    }

    #[inline(always)]
    pub fn sender<'a>(
        &self,
        game: &Game,
        context: &PlayerContext,
        node: &'a Node,
        held: Energy,
        is_interior: bool,
    ) -> Sender<'a, M> {
        let seconds_left = (self.horizon - game.now).0 as f32;
        let valuation = self.valuation(node, is_interior, seconds_left);
        let energy = display_units(held);
        Sender {
            node,
            value: valuation.value(energy),
            valuation,
            energy,
            most: most_by_hand(held).whole_units() as f32,
            junk_price: self.junk_price(game, context),
            is_ready: energy >= self.ready_share(node) * node.curve.cap,
            seconds_left,
        }
    }

    /// Junk is dear while there is time to meet better planets, and as room runs out.
    fn junk_price(&self, game: &Game, context: &PlayerContext) -> f32 {
        let limit = game.graph.world.params.space_junk_limit.max(1) as f32;
        let room_used = 1.0 - context.junk_room(game) as f32 / limit;
        let time_left = 1.0 - game.now.0 as f32 / self.horizon.0 as f32;
        self.params.junk_price
            * time_left
            * (1.0 + self.params.junk_early * time_left)
            * (1.0 + self.params.junk_scarcity * room_used)
            * (2000.0 / limit).min(2.0)
    }

    /// The move that `sender` would make along `route`, if it can make one that is of any use.
    #[inline(always)]
    pub fn offer(
        &self,
        game: &Game,
        context: &PlayerContext,
        sender: &Sender<M>,
        route: &Route,
        target: &Target,
    ) -> Option<Offer> {
        let seconds_left = sender.seconds_left - route.time.0 as f32;
        if seconds_left <= 0.0 || M::arriving(sender.node, route, sender.most) <= 0.0 {
            return None;
        }
        let curve = target.node.curve;
        let mut energy = display_units(target.state.energy);
        if target.state.owner.is_some() {
            let growing = game.now + route.time - target.state.updated;
            energy = M::grown(curve, energy, M::period(curve, growing.0 as f32));
        }
        // What the player will have there once its earlier moves have landed: below zero, what it lacks.
        let held = if target.is_ours { energy } else { -energy * target.node.stats.defense as f32 / 100.0 };
        let balance = display_units(game.inbound(context.player, route.to).energy) + held;
        if !sender.is_ready && balance > self.params.urgent_target_share * curve.cap {
            return None;
        }

        let sent = self.amount_to_send(sender, route, target.node, balance);
        let arriving = M::arriving(sender.node, route, sent);
        if arriving < 0.01 {
            return None;
        }
        let gain = if balance + arriving > 0.0 {
            let valuation = self.valuation(target.node, target.is_interior, seconds_left);
            // An opponent loses what the planet was worth to it.
            let takes_from_opponent = target.state.owner.is_some() && !target.is_ours && balance <= 0.0;
            let denied = if takes_from_opponent { valuation.value(energy) } else { 0.0 };
            valuation.value(balance + arriving) - valuation.value(balance) + denied
        } else if target.state.owner.is_none() {
            self.pooled_attack_gain(target.node, balance, arriving, seconds_left)
        } else {
            return None;
        };
        let cost = sender.value - sender.valuation.value(sender.energy - sent);
        Some(Offer { sent, gain: gain - sender.junk_price * target.junk_cost as f32, cost })
    }

    /// Enough to fill the target, as far as the sender can spare it. For a capture it gives up more.
    #[inline(always)]
    fn amount_to_send(&self, sender: &Sender<M>, route: &Route, target: &Node, balance: f32) -> f32 {
        let params = &self.params;
        let to_reach =
            |share: f32| whole(M::needed(sender.node, route, share * target.curve.cap - balance) + 1.0);
        let spare = |kept: f32| whole(sender.energy - kept * sender.node.curve.cap).min(sender.most);

        let fill_share = params.fill_share[target.class().index()];
        let fill_share = if M::IS_CAPPED { fill_share.min(1.0) } else { fill_share };
        let usual = to_reach(fill_share).min(spare(params.keep_share[sender.node.class().index()]));
        if balance > 0.0 {
            return usual;
        }
        let capturing = to_reach(params.capture_share[target.class().index()]);
        if (usual..=spare(params.least_keep_share)).contains(&capturing) { capturing } else { usual }
    }

    /// Pirates never grow back, so an attack that falls short buys its part of a later capture.
    #[inline(always)]
    fn pooled_attack_gain(&self, target: &Node, balance: f32, arriving: f32, seconds_left: f32) -> f32 {
        let after_capture = self.params.capture_share[target.class().index()] * target.curve.cap;
        let attacks = (after_capture - balance) / arriving;
        let seconds_left = (seconds_left - attacks * self.params.pooling_seconds).max(0.0);
        self.params.pooling_weight * self.valuation(target, false, seconds_left).value(after_capture)
            / attacks
    }
}
