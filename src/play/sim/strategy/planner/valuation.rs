//! What the planner thinks a planet is worth, at each level of energy.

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
/// It plays as if the game ended after a *lookahead*, which grows with the empire until it meets the real
/// end. So a long game starts as a short one does, and takes on large, slow planets when it can afford them.
pub struct Outlook<M> {
    pub params: PlannerParams,
    pub horizon: Seconds,
    /// How many times longer things take in this world than in round 5.
    pub time_factor: f32,
    /// Until the real end.
    pub seconds_left: f32,
    pub lookahead: f32,
    /// The lookahead's share of the game that it would end: 1 at the start, and 0 at the end.
    pub earliness: f32,
    /// How the value of exports grows with the square of the time left.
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

    /// For a planet that the player has after `delay`. An interior one has nothing left to take.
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
    /// Energy above this will decay before it is sent on.
    most_exported: f32,
    compounding: f32,
    surplus_weight: f32,
    filling_time: f32,
    model: PhantomData<M>,
}

impl<M: EnergyModel> Valuation<M> {
    /// What it will hold at the end, and what it can send away before it must fill up for that.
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
        // A large planet's head start is energy that it holds now, and no time in which to compound.
        let compounding_time = exporting.min(tuning::MAX_COMPOUNDING_TIME * self.seconds_left);
        self.export_rate * exporting * (1.0 + self.compounding * compounding_time * compounding_time)
    }

    /// What one more rank adds, if it also makes exports worth `export_bonus` more.
    pub fn rank_gain(&self, energy: f32, export_bonus: f32) -> f32 {
        // The upgraded planet is this one, scaled up.
        let scaled = energy.max(1.0) / RANK_FACTOR;
        RANK_FACTOR * (self.value(scaled) + export_bonus * self.exports(scaled)) - self.value(energy)
    }
}
