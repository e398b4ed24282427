//! Changes to which planets a scheme uses, and what for.

use super::{Changer, MAX_ROLES};
use crate::{
    game::world::PlanetType,
    play::sim::{
        PlanetIndex,
        engine::Branch,
        route_planner::scheme::{Role, RoleIndex, STAYS},
    },
};
use rand::RngExt;

impl Changer<'_> {
    pub(super) fn add_feeder(&mut self) -> Option<()> {
        let anchor = if self.chance(0.25) {
            self.random.random_range(0..self.scheme.targets)
        } else {
            self.any_role()
        };
        let like = self.any_but_a_target().unwrap_or(anchor);
        let level = self.course.planet(self.scheme.roles[like].planet).level;
        let planet = self.unused_near(self.scheme.roles[anchor].planet, level)?;
        let added = self.add(planet)?;
        self.scheme.roles[added].sink = Some(self.sink_for(added)?);
        Some(())
    }

    /// Puts a planet between a role and its sink.
    pub(super) fn add_relay(&mut self) -> Option<()> {
        let index = self.role_with(|role| role.sink.is_some())?;
        let role = self.scheme.roles[index];
        let sink = role.sink?;
        let ends = [role.planet, self.scheme.roles[sink].planet];
        let anchor = ends[self.random.random_range(0..2)];
        let planet = self.unused_near(anchor, self.course.planet(role.planet).level)?;
        let length = self.course.distance(ends[0], ends[1]);
        ends.iter().all(|&end| self.course.distance(end, planet) < 1.1 * length).then_some(())?;

        let relay = self.add(planet)?;
        self.scheme.roles[relay].sink = Some(sink);
        self.scheme.roles[index].sink = Some(relay);
        let next = self.scheme.roles[sink];
        if next.captor == Some(index) && self.scheme.roles[relay].captor.is_some() {
            self.scheme.roles[relay] = Role {
                planet,
                sink: Some(sink),
                feeds: role.feeds,
                upgrades: self.scheme.roles[relay].upgrades,
                ..next
            };
            self.scheme.roles[sink].captor = Some(relay);
        }
        Some(())
    }

    /// Adds an asteroid field, and ranks for its silver to buy. Neither pays without the other.
    pub(super) fn add_field(&mut self) -> Option<()> {
        let course = self.course;
        let buyer = self.any_but_a_target()?;
        let planet = self.scheme.roles[buyer].planet;
        let level = course.planet(planet).level;
        let nearby = (level.saturating_sub(1)..=level + 1).flat_map(|level| course.neighbours(planet, level));
        let is_field = |&field: &PlanetIndex| {
            course.planet(field).kind == PlanetType::AsteroidField
                && course.distance(field, planet) < 3.0 * course.stats(field).range as f64
        };
        let fields: Vec<_> = nearby.copied().filter(is_field).collect();
        let field = *fields.get(self.random.random_range(0..fields.len().max(1)))?;
        let field = match self.scheme.find(field) {
            Some(role) => role,
            None => (self.scheme.roles.len() < MAX_ROLES).then(|| self.add(field))??,
        };
        self.scheme.may_feed(field, buyer).then_some(())?;
        self.scheme.roles[field].sink = Some(buyer);
        for _ in 0..self.random.random_range(1..4) {
            self.add_rank(buyer)?;
        }
        Some(())
    }

    fn add_rank(&mut self, index: RoleIndex) -> Option<()> {
        let branches =
            if self.chance(0.7) { [Branch::Range, Branch::Speed] } else { [Branch::Speed, Branch::Range] };
        branches
            .into_iter()
            .any(|branch| self.scheme.roles[index].add_rank(self.course, branch))
            .then_some(())
    }

    pub(super) fn remove(&mut self) -> Option<()> {
        let index = self.any_but_a_target()?;
        self.scheme.remove(index);
        Some(())
    }

    pub(super) fn move_to_neighbour(&mut self) -> Option<()> {
        let index = self.any_but_a_target()?;
        let role = self.scheme.roles[index];
        let planet = self.unused_near(role.planet, self.course.planet(role.planet).level)?;
        let captor = match role.captor {
            _ if self.course.owned.contains(&planet) => None,
            None => Some(self.captor_for(planet).filter(|&captor| captor != index)?),
            captor => captor,
        };
        let upgrades = Role::new(self.course, planet).upgrades;
        self.scheme.roles[index] = Role { planet, captor, upgrades, ..role };
        Some(())
    }

    pub(super) fn change_captor(&mut self) -> Option<()> {
        let index = self.role_with(|role| role.captor.is_some())?;
        let role = self.scheme.roles[index];
        let captor = self.captor_for(role.planet).filter(|&captor| Some(captor) != role.captor)?;
        let captors = std::iter::successors(Some(captor), |&role| self.scheme.roles[role].captor);
        captors.take(self.scheme.roles.len()).all(|earlier| earlier != index).then_some(())?;
        self.scheme.roles[index].turn = self.turn_with(captor);
        self.scheme.roles[index].captor = Some(captor);
        Some(())
    }

    pub(super) fn change_sink(&mut self) -> Option<()> {
        let index = self.any_role();
        self.scheme.roles[index].sink = Some(self.sink_for(index)?);
        Some(())
    }

    pub(super) fn change_leaving(&mut self) -> Option<()> {
        let index = self.any_but_a_target().filter(|&index| self.scheme.can_abandon(self.course, index))?;
        let feeds = [0, 0, 1, 2, 3, STAYS, STAYS, STAYS][self.random.random_range(0..8)];
        (std::mem::replace(&mut self.scheme.roles[index].feeds, feeds) != feeds).then_some(())
    }

    pub(super) fn change_upgrades(&mut self) -> Option<()> {
        let index = self.any_role();
        let role = self.scheme.roles[index];
        let first = Role::new(self.course, role.planet).upgrades;
        let planned: Vec<_> = role.ranks_left(first).collect();
        if !planned.is_empty() && self.chance(0.6) {
            let branch = planned[self.random.random_range(0..planned.len())];
            self.scheme.roles[index].upgrades.0[branch as usize] -= 1;
            if self.chance(0.5) {
                return Some(());
            }
        }
        let has_silver = |other: RoleIndex| {
            let planet = self.scheme.roles[other].planet;
            self.course.start.stored_state(planet).silver.amount.0 > 0
                || self.course.stats(planet).silver_growth > 0
        };
        let supplies = |other| has_silver(other) && (other == index || !self.scheme.may_feed(index, other));
        (0..self.scheme.roles.len()).any(supplies).then_some(())?;
        self.add_rank(index)
    }
}
