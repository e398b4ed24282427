//! What the planner thinks a planet is worth, at each level of energy.
//!
//! The value has two parts: the energy that the planet will hold at the end, and its *exports*, which are the
//! energy that it can send to other planets before then.

use super::{
    PlannerParams,
    curves::{EnergyModel, GrowthCurve},
};
use crate::{
    game::world::{Seconds, World},
    play::{
        sim::{Node, PlaySettings},
        tuning::opening as tuning,
    },
};
use std::marker::PhantomData;

/// Each rank of an upgrade multiplies a planet's cap and growth by this.
const RANK_FACTOR: f32 = 1.2;

/// The planner's view of the rest of the game, as of its last turn.
///
/// The planner plays as if the game ended after a *lookahead*, which grows as time passes until it meets the
/// real end. So a long game starts as a short game does, and turns to large, slow planets once the empire can
/// afford them.
pub struct Outlook<M> {
    pub params: PlannerParams,
    pub horizon: Seconds,
    /// How many times longer things take in this world than in round 5.
    pub time_factor: f32,
    /// The seconds until the real end of the game.
    pub seconds_left: f32,
    pub lookahead: f32,
    /// The lookahead, as a share of the time passed plus the lookahead. It is 1 at the start, and 0 at the
    /// end.
    pub earliness: f32,
    /// The rate at which the value of exports grows with the square of the time left.
    compounding: f32,
    model: PhantomData<M>,
}

impl<M: EnergyModel> Outlook<M> {
    pub fn new(world: &World, settings: &PlaySettings, params: PlannerParams) -> Self {
        let time_scale = GrowthCurve::new(&world.base_stats()).time_scale;
        let mut outlook = Self {
            params,
            horizon: settings.horizon,
            time_factor: (time_scale / tuning::USUAL_TIME_SCALE)
                .clamp(tuning::MIN_TIME_FACTOR, tuning::MAX_TIME_FACTOR),
            seconds_left: 0.0,
            lookahead: 0.0,
            earliness: 0.0,
            compounding: 0.0,
            model: PhantomData,
        };
        outlook.set_time(Seconds::ZERO);
        outlook
    }

    pub fn set_time(&mut self, now: Seconds) {
        let elapsed = now.0 as f32;
        let first_lookahead = tuning::FIRST_LOOKAHEAD * self.time_factor;
        self.seconds_left = (self.horizon - now).0 as f32;
        self.lookahead =
            self.seconds_left.min(first_lookahead + self.params.rules.lookahead_growth * elapsed);
        self.earliness = self.lookahead / (elapsed + self.lookahead);
        self.compounding =
            self.params.rules.compounding / first_lookahead.max(elapsed + self.lookahead).powi(2);
    }

    /// How many times more a unit of energy is worth now than at the end.
    pub fn interest(&self) -> f32 {
        1.0 + self.compounding * self.lookahead * self.lookahead
    }

    pub fn ready_share(&self, node: &Node) -> f32 {
        self.params.rules.ready_share[node.class().index()].min(tuning::MAX_READY_SHARE)
    }

    /// The valuation of a planet that the player will own after `delay` seconds. An *interior* planet has no
    /// neighbour worth capturing.
    #[inline(always)]
    pub fn valuation(&self, node: &Node, is_interior: bool, delay: f32) -> Valuation<M> {
        let params = &self.params;
        let seconds_left = (self.lookahead - delay).max(0.0);
        let weight = if is_interior { params.rules.interior_weight } else { 1.0 };
        Valuation {
            curve: node.curve,
            seconds_left,
            period_left: M::period(node.curve, seconds_left),
            kept_weight: params.goal.kept_weight,
            export_rate: node.curve.growth * params.rules.export_value[node.class().index()] * weight,
            most_exported: node.curve.cap
                * if is_interior { 1.0 } else { params.rules.fill_share[node.class().index()] },
            compounding: self.compounding,
            surplus_weight: params.rules.surplus_weight,
            filling_time: params.rules.filling_time,
            model: PhantomData,
        }
    }
}

/// One planet's value at one time, as a function of its energy.
pub struct Valuation<M> {
    curve: GrowthCurve,
    seconds_left: f32,
    period_left: f32,
    kept_weight: f32,
    /// The value of a second of exporting, at the end of the game.
    export_rate: f32,
    /// The most energy that counts towards exports. Any more will decay before it is sent on.
    most_exported: f32,
    compounding: f32,
    surplus_weight: f32,
    filling_time: f32,
    model: PhantomData<M>,
}

impl<M: EnergyModel> Valuation<M> {
    /// The planet's value if it holds `energy`: what it will hold at the end, plus what it can export before
    /// it must start to fill up.
    #[inline(always)]
    pub fn value(&self, energy: f32) -> f32 {
        if energy <= 0.0 {
            return 0.0;
        }
        self.kept_weight * M::grown(self.curve, energy, self.period_left) + self.exports(energy)
    }

    #[inline(always)]
    fn exports(&self, energy: f32) -> f32 {
        let head_start = M::head_start(self.curve, energy.min(self.most_exported), self.surplus_weight);
        let exporting =
            (self.seconds_left + (head_start - self.filling_time) * self.curve.time_scale).max(0.0);
        // A large planet's head start stands for energy that it holds now. It adds no real time in which to
        // compound.
        let compounding_time = exporting.min(tuning::MAX_COMPOUNDING_TIME * self.seconds_left);
        self.export_rate * exporting * (1.0 + self.compounding * compounding_time * compounding_time)
    }

    /// The value that one more upgrade rank adds. The rank also raises the worth of exports by the share
    /// `export_bonus`.
    pub fn rank_gain(&self, energy: f32, export_bonus: f32) -> f32 {
        // The upgraded planet behaves like the present planet with everything scaled up.
        let scaled = energy.max(1.0) / RANK_FACTOR;
        RANK_FACTOR * (self.value(scaled) + export_bonus * self.exports(scaled)) - self.value(energy)
    }
}
