//! The planner's constants. `cargo bench --bench temper` searches for better ones.

/// Shares are of a planet's energy cap. Worth is in display units of energy at the horizon.
#[derive(Clone, Copy, Debug)]
pub struct Temper {
    /// By level: what a unit of energy that a planet could send away is worth, near the horizon.
    pub export: [f32; 5],
    /// How many times more that is at the start, when it compounds.
    pub compounding: f32,
    /// How exports count on a planet with nothing left to take.
    pub interior: f32,
    /// How energy above half the cap counts. It is cheap, since a full planet stops growing.
    pub surplus: f32,
    /// The time that filling up before the horizon takes, in units of a quarter of cap over growth.
    pub filling: f32,
    /// How much more a move counts that leads straight away from home, at the start.
    pub outwards: f32,
    /// By level: the share at which a planet looks for a move.
    pub ready: [f32; 5],
    /// Before that, it takes a glance this often, or when an arrival lifts it above this share.
    pub glance_seconds: f32,
    pub rouse: f32,
    /// At a glance, it feeds only planets below this share.
    pub hunger: f32,
    /// How many times its cost a move must gain to be made at a glance.
    pub urgency: f32,
    /// The share that a planet keeps, by level, and the least that it keeps to make a capture.
    pub keep: [f32; 5],
    pub keep_least: f32,
    /// By level: the share to which a target is filled, and the least that a capture should leave on it.
    pub fill: [f32; 5],
    pub seed: [f32; 5],
    /// How an attack counts that others must finish, and how long each further one takes.
    pub pooling: f32,
    pub pooling_seconds: f32,
    /// The price of a unit of junk, and how much more as room runs out, and early in the game.
    pub junk: f32,
    pub junk_scarcity: f32,
    pub junk_early: f32,
    /// The worth of a turn, which a move must exceed, and how it rises while planets wait for one.
    pub turn: f32,
    pub turn_backlog: f32,
    /// The share of its filling time that an idle planet sleeps, at first.
    pub patience: f32,
    /// For this long per planet owned, a planet weighs only the moves that had this share of its best profit.
    pub review_seconds: f32,
    pub favour: f32,
}

impl Temper {
    pub const TUNED: Self = Self {
        export: [0.016, 0.098, 0.348, 0.896, 0.409],
        compounding: 6.037,
        interior: 0.251,
        surplus: 0.802,
        filling: 2.248,
        outwards: 1.22,
        ready: [0.556, 0.583, 0.574, 0.266, 0.202],
        glance_seconds: 1040.0,
        rouse: 0.472,
        hunger: 1.113,
        urgency: 5.07,
        keep: [0.185, 0.128, 0.139, 0.107, 0.291],
        keep_least: 0.089,
        fill: [2.137, 1.263, 1.444, 2.994, 2.499],
        seed: [0.158, 0.264, 0.42, 0.157, 0.055],
        pooling: 3.024,
        pooling_seconds: 98.178,
        junk: 5.525,
        junk_scarcity: 12.209,
        junk_early: 0.663,
        turn: 1.198,
        turn_backlog: 0.409,
        patience: 0.236,
        review_seconds: 9.554,
        favour: 0.771,
    };

    /// Every constant, for a search to vary.
    pub fn knobs(&mut self) -> impl Iterator<Item = &mut f32> {
        #[rustfmt::skip]
        let Self {
            export, compounding, interior, surplus, filling, outwards, ready, glance_seconds, rouse, hunger, urgency,
            keep, keep_least, fill, seed, pooling, pooling_seconds, junk, junk_scarcity, turn, turn_backlog, patience,
            junk_early, review_seconds, favour,
        } = self;
        let judging = [
            compounding,
            interior,
            surplus,
            filling,
            outwards,
            pooling,
            pooling_seconds,
            junk,
            junk_scarcity,
            junk_early,
        ];
        let acting = [
            glance_seconds,
            rouse,
            hunger,
            urgency,
            keep_least,
            turn,
            turn_backlog,
            patience,
            review_seconds,
            favour,
        ];
        [export, ready, keep, fill, seed].into_iter().flatten().chain(judging).chain(acting)
    }
}
