//! Spending openings where they decide a ranking: a cheap estimate picks the homes to play, and the
//! leaders are played again until luck has averaged out.

use super::{estimated_strength, merit::Merit, spaced};
use crate::{
    geometry::Coord,
    play::{
        sim::{PlanetGraph, PlanetIndex, PlaySettings, Variation},
        tuning::ranking as tuning,
    },
    report::{Error, Monitor, Task},
};
use rayon::prelude::*;
use std::ops::Range;

/// The mean score over some varied runs. The plain run never pauses longer than it must, and would not compare.
pub fn mean_score(
    graph: &PlanetGraph,
    play: &PlaySettings,
    home: PlanetIndex,
    runs: Range<u64>,
) -> Result<f64, Error> {
    Ok(mean_merit(graph, play, home, runs, &Monitor::new())?.score)
}

pub(super) fn mean_merit(
    graph: &PlanetGraph,
    play: &PlaySettings,
    home: PlanetIndex,
    runs: Range<u64>,
    monitor: &Monitor,
) -> Result<Merit, Error> {
    let merit =
        |run| Ok(Merit::of(&play.play_alone(graph, home, Variation::Seeded { seed: 0, run }, monitor)?));
    Ok(Merit::mean(&runs.into_par_iter().map(merit).collect::<Result<Vec<_>, Error>>()?))
}

/// One home, and how far it has been played.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    index: PlanetIndex,
    at: Coord,
    pub merit: Merit,
    pub runs: u64,
}

/// One district's homes. Methods name a home by its position in `entries`.
pub(super) struct Shortlist<'a> {
    graph: &'a PlanetGraph<'a>,
    play: &'a PlaySettings,
    task: &'a Task,
    pub entries: Vec<Entry>,
}

impl<'a> Shortlist<'a> {
    pub fn new(
        graph: &'a PlanetGraph,
        play: &'a PlaySettings,
        homes: impl Iterator<Item = PlanetIndex>,
        task: &'a Task,
    ) -> Self {
        let entries = homes.map(|index| Entry {
            index,
            at: graph.node(index).planet.at,
            merit: Merit::default(),
            runs: 0,
        });
        Self { graph, play, task, entries: entries.collect() }
    }

    /// Plays each of `chosen` until it has the runs that `wanted_runs` gives for those that it has had.
    fn play(
        &mut self,
        chosen: impl IntoIterator<Item = usize>,
        wanted_runs: impl Fn(u64) -> u64 + Sync,
    ) -> Result<(), Error> {
        let mut is_chosen = vec![false; self.entries.len()];
        chosen.into_iter().for_each(|position| is_chosen[position] = true);
        let behind = self
            .entries
            .iter_mut()
            .zip(is_chosen)
            .filter(|(entry, is_chosen)| *is_chosen && entry.runs < wanted_runs(entry.runs));
        behind.collect::<Vec<_>>().into_par_iter().try_for_each(|(entry, _)| {
            let wanted = wanted_runs(entry.runs);
            let added = wanted - entry.runs;
            let mean =
                mean_merit(self.graph, self.play, entry.index, entry.runs..wanted, self.task.monitor())?;
            entry.merit.score += (mean.score - entry.merit.score) * added as f64 / wanted as f64;
            entry.merit.seconds += (mean.seconds - entry.merit.seconds) * added as f64 / wanted as f64;
            entry.runs = wanted;
            self.task.advance(added)
        })
    }

    pub fn play_all(&mut self) -> Result<(), Error> {
        self.play(0..self.entries.len(), |_| 1)
    }

    /// The scores of homes taken evenly, whatever their estimates.
    pub fn sample(&mut self) -> Result<Vec<Merit>, Error> {
        let chosen = (0..self.entries.len()).step_by((self.entries.len() / tuning::SAMPLE_SIZE).max(1));
        self.play(chosen.clone(), |_| 1)?;
        Ok(chosen.map(|position| self.entries[position].merit).collect())
    }

    /// Plays the homes with the best estimates, enough other places to fill `rows`, and then the neighbours
    /// of the best, which share their planets.
    pub fn play_promising(&mut self, rows: usize, apart: u32) -> Result<(), Error> {
        let estimate = |entry: &Entry| {
            self.task.monitor().check().map(|()| estimated_strength(self.graph, self.play, entry.at))
        };
        let estimates: Vec<_> = self.entries.par_iter().map(estimate).collect::<Result<_, _>>()?;
        let mut order: Vec<_> = (0..estimates.len()).collect();
        order.sort_by(|&a, &b| estimates[b].total_cmp(&estimates[a]));
        let places = spaced(order.iter().copied(), apart, |&position| self.entries[position].at);
        let mut chosen: Vec<_> = places.take(rows.saturating_mul(tuning::PLACES_PER_ROW)).collect();
        chosen.extend(order.iter().take(
            (order.len() / tuning::PROMISING_DIVISOR).clamp(tuning::MIN_PROMISING, tuning::MAX_PROMISING),
        ));
        self.play(chosen, |_| 1)?;

        let best: Vec<_> = self
            .standings()
            .take(tuning::BEST_WITH_NEIGHBOURS)
            .map(|position| self.entries[position].at)
            .collect();
        let is_neighbour = |at: Coord| {
            best.iter()
                .any(|other| other.distance(at) < tuning::NEIGHBOUR_SPACINGS * self.graph.world.spacing())
        };
        let neighbours: Vec<_> =
            (0..order.len()).filter(|&position| is_neighbour(self.entries[position].at)).collect();
        self.play(neighbours, |_| 1)
    }

    /// Plays the best `rows` places again, and whichever then overtake them, until those that lead have all
    /// had their full runs.
    pub fn replay_leaders(&mut self, rows: usize, apart: u32) -> Result<(), Error> {
        loop {
            let runs = |position: usize| self.entries[position].runs;
            let places = spaced(self.standings(), apart, |&position| self.entries[position].at).take(rows);
            let leaders = places
                .chain(self.standings().take(tuning::ALWAYS_REPLAYED))
                .filter(|&position| runs(position) < tuning::FULL_RUNS);
            let runners_up =
                self.standings().take(tuning::RUNNERS_UP).filter(|&position| runs(position) == 1);
            let chosen: Vec<_> = leaders.chain(runners_up).collect();
            if chosen.is_empty() {
                return Ok(());
            }
            self.play(chosen, |runs| (runs * tuning::RUNS_GROWTH).min(tuning::FULL_RUNS))?;
        }
    }

    /// The positions of those that have played, best first.
    fn standings(&self) -> impl Iterator<Item = usize> + use<> {
        let mut order: Vec<_> =
            (0..self.entries.len()).filter(|&position| self.entries[position].runs > 0).collect();
        order.sort_by(|&a, &b| self.entries[b].merit.compare(&self.entries[a].merit));
        order.into_iter()
    }
}
