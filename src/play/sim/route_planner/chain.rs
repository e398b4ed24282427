//! Finding *chains*, in which each planet captures the next without help. Dijkstra's algorithm finds the
//! quickest chains, using estimated times. A planet that cannot capture the next in one move sends a series
//! of moves, called *waves*.

use super::{
    amounts::{MAX_SHARE_BY_HAND, MoveEstimate, growth_time},
    problem::Problem,
};
use crate::{
    geometry::Coord,
    play::{
        sim::{PLAYER, PlanetIndex},
        tuning::route as tuning,
    },
};

/// Nothing arrives from beyond this many of the sender's ranges, under any rules.
const MAX_RANGES: f64 = 4.33;

/// One planet of a chain, and how that planet is captured.
#[derive(Clone, Copy, Debug)]
pub struct Hop {
    pub planet: PlanetIndex,
    /// The planet that captures this planet, or `None` at the start of a chain.
    pub from: Option<PlanetIndex>,
    /// The share of its cap at which `from` sends a wave. With `keep_share`, this is one pair from
    /// [`tuning::WAVES`].
    pub send_share: f64,
    pub keep_share: f64,
    pub abandons: bool,
    pub time: f64,
    /// The energy that the planet holds at `time`, when the chain has taken it.
    pub energy: f64,
    /// The time at which the planet is half full or, for a target, holds enough energy to count. Chains are
    /// compared by this time.
    pub ready: f64,
    hops: u32,
    /// The junk that the chain has taken on so far.
    junk: u64,
}

impl Hop {
    /// A first hop for each planet that the player starts with.
    pub fn starts(problem: &Problem) -> Vec<Self> {
        problem.owned.iter().map(|&planet| Self::start(problem, planet)).collect()
    }

    fn start(problem: &Problem, planet: PlanetIndex) -> Self {
        let now = problem.start.stored_state(planet);
        let state = if now.owner == Some(PLAYER) { now } else { problem.start.final_state(planet) };
        let time = state.updated.0 as f64;
        Self {
            planet,
            from: None,
            send_share: 0.0,
            keep_share: 0.0,
            abandons: false,
            time,
            energy: state.energy.0 as f64,
            ready: time,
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
    /// Extra seconds that are counted for each hop, to favour chains with few planets.
    pub hop_cost: f64,
    /// The most junk that a chain may take on.
    pub junk_room: u64,
}

impl ChainOptions {
    /// Chains that abandon no planet and ignore the junk limit.
    pub const PLAIN: Self = Self { abandons: false, keeps_start: false, hop_cost: 0.0, junk_room: u64::MAX };
}

/// The quickest chain to each planet. The search stops when it reaches the first target.
pub struct Chains {
    hops: Vec<Option<Hop>>,
    /// The planets whose quickest chains are known, in the order in which they were reached.
    pub reached: Vec<PlanetIndex>,
    pub target: Option<PlanetIndex>,
}

impl Chains {
    /// Finds the chains that begin at any of `starts`, and that pass through no planet in `avoided`.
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

    /// The last hop of the chain to `planet`, which must be in `reached`.
    pub fn hop(&self, planet: PlanetIndex) -> Hop {
        self.hops[planet as usize].expect("the planet is reached")
    }

    /// The whole chain to `planet`, which must be in `reached`.
    pub fn path(&self, planet: PlanetIndex) -> Vec<Hop> {
        let hops = std::iter::successors(Some(self.hop(planet)), |hop| Some(self.hop(hop.from?)));
        let mut path: Vec<_> = hops.collect();
        path.reverse();
        path
    }
}

/// A planet of a chain, with the numbers that are the same for all its possible moves.
struct ChainSender<'a> {
    problem: &'a Problem<'a>,
    hop: Hop,
    abandons: bool,
    junk_room: u64,
    /// The distance beyond which nothing arrives.
    reach: f64,
    waves: [Waves; tuning::WAVES.len()],
}

/// A series of moves from one planet, which sends whenever it reaches `send_share` of its cap.
#[derive(Clone, Copy)]
struct Waves {
    send_share: f64,
    keep_share: f64,
    /// The time at which the first wave leaves. `held` is the planet's energy at that time.
    first: f64,
    held: f64,
    /// The time between later waves. `sent` is the energy that each later wave sends.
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
            && !problem.targets().contains(&hop.planet);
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
            // A captured planet can be left to grow. A target can also be filled by further waves.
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
    /// The time at which more than `wanted` has arrived, and the energy that has arrived by then. Returns
    /// `None` if the waves are too small to be worth sending.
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
