//! Adding the player's other planets to a first policy.

use super::{
    policy::{Participant, Policy},
    problem::Problem,
};
use crate::play::{
    sim::{PLAYER, PlanetIndex},
    tuning::route as tuning,
};

/// One of the player's planets that is not yet a participant, with the best receiver that has been found for it.
struct Helper {
    planet: PlanetIndex,
    receiver: usize,
    /// The share of the planet's energy that would reach a target through that receiver.
    share: f64,
}

impl Policy {
    fn unused_planets(&self, problem: &Problem) -> impl Iterator<Item = PlanetIndex> {
        problem.owned.iter().copied().filter(|&planet| self.find(planet).is_none())
    }

    /// A copy in which the player's other planets also feed the targets, each along the path that loses least. Returns
    /// `None` if no other planet can help.
    pub fn with_feeders(&self, problem: &Problem) -> Option<Self> {
        let mut policy = self.clone();
        let mut helpers: Vec<_> =
            self.unused_planets(problem).map(|planet| Helper { planet, receiver: 0, share: 0.0 }).collect();
        let offer = |helpers: &mut [Helper], planet: PlanetIndex, receiver: usize, onward_share: f64| {
            for helper in helpers {
                let stats = problem.stats(helper.planet);
                let usual = tuning::TYPICAL_FEED_SHARE * stats.energy_cap as f64;
                let arriving = problem
                    .estimate(helper.planet, planet, stats, false)
                    .map_or(0.0, |to| to.arriving(usual));
                let share = onward_share * arriving / usual.max(1.0);
                if share > helper.share {
                    (helper.receiver, helper.share) = (receiver, share);
                }
            }
        };
        for (receiver, entry) in self.timetable(problem).into_iter().enumerate() {
            offer(&mut helpers, self.participants[receiver].planet, receiver, entry.delivered_share);
        }
        while policy.participants.len() < tuning::MAX_PARTICIPANTS {
            let best = (0..helpers.len()).max_by(|&a, &b| helpers[a].share.total_cmp(&helpers[b].share));
            let Some(best) = best.filter(|&best| helpers[best].share >= tuning::LEAST_FEEDER_SHARE) else {
                break;
            };
            let Helper { planet, receiver, share } = helpers.swap_remove(best);
            let added =
                policy.add(Participant { receiver: Some(receiver), ..Participant::new(problem, planet) });
            offer(&mut helpers, planet, added, share);
        }
        (policy.participants.len() > self.participants.len()).then_some(policy)
    }

    /// If the player lacks room for this policy's junk, adds spare planets that a trial can abandon to make room.
    pub fn with_planets_to_shed(mut self, problem: &Problem) -> Self {
        let junk = |participant: &Participant| problem.start.stored_state(participant.planet).junk;
        let lacks_room = self.participants.iter().map(junk).sum::<u64>() > problem.start.junk_room(PLAYER);
        if lacks_room && problem.owned.iter().any(|&planet| problem.can_abandon(planet)) {
            let room = tuning::MAX_PARTICIPANTS.saturating_sub(self.participants.len());
            let spare: Vec<_> = self.unused_planets(problem).take(room).collect();
            self.participants.extend(spare.into_iter().map(|planet| Participant::new(problem, planet)));
        }
        self
    }
}
