//! The planner's constants. `cargo run --release --example tune-planner` searches for better ones.

use crate::{
    game::world::{
        World,
        rules::{EnergyRules, JunkRule},
    },
    play::sim::{
        Goal,
        engine::Branch::{self, Range, Speed},
    },
};

/// A *share* is a part of a planet's energy cap. A *value* is in display units of energy at the end of
/// the game. Seconds are round 5's, and shrink in a faster world. Arrays have an entry for each
/// [`LevelClass`](crate::play::sim::LevelClass).
#[derive(Clone, Copy, Debug)]
pub struct PlannerParams {
    /// The value of a unit of energy that a planet could send away, near the end.
    pub export_value: [f32; 6],
    /// How many times more that is at the start, when it has time to compound.
    pub compounding: f32,
    /// How much farther the planner looks ahead, for each second that has passed.
    pub lookahead_growth: f32,
    /// How much exports count on a planet that has nothing left to take.
    pub interior_weight: f32,
    /// How much energy above half the cap counts. It is cheap, since a full planet stops growing.
    pub surplus_weight: f32,
    /// The time kept for filling up before the end, in units of a quarter of cap over growth.
    pub filling_time: f32,
    /// How much more a move counts that leads straight away from home, at the start.
    pub outward_bonus: f32,

    /// The share at which a planet is *ready*, and looks for any good move.
    pub ready_share: [f32; 6],
    /// Before that it looks for an urgent move this often, and when an arrival lifts it above this share.
    pub check_seconds: f32,
    pub wake_share: f32,
    /// An urgent move gains this many times its cost.
    pub urgent_gain_ratio: f32,

    /// The share that a sender keeps, and the least that it keeps to make a capture.
    pub keep_share: [f32; 6],
    pub least_keep_share: f32,
    /// The share to which a target is filled, and the least that a capture should leave on it.
    pub fill_share: [f32; 6],
    pub capture_share: [f32; 6],
    /// How much an attack counts that others must finish. Each further one takes these seconds, and this
    /// part of the sender's time scale.
    pub pooling_weight: f32,
    pub pooling_seconds: f32,
    pub pooling_time: f32,
    /// How much less a first attack counts for each one that must follow. Its junk is stuck unless they do.
    pub pooling_risk: f32,

    /// How much an upgrade's gain counts, and how much more a planet's exports are worth for its new range.
    pub upgrade_weight: [f32; 6],
    pub upgrade_export_bonus: f32,
    /// The least that a unit of silver must gain, near the end.
    pub silver_price: f32,

    /// Where junk cannot be shed: its price, how much more that is as room runs out, the power by which it
    /// rises with the length of the game, and the time without a capture after which it halves.
    pub junk_price: f32,
    pub junk_scarcity: f32,
    pub junk_saving: f32,
    pub junk_patience: f32,
    /// Where it can: its price with no room left, as a multiple of what shedding loses, plus a least price.
    pub shedding_weight: f32,
    pub least_junk_price: f32,
    /// The part of a planet's energy that is expected to be of use after it is abandoned.
    pub salvaged_share: f32,
    /// Abandoning is weighed for planets that are worth less than this many usual moves.
    pub abandoning_limit: f32,

    /// A step must gain this much, and this part of a usual move, and this part more for each turn waited.
    pub turn_value: f32,
    pub least_profit_share: f32,
    pub turn_backlog: f32,

    /// A ready planet with nothing to do first waits this part of the time that it takes to fill, and
    /// at most this part of the game so far.
    pub idle_wait: f32,
    pub longest_idle_share: f32,
    /// A planet weighs all its neighbours again after this long, for each planet owned.
    pub review_seconds: f32,
    /// Until then, it weighs only those that had this part of the best one's profit.
    pub shortlist_ratio: f32,

    pub goal: GoalParams,
}

/// What differs from goal to goal.
#[derive(Clone, Copy, Debug)]
pub struct GoalParams {
    /// How much the energy counts that is held at the end, and how much the outward bonus does.
    pub kept_weight: f32,
    pub outward_weight: f32,
    /// How much dearer a turn is.
    pub turn_weight: f32,
    /// The value of a unit of silver, of a foundry of level 2, or of a unit of distance to the centre.
    pub prize_value: f32,
    /// How much more a move counts that leads straight to its planet's destination.
    pub destination_bonus: f32,
    /// The least that a move counts, whichever way it leads. A home may have to grow away from its destination.
    pub least_heading: f32,
    /// Energy may flow to a smaller planet on a neighbour that leads at least this straight there.
    pub relay_heading: f32,
    /// A prize draws by its value, over its cost plus this much energy, and over the square of its distance
    /// plus this many planet spacings.
    pub cost_offset: f32,
    pub distance_offset: f32,
    /// A prize is in time if it is within this part of the way that a move could fly.
    pub travel_share: f32,
    /// How much silver counts that makes room on a full field, or that goes to a rip.
    pub draining_weight: f32,
    pub withdrawing_weight: f32,
    /// A rip is worth as much as this silver, for each of its levels.
    pub rip_silver: f32,
    /// The branch of each rank that a planet buys.
    pub branches: [Branch; 5],
}

