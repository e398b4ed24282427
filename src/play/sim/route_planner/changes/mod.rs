//! The random changes that a search tries on a policy.

mod numbers;
mod participants;

use super::{
    policy::{Participant, ParticipantIndex, Policy},
    problem::Problem,
};
use crate::play::{sim::PlanetIndex, tuning::route as tuning};
use rand::RngExt;
use rand_pcg::Pcg32;

type Change = fn(&mut PolicyChanger) -> Option<()>;

/// Each kind of change, after the weight that says how often it is tried.
const CHANGES: [(u32, Change); 13] = [
    (tuning::ADJUST_CAPTURE_WEIGHT, |changer| changer.adjust_capture()),
    (tuning::ADJUST_FEEDING_WEIGHT, |changer| changer.adjust_feeding()),
    (tuning::ADJUST_ALL_FEEDING_WEIGHT, |changer| changer.adjust_all_feeding()),
    (tuning::ADJUST_FINISH_WEIGHT, |changer| changer.adjust_finish()),
    (tuning::ADD_FEEDER_WEIGHT, |changer| changer.add_feeder()),
    (tuning::ADD_RELAY_WEIGHT, |changer| changer.add_relay()),
    (tuning::ADD_FIELD_WEIGHT, |changer| changer.add_field()),
    (tuning::REMOVE_WEIGHT, |changer| changer.remove()),
    (tuning::MOVE_TO_NEIGHBOUR_WEIGHT, |changer| changer.move_to_neighbour()),
    (tuning::CHANGE_ATTACKER_WEIGHT, |changer| changer.change_attacker()),
    (tuning::CHANGE_RECEIVER_WEIGHT, |changer| changer.change_receiver()),
    (tuning::CHANGE_ABANDONING_WEIGHT, |changer| changer.change_abandoning()),
    (tuning::CHANGE_UPGRADES_WEIGHT, |changer| changer.change_upgrades()),
];

/// A copy of `policy` with one random change. `seconds` is the time that the unchanged policy takes.
pub fn changed(problem: &Problem, policy: &Policy, seconds: f64, random: &mut Pcg32) -> Policy {
    let total: u32 = CHANGES.iter().map(|(weight, _)| weight).sum();
    loop {
        let mut roll = random.random_range(0..total);
        let is_rolled = |(weight, _): &&(u32, Change)| {
            let is_rolled = roll < *weight;
            roll = roll.saturating_sub(*weight);
            is_rolled
        };
        let (_, change) = CHANGES.iter().find(is_rolled).expect("the roll is below the total");
        let mut changer = PolicyChanger { problem, policy: policy.clone(), seconds, random };
        if change(&mut changer).is_some() {
            return changer.policy;
        }
    }
}

/// Makes one change to a policy. Each method that makes a change returns `None` if the change does not apply.
struct PolicyChanger<'a> {
    problem: &'a Problem<'a>,
    policy: Policy,
    seconds: f64,
    random: &'a mut Pcg32,
}

