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
    /// The share to which a target is filled, and the least that a capture should leave on it.
    pub fill: f32,
    pub seed: f32,
    /// How an attack counts that others must finish, and how long each further one takes.
    pub pooling: f32,
    pub pooling_seconds: f32,
    /// The price of a unit of junk with the whole game ahead, and how much more as room runs out.
    pub junk: f32,
    pub junk_scarcity: f32,
    /// The worth of a turn, which a move must exceed, and how it rises while planets wait for one.
    pub turn: f32,
    pub turn_backlog: f32,
    /// The share of its filling time that an idle planet sleeps, at first.
    pub patience: f32,
}

impl Temper {
    pub const TUNED: Self = Self {
        export: [0.054, 0.149, 0.325, 0.851, 0.722],
        compounding: 2.415,
        interior: 0.226,
        surplus: 1.023,
        filling: 2.0,
        outwards: 0.2,
        ready: [0.63; 5],
        glance_seconds: 400.0,
        rouse: 0.3,
        hunger: 0.3,
        urgency: 4.076,
        keep: [0.145; 5],
        keep_least: 0.088,
        fill: 1.528,
        seed: 0.177,
        pooling: 2.391,
        pooling_seconds: 67.456,
        junk: 17.604,
        junk_scarcity: 4.425,
        turn: 5.781,
        turn_backlog: 0.944,
        patience: 0.148,
    };

    /// Every constant, for a search to vary.
    pub fn knobs(&mut self) -> impl Iterator<Item = &mut f32> {
        #[rustfmt::skip]
        let Self {
            export, compounding, interior, surplus, filling, outwards, ready, glance_seconds, rouse, hunger, urgency,
            keep, keep_least, fill, seed, pooling, pooling_seconds, junk, junk_scarcity, turn, turn_backlog, patience,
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
        ];
        let acting =
            [glance_seconds, rouse, hunger, urgency, keep_least, fill, seed, turn, turn_backlog, patience];
        [export, ready, keep].into_iter().flatten().chain(judging).chain(acting)
    }
}
