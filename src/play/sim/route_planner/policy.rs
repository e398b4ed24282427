//! A *policy* lists the planets that a plan uses, and gives each planet a few numbers that say how it acts.
//!
//! Each planet in a policy is a *participant*. A participant first captures the planets that name it as their
//! *attacker*. After that it *feeds* its *receiver*, which means that it sends energy there whenever it has
//! grown enough. Its *last move* sends everything, and is timed so that all the energy reaches the targets
//! together.

use super::problem::Problem;
use crate::{
    game::world::{Stats, rules::ArrivalLimit},
    play::{
        sim::{
            PlanetIndex,
            engine::{Branch, Upgrades},
        },
        tuning::route as tuning,
    },
};
use std::iter;

/// An index into [`Policy::participants`].
pub type ParticipantIndex = usize;

/// The value of [`Participant::feeds`] for a planet that keeps feeding until its last move.
pub const FEEDS_TO_THE_END: u8 = u8::MAX;

/// A finishing time so late that no planet makes its last move.
pub const NO_FINISH: f64 = 1e12;

/// The orders for one planet. A share is a share of the sending planet's energy cap, unless a field says
/// otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Participant {
    pub planet: PlanetIndex,

    /// The participant that captures this planet. A target has no attacker, and is captured by the planets
    /// that feed it.
    pub attacker: Option<ParticipantIndex>,
    /// An attacker captures its planets in the order of this number, lowest first.
    pub capture_order: f64,
    /// The attacker sends once it holds this share, or sooner if it already holds all that it intends to
    /// send.
    pub attack_share: f64,
    /// The energy that the attacker intends to leave on this planet, as a share of this planet's cap.
    pub capture_surplus: f64,
    /// The share that the attacker keeps, if it can.
    pub attack_keep_share: f64,

    /// The participant that this planet feeds. Following one receiver after another never leads in a circle.
    pub receiver: Option<ParticipantIndex>,
    /// The planet feeds its receiver when it holds this share. It then keeps `keep_share`.
    pub send_share: f64,
    pub keep_share: f64,
    /// After this many feeds, the planet's next move abandons it. If the number is 0, even its last capture
    /// may abandon it.
    pub feeds: u8,
    /// How long before its last move the planet stops feeding and saves up, in multiples of cap / growth
    /// seconds.
    pub saving_time: f64,
    /// The planet makes its last move this many turns earlier than it needs to.
    pub turns_early: f64,

    /// The ranks that the planet should end with, including the ranks that it starts with. It buys them as
    /// silver arrives.
    pub upgrades: Upgrades,
}

impl Participant {
    pub fn new(problem: &Problem, planet: PlanetIndex) -> Self {
        Self {
            planet,
            attacker: None,
            capture_order: 0.0,
            attack_share: tuning::FIRST_ATTACK_SHARE,
            capture_surplus: tuning::FIRST_CAPTURE_SURPLUS,
            attack_keep_share: tuning::FIRST_ATTACK_KEEP_SHARE,
            receiver: None,
            send_share: tuning::FIRST_SEND_SHARE,
            keep_share: tuning::FIRST_KEEP_SHARE,
            feeds: FEEDS_TO_THE_END,
            saving_time: tuning::FIRST_SAVING_TIME,
            turns_early: 0.0,
            upgrades: problem.start.stored_state(planet).upgrades,
        }
    }

    /// The ranks that the planet must still buy if it has `bought`, in the order in which it will buy them.
    pub fn ranks_left(&self, bought: Upgrades) -> impl Iterator<Item = Branch> + use<> {
        let wanted = self.upgrades;
        [Branch::Range, Branch::Speed].into_iter().flat_map(move |branch| {
            iter::repeat_n(branch, wanted.0[branch as usize].saturating_sub(bought.0[branch as usize]).into())
        })
    }

    /// Adds a rank for the planet to buy. Returns `false` if the rules allow no further rank in that branch.
    pub fn add_rank(&mut self, problem: &Problem, branch: Branch) -> bool {
        let has_room = self.upgrades.total() < Upgrades::limit(problem.planet(self.planet))
            && self.upgrades.has_room_in(branch);
        self.upgrades.0[branch as usize] += u8::from(has_room);
        has_room
    }

    /// The planet's stats once it has bought all its ranks.
    pub fn final_stats(&self, problem: &Problem) -> Stats {
        let ranks = self.ranks_left(problem.start.stored_state(self.planet).upgrades);
        ranks.fold(*problem.stats(self.planet), |stats, branch| branch.applied_to(stats))
    }
}

/// Orders for every planet that a plan uses.
#[derive(Clone, Debug)]
pub struct Policy {
    pub participants: Vec<Participant>,
    /// The number of targets that the policy captures. The targets are the first participants.
    pub targets: usize,
    /// The time at which the last moves should reach the targets, in seconds.
    pub finish: f64,
}

