//! Rating one possible move: what it would send, what that would gain, and what it would cost.

use super::{
    Planner,
    curves::{EnergyModel, Loss, display_units},
    foundries::filling_progress,
    neighbours::Neighbour,
    valuation::Valuation,
};
use crate::{
    game::world::{Energy, PlanetType, Silver, Stats},
    play::{
        sim::{
            Node, PlanetIndex,
            by_hand::most_by_hand,
            engine::{Action, Game, Inbound, PlanetState},
            strategy::PlayerContext,
        },
        tuning::opening as tuning,
    },
};

/// A planet that is looking for a move.
pub struct Sender<'a, M> {
    pub planet: PlanetIndex,
    pub node: &'a Node,
    pub state: PlanetState,
    pub valuation: Valuation<M>,
    pub energy: f32,
    pub value: f32,
    /// The most energy that a person can send from the planet.
    most: f32,
    /// The silver that a person can send from the planet, and that the planet does not need itself.
    pub spare_silver: f32,
    pub is_ready: bool,
    pub usual_departure: Departure,
}

/// The way in which a move leaves its planet: as a usual move, or by abandoning the planet.
#[derive(Clone, Copy)]
pub struct Departure {
    /// 1 divided by the move's range.
    per_range: f32,
    /// The move's travel time, as a multiple of the time in the graph.
    time_factor: f32,
    /// If the move abandons the planet: the value that is lost, minus the value of shedding the planet's
    /// junk.
    pub abandoning_cost: Option<f32>,
}

impl Departure {
    fn new(game: &Game, planet: PlanetIndex, stats: &Stats, abandoning_cost: Option<f32>) -> Self {
        Self {
            per_range: 1.0 / stats.range as f32,
            time_factor: game.graph.node(planet).stats.speed as f32 / stats.speed as f32,
            abandoning_cost,
        }
    }

    pub fn abandoning(game: &Game, planet: PlanetIndex, cost: f32) -> Self {
        Self::new(game, planet, &game.abandoning_stats(planet), Some(cost))
    }
}

/// The planet that a move would go to, in its present state.
pub struct Target<'a> {
    pub planet: PlanetIndex,
    pub node: &'a Node,
    pub state: PlanetState,
    pub inbound: Inbound,
    pub is_ours: bool,
    /// Whether the player owns the planet, and the planet has no neighbour worth capturing.
    pub is_interior: bool,
    pub junk_cost: u64,
}

/// A possible move, with its gain and its cost on the planner's scale of value.
#[derive(Clone, Copy)]
pub struct RatedMove {
    pub to: PlanetIndex,
    pub sent: f32,
    pub silver: f32,
    pub abandons: bool,
    pub gain: f32,
    pub cost: f32,
    /// Whether the move gains more from its silver than from its energy.
    pub is_for_silver: bool,
}

impl RatedMove {
    pub fn profit(self) -> f32 {
        self.gain - self.cost
    }

    pub fn action(self, from: PlanetIndex) -> Action {
        let to = self.to;
        if self.abandons {
            return Action::Abandon { from, to };
        }
        Action::Send {
            from,
            to,
            energy: Energy::from_units(self.sent as u64),
            silver: Silver::from_units(self.silver as u64),
        }
    }
}

/// Rounds towards zero, in a way that needs no call to the maths library.
pub fn whole(units: f32) -> f32 {
    units as i32 as f32
}

