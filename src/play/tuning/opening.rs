//! The fixed constants of openings: the graph of planets, varied runs, the opening planner, and pruning.
//!
//! The values that the tuner searches for are in [`super::PlannerParams`].

use crate::game::world::Seconds;

constants! {
    // The graph of planets.

    /// How many of its nearest planets a planet has edges to. Rows are the sender's level class, and columns
    /// are the target's.
    EDGES_BY_LEVEL: [[usize; 6]; 6] = [
        [6, 4, 2, 1, 1, 0],
        [2, 6, 4, 2, 1, 0],
        [0, 3, 8, 4, 2, 1],
        [0, 1, 8, 7, 3, 1],
        [0, 0, 6, 10, 6, 2],
        [0, 0, 0, 10, 10, 4],
    ], Count in 0..=30;

    /// The longest edge. Beyond this distance, almost nothing arrives even from a full planet.
    MAX_EDGE_RANGES: f64 = 4.0, Ranges in 2..=4.33;

    /// How far from home an opening looks for targets, as a share of the distance that a move can fly before
    /// the horizon.
    REACH_TRAVEL_SHARE: f64 = 0.65, Share in 0.2..=1;

    /// The limit on that distance in a dense world, which has enough planets nearer to home.
    MAX_REACH_SPACINGS: f64 = 90.0, Spacings in 20..=300;

    /// The least distance from home at which an opening looks for targets.
    MIN_REACH: f64 = 100.0, Distance in 10..=1000;

    /// The greatest distance from home at which an opening looks for targets.
    MAX_REACH: f64 = 20_000.0, Distance in 2000..=100_000;

    /// The longest move in a short opening.
    LONGEST_MOVE_SPACINGS: f64 = 14.0, Spacings in 4..=40;

    /// The limit on that move in a sparse world.
    LONGEST_MOVE_DISTANCE: f64 = 1500.0, Distance in 300..=5000;

    /// The longest move in a long opening, as a share of how far it looks for targets.
    LONGEST_MOVE_REACH_SHARE: f64 = 0.3, Share in 0.1..=1;

    // Varied runs and effort.

    /// In a varied run, each pause is longer than the pace by up to this share of the pace.
    PACE_JITTER: f32 = 0.5, Share in 0..=1;

    /// The effort that is counted for each turn. Rating one move counts as 1.
    TURN_EFFORT: u32 = 6, Work in 0..=50;

    /// In a varied run, the value of each choice is misjudged by up to this share.
    CHOICE_JITTER: f32 = 0.25, Share in 0..=0.9;

    // Valuing planets.

    /// No planet waits for more than this share of its energy cap, because growth slows down near the cap.
    MAX_READY_SHARE: f32 = 0.97, Share in 0.5..=0.99;

    /// The time scale of a plain level 0 planet in the world for which the planner's times are given. The
    /// planner stretches its times in a slower world, and shrinks them in a faster one.
    USUAL_TIME_SCALE: f32 = 60.0, Seconds in 30..=120;

    /// The smallest factor by which the planner's times are scaled.
    MIN_TIME_FACTOR: f32 = 0.01, Factor in 0.001..=1;

    /// The largest factor by which the planner's times are scaled.
    MAX_TIME_FACTOR: f32 = 100.0, Factor in 1..=1000;

    /// How far the planner looks ahead at the start of the game.
    FIRST_LOOKAHEAD: f32 = 7200.0, Seconds in 1800..=28_800;

    /// The longest time for which exported energy compounds, as a multiple of the time left.
    MAX_COMPOUNDING_TIME: f32 = 1.25, Factor in 1..=2;

    // Scheduling each planet's turns.

    /// How many times the wait of an idle planet may double.
    MAX_IDLE_DOUBLINGS: u8 = 12, Count in 1..=16;

    /// The longest first wait of an idle planet.
    MAX_FIRST_IDLE_WAIT: f32 = 200.0, Seconds in 10..=2000;

    /// A planet waits until it is this share of its cap beyond ready, because the wait is only an estimate.
    READY_MARGIN: f32 = 0.005, Share in 0..=0.02;

    /// The usual profit of a move is an average over about this many recent moves.
    PROFITS_AVERAGED: f32 = 24.0, Count in 2..=200;

    /// In that average, one move counts for at most this multiple of the usual profit, plus
    /// `MAX_PROFIT_OFFSET`.
    MAX_PROFIT_FACTOR: f32 = 4.0, Factor in 1..=20;

    /// See `MAX_PROFIT_FACTOR`. This offset lets the average rise from zero.
    MAX_PROFIT_OFFSET: f32 = 100.0, Value in 1..=1000;

    // Rating moves.

    /// When the planner decides which way energy should flow, a sender above this level counts as this level.
    LARGE_LEVEL_CLASS: usize = 3, Level in 1..=5;

    /// The least energy that arrives with a delivery of silver, as a share of the sender's cap.
    SILVER_CARRIER_SHARE: f32 = 0.005, Share in 0.001..=0.05;

    /// The least energy to leave on a captured prize, as a share of the prize's cap.
    PRIZE_CAPTURE_SHARE: f32 = 0.005, Share in 0.001..=0.05;

    /// How far the estimate of arriving energy may be too high, as a share of the energy that is sent.
    ARRIVAL_ERROR_SHARE: f32 = 0.004, Share in 0.003..=0.02;

    /// How much further that estimate may be too high, whatever is sent.
    ARRIVAL_ERROR: f32 = 0.01, Energy in 0.001..=1;

    // Prizes.

    /// Besides its nearest neighbours, a planet considers moves to this many of the most attractive prizes.
    PRIZES_PER_PLANET: usize = 3, Count in 0..=20;

    /// The longest such move.
    PRIZE_MOVE_RANGES: f32 = 3.0, Ranges in 1..=4.33;

    /// A prize of this level or more is worth a detour.
    LARGE_PRIZE_LEVEL: u8 = 2, Level in 0..=5;

    /// The share of the game for which the planner expects to own a prize, when it first lists the prizes.
    PRIZE_OWNED_SHARE: f32 = 0.5, Share in 0.1..=1;

    /// Under Punk's rules, roughly what a unit of silver scores together with its material.
    USUAL_MATERIAL_POINTS: f32 = 130.0, Points in 100..=1000;

    /// A prize is worth a detour only if it is worth this share of a usual foundry.
    LEAST_PRIZE_SHARE: f32 = 0.02, Share in 0..=0.5;

    // Artifacts.

    /// How much the foundries of levels 2, 3 and 4 count towards the points of a usual foundry.
    USUAL_FOUNDRY_WEIGHTS: [f64; 3] = [0.57, 0.29, 0.14], Share in 0..=1;

    /// The gear ship chooses its next stops among this many foundries.
    TOUR_CANDIDATES: usize = 7, Count in 1..=16;

    /// How many stops the gear ship looks ahead.
    TOUR_LOOKAHEAD: u32 = 3, Count in 1..=6;

    /// The longest hop that the gear ship makes in order to leave from a faster planet.
    SHIP_HOP_SPACINGS: f64 = 4.0, Spacings in 0..=20;

    /// With such hops, a flight usually takes this share of the direct flight's time.
    USUAL_SHORTCUT: f64 = 0.8, Share in 0.3..=1;

    /// In a plan for a person, the last find comes this many of the longest delays before the end.
    SPARE_DELAYS_AT_END: u64 = 6, Count in 0..=30;

    /// In a plan for a person, a foundry that needs energy has at most this much more than it needs. The margin must
    /// leave the foundry below its cap.
    PROSPECTING_MARGIN: f64 = 0.015, Share in 0..=0.03;

    /// Where a foundry must fill with energy, the planner aims for this share of its cap by the end.
    FULL_FOUNDRY_SHARE: f32 = 0.98, Share in 0.96..=0.999;

    /// Such a foundry has this share of its value as soon as it is captured.
    UNFILLED_FOUNDRY_SHARE: f32 = 0.3, Share in 0..=1;

    // Silver.

    /// A planet with silver considers moves to this many of the player's spacetime rips.
    RIPS_PER_PLANET: usize = 2, Count in 0..=10;

    /// A rip with this silver cap is half as useful as a very large rip.
    HALF_USEFUL_RIP_CAP: f32 = 1500.0, Silver in 100..=20_000;

    /// Silver that is this far from a rip counts as 1/e as near as silver on the rip.
    RIP_NEARNESS_RANGES: f32 = 4.0, Ranges in 1..=20;

    /// When playing for points, a planet with silver waits at most this share of the time left for its next turn.
    SILVER_WAIT_SHARE: f32 = 0.25, Share in 0.05..=1;

    /// That limit is never shorter than this.
    LEAST_SILVER_WAIT: f32 = 200.0, Seconds in 10..=2000;

    /// An asteroid field gets a turn when its silver reaches this share of its silver cap.
    FULL_FIELD_SHARE: f32 = 0.8, Share in 0.3..=1;

    /// A planet with less than this share of its silver cap does not look for a planet to send silver to.
    MIN_SPARE_SILVER_SHARE: f32 = 0.02, Share in 0..=0.2;

    // Space junk.

    /// The junk limit for which the prices of junk were tuned.
    USUAL_JUNK_LIMIT: f32 = 2000.0, Junk in 500..=5000;

    /// A lower junk limit makes junk more expensive, by at most this factor.
    MAX_JUNK_SCARCITY: f32 = 4.0, Factor in 1..=20;

    /// Where junk can be shed, its price rises with this power of the share of the limit that is used.
    JUNK_PRICE_EXPONENT: i32 = 4, Exponent in 1..=8;

    /// How often the price of junk is worked out again, if the room for junk has not changed.
    JUNK_PRICING_INTERVAL: f32 = 120.0, Seconds in 10..=1200;

    /// The most room for junk that the planner frees before it needs the room.
    MAX_JUNK_RESERVE: u64 = 70, Junk in 0..=500;

    /// That room is also at most the junk limit divided by this number.
    JUNK_RESERVE_DIVISOR: u64 = 20, Factor in 2..=100;

    /// A planet that is abandoned to shed junk considers sending its energy to owned planets within this
    /// distance.
    MAX_ABANDONING_RANGES: f64 = 5.0, Ranges in 1..=8;

    // The plan that a person is given.

    /// Pruning stops after replaying this many steps, because its work grows with the square of the plan's
    /// length.
    MAX_REPLAYED_STEPS: usize = 20_000_000, Count in 100_000..=1e9;

    /// Each pass of pruning keeps about this many copies of the game, from which it starts its replays.
    PRUNING_CHECKPOINTS: usize = 32, Count in 1..=256;

    /// A longer game is also tried with the plans that were made for these horizons.
    SHORTER_HORIZONS: [Seconds; 3] = [Seconds(8 * 3600), Seconds(4 * 3600), Seconds(2 * 3600)], Seconds in 600..=86_400;

    /// Where junk cannot be shed, its best price differs from home to home, so these multiples of the price
    /// are tried too.
    JUNK_PRICE_FACTORS: [f32; 7] = [0.1, 0.25, 0.5, 0.7, 1.4, 2.0, 3.0], Factor in 0.01..=10;
}
