//! A route's plan, and its summary: the hops, the energy that is pooled on each target, and the time.

use crate::{
    game::world::Energy,
    geometry::{Coord, Region},
    play::{rank::Opening, sim::Move},
    text::{counted, grouped},
};
use serde::{Serialize, Serializer};
use std::{collections::BTreeSet, time::Duration};

/// The quickest plan that was found for a [`RouteQuery`](super::RouteQuery). It serialises as `dfmap route` prints it.
#[derive(Clone, Debug)]
pub struct RoutePlan(pub(crate) Opening);

impl RoutePlan {
    /// The whole plan, with its [steps](Opening::steps) and the [energy that it pools](Opening::pooled).
    pub fn details(&self) -> &Opening {
        &self.0
    }

    /// The time at which the planet is captured or reinforced, or at which victory can be claimed.
    pub fn time(&self) -> Duration {
        Duration::from_secs(self.0.seconds.0)
    }

    /// The chain of planets in which each captures the next, from a starting planet to the last target to be
    /// captured.
    pub fn hops(&self) -> Vec<Coord> {
        self.0.hops()
    }

    /// A region that holds every unscanned planet that could give a quicker plan, if there are any such
    /// planets.
    pub fn still_to_scan(&self) -> Option<Region> {
        self.0.still_to_scan
    }
}

impl Serialize for RoutePlan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct WithSummary<'a> {
            #[serde(flatten)]
            opening: &'a Opening,
            hops: Vec<Coord>,
            pooled: Vec<Pooled>,
        }
        WithSummary { opening: &self.0, hops: self.hops(), pooled: self.0.pooled() }.serialize(serializer)
    }
}

/// The total energy that a plan lands on one target.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Pooled {
    pub at: Coord,
    pub energy: Energy,
    pub moves: usize,
    /// How many different planets send that energy.
    pub senders: usize,
}

impl Opening {
    /// The move that captures the planet at `at`, with its step's number.
    fn capture_of(&self, at: Coord) -> Option<(usize, &Move<Coord>)> {
        self.plan.numbered_captures().find(|(_, made)| made.to == at)
    }

    /// The chain of captures that leads to the last target to be captured, in order, with their steps' numbers.
    pub fn leading_captures(&self) -> Vec<(usize, &Move<Coord>)> {
        let of_targets = self.targets.iter().filter_map(|&at| self.capture_of(at));
        let last = of_targets.max_by_key(|(_, made)| made.arrives);
        let earlier = |&(_, made): &(usize, &Move<Coord>)| {
            self.capture_of(made.from).filter(|(_, earlier)| earlier.time < made.time)
        };
        let mut captures: Vec<_> = std::iter::successors(last, earlier).collect();
        captures.reverse();
        captures
    }

    pub fn hops(&self) -> Vec<Coord> {
        let captures = self.leading_captures();
        let start = captures.first().map(|(_, first)| first.from);
        start.into_iter().chain(captures.iter().map(|(_, made)| made.to)).collect()
    }

    /// Whether the plan is a route to a target, and not an opening that is played for a score.
    pub fn is_route(&self) -> bool {
        !self.targets.is_empty()
    }

    /// Whether the player owned `sender` from the start. `sender` must be a planet that the plan sends from.
    pub fn is_start(&self, sender: Coord) -> bool {
        self.capture_of(sender).is_none()
    }

    /// The energy that a route or a race lands on each of its targets.
    pub fn pooled(&self) -> Vec<Pooled> {
        let pooled = |&at: &Coord| {
            let moves = || self.plan.moves().filter(|made| made.to == at && made.arrives <= self.seconds);
            let senders: BTreeSet<_> = moves().map(|made| made.from).collect();
            Pooled {
                at,
                energy: moves().map(|made| made.arriving).sum(),
                moves: moves().count(),
                senders: senders.len(),
            }
        };
        self.targets.iter().map(pooled).collect()
    }

    /// The start of a sentence that says when a route or a race ends.
    pub fn arrival(&self) -> String {
        let time = self.seconds;
        match (&self.targets[..], self.reinforced_to) {
            ([target], Some(Energy::ZERO)) => format!("Secures {target} at {time}"),
            ([target], Some(energy)) => {
                format!("Reinforces {target} to at least {} energy at {time}", grouped(energy.whole_units()))
            }
            ([target], None) if !self.is_victory => format!("Takes {target} at {time}"),
            _ if self.left_to_teammates > 0 => format!("Holds your share of the targets at {time}"),
            _ => format!("Victory at {time}"),
        }
    }

    /// A route or a race, summed up in one line.
    pub fn route_summary(&self) -> String {
        let pooled = self.pooled();
        let energy: u64 = pooled.iter().map(|pooled| pooled.energy.whole_units()).sum();
        let count = |count: usize, noun| counted(count as u64, noun);
        let for_team = match self.left_to_teammates {
            0 => String::new(),
            targets => format!("; teammates must hold {}", count(targets, "other target")),
        };
        format!(
            "{}, {} energy pooled from {}, {}, {}{for_team}",
            count(self.leading_captures().len(), "hop"),
            grouped(energy),
            count(pooled.iter().map(|pooled| pooled.senders).sum(), "planet"),
            count(self.plan.moves().count(), "move"),
            count(self.plan.upgrades().count(), "upgrade"),
        )
    }
}