impl GoalParams {
    const ENERGY: Self = Self {
        kept_weight: 1.0,
        outward_weight: 1.0,
        turn_weight: 1.0,
        prize_value: 0.0,
        destination_bonus: 0.0,
        least_heading: 0.0,
        relay_heading: 2.0,
        cost_offset: 1500.0,
        distance_offset: 8.0,
        travel_share: 0.5,
        draining_weight: 0.0,
        withdrawing_weight: 0.0,
        rip_silver: 0.0,
        branches: [Range, Range, Speed, Range, Range],
    };

    const SILVER: Self = Self {
        kept_weight: 0.559,
        prize_value: 2.71,
        destination_bonus: 0.302,
        relay_heading: 1.28,
        draining_weight: 0.935,
        withdrawing_weight: 0.084,
        rip_silver: 103.0,
        outward_weight: 2.05,
        turn_weight: 1.63,
        cost_offset: 1710.0,
        distance_offset: 12.3,
        travel_share: 0.461,
        ..Self::ENERGY
    };

    const ARTIFACTS: Self = Self {
        kept_weight: 0.0523,
        prize_value: 6640.0,
        destination_bonus: 0.94,
        relay_heading: 0.698,
        outward_weight: 6.75,
        turn_weight: 1.03,
        cost_offset: 1440.0,
        distance_offset: 15.8,
        travel_share: 1.75,
        ..Self::ENERGY
    };

    const CENTER: Self = Self {
        kept_weight: 0.0563,
        outward_weight: 0.048,
        prize_value: 1.73,
        destination_bonus: 7.59,
        least_heading: 0.8,
        relay_heading: 0.626,
        branches: [Speed, Range, Speed, Range, Range],
        turn_weight: 0.739,
        cost_offset: 3190.0,
        distance_offset: 6.75,
        travel_share: 0.421,
        ..Self::ENERGY
    };

    /// Every constant, for a search to vary.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        [
            &mut self.kept_weight,
            &mut self.outward_weight,
            &mut self.turn_weight,
            &mut self.prize_value,
            &mut self.destination_bonus,
            &mut self.least_heading,
            &mut self.relay_heading,
            &mut self.cost_offset,
            &mut self.distance_offset,
            &mut self.travel_share,
            &mut self.draining_weight,
            &mut self.withdrawing_weight,
            &mut self.rip_silver,
        ]
        .into_iter()
    }
}

impl PlannerParams {
    /// Tuned on round 5's rules.
    const LOGISTIC: Self = Self {
        export_value: [0.0142, 0.0695, 0.109, 0.26, 0.495, 0.409],
        compounding: 3.03,
        lookahead_growth: 0.585,
        interior_weight: 0.435,
        surplus_weight: 0.451,
        filling_time: 2.59,
        outward_bonus: 0.908,
        ready_share: [0.393, 0.541, 0.642, 0.706, 0.22, 0.148],
        check_seconds: 1950.0,
        wake_share: 0.426,
        urgent_gain_ratio: 4.24,
        keep_share: [0.15, 0.0935, 0.13, 0.173, 0.353, 0.289],
        least_keep_share: 0.105,
        fill_share: [2.18, 0.924, 0.901, 1.94, 1.75, 1.09],
        capture_share: [0.168, 0.642, 0.432, 0.181, 0.0868, 0.0557],
        pooling_weight: 2.17,
        pooling_seconds: 95.4,
        pooling_time: 0.11,
        pooling_risk: 0.0849,
        upgrade_weight: [0.456, 0.309, 0.734, 1.35, 1.27, 1.04],
        upgrade_export_bonus: 0.0747,
        silver_price: 0.246,
        junk_price: 37.8,
        junk_scarcity: 1.97,
        junk_saving: 1.7,
        junk_patience: 1440.0,
        shedding_weight: 1.19,
        least_junk_price: 47.9,
        salvaged_share: 0.48,
        abandoning_limit: 0.617,
        turn_value: 1.14,
        least_profit_share: 0.0044,
        turn_backlog: 0.0405,
        idle_wait: 0.403,
        longest_idle_share: 0.254,
        review_seconds: 11.3,
        shortlist_ratio: 0.436,
        goal: GoalParams::ENERGY,
    };

