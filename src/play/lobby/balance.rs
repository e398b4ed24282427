//! Measuring how even a lobby is.

use super::{DuelSetup, Pair};
use crate::{
    game::world::Seconds,
    geometry::Coord,
    play::sim::{PlanetIndex, PlaySettings, StrategyKind},
    report::Error,
};
use rayon::prelude::*;
use std::{collections::BTreeSet, ops::RangeInclusive};

const FAIR_WIN_RATES: RangeInclusive<f64> = 0.35..=0.65;
/// A race is fair if the quickest time to victory is within this share of the slowest.
const FAIR_TIME_GAP: f64 = 0.05;

/// How even a lobby's homes proved to be, in games that had no part in choosing those homes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Balance {
    /// How the simulated players played.
    pub strategy: StrategyKind,
    /// How long each game lasted. In a race, this is only a limit.
    pub horizon: Seconds,
    /// The least time between a player's steps.
    pub pace: Seconds,
    /// Each home's mean score when it plays alone.
    pub scores: Vec<f64>,
    /// The results of each pair of homes.
    pub pairs: Vec<Pair>,
    /// Whether each home raced alone, once. Each pair then has a single game, which compares the two times.
    pub is_time_trial: bool,
}

/// One run of one home, played alone.
struct LoneRun {
    score: f64,
    /// The home, and every planet that it sends to.
    places: Vec<Coord>,
}

impl LoneRun {
    fn play(setup: &DuelSetup, home: PlanetIndex, run: u64) -> Result<Self, Error> {
        let outcome = setup.play_alone(home, run)?;
        let planets = outcome.plan.destinations().collect::<BTreeSet<_>>().into_iter().chain([home]);
        Ok(Self {
            score: outcome.score,
            places: planets.map(|planet| setup.graph.node(planet).planet.at).collect(),
        })
    }

    fn comes_within(&self, distance: u32, other: &Self) -> bool {
        self.places.iter().any(|at| other.places.iter().any(|&its| at.distance(its) <= distance.into()))
    }
}

impl Balance {
    pub(super) fn new(play: &PlaySettings, scores: Vec<f64>, pairs: Vec<Pair>) -> Self {
        let &PlaySettings { strategy, horizon, pace, goal, .. } = play;
        Self { strategy, horizon, pace, scores, pairs, is_time_trial: goal.is_time_trial() }
    }

    /// Gives the same results as [`DuelSetup::round_robin`], with less work. Duel number N has the same luck
    /// as run number N of each home alone. If the planets of those two runs stay out of reach of each other,
    /// the duel would end with the same scores, so it is not played.
    #[doc(hidden)]
    pub fn measure(setup: &DuelSetup, homes: &[PlanetIndex]) -> Result<Self, Error> {
        let mut pairs = Pair::all(homes.len());
        let play_run = |run| {
            let lone: Vec<_> =
                homes.iter().map(|&home| LoneRun::play(setup, home, run)).collect::<Result<_, _>>()?;
            let duel = |&Pair { a, b, .. }: &Pair| {
                if lone[a].comes_within(setup.play.reach_in(setup.graph).longest_move, &lone[b]) {
                    setup.game([homes[a], homes[b]], run)
                } else {
                    setup.task.advance(2).map(|()| [lone[a].score, lone[b].score])
                }
            };
            let duels: Vec<_> = pairs.iter().map(duel).collect::<Result<_, _>>()?;
            Ok((Vec::from_iter(lone.iter().map(|lone| lone.score)), duels))
        };
        let results: Vec<_> = (0..setup.runs).into_par_iter().map(play_run).collect::<Result<_, Error>>()?;

        let mut scores = vec![0.0; homes.len()];
        for (lone, duels) in results {
            scores.iter_mut().zip(lone).for_each(|(mean, score)| *mean += score / setup.runs as f64);
            pairs.iter_mut().zip(duels).for_each(|(pair, game)| *pair = pair.record(game));
        }
        Ok(Self::new(&setup.play, scores, pairs))
    }

    /// The win rate of the stronger side in the most uneven pair.
    pub fn worst_rate(&self) -> f64 {
        self.worst_pair().map_or(0.5, Pair::rate)
    }

    /// The most uneven pair, with its stronger home first.
    pub fn worst_pair(&self) -> Option<Pair> {
        let stronger_first = |&pair: &Pair| {
            let Pair { a, b, wins, draws, losses } = pair;
            if wins < losses { Pair { a: b, b: a, wins: losses, draws, losses: wins } } else { pair }
        };
        self.pairs.iter().map(stronger_first).max_by(|a, b| a.rate().total_cmp(&b.rate()))
    }

    /// How far a measured win rate near 50% may be from the true rate, as a share. It is half the width of a 95%
    /// confidence interval.
    pub fn margin(&self) -> f64 {
        let games = self.pairs.first().map_or(0, |pair| pair.wins + pair.draws + pair.losses);
        let [low, high] = Pair { draws: games, ..Pair::default() }.interval();
        (high - low) / 2.0
    }

    /// The gap between the best and the worst mean score, as a share of the larger.
    pub fn score_gap(&self) -> f64 {
        let sizes = || self.scores.iter().map(|score| score.abs());
        1.0 - sizes().fold(f64::MAX, f64::min) / sizes().fold(1e-9, f64::max)
    }

    /// Whether some pair's whole confidence interval lies outside the win rates of 35% to 65%. In a race,
    /// whether the times differ by more than 5%.
    pub fn is_unfair(&self) -> bool {
        if self.is_time_trial {
            return self.score_gap() > FAIR_TIME_GAP;
        }
        let mut intervals = self.pairs.iter().map(|pair| pair.interval());
        intervals.any(|[low, high]| low > *FAIR_WIN_RATES.end() || high < *FAIR_WIN_RATES.start())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        play::test_support::{graph, planet, without_junk},
        report::Monitor,
    };

    #[test]
    fn it_gives_the_same_results_as_playing_every_duel() {
        let world = without_junk("round5");
        // The first two homes share their neighbours, and the third has its own.
        let places = [(0, 0), (60, 1), (150, 2), (240, 1), (300, 0), (9000, 0), (9060, 1), (9150, 2)];
        let graph = graph(&world, places.map(|(x, level)| planet(&world, x, 500, level)));
        let play = PlaySettings { horizon: Seconds(3600), ..PlaySettings::default() };
        let task = Monitor::new().task("Playing", "game", None);
        let setup = DuelSetup { graph: &graph, play, runs: 40, seed: 1, task: &task };
        let homes = [0, 4, 5];
        assert_eq!(Balance::measure(&setup, &homes).unwrap().pairs, setup.round_robin(&homes).unwrap());
    }
}
