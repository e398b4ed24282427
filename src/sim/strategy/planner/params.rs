//! The planner's constants. `cargo bench --bench planner_params` searches for better ones.

use crate::world::rules::EnergyRules;

/// A *share* is a part of a planet's energy cap. A *value* is in display units of energy at the end of
/// the opening. Arrays have an entry for each [`LevelClass`](crate::sim::LevelClass).
#[derive(Clone, Copy, Debug)]
pub struct PlannerParams {
    /// The value of a unit of energy that a planet could send away, near the end.
    pub export_value: [f32; 5],
    /// How many times more that is at the start, when it has time to compound.
    pub compounding: f32,
    /// How much exports count on a planet that has nothing left to take.
    pub interior_weight: f32,
    /// How much energy above half the cap counts. It is cheap, since a full planet stops growing.
    pub surplus_weight: f32,
    /// The time kept for filling up before the end, in units of a quarter of cap over growth.
    pub filling_time: f32,
    /// How much more a move counts that leads straight away from home, at the start.
    pub outward_bonus: f32,

    /// The share at which a planet is *ready*, and looks for any good move.
    pub ready_share: [f32; 5],
    /// Before that it looks for an urgent move this often, and when an arrival lifts it above this share.
    pub check_seconds: f32,
    pub wake_share: f32,
    /// An urgent move goes to a planet below this share, and gains this many times its cost.
    pub urgent_target_share: f32,
    pub urgent_gain_ratio: f32,

    /// The share that a sender keeps, and the least that it keeps to make a capture.
    pub keep_share: [f32; 5],
    pub least_keep_share: f32,
    /// The share to which a target is filled, and the least that a capture should leave on it.
    pub fill_share: [f32; 5],
    pub capture_share: [f32; 5],
    /// How much an attack counts that others must finish, and how long each further one takes.
    pub pooling_weight: f32,
    pub pooling_seconds: f32,

    /// The price of a unit of junk, and how much more it is as room runs out, and early in the game.
    pub junk_price: f32,
    pub junk_scarcity: f32,
    pub junk_early: f32,
    /// The value of a turn, which a move must exceed, and its rise for each second that a planet has waited.
    pub turn_value: f32,
    pub turn_backlog: f32,

    /// A ready planet with nothing to do first waits this part of the time that it takes to fill.
    pub idle_wait: f32,
    /// A planet weighs all its routes again after this long, for each planet owned.
    pub review_seconds: f32,
    /// Until then, it weighs only those that had this part of the best one's profit.
    pub shortlist_ratio: f32,
}

impl PlannerParams {
    /// Tuned on round 5's rules.
    const LOGISTIC: Self = Self {
        export_value: [0.016, 0.098, 0.348, 0.896, 0.409],
        compounding: 6.037,
        interior_weight: 0.251,
        surplus_weight: 0.802,
        filling_time: 2.248,
        outward_bonus: 1.22,
        ready_share: [0.556, 0.583, 0.574, 0.266, 0.202],
        check_seconds: 1040.0,
        wake_share: 0.472,
        urgent_target_share: 1.113,
        urgent_gain_ratio: 5.07,
        keep_share: [0.185, 0.128, 0.139, 0.107, 0.291],
        least_keep_share: 0.089,
        fill_share: [2.137, 1.263, 1.444, 2.994, 2.499],
        capture_share: [0.158, 0.264, 0.42, 0.157, 0.055],
        pooling_weight: 3.024,
        pooling_seconds: 98.178,
        junk_price: 5.525,
        junk_scarcity: 12.209,
        junk_early: 0.663,
        turn_value: 1.198,
        turn_backlog: 0.409,
        idle_wait: 0.236,
        review_seconds: 9.554,
        shortlist_ratio: 0.771,
    };

    /// Tuned on Aztec's rules, under which an empty planet grows as fast as any.
    const LINEAR: Self = Self {
        export_value: [0.06, 0.179, 0.134, 0.472, 0.33],
        compounding: 2.529,
        interior_weight: 0.188,
        surplus_weight: 0.444,
        filling_time: 4.036,
        outward_bonus: 0.824,
        ready_share: [0.24, 0.241, 0.234, 0.278, 0.188],
        check_seconds: 913.133,
        wake_share: 0.189,
        urgent_target_share: 1.609,
        urgent_gain_ratio: 2.84,
        keep_share: [0.011, 0.007, 0.01, 0.014, 0.012],
        least_keep_share: 0.003,
        fill_share: [0.575, 0.905, 0.479, 1.093, 1.219],
        capture_share: [0.016, 0.043, 0.051, 0.021, 0.015],
        pooling_weight: 0.523,
        pooling_seconds: 66.383,
        turn_value: 1.141,
        turn_backlog: 5.459,
        idle_wait: 0.421,
        review_seconds: 20.293,
        shortlist_ratio: 0.182,
        // Aztec has no junk.
        ..Self::LOGISTIC
    };

    pub fn tuned_for(rules: EnergyRules) -> Self {
        if rules == EnergyRules::Logistic { Self::LOGISTIC } else { Self::LINEAR }
    }

    /// Every constant, for a search to vary.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let by_class = [
            &mut self.export_value,
            &mut self.ready_share,
            &mut self.keep_share,
            &mut self.fill_share,
            &mut self.capture_share,
        ];
        by_class.into_iter().flatten().chain([
            &mut self.compounding,
            &mut self.interior_weight,
            &mut self.surplus_weight,
            &mut self.filling_time,
            &mut self.outward_bonus,
            &mut self.check_seconds,
            &mut self.wake_share,
            &mut self.urgent_target_share,
            &mut self.urgent_gain_ratio,
            &mut self.least_keep_share,
            &mut self.pooling_weight,
            &mut self.pooling_seconds,
            &mut self.junk_price,
            &mut self.junk_scarcity,
            &mut self.junk_early,
            &mut self.turn_value,
            &mut self.turn_backlog,
            &mut self.idle_wait,
            &mut self.review_seconds,
            &mut self.shortlist_ratio,
        ])
    }
}
