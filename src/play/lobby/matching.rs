//! Choosing, among the candidate homes, a lobby in which no pair is uneven.
//!
//! Each pair of candidates has an estimated win rate in each kind of game. The search repeats two steps. It chooses the lobby that is least
//! likely to have an uneven pair. Then it plays more games for the pair in that lobby whose win rate is least certain.
//!
//! In this file, a lobby is a list of positions in the list of candidates.

use super::{
    candidate::Candidate,
    duel::points,
    game_kinds::{GAME_KINDS, Setups},
    pairing::Pairing,
};
use crate::{play::tuning::lobby as tuning, report::Error};
use rayon::prelude::*;
use std::array;

/// After each choice of a lobby, one in this many of the lobby's pairs plays more games.
const PAIRS_PER_PAIR_PLAYED: usize = 28;

/// The number of openings after which [`match_candidates`] stops. Its last step may go a little beyond this.
pub fn matching_budget(players: usize) -> u64 {
    tuning::OPENINGS_PER_PLAYER * players as u64
}

/// For each pair, the risk that it is uneven. The risk is infinite if the two homes are too near, or are the
/// same home.
struct Risks(Vec<Vec<f64>>);

impl Risks {
    fn new(homes: usize, risk: impl Fn(usize, usize) -> f64) -> Self {
        Self((0..homes).map(|a| (0..homes).map(|b| risk(a, b)).collect()).collect())
    }

    fn of_joining(&self, home: usize, lobby: &[usize]) -> f64 {
        lobby.iter().map(|&member| self.0[home][member]).sum()
    }

    fn total(&self, lobby: &[usize]) -> f64 {
        (0..lobby.len()).map(|place| self.of_joining(lobby[place], &lobby[..place])).sum()
    }

    /// Keeps adding the home that adds the least risk, until the lobby has `players` homes.
    fn fill(&self, mut lobby: Vec<usize>, players: usize) -> Vec<usize> {
        let mut joining: Vec<_> = (0..self.0.len()).map(|home| self.of_joining(home, &lobby)).collect();
        while lobby.len() < players {
            let safest = (0..joining.len()).min_by(|&a, &b| joining[a].total_cmp(&joining[b])).unwrap_or(0);
            joining.iter_mut().zip(&self.0[safest]).for_each(|(sum, risk)| *sum += risk);
            lobby.push(safest);
        }
        lobby
    }

    /// Finds a lobby with little risk. It starts with the best of `lobby` and the lobbies that are grown from
    /// each single home, and improves that by replacing one or two homes at a time.
    fn safest(&self, lobby: Vec<usize>) -> Vec<usize> {
        let players = lobby.len();
        let grown = (0..self.0.len()).map(|first| self.fill(vec![first], players));
        let mut best = self.least_risky(lobby, grown);
        loop {
            let replacing = |(a, b): (usize, usize)| {
                let kept = (0..players).filter(|&place| place != a && place != b).map(|place| best[place]);
                self.fill(kept.collect(), players)
            };
            let places = (0..players).flat_map(|a| (0..=a).map(move |b| (a, b)));
            let next = self.least_risky(best.clone(), places.map(replacing));
            if next == best {
                return best;
            }
            best = next;
        }
    }

    /// Returns `first`, unless one of `others` has clearly less risk.
    fn least_risky(&self, first: Vec<usize>, others: impl Iterator<Item = Vec<usize>>) -> Vec<usize> {
        let mut least = self.total(&first);
        let mut best = first;
        for lobby in others {
            let risk = self.total(&lobby);
            if risk < least - 1e-9 {
                least = risk;
                best = lobby;
            }
        }
        best
    }
}

/// The candidates, and what is known of each pair.
struct Matcher<'a> {
    setups: &'a Setups<'a>,
    candidates: Vec<Candidate>,
    /// The pairings of `a` against `b` are at `[a][b]`. Only the entries with `b < a` exist.
    pairings: Vec<Vec<[Pairing; GAME_KINDS]>>,
    openings_played: u64,
}

impl Matcher<'_> {
    /// Plays about 50% more games for a pair. They are duels or games alone, whichever tells more about the
    /// pair's win rate.
    fn learn_about(&mut self, a: usize, b: usize, kind: usize) -> Result<(), Error> {
        let more_than = |runs: u64| runs + (runs / 2).clamp(16, 200);
        let runs_of = |position: usize| self.candidates[position].records[kind].runs();
        if !self.pairings[a][b][kind].needs_duels() {
            let less_played = if runs_of(a) <= runs_of(b) { a } else { b };
            return self.play_alone(less_played, kind, more_than(runs_of(less_played)));
        }
        let played = self.pairings[a][b][kind].duels.len() as u64;
        let wanted = more_than(played);
        self.play_alone(a, kind, wanted)?;
        self.play_alone(b, kind, wanted)?;
        let games = self.setups[kind]
            .games([a, b].map(|position| self.candidates[position].index), played..wanted)?;
        self.openings_played += 2 * (wanted - played);
        self.pairings[a][b][kind]
            .duels
            .extend(games.into_iter().map(|[score, other_score]| points(score, other_score)));
        self.update(a, b, kind);
        Ok(())
    }

    fn play_alone(&mut self, position: usize, kind: usize, runs: u64) -> Result<(), Error> {
        let played = self.candidates[position].records[kind].runs();
        if runs <= played {
            return Ok(());
        }
        self.candidates[position].play_until(self.setups, kind, runs)?;
        self.openings_played += runs - played;
        for other in (0..self.candidates.len()).filter(|&other| other != position) {
            self.update(position.max(other), position.min(other), kind);
        }
        Ok(())
    }

    fn update(&mut self, a: usize, b: usize, kind: usize) {
        self.pairings[a][b][kind]
            .update(&self.candidates[a].records[kind], &self.candidates[b].records[kind]);
    }
}

