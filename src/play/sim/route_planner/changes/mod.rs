//! The random changes that a search tries on a scheme.

mod numbers;
mod roles;

use super::{
    course::Course,
    scheme::{Role, RoleIndex, Scheme},
};
use crate::play::sim::PlanetIndex;
use rand::RngExt;
use rand_pcg::Pcg32;

/// No scheme grows beyond this many roles.
const MAX_ROLES: usize = 64;

type Change = fn(&mut Changer) -> Option<()>;

/// Each kind of change, with how often it is tried.
const CHANGES: [(u32, Change); 13] = [
    (16, |changer| changer.adjust_capture()),
    (14, |changer| changer.adjust_feeding()),
    (2, |changer| changer.adjust_all_feeding()),
    (6, |changer| changer.adjust_finish()),
    (14, |changer| changer.add_feeder()),
    (4, |changer| changer.add_relay()),
    (5, |changer| changer.add_field()),
    (7, |changer| changer.remove()),
    (7, |changer| changer.move_to_neighbour()),
    (7, |changer| changer.change_captor()),
    (8, |changer| changer.change_sink()),
    (5, |changer| changer.change_leaving()),
    (5, |changer| changer.change_upgrades()),
];

/// `scheme` with one change. It takes `seconds` as it is.
pub fn changed(course: &Course, scheme: &Scheme, seconds: f64, random: &mut Pcg32) -> Scheme {
    let total: u32 = CHANGES.iter().map(|(weight, _)| weight).sum();
    loop {
        let mut roll = random.random_range(0..total);
        let is_rolled = |(weight, _): &&(u32, Change)| {
            let is_rolled = roll < *weight;
            roll = roll.saturating_sub(*weight);
            is_rolled
        };
        let (_, change) = CHANGES.iter().find(is_rolled).expect("the roll is below the total");
        let mut changer = Changer { course, scheme: scheme.clone(), seconds, random };
        if change(&mut changer).is_some() {
            return changer.scheme;
        }
    }
}

/// A change gives `None` if it does not apply.
struct Changer<'a> {
    course: &'a Course<'a>,
    scheme: Scheme,
    seconds: f64,
    random: &'a mut Pcg32,
}

impl Changer<'_> {
    fn chance(&mut self, chance: f64) -> bool {
        self.random.random::<f64>() < chance
    }

    /// From -1 to 1, and mostly small.
    fn nudge(&mut self) -> f64 {
        (2.0 * self.random.random::<f64>() - 1.0) * self.random.random::<f64>()
    }

    fn any_role(&mut self) -> RoleIndex {
        self.random.random_range(0..self.scheme.roles.len())
    }

    fn role_with(&mut self, test: impl Fn(&Role) -> bool) -> Option<RoleIndex> {
        let first = self.any_role();
        let count = self.scheme.roles.len();
        (first..first + count).map(|role| role % count).find(|&role| test(&self.scheme.roles[role]))
    }

    fn any_but_a_target(&mut self) -> Option<RoleIndex> {
        let others = self.scheme.targets..self.scheme.roles.len();
        (!others.is_empty()).then(|| self.random.random_range(others))
    }

    /// The role with the most merit, after each merit is misjudged. It must have some.
    fn choose(&mut self, merit: impl Fn(&Scheme, RoleIndex) -> f64) -> Option<RoleIndex> {
        let mut best = (0.0, None);
        for role in 0..self.scheme.roles.len() {
            let judged = merit(&self.scheme, role) * self.random.random::<f64>().powi(2);
            if judged > best.0 {
                best = (judged, Some(role));
            }
        }
        best.1
    }

    /// A planet near `planet` that has no role yet, of about this level.
    fn unused_near(&mut self, planet: PlanetIndex, level: u8) -> Option<PlanetIndex> {
        let level =
            level.saturating_add_signed([-1, -1, 0, 0, 0, 0, 1, 1, 2][self.random.random_range(0..9)]);
        let skipped = (8.0 * self.nudge().abs()) as usize;
        let neighbours = self.course.neighbours(planet, level).iter().copied();
        let mut unused = neighbours.filter(|&other| self.scheme.find(other).is_none());
        unused.nth(skipped).filter(|_| self.scheme.roles.len() < MAX_ROLES)
    }

    fn captor_for(&mut self, planet: PlanetIndex) -> Option<RoleIndex> {
        let course = self.course;
        let needed = course.defenders(planet) + 0.2 * course.stats(planet).energy_cap as f64;
        self.choose(|scheme, role| {
            let stats = scheme.roles[role].final_stats(course);
            let leg = course.leg(scheme.roles[role].planet, planet, &stats, false);
            let arriving = leg.map_or(0.0, |leg| leg.arriving(0.8 * stats.energy_cap as f64));
            if stats.energy_growth == 0 {
                0.0
            } else {
                arriving / (arriving + needed) * (arriving / stats.energy_cap as f64).sqrt()
            }
        })
    }

    fn sink_for(&mut self, index: RoleIndex) -> Option<RoleIndex> {
        let course = self.course;
        let role = self.scheme.roles[index];
        let stats = role.final_stats(course);
        let abandons = self.scheme.can_abandon(course, index);
        let timetable = self.scheme.timetable(course);
        // Early on, energy is worth more for the captures that it speeds up than for what reaches a target.
        let weight = self.random.random::<f64>();
        self.choose(|scheme, sink| {
            let leg = course.leg(role.planet, scheme.roles[sink].planet, &stats, abandons);
            let arriving = leg.map_or(0.0, |leg| leg.arriving(0.7 * stats.energy_cap as f64));
            let is_allowed = arriving > 0.0 && Some(sink) != role.sink && scheme.may_feed(index, sink);
            if is_allowed { (arriving * (timetable[sink].worth + 1e-6).powf(weight)).powi(2) } else { 0.0 }
        })
    }

    /// Gives a planet a role and a captor. The capture comes just before one of the captor's others, or last.
    fn add(&mut self, planet: PlanetIndex) -> Option<RoleIndex> {
        let mut role = Role::new(self.course, planet);
        if !self.course.owned.contains(&planet) {
            let captor = self.captor_for(planet)?;
            role.captor = Some(captor);
            role.turn = self.turn_with(captor);
            role.surplus = 0.03 + 0.5 * self.nudge().abs();
            role.launch = 0.3 + 0.5 * self.random.random::<f64>();
        }
        Some(self.scheme.add(role))
    }

    fn turn_with(&mut self, captor: RoleIndex) -> f64 {
        let others = self.scheme.roles.iter().filter(|role| role.captor == Some(captor));
        let mut turns: Vec<_> = others.map(|role| role.turn).collect();
        turns.sort_by(f64::total_cmp);
        let place = self.random.random_range(0..=turns.len());
        match (place.checked_sub(1).map(|before| turns[before]), turns.get(place)) {
            (Some(before), Some(&after)) => before.midpoint(after),
            (Some(before), None) => before + 1.0,
            (None, after) => after.map_or(0.0, |after| after - 1.0),
        }
    }
}
