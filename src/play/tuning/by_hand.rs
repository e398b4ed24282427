//! The constants that make a plan fit for a person to follow.

use crate::game::world::Seconds;

constants! {
    // The late player.

    /// The least time between a click and the mining of its transaction.
    LEAST_LATENESS: Seconds = Seconds(2), Seconds in 0..=10;

    /// The most time between a click and the mining of its transaction.
    MOST_LATENESS: Seconds = Seconds(10), Seconds in 1..=60;

    /// A person skips a step after waiting this long for it.
    PATIENCE: Seconds = Seconds(600), Seconds in 60..=3600;

    // Margins.

    /// The energy that each voyage loses in a planner's game. The planner tries each value in turn, until its plan is
    /// reliable.
    LOSSES: [f64; 4] = [0.002, 0.015, 0.04, 0.08], Share in 0..=0.2;

    /// A plan is reliable if the late player succeeds in this share of the runs.
    RELIABLE_SHARE: f64 = 0.985, Share in 0.5..=1;

    /// A late player's route fails if it takes longer than this multiple of the planned time, plus `RARE_WAIT`.
    LATEST_FINISH: f64 = 1.15, Factor in 1..=2;

    /// A plan gets a warning if the late player succeeds in less than this share of the runs.
    WARNING_SHARE: f64 = 0.95, Share in 0.5..=1;

    /// An opening is good enough if the late player gets this share of its planned score.
    KEPT_SCORE_SHARE: f64 = 0.95, Share in 0.5..=1;

    /// A planet above its cap sends at most this share of what it will hold when a late move is mined.
    DECAYING_SHARE: f64 = 0.98, Share in 0.8..=1;

    /// A planet that is under attack keeps this multiple of the energy that the attacks will destroy.
    DEFENCE_FACTOR: f64 = 1.05, Factor in 1..=2;

    // Writing orders.

    /// How many late players take the steps side by side while the orders are written.
    RUNS_TO_WRITE_ORDERS: usize = 46, Count in 4..=500;

    /// How many other late players then test the orders.
    RUNS_TO_TEST_ORDERS: u64 = 100, Count in 1..=1000;

    /// An order waits for the planned amounts only if every late player reaches them within this time.
    USUAL_WAIT: Seconds = Seconds(12), Seconds in 0..=120;

    /// A very unlucky player may have to wait this much longer.
    RARE_WAIT: Seconds = Seconds(30), Seconds in 0..=600;

    /// An order waits for only this share of the expected energy. A planet takes very long to gain the last part of its
    /// cap.
    NEEDED_SHARE: f64 = 0.995, Share in 0.9..=1;

    /// An order does not wait for a planet to be above its cap by less than this factor.
    SMALL_EXCESS: f64 = 1.03, Factor in 1..=1.5;

    /// A step is left out if a late player would wait longer than this for its planet, or for an upgrade's silver.
    LONGEST_WAIT: Seconds = Seconds(120), Seconds in 10..=600;

    /// A very unlucky player holds less than the unluckiest simulated player. The difference is this multiple of the
    /// spread among the unluckiest quarter of the simulated players.
    SPREAD_FACTOR: f64 = 1.0, Factor in 0..=5;
}
