//! A scheme: the planets that a plan uses, and a few numbers that say how each one acts.
//!
//! A planet first captures the planets that name it as their captor. Then it feeds its sink, whenever it has
//! grown enough. Its last move is timed so that everything reaches the targets together.

use super::course::Course;
use crate::{
    game::world::{Stats, rules::ArrivalLimit},
    play::sim::{
        PlanetIndex,
        engine::{Branch, Upgrades},
    },
};
use std::iter;

/// A place in [`Scheme::roles`].
pub type RoleIndex = usize;

/// For a planet that goes on feeding until its last move.
pub const STAYS: u8 = u8::MAX;

/// One planet's part. Shares are of the sender's cap, unless they say otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Role {
    pub planet: PlanetIndex,

    /// The role that captures it. A target has none, and falls to those that feed it.
    pub captor: Option<RoleIndex>,
    /// A captor takes its planets in the order of this.
    pub turn: f64,
    /// The captor sends once it holds this share, or sooner if it has all that it means to send.
    pub launch: f64,
    /// It means to leave this share of the captured planet's cap there.
    pub surplus: f64,
    /// The share that the captor keeps, if it can.
    pub reserve: f64,

    /// The role that it feeds. Following sinks never leads in a circle.
    pub sink: Option<RoleIndex>,
    /// It feeds when it holds the first share, and keeps the second.
    pub high: f64,
    pub low: f64,
    /// After this many feeds, the next move abandons it. With none, that may be its last capture.
    pub feeds: u8,
    /// It saves up for its last move during this many times cap / growth seconds.
    pub saving: f64,
    /// Its last move is this many turns earlier than it need be.
    pub early: f64,

    /// The ranks that it buys, as silver comes, with those that it started with.
    pub upgrades: Upgrades,
}

impl Role {
    pub fn new(course: &Course, planet: PlanetIndex) -> Self {
        Self {
            planet,
            captor: None,
            turn: 0.0,
            launch: 0.6,
            surplus: 0.15,
            reserve: 0.1,
            sink: None,
            high: 0.8,
            low: 0.2,
            feeds: STAYS,
            saving: 0.3,
            early: 0.0,
            upgrades: course.start.stored_state(planet).upgrades,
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
    pub fn add_rank(&mut self, course: &Course, branch: Branch) -> bool {
        let has_room = self.upgrades.total() < Upgrades::limit(course.planet(self.planet))
            && self.upgrades.has_room_in(branch);
        self.upgrades.0[branch as usize] += u8::from(has_room);
        has_room
    }

    /// Its stats once it has all its ranks.
    pub fn final_stats(&self, course: &Course) -> Stats {
        let ranks = self.ranks_left(course.start.stored_state(self.planet).upgrades);
        ranks.fold(*course.stats(self.planet), |stats, branch| branch.applied_to(stats))
    }
}

#[derive(Clone, Debug)]
pub struct Scheme {
    pub roles: Vec<Role>,
    /// The first this many roles are the targets that it takes.
    pub targets: usize,
    /// When the last moves are to reach the targets, in seconds.
    pub finish: f64,
}

impl Scheme {
    pub fn find(&self, planet: PlanetIndex) -> Option<RoleIndex> {
        self.roles.iter().position(|role| role.planet == planet)
    }

    pub fn add(&mut self, role: Role) -> RoleIndex {
        self.roles.push(role);
        self.roles.len() - 1
    }

    /// Its captor and its sink take over from it.
    pub fn remove(&mut self, index: RoleIndex) {
        let removed = self.roles.remove(index);
        let repoint = |link: Option<RoleIndex>, heir: Option<RoleIndex>| {
            let link = if link == Some(index) { heir.filter(|&heir| heir != index) } else { link };
            link.map(|link| link - usize::from(link > index))
        };
        for role in &mut self.roles {
            role.captor = repoint(role.captor, removed.captor);
            role.sink = repoint(role.sink, removed.sink);
        }
    }

    /// Each planet stops once it has made its captures, unless it feeds a target itself.
    pub fn without_relaying(mut self) -> Self {
        for role in &mut self.roles {
            role.sink = role.sink.filter(|&sink| sink < self.targets);
        }
        self
    }

    /// A role's sink, that one's sink, and so on.
    pub fn sinks(&self, index: RoleIndex) -> impl Iterator<Item = RoleIndex> {
        iter::successors(self.roles[index].sink, |&sink| self.roles[sink].sink)
    }

    /// Whether `index` can feed `sink` without making a circle.
    pub fn may_feed(&self, index: RoleIndex, sink: RoleIndex) -> bool {
        index != sink && self.sinks(sink).all(|later| later != index)
    }

    pub fn can_abandon(&self, course: &Course, index: RoleIndex) -> bool {
        index >= self.targets && course.can_abandon(self.roles[index].planet)
    }

    /// Works back from the finish, so that last moves keep the pace and the limit on arrivals.
    pub fn timetable(&self, course: &Course) -> Vec<Timing> {
        let (ArrivalLimit::EachSide(limit) | ArrivalLimit::InAll(limit)) = course.start.rules.arrivals;
        let pace = course.pace().0 as f64;
        let mut order: Vec<_> =
            (0..self.roles.len()).map(|index| (self.sinks(index).count(), index)).collect();
        order.sort_unstable();
        let mut timings = vec![Timing { last_move: f64::INFINITY, worth: 0.0 }; order.len()];
        timings[..self.targets].iter_mut().for_each(|target| target.worth = 1.0);
        // Each last move's departure, arrival and sink.
        let mut booked: Vec<(f64, f64, RoleIndex)> = Vec::with_capacity(order.len());
        for (_, index) in order {
            let role = &self.roles[index];
            let Some(sink) = role.sink else { continue };
            let stats = role.final_stats(course);
            let abandons = self.can_abandon(course, index);
            let Some(leg) = course.leg(role.planet, self.roles[sink].planet, &stats, abandons) else {
                continue;
            };
            let due = if sink < self.targets { self.finish } else { timings[sink].last_move };
            let mut leaves = due - leg.seconds() - (role.early * pace).round();
            while leaves.is_finite() {
                let is_overlapping = |other: &&(f64, f64, _)| {
                    other.2 == sink && other.0 < leaves + leg.seconds() && other.1 > leaves
                };
                let overlapping = booked.iter().filter(is_overlapping).map(|other| other.0);
                if let Some(other) = booked.iter().find(|other| (other.0 - leaves).abs() < pace) {
                    leaves = other.0 - pace;
                } else if overlapping.clone().count() >= limit.max(1).into() {
                    leaves = overlapping.fold(f64::MIN, f64::max) - leg.seconds();
                } else {
                    break;
                }
            }
            booked.push((leaves, leaves + leg.seconds(), sink));
            timings[index].last_move = leaves;
            if index >= self.targets {
                let usual = 0.7 * stats.energy_cap as f64;
                timings[index].worth = timings[sink].worth * leg.arriving(usual) / usual.max(1.0);
            }
        }
        timings
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// When a role sends all that it has, in seconds.
    pub last_move: f64,
    /// About what share of its energy reaches a target.
    pub worth: f64,
}
