//! Chains, in which each planet captures the next alone. They are found by Dijkstra's method, on estimates.

use super::{
    amounts::{MAX_SHARE_BY_HAND, MoveEstimate, growth_time},
    problem::Problem,
};
use crate::{
    geometry::Coord,
    play::{sim::PlanetIndex, tuning::route as tuning},
};

/// Beyond this many ranges nothing arrives, under any rules.
const MAX_RANGES: f64 = 4.33;

/// How a planet comes to be owned.
#[derive(Clone, Copy, Debug)]
pub struct Hop {
    pub planet: PlanetIndex,
    /// `None` at a chain's start.
    pub from: Option<PlanetIndex>,
    /// One of `WAVES`.
    pub send_share: f64,
    pub keep_share: f64,
    pub abandons: bool,
    pub time: f64,
    /// What it holds then.
    pub energy: f64,
    /// When it is half full or, for a target, when it counts. Chains are compared by this.
    pub ready: f64,
    hops: u32,
    /// The junk that the chain has taken on.
    junk: u64,
}

impl Hop {
    /// The player's planets.
    pub fn starts(problem: &Problem) -> Vec<Self> {
        problem.owned.iter().map(|&planet| Self::start(problem, planet)).collect()
    }

    fn start(problem: &Problem, planet: PlanetIndex) -> Self {
        let energy = problem.start.stored_state(planet).energy.0 as f64;
        Self {
            planet,
            from: None,
            send_share: 0.0,
            keep_share: 0.0,
            abandons: false,
            time: 0.0,
            energy,
            ready: 0.0,
            hops: 0,
            junk: 0,
        }
    }
}

/// What kind of chain to look for.
#[derive(Clone, Copy, Debug)]
pub struct ChainOptions {
    /// Whether a planet may be abandoned to capture the next.
    pub abandons: bool,
    /// Whether the planet that starts a chain must be kept, because another chain needs it.
    pub keeps_start: bool,
    /// The seconds that each hop is taken to cost besides its own, to favour chains of few planets.
    pub hop_cost: f64,
    /// The most junk that a chain may take on.
    pub junk_room: u64,
}

impl ChainOptions {
    /// By moves alone, with no thought for junk.
    pub const PLAIN: Self = Self { abandons: false, keeps_start: false, hop_cost: 0.0, junk_room: u64::MAX };
}

/// The quickest chain to each planet that is reached before the first of some targets.
pub struct Chains {
    hops: Vec<Option<Hop>>,
    /// The planets whose chains are settled, in that order.
    pub reached: Vec<PlanetIndex>,
    pub target: Option<PlanetIndex>,
}

impl Chains {
    /// Chains from any of `starts` that pass through no planet in `avoided`.
    pub fn find(
        problem: &Problem,
        starts: &[Hop],
        avoided: &[PlanetIndex],
        targets: &[PlanetIndex],
        options: ChainOptions,
    ) -> Self {
        let mut chains = Self { hops: vec![None; problem.graph.size()], reached: Vec::new(), target: None };
        if problem.task.advance(1).is_err() {
            return chains;
        }
        let mut costs = vec![f64::INFINITY; problem.graph.size()];
        for start in starts {
            chains.hops[start.planet as usize] = Some(Hop { from: None, ..*start });
            costs[start.planet as usize] = start.ready;
        }
        let is_open =
            |index: &PlanetIndex| !avoided.contains(index) || starts.iter().any(|hop| hop.planet == *index);
        let mut open: Vec<_> = problem.graph.planets().map(|(index, planet)| (index, planet.at)).collect();
        open.retain(|(index, _)| is_open(index));

        let cheapest = |open: &[(PlanetIndex, Coord)], costs: &[f64]| {
            let open_costs = open.iter().map(|&(index, _)| costs[index as usize]).enumerate();
            open_costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
        };
        while let Some(place) = cheapest(&open, &costs).filter(|_| !problem.is_cancelled()) {
            let (planet, at) = open.swap_remove(place);
            let Some(hop) = chains.hops[planet as usize] else { break };
            chains.reached.push(planet);
            if targets.contains(&planet) {
                chains.target = Some(planet);
                break;
            }
            let sender = ChainSender::new(problem, hop, options);
            let is_near = |other: Coord| {
                let dx = f64::from(other.x) - f64::from(at.x);
                let dy = f64::from(other.y) - f64::from(at.y);
                dx * dx + dy * dy < sender.reach * sender.reach
            };
            for &(to, _) in open.iter().filter(|&&(_, other)| is_near(other)) {
                let is_start = chains.hops[to as usize].is_some_and(|hop| hop.from.is_none());
                let Some(next) = sender.hop_to(to, targets.contains(&to)).filter(|_| !is_start) else {
                    continue;
                };
                let cost = next.ready + options.hop_cost * f64::from(next.hops);
                if cost < costs[to as usize] {
                    costs[to as usize] = cost;
                    chains.hops[to as usize] = Some(next);
                }
            }
        }
        chains
    }

