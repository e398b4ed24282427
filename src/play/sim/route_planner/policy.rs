//! A policy: the planets that a plan uses, and a few numbers that say how each one acts.
//!
//! A planet first captures the planets that name it as their attacker. Then it feeds its receiver, whenever it has
//! grown enough. Its last move is timed so that everything reaches the targets together.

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

/// A place in [`Policy::participants`].
pub type ParticipantIndex = usize;

/// For a planet that goes on feeding until its last move.
pub const FEEDS_TO_THE_END: u8 = u8::MAX;

/// One planet's part. Shares are of the sender's cap, unless they say otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Participant {
    pub planet: PlanetIndex,

    /// The participant that captures it. A target has none, and falls to those that feed it.
    pub attacker: Option<ParticipantIndex>,
    /// A attacker takes its planets in the order of this.
    pub capture_order: f64,
    /// The attacker sends once it holds this share, or sooner if it has all that it means to send.
    pub attack_share: f64,
    /// It means to leave this share of the captured planet's cap there.
    pub capture_surplus: f64,
    /// The share that the attacker keeps, if it can.
    pub attack_keep_share: f64,

    /// The participant that it feeds. Following receivers never leads in a circle.
    pub receiver: Option<ParticipantIndex>,
    /// It feeds when it holds the first share, and keeps the second.
    pub send_share: f64,
    pub keep_share: f64,
    /// After this many feeds, the next move abandons it. With none, that may be its last capture.
    pub feeds: u8,
    /// It saves up for its last move during this many times cap / growth seconds.
    pub saving_time: f64,
    /// Its last move is this many turns earlier than it need be.
    pub turns_early: f64,

    /// The ranks that it buys, as silver comes, with those that it started with.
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

    /// The ranks that it has yet to buy, if it has `bought` these, in the order in which it will.
    pub fn ranks_left(&self, bought: Upgrades) -> impl Iterator<Item = Branch> + use<> {
        let wanted = self.upgrades;
        [Branch::Range, Branch::Speed].into_iter().flat_map(move |branch| {
            iter::repeat_n(branch, wanted.0[branch as usize].saturating_sub(bought.0[branch as usize]).into())
        })
    }

    /// Adds a rank to those that it buys, if the rules allow one.
    pub fn add_rank(&mut self, problem: &Problem, branch: Branch) -> bool {
        let has_room = self.upgrades.total() < Upgrades::limit(problem.planet(self.planet))
            && self.upgrades.has_room_in(branch);
        self.upgrades.0[branch as usize] += u8::from(has_room);
        has_room
    }

    /// Its stats once it has all its ranks.
    pub fn final_stats(&self, problem: &Problem) -> Stats {
        let ranks = self.ranks_left(problem.start.stored_state(self.planet).upgrades);
        ranks.fold(*problem.stats(self.planet), |stats, branch| branch.applied_to(stats))
    }
}

#[derive(Clone, Debug)]
pub struct Policy {
    pub participants: Vec<Participant>,
    /// The first this many participants are the targets that it takes.
    pub targets: usize,
    /// When the last moves are to reach the targets, in seconds.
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

    /// Its attacker and its receiver take over from it.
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

    /// Each planet stops once it has made its captures, unless it feeds a target itself.
    pub fn without_relaying(mut self) -> Self {
        for participant in &mut self.participants {
            participant.receiver = participant.receiver.filter(|&receiver| receiver < self.targets);
        }
        self
    }

    /// A participant's receiver, that one's receiver, and so on.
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

    /// Works back from the finish, so that last moves keep the pace and the limit on arrivals.
    pub fn timetable(&self, problem: &Problem) -> Vec<TimetableEntry> {
        let (ArrivalLimit::EachSide(limit) | ArrivalLimit::InAll(limit)) = problem.start.rules.arrivals;
        let pace = problem.pace().0 as f64;
        let mut order: Vec<_> =
            (0..self.participants.len()).map(|index| (self.receivers(index).count(), index)).collect();
        order.sort_unstable();
        let mut timings =
            vec![TimetableEntry { last_move: f64::INFINITY, delivered_share: 0.0 }; order.len()];
        timings[..self.targets].iter_mut().for_each(|target| target.delivered_share = 1.0);
        // Each last move's departure, arrival and receiver.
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

#[derive(Clone, Copy, Debug)]
pub struct TimetableEntry {
    /// When a participant sends all that it has, in seconds.
    pub last_move: f64,
    /// About what share of its energy reaches a target.
    pub delivered_share: f64,
}
