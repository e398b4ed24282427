//! Choosing which homes to play, so that time goes to the homes that decide the ranking. A cheap estimate
//! picks the promising homes, and the leaders are then played again until their luck has averaged out.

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

/// The mean score of `home` over the varied runs that are numbered in `runs`. The plain run is left out: it
/// never pauses longer than it must, so its score is not comparable.
pub fn mean_score(
    graph: &PlanetGraph,
    play: &PlaySettings,
    home: PlanetIndex,
    runs: Range<u64>,
) -> Result<f64, Error> {
    Ok(Merit::mean(&run_merits(graph, play, home, runs, &Monitor::new())?).score)
}

/// The merit of each varied run that is numbered in `runs`.
pub(super) fn run_merits(
    graph: &PlanetGraph,
    play: &PlaySettings,
    home: PlanetIndex,
    runs: Range<u64>,
    monitor: &Monitor,
) -> Result<Vec<Merit>, Error> {
    let merit =
        |run| Ok(Merit::of(&play.play_alone(graph, home, Variation::Seeded { seed: 0, run }, monitor)?));
    runs.into_par_iter().map(merit).collect()
}

/// One home, with its mean merit over the runs that it has had so far.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    index: PlanetIndex,
    pub at: Coord,
    pub merit: Merit,
    pub run_merits: Vec<Merit>,
}

impl Entry {
    pub fn runs(&self) -> u64 {
        self.run_merits.len() as u64
    }
}

/// The homes of one district. The methods refer to a home by its position in `entries`.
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
            run_merits: Vec::new(),
        });
        Self { graph, play, task, entries: entries.collect() }
    }

    /// Plays more runs of each home in `chosen`. `wanted_runs` takes the number of runs that a home has had,
    /// and returns the number that it should have.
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
            .filter(|(entry, is_chosen)| *is_chosen && entry.runs() < wanted_runs(entry.runs()));
        behind.collect::<Vec<_>>().into_par_iter().try_for_each(|(entry, _)| {
            let runs = entry.runs()..wanted_runs(entry.runs());
            entry.run_merits.extend(run_merits(
                self.graph,
                self.play,
                entry.index,
                runs.clone(),
                self.task.monitor(),
            )?);
            entry.merit = Merit::mean(&entry.run_merits);
            self.task.advance(runs.end - runs.start)
        })
    }

    pub fn play_all(&mut self) -> Result<(), Error> {
        self.play(0..self.entries.len(), |_| 1)
    }

    /// Plays an even sample of the homes, whatever their estimates, and returns their positions.
    pub fn sample(&mut self) -> Result<Vec<usize>, Error> {
        let chosen = (0..self.entries.len()).step_by((self.entries.len() / tuning::SAMPLE_SIZE).max(1));
        self.play(chosen.clone(), |_| 1)?;
        Ok(chosen.collect())
    }

    /// Plays the homes with the best estimates, and enough well-spaced homes to fill `rows`. Then plays the
    /// neighbours of the best homes, because neighbours share the same planets.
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

    /// Plays the best `rows` homes again, and then any homes that overtake them, until every leading home has
    /// had `full_runs`.
    pub fn replay_leaders(&mut self, rows: usize, apart: u32, full_runs: u64) -> Result<(), Error> {
        loop {
            let runs = |position: usize| self.entries[position].runs();
            let places = spaced(self.standings(), apart, |&position| self.entries[position].at).take(rows);
            let leaders = places
                .chain(self.standings().take(tuning::ALWAYS_REPLAYED))
                .filter(|&position| runs(position) < full_runs);
            let runners_up =
                self.standings().take(tuning::RUNNERS_UP).filter(|&position| runs(position) == 1);
            let chosen: Vec<_> = leaders.chain(runners_up).collect();
            if chosen.is_empty() {
                return Ok(());
            }
            self.play(chosen, |runs| (runs * tuning::RUNS_GROWTH).min(full_runs))?;
        }
    }

    /// The positions of the homes that have been played, best first.
    fn standings(&self) -> impl Iterator<Item = usize> + use<> {
        let mut order: Vec<_> =
            (0..self.entries.len()).filter(|&position| self.entries[position].runs() > 0).collect();
        order.sort_by(|&a, &b| self.entries[b].merit.compare(&self.entries[a].merit));
        order.into_iter()
    }
}