    /// How a planet in `reached` is.
    pub fn hop(&self, planet: PlanetIndex) -> Hop {
        self.hops[planet as usize].expect("the planet is reached")
    }

    /// The chain to a planet in `reached`, from its start.
    pub fn path(&self, planet: PlanetIndex) -> Vec<Hop> {
        let hops = std::iter::successors(Some(self.hop(planet)), |hop| Some(self.hop(hop.from?)));
        let mut path: Vec<_> = hops.collect();
        path.reverse();
        path
    }
}

/// A planet of a chain, with what all its moves have in common.
struct ChainSender<'a> {
    problem: &'a Problem<'a>,
    hop: Hop,
    abandons: bool,
    junk_room: u64,
    /// Nothing arrives from this far.
    reach: f64,
    waves: [Waves; tuning::WAVES.len()],
}

#[derive(Clone, Copy)]
struct Waves {
    send_share: f64,
    keep_share: f64,
    /// When the first leaves, and what the planet holds then.
    first: f64,
    held: f64,
    /// The time between later ones, and what each sends.
    period: f64,
    sent: f64,
}

impl<'a> ChainSender<'a> {
    fn new(problem: &'a Problem<'a>, hop: Hop, options: ChainOptions) -> Self {
        let stats = problem.stats(hop.planet);
        let rules = problem.start.rules.energy;
        let cap = stats.energy_cap as f64;
        let abandons = options.abandons
            && !(options.keeps_start && hop.from.is_none())
            && problem.can_abandon(hop.planet)
            && !problem.targets.contains(&hop.planet);
        let range =
            if abandons { stats.range.max(problem.start.abandoning(*stats).range) } else { stats.range };
        let waves = tuning::WAVES.map(|(send_share, keep_share)| Waves {
            send_share,
            keep_share,
            first: hop.time + growth_time(rules, stats, hop.energy, send_share * cap),
            held: hop.energy.max(send_share * cap),
            period: growth_time(rules, stats, keep_share * cap, send_share * cap)
                .max(problem.pace().0 as f64),
            sent: (send_share - keep_share) * cap,
        });
        Self { problem, hop, abandons, junk_room: options.junk_room, reach: MAX_RANGES * range as f64, waves }
    }

    fn hop_to(&self, to: PlanetIndex, is_target: bool) -> Option<Hop> {
        let problem = self.problem;
        let junk = self.hop.junk + problem.start.stored_state(to).junk;
        if junk > self.junk_room {
            return None;
        }
        let stats = problem.stats(to);
        let level = if is_target {
            problem.victory_energy(stats)
        } else {
            stats.energy_cap as f64 * tuning::READY_SHARE
        };
        let defenders = problem.defenders(to);
        let mut best: Option<Hop> = None;
        let mut consider = |waves: &Waves, abandons: bool, time: f64, energy: f64| {
            let ready = time + growth_time(problem.start.rules.energy, stats, energy, level);
            if ready < best.map_or(f64::INFINITY, |best| best.ready) {
                let Waves { send_share, keep_share, .. } = *waves;
                let from = Some(self.hop.planet);
                best = Some(Hop {
                    planet: to,
                    from,
                    send_share,
                    keep_share,
                    abandons,
                    time,
                    energy,
                    ready,
                    hops: self.hop.hops + 1,
                    junk,
                });
            }
        };
        let sender = problem.stats(self.hop.planet);
        let estimate = problem.estimate(self.hop.planet, to, sender, false)?;
        let final_estimate =
            self.abandons.then(|| problem.estimate(self.hop.planet, to, sender, true)).flatten();
        for waves in &self.waves {
            if let Some(estimate) =
                final_estimate.filter(|estimate| estimate.arriving(waves.held) > defenders)
            {
                consider(
                    waves,
                    true,
                    waves.first + estimate.seconds(),
                    estimate.arriving(waves.held) - defenders,
                );
            }
            // A target may be filled by waves, and any planet may be left to grow.
            for wanted in [Some(defenders), is_target.then_some(defenders + level)].into_iter().flatten() {
                if let Some((time, arrived)) = waves.deliver(&estimate, wanted) {
                    consider(waves, false, time, arrived - defenders);
                }
            }
        }
        best
    }
}

impl Waves {
    /// When more than `wanted` has arrived, and how much has.
    fn deliver(&self, estimate: &MoveEstimate, wanted: f64) -> Option<(f64, f64)> {
        let first =
            estimate.arriving(self.held * (1.0 - self.keep_share / self.send_share).min(MAX_SHARE_BY_HAND));
        if first > wanted {
            return Some((self.first + estimate.seconds(), first));
        }
        let each = estimate.arriving(self.sent);
        let more = ((wanted - first) / each).floor() + 1.0;
        let is_worthwhile = more <= tuning::MAX_WAVES
            && each >= tuning::MIN_ARRIVING_SHARE * self.sent / (self.send_share - self.keep_share);
        is_worthwhile.then(|| (self.first + more * self.period + estimate.seconds(), first + more * each))
    }
}