impl Policy {
    pub fn find(&self, planet: PlanetIndex) -> Option<ParticipantIndex> {
        self.participants.iter().position(|participant| participant.planet == planet)
    }

    pub fn add(&mut self, participant: Participant) -> ParticipantIndex {
        self.participants.push(participant);
        self.participants.len() - 1
    }

    /// Removes a participant. Its attacker takes over its captures, and planets that fed it now feed its
    /// receiver.
    pub fn remove(&mut self, index: ParticipantIndex) {
        let removed = self.participants.remove(index);
        let repoint = |link: Option<ParticipantIndex>, heir: Option<ParticipantIndex>| {
            let link = if link == Some(index) { heir.filter(|&heir| heir != index) } else { link };
            link.map(|link| link - usize::from(link > index))
        };
        for participant in &mut self.participants {
            participant.attacker = repoint(participant.attacker, removed.attacker);
            participant.receiver = repoint(participant.receiver, removed.receiver);
        }
    }

    /// The same policy, except that only planets whose receiver is a target feed. The others stop after their
    /// captures.
    pub fn without_relaying(mut self) -> Self {
        for participant in &mut self.participants {
            participant.receiver = participant.receiver.filter(|&receiver| receiver < self.targets);
        }
        self
    }

    /// A participant's receiver, then the receiver of that receiver, and so on.
    pub fn receivers(&self, index: ParticipantIndex) -> impl Iterator<Item = ParticipantIndex> {
        iter::successors(self.participants[index].receiver, |&receiver| self.participants[receiver].receiver)
    }

    /// Whether `index` can feed `receiver` without making a circle.
    pub fn may_feed(&self, index: ParticipantIndex, receiver: ParticipantIndex) -> bool {
        index != receiver && self.receivers(receiver).all(|later| later != index)
    }

    pub fn can_abandon(&self, problem: &Problem, index: ParticipantIndex) -> bool {
        index >= self.targets && problem.can_abandon(self.participants[index].planet)
    }

    /// Times each participant's last move. It works backwards from the finishing time, so that the moves keep
    /// to the pace and to the limit on arrivals.
    pub fn timetable(&self, problem: &Problem) -> Vec<TimetableEntry> {
        let (ArrivalLimit::EachSide(limit) | ArrivalLimit::InAll(limit)) = problem.start.rules.arrivals;
        let pace = problem.pace().0 as f64;
        let mut order: Vec<_> =
            (0..self.participants.len()).map(|index| (self.receivers(index).count(), index)).collect();
        order.sort_unstable();
        let mut timings =
            vec![TimetableEntry { last_move: f64::INFINITY, delivered_share: 0.0 }; order.len()];
        timings[..self.targets].iter_mut().for_each(|target| target.delivered_share = 1.0);
        // The departure time, the arrival time and the receiver of each last move that is already timed.
        let mut booked: Vec<(f64, f64, ParticipantIndex)> = Vec::with_capacity(order.len());
        for (_, index) in order {
            let participant = &self.participants[index];
            let Some(receiver) = participant.receiver else { continue };
            let stats = participant.final_stats(problem);
            let abandons = self.can_abandon(problem, index);
            let Some(estimate) =
                problem.estimate(participant.planet, self.participants[receiver].planet, &stats, abandons)
            else {
                continue;
            };
            let due = if receiver < self.targets { self.finish } else { timings[receiver].last_move };
            let mut leaves = due - estimate.seconds() - (participant.turns_early * pace).round();
            while leaves.is_finite() {
                let is_overlapping = |other: &&(f64, f64, _)| {
                    other.2 == receiver && other.0 < leaves + estimate.seconds() && other.1 > leaves
                };
                let overlapping = booked.iter().filter(is_overlapping).map(|other| other.0);
                if let Some(other) = booked.iter().find(|other| (other.0 - leaves).abs() < pace) {
                    leaves = other.0 - pace;
                } else if overlapping.clone().count() >= limit.max(1).into() {
                    leaves = overlapping.fold(f64::MIN, f64::max) - estimate.seconds();
                } else {
                    break;
                }
            }
            booked.push((leaves, leaves + estimate.seconds(), receiver));
            timings[index].last_move = leaves;
            if index >= self.targets {
                let usual = tuning::TYPICAL_FEED_SHARE * stats.energy_cap as f64;
                timings[index].delivered_share =
                    timings[receiver].delivered_share * estimate.arriving(usual) / usual.max(1.0);
            }
        }
        timings
    }
}

/// One participant's row in [`Policy::timetable`].
#[derive(Clone, Copy, Debug)]
pub struct TimetableEntry {
    /// The time at which the participant sends everything that it holds, in seconds.
    pub last_move: f64,
    /// The approximate share of the participant's energy that reaches a target.
    pub delivered_share: f64,
}