    /// Tuned on Aztec's rules, under which an empty planet grows as fast as any.
    const LINEAR: Self = Self {
        export_value: [0.0502, 0.107, 0.147, 0.443, 0.35, 0.301],
        compounding: 1.99,
        interior_weight: 0.192,
        surplus_weight: 0.479,
        filling_time: 4.16,
        outward_bonus: 0.999,
        ready_share: [0.247, 0.292, 0.217, 0.28, 0.202, 0.144],
        check_seconds: 938.0,
        wake_share: 0.212,
        urgent_gain_ratio: 3.12,
        keep_share: [0.0109, 0.0065, 0.0088, 0.0136, 0.0118, 0.0117],
        least_keep_share: 0.0029,
        fill_share: [0.611, 0.729, 0.472, 1.03, 1.27, 1.0],
        capture_share: [0.0164, 0.0424, 0.0501, 0.0237, 0.0145, 0.0099],
        pooling_weight: 0.507,
        pooling_seconds: 52.0,
        pooling_time: 0.0495,
        turn_value: 1.12,
        turn_backlog: 0.0926,
        idle_wait: 0.525,
        review_seconds: 28.3,
        shortlist_ratio: 0.142,
        upgrade_weight: [0.472, 0.268, 0.618, 1.09, 1.15, 1.01],
        lookahead_growth: 0.609,
        pooling_risk: 0.0789,
        upgrade_export_bonus: 0.069,
        silver_price: 0.296,
        least_profit_share: 0.0042,
        longest_idle_share: 0.343,
        // Aztec has no junk.
        ..Self::LOGISTIC
    };

    /// Tuned on Punk's rules, under which junk is never shed and allows only about 17 planets.
    const LASTING_JUNK: Self = Self {
        export_value: [0.0045, 0.0221, 0.0694, 0.347, 0.267, 0.605],
        ready_share: [0.762, 0.691, 0.685, 0.616, 0.125, 0.0557],
        keep_share: [0.108, 0.0945, 0.152, 0.127, 0.235, 0.348],
        fill_share: [1.51, 0.574, 0.608, 1.23, 1.73, 2.68],
        capture_share: [0.18, 0.114, 0.216, 0.311, 0.0646, 0.143],
        upgrade_weight: [0.269, 0.626, 0.839, 0.929, 1.41, 3.04],
        compounding: 3.5,
        lookahead_growth: 0.0549,
        interior_weight: 0.653,
        surplus_weight: 0.689,
        filling_time: 3.89,
        outward_bonus: 0.257,
        check_seconds: 711.0,
        wake_share: 0.192,
        urgent_gain_ratio: 5.44,
        least_keep_share: 0.206,
        pooling_weight: 3.44,
        pooling_seconds: 74.2,
        pooling_time: 0.0554,
        pooling_risk: 0.0072,
        upgrade_export_bonus: 0.229,
        silver_price: 0.227,
        junk_price: 10.6,
        junk_scarcity: 3.37,
        junk_saving: 2.26,
        junk_patience: 1470.0,
        turn_value: 1.34,
        least_profit_share: 0.0024,
        turn_backlog: 0.0218,
        idle_wait: 0.273,
        longest_idle_share: 0.0331,
        review_seconds: 6.49,
        shortlist_ratio: 0.723,
        ..Self::LOGISTIC
    };

    pub fn tuned_for(world: &World, goal: Goal) -> Self {
        let rules = world.rules.moves();
        let goal = match goal {
            Goal::Energy | Goal::Target => GoalParams::ENERGY,
            Goal::Silver => GoalParams::SILVER,
            Goal::Artifacts => GoalParams::ARTIFACTS,
            Goal::Center => GoalParams::CENTER,
        };
        let base = match (rules.energy, rules.junk) {
            (EnergyRules::Logistic, JunkRule::FirstMove) => Self::LOGISTIC,
            (EnergyRules::Logistic, JunkRule::TakenByOwner) => Self::LASTING_JUNK,
            (EnergyRules::Linear | EnergyRules::OlderLinear, _) => Self::LINEAR,
        };
        Self { goal, ..base }
    }

    /// Every constant but the goal's, for a search to vary.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let by_class = [
            &mut self.export_value,
            &mut self.ready_share,
            &mut self.keep_share,
            &mut self.fill_share,
            &mut self.capture_share,
            &mut self.upgrade_weight,
        ];
        by_class.into_iter().flatten().chain([
            &mut self.compounding,
            &mut self.lookahead_growth,
            &mut self.interior_weight,
            &mut self.surplus_weight,
            &mut self.filling_time,
            &mut self.outward_bonus,
            &mut self.check_seconds,
            &mut self.wake_share,
            &mut self.urgent_gain_ratio,
            &mut self.least_keep_share,
            &mut self.pooling_weight,
            &mut self.pooling_seconds,
            &mut self.pooling_time,
            &mut self.pooling_risk,
            &mut self.upgrade_export_bonus,
            &mut self.silver_price,
            &mut self.junk_price,
            &mut self.junk_scarcity,
            &mut self.junk_saving,
            &mut self.junk_patience,
            &mut self.shedding_weight,
            &mut self.least_junk_price,
            &mut self.salvaged_share,
            &mut self.abandoning_limit,
            &mut self.turn_value,
            &mut self.least_profit_share,
            &mut self.turn_backlog,
            &mut self.idle_wait,
            &mut self.longest_idle_share,
            &mut self.review_seconds,
            &mut self.shortlist_ratio,
        ])
    }
}
