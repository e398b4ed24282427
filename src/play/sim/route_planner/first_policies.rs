//! The policies that a search starts from. The search makes only small changes, which cannot turn one path
//! across the map into another, so it must start from several different paths.

use super::{
    chain::{ChainOptions, Chains, Hop},
    policy::{FEEDS_TO_THE_END, NO_FINISH, Participant, ParticipantIndex, Policy},
    problem::Problem,
};
use crate::{
    game::world::PlanetType,
    play::{
        sim::{PLAYER, PlanetIndex, engine::Branch},
        tuning::route as tuning,
    },
};

/// A cost for each hop that outweighs any time, so that the chain with the fewest hops wins.
const FEWEST_HOPS: f64 = 1e8;

/// Builds the first policies from the quickest chains.
pub struct FirstPolicies<'a> {
    problem: &'a Problem<'a>,
    /// The quickest chains from the player's starting planets.
    chains: Chains,
    options: ChainOptions,
}

impl<'a> FirstPolicies<'a> {
    pub fn new(problem: &'a Problem<'a>, abandons: bool) -> Self {
        let junk_room = if problem.may_abandon { u64::MAX } else { problem.start.junk_room(PLAYER) };
        let options = ChainOptions { abandons, junk_room, ..ChainOptions::PLAIN };
        let builder = Self::with_options(problem, options);
        if builder.chains.target.is_some() || problem.may_abandon {
            return builder;
        }
        // The quickest chains may have used up the room for junk, so try the chains with the fewest planets.
        Self::with_options(problem, ChainOptions { hop_cost: FEWEST_HOPS, ..options })
    }

    pub fn with_options(problem: &'a Problem<'a>, options: ChainOptions) -> Self {
        let starts = Hop::starts(problem);
        let mut wanted = problem.targets().to_vec();
        wanted.retain(|target| !problem.owned.contains(target));
        Self { problem, chains: Chains::find(problem, &starts, &[], &wanted, options), options }
    }

    /// The quickest chain to a target that the player does not own.
    pub fn quickest_path(&self) -> Option<Vec<Hop>> {
        Some(self.chains.path(self.chains.target?))
    }

    /// Whether the player has room for all the junk of the [direct](Self::direct) policy.
    pub fn has_junk_room(&self) -> bool {
        let start = &self.problem.start;
        let participants = self.direct().into_iter().flat_map(|policy| policy.participants);
        participants.map(|participant| start.stored_state(participant.planet).junk).sum::<u64>()
            <= start.junk_room(PLAYER)
    }

    /// A policy that follows the quickest chain to a target, and then chains to any further targets that are
    /// needed.
    pub fn direct(&self) -> Option<Policy> {
        let mut draft = PolicyDraft::new(self.problem);
        if draft.lacks_targets() {
            draft.add_path(self.quickest_path()?);
        }
        draft.complete(self.options)
    }

    /// The `count` strongest planets that can be reached early, best first.
    pub fn waypoints(&self, count: usize) -> Vec<PlanetIndex> {
        let problem = self.problem;
        let merit = |planet: PlanetIndex| {
            let stats = problem.stats(planet);
            let distances = problem.targets().iter().map(|&target| problem.distance(planet, target));
            let flight = 100.0 * distances.fold(f64::INFINITY, f64::min) / stats.speed.max(1) as f64;
            (stats.range as f64 * stats.energy_cap as f64).cbrt() / (self.chains.hop(planet).ready + flight)
        };
        let others = self.chains.reached.iter().filter(|planet| !problem.targets().contains(planet));
        let mut planets: Vec<_> = others.map(|&planet| (merit(planet), planet)).collect();
        planets.sort_by(|a, b| b.0.total_cmp(&a.0));
        planets.into_iter().take(count).map(|(_, planet)| planet).collect()
    }

    /// A policy whose chain passes through `waypoint`.
    pub fn through(&self, waypoint: PlanetIndex) -> Option<Policy> {
        let mut draft = PolicyDraft::new(self.problem);
        draft.add_path(self.chains.path(waypoint));
        draft.reach_target(&[self.chains.hop(waypoint)], self.options)?;
        draft.complete(self.options)
    }

    /// A policy with a chain to `base`. The base buys range with the silver of nearby asteroid fields, and
    /// then attacks a target from afar.
    pub fn shooting_from(&self, base: PlanetIndex) -> Option<Policy> {
        let problem = self.problem;
        let mut draft = PolicyDraft::new(problem);
        draft.add_path(self.chains.path(base));
        let unowned = problem.targets().iter().copied().filter(|target| !problem.owned.contains(target));
        let target =
            unowned.min_by(|&a, &b| problem.distance(base, a).total_cmp(&problem.distance(base, b)))?;
        let base_participant = draft.participant(base);
        let target_participant = draft.participant(target);
        draft.participants[base_participant].receiver = Some(target_participant);
        draft.participants[base_participant].send_share = tuning::BASE_SEND_SHARE;

        let mut has_ranks = false;
        while draft.participants[base_participant].add_rank(problem, Branch::Range) {
            has_ranks = true;
        }
        for field in self.fields_for(base).into_iter().filter(|_| has_ranks) {
            let field_participant = match draft.find(field) {
                Some(participant) => participant,
                None => draft.add_side_path(self.chains.path(field), base_participant),
            };
            draft.participants[field_participant].feeds = FEEDS_TO_THE_END;
        }
        draft.complete(self.options)
    }

    fn fields_for(&self, base: PlanetIndex) -> Vec<PlanetIndex> {
        let problem = self.problem;
        let is_near_field = |&planet: &PlanetIndex| {
            problem.planet(planet).kind == PlanetType::AsteroidField
                && !problem.targets().contains(&planet)
                && problem.distance(planet, base) < tuning::FIELD_RANGES * problem.stats(planet).range as f64
        };
        let mut fields: Vec<_> = self.chains.reached.iter().copied().filter(is_near_field).collect();
        fields.sort_by_key(|&field| std::cmp::Reverse(problem.stats(field).silver_growth));
        fields.truncate(tuning::FIELDS_PER_BASE);
        fields
    }
}

