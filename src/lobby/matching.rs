//! Choosing, among candidates, a lobby in which no pair is uneven.
//!
//! Homes that can meet take each other's planets, which scores from playing alone do not show. So each
//! pair has an estimate of its win rate, which starts from those scores and is sharpened by duels. The
//! search keeps choosing the lobby with the least risk of an uneven pair, and duelling its most doubtful pair.
//!
//! Here a lobby is a list of positions among the candidates.

use super::{DuelSetup, candidates::Candidate};
use crate::Error;

/// A pair is fair if its win rate is this close to a half. The aim is 40 to 60%, with a margin.
const TOLERANCE: f64 = 0.08;
/// The search ends at this risk, which is the expected number of uneven pairs.
const ACCEPTED_RISK: f64 = 0.08;
/// It also ends after this many duels for each pair in the lobby, or in all.
const DUELS_A_PAIR: u64 = 3500;
const MAX_DUELS: u64 = 100_000;
/// Between two choices of a lobby, one pair in this many is duelled.
const PAIRS_A_DUELLED_ONE: usize = 28;

/// A normal distribution over a pair's win rate.
#[derive(Clone, Copy)]
struct RateEstimate {
    /// The mean, less a half.
    lead: f64,
    variance: f64,
    duels: u64,
}

impl RateEstimate {
    /// `reach` is how far an opening looks. Nearer than that, playing alone is ever less of a guide.
    fn before_duels(a: &Candidate, b: &Candidate, reach: u32) -> Self {
        let overlap = (1.0 - a.at().distance(b.at()) / (1.4 * f64::from(reach))).max(0.0);
        let (rate, variance) = a.rate_without_meeting(b);
        Self { lead: rate - 0.5, variance: variance + (0.25 * overlap * overlap).powi(2), duels: 0 }
    }

    fn update(&mut self, rate: f64, duels: u64) {
        let weight = self.variance / (self.variance + 0.25 / duels as f64);
        self.lead += weight * (rate - 0.5 - self.lead);
        self.variance *= 1.0 - weight;
        self.duels += duels;
    }

    /// The chance that the pair is uneven, if only the share `caution` of the variance is counted.
    /// Beyond the tolerance it goes on rising, so that the less uneven of two bad pairs is preferred.
    fn risk(self, caution: f64) -> f64 {
        let deviation = (caution * self.variance + 1e-4).sqrt();
        // The logistic curve that is closest to the normal one.
        let chance_above = |lead: f64| 1.0 / (1.0 + (1.702 * (TOLERANCE - lead) / deviation).exp());
        chance_above(self.lead) + chance_above(-self.lead) + 20.0 * (self.lead.abs() - TOLERANCE).max(0.0)
    }

    /// How much more duels could change the choice of a lobby.
    fn doubt(self) -> f64 {
        self.risk(1.0).min(0.5) * self.variance.sqrt()
    }
}

/// Each pair's risk, which is infinite where two homes are too near or the same.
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

    /// Adds the safest home until there are `players`.
    fn fill(&self, mut lobby: Vec<usize>, players: usize) -> Vec<usize> {
        let mut joining: Vec<_> = (0..self.0.len()).map(|home| self.of_joining(home, &lobby)).collect();
        while lobby.len() < players {
            let safest = (0..joining.len()).min_by(|&a, &b| joining[a].total_cmp(&joining[b])).unwrap_or(0);
            joining.iter_mut().zip(&self.0[safest]).for_each(|(sum, risk)| *sum += risk);
            lobby.push(safest);
        }
        lobby
    }

    /// The best of `lobby` and of those grown from each home, improved by replacing one or two homes at a time.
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

    /// `first`, unless one of `others` is clearly safer.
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

/// `players` of `candidates` that are at least `apart` from each other, as the first so many must be.
pub fn match_by_duels<'c>(
    setup: &DuelSetup,
    candidates: &'c [Candidate],
    apart: u32,
    players: usize,
) -> Result<Vec<&'c Candidate>, Error> {
    let indices: Vec<_> = candidates.iter().map(|candidate| candidate.index).collect();
    let reach = setup.graph.reach.total();
    // A triangle: the estimate for `a` against `b` is at [a][b], for b < a.
    let row = |a: usize| {
        (0..a).map(|b| RateEstimate::before_duels(&candidates[a], &candidates[b], reach)).collect()
    };
    let mut estimates: Vec<Vec<_>> = (0..candidates.len()).map(row).collect();
    let budget = MAX_DUELS.min(DUELS_A_PAIR * (players * (players - 1) / 2) as u64);
    let mut lobby: Vec<_> = (0..players).collect();
    let mut played = 0;
    loop {
        // Untried pairs get the benefit of the doubt, but less as the duels run out.
        let caution = (0.1 + played as f64 / budget as f64).min(1.0);
        let risks = Risks::new(candidates.len(), |a, b| {
            let fits = a != b && candidates[a].at().distance(candidates[b].at()) >= apart.into();
            if fits { estimates[a.max(b)][a.min(b)].risk(caution) } else { f64::INFINITY }
        });
        lobby = risks.safest(lobby);
        lobby.sort_unstable();

        let places = (0..players).flat_map(|a| (0..a).map(move |b| (a, b)));
        let mut pairs: Vec<_> = places.map(|(a, b)| (lobby[a], lobby[b])).collect();
        let risk: f64 = pairs.iter().map(|&(a, b)| estimates[a][b].risk(1.0)).sum();
        if played >= budget || risk < ACCEPTED_RISK {
            return Ok(lobby.into_iter().map(|position| &candidates[position]).collect());
        }
        let doubt = |&(a, b): &(usize, usize)| estimates[a][b].doubt();
        pairs.sort_by(|first, second| doubt(second).total_cmp(&doubt(first)));
        for &(a, b) in &pairs[..pairs.len().div_ceil(PAIRS_A_DUELLED_ONE)] {
            let estimate = &mut estimates[a][b];
            let runs = (estimate.duels / 2).clamp(32, 256);
            let fresh = DuelSetup { runs, seed: setup.seed.wrapping_sub(1 + estimate.duels), ..*setup };
            estimate.update(fresh.duel(&indices, a, b)?.rate(), runs);
            played += runs;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Monitor,
        geometry::Rect,
        rank::homes_in,
        sim::PlaySettings,
        test_support::{graph, planet, without_junk},
        world::Seconds,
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
        let setup = DuelSetup { graph: &graph, play, runs: 1, seed: 1, task: &task };

        let homes = homes_in(&graph, &Default::default(), Rect::PLANE).into_iter();
        let homes = homes.filter(|(_, home)| home.planet.at.x % 1000 == 0);
        let mut candidates: Vec<_> = homes.map(|(index, home)| Candidate::new(index, home)).collect();
        assert_eq!(candidates.len(), 4);
        candidates.iter_mut().for_each(|candidate| candidate.play_until(&setup, 64).unwrap());
        let lobby = match_by_duels(&setup, &candidates, 1000, 2).unwrap();
        assert_eq!(lobby.iter().map(|candidate| candidate.at().x).collect::<Vec<_>>(), [-3000, 9000]);
    }
}
