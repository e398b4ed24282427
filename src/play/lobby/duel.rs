//! Homes played against each other, two at a time.

use crate::{
    play::{
        sim::{Outcome, PlanetGraph, PlanetIndex, PlaySettings, Variation},
        tuning::ranking::DRAW_MARGIN,
    },
    report::{Error, Task},
};
use rayon::prelude::*;
use serde::Serialize;
use std::ops::Range;

/// A 95% confidence interval reaches this many standard deviations to each side.
pub(super) const Z_95: f64 = 1.96;

/// Whether `score` wins a game against `other`. Scores may be negative, or infinitely bad.
pub(super) fn beats(score: f64, other: f64) -> bool {
    other < score - DRAW_MARGIN * score.abs()
}

/// 1 for a win, a half for a draw, and 0 for a loss.
pub(super) fn points(score: f64, other: f64) -> f64 {
    match (beats(score, other), beats(other, score)) {
        (true, _) => 1.0,
        (_, true) => 0.0,
        _ => 0.5,
    }
}

/// How one home did against another home.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pair {
    /// The first home's position in the list of homes.
    pub a: usize,
    /// The second home's position in that list.
    pub b: usize,
    /// The games that the first home won.
    pub wins: u64,
    /// The games in which the two scores were within 1% of each other.
    pub draws: u64,
    /// The games that the first home lost.
    pub losses: u64,
}

impl Pair {
    /// Every pair that can be made from this many homes, with no games played yet.
    pub(super) fn all(homes: usize) -> Vec<Self> {
        (0..homes).flat_map(|a| (a + 1..homes).map(move |b| Self { a, b, ..Self::default() })).collect()
    }

    pub(super) fn record(mut self, [score, other_score]: [f64; 2]) -> Self {
        if beats(score, other_score) {
            self.wins += 1;
        } else if beats(other_score, score) {
            self.losses += 1;
        } else {
            self.draws += 1;
        }
        self
    }

    pub(super) fn games(self) -> f64 {
        (self.wins + self.draws + self.losses) as f64
    }

    pub(super) fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The share of games that the first home won. A draw counts as half a win.
    pub fn rate(self) -> f64 {
        self.points() / self.games()
    }

    /// The 95% confidence interval for the rate, by Wilson's method.
    pub fn interval(self) -> [f64; 2] {
        let games = self.games();
        let rate = self.rate();
        let middle = rate + Z_95 * Z_95 / games / 2.0;
        let half_width = Z_95 * (rate * (1.0 - rate) / games + (Z_95 / games / 2.0).powi(2)).sqrt();
        [-half_width, half_width]
            .map(|offset| ((middle + offset) / (1.0 + Z_95 * Z_95 / games)).clamp(0.0, 1.0))
    }
}

/// Where and how duels are played. The results depend only on these fields, and not on the number of threads.
#[derive(Clone, Copy)]
pub struct DuelSetup<'a> {
    pub graph: &'a PlanetGraph<'a>,
    pub play: PlaySettings,
    /// The number of games for each pair.
    pub runs: u64,
    pub seed: u64,
    /// Counts each opening that is played. A duel counts as two openings.
    pub task: &'a Task,
}

impl DuelSetup<'_> {
    /// Plays the homes at positions `a` and `b` against each other.
    pub fn duel(&self, homes: &[PlanetIndex], a: usize, b: usize) -> Result<Pair, Error> {
        let games = self.games([homes[a], homes[b]], 0..self.runs)?;
        Ok(games.into_iter().fold(Pair { a, b, ..Pair::default() }, Pair::record))
    }

    /// The scores of both homes in each of `runs`.
    pub(super) fn games(&self, homes: [PlanetIndex; 2], runs: Range<u64>) -> Result<Vec<[f64; 2]>, Error> {
        runs.into_par_iter().map(|run| self.game(homes, run)).collect()
    }

    pub(super) fn game(&self, homes: [PlanetIndex; 2], run: u64) -> Result<[f64; 2], Error> {
        let players = homes.map(|home| self.play.player(self.graph, home));
        let outcomes = self.play.play(
            self.graph,
            players,
            Variation::Seeded { seed: self.seed, run },
            self.task.monitor(),
        )?;
        self.task.advance(2).map(|()| outcomes.map(|outcome| outcome.score))
    }

    /// Plays every pair.
    pub fn round_robin(&self, homes: &[PlanetIndex]) -> Result<Vec<Pair>, Error> {
        Pair::all(homes.len()).into_iter().map(|Pair { a, b, .. }| self.duel(homes, a, b)).collect()
    }

    /// Plays one run with no opponent.
    pub(super) fn play_alone(&self, home: PlanetIndex, run: u64) -> Result<Outcome, Error> {
        self.task.advance(1)?;
        self.play.play_alone(
            self.graph,
            home,
            Variation::Seeded { seed: self.seed, run },
            self.task.monitor(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::world::Seconds,
        play::test_support::{graph, planet, without_junk},
        report::Monitor,
    };

    #[test]
    fn scores_within_one_percent_draw() {
        let games = [[100.0, 98.9], [100.0, 99.1], [99.1, 100.0], [50.0, 50.0], [10.0, 20.0], [0.0, 1.0]];
        let pair = games.into_iter().fold(Pair::default(), Pair::record);
        assert_eq!((pair.wins, pair.draws, pair.losses), (1, 3, 2));
        let never = f64::NEG_INFINITY;
        let races = [[-1000.0, -1011.0], [-1000.0, -1009.0], [0.0, 0.0], [never, never], [never, -5000.0]];
        assert_eq!(races.map(|[score, other]| points(score, other)), [1.0, 0.5, 0.5, 0.5, 0.0]);
    }

    #[test]
    fn lone_homes_draw_and_one_with_a_neighbour_wins() {
        let world = without_junk("round5");
        let places = [-9000, 0, 9000, 9030];
        let graph = graph(&world, places.map(|x| planet(&world, x, 500, 0)));
        let play = PlaySettings { horizon: Seconds(1800), ..PlaySettings::default() };
        let task = Monitor::new().task("Playing", "game", None);
        let pairs =
            DuelSetup { graph: &graph, play, runs: 5, seed: 1, task: &task }.round_robin(&[0, 1, 2]).unwrap();
        let results: Vec<_> = pairs.iter().map(|pair| [pair.wins, pair.draws, pair.losses]).collect();
        assert_eq!(results, [[0, 5, 0], [0, 0, 5], [0, 0, 5]]);
    }

    #[test]
    fn the_interval_is_wilsons() {
        let pair = Pair { wins: 81, losses: 182, ..Pair::default() };
        assert_eq!(pair.interval().map(|end| (end * 1e4).round()), [2553.0, 3662.0]);
    }
}
