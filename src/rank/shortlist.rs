//! Spending openings where they decide a ranking: a cheap guess picks the homes to play, and the
//! leaders are played again until luck has averaged out.

use super::home::spaced;
use crate::{
    geometry::Coord,
    sim::{Galaxy, Index, Play, Variation},
};
use rayon::prelude::*;
use std::ops::Range;

/// A leader's score is the mean of this many openings.
pub const FULL_RUNS: u64 = 32;
/// How many homes are played for the percentiles, and the fewest and most that are shortlisted.
const SAMPLE: usize = 150;
const SHORTLIST: (usize, usize) = (300, 700);

/// A cheap guess at a home's strength: the growth around it, counting less with distance.
pub fn promise(galaxy: &Galaxy, home: Coord) -> f64 {
    // By level from 1: the weight, and the distance at which it has halved, in planet spacings.
    const PULL: [(f64, f64); 4] = [(1.0, 1.5), (1.0, 3.0), (0.6, 5.0), (0.15, 6.0)];
    let spacing = galaxy.world.spacing().min(130.0);
    let pull = |(class, (weight, half)): (usize, (f64, f64))| -> f64 {
        let half = half * spacing;
        let near = galaxy.within(home, class, 3.0 * half);
        // Whole numbers, so that the order of the sum cannot matter.
        let growth = near.map(|node| {
            (node.stats.energy_growth as f64 * (-node.planet.at.distance(home) / half).exp2()) as u64
        });
        weight * growth.sum::<u64>() as f64
    };
    (1..).zip(PULL).map(pull).sum()
}

/// The mean score over some varied runs. The plain run is quicker, and so would not compare.
pub fn mean_score(galaxy: &Galaxy, play: &Play, home: Index, runs: Range<u64>) -> f64 {
    let scores: Vec<f64> = runs
        .into_par_iter()
        .map(|run| play.solo(galaxy, home, Variation::Seeded { seed: 0, run }).score)
        .collect();
    scores.iter().sum::<f64>() / scores.len() as f64
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Contender {
    pub index: Index,
    pub at: Coord,
    pub score: f64,
    pub runs: u64,
}

/// One district's homes, and how far each has been played.
pub(super) struct Contest<'a> {
    pub galaxy: &'a Galaxy<'a>,
    pub play: &'a Play,
    pub contenders: Vec<Contender>,
}

impl Contest<'_> {
    /// Brings each of `chosen` to the number of runs that `runs` gives for it.
    fn play(&mut self, chosen: impl IntoIterator<Item = usize>, runs: impl Fn(u64) -> u64 + Sync) {
        let mut marks = vec![false; self.contenders.len()];
        chosen.into_iter().for_each(|position| marks[position] = true);
        let behind = self
            .contenders
            .iter_mut()
            .zip(marks)
            .filter(|(contender, marked)| *marked && contender.runs < runs(contender.runs));
        behind.collect::<Vec<_>>().into_par_iter().for_each(|(contender, _)| {
            let (done, wanted) = (contender.runs, runs(contender.runs));
            let mean = mean_score(self.galaxy, self.play, contender.index, done..wanted);
            contender.score += (mean - contender.score) * (wanted - done) as f64 / wanted as f64;
            contender.runs = wanted;
        });
    }

    pub fn play_all(&mut self) {
        self.play(0..self.contenders.len(), |_| 1);
    }

    /// The scores of homes taken evenly, whatever their promise.
    pub fn sample(&mut self) -> Vec<f64> {
        let chosen = (0..self.contenders.len()).step_by((self.contenders.len() / SAMPLE).max(1));
        self.play(chosen.clone(), |_| 1);
        chosen.map(|position| self.contenders[position].score).collect()
    }

    /// Plays the most promising tenth, enough other places to fill `rows`, and then the
    /// neighbours of the best, which share their planets.
    pub fn play_shortlist(&mut self, rows: usize, apart: u32) {
        let promises: Vec<_> =
            self.contenders.par_iter().map(|contender| promise(self.galaxy, contender.at)).collect();
        let mut order: Vec<_> = (0..promises.len()).collect();
        order.sort_by(|&a, &b| promises[b].total_cmp(&promises[a]));
        let mut chosen: Vec<_> =
            spaced(order.iter().copied(), apart, |&position| self.contenders[position].at)
                .take(rows.saturating_mul(8))
                .collect();
        chosen.extend(order.iter().take((order.len() / 10).clamp(SHORTLIST.0, SHORTLIST.1)));
        self.play(chosen, |_| 1);

        let best: Vec<_> = self.standings().take(20).map(|position| self.contenders[position].at).collect();
        let is_near =
            |at: Coord| best.iter().any(|other| other.distance(at) < 3.0 * self.galaxy.world.spacing());
        let neighbours: Vec<_> =
            (0..order.len()).filter(|&position| is_near(self.contenders[position].at)).collect();
        self.play(neighbours, |_| 1);
    }

    /// Plays the best `rows` places again, and whichever then overtake them, until those that lead
    /// have all had their full runs.
    pub fn settle_leaders(&mut self, rows: usize, apart: u32) {
        loop {
            let places = spaced(self.standings(), apart, |&position| self.contenders[position].at).take(rows);
            let unsettled = |&position: &usize| self.contenders[position].runs < FULL_RUNS;
            // The best home may have had an unlucky first run, so the runners-up get a few more.
            let runners_up =
                self.standings().take(40).filter(|&position| self.contenders[position].runs == 1);
            let chosen: Vec<_> =
                places.chain(self.standings().take(4)).filter(unsettled).chain(runners_up).collect();
            if chosen.is_empty() {
                return;
            }
            self.play(chosen, |runs| (runs * 4).min(FULL_RUNS));
        }
    }

    /// The positions of those that have played, best first.
    fn standings(&self) -> impl Iterator<Item = usize> + use<> {
        let mut order: Vec<_> =
            (0..self.contenders.len()).filter(|&position| self.contenders[position].runs > 0).collect();
        order.sort_by(|&a, &b| self.contenders[b].score.total_cmp(&self.contenders[a].score));
        order.into_iter()
    }
}