/// Chooses `players` of the `candidates`, at least `apart` from each other. The first `players` candidates
/// must already be that far apart.
pub fn match_candidates(
    setups: &Setups,
    candidates: Vec<Candidate>,
    apart: u32,
    players: usize,
) -> Result<Vec<Candidate>, Error> {
    let pairings = |a: usize, b: usize| {
        array::from_fn(|kind| Pairing::new(&candidates[a], &candidates[b], kind, &setups[kind]))
    };
    let row = |a: usize| (0..a).map(|b| pairings(a, b)).collect();
    let pairings = (0..candidates.len()).into_par_iter().map(row).collect();
    let mut matcher = Matcher { setups, candidates, pairings, openings_played: 0 };
    let budget = matching_budget(players);
    let mut lobby: Vec<_> = (0..players).collect();
    loop {
        let Matcher { candidates, pairings, openings_played, .. } = &matcher;
        // At first, uncertainty counts little against a pair, so that new pairs get tried. It counts more as the
        // budget runs out.
        let caution = (0.2 + *openings_played as f64 / budget as f64).min(1.0);
        let risk_of = |a: usize, b: usize, caution| {
            let weighted = pairings[a][b].iter().zip(tuning::RISK_WEIGHTS);
            weighted.map(|(pairing, weight)| weight * pairing.risk(caution)).sum::<f64>()
        };
        let risks = Risks::new(candidates.len(), |a, b| {
            let fits = a != b && candidates[a].at().distance(candidates[b].at()) >= apart.into();
            if fits { risk_of(a.max(b), a.min(b), caution) } else { f64::INFINITY }
        });
        lobby = risks.safest(lobby);
        lobby.sort_unstable();

        let places = (0..players).flat_map(|a| (0..a).map(move |b| (a, b)));
        let pairs: Vec<_> = places.map(|(a, b)| (lobby[a], lobby[b])).collect();
        let risk: f64 = pairs.iter().map(|&(a, b)| risk_of(a, b, 1.0)).sum();
        if *openings_played >= budget || risk < tuning::ACCEPTED_RISK {
            setups[0].task.advance(budget.saturating_sub(*openings_played))?;
            let seated =
                matcher.candidates.into_iter().enumerate().filter(|(position, _)| lobby.contains(position));
            return Ok(seated.map(|(_, candidate)| candidate).collect());
        }
        let doubt =
            |&(a, b, kind): &(usize, usize, usize)| tuning::RISK_WEIGHTS[kind] * pairings[a][b][kind].doubt();
        let mut doubts: Vec<_> =
            pairs.iter().flat_map(|&(a, b)| (0..GAME_KINDS).map(move |kind| (a, b, kind))).collect();
        doubts.sort_by(|first, second| doubt(second).total_cmp(&doubt(first)));
        for &(a, b, kind) in &doubts[..pairs.len().div_ceil(PAIRS_PER_PAIR_PLAYED)] {
            matcher.learn_about(a, b, kind)?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::world::Seconds,
        geometry::Rect,
        play::{
            lobby::{DuelSetup, game_kinds::game_kinds},
            rank::homes_in,
            sim::PlaySettings,
            test_support::{graph, planet, without_junk},
        },
        report::Monitor,
    };

    #[test]
    fn the_safest_lobby_is_found_where_growing_it_greedily_misleads() {
        // 0 and 1 are the best pair, and only 2, 3 and 4 all suit each other.
        let risks = Risks::new(5, |a, b| match (a.min(b), a.max(b)) {
            _ if a == b => f64::INFINITY,
            (0, 1) => 0.0,
            (2.., _) => 0.1,
            _ => 1.0,
        });
        let mut lobby = risks.safest(vec![0, 1, 2]);
        lobby.sort_unstable();
        assert_eq!(lobby, [2, 3, 4]);
    }

    #[test]
    fn homes_with_the_same_surroundings_are_matched() {
        let world = without_junk("round5").with("INIT_PERLIN_MIN", "0").unwrap();
        // Four homes, far apart. The second and the fourth each have a neighbour, and the third has two.
        let places = [-9000, -3000, -2970, 3000, 3030, 3060, 9000, 9030];
        let graph = graph(&world, places.map(|x| planet(&world, x, 500, 0)));
        let play = PlaySettings { horizon: Seconds(1800), ..PlaySettings::default() };
        let task = Monitor::new().task("Matching", "game", None);
        let setups =
            game_kinds(&play).map(|play| DuelSetup { graph: &graph, play, runs: 1, seed: 1, task: &task });

        let homes = homes_in(&graph, &Default::default(), Rect::PLANE).into_iter();
        let homes = homes.filter(|(_, home)| home.planet.at.x % 1000 == 0);
        let mut candidates: Vec<_> = homes.map(|(index, home)| Candidate::new(index, home)).collect();
        assert_eq!(candidates.len(), 4);
        for candidate in &mut candidates {
            (0..GAME_KINDS).for_each(|kind| candidate.play_until(&setups, kind, 64).unwrap());
        }
        let lobby = match_candidates(&setups, candidates, 1000, 2).unwrap();
        assert_eq!(lobby.iter().map(|candidate| candidate.at().x).collect::<Vec<_>>(), [-3000, 9000]);
    }
}