impl PolicyChanger<'_> {
    fn chance(&mut self, chance: f64) -> bool {
        self.random.random::<f64>() < chance
    }

    /// A random number from -1 to 1, which is usually close to zero.
    fn nudge(&mut self) -> f64 {
        (2.0 * self.random.random::<f64>() - 1.0) * self.random.random::<f64>()
    }

    fn one_of<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.random_range(0..options.len())]
    }

    fn any_participant(&mut self) -> ParticipantIndex {
        self.random.random_range(0..self.policy.participants.len())
    }

    fn participant_with(&mut self, test: impl Fn(&Participant) -> bool) -> Option<ParticipantIndex> {
        let first = self.any_participant();
        let count = self.policy.participants.len();
        (first..first + count)
            .map(|participant| participant % count)
            .find(|&participant| test(&self.policy.participants[participant]))
    }

    fn any_but_a_target(&mut self) -> Option<ParticipantIndex> {
        let others = self.policy.targets..self.policy.participants.len();
        (!others.is_empty()).then(|| self.random.random_range(others))
    }

    /// The participant with the highest merit, after each merit is multiplied by a random factor. Returns
    /// `None` if no participant has a merit above zero.
    fn choose(&mut self, merit: impl Fn(&Policy, ParticipantIndex) -> f64) -> Option<ParticipantIndex> {
        let mut best = (0.0, None);
        for participant in 0..self.policy.participants.len() {
            let judged = merit(&self.policy, participant)
                * self.random.random::<f64>().powi(tuning::CHOICE_NOISE_EXPONENT);
            if judged > best.0 {
                best = (judged, Some(participant));
            }
        }
        best.1
    }

    /// A random planet near `planet` that is not yet a participant, and whose level is close to `level`.
    fn unused_near(&mut self, planet: PlanetIndex, level: u8) -> Option<PlanetIndex> {
        let level = level.saturating_add_signed(self.one_of(&tuning::LEVEL_CHANGES));
        let skipped = (tuning::MAX_SKIPPED_NEIGHBOURS * self.nudge().abs()) as usize;
        let neighbours = self.problem.neighbours(planet, level).iter().copied();
        let mut unused = neighbours.filter(|&other| self.policy.find(other).is_none());
        unused.nth(skipped).filter(|_| self.policy.participants.len() < tuning::MAX_PARTICIPANTS)
    }

    fn attacker_for(&mut self, planet: PlanetIndex) -> Option<ParticipantIndex> {
        let problem = self.problem;
        let needed = problem.defenders(planet)
            + tuning::TYPICAL_CAPTURE_SURPLUS * problem.stats(planet).energy_cap as f64;
        self.choose(|policy, participant| {
            let stats = policy.participants[participant].final_stats(problem);
            let estimate = problem.estimate(policy.participants[participant].planet, planet, &stats, false);
            let arriving = estimate.map_or(0.0, |estimate| {
                estimate.arriving(tuning::TYPICAL_ATTACK_SHARE * stats.energy_cap as f64)
            });
            if stats.energy_growth == 0 {
                0.0
            } else {
                arriving / (arriving + needed) * (arriving / stats.energy_cap as f64).sqrt()
            }
        })
    }

    fn receiver_for(&mut self, index: ParticipantIndex) -> Option<ParticipantIndex> {
        let problem = self.problem;
        let participant = self.policy.participants[index];
        let stats = participant.final_stats(problem);
        let abandons = self.policy.can_abandon(problem, index);
        let timetable = self.policy.timetable(problem);
        // Early in a plan, energy matters more for speeding up captures than for reaching a target. So the
        // share that reaches a target gets a random weight.
        let weight = self.random.random::<f64>();
        self.choose(|policy, receiver| {
            let estimate =
                problem.estimate(participant.planet, policy.participants[receiver].planet, &stats, abandons);
            let arriving = estimate.map_or(0.0, |estimate| {
                estimate.arriving(tuning::TYPICAL_FEED_SHARE * stats.energy_cap as f64)
            });
            let is_allowed =
                arriving > 0.0 && Some(receiver) != participant.receiver && policy.may_feed(index, receiver);
            if is_allowed {
                (arriving * (timetable[receiver].delivered_share + 1e-6).powf(weight)).powi(2)
            } else {
                0.0
            }
        })
    }

    /// Adds a planet to the policy, and chooses its attacker. The capture gets a random place among the
    /// attacker's other captures.
    fn add(&mut self, planet: PlanetIndex) -> Option<ParticipantIndex> {
        let mut participant = Participant::new(self.problem, planet);
        if !self.problem.owned.contains(&planet) {
            let attacker = self.attacker_for(planet)?;
            participant.attacker = Some(attacker);
            participant.capture_order = self.random_capture_order(attacker);
            participant.capture_surplus =
                tuning::MIN_ADDED_SURPLUS + tuning::ADDED_SURPLUS_SPREAD * self.nudge().abs();
            participant.attack_share = tuning::MIN_ADDED_ATTACK_SHARE
                + tuning::ADDED_ATTACK_SHARE_SPREAD * self.random.random::<f64>();
        }
        Some(self.policy.add(participant))
    }

    fn random_capture_order(&mut self, attacker: ParticipantIndex) -> f64 {
        let others =
            self.policy.participants.iter().filter(|participant| participant.attacker == Some(attacker));
        let mut orders: Vec<_> = others.map(|participant| participant.capture_order).collect();
        orders.sort_by(f64::total_cmp);
        let place = self.random.random_range(0..=orders.len());
        match (place.checked_sub(1).map(|before| orders[before]), orders.get(place)) {
            (Some(before), Some(&after)) => before.midpoint(after),
            (Some(before), None) => before + 1.0,
            (None, after) => after.map_or(0.0, |after| after - 1.0),
        }
    }
}
