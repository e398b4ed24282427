//! Choosing, among peers, a lobby in which no pair is uneven.
//!
//! Homes that can meet take each other's planets, which solo scores do not show. So each pair has a
//! belief about its win rate, which starts from the solo scores and is sharpened by duels. The search
//! keeps choosing the lobby with the least risk of an uneven pair, and duelling its most doubtful pair.

use super::{Table, candidates::Candidate};
use crate::sim::Index;

/// A pair is fair if its win rate is this close to a half. The aim is 40 to 60%, with a margin.
const TOLERANCE: f64 = 0.08;
/// The search ends at this risk, which is the expected number of uneven pairs.
const ACCEPTED_RISK: f64 = 0.08;
/// It also ends after this many duels for each pair in the lobby, or in all.
const DUELS_A_PAIR: u64 = 3500;
const MOST_DUELS: u64 = 100_000;

/// A normal distribution over a win rate, less a half.
#[derive(Clone, Copy)]
struct Belief {
    lead: f64,
    variance: f64,
    duels: u64,
}

impl Belief {
    /// `reach` is how far an opening looks. Nearer than that, the solo rate is ever less of a guide.
    fn before_duels(a: &Candidate, b: &Candidate, reach: u32) -> Self {
        let overlap = (1.0 - a.at().distance(b.at()) / (1.4 * f64::from(reach))).max(0.0);
        let (rate, variance) = a.solo_rate(b);
        Self { lead: rate - 0.5, variance: variance + (0.25 * overlap * overlap).powi(2), duels: 0 }
    }

    fn learn(&mut self, rate: f64, duels: u64) {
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
        let above = |lead: f64| 1.0 / (1.0 + (1.702 * (TOLERANCE - lead) / deviation).exp());
        above(self.lead) + above(-self.lead) + 20.0 * (self.lead.abs() - TOLERANCE).max(0.0)
    }
}

/// Each pair's risk, which is infinite where two homes are too near or the same.
struct Risks(Vec<Vec<f64>>);

impl Risks {
    fn of_joining(&self, home: usize, lobby: &[usize]) -> f64 {
        lobby.iter().map(|&member| self.0[home][member]).sum()
    }

    fn total(&self, lobby: &[usize]) -> f64 {
        (0..lobby.len()).map(|seat| self.of_joining(lobby[seat], &lobby[..seat])).sum()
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

    /// The best of `lobby` and of those grown from each home, improved by refilling a seat or two at a time.
    fn safest(&self, lobby: Vec<usize>) -> Vec<usize> {
        let players = lobby.len();
        let grown = (0..self.0.len()).map(|first| self.fill(vec![first], players));
        let mut best = self.least(lobby, grown);
        loop {
            let without = |(a, b): (usize, usize)| {
                self.fill(
                    (0..players).filter(|&seat| seat != a && seat != b).map(|seat| best[seat]).collect(),
                    players,
                )
            };
            let next = self
                .least(best.clone(), (0..players).flat_map(|a| (0..=a).map(move |b| (a, b))).map(without));
            if next == best {
                return best;
            }
            best = next;
        }
    }

    fn least(&self, first: Vec<usize>, others: impl Iterator<Item = Vec<usize>>) -> Vec<usize> {
        let keep_safer = |best: (f64, _), lobby: Vec<usize>| match self.total(&lobby) {
            risk if risk < best.0 - 1e-9 => (risk, lobby),
            _ => best,
        };
        others.fold((self.total(&first), first), keep_safer).1
    }
}

/// `players` homes at least `apart` from each other, as the first so many of `peers` must be.
pub fn match_by_duels(table: &Table, peers: &[Candidate], apart: u32, players: usize) -> Vec<Index> {
    let indices: Vec<_> = peers.iter().map(|peer| peer.index).collect();
    let reach = table.galaxy.reach.total();
    // A triangle: the belief about `a` against `b` is at [a][b], for b < a.
    let mut beliefs: Vec<Vec<_>> = (0..peers.len())
        .map(|a| (0..a).map(|b| Belief::before_duels(&peers[a], &peers[b], reach)).collect())
        .collect();
    let budget = MOST_DUELS.min(DUELS_A_PAIR * (players * (players - 1) / 2) as u64);
    let (mut lobby, mut played): (Vec<_>, _) = ((0..players).collect(), 0);
    loop {
        // Hope for untried pairs fades as the duels run out.
        let caution = (0.1 + played as f64 / budget as f64).min(1.0);
        let risk = |a: usize, b: usize| {
            let fits = a != b && peers[a].at().distance(peers[b].at()) >= apart.into();
            if fits { beliefs[a.max(b)][a.min(b)].risk(caution) } else { f64::INFINITY }
        };
        lobby = Risks((0..peers.len()).map(|a| (0..peers.len()).map(|b| risk(a, b)).collect()).collect())
            .safest(lobby);
        lobby.sort_unstable();

        let mut pairs: Vec<_> = (0..players)
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .map(|(a, b)| (lobby[a], lobby[b]))
            .collect();
        let risk: f64 = pairs.iter().map(|&(a, b)| beliefs[a][b].risk(1.0)).sum();
        if played >= budget || risk < ACCEPTED_RISK {
            return lobby.into_iter().map(|position| indices[position]).collect();
        }
        let doubt =
            |&(a, b): &(usize, usize)| beliefs[a][b].risk(1.0).min(0.5) * beliefs[a][b].variance.sqrt();
        pairs.sort_by(|a, b| doubt(b).total_cmp(&doubt(a)));
        for &(a, b) in &pairs[..pairs.len().div_ceil(28)] {
            let belief = &mut beliefs[a][b];
            let runs = (belief.duels / 2).clamp(32, 256);
            let batch = Table { runs, seed: table.seed.wrapping_sub(1 + belief.duels), ..*table };
            belief.learn(batch.duel(&indices, a, b).rate(), runs);
            played += runs;
        }
    }
}
