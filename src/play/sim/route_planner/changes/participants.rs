//! Changes to which planets a policy uses, and to what each planet does.

use super::PolicyChanger;
use crate::{
    game::world::PlanetType,
    play::{
        sim::{
            PlanetIndex,
            engine::Branch,
            route_planner::policy::{Participant, ParticipantIndex},
        },
        tuning::route as tuning,
    },
};
use rand::RngExt;

impl PolicyChanger<'_> {
    pub(super) fn add_feeder(&mut self) -> Option<()> {
        let anchor = if self.chance(tuning::FEEDER_NEAR_TARGET_CHANCE) {
            self.random.random_range(0..self.policy.targets)
        } else {
            self.any_participant()
        };
        let like = self.any_but_a_target().unwrap_or(anchor);
        let level = self.problem.planet(self.policy.participants[like].planet).level;
        let planet = self.unused_near(self.policy.participants[anchor].planet, level)?;
        let added = self.add(planet)?;
        self.policy.participants[added].receiver = Some(self.receiver_for(added)?);
        Some(())
    }

    /// Adds a planet that passes energy on from a participant to that participant's receiver.
    pub(super) fn add_relay(&mut self) -> Option<()> {
        let index = self.participant_with(|participant| participant.receiver.is_some())?;
        let participant = self.policy.participants[index];
        let receiver = participant.receiver?;
        let ends = [participant.planet, self.policy.participants[receiver].planet];
        let anchor = ends[self.random.random_range(0..2)];
        let planet = self.unused_near(anchor, self.problem.planet(participant.planet).level)?;
        let length = self.problem.distance(ends[0], ends[1]);
        ends.iter()
            .all(|&end| self.problem.distance(end, planet) < tuning::MAX_RELAY_DISTANCE * length)
            .then_some(())?;

        let relay = self.add(planet)?;
        self.policy.participants[relay].receiver = Some(receiver);
        self.policy.participants[index].receiver = Some(relay);
        let next = self.policy.participants[receiver];
        if next.attacker == Some(index) && self.policy.participants[relay].attacker.is_some() {
            self.policy.participants[relay] = Participant {
                planet,
                receiver: Some(receiver),
                feeds: participant.feeds,
                upgrades: self.policy.participants[relay].upgrades,
                ..next
            };
            self.policy.participants[receiver].attacker = Some(relay);
        }
        Some(())
    }

    /// Adds an asteroid field, together with upgrades for its silver to buy. Neither is of any use without
    /// the other.
    pub(super) fn add_field(&mut self) -> Option<()> {
        let problem = self.problem;
        let buyer = self.any_but_a_target()?;
        let planet = self.policy.participants[buyer].planet;
        let level = problem.planet(planet).level;
        let nearby =
            (level.saturating_sub(1)..=level + 1).flat_map(|level| problem.neighbours(planet, level));
        let is_field = |&field: &PlanetIndex| {
            problem.planet(field).kind == PlanetType::AsteroidField
                && problem.distance(field, planet) < tuning::FIELD_RANGES * problem.stats(field).range as f64
        };
        let fields: Vec<_> = nearby.copied().filter(is_field).collect();
        let field = *fields.get(self.random.random_range(0..fields.len().max(1)))?;
        let field = match self.policy.find(field) {
            Some(participant) => participant,
            None => {
                (self.policy.participants.len() < tuning::MAX_PARTICIPANTS).then(|| self.add(field))??
            }
        };
        self.policy.may_feed(field, buyer).then_some(())?;
        self.policy.participants[field].receiver = Some(buyer);
        for _ in 0..self.random.random_range(1..=tuning::MAX_RANKS_PER_FIELD) {
            self.add_rank(buyer)?;
        }
        Some(())
    }

    fn add_rank(&mut self, index: ParticipantIndex) -> Option<()> {
        let branches = if self.chance(tuning::RANGE_UPGRADE_CHANCE) {
            [Branch::Range, Branch::Speed]
        } else {
            [Branch::Speed, Branch::Range]
        };
        branches
            .into_iter()
            .any(|branch| self.policy.participants[index].add_rank(self.problem, branch))
            .then_some(())
    }

    pub(super) fn remove(&mut self) -> Option<()> {
        let index = self.any_but_a_target()?;
        self.policy.remove(index);
        Some(())
    }

    pub(super) fn move_to_neighbour(&mut self) -> Option<()> {
        let index = self.any_but_a_target()?;
        let participant = self.policy.participants[index];
        let planet = self.unused_near(participant.planet, self.problem.planet(participant.planet).level)?;
        let attacker = match participant.attacker {
            _ if self.problem.owned.contains(&planet) => None,
            None => Some(self.attacker_for(planet).filter(|&attacker| attacker != index)?),
            attacker => attacker,
        };
        let upgrades = Participant::new(self.problem, planet).upgrades;
        self.policy.participants[index] = Participant { planet, attacker, upgrades, ..participant };
        Some(())
    }

    pub(super) fn change_attacker(&mut self) -> Option<()> {
        let index = self.participant_with(|participant| participant.attacker.is_some())?;
        let participant = self.policy.participants[index];
        let attacker = self
            .attacker_for(participant.planet)
            .filter(|&attacker| Some(attacker) != participant.attacker)?;
        let attackers = std::iter::successors(Some(attacker), |&participant| {
            self.policy.participants[participant].attacker
        });
        attackers.take(self.policy.participants.len()).all(|earlier| earlier != index).then_some(())?;
        self.policy.participants[index].capture_order = self.random_capture_order(attacker);
        self.policy.participants[index].attacker = Some(attacker);
        Some(())
    }

    pub(super) fn change_receiver(&mut self) -> Option<()> {
        let index = self.any_participant();
        self.policy.participants[index].receiver = Some(self.receiver_for(index)?);
        Some(())
    }

    pub(super) fn change_abandoning(&mut self) -> Option<()> {
        let index = self.any_but_a_target().filter(|&index| self.policy.can_abandon(self.problem, index))?;
        let feeds = self.one_of(&tuning::FEED_COUNTS);
        (std::mem::replace(&mut self.policy.participants[index].feeds, feeds) != feeds).then_some(())
    }

    pub(super) fn change_upgrades(&mut self) -> Option<()> {
        let index = self.any_participant();
        let participant = self.policy.participants[index];
        let first = Participant::new(self.problem, participant.planet).upgrades;
        let planned: Vec<_> = participant.ranks_left(first).collect();
        if !planned.is_empty() && self.chance(tuning::REMOVE_UPGRADE_CHANCE) {
            let branch = planned[self.random.random_range(0..planned.len())];
            self.policy.participants[index].upgrades.0[branch as usize] -= 1;
            if self.chance(tuning::NO_REPLACEMENT_CHANCE) {
                return Some(());
            }
        }
        let has_silver = |other: ParticipantIndex| {
            let planet = self.policy.participants[other].planet;
            self.problem.start.stored_state(planet).silver.amount.0 > 0
                || self.problem.stats(planet).silver_growth > 0
        };
        let supplies = |other| has_silver(other) && (other == index || !self.policy.may_feed(index, other));
        (0..self.policy.participants.len()).any(supplies).then_some(())?;
        self.add_rank(index)
    }
}
