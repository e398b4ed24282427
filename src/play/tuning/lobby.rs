//! The constants with which homes of equal strength are chosen for a lobby.
//!
//! Homes are matched in four kinds of game. An array with four entries has one for each kind, in this order: the game
//! that was asked for, a shorter game, a longer game, and a game at a slower pace.

constants! {
    /// The horizon of each kind of game, as a multiple of the horizon that was asked for.
    HORIZON_FACTORS: [f64; 4] = [1.0, 0.5, 3.0, 1.0], Factor in 0.1..=10;

    /// The pace of each kind of game, as a multiple of the pace that was asked for.
    PACE_FACTORS: [u64; 4] = [1, 1, 1, 3], Factor in 1..=10;

    /// In each kind of game, the search aims for win rates that are this close to a half.
    TOLERANCES: [f64; 4] = [0.1, 0.12, 0.12, 0.2], Share in 0.01..=0.5;

    /// The other kinds of game are measured on fewer games than the game that was asked for, by this factor.
    OTHER_GAMES_DIVISOR: u64 = 4, Factor in 1..=20;

    // Narrowing the homes down to those that score alike.

    /// How many homes enter each stage, for each player.
    STAGE_HOMES: [usize; 4] = [160, 60, 26, 12], Count in 6..=1000;

    /// How many openings each home has played by the end of each stage. Rows are stages, and columns are kinds of game.
    STAGE_RUNS: [[u64; 4]; 4] = [[2, 2, 0, 0], [4, 4, 3, 0], [10, 10, 8, 4], [24, 24, 20, 10]], Count in 0..=200;

    /// Two homes' win rate moves from a half by about this much for each standard deviation between their strengths.
    WIN_RATE_PER_DEVIATION: f64 = 0.28, Share in 0.1..=0.5;

    /// In the other kinds of game, a gap between strengths counts less and less once it is larger than this. A gap of 1
    /// is about the largest that is tolerated.
    LARGE_GAP: f64 = 0.3, Factor in 0.1..=10;

    /// A home's penalty for each better home in the same neighbourhood, in the units of the gap between strengths.
    CROWDING_PENALTY: f64 = 0.1, Weight in 0..=1;

    // Matching.

    /// How much an uneven pair counts in each kind of game. Few lobbies can be even in every kind of game, so the game
    /// that was asked for counts far more than the others.
    RISK_WEIGHTS: [f64; 4] = [40.0, 1.0, 1.0, 0.5], Weight in 0..=100;

    /// The search ends once the expected number of uneven pairs, with those weights, is below this.
    ACCEPTED_RISK: f64 = 0.5, Count in 0..=2;

    /// The search also ends after this many openings for each player. A duel counts as two openings.
    OPENINGS_PER_PLAYER: u64 = 1600, Count in 100..=100_000;

    // Teams.

    /// At most this many ways to split the players into teams are listed.
    MAX_SPLITS: usize = 5000, Count in 1..=1e6;

    /// This many of those splits are played or planned.
    TRIED_SPLITS: usize = 6, Count in 1..=100;

    /// Each tried split plays this many games.
    SPLIT_TRIAL_RUNS: u64 = 12, Count in 1..=200;
}