impl<M: EnergyModel> Planner<M> {
    #[inline(always)]
    pub(super) fn sender<'g>(
        &self,
        game: &'g Game,
        planet: PlanetIndex,
        state: PlanetState,
        is_interior: bool,
    ) -> Sender<'g, M> {
        let node = game.node(planet);
        let valuation = self.outlook.valuation(node, is_interior, 0.0);
        let energy = display_units(state.energy);
        Sender {
            planet,
            node,
            state,
            value: valuation.value(energy),
            spare_silver: self.spare_silver(node, &state, &valuation),
            valuation,
            energy,
            most: most_by_hand(state.energy).whole_units() as f32,
            is_ready: energy >= self.outlook.ready_share(node) * node.curve.cap,
            usual_departure: Departure::new(game, planet, &node.stats, None),
        }
    }

    #[inline(always)]
    pub(super) fn target<'g>(
        &self,
        game: &'g Game,
        context: &PlayerContext,
        planet: PlanetIndex,
    ) -> Target<'g> {
        let state = game.stored_state(planet);
        let is_ours = state.owner == Some(context.player);
        Target {
            planet,
            node: game.node(planet),
            inbound: if state.pending > 0 {
                game.inbound(context.player, planet)
            } else {
                Inbound::default()
            },
            is_ours,
            is_interior: is_ours && self.memories.get(planet).is_some_and(|memory| memory.is_interior),
            junk_cost: context.junk_cost(planet, &state),
            state,
        }
    }

    /// Rates the move that `sender` would make to `neighbour`. Returns `None` if no move there is of any use.
    #[inline(always)]
    pub(super) fn rate_move(
        &self,
        sender: &Sender<M>,
        departure: &Departure,
        neighbour: &Neighbour,
        target: &Target,
    ) -> Option<RatedMove> {
        let params = &self.outlook.params;
        let abandons = departure.abandoning_cost.is_some();
        let travel = neighbour.seconds * departure.time_factor;
        let loss = M::loss(sender.node.curve.cap, neighbour.distance * departure.per_range);
        if travel >= self.outlook.lookahead || M::arriving(loss, sender.energy) <= 0.0 {
            return None;
        }
        let curve = target.node.curve;
        let mut energy = display_units(target.state.energy);
        if target.state.owner.is_some() {
            let growing = (sender.state.updated - target.state.updated).0 as f32 + travel;
            energy = M::grown(curve, energy, M::period(curve, growing));
        }
        // `balance` is the energy that the player will have on the target once earlier moves have landed. A
        // negative balance is the energy that is still needed to capture the target.
        let held = if target.is_ours { energy } else { -energy * target.node.stats.defense as f32 / 100.0 };
        let balance = display_units(target.inbound.energy) + held;
        let must_fill = self.prizes.must_fill(target.node, &target.state);
        let mut prize = if balance > 0.0 && !must_fill {
            0.0
        } else {
            self.prizes.value(target.node, &target.state, self.outlook.seconds_left - travel)
        };

        let mut sent = if abandons {
            sender.energy
        } else {
            self.amount_to_send(sender, loss, target.node, balance, prize)
        };
        if sender.spare_silver > 0.0 && balance > 0.0 {
            // Silver needs a little energy to carry it, even to a full planet.
            sent = sent.max(
                whole(M::needed(loss, tuning::SILVER_CARRIER_SHARE * sender.node.curve.cap) + 1.0)
                    .min(sender.most),
            );
        }
        let arriving = M::arriving(loss, sent);
        // The estimate of arriving energy may be this much too high, so a smaller amount may not arrive at
        // all.
        if arriving < tuning::ARRIVAL_ERROR_SHARE * sent + tuning::ARRIVAL_ERROR {
            return None;
        }
        let is_quasar = target.node.planet.kind == PlanetType::Quasar;
        let after = if is_quasar { curve.cap.min(balance + arriving) } else { balance + arriving };

        if must_fill {
            let progress = |energy| filling_progress::<M>(curve, energy, self.outlook.seconds_left - travel);
            // An attack that falls short counts as a part of a capture that leaves almost no energy.
            prize *= progress(after.max(1.0)) - progress(balance);
        }

        let mut silver = 0.0;
        let mut silver_gain = 0.0;
        let gain = if after > 0.0 {
            let valuation = self.outlook.valuation(target.node, target.is_interior, travel);
            if sender.spare_silver > 0.0 || (abandons && sender.state.silver.amount > Silver::ZERO) {
                (silver, silver_gain) = self.silver_to_carry(sender, abandons, target, &valuation, after);
            }
            // Capturing an opponent's planet also takes its value away from the opponent.
            let takes_from_opponent = target.state.owner.is_some() && !target.is_ours && balance <= 0.0;
            let denied = if takes_from_opponent { valuation.value(energy) } else { 0.0 };
            valuation.value(after) - valuation.value(balance) + denied + prize
        } else if target.state.owner.is_none() {
            if abandons {
                // The silver is lost to the pirates until a later attack succeeds.
                silver_gain = -self.prizes.silver_price() * sender.state.silver.amount.units() as f32;
            }
            self.pooled_attack_gain(sender, target, balance, arriving, travel, prize)
        } else {
            return None;
        };
        let heading = if gain > 0.0 { neighbour.heading_factor(params, self.outlook.earliness) } else { 1.0 };
        Some(RatedMove {
            to: target.planet,
            sent,
            silver,
            abandons,
            gain: gain * heading + silver_gain - self.junk.price * target.junk_cost as f32,
            cost: departure
                .abandoning_cost
                .unwrap_or_else(|| sender.value - sender.valuation.value(sender.energy - sent)),
            is_for_silver: silver_gain > gain,
        })
    }

    /// The energy to send: enough to fill the target, as far as the sender can spare it. The sender gives up
    /// more if that makes a capture possible.
    #[inline(always)]
    fn amount_to_send(&self, sender: &Sender<M>, loss: Loss, target: &Node, balance: f32, prize: f32) -> f32 {
        let params = &self.outlook.params;
        let to_reach = |share: f32| whole(M::needed(loss, share * target.curve.cap - balance) + 1.0);
        let spare = |kept: f32| whole(sender.energy - kept * sender.node.curve.cap).min(sender.most);

        let fill_share = params.rules.fill_share[target.class().index()];
        let is_capped = M::IS_CAPPED || target.planet.kind == PlanetType::Quasar;
        let fill_share = if is_capped { fill_share.min(1.0) } else { fill_share };
        let usual = to_reach(fill_share).min(spare(params.rules.keep_share[sender.node.class().index()]));
        if balance > 0.0 {
            return usual;
        }
        let capturing = to_reach(params.rules.capture_share[target.class().index()]);
        let most_for_capture = spare(params.rules.least_keep_share);
        if (usual..=most_for_capture).contains(&capturing) {
            capturing
        } else if prize > 0.0 && (usual..=sender.most).contains(&to_reach(tuning::PRIZE_CAPTURE_SHARE)) {
            to_reach(tuning::PRIZE_CAPTURE_SHARE).max(most_for_capture)
        } else {
            usual
        }
    }

    /// The gain from an attack that is too weak to capture its target. Pirates never grow back, so the attack
    /// earns its share of the value of a later capture.
    #[inline(always)]
    fn pooled_attack_gain(
        &self,
        sender: &Sender<M>,
        target: &Target,
        balance: f32,
        arriving: f32,
        travel: f32,
        prize: f32,
    ) -> f32 {
        let params = &self.outlook.params;
        let after_capture = params.rules.capture_share[target.node.class().index()] * target.node.curve.cap;
        let attacks = (after_capture - balance) / arriving;
        let between_attacks = params.rules.pooling_seconds * self.outlook.time_factor
            + params.rules.pooling_time * sender.node.curve.time_scale;
        let value = self
            .outlook
            .valuation(target.node, false, travel + attacks * between_attacks)
            .value(after_capture);

        // A prize only has to be captured and not filled, but the capture must come before the end.
        let capturing_attacks = 1.0 - balance / arriving;
        let time_to_spare = 1.0 - (travel + capturing_attacks * between_attacks) / self.outlook.seconds_left;
        let gain = params.rules.pooling_weight * value / attacks
            + prize * time_to_spare.max(0.0) / capturing_attacks;
        if target.junk_cost > 0 { gain / (1.0 + params.rules.pooling_risk * capturing_attacks) } else { gain }
    }
}