/// A policy that is being built. Unlike in a finished policy, the targets may be anywhere among the
/// participants.
struct PolicyDraft<'a> {
    problem: &'a Problem<'a>,
    participants: Vec<Participant>,
    /// The hops of all the chains so far.
    hops: Vec<Hop>,
}

impl<'a> PolicyDraft<'a> {
    fn new(problem: &'a Problem<'a>) -> Self {
        let held = problem.targets().iter().filter(|target| problem.owned.contains(target));
        Self {
            problem,
            participants: held
                .take(problem.condition.required)
                .map(|&target| Participant::new(problem, target))
                .collect(),
            hops: Hop::starts(problem),
        }
    }

    fn find(&self, planet: PlanetIndex) -> Option<ParticipantIndex> {
        self.participants.iter().position(|participant| participant.planet == planet)
    }

    fn participant(&mut self, planet: PlanetIndex) -> ParticipantIndex {
        self.find(planet).unwrap_or_else(|| {
            self.participants.push(Participant::new(self.problem, planet));
            self.participants.len() - 1
        })
    }

    fn is_target(&self, participant: ParticipantIndex) -> bool {
        self.problem.targets().contains(&self.participants[participant].planet)
    }

    fn lacks_targets(&self) -> bool {
        let count = (0..self.participants.len()).filter(|&participant| self.is_target(participant)).count();
        count < self.problem.condition.required
    }

    /// Adds a chain. Each planet of the path captures the next planet, and then feeds it.
    fn add_path(&mut self, path: Vec<Hop>) {
        for hop in path {
            let Some(from) = hop.from.map(|from| self.participant(from)) else { continue };
            let to = self.participant(hop.planet);
            self.hops.push(hop);
            if self.is_target(to) {
                (self.participants[from].send_share, self.participants[from].keep_share) =
                    (hop.send_share, hop.keep_share);
            } else {
                // A capture that abandons its sender must be the sender's last, so captures that are added
                // later go before it.
                let capture_order = self.participants.len() as f64
                    * if self.participants[from].feeds == 0 { -1.0 } else { 1.0 };
                let participant = self.participants[to];
                self.participants[to] = Participant {
                    attacker: Some(from),
                    capture_order,
                    attack_share: hop.send_share,
                    capture_surplus: tuning::CHAIN_CAPTURE_SURPLUS,
                    attack_keep_share: hop.keep_share,
                    ..participant
                };
            }
            if self.participants[from].receiver.is_none() {
                self.participants[from].receiver = Some(to);
                if hop.abandons {
                    self.participants[from].feeds = 0;
                }
            } else if self.is_target(to) {
                // The sender already feeds another target. Once that target is full, energy passes on to this
                // target.
                let receivers =
                    std::iter::successors(Some(from), |&participant| self.participants[participant].receiver);
                let last = receivers.last().unwrap_or(from);
                self.participants[last].receiver = Some(to);
            }
        }
    }

    /// Adds the planets of `path` that are not yet participants, and makes them feed `receiver`. Returns the
    /// participant at the end of the path.
    fn add_side_path(&mut self, path: Vec<Hop>, receiver: ParticipantIndex) -> ParticipantIndex {
        let mut last = receiver;
        for hop in path {
            if let Some(participant) = self.find(hop.planet) {
                last = participant;
                continue;
            }
            let attacker = hop.from.map(|_| last);
            last = self.participant(hop.planet);
            let participant = self.participants[last];
            self.participants[last] = Participant {
                attacker,
                capture_order: NO_FINISH,
                attack_share: hop.send_share,
                capture_surplus: tuning::FIELD_CAPTURE_SURPLUS,
                receiver: Some(receiver),
                ..participant
            };
            if let Some(attacker) = attacker {
                self.participants[attacker].feeds = FEEDS_TO_THE_END;
            }
        }
        last
    }

    fn reach_target(&mut self, starts: &[Hop], options: ChainOptions) -> Option<()> {
        let used: Vec<_> = self
            .participants
            .iter()
            .map(|participant| participant.planet)
            .chain(self.problem.owned.iter().copied())
            .collect();
        let wanted: Vec<_> =
            self.problem.targets().iter().copied().filter(|target| !used.contains(target)).collect();
        let chains = Chains::find(self.problem, starts, &used, &wanted, options);
        self.add_path(chains.path(chains.target?));
        Some(())
    }

    /// Finishes the policy: adds chains to any further targets that are needed, and moves the targets to the
    /// front.
    fn complete(mut self, options: ChainOptions) -> Option<Policy> {
        while self.lacks_targets() {
            let mut starts = self.hops.clone();
            starts.retain(|hop| self.problem.stats(hop.planet).energy_growth > 0);
            self.reach_target(&starts, ChainOptions { keeps_start: true, ..options })?;
        }
        let mut order: Vec<_> = (0..self.participants.len()).collect();
        order.sort_by_key(|&participant| !self.is_target(participant));
        let renumbered =
            |link: Option<ParticipantIndex>| order.iter().position(|&participant| Some(participant) == link);
        let participant = |&old: &ParticipantIndex| {
            let participant = self.participants[old];
            Participant {
                attacker: renumbered(participant.attacker),
                receiver: renumbered(participant.receiver),
                ..participant
            }
        };
        let targets = order.iter().filter(|&&participant| self.is_target(participant)).count();
        Some(Policy { participants: order.iter().map(participant).collect(), targets, finish: NO_FINISH })
    }
}
